"""`fit` against exact fractions, statsmodels and scikit-learn."""

from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from statsmodels.formula.api import ols

from regression_course.linear_model import fit, least_squares, plot_features, plots
from support import exact


def make_table(rows=40, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"a": rng.uniform(1, 9, rows), "b": rng.normal(50, 9, rows)})
    table["g"] = rng.permutation(np.resize(["tram", "bus", "car"], rows))
    noise = rng.normal(size=rows)
    return table.assign(y=table["a"] ** 2 - table["b"] + (table["g"] == "car") + noise)


def assert_eight_digits(table, features, degree, number=Fraction):
    columns = [
        [number(value) ** power for value in table[name].tolist()]
        for name in features
        for power in range(1, degree + 1)
    ]
    w, _, r2 = exact.fit_least_squares(
        columns, [number(value) for value in table["y"].tolist()]
    )
    model = fit(table, "y", features, degree)
    np.testing.assert_allclose(model.coefficients, w, rtol=1e-8, atol=1e-100)
    assert model.r2 == pytest.approx(r2, abs=1e-7)


GRIDS = {
    "negative": np.linspace(-9, -3, 45),
    "years": np.arange(1980.0, 2025),
    "millions": np.linspace(1e5, 3e6, 45),
    "tiny": np.linspace(1e-7, 3e-6, 45),
    "skewed": np.geomspace(1, 3000, 45),
    "timestamps": 1.7e9 + 60 * np.arange(45),
}


@pytest.mark.parametrize("degree", [2, 5, 10])
@pytest.mark.parametrize("grid", GRIDS)
def test_ill_conditioned_polynomials(grid, degree):
    y = np.sin(np.linspace(0, 4, 45)) + np.random.default_rng(1).normal(0, 0.01, 45)
    assert_eight_digits(pd.DataFrame({"x": GRIDS[grid], "y": y}), ["x"], degree)


@pytest.mark.parametrize("noise", [0, 10**3, 10**9])
@pytest.mark.parametrize(("start", "degree"), [(0, 5), (0, 10), (300, 5)])
def test_small_coefficients_beside_huge_values(start, degree, noise):
    x = np.arange(start, start + 25)
    y = np.polyval([1] * (degree + 1), x) + noise * (-1) ** x
    assert_eight_digits(pd.DataFrame({"x": x, "y": y}), ["x"], degree)


def test_typed_decimals_count_as_typed():
    x = [Fraction(1000 + k, 10) for k in range(20)]
    table = pd.DataFrame({"x": x, "y": [1 + v + v**2 + v**3 + v**4 for v in x]})
    assert_eight_digits(table.astype(float), ["x"], 4, lambda v: Fraction(str(v)))


@pytest.mark.parametrize("closeness", [1e-3, 1e-6, 1e-9])
def test_nearly_dependent_columns_are_solved_and_named(closeness):
    table = make_table()
    table["c"] = table["a"] + closeness * np.random.default_rng(2).normal(size=40)
    assert_eight_digits(table, ["a", "b", "c"], 1)
    assert "'a', 'c' are nearly collinear" in repr(fit(table, "y", ["a", "b", "c"]))


def test_floats_asingle_level_keep_eight_digits_over_many_blocks(monkeypatch):
    monkeypatch.setattr(least_squares, "MAX_DECIMAL_PRODUCTS", 0)
    monkeypatch.setattr(least_squares, "BLOCK_SIZE", 7)
    x = GRIDS["negative"]
    assert_eight_digits(pd.DataFrame({"x": x, "y": np.tanh(x + 5)}), ["x"], 10)


@pytest.mark.parametrize("rows", [40, 20_000])
def test_statistics_agree_with_statsmodels(rows):
    table = make_table(rows)
    model = fit(table, "y", ["g", "a"], degree=2)
    other = ols("y ~ g + a + I(a**2)", table).fit()
    names = ["intercept", "g = car", "g = tram", "a", "a^2"]
    assert list(model.coefficients.index) == names
    expected = np.column_stack([other.params, other.bse, other.conf_int()])
    np.testing.assert_allclose(model.summary(), expected, rtol=1e-8)
    influence = other.get_influence()
    expected = [
        other.fittedvalues,
        other.resid,
        influence.resid_studentized_internal,
        influence.hat_matrix_diag,
        influence.cooks_distance[0],
    ]
    np.testing.assert_allclose(model.diagnostics.T, expected, atol=1e-9)
    assert f"R² = {other.rsquared:.4f} on {rows:,} rows" in repr(model)
    assert "The reference level of g is bus." in repr(model)


