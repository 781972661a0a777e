"""A deck in the lecture hall: the speaker view, the keys and a touch screen."""

import re

import numpy as np
import pytest
from nbformat import v4
from playwright.sync_api import expect

import helpers
from regression_course.explorers.simple import explore_loss
from regression_course.publish.slides.build import read_decks, write_decks
from support.browser import find_violations, open_tab, serve_directory
from support.explorers import drag_finger
from support.files import save_notebook

OWN_CHART = {
    "params": [
        {"name": "n", "value": 3, "bind": {"input": "range", "max": 9}},
        {"name": "flag", "value": False, "bind": {"input": "checkbox"}},
    ],
    "data": {"values": [{}]},
    "mark": {"type": "text", "text": {"expr": "'n = ' + n + ', ' + flag"}},
}


def create_text_cell(source, kind="slide"):
    return v4.new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}})


def create_chart_cell(bundle):
    outputs = [v4.new_output("display_data", bundle)]
    return v4.new_code_cell(
        "chart", execution_count=1, outputs=outputs, metadata={"alt": "A chart"}
    )


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    root = tmp_path_factory.mktemp("presenting")
    x, y = helpers.load_cars()[["horsepower", "mpg"]].to_numpy().T
    loss_bundle, _ = explore_loss(x, y, start=(35, -0.1))._repr_mimebundle_()
    first = save_notebook(
        root / "first.ipynb",
        create_text_cell("# Steps\n\nzero"),
        create_text_cell("one", "fragment"),
        create_text_cell("two", "fragment"),
        create_text_cell("Notes on the steps", "notes"),
        create_text_cell("## Loss"),
        create_chart_cell(loss_bundle),
        create_text_cell("## Own"),
        create_chart_cell({"application/vnd.vegalite.v5+json": OWN_CHART}),
        create_text_cell("## End\n\n[Next lecture](zweite%20Übung.ipynb)"),
    )
    second = save_notebook(
        root / "zweite Übung.ipynb",
        create_text_cell("# Second"),
        create_text_cell("Notes on the second", "notes"),
        create_text_cell("## Last"),
    )
    write_decks(read_decks([first, second], root))
    return root


@pytest.fixture
def projector(request, browser, directory):
    """The first deck, from a file or, by indirect parametrisation, from a server."""
    with serve_directory(directory) as url, open_tab(browser, has_touch=True) as tab:
        if getattr(request, "param", "file") == "file":
            url = directory.as_uri()
        tab.page.goto(f"{url}/first.html")
        tab.page.evaluate("deckReady")
        expect.set_options(timeout=30_000)
        yield tab.page
        expect.set_options(timeout=None)
        assert tab.requests == tab.errors == []


def open_speaker_view(projector):
    with projector.expect_popup() as opened:
        projector.keyboard.press("s")
    opened.value.wait_for_function("window.deckReady && loadId")
    return opened.value


def expect_slide(page, text):
    expect(page.locator("section.present .page")).to_have_text(
        text, use_inner_text=True
    )


def show_explorer(page, index=1):
    page.evaluate("index => Reveal.slide(index)", index)
    return get_explorer(page)


def get_explorer(page):
    explorer = page.locator("section.present .explorer.live")
    expect(explorer.locator(".vega-embed")).to_have_attribute(
        "style", re.compile("scale")
    )
    return explorer


def read_sliders(explorer):
    return [slider.input_value() for slider in explorer.get_by_role("slider").all()]


def expect_same_chart(actual, expected):
    texts = expected.locator("svg text").all_text_contents()
    expect(actual.locator("svg text")).to_have_text(texts)
    assert read_sliders(actual) == read_sliders(expected)


def get_position(locator, x_fraction, y_fraction):
    box = locator.bounding_box()
    return box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]


def test_s_keeps_the_steps_and_both_windows_step_together(projector):
    projector.keyboard.press("Space")
    speaker = open_speaker_view(projector)
    preview = speaker.locator("#speaker-preview")
    for page in speaker, projector:
        expect_slide(page, "Steps zero one")
    expect(preview).to_have_text("Steps zero one two", use_inner_text=True)
    expect(speaker.get_by_label("Notes")).to_have_text("Notes on the steps")
    projector.keyboard.press("ArrowLeft")
    expect_slide(speaker, "Steps zero")
    expect(preview).to_have_text("Steps zero one", use_inner_text=True)
    for _ in range(2):
        speaker.keyboard.press("Space")
    expect_slide(projector, "Steps zero one two")
    expect(preview).to_have_text("Loss", use_inner_text=True)
    for panel in speaker.get_by_label("Notes"), preview, speaker.get_by_role("timer"):
        expect(panel).to_be_in_viewport(ratio=0.99)
    assert find_violations(speaker) == []
    speaker.keyboard.press("b")
    projector.wait_for_function("Reveal.isPaused()")
    projector.keyboard.press("s")
    assert len(projector.context.pages) == 2


