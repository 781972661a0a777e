"""Lecture 2.8 against exact fractions and the conditions for a minimum."""

import functools
import itertools
import math
from fractions import Fraction
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.base import clone
from sklearn.linear_model import lasso_path
from sklearn.model_selection import KFold, train_test_split

from regression_course.figures import regularisation
from support import exact, lectures

Y = exact.CARS["mpg"]
seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.8")


def fit_exact_ridge(columns, alpha):
    """In the original units the penalty is α σ² w², which needs no square root."""
    n = len(Y)
    matrix = [[n * exact.compute_covariance(a, b) for b in columns] for a in columns]
    variances = [exact.compute_covariance(column, column) for column in columns]
    for j, variance in enumerate(variances):
        matrix[j][j] += Fraction(alpha) * variance
    w = exact.solve_system(
        matrix, [n * exact.compute_covariance(column, Y) for column in columns]
    )
    return [float(v) * math.sqrt(s) for v, s in zip(w, variances, strict=True)]


def assert_minimum(X, y, w, alpha, gamma, tolerance):
    """The subgradient of the elastic-net loss at `w` contains zero."""
    rho = X.T @ (y - y.mean() - X @ w) / len(y) - alpha * (1 - gamma) * w
    active = w != 0
    assert rho[active] == approx(alpha * gamma * np.sign(w[active]), abs=tolerance)
    assert all(abs(rho[~active]) <= alpha * gamma + tolerance)


@pytest.mark.parametrize("alpha", [0, 0.1, 100, 1000])
def test_ridge_on_six_features(lecture, alpha):
    expected = fit_exact_ridge([exact.CARS[name] for name in lecture.features], alpha)
    assert lecture.fit_ridge(lecture.X, lecture.y, alpha) == approx(expected, rel=1e-9)


def test_ridge_on_ten_powers(lecture):
    power = exact.CARS["horsepower"]
    centre = exact.compute_mean(power)
    columns = [[(x - centre) ** k for x in power] for k in range(1, 11)]
    w = lecture.fit_ridge(lecture.build_powers(lecture.hp, lecture.hp), lecture.y, 1)
    assert w == approx(fit_exact_ridge(columns, 1), rel=1e-8)


def test_the_large_coefficients_are_no_rounding_error(lecture):
    power = [exact.CARS["horsepower"][i] for i in lecture.rows]
    columns = [
        [(x - exact.compute_mean(power)) ** k for x in power] for k in range(1, 11)
    ]
    w = exact.fit_least_squares(columns, [Y[i] for i in lecture.rows])[0][1:]
    stds = [math.sqrt(exact.compute_covariance(column, column)) for column in columns]
    assert lecture.w_ols == approx(np.multiply(w, stds), rel=1e-7)


def test_lasso_on_six_features(lecture):
    expected = [-0.16819255, 0, -0.01759967, -5.35454026, 0.09353951, 2.67752938]
    assert lecture.w_lasso == approx(expected, abs=1e-7)
    assert lecture.w_lasso[1] == 0
    assert lecture.w_precise == approx(expected, abs=1e-5)


@given(st.floats(-5, 5), st.floats(0, 5))
def test_soft_thresholding_finds_the_minimum(lecture, rho, alpha):
    w = np.linspace(-5, 5, 10_001)
    expected = w[np.argmin((w - rho) ** 2 / 2 + alpha * abs(w))]
    assert lecture.apply_soft_threshold(rho, alpha) == approx(expected, abs=1e-3)


@given(seeds, st.integers(1, 8), st.floats(0.01, 3), st.sampled_from([0, 0.3, 1]))
def test_coordinate_descent_reaches_the_minimum(lecture, seed, m, alpha, gamma):
    rng = np.random.default_rng(seed)
    raw = rng.normal(size=(25, m)) + rng.normal(size=(25, 1))
    X, y = (
        lecture.standardise_columns(raw, raw),
        raw @ rng.normal(size=m) + rng.normal(size=25),
    )
    assert_minimum(
        X, y, lecture.fit_elastic_net(X, y, alpha, gamma), alpha, gamma, 1e-7
    )


@given(seeds, st.integers(2, 9), st.integers(1, 12), st.floats(0.01, 100))
def test_ridge_solves_wide_and_copied_columns(lecture, seed, n, m, alpha):
    rng = np.random.default_rng(seed)
    raw, y = np.tile(rng.normal(size=(n, m)), 2), rng.normal(size=n)
    X = lecture.standardise_columns(raw, raw)
    w = lecture.fit_ridge(X, y, alpha)
    assert_minimum(X, y, w, alpha / n, 0, 1e-8)
    assert w[:m] == approx(w[m:], abs=1e-9)


