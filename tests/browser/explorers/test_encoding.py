"""What `explorers.encoding` draws in a browser, compared with numpy."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

from support.explorers import (
    assert_shown,
    cars,
    fit_least_squares,
    y,
)


def test_explore_origin_codes(open_explorer):
    explorer = open_explorer("explore_origin_codes")
    for _ in explorer.iterate_positions():
        codes = cars["origin"].map({1: 1, 2: explorer.get_slider_value("europe"), 3: 3})
        assert_shown(
            explorer.get_title_numbers("cars"), np.corrcoef(codes, y)[0, 1] ** 2, 4
        )
        limits, heights = explorer.get_points("cars_1")
        assert_allclose(
            heights, Polynomial(fit_least_squares(codes))(limits), atol=0.01
        )
        assert_allclose(explorer.get_points("cars_0")[0], codes, atol=0.101)
        means = cars.groupby("origin")["mpg"].mean()
        assert_allclose(explorer.get_points("cars_2")[1], means, atol=0.01)
