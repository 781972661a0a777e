"""Notebook 2.9 follows the course's rules, on any table."""

import ast
import contextlib
import re
import sys
from fractions import Fraction
from types import SimpleNamespace
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from helpers import load_penguins
from regression_course.tables import read_table
from support import exact, lectures
from support.tables import DIRECTORY, SAMPLES, read_content

PATH = lectures.get_lecture_path("2.9")
CELLS = lectures.get_code_cells(lectures.load_notebook(PATH))
SETTINGS_CELL = next(c for c in CELLS if "parameters" in c.metadata.get("tags", []))
pytestmark = pytest.mark.filterwarnings("error")


def run_notebook(last_cell=CELLS[-1], **settings):
    """Each setting replaces the first assignment to its name in the cell to change."""
    variables = {}
    plt.switch_backend("agg")
    with (
        contextlib.chdir(PATH.parent),
        mock.patch.object(sys, "path", sys.path.copy()),
        mock.patch.object(plt, "show"),
    ):
        for cell in CELLS[: CELLS.index(last_cell) + 1]:
            if cell is not SETTINGS_CELL:
                exec(cell.source, variables)
                plt.close("all")
                continue
            for statement in ast.parse(cell.source).body:
                if (name := statement.targets[0].id) in settings:
                    variables[name] = settings.pop(name)
                else:
                    exec(ast.unparse(statement), variables)
    assert not settings
    return SimpleNamespace(**variables)


def run_on_table(table, **settings):
    settings = {"TARGET": "y", "FEATURES": ["a", "b"], "UNITS": {}} | settings
    return run_notebook(table=table, **settings)


def simulate_table(function, seed=0):
    rng = np.random.default_rng(seed)
    a, b, noise = rng.normal(size=(3, 300))
    return pd.DataFrame({"a": a, "b": b, "y": function(a, b, noise)})


@pytest.mark.parametrize("case", SAMPLES, ids=lambda case: case["file"])
def test_a_small_table_is_fitted_without_an_error_estimate(case, capsys):
    settings = {"TARGET": case["target"], "FEATURES": case["features"], "UNITS": {}}
    settings["FILE"] = DIRECTORY / case["file"]
    if "refuse" in case:
        with pytest.raises(ValueError, match=case["refuse"][0]):
            run_notebook(SETTINGS_CELL, **settings)
        return
    run = run_notebook(**settings)
    assert (run.model.rows, run.model.r2) == (case["rows"], pytest.approx(case["r2"]))
    assert run.test.empty
    assert "RMSE" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"FEATURES": "area"}, r"FEATURES must be like \['a', 'b'\], not 'area'"),
        ({"CATEGORIES": ["bilt"]}, "CATEGORIES: 'bilt' is not one of"),
        ({"TARGET": ["rent"]}, "TARGET: "),
        ({"TARGET": "heating", "FEATURES": ["area"]}, "'heating' must hold numbers"),
        ({"UNITS": {"size": "m²"}}, "UNITS: 'size'"),
        ({"DEGREE": 0}, "degree must be"),
        ({"TIME": "flat"}, "pd.to_datetime"),
        ({"TIME": "built", "GROUP": "flat"}, "not both"),
    ],
)
def test_a_wrong_setting_raises_in_its_own_cell(settings, message):
    with pytest.raises(ValueError, match=message):
        run_notebook(SETTINGS_CELL, **settings)


def test_the_cars_without_a_header_with_powers_and_a_coded_category():
    run = run_notebook(
        FILE="../data/auto-mpg/auto-mpg.data",
        TARGET="column 1",
        FEATURES=["column 4", "column 8"],
        UNITS={},
        DEGREE=3,
        CATEGORIES=["column 8"],
    )
    powers = [[hp**k for hp in exact.CARS["horsepower"]] for k in (1, 2, 3)]
    dummies = [[int(o == level) for o in exact.CARS["origin"]] for level in (2, 3)]
    w, _, _ = exact.fit_least_squares(powers + dummies, exact.CARS["mpg"])
    assert list(run.report_model.coefficients) == pytest.approx(w, rel=1e-9)


def test_a_resolved_ambiguity_gives_numerical_features():
    table = read_table(DIRECTORY / "lieferungen.csv", decimal=",")
    run = run_on_table(table, TARGET="Minuten", FEATURES=["Menge"])
    assert run.X["Menge"][0] == 1250
    rows = [f"{k * 7 % 13};{k % 5};{k * k}" for k in range(14)]
    table = read_content("\n".join(["a;b;y", *rows, "kaputt;1;2"]))
    assert run_on_table(table[table["a"] != "kaputt"]).numerical == ["a", "b"]


def test_categories_alone():
    run = run_notebook(FEATURES=["heating"])
    means = run.train.groupby("heating")["rent"].mean()
    assert run.model.coefficients["intercept"] == pytest.approx(means["gas"])


