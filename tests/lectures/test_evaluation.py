"""Lecture 2.7 against exact fractions, statsmodels, scikit-learn and other seeds."""

from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from statsmodels.graphics.gofplots import ProbPlot
from statsmodels.regression.linear_model import OLS

from regression_course.figures.diagnostics import plot_influence, plot_normal_qq
from support import exact, lectures

X, Y = exact.CARS["horsepower"], exact.CARS["mpg"]
# Degrees 1 to 10, computed in exact fractions.
LEAVE_ONE_OUT = [
    24.23151351792923,
    19.248213124489677,
    19.334984064029047,
    19.42443031043024,
    19.033213854704076,
    18.978643658225398,
    18.833045065318224,
    18.961150712053108,
    19.068629981460145,
    19.4909322993294,
]


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.7")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(params=["line", "parabola", "six features"])
def matrix(request, lecture):
    return (lecture.X_poly[1], lecture.X_poly[2], lecture.X_six)[request.param_index]


def compute_held_out_residuals(x, y, held_out):
    """The residuals of the rows `held_out`, from an exact line through the others."""
    training_rows = sorted(set(range(len(x))) - set(held_out))
    a, b = [x[i] for i in training_rows], [y[i] for i in training_rows]
    w1 = exact.compute_covariance(a, b) / exact.compute_covariance(a, a)
    w0 = exact.compute_mean(b) - w1 * exact.compute_mean(a)
    return np.array([float(y[i] - w0 - w1 * x[i]) for i in held_out])


def draw_orders(seed, count):
    rng = np.random.default_rng(seed)
    return [rng.permutation(len(Y)) for _ in range(count)]


def test_scores(lecture):
    (w0, w1), rss, r2 = exact.fit_least_squares([X], Y)
    mse = rss / len(Y)
    mae = np.mean([abs(y - w0 - w1 * x) for x, y in zip(X, Y, strict=True)])
    assert list(lecture.scores["degree 1"].values()) == approx([mse, mse**0.5, mae, r2])


def test_adjusted_r2(lecture, matrix):
    expected = OLS(lecture.y, matrix).fit().rsquared_adj
    assert lecture.compute_adjusted_r2(matrix, lecture.y) == approx(expected)


def test_adjusted_r2_is_highest_at_degree_7(lecture):
    scores = {
        d: OLS(lecture.y, X).fit().rsquared_adj for d, X in lecture.X_poly.items()
    }
    assert max(scores, key=scores.get) == 7


def test_a_random_column_raises_adjusted_r2_when_its_t_exceeds_one(lecture):
    assert lecture.rise_rate == approx(2 * stats.t.sf(1, len(Y) - 4), abs=0.05)


def test_fold_errors_and_their_standard_error(lecture):
    assert sorted(np.concatenate(lecture.folds)) == list(range(len(Y)))
    residuals = [compute_held_out_residuals(X, Y, fold) for fold in lecture.folds]
    expected = [np.mean(e**2) for e in residuals]
    assert lecture.fold_mse[1] == approx(expected, rel=1e-10)
    assert lecture.cv_se[1] == approx(stats.sem(expected))
    assert lecture.r2_file_order.mean() == approx(0.13540761510225124)


def test_single_splits(lecture):
    for index in 0, 77, 199:
        residuals = compute_held_out_residuals(X, Y, lecture.held_out[index])
        assert lecture.split_mse[1][index] == approx(np.mean(residuals**2), rel=1e-10)


def test_error_for_later_years(lecture):
    is_early = np.array(exact.CARS["year"]) < 80
    x, y = np.array(X, float), np.array(Y, float)
    residuals = y - np.polyval(np.polyfit(x[is_early], y[is_early], 2), x)
    shuffled, grouped, future = lecture.mse_by_question.values()
    assert future == approx(np.mean(residuals[~is_early] ** 2))
    assert shuffled < grouped < future


def test_nested_cross_validation_agrees_with_scikit_learn(lecture):
    options = {"cv": 5, "scoring": "neg_mean_squared_error"}
    grid = {"polynomialfeatures__degree": range(1, 11)}
    search = GridSearchCV(lecture.parabola, grid, **options)
    rows = lecture.order
    expected = -cross_val_score(search, lecture.X_hp[rows], lecture.y[rows], **options)
    assert lecture.compute_nested_errors(rows) == approx(expected)


