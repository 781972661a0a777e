"""Lecture 2.4 against exact fractions, and its random experiments with other seeds."""

from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import approx_fprime
from sklearn.base import clone

from regression_course.figures import descent
from support import exact, lectures

X, Y = exact.CARS["horsepower"], exact.CARS["mpg"]


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.4")


def compute_exact_mse(w0, w1):
    return exact.compute_mean(
        [(y - w0 - w1 * x) ** 2 for x, y in zip(X, Y, strict=True)]
    )


def compute_exact_gradient(w0, w1):
    """Central differences, which are exact for a quadratic function."""
    return [
        (compute_exact_mse(w0 + 1, w1) - compute_exact_mse(w0 - 1, w1)) / 2,
        (compute_exact_mse(w0, w1 + 1) - compute_exact_mse(w0, w1 - 1)) / 2,
    ]


def test_descent_converted_back_is_the_ols_line(lecture):
    assert [lecture.w0, lecture.w1] == approx(
        exact.fit_least_squares([X], Y)[0], rel=1e-7
    )


@given(st.integers(-500, 900), st.integers(-100, 100))
def test_loss_and_gradient_at_any_line(lecture, tenths, hundredths):
    w = Fraction(tenths, 10), Fraction(hundredths, 100)
    arguments = np.array(w, dtype=float), lecture.X, lecture.y
    assert lecture.compute_mse(*arguments) == approx(float(compute_exact_mse(*w)))
    assert lecture.compute_gradient(*arguments) == approx(
        [*map(float, compute_exact_gradient(*w))]
    )


def test_the_first_steps_in_fractions(lecture):
    w = [Fraction(0), Fraction(0)]
    for computed in lecture.slow_run[:5]:
        assert computed == approx([float(value) for value in w], rel=1e-11)
        w = [a - b / 20_000 for a, b in zip(w, compute_exact_gradient(*w), strict=True)]


def test_eigenvalues_have_the_exact_trace_and_determinant(lecture):
    trace, determinant = (
        2 + 2 * exact.compute_dot_product(X, X) / len(X),
        4 * exact.compute_covariance(X, X),
    )
    assert lecture.lambda_min + lecture.lambda_max == approx(float(trace), rel=1e-11)
    assert lecture.lambda_min * lecture.lambda_max == approx(
        float(determinant), rel=1e-9
    )


@given(st.integers(1, 99), st.integers(101, 200))
def test_the_limit_separates_convergence_from_divergence(lecture, below, above):
    def compute_losses(percent):
        iterates = lecture.run_gradient_descent(
            lecture.X, lecture.y, percent / 100 * lecture.limit, 30
        )
        return [lecture.compute_mse(w, lecture.X, lecture.y) for w in iterates]

    assert (np.diff(compute_losses(below)) < 0).all()
    assert (np.diff(compute_losses(above)) > 0).all()


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-99, 99)), min_size=1))
def test_one_step_solves_any_standardised_line(lecture, points):
    a, b = zip((1000, 100), *points, strict=True)  # so that neither is constant
    Z = np.column_stack([np.ones(len(a)), lecture.standardise_columns(np.array(a))])
    (w0, w1), _, _ = exact.fit_least_squares([a], b)
    v = lecture.run_gradient_descent(Z, np.array(b), 0.5, 1)[-1]
    assert Z @ v == approx(w0 + w1 * np.array(a), abs=1e-8)


def test_the_stopping_criterion_keeps_its_guarantee(lecture):
    columns = [exact.CARS[name] for name in lecture.features]
    slopes = exact.fit_least_squares(columns, Y)[0][1:]
    stds = [float(exact.compute_covariance(c, c)) ** 0.5 for c in columns]
    v_hat = np.array([float(exact.compute_mean(Y)), *np.multiply(slopes, stds)])
    smallest_eigenvalue = 0.07275555481375938
    assert np.linalg.norm(lecture.v6_hat - v_hat) <= 1e-6 / smallest_eigenvalue


