"""What `explorers.splines` draws in a browser, compared with numpy."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.interpolate import BSpline

from support.explorers import assert_shown, n, x, y


def build_truncated_powers(values, knots, degree):
    powers = [(values / 100) ** j for j in range(degree + 1)]
    truncated = [(values >= knot) * ((values - knot) / 100) ** degree for knot in knots]
    return np.column_stack(powers + truncated)


def test_explore_knots(open_explorer):
    explorer = open_explorer("explore_knots")
    folds = np.random.default_rng(0).permutation(n) % 10
    for _ in explorer.iterate_positions():
        degree = int(explorer.get_slider_value("degree"))
        knot_count = int(explorer.get_slider_value("knot_count"))
        knots = np.quantile(x, np.linspace(0, 1, knot_count + 2))[1:-1]
        X = build_truncated_powers(x, knots, degree)
        errors = []
        for fold in range(10):
            w = np.linalg.lstsq(X[folds != fold], y[folds != fold])[0]
            errors.append(np.mean((y - X @ w)[folds == fold] ** 2))
        assert_shown(
            explorer.get_title_numbers("fit"), [X.shape[1], np.mean(errors)], 1
        )
        grid, heights = explorer.get_points("fit_1")
        X_grid = build_truncated_powers(grid.round(), knots, degree)
        assert_allclose(heights, X_grid @ np.linalg.lstsq(X, y)[0], atol=0.02)
        assert_allclose(explorer.get_points("fit_2")[:1].ravel(), knots, atol=0.02)


def test_explore_smoothing(open_explorer):
    explorer = open_explorer("explore_smoothing")
    knots = 46 + 184 / 21 * np.arange(-3, 25)
    basis = BSpline(knots, np.eye(24), 3)
    delta = np.eye(22, 24) - 2 * np.eye(22, 24, 1) + np.eye(22, 24, 2)
    for _ in explorer.iterate_positions():
        alpha = explorer.get_slider_value("strength")
        solver = np.linalg.pinv(np.vstack([basis(x), alpha**0.5 * delta]))[:, :n]
        assert_shown(explorer.get_title_numbers("fit"), np.trace(solver @ basis(x)), 1)
        grid, heights = explorer.get_points("fit_1")
        assert_allclose(heights, basis(grid.round()) @ solver @ y, atol=0.02)
