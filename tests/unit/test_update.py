"""`course copy` loses no work."""

import json
import os
import tempfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regression_course.errors import CourseError
from regression_course.workspace.update import update_copy
from support.files import write_files

ROOT = Path(__file__).resolve().parents[2]
LECTURE = "notebooks/a.ipynb"
RECORD = ".course-record.json"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links or signals")


def serialise_notebook(*sources):
    cells = [nbformat.v4.new_code_cell(source, id="c") for source in sources]
    return json.dumps({**nbformat.v4.new_notebook(), "cells": cells})


def read_texts(directory):
    paths = [p for p in directory.rglob("*") if p.is_file() and p.name != RECORD]
    return {p.relative_to(directory).as_posix(): p.read_text("utf-8") for p in paths}


def create_version(number):
    return {
        "helpers.py": f"helpers {number}",
        "regression_course/__init__.py": "",
        LECTURE: serialise_notebook(f"x = {number}"),
        f"data/only-{number}/table.csv": "1,2",
    }


def copy_version(directory, files):
    with tempfile.TemporaryDirectory() as source:
        write_files(Path(source), files)
        return "\n".join(update_copy(directory, Path(source)))


def edit_json(path, change):
    content = json.loads(path.read_text("utf-8"))
    change(content)
    path.write_text(json.dumps(content, indent=2), "utf-8")
    return path.read_text("utf-8")


def run_and_save(content):
    output = {"output_type": "stream", "name": "stdout", "text": "my result"}
    content["metadata"]["language_info"] = {"name": "python", "version": "3.13.1"}
    cell = content["cells"][0]
    cell.update(outputs=[output], execution_count=7, source=[cell["source"]])
    cell["metadata"].update(scrolled=True, tags=[], slideshow={"slide_type": ""})
    content["cells"].append(nbformat.v4.new_code_cell())


@pytest.fixture
def directory(tmp_path):
    copy_version(tmp_path / "Mein Kurs ü", create_version(1))
    return tmp_path / "Mein Kurs ü"


def test_untouched_files_follow_the_course(directory):
    assert read_texts(directory) == create_version(1)
    assert "1 added, 2 updated, 1 removed" in copy_version(directory, create_version(2))
    assert read_texts(directory) == create_version(2)
    assert not (directory / "data/only-1").exists()
    assert "0 added, 0 updated, 0 removed" in copy_version(directory, create_version(2))


def test_second_copy_adds_what_is_missing_and_names_what_it_keeps(directory):
    (directory / "helpers.py").unlink()
    edits = {LECTURE: serialise_notebook("edits"), "notes.txt": "edits"}
    write_files(directory, edits)
    assert f"Kept your {LECTURE}" in copy_version(directory, create_version(1))
    assert read_texts(directory) == create_version(1) | edits


def test_changed_file_stays_and_gets_the_new_version_beside_it(directory):
    edits = {LECTURE: serialise_notebook("edits"), "data/only-1/table.csv": "3,4"}
    write_files(directory, edits)
    for number in (2, 3):
        report = copy_version(directory, create_version(number))
        new_version = {"notebooks/a.new.ipynb": create_version(number)[LECTURE]}
        assert read_texts(directory) == create_version(number) | edits | new_version
        assert all(name in report for name in edits | new_version)
    (directory / LECTURE).unlink()
    copy_version(directory, create_version(3))
    assert read_texts(directory) == create_version(3) | {"data/only-1/table.csv": "3,4"}


def test_notebook_that_was_only_run_is_updated_and_its_outputs_survive(directory):
    saved = edit_json(directory / LECTURE, run_and_save)
    copy_version(directory, create_version(1))
    assert read_texts(directory) == create_version(1) | {LECTURE: saved}
    report = copy_version(directory, create_version(2))
    [backup] = read_texts(directory).keys() - create_version(2).keys()
    assert read_texts(directory) == create_version(2) | {backup: saved}
    assert backup in report


@pytest.mark.parametrize(
    "change",
    [
        {"source": "x = 1 # edits"},
        {"cell_type": "markdown"},
        {"attachments": {"sketch.png": {"image/png": "AAAA"}}},
        {"metadata": {"tags": ["exam"]}},
        {"metadata": {"slideshow": {"slide_type": "skip"}}},
        {"metadata": None},
    ],
)
def test_any_edit_of_a_cell_is_work(directory, change):
    saved = edit_json(
        directory / LECTURE, lambda content: content["cells"][0].update(change)
    )
    copy_version(directory, create_version(2))
    assert read_texts(directory)[LECTURE] == saved


@pytest.mark.parametrize(
    "damage", [None, b"", b"\xff\xfe{", b"[]", b'{"version": 1, "files": {"a": 1}}']
)
def test_without_its_record_a_copy_keeps_all_that_differs(directory, damage):
    (directory / RECORD).unlink()
    if damage is not None:
        (directory / RECORD).write_bytes(damage)
    copy_version(directory, create_version(2))
    assert read_texts(directory).items() >= create_version(1).items()
    assert read_texts(directory)["helpers.new.py"] == "helpers 2"


