"""Lecture 2.1: its values against exact fractions, and its claims over many seeds."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from regression_course.figures import simple
from support import exact, lectures

X, Y = exact.CARS["horsepower"], exact.CARS["mpg"]


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.1")


def fit_absolute_loss(x, y):
    """Exhaustive search: a line through two observations minimises the loss."""
    first, second = np.nonzero(x[:, None] < x)
    slopes = (y[second] - y[first]) / (x[second] - x[first])
    intercepts = y[first] - slopes * x[first]
    index = abs(y - intercepts[:, None] - np.outer(slopes, x)).sum(axis=1).argmin()
    return intercepts[index], slopes[index]


def compute_slope_changes(x, y):
    """The change in the OLS and the absolute-loss slope with the lecture's outlier."""
    with_outlier = y + 40 * (np.arange(len(x)) == x.argmax())
    return (
        abs(np.polyfit(x, with_outlier, 1)[0] - np.polyfit(x, y, 1)[0]),
        abs(fit_absolute_loss(x, with_outlier)[1] - fit_absolute_loss(x, y)[1]),
    )


def test_least_squares_line(lecture):
    w, rss, r2 = exact.fit_least_squares([X], Y)
    assert [lecture.w0, lecture.w1] == approx(w, rel=1e-11)
    assert [lecture.w0, lecture.w1] == approx([39.9359, -0.1578], abs=5e-5)
    assert lecture.compute_loss(*w) == approx(rss, rel=1e-11)
    assert lecture.r2 == approx(r2, rel=1e-11)
    assert lecture.r == approx(-(r2**0.5), rel=1e-11)


@given(st.integers(-500, 900), st.integers(-100, 100))
def test_loss_of_any_line(lecture, tenths, hundredths):
    w0, w1 = Fraction(tenths, 10), Fraction(hundredths, 100)
    expected = sum((y - w0 - w1 * x) ** 2 for x, y in zip(X, Y, strict=True))
    loss = lecture.compute_loss(float(w0), float(w1))
    assert loss == approx(float(expected), rel=1e-11)


@given(st.lists(st.tuples(st.integers(-99, 99), st.integers(-99, 99)), min_size=1))
def test_variance_and_covariance_of_any_points(lecture, points):
    a, b = zip(*points, strict=True)
    computed = (
        lecture.compute_variance(np.array(a)),
        lecture.compute_covariance(np.array(a), np.array(b)),
    )
    expected = exact.compute_covariance(a, a), exact.compute_covariance(a, b)
    assert computed == approx([float(value) for value in expected], abs=1e-9)


def test_fixing_the_confounder_removes_the_correlation_for_any_seed(lecture):
    samples = [(lecture.sunshine, lecture.ice_cream, lecture.sunburns)]
    for rng in map(np.random.default_rng, range(1, 51)):
        sunshine = rng.uniform(0, 12, 2000)
        ice_cream = rng.normal(80 + 20 * sunshine, 20)
        samples.append((sunshine, ice_cream, rng.normal(12 + 2 * sunshine, 3)))
    # The variance of the sunshine is 12.
    expected = 20 * 2 * 12 / np.sqrt((20**2 * 12 + 20**2) * (2**2 * 12 + 3**2))
    for sunshine, ice_cream, sunburns in samples:
        similar = abs(sunshine - 6) < 0.5
        assert np.corrcoef(ice_cream, sunburns)[0, 1] == approx(expected, abs=0.02)
        assert abs(np.corrcoef(ice_cream[similar], sunburns[similar])[0, 1]) < 0.3


def test_one_slider_alone_does_not_reach_a_loss_of_10000(lecture):
    w0, w1 = lecture.candidates["falling line"]
    best_intercept = (lecture.y - w1 * lecture.x).mean()
    best_slope = lecture.x @ (lecture.y - w0) / (lecture.x @ lecture.x)
    assert best_slope < w1 and best_intercept < w0  # so the slope has to move first
    assert lecture.compute_loss(best_intercept, w1) > 10_000
    assert lecture.compute_loss(w0, best_slope) > 10_000


def test_the_line_reduces_most_residuals(lecture):
    is_smaller = abs(lecture.y - lecture.predicted) < abs(lecture.y - lecture.y.mean())
    assert is_smaller.mean() > 0.6 and is_smaller[::6].mean() > 0.6


def test_both_fits_of_the_outlier_example(lecture):
    x = lecture.x_sample
    for y in lecture.y_sample, lecture.y_with_outlier:
        assert lecture.fit_squared_loss(x, y) == approx(np.polyfit(x, y, 1)[::-1])
        assert lecture.fit_absolute_loss(x, y) == approx(fit_absolute_loss(x, y))


def test_the_outlier_example_is_typical(lecture):
    rng, size = np.random.default_rng(0), len(lecture.x_sample)
    samples = [rng.choice(lecture.n, size, replace=False) for _ in range(200)]
    changes = np.array(
        [compute_slope_changes(lecture.x[rows], lecture.y[rows]) for rows in samples]
    )
    assert np.mean(changes[:, 1] < changes[:, 0] / 2) > 0.9
    shown = compute_slope_changes(lecture.x_sample, lecture.y_sample)
    low, high = np.quantile(changes, [0.25, 0.75], axis=0)
    assert np.all((low - 1e-9 <= shown) & (shown <= high + 1e-9))


def test_an_outlier_in_x_determines_the_line_for_both_losses(lecture):
    x, y = np.append(lecture.x_sample, 5000), np.append(lecture.y_sample, 60)
    for fit_line in lecture.fit_squared_loss, lecture.fit_absolute_loss:
        w0, w1 = fit_line(x, y)
        assert w1 > 0 and w0 + w1 * 5000 == approx(60, abs=2)


def test_least_squares_is_more_precise_with_normal_noise(lecture):
    rng, x = np.random.default_rng(0), lecture.x_sample
    targets = rng.normal(40 - 0.16 * x, 5, size=(500, len(x)))
    absolute_slopes = [fit_absolute_loss(x, y)[1] for y in targets]
    ratio = np.var(absolute_slopes) / np.polyfit(x, targets.T, 1)[0].var()
    assert ratio == approx(np.pi / 2, rel=0.2)  # the asymptotic ratio


def test_the_contour_plot_marks_the_minimum_and_labels_each_level(lecture):
    ax = simple.plot_labelled_contours(lecture.compute_loss, lecture.candidates)
    contours, minimum = ax.collections[:2]
    assert minimum.get_offsets()[0].data == approx(exact.fit_least_squares([X], Y)[0])
    for label, level in zip(ax.texts, contours.levels, strict=False):
        w0, w1 = label.get_position()
        assert float(label.get_text().replace(",", "")) == level
        assert lecture.compute_loss(w0, w1) == approx(level)


def test_the_correlation_examples_have_the_values_of_task_2_1_6():
    correlations = [
        np.corrcoef(ax.collections[0].get_offsets().T)[0, 1]
        for ax in simple.plot_correlation_examples()
    ]
    assert correlations == approx([-1, -0.9, -0.4, 0, 0.4, 0.9, 1, 0], abs=1e-12)