@pytest.mark.parametrize("single_level", ["bus", "a first level", "the last level"])
def test_cross_validation_agrees_with_scikit_learn(single_level):
    table = make_table()
    table.loc[3, "g"] = single_level
    x, y = pd.get_dummies(table[["a", "g"]], dtype=float), table["y"]
    folds = KFold(5, shuffle=True, random_state=0)
    errors = y - cross_val_predict(LinearRegression(), x, y, cv=folds)
    baseline = y - cross_val_predict(DummyRegressor(), x, y, cv=folds)
    mse = np.mean(errors**2)
    expected = [
        mse**0.5,
        errors.abs().mean(),
        1 - mse / np.var(y),
        np.mean(baseline**2) ** 0.5,
    ]
    model = fit(table, "y", ["a", "g"])
    assert model.rows == 40
    assert list(model.cross_validate()) == pytest.approx(expected)


@given(
    seed=st.integers(0, 1000),
    degree=st.integers(1, 6),
    factor=st.sampled_from([1e-12, 0.001, -2.54, 1e15]),
    offset=st.sampled_from([0, -273.15, 1e5]),
)
def test_row_order_and_units_do_not_change_predictions(seed, degree, factor, offset):
    table = make_table(seed=seed)
    other = table.assign(a=(table["a"] + offset) * factor, y=table["y"] * factor)
    shuffled = other.sample(frac=1, random_state=seed)
    expected = fit(table, "y", ["a", "b", "g"], degree).predict(table)
    found = fit(shuffled, "y", ["g", "b", "a"], degree).predict(other)
    np.testing.assert_allclose(found / factor, expected, atol=1e-6)


def test_only_missing_values_in_the_models_columns_cost_rows():
    table = make_table().assign(note=None).astype({"b": "Float64"})
    table.loc[[0, 1], "b"] = table.loc[1, "g"] = table.loc[2, "y"] = None
    before = table.copy()
    model = fit(table, "y", ["b", "g"])
    assert model.rows == 37
    assert "missing values: 3 of 40 (y: 1, b: 2, g: 1)" in repr(model)
    assert np.flatnonzero(np.isnan(model.predict(table))).tolist() == [0, 1]
    pd.testing.assert_frame_equal(table, before)


def test_predict():
    model = fit(make_table(), "y", ["a", "g"], degree=2)
    expected = model.coefficients @ [1, 3, 9, 1, 0]
    assert model.predict({"a": 3, "g": "Car "}) == pytest.approx([expected])
    assert model.predict({"g": ["car"], "a": [3]}) == pytest.approx([expected])
    assert model.predict(pd.Series({"a": 3, "g": "car"})) == pytest.approx([expected])
    with pytest.raises(TypeError, match="data frame with the columns .'a', 'g'"):
        model.predict([3, "car"])
    with pytest.raises(
        ValueError, match="'g' holds the unknown level 'boat'.*'bus', 'car', 'tram'"
    ):
        model.predict({"a": 3, "g": "boat"})
    with pytest.raises(ValueError, match="no column 'g'"):
        model.predict({"a": 3})


@pytest.mark.parametrize("row", [{"a": None, "g": "car"}, {"a": 3, "g": None}])
def test_predict_treats_none_as_missing(row):
    model = fit(make_table(), "y", ["a", "g"])
    assert np.isnan(model.predict(row)).tolist() == [True]
    rows = {"a": [row["a"], 3], "g": [row["g"], "bus"]}
    assert np.isnan(model.predict(rows)).tolist() == [True, False]


def test_predict_does_not_guess_between_levels_that_differ_in_case():
    model = fit(make_table().replace({"bus": "AA", "car": "Aa"}), "y", ["g"])
    with pytest.raises(ValueError, match="unknown level 'aa'"):
        model.predict({"g": "aa"})


def test_text_is_not_parsed_as_a_number():
    with pytest.raises(ValueError, match="holds the text '1.250'"):
        fit(make_table().assign(y=["1.250", "980"] * 20), "y", ["a"])


def test_an_umlaut_is_one_level_however_it_is_stored():
    model = fit(make_table().replace("car", "Fa\u0308hre"), "y", ["g"])
    assert model.predict({"g": "Fähre"}) == pytest.approx(model.coefficients[:2].sum())


def test_categories_keep_their_order_and_two_values_get_no_powers():
    table = make_table().assign(
        size=pd.Categorical([3, 1] * 20, categories=[9, 3, 1]),
        flag=lambda table: table["b"] > 50,
    )
    model = fit(table, "y", ["size", "flag", "a"], degree=2)
    assert list(model.coefficients.index) == [
        "intercept",
        "size = 1",
        "flag",
        "a",
        "a^2",
    ]


