"""Lecture 2.2: its values against exact fractions, and its claims over many seeds."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from support import exact, lectures

HORSEPOWER, WEIGHT, Y = (exact.CARS[name] for name in ("horsepower", "weight", "mpg"))
SIX = {name: exact.CARS[name] for name in exact.NAMES[1:7]}


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.2")


def draw_halves(seed):
    rng = np.random.default_rng(seed)
    return [rng.choice(len(Y), len(Y) // 2, replace=False) for _ in range(60)]


def test_least_squares_plane(lecture):
    w, rss, r2 = exact.fit_least_squares([HORSEPOWER, WEIGHT], Y)
    assert lecture.w == approx(w, rel=1e-10)
    assert lecture.w == approx([45.640211, -0.047303, -0.005794], abs=5e-7)
    assert lecture.compute_loss(lecture.w) == approx(rss, rel=1e-11)
    assert lecture.r2 == approx(r2, rel=1e-11)


def test_the_hat_matrix_is_the_orthogonal_projection(lecture):
    basis = np.linalg.qr(lecture.X).Q
    np.testing.assert_allclose(lecture.H, basis @ basis.T, atol=1e-10)


def test_sums_of_squares(lecture):
    _, rss, r2 = exact.fit_least_squares([HORSEPOWER, WEIGHT], Y)
    tss = float(len(Y) * exact.compute_covariance(Y, Y))
    assert [lecture.tss, lecture.ess, lecture.rss] == approx([tss, r2 * tss, rss])


def test_omitted_variable_formula_and_added_variable_slope(lecture):
    (_, simple_slope), _, _ = exact.fit_least_squares([HORSEPOWER], Y)
    (_, coefficient, _), _, _ = exact.fit_least_squares([HORSEPOWER, WEIGHT], Y)
    assert lecture.weight_term == approx(simple_slope - coefficient, rel=1e-9)
    assert lecture.partial_slope == approx(coefficient)


def test_the_plane_understates_the_mean_slope_at_equal_weight(lecture):
    """A quadratic surface, fitted to bootstrap samples, agrees with the groups."""
    ratios = []
    for rows in np.random.default_rng(0).integers(len(Y), size=(200, len(Y))):
        hp, lb = lecture.horsepower[rows], lecture.weight[rows] / 1000
        matrix = np.column_stack([np.ones(len(Y)), hp, lb, hp**2, hp * lb, lb**2])
        plane = np.linalg.lstsq(matrix[:, :3], lecture.y[rows])[0]
        w = np.linalg.lstsq(matrix, lecture.y[rows])[0]
        ratios.append(np.mean(w[1] + 2 * w[3] * hp + w[4] * lb) / plane[1])
    assert np.quantile(ratios, 0.025) > 1.3
    assert np.mean(lecture.group_slopes) / lecture.w[1] == approx(
        np.median(ratios), rel=0.2
    )


def test_heavy_cars_have_more_influence_on_the_common_slope(lecture):
    variances = [lecture.horsepower[rows].var() for rows in lecture.weight_groups]
    assert min(variances[-2:]) > 2 * max(variances[:2])
    weighted_slope = np.average(lecture.group_slopes, weights=variances)
    difference = np.mean(lecture.group_slopes) - lecture.w[1]
    assert abs(weighted_slope - lecture.w[1]) < abs(difference) / 2


def test_mean_residuals_understate_the_coefficients_of_origin(lecture):
    origin = lecture.cars["origin"].to_numpy()
    dummies = [[int(value == code) for value in origin] for code in (2, 3)]
    w, _, _ = exact.fit_least_squares([*SIX.values(), *dummies], Y)
    usa, europe, japan = (lecture.residuals[origin == i].mean() for i in (1, 2, 3))
    assert 0 < europe - usa < w[-2] / 1.5 and 0 < japan - usa < w[-1] / 1.5


def test_every_marked_minimum_has_the_smallest_loss(lecture):
    _, rss, _ = exact.fit_least_squares([HORSEPOWER], Y)
    losses = [lecture.compute_loss_with_kilowatts(*w) for w in lecture.minima]
    assert losses == approx([rss] * 3, rel=1e-11)


def test_the_ranks_of_the_two_examples(lecture):
    matrices = lecture.doubled, lecture.wide
    assert [np.linalg.matrix_rank(matrix) for matrix in matrices] == [2, 3]


def test_six_features(lecture):
    w, rss, _ = exact.fit_least_squares(list(SIX.values()), Y)
    assert lecture.w_six == approx(w, rel=1e-8)
    assert lecture.residuals @ lecture.residuals == approx(rss, rel=1e-11)


def test_modelling_the_curvature_changes_both_surprising_coefficients(lecture):
    """Squared terms, a second way to model it, agree with the logarithms."""
    table = lecture.cars[lecture.features].to_numpy()
    z = (table - table.mean(axis=0)) / table.std(axis=0)
    w, residuals = lecture.fit_least_squares(np.hstack([z, z**2]), lecture.y)
    assert np.all(w[2:4] < -1) and np.all(lecture.w_log[2:4] < 0)
    for origin in 1, 2, 3:
        rows = lecture.cars["origin"] == origin
        assert abs(residuals[rows].mean()) < abs(lecture.residuals[rows].mean()) / 2


@pytest.mark.parametrize("name", SIX)
def test_vif(lecture, name):
    _, _, r2 = exact.fit_least_squares(
        [SIX[other] for other in SIX if other != name], SIX[name]
    )
    assert lecture.vifs[name] == approx(1 / (1 - r2), rel=1e-9)


def test_the_vif_is_the_factor_in_the_variance_of_a_coefficient(lecture):
    table = lecture.cars[lecture.features].to_numpy()
    errors = np.random.default_rng(0).normal(size=(len(Y), 4000))
    coefficients = lecture.fit_least_squares(table, errors)[0][1:]
    uncorrelated_variance = 1 / (len(Y) * table.var(axis=0))
    factors = coefficients.var(axis=1) / uncorrelated_variance
    assert factors == approx(list(lecture.vifs.values()), rel=0.1)


def test_the_results_for_random_halves_hold_for_any_seed(lecture):
    table = lecture.cars[lecture.features].to_numpy()
    for halves in [lecture.halves, *map(draw_halves, range(1, 21))]:
        coefficients = lecture.fit_halves(lecture.features, halves)
        keeps_sign = coefficients.min(axis=0) * coefficients.max(axis=0) > 0
        assert list(np.array(lecture.features)[keeps_sign]) == ["weight", "year"]
        deviations = (coefficients * table.std(axis=0)).std(axis=0)
        assert deviations[:4].mean() > 1.5 * deviations[4:].mean()
        # The errors of the coefficients largely cancel in the predictions.
        predictions = (table - table.mean(axis=0)) @ coefficients.T
        assert predictions.var(axis=1).mean() < (deviations**2).sum() / 5
        reduced = lecture.fit_halves(["displacement", "year"], halves)
        assert reduced[:, 0].std() < coefficients[:, 1].std() / 2


def test_the_coefficient_of_displacement_in_the_reduced_model(lecture):
    w, _, r2 = exact.fit_least_squares([SIX["displacement"], SIX["year"]], Y)
    assert lecture.only_two["coefficient of displacement"] == approx(w[1])
    assert lecture.only_two["R²"] == approx(r2)


@given(st.integers(-99, 99), st.integers(-99, 99), st.integers(-99, 99))
def test_loss_and_gradient_of_any_plane(lecture, w0, hundredths, ten_thousandths):
    w = [w0, Fraction(hundredths, 100), Fraction(ten_thousandths, 10_000)]
    columns = [[1] * len(Y), HORSEPOWER, WEIGHT]
    residuals = [
        y - exact.compute_dot_product(w, row)
        for y, *row in zip(Y, *columns, strict=True)
    ]
    gradient = [
        float(-2 * exact.compute_dot_product(column, residuals)) for column in columns
    ]
    rounded = np.array(w, dtype=float)
    assert lecture.compute_loss(rounded) == approx(
        float(exact.compute_dot_product(residuals, residuals))
    )
    assert lecture.compute_gradient(rounded) == approx(gradient, rel=1e-9, abs=1e-5)


@given(st.lists(st.tuples(*[st.integers(-9, 9)] * 3), min_size=4, max_size=12))
def test_fit_of_any_table(lecture, rows):
    a, b, target = zip(*rows, strict=True)
    cov = exact.compute_covariance
    assume(cov(a, a) * cov(b, b) > cov(a, b) ** 2 and cov(target, target) > 0)
    w, rss, _ = exact.fit_least_squares([a, b], target)
    parameters, residuals = lecture.fit_least_squares(
        np.column_stack([a, b]), np.array(target)
    )
    assert parameters == approx(w, abs=1e-6)
    assert residuals @ residuals == approx(rss, abs=1e-6)