def test_non_convergence_raises(lecture):
    with pytest.raises(RuntimeError, match="Standardise"):
        lecture.minimise_mse(lecture.X, lecture.y, 0.00005)


@given(st.integers(1, 392), st.integers(0, 999))
def test_an_epoch_reads_every_car_once(lecture, size, seed):
    # With one parameter for each car, only the cars of a batch move theirs.
    rng, cars = np.random.default_rng(seed), np.eye(392)
    iterates = lecture.run_minibatch_descent(cars, lecture.y, size, [0.1], rng)
    assert ((np.diff(iterates, axis=0) != 0).sum(axis=0) == 1).all()


def test_one_batch_of_all_cars_is_full_batch_descent(lecture):
    Z, y, rng = lecture.Z6, lecture.y, np.random.default_rng(1)
    iterates = lecture.run_minibatch_descent(Z, y, len(y), [0.2] * 9, rng)
    assert iterates == approx(lecture.run_gradient_descent(Z, y, 0.2, 9))


@pytest.mark.parametrize("seed", range(1, 9))
def test_sgd_needs_scaling_for_other_seeds(lecture, seed):
    scaled = clone(lecture.scaled).set_params(sgdregressor__random_state=seed)
    unscaled = clone(lecture.unscaled).set_params(random_state=seed)
    data = lecture.hp, lecture.y
    assert scaled.fit(*data).score(*data) == approx(0.60595, abs=4e-4)
    assert unscaled.fit(*data).score(*data) < -1e6


def test_the_exponential_curve_against_gauss_newton(lecture):
    Z, y, v = lecture.Z, lecture.y, np.array([3.0, 0.0])
    for _ in range(30):
        curve = np.exp(Z @ v)
        v += np.linalg.lstsq(Z * curve[:, None], y - curve)[0]
    assert lecture.v_curve == approx(v, rel=1e-9)


def test_the_condition_number_of_x_is_the_square_root_of_the_hessians(lecture):
    largest, smallest = np.linalg.svd(lecture.X, compute_uv=False)
    assert lecture.lambda_max / lecture.lambda_min == approx((largest / smallest) ** 2)


def test_the_required_iterations_against_matrix_powers(lecture):
    flat_direction = np.linalg.svd(lecture.X)[2][-1]
    step = np.eye(2) - 0.9999 * lecture.limit * 2 / len(Y) * lecture.X.T @ lecture.X
    error = np.linalg.matrix_power(step, int(lecture.required)) @ flat_direction
    assert 0.01 < np.linalg.norm(error) < 0.0101
    remaining = (lecture.slow_run[-1] - lecture.w_hat) / -lecture.w_hat
    assert remaining[0] == approx(lecture.remaining, abs=1e-4)


def test_a_small_decrease_stops_far_from_the_minimum(lecture):
    gradient = compute_exact_gradient(*map(Fraction, lecture.w_stop))
    assert lecture.gradient_norm == approx(np.hypot(*map(float, gradient)))
    assert compute_exact_mse(*map(Fraction, lecture.w_stop)) > 200


def test_the_explorers_best_learning_rate_is_just_below_one_half(lecture):
    def compute_final_mse(eta):
        w = lecture.run_gradient_descent(lecture.Z2, lecture.y, eta, 30)[-1]
        return lecture.compute_mse(w, lecture.Z2, lecture.y)

    assert 0.44 <= min(np.arange(1, 31) / 50, key=compute_final_mse) < 0.5


def test_one_pass_over_batches_gives_the_ols_line(lecture):
    assert lecture.w_one_pass == approx(exact.fit_least_squares([X], Y)[0], rel=1e-10)


