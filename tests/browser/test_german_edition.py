"""The German edition, executed once, against the English one."""

import json
import os
import re

import nbformat
import pytest
from bs4 import BeautifulSoup

from regression_course.layout import (
    KEYS,
    LECTURES,
    SHEETS,
    SOLUTIONS,
    CourseLayout,
    get_lecture_id,
)
from regression_course.publish.sheets import get_defined_tasks
from regression_course.translation.edition import Edition
from support.figure_text import install_logger
from support.files import run_course
from support.lectures import ROOT
from support.translations import list_output_numbers

COURSE = CourseLayout(ROOT)
NOTEBOOKS = COURSE.list_notebooks(LECTURES, SHEETS, SOLUTIONS)
ENGLISH_WORD = re.compile(r"(?i)(?<![\w.-])(the|and|with|of|is|are|your|this|for) \w+")


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("german")


@pytest.fixture(scope="module")
def run_command(directory):
    environment = os.environ | install_logger(directory)

    def run_with_logger(*arguments):
        result = run_course(*arguments, cwd=ROOT, env=environment)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run_with_logger


@pytest.fixture(scope="module")
def report(directory, run_command):
    site = directory / "site"
    return run_command("site", "--language", "de,en", "--solutions", "--out", site)


@pytest.fixture
def site(directory, report):
    return directory / "site"


def read_download(site, path):
    suffix = "" if path.parent == ROOT / LECTURES else f"-{path.parent.name}"
    return nbformat.read(
        (site / COURSE.get_name(path)).with_stem(path.stem + suffix), 4
    )


def test_no_text_is_missing_and_every_link_finds_its_heading(report):
    assert re.findall(r".*(?:\.po lacks|\.ipynb: ).*", report) == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=COURSE.get_name)
def test_every_number_in_the_outputs_is_the_english_one(site, path):
    english, german = nbformat.read(path, 4), read_download(site, path)
    assert german.cells[0].source != english.cells[0].source
    for expected, cell in zip(english.cells, german.cells, strict=True):
        numbers = sorted(list_output_numbers(cell))  # German may change their order
        assert numbers == sorted(list_output_numbers(expected)), cell.source


@pytest.mark.parametrize("path", COURSE.list_notebooks(SOLUTIONS), ids=get_lecture_id)
def test_the_german_solution_computes_the_german_key(site, path):
    key = Edition(COURSE, "de").translate_file(
        ROOT / KEYS / f"{get_lecture_id(path)}.json"
    )
    tasks = {task["id"]: task for task in get_defined_tasks(read_download(site, path))}
    assert tasks == {task["id"]: task for task in json.loads(key)}


def test_no_figure_hides_text(directory, report):
    assert (directory / "log").read_text("utf-8") == ""


def test_no_slide_overflows_and_no_lecture_is_executed_again(
    directory, report, run_command
):
    lines = run_command("slides", "--language", "de", "--out", directory / "slides")
    assert [
        line for line in lines.splitlines()[1:] if not line.endswith(" slides")
    ] == []


def test_each_page_is_german_and_links_to_its_english_counterpart_and_back(site):
    pages = [
        path for path in (site / "en").rglob("*.html") if path.parent.name != "slides"
    ]
    assert len(pages) > len(NOTEBOOKS)
    for english in pages:
        german = site / english.relative_to(site / "en")
        for path, other in (english, german), (german, english):
            link = re.search(r"<a [^>]*hreflang[^>]*>", path.read_text("utf-8"))
            target = BeautifulSoup(link[0], "html.parser").a["href"]
            assert (path.parent / target).resolve() == other
        page = BeautifulSoup(german.read_text("utf-8"), "html.parser")
        assert page.html["lang"] == "de"
        # English terms and the titles of sources are in italics.
        for tag in page.find_all(["em", "code", "script", "pre"]):
            if "output" not in tag.get_attribute_list("class"):
                tag.extract()
        text = " ".join([page.text, *(img["alt"] for img in page.find_all("img"))])
        text = re.sub("„[^“]*“", "", text)  # such as what "lasso" stands for
        assert [match[0] for match in ENGLISH_WORD.finditer(text)] == [], german.name
