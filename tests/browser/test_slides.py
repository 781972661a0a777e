"""The decks of the lectures, in a real browser with the network refused."""

import re

import pytest

from regression_course.publish.slides.build import read_decks, write_decks
from support.browser import find_violations, open_tab
from support.lectures import LECTURES, get_lecture_path, load_notebook

each_lecture = pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)

# axe takes 5 s for a deck, and all share one template. These have each kind of content.
AXE_LECTURES = [path for path in LECTURES if path.name.startswith(("2.1-", "2.9-"))]

# Measures what the audience sees. It shares no code with the deck's own check.
MEASURE_SLIDE = """() => {
  const slide = Reveal.getCurrentSlide();
  const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
  const boxes = [], prose = [], sizes = [];
  for (let node; (node = texts.nextNode()); ) {
    const parent = node.parentElement, range = new Range();
    if (parent.closest("svg, .vega-embed") || !node.data.trim()) continue;
    if (!parent.closest("pre, code")) prose.push(node.data);
    if (parent.closest("aside")) continue;
    range.selectNode(node);
    boxes.push(range.getBoundingClientRect());
    sizes.push(parseFloat(getComputedStyle(parent).fontSize));
  }
  for (const shape of slide.querySelectorAll(".page :is(img, input, svg:not(svg *))"))
    boxes.push(shape.getBoundingClientRect());
  const drawing = slide.querySelector(".vega-embed svg");
  return {
    bottom: Math.max(...boxes.map((box) => box.bottom)),
    right: Math.max(...boxes.map((box) => box.right)),
    smallest: Math.min(...sizes),
    prose: prose.join(" "),
    heading: slide.querySelector(".page > :first-child > :is(h1, h2, h3)")?.textContent,
    faults: slide.querySelectorAll("[data-mjx-error], img:not([src])").length,
    scale: drawing && drawing.getBoundingClientRect().width / drawing.clientWidth,
  };
}"""
MEASURE_SLIDES = f"""async () => {{
  const measured = [];
  for (let index = 0; index < Reveal.getTotalSlides(); index++) {{
    Reveal.slide(index, 0, 99);
    const waiting = () => document.querySelector(".present .explorer:not(.live)");
    for (let tries = 0; waiting(); tries++) {{
      if (tries > 300) throw Error(`slide ${{index + 1}}: no live explorer`);
      await new Promise((done) => setTimeout(done, 100));
    }}
    if (document.querySelector("section.present .explorer"))
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    measured.push(({MEASURE_SLIDE})());
  }}
  return measured;
}}"""
# axe ignores what is hidden, so this lays out all slides and steps below each other.
SHOW_ALL_SLIDES = """() => {
  const slides = Reveal.getSlides();
  Reveal.destroy();
  document.querySelector(".check").remove();
  document.querySelector(".reveal").removeAttribute("class");
  for (const slide of slides) {
    for (const name of slide.getAttributeNames()) slide.removeAttribute(name);
    slide.style.position = "relative";
  }
}"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    files = read_decks(LECTURES, tmp_path_factory.mktemp("decks"))
    write_decks(files)
    return dict(zip(LECTURES, files, strict=True))


def list_slide_types(path):
    return [cell.metadata.slideshow.slide_type for cell in load_notebook(path).cells]


def count_slides(path):
    return sum(kind in ("slide", "subslide") for kind in list_slide_types(path))


def open_deck(page, deck, query=""):
    page.goto(deck.as_uri() + query)
    page.evaluate("deckReady")


@each_lecture
def test_every_slide_fits_is_typeset_offline_and_passes_axe(path, decks, tab):
    page = tab.page
    open_deck(page, decks[path], "?check")
    assert page.inner_text(".check") == "All slides fit."
    slides = page.evaluate(MEASURE_SLIDES)
    assert len(slides) == count_slides(path)
    for index, measured in enumerate(slides):
        location = f"slide {index + 1}: {measured['heading']}"
        assert measured["heading"], location
        assert measured["bottom"] <= 700 and measured["right"] <= 1250, location
        assert measured["smallest"] >= 21, location
        assert not re.search(r"[$\\]|\*\*|\]\(", measured["prose"]), location
        assert not measured["faults"], location
        if measured["scale"]:  # its sliders run without a kernel
            assert not re.search(r"cell (has|is) run", measured["prose"]), location
        assert measured["scale"] is None or measured["scale"] >= 1.15, location
    if path in AXE_LECTURES:
        page.evaluate(SHOW_ALL_SLIDES)
        assert find_violations(page) == []
    assert tab.requests == tab.errors == []
    assert tab.files == [decks[path].as_uri() + "?check"]


@each_lecture
def test_every_link_leads_to_a_deck_or_to_the_web(path, decks):
    body = decks[path].read_text("utf-8").partition("<body>")[2].partition("<script")[0]
    for link in re.findall(r'<a [^>]*href="(?!https?:|#)([^"]*)"', body):
        assert decks[path].with_name(link.partition("#")[0]).is_file()


def test_the_speaker_view_shows_typeset_notes_and_follows(decks, tab):
    open_deck(tab.page, decks[get_lecture_path("2.1")], "#/on-themodelisaline")
    with tab.page.expect_popup() as opened:
        tab.page.keyboard.press("s")
    notes = opened.value.locator("#speaker-text")
    opened.value.locator("section.present", has_text="The model is a line").wait_for()
    index = tab.page.evaluate(
        "Reveal.getSlides().findLastIndex(slide => slide.querySelector('.notes .math'))"
    )
    tab.page.evaluate("index => Reveal.slide(index)", index)
    expected = tab.page.evaluate(
        "[...Reveal.getCurrentSlide().querySelectorAll('.notes .math')]"
        ".map(formula => formula.ariaLabel)"
    )
    opened.value.wait_for_function(
        "expected => JSON.stringify(expected) === JSON.stringify("
        "[...document.querySelectorAll('#speaker-text .math:has(svg)')]"
        ".map(formula => formula.ariaLabel))",
        arg=expected,
    )
    assert "\\" not in notes.inner_text()
    assert tab.requests == tab.errors == []


def test_an_explorer_starts_late_and_keeps_its_arrow_keys(decks, browser):
    with open_tab(browser, viewport={"width": 1920, "height": 1080}) as tab:
        page = tab.page
        open_deck(page, decks[get_lecture_path("2.1")])
        assert page.evaluate("typeof vegaEmbed") == "undefined"
        page.evaluate(
            "Reveal.slide(Reveal.getSlides().findIndex("
            "slide => slide.querySelector('.explorer')), 0, 99)"
        )
        explorer = page.locator("section.present .explorer.live")
        explorer.wait_for()
        indices, text = page.evaluate("Reveal.getIndices()"), explorer.text_content()
        explorer.locator("input").first.press("ArrowRight")
        assert explorer.text_content() != text
        assert page.evaluate("Reveal.getIndices()") == indices
        page.keyboard.press("PageDown")  # what a presenter's remote sends
        assert page.evaluate("Reveal.getIndices().h") == indices["h"] + 1
        assert tab.requests == tab.errors == []
