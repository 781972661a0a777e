"""The course's website, in a real browser with the network refused."""

import functools
import json
import os
import re
import subprocess
import sys
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote, urlencode, urljoin, urlsplit
from urllib.request import url2pathname

import numpy as np
import pytest
from bs4 import BeautifulSoup

from regression_course.exercises.verdict import judge_answer
from regression_course.layout import KEYS, CourseLayout, get_lecture_id
from regression_course.publish.site.build import build_site
from support.browser import find_violations, open_tab
from support.explorers import drag_finger
from support.lectures import LECTURES, ROOT, SHEETS, get_lecture_path, load_notebook

PAGES = {
    path.relative_to(ROOT).with_suffix(".html").as_posix(): path
    for path in LECTURES + SHEETS
}
OVERVIEW, FIRST = list(PAGES)[:2]
PHONE = {"width": 360, "height": 740}
VEGA = "application/vnd.vega.v5+json"
each_page = pytest.mark.parametrize("name", ["index.html", "glossary.html", *PAGES])

MEASURE_PAGE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const prose = document.querySelector("article").cloneNode(true);
  prose.querySelectorAll("pre, code, mjx-container, figure").forEach((e) => e.remove());
  const explorers = all(".explorer.live").map((figure) => {
    const [frame, chart] = [figure, figure.querySelector("svg")]
      .map((part) => part.getBoundingClientRect());
    const drawnWidth = figure.querySelector("svg").getAttribute("width");
    const isUnscaled = Math.abs(chart.width - drawnWidth) < 1;
    return isUnscaled && chart.width > 300 && chart.width <= frame.width + 1;
  });
  const unmarked = all("article :is(pre, table, .math)").filter((part) =>
    part.scrollWidth > part.clientWidth + 1
    && (getComputedStyle(part).boxShadow === "none" || part.tabIndex < 0));
  return {
    overflow: document.documentElement.scrollWidth - innerWidth,
    prose: prose.textContent,
    formulas: all("article mjx-container > svg").length,
    faulty: all("[data-mjx-error]").map((error) => error.dataset.mjxError),
    alts: all("article img").map((image) => image.naturalWidth > 0 && image.alt),
    explorers,
    formula_scales: all("article mjx-container > svg").map((svg) =>
      svg.getBoundingClientRect().width / svg.width.baseVal.value || 1),
    unmarked: unmarked.map((part) => part.textContent),
  };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("server") / "Kurs für Regression"
    build_site(CourseLayout(ROOT), out)
    return out


