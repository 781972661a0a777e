"""`course slides` on an instructor's own notebooks."""

import base64
import io
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4
from PIL import Image
from playwright.sync_api import expect

from regression_course.errors import CourseError
from regression_course.publish.render import assets
from regression_course.publish.render.cells import Renderer
from regression_course.publish.slides.build import build_slides, read_decks, write_decks
from support.browser import find_violations
from support.files import save_notebook, write_files
from support.lectures import get_lecture_path, load_notebook

MARKUP = '</title></pre><script>window.ran = 1</script> & <!-- $x$ "quoted"'


def create_text_cell(source, kind="slide", **fields):
    metadata = {"slideshow": {"slide_type": kind}}
    return v4.new_markdown_cell(source, metadata=metadata, **fields)


def create_code_cell(source, *outputs, kind="-", tags=()):
    metadata = {"slideshow": {"slide_type": kind}, "tags": list(tags)}
    return v4.new_code_cell(
        source, execution_count=1, outputs=list(outputs), metadata=metadata
    )


def create_stream(words):
    return v4.new_output("stream", text=words)


def create_display(data, **metadata):
    return v4.new_output("display_data", data, metadata=metadata)


def encode_png(width=760, height=320):
    file = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def create_figure():
    return create_display({"image/png": encode_png()}, **{"image/png": {"width": 760}})


def create_decks(paths, output_directory):
    decks = read_decks(paths, output_directory)
    write_decks(decks)
    return list(decks)


def render_cell(cell):
    return BeautifulSoup(
        Renderer(Path("own.ipynb")).render_cell(cell, hide_plot_code=True),
        "html.parser",
    )


@pytest.fixture
def open_cells(tmp_path, tab):
    def open_deck(*cells):
        (deck,) = create_decks(
            [save_notebook(tmp_path / "own.ipynb", *cells)], tmp_path / "out"
        )
        tab.page.goto(deck.as_uri())
        tab.page.evaluate("deckReady")
        return tab.page

    yield open_deck
    assert tab.requests == tab.errors == []


@pytest.fixture
def run_slides(tmp_path, browser, capsys):
    """Runs the command and returns what it printed."""

    def run_command(*paths, **options):
        # Playwright allows one instance a thread, and the fixture holds this one's.
        with ThreadPoolExecutor() as thread:
            thread.submit(
                build_slides, list(paths), tmp_path / "out", **options
            ).result()
        return capsys.readouterr().out

    return run_command


def test_one_key_steps_through_fragments_slides_and_subslides(open_cells):
    page = open_cells(
        create_text_cell("# One"),
        create_text_cell("at once", "fragment"),
        create_text_cell("second", "fragment"),
        create_text_cell("with second", "-"),
        create_text_cell("never", "skip"),
        create_text_cell("aside", "notes"),
        create_text_cell("### Two\n\nwords", "subslide"),
        create_text_cell("later", "fragment"),
        create_text_cell("## Three"),
    )
    seen = []
    for _ in range(5):
        page.evaluate("Promise.all(document.getAnimations().map(a => a.finished))")
        seen.append(" ".join(page.inner_text("section.present").split()))
        page.keyboard.press("ArrowRight")
    assert seen == [
        "One at once",
        "One at once second with second",
        "Two words",
        "Two words later",
        "Three",
    ]


def test_all_notes_of_a_slide_reach_the_speaker_view(open_cells):
    page = open_cells(
        create_text_cell("before", "notes"),
        create_text_cell("# One\n\nwords"),
        create_text_cell("first", "notes"),
        create_text_cell("more", "fragment"),
        create_text_cell("second", "notes"),
    )
    page.keyboard.press("Space")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator("#speaker-text")
    notes.get_by_text("second").wait_for()
    assert notes.inner_text().split() == ["before", "first", "second"]


def test_titles_code_and_printed_text_stay_text(open_cells):
    title = "List<int> & </title><script>window.ran = 1</script> for $5 or $6"
    page = open_cells(
        create_text_cell(f"# {title}"),
        create_code_cell(
            f"print({MARKUP!r})",
            create_stream(MARKUP),
            create_display({"text/plain": MARKUP}),
        ),
        create_text_cell('<b onclick="window.ran = 1">bold</b>', "-"),
    )
    page.click("b")
    assert page.title() == page.inner_text("h1") == title
    assert page.inner_text("pre.code") == f"print({MARKUP!r})"
    assert page.locator("pre.output").all_inner_texts() == [MARKUP, MARKUP]
    assert page.evaluate("window.ran") is None


