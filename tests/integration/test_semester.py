"""A semester through each channel: publish, answer, correct, release, update."""

import contextlib
import datetime
import io
import os
import shutil
import zipfile

import nbformat
import pytest
from nbformat import v4
from pypdf import PdfReader

from regression_course import cli
from regression_course.layout import CourseLayout
from regression_course.publish.book import build as book
from regression_course.publish.site.build import build_site
from regression_course.workspace.update import update_copy
from support.files import read_files, run_course, save_notebook, write_files
from support.lectures import ROOT

LECTURE, SHEET = "notebooks/2.1-a.ipynb", "notebooks/exercises/2.1-a.ipynb"
SOLUTION = "notebooks/solutions/2.1-a.ipynb"


def prepare_week(root, lecture_text, days_to_solution):
    today = datetime.date.today()
    solution_date = today + datetime.timedelta(days_to_solution)
    config = f"""
        [course]
        author = "A <b> & Ö"
        include = ["reading/*.txt"]
        [release.lectures]
        "2.1" = {today}
        "2.2" = {today + datetime.timedelta(7)}
        [release.solutions]
        "2.1" = {solution_date}
    """
    write_files(root, {"course.toml": config, "reading/[1] ä.txt": lecture_text})
    links = "[next](2.2-b.ipynb) [solution](solutions/2.1-a.ipynb)"
    for name, text in {
        LECTURE: f"# One\n{lecture_text} {links}",
        SHEET: "# Sheet",
        SOLUTION: "# Solution\nsolutionMarker",
        "notebooks/2.2-b.ipynb": "# Two\nwithheldMarker",
        "notebooks/assignments/exam.ipynb": "# Exam\nwithheldMarker",
    }.items():
        metadata = {"slideshow": {"slide_type": "slide"}}
        save_notebook(
            root / name, v4.new_markdown_cell(text, id="a", metadata=metadata)
        )


def join_files(directory):
    return b"".join(read_files(directory).values())


def publish_by_copy(root, copy, request):
    """Each `publish_by_*` updates `copy`, and returns the bytes of each channel."""
    update_copy(copy, root)
    return {"copy": join_files(copy)}


def publish_by_open(root, copy, request):
    served = []
    monkeypatch = request.getfixturevalue("monkeypatch")
    monkeypatch.setattr(cli, "get_installed_course", lambda: CourseLayout(root))
    monkeypatch.setattr(cli, "launch_jupyterlab", lambda c, *_: served.append(c.root))
    arguments = cli.parse_arguments(["open", str(copy)])
    arguments.run(arguments)
    return {"JupyterLab": join_files(*served)}


def publish_by_site(root, copy, request):
    """Build the site, unpack its zip, and run the update command of its README."""
    build_site(CourseLayout(root), root / "site", include_solutions=True)
    files = read_files(root / "site")
    downloads = root.parent / "downloads"
    earlier = {*downloads.glob("*")}
    with zipfile.ZipFile(io.BytesIO(files["regression-course.zip"])) as archive:
        archive.extractall(downloads)
    [unpacked] = {*downloads.glob("*")} - earlier
    run = run_course("copy", copy, cwd=unpacked, env=os.environ | {"PYTHONPATH": ""})
    assert run.returncode == 0, run.stderr
    assert b"A &lt;b&gt; &amp; " in files["notebooks/2.1-a.html"]
    return {
        "site": b"".join(files.values()),
        "search index": files["_static/search-index.js"],
        "zip": join_files(unpacked),
        "copy": join_files(copy),
    }


def publish_by_book(root, copy, request):
    browser = contextlib.nullcontext(request.getfixturevalue("browser"))
    monkeypatch = request.getfixturevalue("monkeypatch")
    monkeypatch.setattr(book, "launch_browser", lambda: browser)
    book.build_book(CourseLayout(root), root / "book.pdf", include_solutions=True)
    text = "".join(page.extract_text() for page in PdfReader(root / "book.pdf").pages)
    return {"book": text.encode()} | publish_by_copy(root, copy, request)


@pytest.mark.parametrize(
    "publish",
    [
        publish_by_copy,
        publish_by_open,
        publish_by_site,
        pytest.param(publish_by_book, marks=pytest.mark.browser),
    ],
)
def test_answers_stay_corrections_arrive_and_nothing_is_early(
    tmp_path, publish, request
):
    root, copy = tmp_path / "instructor", tmp_path / "student"
    update_copy(root, ROOT)
    shutil.rmtree(root / "notebooks")

    def assert_readable(*expected):
        for channel, content in publish(root, copy, request).items():
            words = (
                b"draftMarker",
                b"correctedMarker",
                b"solutionMarker",
                b"withheldMarker",
            )
            assert tuple(filter(content.__contains__, words)) == expected, channel

    prepare_week(root, "draftMarker", days_to_solution=1)
    assert_readable(b"draftMarker")
    sheet = nbformat.read(copy / SHEET, 4)
    sheet.cells.append(v4.new_code_cell("answer = 42"))
    answered = save_notebook(copy / SHEET, *sheet.cells).read_bytes()
    prepare_week(root, "correctedMarker", days_to_solution=1)
    assert_readable(b"correctedMarker")
    prepare_week(root, "correctedMarker", days_to_solution=0)
    assert_readable(b"correctedMarker", b"solutionMarker")
    files = read_files(copy)
    assert files[SHEET] == answered
    for name in LECTURE, SOLUTION, "reading/[1] ä.txt":
        assert files[name] == (root / name).read_bytes()
