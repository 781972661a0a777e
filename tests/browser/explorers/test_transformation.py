"""What `explorers.transformation` draws in a browser, compared with numpy."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

from support.explorers import (
    assert_shown,
    fit_least_squares,
    x,
    y,
)


def test_explore_power_transformation(open_explorer):
    explorer = open_explorer("explore_power_transformation")
    for index in range(17):
        explorer.move_slider("k", index)
        q = explorer.get_slider_value("k")
        u = x**q if q else np.log(x)
        assert_shown(
            explorer.get_title_numbers("transformed"), np.corrcoef(u, y)[0, 1] ** 2, 4
        )
        grid, heights = explorer.get_points("original_1")
        line = Polynomial(fit_least_squares(u))
        assert_allclose(heights, line(grid**q if q else np.log(grid)), atol=0.01)
        points = explorer.page.locator("g.transformed_0 path")
        pixel_x = points.evaluate_all("all => all.map(point => point.getCTM().e)")
        assert abs(np.corrcoef(pixel_x, u)[0, 1]) > 0.999999