@given(st.text(st.sampled_from("<>&\"'$\\/*_`ab ä\n"), min_size=1).filter(str.strip))
def test_any_printed_text_comes_back_unchanged(words):
    html = render_cell(create_code_cell("pass", create_stream(words)))
    assert html.select_one(".output").text == "\n" + words.rstrip()


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        ("$a*b*c$ and $ x_1 + y_1 $", ["a*b*c", " x_1 + y_1 "]),
        ("| a | b |\n|-|-|\n| $|x|$ | 1 |", ["|x|"]),
        ("so\n$$a\n+ b\n=\nc$$ and on", ["a\n+ b\n=\nc"]),
        (r"\begin{align}a &< b\\c\end{align}", [r"\begin{align}a &< b\\c\end{align}"]),
        (r"`$a$` \$b\$ $5 to $6", []),
        ("```\n$a$\n```\n\n    $b$", []),
    ],
)
def test_formulas_are_found_and_kept_whole(source, formulas):
    html = render_cell(create_text_cell(source))
    assert [span.text for span in html.select(".math")] == formulas
    assert formulas or html.text.count("$") == source.count("$")


def test_a_command_from_a_skipped_cell_is_known(open_cells):
    page = open_cells(
        create_text_cell(r"$\newcommand{\w}{\mathbf w}$", "skip"),
        create_text_cell(r"# A $\w$"),
    )
    assert page.locator("h1 [data-c='1D430']").count() == 1  # a bold w


def test_only_a_cell_that_only_draws_loses_its_code():
    artist_repr = create_display({"text/plain": "[<matplotlib.lines.Line2D at 0x7f>]"})
    cells = [
        create_code_cell("draw()", create_figure()),
        create_code_cell("draw()", artist_repr, create_figure()),
        create_code_cell("draw()", create_figure(), tags=["show-input"]),
        create_code_cell("draw()", create_stream("1"), create_figure()),
        create_code_cell("x = 1"),
    ]
    has_code = [bool(render_cell(cell).select(".code")) for cell in cells]
    assert has_code == [False, False, True, True, True]


def test_attached_and_local_images_are_inside_the_deck(open_cells, tmp_path):
    (tmp_path / "my pictures").mkdir()
    (tmp_path / "my pictures" / "ä.png").write_bytes(
        base64.b64decode(encode_png(20, 20))
    )
    page = open_cells(
        create_text_cell(
            "# Images\n![a](attachment:a%20b.png) ![b](my%20pictures/ä.png) "
            '<img src="my pictures/ä.png" width="50">',
            attachments={"a b.png": {"image/png": encode_png(10, 10)}},
        )
    )
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert widths == [10, 20, 20]


def test_links_lead_to_their_slide_or_become_text(tmp_path, tab):
    links = (
        "[there](zwei%20ü.ipynb#The-second-step) [sheet](exercises/one.ipynb) "
        "[data](../cars.csv) [lost](#Nowhere) [web](https://example.org/) [here](#End) "
        "[skipped](one.ipynb#Glossary)"
    )
    one = save_notebook(
        tmp_path / "one.ipynb",
        create_text_cell(f"# One\n{links}"),
        create_text_cell("## End"),
    )
    two = save_notebook(
        tmp_path / "zwei ü.ipynb",
        create_text_cell("# Two"),
        create_text_cell("## The second step"),
    )
    save_notebook(tmp_path / "exercises" / "one.ipynb", create_text_cell("# Sheet"))
    create_decks([two], tmp_path / "out")
    (deck,) = create_decks([one], tmp_path / "out")
    page = tab.page
    page.goto(deck.as_uri())
    page.evaluate("deckReady")
    assert page.locator(".page a[href]").all_inner_texts() == ["there", "web", "here"]
    page.click("text=here >> nth=1")
    page.locator("section.present", has_text="End").wait_for()
    page.keyboard.press("Home")
    page.click("text=there")
    page.locator("section.present", has_text="The second step").wait_for()


