"""Explorers where they are shown: JupyterLab, RISE, and as still pictures."""

import base64
import contextlib
import copy
import functools
import io

import pytest
from nbformat import v4
from PIL import Image

from benchmarks.explorers import list_explorer_cells, serve_notebooks
from regression_course.explorers.spec import MIME_TYPE, round_significant
from regression_course.publish.render.stills import add_still
from support.browser import open_tab
from support.explorers import drag_finger

CELL = list_explorer_cells()["explore_loss"]
PICTURE = """() => {
  const marks = document.querySelector(".marks");
  return marks.toDataURL?.() ?? marks.innerHTML;
}"""


def mark_as_slide(cell):
    cell = copy.deepcopy(cell)
    cell.metadata.slideshow = {"slide_type": "slide"}
    return cell


@pytest.fixture(scope="module")
def address():
    cells = [
        mark_as_slide(CELL),
        mark_as_slide(v4.new_markdown_cell("# The next slide")),
    ]
    with serve_notebooks(trusted=cells, untrusted=[CELL]) as address:
        yield address


@pytest.fixture(scope="module")
def open_viewer(browser, address):
    """Each viewer is loaded once, and its page is shared by the tests."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def open_page(viewer):
            page = stack.enter_context(open_tab(browser, has_touch=True)).page
            page.set_default_timeout(90_000)
            page.goto(address(f"{viewer}/trusted.ipynb"))
            return page

        yield open_page


def resize_pane(page, width):
    """Resize the notebook without a resize event, as a splitter does."""
    pane = page.locator(".jp-Notebook .jp-WindowedPanel-outer")
    pane.evaluate("(pane, width) => pane.style.maxWidth = `${width}px`", width)
    page.wait_for_function(
        """(isStacked) => {
          const output = document.querySelector(".jp-RenderedVega5");
          const { width, height } = output.querySelector(".marks");
          const fits = output.scrollWidth <= output.clientWidth;
          return fits && (height > width) === isStacked;
        }""",
        arg=width < 600,
    )


def test_an_explorer_follows_the_width_of_its_pane_and_a_finger(open_viewer):
    page = open_viewer("doc/tree")
    slider = page.get_by_role("slider", name="intercept w₀")
    slider.wait_for()
    resize_pane(page, 390)
    slider.evaluate("input => input.scrollIntoView({block: 'center'})")
    box, slider_box = page.locator(".marks").bounding_box(), slider.bounding_box()
    assert slider_box["height"] >= 24
    assert 0 < slider_box["x"] - box["x"] < box["width"] - slider_box["width"]
    # A tap moves the point to the finger, which then drags it to the right.
    start = box["x"] + 80, slider_box["y"] - 100
    page.touchscreen.tap(*start)
    assert float(slider.input_value()) < 25
    drag_finger(page, start, (box["x"] + box["width"] - 2, start[1]))
    assert float(slider.input_value()) == 55
    resize_pane(page, 1280)


# Shift+Enter replaces the cell's output, so this is the last test on each page.
@pytest.mark.parametrize("viewer", ["doc/tree", "rise"])
def test_arrow_keys_move_a_slider_and_nothing_else(open_viewer, viewer):
    page = open_viewer(viewer)
    if viewer == "rise":
        page.locator(".reveal.ready").wait_for()
    slider = page.get_by_role("slider", name="intercept w₀")
    slider.click()
    start, picture = float(slider.input_value()), page.evaluate(PICTURE)
    for key in "ArrowRight", "ArrowUp", "ArrowDown", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    assert float(slider.input_value()) == pytest.approx(start + 0.15)
    assert page.evaluate(PICTURE) != picture
    page.locator(".marks").click(position={"x": 597, "y": 146})  # the map's centre
    assert float(slider.input_value()) == pytest.approx(37.5, abs=0.2)
    slider.focus()
    if viewer == "rise":
        assert page.locator("section.present .vega-embed").count() == 1
        page.keyboard.press("PageDown")
        page.locator("section.present h1").wait_for()
    else:
        page.keyboard.press("Shift+Enter")
        page.locator(".jp-Cell.jp-mod-active h1").wait_for()


def test_an_untrusted_notebook_shows_the_still(tab, address):
    tab.page.goto(address("doc/tree/untrusted.ipynb"))
    still = tab.page.locator(".jp-OutputArea img")
    still.wait_for(timeout=90_000)
    assert still.bounding_box()["width"] == 760
    assert tab.page.locator(".vega-embed").count() == 0


def render_still(w0):
    cell = copy.deepcopy(CELL)
    data = cell.outputs[0].data
    del data["image/png"]
    (signal,) = [s for s in data[MIME_TYPE].signals if s["name"] == "w0_input"]
    signal["value"] = w0
    return base64.b64decode(add_still(cell.outputs[0]).data["image/png"])


def test_a_still_depends_on_the_starting_values_alone():
    first = render_still(35)
    assert Image.open(io.BytesIO(first)).size == (1235, 585)
    assert first == render_still(35) != render_still(45)


@pytest.mark.parametrize("value", [0, 12.3455, -0.1578, 0.0000005, 2.5, 99999.5])
def test_rounding_noise_does_not_reach_a_spec(value):
    noise = 1e-13 * max(abs(value), 1)
    assert repr(round_significant(value - noise)) == repr(
        round_significant(value + noise)
    )
    assert round_significant(value) == pytest.approx(value, rel=5e-5, abs=1e-6)