def test_a_file_sorted_by_a_category_does_not_handicap_the_lasso():
    features = ["flipper_length_mm", "species", "sex"]
    run = run_on_table(load_penguins(), TARGET="body_mass_g", FEATURES=features)
    assert run.means["lasso"] == pytest.approx(run.means["linear"], rel=0.03)


def test_the_test_rows_influence_nothing_before_the_test():
    run = lectures.run_lecture("2.9")
    table = run.table.astype({"rent": float})
    table.loc[run.test.index, ["rent", "area", "built"]] *= -3
    other = run_notebook(table=table)
    pd.testing.assert_frame_equal(other.scores, run.scores)
    pd.testing.assert_frame_equal(other.model.summary(), run.model.summary())
    assert other.test_rmse > 10 * run.test_rmse


def test_no_group_is_on_both_sides_of_a_split():
    table = simulate_table(lambda a, b, noise: a + noise)
    run = run_on_table(table.assign(site=np.arange(300) % 60), GROUP="site")
    assert run.test["site"].nunique() == 12
    splits = [(run.train.iloc[a], run.train.iloc[b]) for a, b in run.folds]
    for train, test in [(run.train, run.test), *splits]:
        assert set(train["site"]).isdisjoint(test["site"])


@pytest.mark.parametrize("rows_per_day", [1, 4])
def test_each_row_is_predicted_from_earlier_days(rows_per_day):
    table = simulate_table(lambda a, b, noise: a + noise)
    days = pd.date_range("2024", periods=300 // rows_per_day).repeat(rows_per_day)
    days = np.random.default_rng(0).permutation(days)
    run = run_on_table(table.assign(day=days), TIME="day")
    assert len(run.test) == 60
    splits = [(run.train.iloc[a], run.train.iloc[b]) for a, b in run.folds]
    for train, test in [(run.train, run.test), *splits]:
        assert train["day"].max() < test["day"].min()


@pytest.mark.parametrize(
    ("expected", "function"),
    [
        ("mean", lambda a, b, noise: noise),
        ("linear", lambda a, b, noise: 2 * a - b + noise),
        ("log target", lambda a, b, noise: np.exp(a / 2 - b / 2 + noise / 20)),
        ("interactions", lambda a, b, noise: a * b + noise / 2),
        ("splines", lambda a, b, noise: np.tanh(2 * a) + noise / 10),
    ],
)
def test_the_true_form_is_selected(expected, function):
    assert run_on_table(simulate_table(function)).selected == expected


@pytest.mark.parametrize(("count", "low", "high"), [(18, 0.8, 0.94), (200, 0.9, 0.99)])
def test_the_interval_is_too_narrow_only_for_few_rows(count, low, high):
    run, rng = lectures.run_lecture("2.9"), np.random.default_rng(0)
    intervals = np.array(
        [
            run.compute_rmse_interval(pd.Series(errors), np.arange(count))
            for errors in rng.normal(size=(150, count))
        ]
    )
    assert low < np.mean((intervals[:, 0] < 1) & (intervals[:, 1] > 1)) < high


def test_the_report_agrees_with_statsmodels():
    run = lectures.run_lecture("2.9")
    formula = "rent ~ area + distance + built + heating"
    result = ols(formula, run.table).fit()
    expected = np.column_stack([result.params, result.conf_int()])[[3, 4, 5, 1, 2]]
    pattern = r"by (\S+) € \(95% interval (\S+) to (\S+)\)"
    numbers = np.array(re.findall(pattern, " ".join(run.report)), float)
    np.testing.assert_allclose(numbers, expected, rtol=1e-3)

    medians = run.train[["distance", "built"]].median()
    predicted = (
        ols(formula, run.train.fillna(medians)).fit().predict(run.test.fillna(medians))
    )
    assert run.selected == "linear"
    assert run.test_rmse == pytest.approx(
        np.mean((run.test["rent"] - predicted) ** 2) ** 0.5
    )


def test_the_example_agrees_with_the_pandas_lines_and_with_exact_fractions():
    prose = "\n".join(cell.source for cell in lectures.load_notebook(PATH).cells)
    code = re.findall(r"```python\n(.*?)```", prose, re.DOTALL)[-1]
    variables = {"pd": pd}
    with contextlib.chdir(PATH.parent):
        exec(code, variables)
    table, run = variables["table"], lectures.run_lecture("2.9")
    pd.testing.assert_frame_equal(table, run.table, check_dtype=False)
    rows = table.loc[run.train.index].dropna()
    columns = [rows[name] for name in ("rent", "area", "distance", "built")]
    columns += [rows["heating"] == level for level in ("heat pump", "oil")]
    rent, *features = (list(map(Fraction, column)) for column in columns)
    expected = exact.fit_least_squares(features, rent)[0]
    assert list(run.model.coefficients) == pytest.approx(expected)