def test_the_lasso_path_is_minimal_and_zero_in_the_stated_order(lecture):
    W = lecture.W
    for alpha, w in zip(lecture.lasso_grid, W.to_numpy(), strict=True):
        assert_minimum(lecture.X, lecture.y, w, alpha, 1, 1e-5)
    entry_order = (W != 0).idxmax().sort_values().index
    assert list(entry_order) == [
        "weight",
        "year",
        "horsepower",
        "cylinders",
        "acceleration",
        "displacement",
    ]


def test_the_validation_errors_against_numpys_polynomial_fit(lecture):
    for seed in range(10):
        training, validation = lecture.split_cars(seed)
        x, y = lecture.hp, lecture.y
        inside = [i for i in validation if min(x[training]) <= x[i] <= max(x[training])]
        for degree in 2, 10:
            fit = np.polynomial.Chebyshev.fit(x[training], y[training], degree)
            for table, rows in (
                (lecture.inside_rmse, inside),
                (lecture.overall_rmse, validation),
            ):
                expected = np.sqrt(np.mean((y[rows] - fit(x[rows])) ** 2))
                assert table.loc[seed, f"degree {degree}, OLS"] == approx(
                    expected, rel=1e-4
                )


def test_ridge_reduces_overfitting_for_other_seeds_and_the_example_is_typical(lecture):
    ols, ridge, quadratic, mean = lecture.compare_models(range(100, 500))[
        0
    ].T.to_numpy()
    assert np.mean(ridge < ols) > 0.9
    assert np.mean(ridge < mean) > 0.99
    assert np.median(ridge) == approx(np.median(quadratic), abs=0.1)
    assert 0.35 < np.mean(ols < lecture.ols_rmse) < 0.65


def test_ridge_often_fails_in_extrapolation_for_other_seeds(lecture):
    _, ridge, quadratic, mean = lecture.compare_models(range(100, 500))[1].T.to_numpy()
    assert np.mean(ridge > mean) == approx(lecture.ridge_fails.mean(), abs=0.1)
    assert np.mean(quadratic > mean) < 0.05


def expand_features(values, training, degree):
    """All standardised products up to `degree`, without scikit-learn."""
    z = (np.vstack([training, values]) - training.mean(axis=0)) / training.std(axis=0)
    terms = [
        term
        for power in range(1, degree + 1)
        for term in itertools.combinations_with_replacement(range(6), power)
    ]
    P = np.column_stack([z[:, term].prod(axis=1) for term in terms])
    P = (P - P[: len(training)].mean(axis=0)) / P[: len(training)].std(axis=0)
    return P[: len(training)], P[len(training) :]


RIDGE_ALPHAS = [0.03, 0.3, 3, 30, 300]
LASSO_ALPHAS = [1, 0.3, 0.1, 0.03, 0.01]


def predict_candidates(X, y, X_new):
    """The predictions of each model of the comparison, computed from its formula."""
    predictions, centred = {}, y - y.mean()
    for degree in 1, 2, 3:
        P, P_new = expand_features(X_new, X, degree)
        Q, R = np.linalg.qr(P)
        predictions[f"degree {degree}"] = y.mean() + P_new @ np.linalg.solve(
            R, Q.T @ centred
        )
    for alpha in RIDGE_ALPHAS:
        w = np.linalg.solve(P.T @ P + alpha * np.eye(83), P.T @ centred)
        predictions[f"ridge {alpha:g}"] = y.mean() + P_new @ w
    W = lasso_path(P, centred, alphas=LASSO_ALPHAS, tol=1e-8, max_iter=100_000)[1]
    for alpha, w in zip(LASSO_ALPHAS, W.T, strict=True):
        predictions[f"lasso {alpha:g}"] = y.mean() + P_new @ w
    w = np.linalg.lstsq(np.c_[np.ones(len(X)), np.log(X)], np.log(y))[0]
    predictions["log-log"] = np.exp(w[0] + np.log(X_new) @ w[1:])
    distances = (((X_new[:, None] - X) / X.std(axis=0)) ** 2).sum(axis=2)
    predictions["neighbours"] = y[distances.argsort(axis=1)[:, :5]].mean(axis=1)
    return pd.DataFrame(predictions)


def split_test_cars(seed):
    names = "cylinders", "displacement", "horsepower", "weight", "acceleration", "year"
    X, y = np.array([exact.CARS[name] for name in names], float).T, np.array(Y, float)
    return train_test_split(X, y, test_size=0.2, random_state=seed)


@functools.cache
def compute_test_errors(seed):
    """A row for each test car and a column for each model, for the split of `seed`."""
    X, X_test, y, y_test = split_test_cars(seed)
    return predict_candidates(X, y, X_test).sub(y_test, axis=0)


