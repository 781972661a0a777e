"""Lecture 2.3: its values against exact fractions, and its conclusions."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import helpers
from support import exact, lectures

CARS, Y, HORSEPOWER = exact.CARS, exact.CARS["mpg"], exact.CARS["horsepower"]


def encode_dummies(values, levels):
    return [[int(value == level) for value in values] for level in levels]


ORIGIN = encode_dummies(CARS["origin"], [2, 3])
PRODUCTS = [[a * b for a, b in zip(dummy, HORSEPOWER, strict=True)] for dummy in ORIGIN]
# The notebook's names for the coefficients and the fitted values, and the columns.
MODELS = [
    ("w_code", "fitted_code", [CARS["origin"]]),
    ("w_swapped", "fitted_swapped", [[{1: 2, 2: 1, 3: 3}[o] for o in CARS["origin"]]]),
    ("w", "fitted_origin", ORIGIN),
    ("w_parallel", "fitted_parallel", [*ORIGIN, HORSEPOWER]),
    ("w_weight", "fitted_weight", [*ORIGIN, HORSEPOWER, CARS["weight"]]),
    ("w_interaction", "fitted_interaction", [*ORIGIN, HORSEPOWER, *PRODUCTS]),
    ("w_numerical", "fitted_numerical", [CARS["cylinders"]]),
    (
        "w_categorical",
        "fitted_categorical",
        encode_dummies(CARS["cylinders"], [4, 5, 6, 8]),
    ),
]


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.3")


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model[0])
def test_coefficients_and_r_squared(lecture, model):
    coefficients_name, fitted_name, columns = model
    w, _, r2 = exact.fit_least_squares(columns, Y)
    assert getattr(lecture, coefficients_name) == approx(w, rel=1e-9)
    fitted = getattr(lecture, fitted_name)
    assert lecture.compute_r_squared(fitted) == approx(r2, rel=1e-11)


def test_small_examples(lecture):
    assert lecture.one_hot.tolist() == [[1, 0, 0], [0, 0, 1], [1, 0, 0], [0, 1, 0]]
    assert lecture.devices["code"].tolist() == [0, 1, 2, 0, 1]
    assert lecture.codes.tolist() == [0, 2, -1, 1]


def test_all_dummies_and_the_intercept_are_linearly_dependent(lecture):
    assert lecture.X_all.shape == (392, 4)
    assert not (lecture.X_all @ [1, -1, -1, -1]).any()
    assert not lecture.is_inverse


def test_the_best_code_for_europe_reaches_the_r_squared_of_the_dummies(lecture):
    _, europe, japan = exact.fit_least_squares(ORIGIN, Y)[0]
    best_code = 1 + 2 * europe / japan
    assert 2.4 < best_code < 2.5
    codes = lecture.cars["origin"].map({1: 1, 2: best_code, 3: 3})
    assert lecture.fit_least_squares(codes)[1] == approx(lecture.fitted_origin)


@pytest.mark.parametrize(
    ("name", "power_limit"), [("w_interaction", 230), ("w_overlap", 133)]
)
def test_the_interaction_equals_separate_regressions(lecture, name, power_limit):
    lines = []
    for origin in 1, 2, 3:
        rows = zip(CARS["origin"], HORSEPOWER, Y, strict=True)
        points = [(x, y) for o, x, y in rows if o == origin and x <= power_limit]
        x, y = zip(*points, strict=True)
        lines.append(exact.fit_least_squares([x], y)[0])
    w0, w1, w2, w3, w4, w5 = getattr(lecture, name)
    actual = [[w0, w3], [w0 + w1, w3 + w4], [w0 + w2, w3 + w5]]
    np.testing.assert_allclose(actual, lines, rtol=1e-9)


@pytest.mark.parametrize("power_limit", [120, 125, 130, 133, 140])
def test_the_slopes_are_similar_for_nearby_power_limits(lecture, power_limit):
    cars = lecture.cars[lecture.cars["horsepower"] <= power_limit]
    features = lecture.build_interaction_features(cars)
    w = lecture.fit_least_squares(features, cars["mpg"])[0]
    assert all(abs(w[4:]) < abs(lecture.w_interaction[4:]) / 2)


def compute_interaction_p_value(formula, interaction, table):
    restricted = smf.ols(formula, table).fit()
    full = smf.ols(f"{formula} + {interaction}", table).fit()
    return full.compare_f_test(restricted)[1]


def test_one_common_curve_explains_the_different_slopes_of_the_cars():
    cars, interaction = helpers.load_cars(), "C(origin):horsepower"
    lines = "mpg ~ C(origin) + horsepower"
    assert compute_interaction_p_value(lines, interaction, cars) < 0.001
    curves = f"{lines} + I(horsepower**2)"
    assert compute_interaction_p_value(curves, interaction, cars) > 0.9


def test_one_common_curve_does_not_explain_the_slopes_of_the_penguins():
    penguins = helpers.load_penguins().query("species != 'Adelie'")
    curves = "body_mass_g ~ species + bill_length_mm + I(bill_length_mm**2)"
    interaction = "species:bill_length_mm"
    assert compute_interaction_p_value(curves, interaction, penguins) < 0.01


def test_the_slopes_of_the_penguins_are_closer_within_each_sex():
    penguins = helpers.load_penguins().dropna(subset=["sex"])

    def compute_slope_difference(table):
        chinstrap, gentoo = (
            np.polyfit(rows["bill_length_mm"], rows["body_mass_g"], 1)[0]
            for _, rows in table.query("species != 'Adelie'").groupby("species")
        )
        return abs(gentoo - chinstrap)

    for _, rows in penguins.groupby("sex"):
        assert compute_slope_difference(rows) < compute_slope_difference(penguins) / 3
    mass = penguins.pivot_table("body_mass_g", "species", "sex")
    male_excess = mass["male"] - mass["female"]
    assert male_excess["Gentoo"] / male_excess["Chinstrap"] == approx(2, abs=0.1)


def test_the_cylinder_models_differ_by_3_mpg_only_at_three_cylinders(lecture):
    differs = abs(lecture.fitted_numerical - lecture.fitted_categorical) > 3
    assert set(lecture.cars["cylinders"][differs]) == {3}


@pytest.mark.parametrize(
    ("order", "codes"), [("true", [0, 1, 2]), ("alphabetical", [1, 2, 0])]
)
def test_pipeline_with_weight_classes(lecture, order, codes):
    classes = [codes[(weight > 2500) + (weight > 3500)] for weight in CARS["weight"]]
    expected = exact.fit_least_squares([*ORIGIN, classes], Y)[2]
    assert lecture.class_scores[order] == approx(expected, rel=1e-11)


@pytest.fixture(scope="module")
def parallel_coefficients():
    return exact.fit_least_squares([*ORIGIN, HORSEPOWER], Y)[0]


@given(st.integers(1, 3), st.integers(46, 230))
def test_pipeline_predicts_any_single_car(
    lecture, parallel_coefficients, origin, horsepower
):
    car = pd.DataFrame({"origin": [origin], "horsepower": [horsepower]})
    row = [1, origin == 2, origin == 3, horsepower]
    expected = exact.compute_dot_product(parallel_coefficients, row)
    assert lecture.model.predict(car) == approx([expected], rel=1e-9)


@given(st.integers(2, 8), st.integers(0, 999), st.data())
def test_any_grouping_gives_differences_of_means(lecture, level_count, seed, data):
    groups = np.random.default_rng(seed).permutation(len(Y)) % level_count
    levels = range(level_count)
    reference, *others = data.draw(st.permutations(levels))
    means = [float(exact.compute_mean(np.array(Y)[groups == g])) for g in levels]
    differences = [means[level] - means[reference] for level in others]
    w, _ = lecture.fit_least_squares(np.transpose(encode_dummies(groups, others)))
    assert w == approx([means[reference], *differences], abs=1e-9)