@pytest.mark.parametrize(
    ("features", "degree", "message"),
    [
        (["a", "b", "inches"], 1, "columns 'a', 'inches' are collinear"),
        (["a", "b", "sum"], 1, "columns 'a', 'b', 'sum' are collinear"),
        (["a", "b", "kelvin"], 1, "columns 'a', 'kelvin' are collinear"),
        (["a", "b", "square"], 2, "columns 'a', 'square' are collinear"),
        (["a", "g", "by_car"], 1, "columns 'g', 'by_car' are collinear"),
        (["a", "constant"], 1, "'constant' has the same value"),
        (["far"], 1, "values of column 'far' differ too little"),
        (["three"], 3, "'three' has only 3 distinct values"),
        (["a", "b"], 20, "Too few rows: .*'y', 'a', 'b' needs at least 42 and has 40"),
        (["a"], 10**9, "Choose a degree below 40"),
        (["a", "empty"], 1, "Too few rows: .*empty: 40"),
        (["infinite"], 1, "'infinite' is infinite at index 7"),
        (["name"], 1, "'name' has 40 distinct values"),
        (["word"], 1, "'word' must hold numbers, but holds the text 'oops' at index 7"),
        (["day"], 1, "'day' holds dates"),
        (["Inchs"], 1, "no column 'Inchs'. Did you mean 'inches'"),
        (["a", "y"], 1, "'y' is named twice"),
        ([], 1, "features is empty"),
        (["a"], 0, "degree must be"),
    ],
)
def test_refusals_name_the_columns(features, degree, message):
    table = make_table()
    a, seventh = table["a"], table.index == 7
    table = table.assign(
        inches=a / 2.54,
        sum=a + table["b"],
        kelvin=a + 1e6,
        square=a**2,
        by_car=table["g"] == "car",
        constant=0.1,
        far=np.where(seventh, 0.3, 0.1 + 0.2),
        three=table.index % 3,
        empty=np.nan,
        infinite=a.mask(seventh, np.inf),
        name=[f"person {k}" for k in table.index],
        word=(table.index % 4).astype(str).where(~seventh, "oops"),
        day=pd.date_range("2024-01-01", periods=40),
    )
    with pytest.raises(ValueError, match=message):
        fit(table, "y", features, degree)


def test_the_target_must_be_numbers_that_vary():
    with pytest.raises(ValueError, match="target 'y' has the same value"):
        fit(make_table().assign(y=0.1), "y", ["a"])
    with pytest.raises(ValueError, match="'g' must hold numbers"):
        fit(make_table(), "g", ["a"])


def draw_all(table, target, features):
    plt.switch_backend("agg")
    plt.close("all")
    model = fit(table, target, features)
    plot_features(table, target, features)
    model.plot_residuals()
    model.plot_qq()
    model.plot_influence()
    drawn = [plt.figure(number) for number in plt.get_fignums()]
    for figure in drawn:
        figure.canvas.draw()
    plt.close("all")
    return model, [figure.axes[0] for figure in drawn]


def test_names_stay_text():
    names = {"y": r"$\oops{$", "a": "weight", "b": "intercept", "g": "1/0 + <b>"}
    target, *features = names.values()
    model, axes = draw_all(make_table().rename(columns=names), target, features)
    assert model.coefficients.index.is_unique
    assert list(model.coefficients) == list(
        fit(make_table(), "y", list("abg")).coefficients
    )
    assert axes[0].get_xlabel() == "weight"  # and not the cars' "weight (lb)"


def test_plots_of_a_large_table_are_subsampled_but_keep_the_outlier():
    table = make_table(30_000)
    table.loc[12_345, "y"] = 1e4
    _, axes = draw_all(table, "y", ["a", "b"])
    for ax in axes:
        assert 20 < len(ax.collections[0].get_offsets()) <= plots.MAX_POINTS
    assert axes[-1].texts[-1].get_text() == "index 12345"


def test_an_exact_fit_can_be_shown_and_drawn():
    model, _ = draw_all(pd.DataFrame({"x": [1, 2, 3], "y": [2, 4, 6]}), "y", "x")
    assert list(model.coefficients) == pytest.approx([0, 2], abs=1e-100)
    assert "R² = 1.0000" in repr(model)
    assert model.cross_validate()["RMSE"] == pytest.approx(0)
