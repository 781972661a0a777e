"""What `explorers.evaluation` draws in a browser, compared with numpy."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

import helpers
from support.explorers import assert_shown, x, y


def test_explore_split_variance(open_explorer):
    explorer = open_explorer("explore_split_variance")
    errors = []
    for _ in explorer.iterate_positions():
        held_out = explorer.has_colour("cars_0", helpers.figures.SECOND)
        assert held_out.sum() == 79
        curve = Polynomial.fit(x[~held_out], y[~held_out], 2)
        errors.append(np.mean((y - curve(x))[held_out] ** 2))
        assert_shown(explorer.get_title_numbers("cars"), errors[-1], 2)
        grid, heights = explorer.get_points("cars_1")
        assert_allclose(heights, curve(grid), atol=0.01)
        ranked = explorer.get_points("ranks_0")[
            :, int(explorer.get_slider_value("split")) - 1
        ]
        assert_allclose(explorer.get_points("ranks_1")[:, 0], ranked)
        assert_allclose(ranked[1], errors[-1], atol=0.001)
    assert errors[1:] == sorted(errors[1:])
