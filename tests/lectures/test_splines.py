"""Lecture 2.11 against exact fractions and SciPy, and its claims under other seeds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial import Polynomial
from pytest import approx
from scipy.interpolate import CubicSpline, make_lsq_spline
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer, StandardScaler

from support import exact, lectures

X, Y = exact.CARS["horsepower"], exact.CARS["mpg"]
x, y = np.array(X, dtype=float), np.array(Y, dtype=float)
KNOTS = [80, 110, 150]
knot_lists = st.lists(st.sampled_from(range(70, 200, 15)), max_size=5, unique=True)


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.11")


def fit_scipy_spline(x, y, knots, degree):
    order = np.argsort(x)
    padded = np.r_[[x.min()] * (degree + 1), knots, [x.max()] * (degree + 1)]
    return make_lsq_spline(x[order], y[order], padded, k=degree)


def compute_library_fold_errors(model, features, folds):
    split, scoring = PredefinedSplit(folds), "neg_mean_squared_error"
    return -cross_val_score(model, features, y, cv=split, scoring=scoring)


def test_step_function_predicts_the_interval_means(lecture):
    means = [
        float(
            exact.compute_mean(
                [b for a, b in zip(X, Y, strict=True) if low <= a < high]
            )
        )
        for low, high in zip([0, *KNOTS], [*KNOTS, 999], strict=True)
    ]
    assert lecture.w_steps.cumsum() == approx(means)


@pytest.mark.parametrize(("degree", "name"), [(1, "w_linear"), (3, "w_cubic")])
def test_spline_coefficients_match_exact_fractions(lecture, degree, name):
    powers = [[value**j for value in X] for j in range(1, degree + 1)]
    hinges = [[max(value - knot, 0) ** degree for value in X] for knot in KNOTS]
    expected = exact.fit_least_squares(powers + hinges, Y)[0]
    assert getattr(lecture, name) == approx(expected, rel=1e-6)


@settings(max_examples=15)
@given(knot_lists.map(sorted), st.integers(1, 3))
def test_both_bases_give_the_scipy_spline(lecture, knots, degree):
    expected = fit_scipy_spline(x, y, knots, degree)(x)
    bsplines = lecture.build_bsplines(x, [46, *knots, 230], degree)
    assert bsplines.sum(axis=1) == approx(1)
    assert (bsplines > 1e-12).sum(axis=1).max() <= degree + 1
    for design in lecture.build_truncated_powers(x, knots, degree), bsplines:
        assert design.shape[1] == len(knots) + degree + 1
        assert design @ lecture.fit_least_squares(design, y) == approx(
            expected, abs=1e-5
        )


def test_spline_is_closer_to_the_peak_function_than_any_polynomial(lecture):
    points, grid = (lecture.x_peak, lecture.y_peak), lecture.peak_grid
    spline = fit_scipy_spline(*points, np.linspace(-1, 1, 9)[1:-1], 3)(grid)
    assert lecture.peak_fits["cubic spline, 7 interior knots"] == approx(spline)
    for degree in range(1, 15):
        errors = Polynomial.fit(*points, degree)(grid) - lecture.true_peak
        assert abs(errors).max() > 3 * abs(spline - lecture.true_peak).max()


def test_spline_loses_its_advantage_without_a_knot_at_the_peak(lecture):
    points, grid = (lecture.x_peak, lecture.y_peak), lecture.peak_grid
    spline = fit_scipy_spline(*points, np.linspace(-1, 1, 8)[1:-1], 3)
    spline_error = abs(spline(grid) - lecture.true_peak).max()
    polynomial_error = abs(Polynomial.fit(*points, 10)(grid) - lecture.true_peak).max()
    assert spline_error == approx(1 - spline(0))
    assert spline_error == approx(polynomial_error, rel=0.2)


def test_extrapolation_rules_continue_the_scipy_spline(lecture):
    spline, grid = fit_scipy_spline(x, y, KNOTS, 3), lecture.wide_grid
    constant = spline(grid.clip(max=230))
    linear = constant + spline(230, nu=1) * (grid - 230).clip(min=0)
    expected = [constant, linear, spline(grid)]
    assert np.array([*lecture.extrapolations.values()]) == approx(np.array(expected))


@given(st.lists(st.integers(-9, 9), min_size=7, max_size=7))
def test_natural_basis_interpolates_like_scipy_and_is_linear_outside(lecture, values):
    knots, grid = lecture.natural_knots, lecture.wide_grid
    w = np.linalg.solve(lecture.build_natural_spline(knots, knots), values)
    spline = CubicSpline(knots, values, bc_type="natural")
    inside = grid.clip(knots[0], knots[-1])
    expected = spline(inside) + spline(inside, 1) * (grid - inside)
    assert lecture.build_natural_spline(grid, knots) @ w == approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(1, 6))
def test_natural_spline_varies_least_at_both_boundaries(lecture, seed):
    rng, points = np.random.default_rng(seed), np.r_[x, 46, 100, 230]
    samples = [rng.permutation(392)[:100] for _ in range(200)]
    spreads = []
    for design in (
        lecture.build_powers(points, 6),
        lecture.build_bsplines(points, [46, *KNOTS, 230]),
        lecture.build_natural_spline(points, lecture.natural_knots),
    ):
        fits = [design[-3:] @ np.linalg.lstsq(design[r], y[r])[0] for r in samples]
        spreads.append(np.ptp(np.percentile(fits, [10, 90], axis=0), axis=0))
    polynomial, cubic, natural = spreads
    assert min(polynomial[0], polynomial[2]) > 5 * polynomial[1]
    assert polynomial[2] > cubic[2] > natural[2]
    assert min(polynomial[0], cubic[0]) > natural[0]
    assert max(polynomial[1], cubic[1]) < natural[1]


def test_knot_errors_match_scikit_learn_and_differ_little(lecture):
    for name, degree in ("linear spline", 1), ("cubic spline", 3):
        for count in 0, 3, 10:
            knots = np.percentile(x, np.linspace(0, 100, count + 2))[:, None]
            basis = SplineTransformer(degree=degree, knots=knots, include_bias=False)
            model = make_pipeline(basis, LinearRegression())
            expected = compute_library_fold_errors(model, x[:, None], lecture.folds)
            assert lecture.knot_errors[name][count] == approx(expected)
    errors = np.concatenate(list(lecture.knot_errors.values()))
    means = errors.mean(axis=1)
    threshold = means.min() + errors[means.argmin()].std(ddof=1) / np.sqrt(10)
    assert list(np.flatnonzero(means > threshold)) == [0]


@given(st.floats(-2, 5))
def test_penalised_fit_is_a_stationary_point_of_its_loss(lecture, exponent):
    def compute_loss(w):
        penalty = np.sum((w[:-2] - 2 * w[1:-1] + w[2:]) ** 2)
        return np.sum((y - lecture.X_even @ w) ** 2) + 10**exponent * penalty

    w = lecture.fit_penalised(lecture.X_even, y, 10**exponent)
    for step in np.eye(24):
        assert compute_loss(w + step) == approx(compute_loss(w - step), abs=1e-5)


def test_penalty_moves_the_fit_from_least_squares_to_the_line(lecture):
    spline = fit_scipy_spline(x, y, lecture.even_knots[1:-1], 3)
    line = Polynomial(exact.fit_least_squares([X], Y)[0])
    for alpha, function, size in (0, spline, 24), (1e10, line, 2):
        curve, effective_size = lecture.fit_smoother(alpha)
        assert curve == approx(function(lecture.grid), abs=1e-3)
        assert effective_size == approx(size, abs=1e-3)


def test_one_standard_error_rule_chooses_the_same_alpha_for_other_folds(lecture):
    choices = []
    for seed in range(1, 21):
        folds = np.random.default_rng(seed).permutation(392) % 10
        errors = np.array(
            [
                lecture.compute_fold_errors(lecture.X_even, y, folds, fit)
                for fit in lecture.penalised_fitters
            ]
        )
        means = errors.mean(axis=1)
        threshold = means.min() + errors[means.argmin()].std(ddof=1) / np.sqrt(10)
        choices.append(lecture.alphas[means <= threshold].max())
    assert np.mean(np.equal(choices, lecture.chosen_alpha)) >= 0.8


def test_tuning_matches_a_grid_search(lecture):
    train, test = np.split(np.random.default_rng(1).permutation(392), [300])
    search = GridSearchCV(
        make_pipeline(
            StandardScaler(), PolynomialFeatures(), LinearRegression(tol=1e-12)
        ),
        {"polynomialfeatures__degree": range(1, 11)},
        cv=PredefinedSplit(np.arange(300) % 5),
        scoring="neg_mean_squared_error",
    ).fit(x[train, None], y[train])
    actual = lecture.tune_and_predict(lecture.methods["polynomial"], train)
    assert actual[test] == approx(search.predict(x[test, None]))


def predict_for_all_splits(candidates, train):
    """Tune over (design, penalty) pairs. `train` has one row for each split."""

    def predict(design, penalty, rows):
        A = design[rows]
        w = np.linalg.solve(A.mT @ A + penalty, A.mT @ y[rows, None])
        return w[..., 0] @ design.T

    folds = np.arange(train.shape[1]) % 5
    cv_errors = np.zeros((len(candidates), len(train)))
    for index, candidate in enumerate(candidates):
        for fold in range(5):
            residuals = y - predict(*candidate, train[:, folds != fold])
            held_out = np.take_along_axis(residuals, train[:, folds == fold], axis=1)
            cv_errors[index] += np.mean(held_out**2, axis=1)
    predictions = np.array([predict(*candidate, train) for candidate in candidates])
    return predictions[cv_errors.argmin(axis=0), np.arange(len(train))]


def simulate_comparison(lecture, size, split_count):
    """The squared errors by method, split and car, and the training rows by split."""
    rng = np.random.default_rng(1)
    train = np.array([rng.permutation(392)[:size] for _ in range(split_count)])
    powers = [(lecture.build_powers(x, degree), 0) for degree in range(1, 11)]
    roughness = lecture.delta.T @ lecture.delta
    splines = [(lecture.X_even, alpha * roughness) for alpha in lecture.alphas]
    predictions = np.array(
        [predict_for_all_splits(c, train) for c in (powers[1:2], powers, splines)]
    )
    actual = [lecture.tune_and_predict(c, train[0]) for c in lecture.methods.values()]
    assert np.array(actual) == approx(predictions[:, 0], rel=1e-4)
    return (y - predictions) ** 2, train


def test_spline_has_fewer_large_errors_only_through_extrapolation(lecture):
    squared_errors, train_rows = simulate_comparison(lecture, 40, 300)
    errors, inside_errors = [], []
    for split, train in enumerate(train_rows):
        test = np.delete(np.arange(392), train)
        inside = test[(x[train].min() <= x[test]) & (x[test] <= x[train].max())]
        errors.append(squared_errors[:, split, test].mean(axis=1))
        inside_errors.append(squared_errors[:, split, inside].mean(axis=1))
    parabola, polynomial, spline = np.mean(np.array(errors) > 40, axis=0)
    assert polynomial > 3 * spline >= 3 * parabola
    medians = np.median(errors, axis=0)
    assert medians.argmin() == 0
    assert np.ptp(medians) < 1.5
    assert np.mean(np.array(inside_errors)[:, 1] > 40) < polynomial / 2
    _, polynomial, spline = np.percentile(inside_errors, [50, 90], axis=0).T
    assert polynomial == approx(spline, rel=0.05)


def test_spline_gain_is_frequent_but_small_with_300_training_cars(lecture):
    squared_errors, train_rows = simulate_comparison(lecture, 300, 60)
    errors = [
        np.delete(squared_errors[:, split], train, axis=1).mean(axis=1)
        for split, train in enumerate(train_rows)
    ]
    assert np.ptp(np.mean(errors, axis=0)) < 0.5
    parabola, _, spline = np.transpose(errors)
    assert 0 < np.median(parabola - spline) < 0.5


def test_partial_effects_match_backfitting_with_scipy(lecture):
    columns, effects = lecture.features.to_numpy(dtype=float).T, np.zeros((3, 392))
    for _ in range(100):
        for j, values in enumerate(columns):
            target = y - y.mean() - effects.sum(axis=0) + effects[j]
            knots = np.quantile(values, [1 / 3, 2 / 3])
            effects[j] = fit_scipy_spline(values, target, knots, 3)(values)
    assert np.array(lecture.effects) == approx(effects, abs=1e-6)


@pytest.mark.parametrize("seed", range(1, 5))
def test_curvature_matters_more_than_the_kind_of_curve(lecture, seed):
    folds = np.random.default_rng(seed).permutation(392) % 10
    errors = [
        lecture.compute_fold_errors(design, y, folds).mean()
        for design in lecture.designs.values()
    ]
    assert errors[0] > max(errors[1:]) + 3
    assert np.ptp(errors[1:]) < 0.5
    assert list(lecture.comparison["cross-validated MSE"]) == approx(errors, abs=0.4)


def test_comparison_table_matches_scikit_learn(lecture):
    expected = [
        compute_library_fold_errors(LinearRegression(), design[:, 1:], lecture.folds)
        for design in lecture.designs.values()
    ]
    actual = lecture.comparison["cross-validated MSE"].to_numpy()
    assert actual == approx(np.mean(expected, axis=1))