def test_leave_one_out(lecture):
    assert list(lecture.loo_mse.values()) == approx(LEAVE_ONE_OUT, rel=1e-8)
    residuals = lecture.compute_loo_residuals(lecture.X_six, lecture.y)
    assert np.mean(residuals**2) == approx(12.085264766094902, rel=1e-8)


@given(
    st.lists(
        st.tuples(st.integers(-50, 50), st.integers(-99, 99)),
        min_size=3,
        max_size=12,
        unique_by=lambda point: point[0],
    )
)
def test_the_leave_one_out_formula_equals_refitting(lecture, points):
    x, y = zip(*points, strict=True)
    matrix, n = np.column_stack([np.ones(len(x)), x]), len(x)
    expected = [compute_held_out_residuals(x, y, [i])[0] for i in range(n)]
    actual = lecture.compute_loo_residuals(matrix, np.array(y))
    assert actual == approx(expected, abs=1e-5)
    mean, variance = exact.compute_mean(x), exact.compute_covariance(x, x)
    leverage = [Fraction(1, n) + (value - mean) ** 2 / (n * variance) for value in x]
    assert lecture.compute_leverage(matrix) == approx([float(h) for h in leverage])


def test_diagnostics(lecture, matrix):
    expected = OLS(lecture.y, matrix).fit().get_influence()
    assert lecture.compute_leverage(matrix) == approx(expected.hat_matrix_diag)
    residuals = lecture.studentise_residuals(matrix, lecture.y)
    assert residuals == approx(expected.resid_studentized_internal)
    distances = lecture.compute_cooks_distance(matrix, lecture.y)
    assert distances == approx(expected.cooks_distance[0])


def test_the_named_cars_are_the_extremes(lecture):
    vw, datsun, pontiac = lecture.extremes.values()
    assert list(lecture.cars["name"][[vw, datsun, pontiac]]) == [
        "volkswagen 1131 deluxe sedan",
        "datsun 280-zx",
        "pontiac grand prix",
    ]
    assert lecture.distances[vw] == approx(lecture.distances.max())
    assert abs(lecture.e_tilde).argmax() == datsun
    assert lecture.h.argmax() == pontiac


def test_plot_normal_qq_leaves_out_undefined_residuals():
    residuals = np.random.default_rng(0).normal(size=30)
    expected = ProbPlot(residuals, a=0.5)
    points = plot_normal_qq([np.nan, *residuals]).collections[0].get_offsets().data
    assert points[:, 0] == approx(expected.theoretical_quantiles)
    assert points[:, 1] == approx(expected.sample_quantiles)


def test_plot_influence_draws_the_defined_points_on_the_given_axes():
    _, ax = plt.subplots()
    assert plot_influence([0.1, 0.3, 1], [2, -5, np.nan], 2, ax=ax) is ax
    assert ax.collections[0].get_offsets().tolist() == [[0.1, 2], [0.3, -5]]
    assert not plot_influence([1, 1], [np.nan, np.nan], 2).lines


@pytest.mark.parametrize(
    ("leverage", "distances"), [(0.3, [0.04, 0.04, 1, 1]), (0.02, [0.04, 0.04])]
)
def test_plot_influence_draws_the_contours_near_the_points(leverage, distances):
    ax = plot_influence([0.01, leverage], [2, -3], 3, observation_count=100)
    for line, distance in zip(ax.lines, distances, strict=True):
        h, residuals = line.get_data()
        assert residuals**2 / 3 * h / (1 - h) == approx(distance)
    assert max(np.abs(ax.get_ylim())) < 10


@pytest.mark.parametrize("seed", range(1, 6))
def test_single_splits_vary_but_rank_the_models_alike(lecture, seed):
    orders = draw_orders(seed, 200)
    line, parabola = (
        np.array([lecture.compute_mse(X, rows[79:], rows[:79]) for rows in orders])
        for X in (lecture.X_poly[1], lecture.X_poly[2])
    )
    assert min(line.max() / line.min(), parabola.max() / parabola.min()) > 1.7
    assert line.min() < parabola.max()
    assert (parabola < line).mean() > 0.95
    assert (line - parabola).std() < min(line.std(), parabola.std())
    folds = KFold(5, shuffle=True, random_state=seed)
    r2 = cross_val_score(LinearRegression(), lecture.X_hp, lecture.y, cv=folds)
    assert 0.55 < r2.mean() < 0.62


