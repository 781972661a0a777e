"""The layout of every explorer at narrow widths, and dragging with a finger."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.explorers import STORED, drag_finger, get_centre

# Each box is [left, top, right, bottom]. With `share`, all sliders move there first.
MEASURE_LAYOUT = """async (share) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const getBox = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [left, top, right, bottom];
  };
  for (const input of share === null ? [] : all("input")) {
    view.signal(input.name, +input.min + share * (input.max - input.min));
  }
  await view.runAsync();
  const texts = all("svg text").filter((text) => getComputedStyle(text).opacity > 0);
  return {
    chart: getBox(all("svg")[0]),
    texts: texts.map((text) => [text.textContent, getBox(text)]),
    font_sizes: texts.map((text) => parseFloat(getComputedStyle(text).fontSize)),
    titles: all("g[class$=_title] text").map(getBox),
    sliders: all("input").map((input) => [
      getBox(input),
      getBox(all(`g.${input.name.replace(/input$/, "label")} text`)[0]),
    ]),
  };
}"""


def contains_box(outer, inner):
    return min(np.subtract(inner, outer) * [1, 1, -1, -1]) >= -1


def compute_overlap(first, second):
    """The smaller side of the intersection, which is negative if there is none."""
    return min(np.minimum(first[2:], second[2:]) - np.maximum(first[:2], second[:2]))


@pytest.mark.parametrize("name", STORED)
def test_text_and_sliders_fit_at_every_width(open_explorer, name):
    explorer = open_explorer(name)
    for width, share in (358, None), (270, None), (600, None), (270, 0), (358, 1):
        explorer.set_available_width(width)
        layout = explorer.page.evaluate(MEASURE_LAYOUT, share)
        chart, texts = layout["chart"], layout["texts"]
        assert chart[2] - chart[0] == width
        assert min(layout["font_sizes"]) >= 11
        assert [text for text, box in texts if not contains_box(chart, box)] == []
        overlapping = [
            (first, second)
            for (first, a), (second, b) in itertools.combinations(texts, 2)
            if compute_overlap(a, b) > 3  # a text's box includes its line spacing
        ]
        assert overlapping == []
        for first, second in itertools.pairwise(layout["titles"]):
            assert (second[1] > first[3]) == (width < 600)
        for slider, label in layout["sliders"]:
            assert slider[3] - slider[1] >= 24 and slider[2] - slider[0] >= 200
            assert slider[0] + slider[2] == pytest.approx(label[0] + label[2], abs=2)
            assert -1 <= slider[1] - label[3] <= 10


@pytest.mark.parametrize(
    ("name", "marker", "width", "scale", "distance"),
    [
        ("explore_outlier", "g.cars_3 path", 358, 1, [70, -60]),
        ("explore_outlier", "g.cars_3 path", 760, 1.5, [200, -90]),  # on a slide
        ("explore_loss", "g.loss_1 path", 358, 1, [-60, 50]),
        ("explore_origin_codes", "g.cars_2 path:nth-child(2)", 358, 1, [-90, 0]),
    ],
)
def test_a_point_follows_a_finger(open_explorer, name, marker, width, scale, distance):
    explorer = open_explorer(name)
    explorer.set_available_width(width)
    page = explorer.page
    style = f"transform: scale({scale}); transform-origin: 0 0; margin-bottom: 200vh"
    page.locator(".vega-embed").evaluate("(chart, style) => chart.style = style", style)
    start = get_centre(page.locator(marker))
    drag_finger(page, start + 12, start + distance)  # the edge of a 24 px target
    assert_allclose(get_centre(page.locator(marker)), start + distance, atol=4)
    assert page.evaluate("scrollY") == 0


def test_a_swipe_beside_the_point_scrolls_the_page(open_explorer):
    explorer = open_explorer("explore_outlier")
    explorer.set_available_width(358)
    page, before = explorer.page, explorer.get_points("cars_3")
    page.locator(".vega-embed").evaluate("chart => chart.style.marginBottom = '200vh'")
    drag_finger(page, (300, 230), (300, 60))
    page.wait_for_function("scrollY > 100")
    assert_allclose(explorer.get_points("cars_3"), before)
