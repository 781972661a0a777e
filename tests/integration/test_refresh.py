"""`course refresh`, run as an author runs it."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from support.files import COURSE_COMMAND, run_course
from support.lectures import ROOT, get_text_output


def save_sources(path, *sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell("# Solutions"), *map(new_code_cell, sources)]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def run_refresh(path):
    return run_course("refresh", path)


def test_a_second_refresh_changes_nothing(tmp_path):
    path = save_sources(
        tmp_path / "Übung 1.ipynb",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
        "print(6, flush=True)\nprint(7 * 6)",
    )
    assert run_refresh(path).stdout.endswith("/Übung 1.ipynb updated\n")
    first = path.read_bytes()
    assert get_text_output(nbformat.read(path, 4)).endswith("6\n42\n")
    assert run_refresh(path).stdout.endswith(" unchanged\n")
    assert path.read_bytes() == first


@pytest.mark.parametrize(
    ("source", "cause"), [("1 / 0", "ZeroDivision"), ("import os; os._exit(1)", "died")]
)
def test_a_failing_cell_leaves_the_notebook_intact(tmp_path, source, cause):
    path = save_sources(tmp_path / "a.ipynb", "print(1)", source)
    before, run = path.read_bytes(), run_refresh(path)
    assert run.returncode == 1
    assert "a.ipynb stopped in cell 3" in run.stderr
    assert cause in run.stderr
    assert path.read_bytes() == before


@pytest.mark.skipif(os.process_cpu_count() < 2, reason="needs two cores")
def test_notebooks_run_at_the_same_time_and_a_failure_stops_no_other(tmp_path):
    def build_rendezvous(own, other):
        return (
            f"import os, time\nopen('{own}', 'w').close()\n"
            f"any(os.path.exists('{other}') or time.sleep(0.1) for _ in range(600))"
        )

    failing = save_sources(tmp_path / "a.ipynb", build_rendezvous("a", "b"), "1 / 0")
    passing = save_sources(tmp_path / "b.ipynb", build_rendezvous("b", "c"))
    waiting = save_sources(tmp_path / "c.ipynb", build_rendezvous("c", "b"))
    run = run_course("refresh", failing, passing, waiting)
    assert "a.ipynb stopped in cell 3" in run.stderr
    for path in passing, waiting:
        assert nbformat.read(path, 4).cells[1].outputs[0].data["text/plain"] == "True"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT to send")
def test_an_interrupt_leaves_the_notebook_intact(tmp_path):
    source = "import pathlib, time\npathlib.Path('running').touch()\ntime.sleep(60)"
    path = save_sources(tmp_path / "a.ipynb", source)
    before = path.read_bytes()
    process = subprocess.Popen(
        [*COURSE_COMMAND, "refresh", path],
        stderr=subprocess.PIPE,
        # A shell starts its background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not (tmp_path / "running").exists():
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    message = process.communicate(timeout=30)[1]
    assert process.returncode != 0
    assert b"interrupted" in message
    assert b"Traceback" not in message
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"{}", b"[1]", b"\xff\xfe", None])
def test_a_file_that_is_no_notebook_is_named(tmp_path, content):
    path = tmp_path / "a.ipynb"
    if content is not None:
        path.write_bytes(content)
    run = run_refresh(path)
    assert run.returncode == 1
    assert run.stderr.startswith("course: ")
    assert "a.ipynb" in run.stderr


def test_a_solution_yields_key_and_sheet_but_never_replaces_work(tmp_path):
    shutil.copy(ROOT / "helpers.py", tmp_path)
    solution = save_sources(
        tmp_path / "notebooks" / "solutions" / "3.1-own.ipynb",
        "import sys\nsys.path.insert(0, '../..')\n"
        "import helpers\nfrom helpers import check",
        'secret = 6 * 7\ncheck("3.1.1", secret)',
        'helpers.define_task("3.1.1", secret, {"This adds.": 6 + 7})',
    )
    assert run_refresh(solution).returncode == 0
    assert "Task 3.1.1: right." in get_text_output(nbformat.read(solution, 4))
    path = tmp_path / "notebooks" / "exercises" / solution.name
    sheet = nbformat.read(path, 4)
    assert sheet.cells[0].source == "# Exercises"
    assert sheet.cells[-1].source == 'secret = ...\ncheck("3.1.1", secret)'
    assert get_text_output(sheet) == "Task 3.1.1: not yet attempted.\n"

    sheet.cells[-1].source = sheet.cells[-1].source.replace("...", "41")
    nbformat.write(sheet, path)
    work = path.read_bytes()
    assert "someone's work" in run_refresh(solution).stderr
    assert path.read_bytes() == work


def test_a_second_notebook_adds_to_a_key_and_cannot_repeat_an_id(tmp_path):
    def save_solution(name, task_id):
        return save_sources(
            tmp_path / "notebooks/solutions" / name,
            "from regression_course.exercises import define_task\ncheck = print",
            f'%time answer = 6 * 7\ncheck("{task_id}", answer)',
            f'define_task("{task_id}", answer, {{"This adds.": 13}})',
        )

    key = tmp_path / "notebooks/exercises/key/3.1.json"
    assert run_refresh(save_solution("3.1-own.ipynb", "3.1.10")).returncode == 0
    assert run_refresh(save_solution("3.1-extra.ipynb", "3.1.2")).returncode == 0
    run = run_refresh(save_solution("3.1-own.new.ipynb", "3.1.10"))
    assert run.returncode == 1
    assert re.search(
        r"3\.1\.10 is in both .*3.1-own.new.ipynb and .*3.1-own.ipynb", run.stderr
    )
    assert [task["id"] for task in json.loads(key.read_bytes())] == ["3.1.2", "3.1.10"]