def test_a_chart_with_no_still_is_live_and_keeps_its_keys(open_cells):
    spec = {
        "params": [{"name": "n", "value": 3, "bind": {"input": "range", "max": 9}}],
        "data": {"values": [{}]},
        "mark": {"type": "text", "text": {"expr": "'</script> n = ' + n"}},
    }
    chart = create_display({"application/vnd.vegalite.v5+json": spec})
    page = open_cells(
        create_text_cell("# Chart"),
        create_code_cell("chart", chart),
        create_text_cell("# Next"),
    )
    page.locator(".explorer.live input").press("ArrowLeft")
    page.locator("svg text", has_text="</script> n = 2").wait_for()
    assert page.locator("section.present").get_attribute("class") == "present"
    assert page.locator(".code").count() == 0


def test_vega_is_left_out_where_no_slide_needs_it(tmp_path):
    (deck,) = create_decks(
        [save_notebook(tmp_path / "a.ipynb", create_text_cell("# A"))], tmp_path
    )
    assert 'id="vega"></script>' in deck.read_text("utf-8")


def test_the_report_names_each_slide_that_needs_a_change(run_slides, tmp_path):
    def create_long_cell(count):
        return create_code_cell("\n".join(["x = 1"] * count), kind="fragment")

    report = run_slides(
        save_notebook(
            tmp_path / "own.ipynb",
            *[
                create_text_cell("## Fits"),
                create_code_cell("x" * 88, create_stream("x" * 88)),
            ],
            *[
                create_text_cell("## Tall"),
                create_text_cell("words", "-"),
                create_long_cell(30),
            ],
            *[
                create_text_cell("## Taller"),
                create_text_cell("words", "-"),
                create_long_cell(40),
            ],
            *[create_text_cell("## Wide code"), create_code_cell("x" * 120)],
            create_text_cell("## Wide formula\n$$" + "x + " * 40 + "x$$"),
            create_text_cell(
                "## Wide table\n" + "| column " * 20 + "|\n" + "|-" * 20 + "|"
            ),
            *[
                create_text_cell("## Squeezed"),
                create_code_cell("draw()", create_figure()),
                create_long_cell(10),
            ],
            *[
                create_text_cell("## Fits too\nA line"),
                create_code_cell("draw()", create_figure()),
                create_text_cell("B", "-"),
            ],
            create_text_cell("## Typo\n$\\alhpa$"),
            create_text_cell("## Lost\n![](gone.png)"),
            create_text_cell("## Remote\n![](https://example.org/a.png)"),
            *[
                create_text_cell("## Script"),
                create_code_cell(
                    "f", create_display({"text/html": "<script></script>"})
                ),
            ],
            *[create_text_cell("## Unrun"), v4.new_code_cell("print(1)")],
        )
    )
    found = re.findall(r'slide (\d+) "(.*)": (.*)', report)
    expected = [
        ("2", "Tall", "overflows in height by"),
        ("3", "Taller", "overflows in height by"),
        ("4", "Wide code", "overflows in width by"),
        ("5", "Wide formula", "overflows in width by"),
        ("6", "Wide table", "overflows in width by"),
        ("7", "Squeezed", "too small to read"),
        ("9", "Typo", "alhpa"),
        ("10", "Lost", "gone.png was not found"),
        ("11", "Remote", "is on the web"),
        ("12", "Script", "needs Jupyter"),
        ("13", "Unrun", "has not been run"),
    ]
    assert [row[:2] for row in found] == [row[:2] for row in expected]
    for (*_, message), (*_, words) in zip(found, expected, strict=True):
        assert words in message
    tall, taller = (int(re.search(r"\d+", row[2])[0]) for row in found[:2])
    assert taller - tall == pytest.approx(10 * 21.5 * 1.3, abs=2)  # ten lines of code


def test_a_command_that_one_deck_defines_is_unknown_in_the_next(run_slides, tmp_path):
    use = create_text_cell("## Use\n$\\slope$")
    definition = create_text_cell("$\\newcommand{\\slope}{w_1}$", "skip")
    report = run_slides(
        save_notebook(tmp_path / "a.ipynb", definition, use),
        save_notebook(tmp_path / "b.ipynb", use),
    )
    first, _, second = report.partition("b.html")
    assert ("faulty formula" in first, "faulty formula" in second) == (False, True)