@functools.cache
def compute_fold_mse(seed):
    """A row for each fold and a column for each model, for the split of `seed`."""
    X, _, y, _ = split_test_cars(seed)
    errors = [
        predict_candidates(X[training], y[training], X[validation]).sub(
            y[validation], axis=0
        )
        for training, validation in KFold(5, shuffle=True, random_state=seed).split(X)
    ]
    return pd.DataFrame([(error**2).mean() for error in errors])


def test_the_cross_validated_scores_and_their_standard_errors(lecture):
    scores = lecture.scores.T
    rows = {
        "degree 1": scores["six features"],
        "degree 2": scores["degree 2, OLS"],
        "degree 3": scores["degree 3, OLS"],
        "log-log": scores["six features, log-log"],
        "neighbours": scores["5 nearest neighbours"],
    }
    rows |= {f"ridge {a:g}": row for a, row in lecture.ridge_scores.iterrows()}
    rows |= {f"lasso {a:g}": row for a, row in lecture.lasso_scores.iterrows()}
    for name, mse in compute_fold_mse(0).items():
        assert [*rows[name][["mse", "se"]]] == approx([mse.mean(), mse.sem()], rel=1e-3)
    for table in lecture.ridge_scores, lecture.lasso_scores:
        assert table["training_mse"].is_monotonic_increasing


def test_the_model_ranking_is_typical_of_other_splits():
    mse = pd.DataFrame([compute_fold_mse(seed).mean() for seed in range(1, 21)])
    rmse = np.sqrt(mse)
    ridge, lasso = (rmse.filter(like=name).min(axis=1) for name in ("ridge", "lasso"))
    assert abs(ridge - lasso).median() < 0.05
    assert 0 < (ridge < lasso).sum() < 20
    for name in "degree 2", "log-log", "neighbours":
        assert (lasso < rmse[name]).mean() >= 0.9
        assert 0.1 < (rmse[name] - lasso).median() < 0.45
    assert (rmse["degree 3"] > rmse["degree 2"]).mean() >= 0.9
    assert (rmse["degree 1"] > rmse["log-log"]).all()
    best = [
        compute_fold_mse(index + 1)[name] for index, name in mse.idxmin(axis=1).items()
    ]
    thresholds = [folds.mean() + folds.sem() for folds in best]
    assert 0 < (mse["log-log"] <= thresholds).mean() < 0.5


def test_the_selected_lasso_is_only_slightly_better_than_degree_2_on_test_cars():
    advantages = []
    for seed in range(1, 21):
        folds = compute_fold_mse(seed).filter(like="lasso")  # decreasing α
        best = folds[folds.mean().idxmin()]
        selected = (folds.mean() <= best.mean() + best.sem()).idxmax()
        rmse = np.sqrt((compute_test_errors(seed) ** 2).mean())
        advantages.append(rmse["degree 2"] - rmse[selected])
    assert 0 < np.mean(advantages) < 0.15
    assert 0.1 < np.mean(np.less(advantages, 0)) < 0.5


def test_the_bootstrap_interval_of_79_cars_has_about_90_percent_coverage():
    errors = [compute_test_errors(seed)["lasso 0.1"] for seed in range(1, 21)]
    population, rng = np.concatenate(errors) ** 2, np.random.default_rng(0)
    covered = []
    for sample in rng.choice(population, (1000, 79)):
        resampled_mse = rng.choice(sample, (500, 79)).mean(axis=1)
        low, high = np.percentile(resampled_mse, [2.5, 97.5])
        covered.append(low <= population.mean() <= high)
    assert 0.85 < np.mean(covered) < 0.93


def test_the_overfitting_error_comes_from_a_few_high_powered_cars(lecture):
    rows = lecture.inside_rows
    squares = (lecture.y - lecture.ols_predicted)[rows] ** 2
    high_powered = lecture.hp[rows] > np.sort(lecture.hp[lecture.rows])[-2]
    assert high_powered.mean() < 0.05
    assert squares[high_powered].sum() > 0.75 * squares.sum()


def test_the_candidates_are_ordered_by_their_non_zero_coefficients(lecture):
    counts = []
    for model, names in list(lecture.candidates.values())[1:-1]:
        fitted = clone(model).fit(
            lecture.select_columns(lecture.train, names), lecture.y_train
        )
        fitted = getattr(fitted, "regressor_", fitted)
        regressor = fitted[-1] if hasattr(fitted, "steps") else fitted
        counts.append(np.count_nonzero(regressor.coef_))
    assert counts == sorted(counts)