@pytest.mark.parametrize("seed", range(1, 13))
def test_the_schedules_behave_alike_for_other_seeds(lecture, seed):
    rng, epochs = np.random.default_rng(seed), np.arange(150)
    constant, slow, geometric = (
        lecture.run_minibatch_descent(lecture.Z6, lecture.y, 14, etas, rng)[::28]
        for etas in (np.full(150, 0.1), 0.1 / (1 + epochs / 4), 0.1 * 0.88**epochs)
    )
    v_hat = np.linalg.lstsq(lecture.Z6, lecture.y)[0]

    def compute_excess(iterates):
        return np.mean(((iterates - v_hat) @ lecture.Z6.T) ** 2, axis=1)

    full_batch = compute_excess(
        lecture.run_gradient_descent(lecture.Z6, lecture.y, 0.2, 600)
    )
    assert (
        max(compute_excess(constant)[1], compute_excess(slow)[1]) < full_batch[1] / 10
    )
    assert np.median(compute_excess(constant)[100:]) > 0.1
    assert full_batch[600] < np.median(compute_excess(slow)[130:]) < full_batch[150]
    j = 1 + lecture.features.index("displacement")
    assert geometric[-1] == approx(geometric[100], abs=1e-4)
    assert 0.35 < geometric[-1, j] / v_hat[j] < 0.7 < slow[-1, j] / v_hat[j]


@pytest.mark.parametrize("seed", range(1, 9))
def test_smaller_batches_fluctuate_more(lecture, seed):
    rng, distances = np.random.default_rng(seed), {}
    for size in 1, 14:
        run = lecture.run_minibatch_descent(lecture.Z, lecture.y, size, [0.05] * 4, rng)
        distances[size] = np.linalg.norm(run[len(run) // 2 :] - lecture.v_hat, axis=1)
    assert distances[1].mean() > 2 * distances[14].mean()


def test_the_sine_runs_end_at_the_stationary_points_that_they_name(lecture):
    def compute_loss(w):
        return np.mean((lecture.y_wave - w[0] * np.sin(w[1] * lecture.x_wave)) ** 2)

    def compute_gradient(w):
        return approx_fprime(w, compute_loss, 1e-7)

    signs, losses = {}, {}
    for name, iterates in lecture.sine_runs.items():
        assert compute_gradient(iterates[-1]) == approx([0, 0], abs=1e-4)
        hessian = approx_fprime(iterates[-1], compute_gradient, 1e-4)
        signs[name] = list(np.sign(np.linalg.eigvalsh(hessian)))
        losses[name] = compute_loss(iterates[-1])
    assert signs == {
        "global minimum": [1, 1],
        "local minimum": [1, 1],
        "saddle point": [-1, 1],
    }
    grid = [(a, b) for a in np.linspace(-3, 3, 61) for b in np.linspace(0, 8, 161)]
    assert losses["global minimum"] <= min(map(compute_loss, grid))
    assert losses["local minimum"] > 10 * losses["global minimum"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("curve_count", [1, 3, 4, 8])
def test_loss_curves_plots_and_labels_every_series(curve_count):
    curves = {f"run {i}": np.arange(i + 1.0) for i in range(curve_count)}
    curves["divergent"] = np.array([1, 1e10, 1e308, np.inf, np.nan])
    ax = descent.loss_curves(curves, "title")
    ax.figure.canvas.draw()
    plt.close(ax.figure)
    assert [text.get_text() for text in ax.texts] == list(curves)
    assert [len(line.get_ydata()) for line in ax.lines] == [*map(len, curves.values())]
    assert ax.texts[-1].get_position()[1] == 1e10
    assert ax.get_xlim()[1] > max(map(len, curves.values())) - 1


@pytest.mark.filterwarnings("error")
def test_eigenvectors_along_the_axes_are_plotted():
    ax = descent.plot_eigenvectors(np.diag([5.0, 1.0]))
    plt.close(ax.figure)
    labels = [text.get_text() for text in ax.texts if text.get_text()]
    assert labels == ["u = (0, 1), λ = 1: flat", "u = (1, 0), λ = 5: steep"]
