"""The website of an instructor's own notebooks, and the directory that it goes into."""

import shutil
import zipfile
from types import SimpleNamespace

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from regression_course.errors import CourseError
from regression_course.layout import CourseLayout
from regression_course.publish.site.build import build_site
from regression_course.workspace.update import update_copy
from support.browser import open_tab
from support.files import read_files
from support.lectures import ROOT

PAGE = "notebooks/Woche 1 – Übung.html"
DOT = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
TEXT = r"""Before any heading: $$a
+ b$$ and on, for $5 or $6. <script>window.ran = true</script> 1 &lt;b&gt; 2

# The rate $\alpha$ & `<b>` *now* {raw} <a id="mine"></a>

| $|x|$ | ![from the web](https://example.org/dot.gif) |
|---|---|

```{include} ../helpers.py
```

[own](#mine), [data](../data/my%20table.csv), [answers](solutions/week.ipynb),
[moved](exercises/week.ipynb#Gone), [lost](nowhere.ipynb)
"""


def build_and_read(root, out, solutions):
    report = build_site(CourseLayout(root), out, include_solutions=solutions)
    files = read_files(out)
    with zipfile.ZipFile(out / "regression-course.zip") as archive:
        files |= {
            "zip/" + name.partition("/")[2]: archive.read(name)
            for name in archive.namelist()
        }
    return SimpleNamespace(out=out, files=files, report="\n".join(report))


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """A copy with other notebooks, built with solutions and then without."""
    root = tmp_path_factory.mktemp("own")
    update_copy(root, ROOT)
    shutil.rmtree(root / "notebooks")
    (root / "data/my table.csv").write_text("x,y", "utf-8")
    outputs = [
        v4.new_output("display_data", {"image/gif": DOT}),
        v4.new_output(
            "display_data",
            {"text/html": "<script>window.ran = true</script>", "text/plain": "Chart"},
        ),
    ]
    for name, cells in {
        PAGE: [v4.new_markdown_cell(TEXT), v4.new_code_cell("draw()", outputs=outputs)],
        "notebooks/Untitled.html": [v4.new_code_cell()],
        "notebooks/3.10-last.html": [v4.new_markdown_cell("# Last")],
        "notebooks/3.2-own.html": [v4.new_markdown_cell("# Own")],
        "notebooks/3.2-own.new.html": [v4.new_markdown_cell("# Own")],
        "notebooks/2.1-first.html": [v4.new_markdown_cell("# First")],
        "notebooks/exercises/3.2-own.html": [v4.new_markdown_cell("# Own sheet")],
        "notebooks/drafts/exam.html": [v4.new_markdown_cell("# Exam\nzebra")],
        "notebooks/exercises/week.html": [v4.new_markdown_cell("# Sheet")],
        "notebooks/solutions/week.html": [v4.new_markdown_cell("# Answers\nzebra")],
    }.items():
        path = root / name.replace(".html", ".ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(v4.new_notebook(cells=cells), path)
    first = build_and_read(root, root / "site", solutions=True)
    (root / "site/CNAME").write_bytes(b"mine")
    return first, build_and_read(root, root / "site", solutions=False)


def test_solutions_come_on_request_and_leave_without_a_trace(builds):
    first, second = (
        {name for name, content in built.files.items() if b"zebra" in content}
        for built in builds
    )
    assert first == {
        "notebooks/solutions/week.html",
        "notebooks/solutions/week-solutions.ipynb",
        "zip/notebooks/solutions/week.ipynb",
        "_static/search-index.js",
    }
    assert second == set()
    assert not (builds[1].out / "notebooks/solutions").exists()
    assert builds[1].files["CNAME"] == b"mine"


def test_an_update_of_the_download_keeps_the_instructors_notebooks(builds, tmp_path):
    with zipfile.ZipFile(builds[1].out / "regression-course.zip") as archive:
        archive.extractall(tmp_path)
    [course] = tmp_path.iterdir()
    before = read_files(course / "notebooks")
    update_copy(course, ROOT)
    assert len(before) >= 3
    assert before.items() <= read_files(course / "notebooks").items()


def test_own_text_stays_text_and_stays_offline(browser, builds):
    with open_tab(browser) as tab:
        page = tab.page
        page.goto((builds[1].out / PAGE).as_uri())
        page.evaluate("pageReady")
        assert tab.requests == tab.errors == []
        assert page.evaluate("window.ran") is None
        assert page.locator("h1").text_content() == "Woche 1 – Übung"
        assert page.locator("h2").text_content().strip() == "The rate α & <b> now {raw}"
        assert page.locator("article mjx-container").count() == 3
        text = page.locator("article").inner_text()
        for kept in ("$5 or $6. <script>", "1 <b> 2", "Chart", "draw()"):
            assert kept in text
        assert "load_cars" not in text
        assert page.locator(".buttons a").all_inner_texts()[0] != "Slides"
        links = page.locator("article p:not(.buttons) a").evaluate_all(
            "links => links.map((link) => decodeURI(link.getAttribute('href')))"
        )
        assert links == [
            "Woche 1 – Übung.html#on-mine",
            "../data/my table.csv",
            "exercises/week.html#on-gone",
        ]
        assert page.locator("#on-mine").count() == 1
    assert builds[1].files["data/my table.csv"] == b"x,y"


def test_chapters_list_their_pages_in_order_without_drafts(builds):
    navigation = BeautifulSoup(builds[1].files["index.html"], "html.parser").nav
    assert [tag.text for tag in navigation.select("p, a")] == [
        *["Chapter 2: Lectures", "First"],
        *["Chapter 3: Lectures", "Own", "Last", "Chapter 3: Exercises", "Own sheet"],
        *["Further: Lectures", "Woche 1 – Übung", "Further: Exercises", "Sheet"],
    ]


def test_a_printed_page_has_no_controls(tab, builds):
    tab.page.goto((builds[1].out / "notebooks/3.2-own.html").as_uri())
    tab.page.emulate_media(media="print")
    assert tab.page.inner_text("body").strip() == "Own"


def test_report_names_what_needs_a_change(builds):
    for problem in (
        "nowhere.ipynb",
        '"gone"',
        "drafts/exam.ipynb",
        "no alt text",
        "on the web",
        "needs Jupyter",
    ):
        assert problem in builds[0].report


@pytest.mark.parametrize("name", [".", "notebooks/site", "data"])
def test_site_may_not_lie_in_its_own_download(tmp_path, name):
    with pytest.raises(CourseError, match="part of the course"):
        build_site(CourseLayout(tmp_path), tmp_path / name)
    assert [*tmp_path.iterdir()] == []
