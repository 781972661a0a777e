"""A build that reuses earlier results gives the same files as one that starts empty."""

import datetime
import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from regression_course.layout import KEYS, CourseLayout
from regression_course.publish import cache
from regression_course.publish.render import assets
from regression_course.publish.site.build import build_site
from regression_course.publish.slides.build import read_decks, write_decks
from support.files import run_course

SLIDE = {"slideshow": {"slide_type": "slide"}}
TODAY = datetime.date(2027, 4, 20)
CONFIG = """[course]
author = "{author}"
logo = "logo.png"
[release.lectures]
"3.1" = 2027-04-13
"3.2" = {date}
"""


def save_lecture(root, name, text, metadata=SLIDE):
    cell = new_markdown_cell(f"# {name}\n\n{text}", metadata=metadata)
    nbformat.write(new_notebook(cells=[cell]), root / f"notebooks/{name}.ipynb")


def save_image(path, colour):
    Image.new("RGB", (4, 4), colour).save(path)


def save_config(root, author="A", date="2027-04-13"):
    (root / "course.toml").write_text(CONFIG.format(author=author, date=date), "utf-8")


def save_key(root, answer):
    key = [{"id": "3.1.1", "answer": answer, "mistakes": {"This adds.": 13}}]
    (root / KEYS / "3.1.json").write_text(json.dumps(key), "utf-8")


CHANGES = {
    "notebook": lambda root: save_lecture(root, "3.2-b", "## Other heading"),
    "deck of a link's target": lambda root: save_lecture(root, "3.2-b", "", {}),
    "author": lambda root: save_config(root, author="B"),
    "release date": lambda root: save_config(root, date="2027-05-01"),
    "logo": lambda root: save_image(root / "logo.png", "blue"),
    "image": lambda root: save_image(root / "notebooks/a.png", "blue"),
    "missing image": lambda root: save_image(root / "notebooks/later.png", "blue"),
    "answer key": lambda root: save_key(root, 43),
}


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "course"
    (root / KEYS).mkdir(parents=True)
    (root / "helpers.py").touch()
    save_lecture(root, "3.1-a", "![a](a.png) ![b](later.png) [b](3.2-b.ipynb#Part)")
    save_lecture(root, "3.2-b", "## Part")
    sheet = new_notebook(cells=[new_code_cell('x = ...\ncheck("3.1.1", x)')])
    nbformat.write(sheet, root / "notebooks/exercises/3.1-a.ipynb")
    save_image(root / "logo.png", "red")
    save_image(root / "notebooks/a.png", "red")
    save_config(root)
    save_key(root, 42)
    return root


@pytest.fixture
def build_files(root, monkeypatch):
    """The report and the files of the site and the decks, in the directory `name`."""
    # It takes seconds, and no page here has an explorer.
    monkeypatch.setattr(assets, "build_vega_script", str)

    def build_into_directory(name):
        directory = root.parent / name
        monkeypatch.setenv("COURSE_CACHE", f"{directory}-cache")
        directory.mkdir(exist_ok=True)
        monkeypatch.chdir(directory)
        course = CourseLayout(root)
        report = build_site(course, Path("site"), today=TODAY)
        lectures = course.list_notebooks("notebooks")
        write_decks(read_decks(lectures, Path("slides"), skip_unusable=True))
        paths = filter(Path.is_file, Path().rglob("*"))
        return report, {path: cache.compute_file_digest(path) for path in paths}

    return build_into_directory


@pytest.mark.parametrize("change", CHANGES)
def test_an_incremental_build_equals_a_full_one(root, build_files, change):
    before = build_files("incremental")
    if change == "deck of a link's target":  # `course slides` never deletes a deck
        Path("slides/3.2-b.html").unlink()
    CHANGES[change](root)
    assert before != build_files("incremental") == build_files("full")


def test_only_the_changed_page_is_rendered_again(root, build_files, capsys):
    build_files("incremental")
    capsys.readouterr()
    CHANGES["notebook"](root)
    build_files("incremental")
    assert capsys.readouterr().out == "[2/3] notebooks/3.2-b\n"


def test_a_damaged_cache_changes_nothing(root, build_files):
    expected = build_files("incremental")
    for path in (root.parent / "incremental-cache").glob("*/*"):
        path.write_bytes(path.read_bytes()[:-5])
    assert build_files("incremental") == expected


def test_a_changed_template_is_used_and_a_changed_figure_keeps_the_cache(
    root, tmp_path
):
    package = shutil.copytree(cache.PACKAGE, root / cache.PACKAGE.name)
    sheet = tmp_path / "site/notebooks/exercises/3.1-a.html"

    def build_after_change(name, line):
        path = package / name
        path.write_text(path.read_text("utf-8") + line, "utf-8")
        result = run_course("site", "--out", tmp_path / "site", cwd=root)
        assert result.returncode == 0, result.stderr
        return result.stdout.count("/3] ")  # a line for each page that is rendered

    (root / "course.toml").unlink()
    assert build_after_change("figures/simple.py", "") == 3
    assert build_after_change("figures/simple.py", "# A new line") == 0
    assert "A new line" not in sheet.read_text("utf-8")
    assert build_after_change("publish/site/static/task.html", "A new line") == 3
    assert "A new line" in sheet.read_text("utf-8")


def test_the_cache_tracks_every_module_that_a_build_imports():
    names = "|".join(cache.NOTEBOOK_SUBPACKAGES)
    pattern = re.compile(rf"regression_course(?:\.| import )((?:{names})\b[\w.]*)")
    imported = {
        name.replace(".", "/") + ".py"
        for path in cache.PACKAGE.rglob("*.py")
        if path.relative_to(cache.PACKAGE).parts[0] not in cache.NOTEBOOK_SUBPACKAGES
        for name in pattern.findall(path.read_text("utf-8"))
    }
    assert imported == {cache.SHARED_MODULE}
