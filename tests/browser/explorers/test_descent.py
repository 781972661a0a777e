"""What `explorers.descent` draws in a browser, compared with numpy."""

import numpy as np
from numpy.testing import assert_allclose

from support.explorers import (
    assert_shown,
    fit_least_squares,
    n,
    standardise_columns,
    y,
)


def test_explore_learning_rate(open_explorer):
    explorer = open_explorer("explore_learning_rate")
    X = np.column_stack([np.ones(n), standardise_columns(["horsepower", "weight"])])
    w_hat = fit_least_squares(X[:, 1:])
    for _ in explorer.iterate_positions():
        # Closed form: each iteration multiplies the error vector by one matrix.
        factor = np.eye(3) - explorer.get_slider_value("rate") * 2 / n * X.T @ X
        step = int(explorer.get_slider_value("step"))
        powers = [np.linalg.matrix_power(factor, k) for k in range(step + 1)]
        iterates = w_hat - np.array(powers) @ w_hat
        assert_shown(
            explorer.get_title_numbers("error"), np.mean((y - X @ iterates[-1]) ** 2), 2
        )
        assert_allclose(
            explorer.get_points("map_3"), iterates[:, 1:].T, rtol=1e-4, atol=1e-4
        )
        excess = np.mean((X @ (iterates[-1] - w_hat)) ** 2)
        assert_allclose(
            explorer.get_points("error_1")[:, 0], [step, excess], 1e-3, 1e-6
        )