def test_model_selection_is_typical_of_other_shuffles(lecture):
    chosen, parabola_scores, standard_errors, optimism = [], [], [], []
    nested_scores = []
    for order in draw_orders(1, 30):
        folds = np.array_split(order, 5)
        errors = [
            lecture.compute_fold_errors(X, folds) for X in lecture.X_poly.values()
        ]
        means, se = np.mean(errors, axis=1), stats.sem(errors, axis=1)
        chosen.append(1 + np.argmax(means <= means.min() + se[means.argmin()]))
        parabola_scores.append(means[1])
        standard_errors.append(se[1])
        nested = lecture.compute_nested_errors(order)
        nested_scores.append(np.mean(nested))
        optimism.append(np.mean(nested) - means.min())
        assert (
            lecture.compute_fold_errors(lecture.X_six, folds).mean() < means.min() - 5
        )
    assert lecture.chosen_degree == 2
    assert np.mean(np.array(chosen) == 2) > 0.9
    assert np.std(parabola_scores) < 0.15 * np.mean(standard_errors)
    assert np.mean(standard_errors) == approx(2, abs=0.5)
    assert np.mean(np.array(optimism) >= 0) > 0.9
    lowest, nested, parabola = lecture.comparison.mean()
    assert nested - lowest == approx(np.mean(optimism), abs=0.15)
    assert lowest < parabola < nested
    assert np.mean(nested_scores) > np.mean(parabola_scores) - 0.05


def test_bias_and_variance_agree_with_their_exact_values(lecture):
    x = np.linspace(50, 230, 20)
    f, degrees = 4 + 1800 / x, np.arange(1, 11)
    fits = [np.polynomial.Polynomial.fit(x, f, d) for d in degrees]
    squared_bias = np.array([np.mean((f - fit(x)) ** 2) for fit in fits])
    variance, parts = 16 * (degrees + 1) / 20, lecture.parts
    assert list(parts["bias²"]) == approx(squared_bias, abs=0.03)
    assert list(parts["variance"]) == approx(variance, rel=0.04)
    assert list(parts["measured"]) == approx(squared_bias + variance + 16, rel=0.02)
    assert parts["sum"].idxmin() == degrees[np.argmin(squared_bias + variance)]


@pytest.mark.parametrize("seed", range(1, 4))
def test_learning_curves_cross_for_other_splits(lecture, seed):
    def compute_medians(degree, size):
        X, errors = lecture.X_poly[degree], []
        for rows in draw_orders(seed, 200):
            targets = rows[:size], rows[-79:]
            errors.append([lecture.compute_mse(X, rows[:size], t) for t in targets])
        return np.median(errors, axis=0)

    line, flexible = compute_medians(1, 20), compute_medians(5, 20)
    assert flexible[0] < line[0] < line[1] < 40 < flexible[1]
    line, flexible = compute_medians(1, 313), compute_medians(5, 313)
    assert flexible[1] < line[1] - 3
    assert max(np.ptp(line), np.ptp(flexible)) < 2
    assert lecture.median_errors[5][-1] == approx(flexible, abs=1)


@pytest.mark.parametrize("seed", range(1, 11))
def test_selection_leaks_for_other_random_features(lecture, seed):
    X, y = np.random.default_rng(seed).normal(size=(98, 2000)), lecture.y_small
    folds = KFold(5, shuffle=True, random_state=seed)
    options = {"cv": folds, "scoring": "neg_mean_squared_error"}
    selected = SelectKBest(f_regression, k=20).fit_transform(X, y)
    leaky = -cross_val_score(LinearRegression(), selected, y, **options).mean()
    correct = -cross_val_score(clone(lecture.method), X, y, **options).mean()
    assert leaky < 0.85 * y.var() < correct


def test_sums_of_uniform_numbers_are_nearly_normal(lecture):
    assert stats.kstest(lecture.sums, "norm").statistic < 0.02