@pytest.fixture(scope="module")
def addresses(site):
    """The site's address in a directory, and under a sub-path on a server."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sub_path = site.as_uri().rpartition("/")[2]
        yield {
            "directory": f"{site.as_uri()}/",
            "server": f"http://127.0.0.1:{server.server_port}/{sub_path}/",
        }
        server.shutdown()


@pytest.fixture(params=["directory", "server"])
def address(request, addresses):
    return addresses[request.param]


def open_page(tab, address, name):
    tab.page.goto(address + name, timeout=120_000)
    tab.page.evaluate("pageReady")


def assert_self_contained(tab, address):
    assert tab.requests == tab.errors == []
    assert [url for url in tab.files if not url.startswith((address, "data:"))] == []


@functools.cache
def parse_page(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def count_stored_content(name):
    """What the notebook behind a page holds. The glossary ends the overview."""
    cells = load_notebook(PAGES[name]).cells if name in PAGES else []
    if name in (OVERVIEW, "glossary.html"):
        cells = load_notebook(PAGES[OVERVIEW]).cells
        split_index = [cell.source.startswith("## Glossary") for cell in cells].index(
            True
        )
        cells = cells[:split_index] if name == OVERVIEW else cells[split_index:]
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    text = re.sub(r"(`+).+?\1|\\\$", "", text, flags=re.DOTALL)
    outputs = [
        (cell, output.get("data", {}))
        for cell in cells
        for output in cell.get("outputs", [])
    ]
    return SimpleNamespace(
        formulas=text.replace("$$", "$").count("$") // 2,
        alts=[cell.metadata.alt for cell, data in outputs if "image/png" in data],
        explorers=sum(VEGA in data for _, data in outputs),
    )


@each_page
def test_page_is_whole_and_accessible_on_a_phone(browser, addresses, name):
    with open_tab(browser, viewport=PHONE) as tab:
        open_page(tab, addresses["server"], name)
        measured, expected = tab.page.evaluate(MEASURE_PAGE), count_stored_content(name)
        assert_self_contained(tab, addresses["server"])
        assert measured["overflow"] <= 0
        assert (measured["formulas"], measured["faulty"]) == (expected.formulas, [])
        assert re.findall(r"\$|\\[a-z]+|\*\*", measured["prose"]) == []
        assert measured["alts"] == expected.alts and all(measured["alts"])
        assert measured["explorers"] == [True] * expected.explorers
        assert min(measured["formula_scales"], default=1) > 0.69
        assert measured["unmarked"] == []  # what scrolls shows it, and takes the focus
        assert find_violations(tab.page) == []


def test_dark_mode_is_accessible_with_the_set_up_unfolded(browser, addresses):
    with open_tab(browser, color_scheme="dark") as tab:
        open_page(tab, addresses["directory"], OVERVIEW)
        set_up = tab.page.locator("pre", has_text="helpers.use_style()")
        assert not set_up.is_visible()
        tab.page.get_by_text("Show the set-up").click()
        assert set_up.is_visible()
        assert find_violations(tab.page) == []


def test_from_an_exercise_to_its_section_an_explorer_and_the_deck(tab, address):
    page = tab.page
    page.set_viewport_size(PHONE)
    open_page(tab, address, FIRST.replace("/", "/exercises/"))
    link = page.locator("article a[href*='#on-']").first
    heading = link.inner_text()
    link.click()
    page.wait_for_url("**/notebooks/2.1-*")
    page.evaluate("pageReady")
    page.wait_for_function(
        "heading => { const { top } = heading.getBoundingClientRect();"
        "return top >= 0 && top < 200 }",
        arg=page.locator(":is(h2, h3)", has_text=heading).first.element_handle(),
    )

    explorer = page.locator(".explorer").first
    before = explorer.locator("svg").text_content()
    explorer.get_by_role("slider").first.press("End")
    page.wait_for_function(
        "old => document.querySelector('.explorer svg').textContent !== old", arg=before
    )

    page.get_by_role("link", name="Slides", exact=True).click()
    page.wait_for_url("**/slides/2.1-*")
    page.evaluate("deckReady")
    assert page.title() == "2.1 Simple linear regression"
    assert_self_contained(tab, address)


SUBMIT_ANSWERS = """(cases) => cases.map(([id, answer]) => {
  const form = document.querySelector(`[data-id="${id}"]`);
  form.querySelectorAll("input").forEach((input, index) => {
    if (input.type === "text") input.value = answer[index];
    else input.checked = answer.includes(input.value);
  });
  form.requestSubmit();
  return form.querySelector("output").value;
})"""


def list_trial_answers(task):
    """The answer and each mistake: as they are, scaled, reordered and partly wrong."""
    for value in (
        [] if "inputs" in task else [task["answer"], *task["mistakes"].values()]
    ):
        if isinstance(value, str):
            yield value
        elif np.shape(value) == np.shape(task["answer"]):
            yield from (
                np.multiply(value, f) for f in [1, 1.004, 0.996, 1.02, 0.98, 100]
            )
            yield np.flip(value)
            for offsets in np.eye(np.size(value)):
                yield value + 7.7 * offsets.reshape(np.shape(value))


@pytest.mark.parametrize("path", SHEETS, ids=lambda path: path.stem)
def test_the_page_and_check_agree_on_every_task(tab, addresses, path):
    cases, expected = [], []
    tasks = json.loads((ROOT / KEYS / f"{get_lecture_id(path)}.json").read_bytes())
    for task in tasks:
        for answer in list_trial_answers(task):
            is_text = isinstance(answer, str)
            cases.append(
                (task["id"], answer if is_text else [f"{v:.17e}" for v in answer.flat])
            )
            status, reason = judge_answer(task, answer)
            expected.append(f"Task {task['id']}: {status}. {reason}".strip())
    tab.page.goto(f"{addresses['directory']}notebooks/exercises/{path.stem}.html")
    assert tab.page.evaluate(SUBMIT_ANSWERS, cases) == expected
    assert tab.page.locator(".run a").count() == sum("inputs" in task for task in tasks)
    assert not re.search("run the cell|in quotes", tab.page.text_content("article"))


def test_an_answer_with_a_decimal_comma_survives_a_reload(browser, addresses):
    with open_tab(browser, viewport=PHONE, has_touch=True) as tab:
        open_page(tab, addresses["server"], FIRST.replace("/", "/exercises/"))
        form = tab.page.get_by_role("form", name="Task 2.1.2", exact=True)
        for typed, verdict in (
            ("2,200", "ambiguous"),
            ("2 h", "one number"),
            ("", "one number"),
            ("2.200,5", "Value 1 of 2 alone is wrong"),
            ("2,2", ": right"),
        ):
            form.get_by_role("textbox").first.fill(typed)
            form.get_by_role("textbox").last.fill("1.2")
            form.get_by_role("button").tap()
            assert verdict in form.locator("output").inner_text()
        tab.page.reload()
        assert form.locator("output").inner_text() == "Task 2.1.2: right."
        assert tab.page.inner_text(".progress").startswith("1 of")
        form.get_by_role("textbox").first.fill("3")
        assert form.locator("output").text_content() == ""
        assert tab.page.inner_text(".progress").startswith("0 of")
        on_data = tab.page.get_by_role("form", name="Task 2.1.5", exact=True)
        assert [task.get_by_role("link").count() for task in (form, on_data)] == [0, 1]


@pytest.fixture(scope="module")
def lecture(browser, addresses):
    """The first lecture on a phone, loaded once for all tests that stay on it."""
    with open_tab(browser, viewport=PHONE, has_touch=True) as tab:
        open_page(tab, addresses["directory"], FIRST)
        yield tab.page
        assert tab.errors == []


@pytest.mark.parametrize("device", ["finger", "keyboard"])
def test_a_figure_is_enlarged_to_its_size_in_the_notebook(lecture, device):
    button = lecture.locator(".enlarge").first
    stored_width = button.locator("img").evaluate(
        "image => +image.style.getPropertyValue('--width')"
    )
    assert button.bounding_box()["width"] < PHONE["width"] < stored_width
    button.tap() if device == "finger" else button.press("Enter")
    image = lecture.locator("dialog img")
    assert image.bounding_box()["width"] == pytest.approx(stored_width, abs=1)
    assert image.get_attribute("src") == button.locator("img").get_attribute("src")
    if device == "finger":
        drag_finger(lecture, (300, 400), (100, 400))
    else:
        lecture.keyboard.press("Tab")
        lecture.keyboard.press("ArrowRight")
    lecture.locator("dialog .overflows-left").wait_for()
    if device == "finger":
        lecture.locator("dialog button").tap()
    else:
        lecture.keyboard.press("Escape")
    image.wait_for(state="hidden")


def test_a_shadow_marks_the_side_on_which_code_continues(lecture):
    code = lecture.locator(".cell > pre.overflows-right").first.element_handle()
    at_start = code.evaluate("code => getComputedStyle(code).boxShadow")
    code.evaluate("code => code.scrollTo(code.scrollWidth, 0)")
    lecture.wait_for_function(
        "code => code.matches('.overflows-left:not(.overflows-right)')", arg=code
    )
    at_end = code.evaluate("code => getComputedStyle(code).boxShadow")
    offsets = [
        re.findall(r"\) (-?[1-9]\d*)px", shadow) for shadow in (at_start, at_end)
    ]
    assert offsets == [["-14"], ["14"]]


def test_an_explorer_with_a_fixed_size_is_scaled_down(lecture):
    """Notebooks of the first release store specs without `available_width`."""
    width = lecture.evaluate(
        """async (spec) => {
          const figure = document.createElement("figure");
          figure.className = "explorer";
          Object.assign(figure.dataset, { mode: "vega", spec: JSON.stringify(spec) });
          document.querySelector("article").append(figure);
          await startExplorer(figure);
          return figure.querySelector("svg").getBoundingClientRect().width;
        }""",
        {"width": 760, "height": 360, "padding": 0, "signals": [{"name": "w0"}]},
    )
    assert width == pytest.approx(PHONE["width"] - 32, abs=1)


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("glossary.html", "#on-reversecausation a"),
        ("search.html?q=reverse+causation", ".results a"),
    ],
)
def test_a_link_lands_on_a_definition_far_below_its_heading(
    browser, addresses, name, link
):
    with open_tab(browser, viewport=PHONE, has_touch=True) as tab:
        page = tab.page
        page.set_default_timeout(120_000)
        open_page(tab, addresses["directory"], name)
        page.locator(link).first.tap()
        page.wait_for_url("**/notebooks/**")
        page.evaluate("pageReady")
        box = page.locator("strong", has_text="reverse causation").first.bounding_box()
        assert 55 < box["y"] < PHONE["height"] - box["height"]  # below the header
        assert page.locator(":target").bounding_box()["y"] < 0
        assert tab.errors == []


def search_site(tab, address, query):
    tab.page.goto(f"{address}search.html?{urlencode({'q': query})}")
    return tab.page.locator(".results a").evaluate_all(
        "links => links.map((link) => link.getAttribute('href'))"
    )


def test_search_works_from_the_form_and_ignores_german_spellings(tab, address):
    open_page(tab, address, "index.html")
    tab.page.get_by_placeholder("Search").fill("Bestimmtheitsmass")
    tab.page.keyboard.press("Enter")
    assert "2.1-simple" in tab.page.locator(".results a").first.get_attribute("href")
    assert not re.search(
        r"\\[a-z]|Download|JupyterLab", tab.page.inner_text(".results")
    )
    assert find_violations(tab.page) == []
    found = search_site(tab, address, "Ausreißer")
    assert found == search_site(tab, address, "ausreisser") != []
    assert_self_contained(tab, address)


def test_the_defining_section_is_the_first_result_for_every_term(tab, site, addresses):
    rows = parse_page(site / "glossary.html").select("tbody tr")
    expected = {
        cell.text: row.select("a")[-1]["href"] for row in rows for cell in row("td")[:2]
    }
    search_site(tab, addresses["directory"], "")
    first_results = tab.page.evaluate(
        "terms => terms.map((term) => findSections(normaliseText(term))[0]?.url)",
        list(expected),
    )
    assert dict(zip(expected, first_results, strict=True)) == expected != {}


@each_page
def test_no_link_or_anchor_is_dead(site, name):
    dead = []
    for tag in parse_page(site / name).select("a[href], link[href], [src]"):
        link = tag.get("href") or tag["src"]
        url = urlsplit(urljoin((site / name).as_uri(), link))
        if url.scheme != "file":
            assert tag.name == "a" or url.scheme == "data"
            continue
        file = site / url2pathname(url.path)
        exists = file.is_relative_to(site) and file.is_file()
        if not exists or (url.fragment and unquote(url.fragment) not in list_ids(file)):
            dead.append(link)
    assert dead == []


@functools.cache
def list_ids(file):
    return {tag["id"] for tag in parse_page(file).select("[id]")}


@pytest.mark.parametrize("name", PAGES)
def test_links_between_notebooks_lead_to_the_heading_they_name(site, name):
    cells = [
        cell
        for cell in load_notebook(PAGES[name]).cells
        if cell.cell_type == "markdown"
    ]
    text = "\n".join(cell.source for cell in cells)
    written = re.findall(
        r"\]\((?:(\S+?)\.ipynb|(?=#))(?:#((?:[^\s()]|\(\S*?\))+))?\)", text
    )
    files = [site / name] + [site / "glossary.html"] * (name == OVERVIEW)
    links = [
        (file, link["href"])
        for file in files
        for link in parse_page(file).select("article :not(.buttons) > a[href*='.html']")
        if not urlsplit(link["href"]).scheme
        and not link["href"].startswith("../../index.html")
    ]
    assert len(links) == len(written) > 0
    for (file, href), (notebook, anchor) in zip(links, written, strict=True):
        name_in_url, _, fragment = map(unquote, href.partition("#"))
        target = (file.parent / name_in_url).resolve()
        expected = (
            "../glossary" if anchor == "Glossary" else notebook or PAGES[name].stem
        )
        assert target == ((site / name).parent / f"{expected}.html").resolve()
        if anchor:
            heading = parse_page(target).find(id=fragment)
            assert heading.text.replace(" ", "-") == unquote(anchor)


def test_navigation_decks_and_notebooks(site):
    entries = parse_page(site / "index.html").select("nav a.entry")
    assert [a["href"] for a in entries] == [*PAGES, "glossary.html"]
    for name, path in PAGES.items():
        buttons = {
            a.text: a["href"] for a in parse_page(site / name).select(".buttons a")
        }
        notebook = (site / name).parent / buttons["Download this notebook"]
        assert notebook.read_bytes() == path.read_bytes()
        deck = f"../slides/{path.stem}.html" if path in LECTURES else None
        assert buttons.get("Slides") == deck


def test_download_runs_as_unpacked(site, tmp_path):
    with zipfile.ZipFile(site / "regression-course.zip") as archive:
        archive.extractall(tmp_path)
    [course] = tmp_path.iterdir()
    assert [*site.rglob("solutions"), *course.rglob("solutions")] == []

    lecture = json.loads(
        (course / "notebooks" / get_lecture_path("2.1").name).read_bytes()
    )
    code = ["".join(c["source"]) for c in lecture["cells"] if c["cell_type"] == "code"]
    code += ["helpers.check('2.1.1', 7.5)", "print(figures.__file__)"]
    printed = subprocess.run(
        [sys.executable, "-X", "utf8", "-"],
        input="\n".join(code),
        cwd=course / "notebooks",
        env=os.environ | {"MPLBACKEND": "agg"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    assert "39.9359" in printed and "Task 2.1.1: not right yet" in printed
    assert str(course / "regression_course") in printed
