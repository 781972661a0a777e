"""What `explorers.multiple` draws in a browser, compared with numpy."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

import helpers
from support.explorers import cars, fit_least_squares, y


def test_explore_plane(open_explorer):
    explorer = open_explorer("explore_plane")
    features = cars[["horsepower", "weight"]].to_numpy()
    w = fit_least_squares(features)
    residuals = y - w[0] - features @ w[1:]
    assert np.array_equal(
        explorer.has_colour("box_2", helpers.figures.DATA), residuals > 0
    )
    box = (np.column_stack([features, y]) - [140, 3350, 25]) / [200, 3700, 50]
    for _ in explorer.iterate_positions():
        t, u = np.radians(
            [explorer.get_slider_value("turn"), explorer.get_slider_value("tilt")]
        )
        turn = [[np.cos(t), np.sin(t), 0], [-np.sin(t), np.cos(t), 0], [0, 0, 1]]
        tilt = [[1, 0, 0], [0, np.sin(u), np.cos(u)]]
        assert_allclose(
            explorer.get_points("box_2"), np.dot(tilt, turn) @ box.T, atol=1e-6
        )
    # Edge-on, the mesh is a line, and each car's offset from it is its residual.
    explorer.move_slider("tilt", 0)
    explorer.move_slider(
        "turn", round(np.degrees(np.arctan(w[2] * 3700 / (w[1] * 200))))
    )
    edge = Polynomial(fit_least_squares(*explorer.get_points("box_1")))
    screen_x, screen_y = explorer.get_points("box_2")
    assert_allclose(50 * (screen_y - edge(screen_x)), residuals, atol=0.1)