def test_record_of_a_later_format_is_refused(directory):
    edit_json(
        directory / RECORD, lambda stored: stored.update(version=stored["version"] + 1)
    )
    with pytest.raises(CourseError, match="newer version"):
        copy_version(directory, create_version(2))
    assert read_texts(directory) == create_version(1)


def test_record_cannot_reach_outside_the_directory(directory):
    outside = directory.parent / "helpers.py"
    outside.write_text("helpers 1", "utf-8")
    names = ["../helpers.py", str(outside)]
    edit_json(
        directory / RECORD,
        lambda r: r["files"].update(dict.fromkeys(names, r["files"]["helpers.py"])),
    )
    copy_version(directory, create_version(2))
    assert outside.exists()


@pytest.mark.parametrize("writes", range(5))
def test_interrupted_copy_is_completed_by_any_later_one(directory, monkeypatch, writes):
    replace, remaining = Path.replace, iter(range(writes))

    def interrupt_replace(temporary, target):
        if next(remaining, None) is None:
            raise KeyboardInterrupt
        replace(temporary, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupt_replace)
        copy_version(directory, create_version(2))
    assert "Kept" not in copy_version(directory, create_version(3))
    assert read_texts(directory) == create_version(3)


@posix_only
@pytest.mark.parametrize("name", ["helpers.py", "notebooks", "data"])
def test_nothing_is_written_or_removed_through_a_link(directory, name):
    outside = directory.parent / "outside"
    outside.mkdir()
    (directory / name).rename(outside / name)
    (directory / name).symlink_to(outside / name)
    before = read_texts(outside)
    assert name in copy_version(directory, create_version(2))
    assert read_texts(outside) == before
    assert (directory / name).is_symlink()


@posix_only
def test_the_directory_itself_may_be_a_link(directory):
    (directory.parent / "link").symlink_to(directory)
    copy_version(directory.parent / "link", create_version(2))
    assert read_texts(directory) == create_version(2)


def test_files_and_directories_in_the_way_stay(tmp_path):
    edits = {"notebooks": "a file", "helpers.py/inside": "a directory"}
    write_files(tmp_path, edits)
    assert "Skipped notebooks/a.ipynb" in copy_version(tmp_path, create_version(1))
    assert read_texts(tmp_path).items() >= edits.items()


def test_a_file_or_the_source_is_no_destination(tmp_path):
    write_files(tmp_path, create_version(1))
    for name in ("helpers.py", ".", "notebooks/copy", "regression_course"):
        with pytest.raises(CourseError, match="Name a"):
            update_copy(tmp_path / name, tmp_path)
    assert read_texts(tmp_path) == create_version(1)


NAMES = ["helpers.py", "helpers.new.py", LECTURE, "data/only-2/table.csv"]


@given(st.lists(st.integers(1, 3) | st.sampled_from([*NAMES, RECORD]), max_size=10))
def test_no_history_of_edits_and_updates_loses_work(steps):
    with tempfile.TemporaryDirectory() as name:
        directory, work = Path(name), {}
        for number, step in enumerate([1, *steps, 3]):
            if isinstance(step, int):
                copy_version(directory, create_version(step))
                assert read_texts(directory).items() >= work.items()
            elif step == RECORD:
                (directory / RECORD).unlink(missing_ok=True)
            else:
                work[step] = serialise_notebook(f"work {number}")
                write_files(directory, work)
        assert create_version(3).keys() <= read_texts(directory).keys()


@pytest.mark.parametrize("name", ["notebooks", "notebooks/new", "data", LECTURE, "own"])
def test_a_path_inside_a_copy_means_that_copy(directory, name):
    write_files(directory, {"own/notes.txt": "notes"})
    copy_version(directory / name, create_version(2))
    assert read_texts(directory) == create_version(2) | {"own/notes.txt": "notes"}


def test_a_new_directory_inside_a_course_gets_its_own_copy(directory):
    copy_version(directory / "second", create_version(2))
    assert read_texts(directory / "second") == create_version(2)


@pytest.mark.parametrize("length", [0, 40])
@pytest.mark.parametrize("number", [1, 2])
def test_a_truncated_notebook_is_reported_as_damaged(directory, length, number):
    truncated = create_version(1)[LECTURE][:length]
    write_files(directory, {LECTURE: truncated})
    report = copy_version(directory, create_version(number))
    assert f"{LECTURE} is damaged" in report and "Kept" not in report
    assert read_texts(directory)[LECTURE] == truncated
    assert (
        read_texts(directory)["notebooks/a.new.ipynb"]
        == create_version(number)[LECTURE]
    )
