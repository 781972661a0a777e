"""What `explorers.simple` draws in a browser, compared with numpy."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

from support.explorers import (
    assert_shown,
    fit_least_squares,
    x,
    y,
)


def test_explore_loss(open_explorer):
    explorer = open_explorer("explore_loss")
    for _ in explorer.iterate_positions():
        w0, w1 = explorer.get_slider_value("w0"), explorer.get_slider_value("w1")
        assert_shown(
            explorer.get_title_numbers("cars"), ((y - w0 - w1 * x) ** 2).sum(), 0
        )
        ends, heights = explorer.get_points("cars_2")
        assert_allclose(heights, w0 + w1 * ends, atol=0.01)
        assert_allclose(explorer.get_points("loss_1")[:, 0], [w0, w1], atol=1e-6)
    losses = [((y - a - b * x) ** 2).sum() for a, b in explorer.get_points("loss_0").T]
    contours = np.reshape(losses, (5, -1))
    assert_allclose(contours / contours[:, :1], 1, atol=0.001)
    explorer.move_slider("w0", 39.95)
    explorer.move_slider("w1", -0.158)
    assert explorer.get_title_numbers("cars") == [9386]


def test_explore_outlier(open_explorer):
    explorer = open_explorer("explore_outlier")
    for _ in explorer.iterate_positions():
        added = explorer.get_slider_value("hp"), explorer.get_slider_value("mpg")
        a, b = np.append(x[::40], added[0]), np.append(y[::40], added[1])
        r, slope = explorer.get_title_numbers("cars")
        assert_shown(r, np.corrcoef(a, b)[0, 1], 2)
        assert_shown(slope, fit_least_squares(a, b)[1], 3)
        ends, heights = explorer.get_points("cars_1")
        assert_allclose(heights, Polynomial(fit_least_squares(a, b))(ends), atol=0.01)
        assert_allclose(explorer.get_points("cars_3")[:, 0], added, atol=1e-6)


@pytest.mark.parametrize("scale", [1, 1.5])
def test_a_dragged_point_stays_under_the_mouse_on_a_scaled_slide(open_explorer, scale):
    explorer = open_explorer("explore_outlier")
    page = explorer.page
    style = f"transform: scale({scale}); transform-origin: 0 0"
    page.locator(".vega-embed").evaluate("(chart, style) => chart.style = style", style)
    marker = page.locator("g.cars_3 path")
    marker.hover(force=True)
    page.mouse.down()
    page.mouse.move(600, 120, steps=3)
    page.mouse.up()
    page.mouse.move(300, 200)
    box = marker.bounding_box()
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    assert_allclose(centre, [600, 120], atol=4)
    slider = page.get_by_label("horsepower", exact=True)
    assert float(slider.input_value()) == explorer.get_slider_value("hp")