def test_the_test_error_and_its_interval(lecture):
    X_test = lecture.test[lecture.features].to_numpy()
    P, P_test = expand_features(X_test, lecture.X_train, 3)
    w = lecture.final_model[-1].coef_
    assert_minimum(P, lecture.y_train, w, 0.1, 1, 1e-5)
    squares = (lecture.test["mpg"] - lecture.y_train.mean() - P_test @ w) ** 2
    assert lecture.test_rmse == approx(np.sqrt(squares.mean()))
    normal_interval = np.sqrt(squares.mean() + np.array([-1.96, 1.96]) * squares.sem())
    assert [lecture.low, lecture.high] == approx(normal_interval, abs=0.15)
    assert sorted([*lecture.train.index, *lecture.test.index]) == list(range(len(Y)))


def collect_choices(lecture):
    """Everything that was selected or fitted before the final evaluation."""
    scaler, _, second_scaler, regressor = lecture.final_model
    return [
        list(lecture.candidates).index(lecture.selected),
        *lecture.ridge_scores["mse"],
        *lecture.lasso_scores["mse"],
        *lecture.scores["mse"],
        *scaler.mean_,
        *second_scaler.scale_,
        *regressor.coef_,
        regressor.intercept_,
    ]


def run_with_corrupted_cars(lecture, rows, columns):
    cars = lecture.cars.astype(dict.fromkeys(columns, float))
    cars.loc[rows, columns] *= np.random.default_rng(0).uniform(
        2, 3, (len(rows), len(columns))
    )
    with mock.patch.object(lecture.helpers, "load_cars", return_value=cars):
        return lectures.run_lecture.__wrapped__("2.8")


@pytest.mark.parametrize("columns", [["mpg"], ["horsepower", "weight", "year"]])
def test_no_choice_depends_on_the_test_cars(lecture, columns):
    corrupted = run_with_corrupted_cars(lecture, lecture.test.index, columns)
    assert collect_choices(corrupted) == approx(collect_choices(lecture), rel=1e-9)
    assert corrupted.test_rmse > 5 * lecture.test_rmse


def test_the_choices_depend_on_a_single_training_car(lecture):
    corrupted = run_with_corrupted_cars(lecture, lecture.train.index[:1], ["mpg"])
    assert corrupted.scores["mse"].min() > 1.01 * lecture.scores["mse"].min()


def render_path(alphas, w, names):
    ax = regularisation.path(alphas, w, names, "title")
    ax.figure.canvas.draw()
    plt.close(ax.figure)
    return ax


@pytest.mark.filterwarnings("error")
@settings(max_examples=20)
@given(seeds, st.integers(1, 9), st.sampled_from([1, 2, 7, 13, 83]), st.integers(-6, 6))
def test_path_plots_every_coefficient_with_legible_labels(
    seed, alpha_count, feature_count, exponent
):
    rng = np.random.default_rng(seed)
    alphas = np.sort(10 ** rng.uniform(-3, rng.uniform(-2.9, 4), alpha_count))
    w = rng.normal(size=(alpha_count, feature_count)) * 10.0**exponent
    nonzero_counts = rng.integers(0, alpha_count + 1, feature_count)
    w[np.arange(alpha_count)[:, None] >= nonzero_counts] = 0
    order, names = rng.permutation(alpha_count), [f"x{j}" for j in range(feature_count)]
    ax = render_path(alphas[order], w[order], names)

    np.testing.assert_array_equal([line.get_ydata() for line in ax.lines], w.T)
    dots = [dot.get_offsets()[0, 0] for dot in ax.collections[1:]]
    assert dots == list(alphas[nonzero_counts[nonzero_counts < alpha_count]])
    labelled = [names.index(text.get_text()) for text in ax.texts]
    assert len(set(labelled)) >= min(feature_count, 13)
    sizes = abs(w).max(axis=0)
    assert (np.delete(sizes, labelled) <= sizes[labelled].min()).all()
    styles = {(ax.lines[j].get_color(), ax.lines[j].get_linestyle()) for j in labelled}
    assert len(styles) == len(labelled)
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(
        ax.bbox.padded(1).contains(*corner) for box in boxes for corner in box.corners()
    )


@pytest.mark.filterwarnings("error")
def test_path_accepts_pandas_input_with_only_zeros_and_any_name():
    w = pd.DataFrame(0.0, index=[0.1, 1], columns=["$ per $^", "year"])
    ax = render_path(w.index, w, w.columns)
    assert [text.get_text() for text in ax.texts] == list(w.columns)


@pytest.mark.parametrize(
    ("alphas", "w", "message"),
    [
        ([0, 1], [[1], [2]], "alphas must be positive"),
        ([1, 2], [[1, 2]], r"shape \(1, 2\).* 2 alphas .* 1 names"),
        ([], np.empty((0, 1)), "non-empty"),
        ([1, 2], [[1], [np.nan]], "NaN or infinite"),
    ],
)
def test_path_names_the_invalid_argument(alphas, w, message):
    with pytest.raises(ValueError, match=message):
        regularisation.path(alphas, w, ["x"], "title")
