"""What `explorers.polynomial` draws in a browser, compared with numpy."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

import helpers
from support.explorers import assert_shown, x, y
from support.lectures import run_lecture


def test_explore_degree(open_explorer):
    explorer, splits = open_explorer("explore_degree"), run_lecture("2.5").splits
    for _ in explorer.iterate_positions():
        degree = int(explorer.get_slider_value("degree"))
        train, validation = splits[int(explorer.get_slider_value("split")) - 1]
        is_training = explorer.has_colour("cars_0", helpers.figures.DATA)
        assert set(np.flatnonzero(is_training)) == set(train)
        curve = Polynomial.fit(x[train], y[train], degree)
        for panel, mark, rows in ("cars", 2, train), ("errors", 5, validation):
            error = np.mean((y - curve(x))[rows] ** 2)
            assert_shown(explorer.get_title_numbers(panel), min(error, 10_000), 1)
            drawn = explorer.get_points(f"errors_{mark}")[1, degree - 1]
            assert_allclose(drawn, min(error, 1e5), rtol=0.01)
        grid, heights = explorer.get_points("cars_1")
        assert_allclose(heights, curve(grid.round(1)).clip(-200, 200), atol=0.02)
