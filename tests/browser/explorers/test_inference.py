"""What `explorers.inference` draws in a browser, compared with numpy and scipy."""

import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

import helpers

# The lower and upper end of each rule, in data units.
INTERVALS = """() =>
[...document.querySelectorAll("g.intervals_0 line")].map((rule) => {
  const start = rule.transform.baseVal[0].matrix.f;
  return [start, start + rule.y2.baseVal.value].map(view.scale("intervals_y").invert);
})"""


def test_explore_confidence_intervals(open_explorer):
    rng, fits = np.random.default_rng(0), {}
    for size in 5, 10, 20, 80, 320:
        x = np.linspace(50, 230, size)
        samples = 40 - 0.16 * x + rng.normal(0, 5, (50, size))
        fits[size] = stats.linregress(x, samples, axis=-1)
    explorer = open_explorer("explore_confidence_intervals")
    for _ in explorer.iterate_positions():
        size = explorer.get_slider_value("size")
        level, fit = explorer.get_slider_value("level") / 100, fits[size]
        lower, upper = stats.t.interval(level, size - 2, fit.slope, fit.stderr)
        is_covered = (lower <= -0.16) & (upper >= -0.16)
        drawn = explorer.page.evaluate(INTERVALS)
        assert_allclose(drawn, np.column_stack([lower, upper]), atol=1e-4)
        assert_allclose(explorer.get_points("intervals_1")[1], fit.slope, atol=1e-4)
        is_blue = explorer.has_colour("intervals_1", helpers.figures.DATA)
        assert is_blue.tolist() == is_covered.tolist()
        assert explorer.get_title_numbers("intervals") == [is_covered.sum(), 50]