def test_sliders_and_dragged_points_reach_the_other_window(projector):
    shown = show_explorer(projector)
    shown.get_by_role("slider").first.fill("41")  # before the speaker view exists
    speaker = open_speaker_view(projector)
    private = get_explorer(speaker)
    expect(private.get_by_role("slider").first).to_have_value("41")
    for page, source, target, value, end in [
        (speaker, private, shown, "30", (0.8, 0.5)),
        (projector, shown, private, "40", (0.9, 0.6)),
    ]:
        source.get_by_role("slider").first.fill(value)
        expect_same_chart(target, source)
        before = read_sliders(source)
        page.mouse.move(*get_position(source.locator("svg"), 0.7, 0.3))
        page.mouse.down()
        page.mouse.move(*get_position(source.locator("svg"), *end), steps=5)
        page.mouse.up()
        assert all(map(str.__ne__, read_sliders(source), before, strict=True))
        expect_same_chart(target, source)

    private = show_explorer(speaker, 2)
    private.get_by_role("slider").fill("7")
    private.get_by_role("checkbox").press("Space")
    expect(get_explorer(projector).locator("svg text")).to_have_text("n = 7, true")
    speaker.keyboard.press("PageDown")
    expect_slide(projector, "End Next lecture")


@pytest.mark.parametrize(
    ("projector", "window"),
    [("file", "projector"), ("file", "speaker"), ("server", "speaker")],
    indirect=["projector"],
)
def test_the_speaker_view_follows_a_link_to_the_next_deck(projector, window):
    speaker = open_speaker_view(projector)
    query = speaker.evaluate("location.search")
    clicked = speaker if window == "speaker" else projector
    clicked.keyboard.press("End")
    clicked.locator("section.present").get_by_role("link").click()
    for page in projector, speaker:
        expect_slide(page, "Second")
    expect(speaker.get_by_label("Notes")).to_have_text("Notes on the second")
    assert speaker.evaluate("location.search") == query  # the timer's start
    speaker.wait_for_function("loadId")
    speaker.keyboard.press("Space")
    expect_slide(projector, "Last")
    expect(speaker.get_by_label("Notes")).to_be_empty()


def test_a_reload_resets_the_sliders_in_both_windows(projector):
    slider = show_explorer(projector).get_by_role("slider").first
    initial_value = slider.input_value()
    slider.fill("41")
    private = get_explorer(open_speaker_view(projector)).get_by_role("slider").first
    expect(private).to_have_value("41")
    projector.wait_for_url("**#/1")
    projector.reload()
    expect(slider).to_have_value(initial_value)
    expect(private).to_have_value(initial_value)


def test_the_timer_counts_from_the_last_reset(projector):
    projector.context.clock.set_fixed_time(1_800_000_000)
    speaker = open_speaker_view(projector)
    projector.context.clock.set_fixed_time(1_800_000_000 + 65 * 60 + 7)
    expect(speaker.get_by_role("timer")).to_have_text("65:07")
    speaker.get_by_role("button", name="Reset").click()
    expect(speaker.get_by_role("timer")).to_have_text("0:00")


def test_the_first_key_after_a_click_on_a_slider_reaches_the_deck(projector):
    for key, changes in [
        ("b", {"paused": True}),
        ("Escape", {"overview": True}),
        ("Space", {"indexh": 2}),
        ("Shift+Space", {"indexh": 0, "indexf": 1}),
        ("PageDown", {"indexh": 2}),
    ]:
        explorer = show_explorer(projector)
        explorer.get_by_role("slider").first.click()
        state, values = projector.evaluate("Reveal.getState()"), read_sliders(explorer)
        projector.keyboard.press(key)
        assert projector.evaluate("Reveal.getState()") == state | changes, key
        projector.evaluate("state => Reveal.setState(state)", state)
        assert read_sliders(explorer) == values, key
    explorer.get_by_role("slider").first.click()
    open_speaker_view(projector)


def test_a_touch_drag_on_an_explorer_is_no_swipe(projector):
    explorer = show_explorer(projector)
    slider = explorer.get_by_role("slider").first
    point = explorer.locator(".mark-symbol path").last
    for target, distance in (slider, 150), (point, -150):
        before = float(slider.input_value())
        x, y = get_position(target, 0.5, 0.5)
        drag_finger(projector, (x, y), (x + distance, y))
        assert projector.evaluate("Reveal.getIndices().h") == 1
        assert (float(slider.input_value()) - before) * np.sign(distance) > 5
    drag_finger(projector, (900, 50), (600, 50))  # across the heading
    projector.wait_for_function("Reveal.getIndices().h === 2")
