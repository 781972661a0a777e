"""Move the controls of a stored explorer in a browser, and read the result.

The checks read what is drawn: the text, and the positions of the marks on their axes.
"""

import itertools
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers
from regression_course.explorers.spec import MIME_TYPE
from regression_course.publish.render.assets import build_vega_script
from support.browser import open_tab
from support.lectures import LECTURES, get_code_cells, load_notebook

STORED = {
    re.search(r"explorers\.\w+\.(\w+)\(", cell.source)[1]: (
        path,
        output.data[MIME_TYPE],
    )
    for path in LECTURES
    for cell in get_code_cells(load_notebook(path))
    for output in cell.outputs
    if MIME_TYPE in output.get("data", {})
}
cars = helpers.load_cars()
x, y, n = cars["horsepower"].to_numpy(), cars["mpg"].to_numpy(), len(cars)
SIX = ["cylinders", "displacement", "horsepower", "weight", "acceleration", "year"]

# Pixels of a mark's dots or of the corners of its line, turned back into data units.
POINTS = """(mark) => {
  const numbers = (text) => text.match(/-?[\\d.]+(e[-+]?\\d+)?/g).map(Number);
  const shapes = [...document.querySelector(`g.${mark}`).children];
  const pixels = shapes.flatMap((shape) =>
    shape.hasAttribute("transform")
      ? [numbers(shape.getAttribute("transform"))]
      : shape.getAttribute("d").split(/[ML]/).slice(1).map(numbers));
  const [sx, sy] = ["x", "y"].map((a) => view.scale(mark.replace(/\\d+$/, a)));
  return pixels.map(([a, b]) => [sx.invert(a), sy.invert(b)]);
}"""


def parse_numbers(text):
    found = re.findall(r"-?\d[\d,]*\.?\d*", text.replace("−", "-"))
    return [float(number.replace(",", "")) for number in found]


def fit_least_squares(features, target=y):
    X = np.column_stack([np.ones(len(target)), features])
    return np.linalg.solve(X.T @ X, X.T @ target)


def standardise_columns(names):
    values = cars[names].to_numpy(dtype=float)
    return (values - values.mean(axis=0)) / values.std(axis=0)


def assert_shown(shown, true, decimals):
    assert_allclose(shown, true, rtol=1e-9, atol=0.501 * 10.0**-decimals)


def get_centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag_finger(page, start, end):
    """Send touch input, which the browser turns into events or into scrolling."""
    session = page.context.new_cdp_session(page)
    for index, (left, top) in enumerate(np.linspace(start, end, 5).tolist()):
        kind, points = "touchMove" if index else "touchStart", [{"x": left, "y": top}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    # A finger that rests before it lifts starts no fling, which would absorb a tap.
    page.wait_for_timeout(200)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()


class ExplorerPage:
    """An explorer on a page. Marks are named by panel and order of drawing."""

    def __init__(self, page, spec):
        self.page = page
        page.evaluate(
            """async (spec) => {
              const chart = document.createElement("div");
              document.body.replaceChildren(chart);
              window.view?.finalize();
              window.view = (await vegaEmbed(chart, spec, {renderer: "svg"})).view;
            }""",
            spec,
        )

    def set_available_width(self, width):
        script = "async (w) => { await view.signal('available_width', w).runAsync() }"
        self.page.evaluate(script, width)

    def get_texts(self, mark):
        return self.page.locator(f"g.{mark} text").all_text_contents()

    def get_title_numbers(self, panel):
        return parse_numbers(self.get_texts(f"{panel}_title")[0])

    def get_slider_value(self, slider):
        return parse_numbers(self.get_texts(f"{slider}_label")[0])[0]

    def get_points(self, mark):
        return np.array(self.page.evaluate(POINTS, mark), dtype=float).T

    def has_colour(self, mark, colour):
        dots = self.page.locator(f"g.{mark} path")
        fills = dots.evaluate_all("dots => dots.map(dot => dot.getAttribute('fill'))")
        return np.array(fills) == colour

    def move_slider(self, slider, value):
        self.page.locator(f"input[name={slider}_input]").fill(f"{value:g}")

    def iterate_positions(self):
        """Stop at the start, and at each slider's ends and middle, in every pairing."""
        yield
        sliders = self.page.locator("input").all()
        for stops in itertools.product([0, 0.6, 1], repeat=len(sliders)):
            for slider, share in zip(sliders, stops, strict=True):
                slider.evaluate(
                    """(input, share) => {
                      input.value = +input.min + share * (input.max - input.min);
                      input.dispatchEvent(new Event("input"));
                    }""",
                    share,
                )
            yield


@pytest.fixture(scope="module")
def open_explorer(browser):
    with open_tab(browser, has_touch=True) as tab:
        tab.page.add_script_tag(content=build_vega_script())
        yield lambda name: ExplorerPage(tab.page, STORED[name][1])
        assert tab.errors == tab.requests == []