def test_the_handout_has_a_page_a_slide_and_names_no_directory(run_slides, tmp_path):
    lecture = get_lecture_path("2.1")
    tall = save_notebook(
        tmp_path / "tall.ipynb",
        create_text_cell("# Tall\n[me](tall.ipynb)"),
        create_code_cell("x\n" * 60),
    )
    run_slides(lecture, tall, pdf=True)
    kinds = [
        cell.metadata.slideshow.slide_type for cell in load_notebook(lecture).cells
    ]
    for path, slides in [
        (lecture, kinds.count("slide") + kinds.count("subslide")),
        (tall, 1),
    ]:
        handout = (tmp_path / "out" / f"{path.stem}.pdf").read_bytes()
        assert len(re.findall(rb"/Type /Page\b", handout)) == slides
        assert b"file:" not in handout
    run_slides(tall, pdf=True)  # its own handout may be replaced


def test_without_a_browser_the_decks_are_still_written(
    run_slides, tmp_path, monkeypatch
):
    monkeypatch.setenv("COURSE_BROWSER", str(tmp_path / "none"))
    path = save_notebook(tmp_path / "own.ipynb", create_text_cell("# Own"))
    with pytest.raises(CourseError, match="no PDF.*Install Chrome"):
        run_slides(path, pdf=True)
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["own.html"]
    assert "not checked for overflow" in run_slides(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (nbformat.writes(v4.new_notebook(cells=[v4.new_code_cell()])), "Slide Type"),
        (nbformat.writes(v4.new_notebook()), "Slide Type"),
        ('{"cells": [', "not a valid notebook"),
        ("", "not a valid notebook"),
    ],
)
def test_an_unusable_notebook_is_named_and_nothing_written(tmp_path, content, message):
    good, bad = (
        save_notebook(tmp_path / "a.ipynb", create_text_cell("# A")),
        tmp_path / "bad.ipynb",
    )
    bad.write_text(content, "utf-8")
    with pytest.raises(CourseError, match=f"bad.ipynb.*{message}"):
        create_decks([good, bad], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setattr(assets, "find_spec", lambda name: None)
    with pytest.raises(ModuleNotFoundError) as raised:
        assets.get_reveal_directory()
    assert raised.value.name == "sphinx_revealjs"


def test_two_notebooks_cannot_share_a_deck(tmp_path):
    paths = [
        save_notebook(tmp_path / name, create_text_cell("# A"))
        for name in ["a/x.ipynb", "b/X.ipynb"]
    ]
    with pytest.raises(CourseError, match="would both become"):
        create_decks(paths, tmp_path / "out")


def test_only_our_own_unchanged_files_are_replaced(tmp_path):
    path = save_notebook(tmp_path / "own.ipynb", create_text_cell("# Old"))
    create_decks([path], tmp_path)
    (deck,) = create_decks([save_notebook(path, create_text_cell("# New"))], tmp_path)
    edited = deck.read_bytes().replace(b"<title>New", b"<title>Now")
    for file, content in [(deck, edited), (deck, b"mine"), (deck, b"")]:
        file.write_bytes(content)
        with pytest.raises(CourseError, match="Cannot write .*own.html"):
            create_decks([path], tmp_path)
        assert file.read_bytes() == content
    deck.unlink()
    deck.with_suffix(".pdf").write_bytes(b"%PDF mine")
    with pytest.raises(CourseError, match="Cannot write .*own.pdf"):
        build_slides([path], tmp_path, pdf=True)
    assert deck.with_suffix(".pdf").read_bytes() == b"%PDF mine"


def test_unusable_notebooks_among_all_do_not_stop_the_others(
    run_slides, tmp_path, capsys
):
    paths = [
        save_notebook(tmp_path / "Untitled.ipynb", v4.new_code_cell()),
        save_notebook(tmp_path / "a.ipynb", create_text_cell("# A")),
        tmp_path / "b.ipynb",
    ]
    paths[-1].touch()
    assert re.findall(
        r"Skipped: .*?(\w+)\.ipynb", run_slides(*paths, skip_unusable=True)
    ) == ["Untitled", "b"]
    (tmp_path / "out/a.html").unlink()
    paths[-1].write_text('{"cells": [', "utf-8")
    with pytest.raises(CourseError, match="damaged .*b.ipynb"):
        run_slides(*paths, skip_unusable=True)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["a.html"]


def test_a_browser_that_fails_is_an_error_and_no_advice_to_install(
    run_slides, tmp_path, monkeypatch
):
    monkeypatch.setenv("COURSE_BROWSER", sys.executable)
    with pytest.raises(CourseError, match="The browser .* failed") as raised:
        run_slides(save_notebook(tmp_path / "a.ipynb", create_text_cell("# A")))
    assert "Install" not in str(raised.value)


def test_the_short_route_omits_optional_sections_slides_and_cells(tmp_path):
    cells = []
    for name, kind in zip("AbCdEfGh", ["slide", "subslide"] * 4, strict=True):
        cells += [
            create_text_cell(f"# {name}", kind),
            create_text_cell(f"{name}!", "notes"),
        ]
    for index in 4, 10, 13:  # the section C, the sub-slide f, and the notes of G
        cells[index].metadata.tags = ["optional"]
    path = save_notebook(tmp_path / "a.ipynb", *cells)
    for short, expected in (True, "AA!bb!EE!Ghh!"), (False, "AA!bb!CC!dd!EE!ff!GG!hh!"):
        (deck,) = read_decks([path], tmp_path, short=short).values()
        assert "".join(BeautifulSoup(deck.body, "html.parser").text.split()) == expected


def test_name_logo_and_term_are_text_on_the_title_slide_and_in_the_footer(
    tmp_path, tab
):
    config = (
        f"[course]\ntitle = 'T'\nauthor = '''{MARKUP} '''\nterm = 'S'\nlogo = 'a.png'"
    )
    logo = base64.b64decode(encode_png(20, 20))
    write_files(tmp_path, {"course.toml": config, "helpers.py": "", "a.png": logo})
    path = save_notebook(tmp_path / "notebooks/a.ipynb", create_text_cell("# A"))
    (deck,) = create_decks([path], tmp_path / "out")
    tab.page.goto(deck.as_uri() + "?check")
    assert tab.page.inner_text(".check") == "All slides fit."
    assert tab.page.inner_text(".present .page").split() == [
        "T",
        "A",
        *MARKUP.split(),
        "S",
    ]
    tab.page.keyboard.press("Space")
    expect(tab.page.locator(".present footer")).to_have_text(f"T · {MARKUP} · S")
    image = tab.page.locator(".present .logo").evaluate(
        "e => getComputedStyle(e).backgroundImage"
    )
    assert image == f'url("data:image/png;base64,{encode_png(20, 20)}")'
    assert tab.page.evaluate("window.ran") is None


@pytest.mark.parametrize("logo_size", [(1200, 150), (200, 420)])
def test_long_credits_fit_the_title_slide_and_the_footer_cuts_no_entry(
    tmp_path, tab, logo_size
):
    entries = {
        "title": "Statistical Learning for Engineers: " + "Regression, " * 3 + "Tests",
        "author": "Firstname Lastname",
        "institution": "University of Applied Sciences, " * 4 + "Faculty of Science",
        "term": "Winter 2027",
    }
    lines = [f"{key} = '{value}'" for key, value in entries.items()]
    config = "\n".join(["[course]", *lines, "logo = 'a.png'"])
    logo = base64.b64decode(encode_png(*logo_size))
    write_files(tmp_path, {"course.toml": config, "helpers.py": "", "a.png": logo})
    path = save_notebook(tmp_path / "notebooks/a.ipynb", create_text_cell("# A"))
    (deck,) = create_decks([path], tmp_path / "out")
    tab.page.goto(deck.as_uri() + "?check")
    assert tab.page.inner_text(".check") == "All slides fit."
    assert tab.page.locator(".present footer").count() == 0
    assert find_violations(tab.page) == []
    tab.page.keyboard.press("Space")
    for key, text in entries.items():
        entry = expect(tab.page.locator(".present footer").get_by_text(text))
        if key in ("title", "author"):
            entry.to_be_in_viewport(ratio=0.99)
        else:
            entry.not_to_be_in_viewport(ratio=0.01)
