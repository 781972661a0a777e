"""Lecture 2.5 against exact fractions, and its conclusions under other seeds."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Polynomial
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from support import exact, lectures

X, Y, WEIGHT = exact.CARS["horsepower"], exact.CARS["mpg"], exact.CARS["weight"]
x, y = np.array(X, dtype=float), np.array(Y, dtype=float)
DEGREES = range(1, 11)


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.5")


def fit_exactly(degree):
    """Coefficients in raw horsepower, RSS and R² of the fit to all cars."""
    columns = [[value**power for value in X] for power in range(1, degree + 1)]
    return exact.fit_least_squares(columns, Y)


def predict_exactly(degree, rows, horsepowers):
    """Predictions in fractions throughout: rounded coefficients would not cancel."""
    columns = [[X[i] ** power for i in rows] for power in range(degree + 1)]
    moments = [exact.compute_dot_product(a, [Y[i] for i in rows]) for a in columns]
    gram = [[exact.compute_dot_product(a, b) for b in columns] for a in columns]
    w = exact.solve_system(gram, moments)
    return [float(sum(c * value**j for j, c in enumerate(w))) for value in horsepowers]


def compute_mse(degree, x_train, y_train, x_new, y_new):
    return np.mean((y_new - Polynomial.fit(x_train, y_train, degree)(x_new)) ** 2)


def compute_car_mse(degree, train, held_out):
    return compute_mse(degree, x[train], y[train], x[held_out], y[held_out])


def test_parabola_matches_exact_fractions(lecture):
    w, _, r2 = fit_exactly(2)
    assert lecture.w == approx(w, rel=1e-9)
    assert [lecture.r2_line, lecture.r2_parabola] == approx([fit_exactly(1)[2], r2])


@pytest.mark.parametrize("degree", DEGREES)
def test_training_error_matches_exact_fractions(lecture, degree):
    _, rss, r2 = fit_exactly(degree)
    assert lecture.mse_all[degree - 1] == approx(rss / 392, rel=1e-10)
    y_hat = lecture.fit_and_predict(degree, x, y, x)
    assert lecture.compute_r2(y_hat) == approx(r2, rel=1e-10)


def test_pipeline_is_exact_at_degree_10_and_loses_rank_at_degree_11(lecture):
    assert lecture.r2 == approx(fit_exactly(10)[2], rel=1e-9)
    Z = lecture.build_powers(lecture.standardise_horsepower(x), 11)[:, 1:]
    assert LinearRegression().fit(Z, y).rank_ < 11


def test_singular_values_explain_the_rank(lecture):
    raw, standardised = lecture.spectra.values()
    model = LinearRegression().fit(lecture.build_powers(x, 5)[:, 1:], y)
    assert (raw > model.tol * raw[0]).sum() == model.rank_ == 2
    Z = np.vander((x - x.mean()) / x.std(), 6)[:, :-1]
    eigenvalues = np.linalg.eigvalsh(392 * np.cov(Z.T, ddof=0))
    assert standardised == approx(np.sqrt(eigenvalues[::-1]))


def test_lstsq_and_late_standardisation_fail_at_degree_10(lecture):
    raw = lecture.build_powers(x, 10)
    y_hat = raw @ lecture.fit_least_squares(raw, y)
    assert lecture.compute_r2(y_hat) < fit_exactly(10)[2] - 0.001
    assert LinearRegression().fit(StandardScaler().fit_transform(raw), y).rank_ < 10


@given(st.lists(st.integers(-230, 230), min_size=1), st.integers(0, 10))
def test_powers_of_integers_do_not_overflow(lecture, values, degree):
    expected = [[float(value**j) for j in range(degree + 1)] for value in values]
    assert lecture.build_powers(np.array(values), degree) == approx(np.array(expected))


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=11))
def test_fit_recovers_any_polynomial(lecture, w):
    z = lecture.standardise_horsepower(x)
    Z = lecture.build_powers(z, len(w) - 1)
    assert lecture.fit_least_squares(Z, Polynomial(w)(z)) == approx(w, abs=1e-6)


def test_simulated_errors_match_numpy(lecture):
    training = lecture.x_train, lecture.y_train
    validation = lecture.x_validation, lecture.y_validation
    assert training[0].min() < validation[0].min()
    assert training[0].max() > validation[0].max()
    for degree, errors in lecture.simulated_errors.iterrows():
        expected = [compute_mse(degree, *training, *d) for d in (training, validation)]
        assert list(errors) == approx(expected, rel=1e-6)


def test_simulated_overfitting_is_typical_and_not_a_boundary_effect(lecture):
    errors, central_errors = [], []
    for seed in range(100, 300):
        rng = np.random.default_rng(seed)
        x_train, x_new = np.linspace(50, 230, 15), rng.uniform(50, 230, 200)
        y_train, y_new = (
            rng.normal(10 + 70 * np.exp(-v / 55), 2) for v in (x_train, x_new)
        )
        for result, rows in (
            (errors, x_new > 0),
            (central_errors, abs(x_new - 140) < 60),
        ):
            data = x_train, y_train, x_new[rows], y_new[rows]
            result.append([compute_mse(degree, *data) for degree in range(1, 13)])
    errors, central_errors = np.array(errors), np.array(central_errors)
    assert np.bincount(errors.argmin(axis=1) + 1).argmax() == 3
    assert np.mean(errors[:, 0] > errors[:, 2]) > 0.95
    assert np.mean(errors[:, 9] > errors[:, 2]) > 0.95
    assert np.mean(central_errors[:, 9] > central_errors[:, 2]) > 0.9
    low, high = np.percentile(errors, [5, 95], axis=0)
    shown = lecture.simulated_errors["validation"].to_numpy()
    assert np.all((low < shown) & (shown < high))


def test_three_way_split_matches_exact_fractions(lecture):
    parts = lecture.train, lecture.validation, lecture.test
    assert sorted(np.concatenate(parts)) == list(range(392))
    for degree in 1, 5, 10:
        squares = (y - predict_exactly(degree, lecture.train, X)) ** 2
        expected = squares[lecture.train].mean(), squares[lecture.validation].mean()
        assert lecture.car_errors[degree - 1] == approx(expected, rel=1e-7)
    squares = (y - predict_exactly(5, np.concatenate(parts[:2]), X)) ** 2
    assert lecture.best_degree == 5
    assert lecture.test_mse == approx(squares[lecture.test].mean())


def test_winning_degree_varies_and_its_validation_error_is_optimistic():
    errors, test_errors = [], []
    for seed in range(100, 400):
        order = np.random.default_rng(seed).permutation(392)
        train, validation, test = np.split(order, [236, 314])
        errors.append([compute_car_mse(d, train, validation) for d in DEGREES])
        test_errors.append(compute_car_mse(np.argmin(errors[-1]) + 1, train, test))
    errors = np.array(errors)
    assert np.mean(errors[:, 0] > errors[:, 1]) > 0.95
    assert np.bincount(errors.argmin(axis=1)).max() < len(errors) / 2
    assert np.ptp(np.median(errors[:, 1:], axis=0)) < 1
    differences = test_errors - errors.min(axis=1)
    assert differences.mean() > 0
    assert 0 < np.median(differences) < 1.3
    assert np.mean(differences < 0) > 0.3


@given(st.integers(3, 391), st.integers(0, 1000))
def test_drawn_splits_partition_the_cars_and_need_no_extrapolation(lecture, size, seed):
    train, validation = lecture.draw_split(size, np.random.default_rng(seed))
    assert len(train) == size
    assert sorted([*train, *validation]) == list(range(392))
    assert (x[train].min(), x[train].max()) == (46, 230)


def test_displayed_error_of_degree_10_with_30_cars_is_typical(lecture):
    rng, errors = np.random.default_rng(100), []
    for _ in range(1000):
        errors.append(compute_car_mse(10, *lecture.draw_split(30, rng)))
    # The median of 100 splits has a standard error of 5 percentile points.
    low, high = np.percentile(errors, [42, 58])
    assert low < lecture.median_errors.loc["degree 10", "30 training cars"] < high


@pytest.mark.parametrize("seed", range(2, 7))
def test_more_data_reduce_overfitting_but_not_underfitting(lecture, seed):
    rng = np.random.default_rng(seed)
    small, medium, large = (
        lecture.compute_median_errors(n, rng) for n in (30, 100, 300)
    )
    assert small[2] > 5 * small[1]
    assert small[2] > medium[2] > large[2]
    assert large[2] == approx(large[1], rel=0.06)
    for line, parabola, _ in small, medium, large:
        assert line > parabola + 3


@pytest.mark.parametrize("degree", [2, 5, 10])
def test_extrapolation_matches_exact_fractions(lecture, degree):
    predicted = lecture.fit_and_predict(degree, x, y, np.array([260]))
    assert predicted == approx(predict_exactly(degree, range(392), [260]), rel=1e-8)


def test_interaction_matches_exact_fractions(lecture):
    products = [a * b for a, b in zip(X, WEIGHT, strict=True)]
    w, _, _ = exact.fit_least_squares([X, WEIGHT, products], Y)
    assert lecture.w_product == approx(w, rel=1e-8)
    for pounds, line in lecture.lines.items():
        assert line == approx([w[0] + w[2] * pounds, w[1] + w[3] * pounds], rel=1e-7)


def test_leave_one_out_confirms_that_product_and_squares_are_interchangeable(lecture):
    a, b = x / 100, np.array(WEIGHT, dtype=float) / 1000
    errors = []
    for columns in [], [a * b], [a * a, b * b], [a * a, b * b, a * b]:
        q = np.linalg.qr(np.column_stack([np.ones(392), a, b, *columns])).Q
        errors.append(np.mean(((y - q @ (q.T @ y)) / (1 - (q**2).sum(axis=1))) ** 2))
    assert list(lecture.comparison["validation MSE"]) == approx(errors, abs=0.2)
    assert np.ptp(errors[1:]) < 0.15
    assert errors[0] > max(errors[1:]) + 2


def test_column_counts_match_an_enumeration_of_the_exponents(lecture):
    for name, m in lecture.feature_counts.items():
        totals = [sum(exponents) for exponents in product(range(6), repeat=m)]
        expected = [sum(total <= d for total in totals) for d in range(1, 6)]
        assert lecture.counts[name][:5] == expected
