"""What `explorers.causality` draws in a browser, compared with numpy."""

import numpy as np
from numpy.testing import assert_allclose

from regression_course.figures.style import DATA
from support.explorers import assert_shown, fit_least_squares


def test_explore_confounding(open_explorer):
    rng = np.random.default_rng(2)
    prior = rng.normal(50, 10, 1000)
    hours_error, score_error = rng.normal(0, 2, 1000), rng.normal(0, 5, 1000)
    u, mean_prior = prior - prior.mean(), prior.mean()
    explorer = open_explorer("explore_confounding")
    for _ in explorer.iterate_positions():
        gamma, beta2 = map(explorer.get_slider_value, ["gamma", "beta2"])
        hours = 22 - 0.2 * mean_prior + gamma * u + hours_error
        score = 1.5 * hours + 0.9 * mean_prior + beta2 * u + score_error
        assert_allclose(explorer.get_points("students_0"), [hours, score], atol=0.01)
        w0, w1 = fit_least_squares(hours, score)
        assert_shown(explorer.get_title_numbers("students"), [w1, 1.5], 2)
        ends, heights = explorer.get_points("students_1")
        assert_allclose(heights, score.mean() + 1.5 * (ends - hours.mean()), atol=0.01)
        ends, heights = explorer.get_points("students_2")
        assert_allclose(heights, w0 + w1 * ends, atol=0.01)


def test_explore_selection(open_explorer):
    rng = np.random.default_rng(2)
    hours = rng.uniform(7, 17, 1000)
    score = 45 + 1.5 * hours + rng.normal(0, 5, 1000)
    mark = score + hours + rng.normal(0, 2.5, 1000)
    explorer = open_explorer("explore_selection")
    assert_allclose(explorer.get_points("students_0"), [hours, score], atol=0.01)
    for _ in explorer.iterate_positions():
        share = explorer.get_slider_value("percentage") / 100
        is_selected = mark >= np.quantile(mark, 1 - share)
        assert (explorer.has_colour("students_0", DATA) == is_selected).all()
        w0, w1 = fit_least_squares(hours[is_selected], score[is_selected])
        assert_shown(explorer.get_title_numbers("students"), w1, 2)
        ends, heights = explorer.get_points("students_1")
        assert_allclose(heights, w0 + w1 * ends, atol=0.01)
