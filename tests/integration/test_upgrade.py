"""A copy that the first release wrote, with a student's work in it, after an update."""

import io
import json
import os
import re
import subprocess
import sys
import tarfile

import nbformat
import pytest
from nbformat import v4

from regression_course.workspace.update import update_copy
from support.files import read_files
from support.lectures import ROOT

RELEASE = "9f6c080"
EDIT = "\n# My own note: ä"
# Executes notebooks in one process, and prints the verdicts of each.
RUN_NOTEBOOKS = r"""
import contextlib, io, json, pathlib, re, sys
import matplotlib.pyplot as plt
plt.show = lambda: None
verdicts = {}
for name in sys.argv[1:]:
    path, variables = pathlib.Path(name).resolve(), {}
    out = io.StringIO()
    with contextlib.chdir(path.parent), contextlib.redirect_stdout(out):
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                exec(compile("".join(cell["source"]), name, "exec"), variables)
                plt.close("all")
    assert variables["figures"].__file__.startswith(str(pathlib.Path.cwd()))
    verdicts[name] = re.findall(r"^Task [\d.]+: ([^.]+)", out.getvalue(), re.MULTILINE)
print(json.dumps(verdicts))
"""


def run_python(directory, *arguments):
    environment = os.environ | {"PYTHONPATH": str(directory), "MPLBACKEND": "agg"}
    return subprocess.run(
        [sys.executable, "-X", "utf8", "-c", *arguments],
        cwd=directory,
        env=environment,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


def answer_sheet(path):
    """Answer each task with its typical mistakes, and then with the right answer."""
    solution = nbformat.read(path.parents[1] / "solutions" / path.name, 4)
    key = json.loads((path.parent / f"key/{path.name[:3]}.json").read_bytes())
    sheet = nbformat.read(path, 4)
    sheet.cells += [
        v4.new_code_cell(f"check({task['id']!r}, {mistake!r})")
        for task in key
        for mistake in task["mistakes"].values()
        if "inputs" not in task
    ]
    sheet.cells += [
        v4.new_code_cell(cell.source)
        for cell in solution.cells
        if cell.cell_type == "code" and "define_task(" not in cell.source
    ]
    return sheet


@pytest.fixture(scope="module")
def released_copy(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode and os.environ.get("CI") != "true":
        pytest.skip(f"The history of this clone does not contain {RELEASE}.")
    source, directory = (
        tmp_path_factory.mktemp("release"),
        tmp_path_factory.mktemp("copy"),
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(source)
    run_python(
        source, "from regression_course.cli import main; main()", "copy", directory
    )
    return directory


def test_every_edit_stays_every_notebook_runs_and_every_verdict_holds(released_copy):
    lectures = [f"notebooks/{p.name}" for p in released_copy.glob("notebooks/*.ipynb")]
    sheets = [
        name.replace("/", "/exercises/") for name in lectures if name[12] not in "09"
    ]
    for name in lectures + sheets:
        path = released_copy / name
        notebook = answer_sheet(path) if name in sheets else nbformat.read(path, 4)
        for cell in notebook.cells:
            cell.source += EDIT
        nbformat.write(notebook, path)
    with (released_copy / "helpers.py").open("a", encoding="utf-8") as file:
        file.write(EDIT)
    before = read_files(released_copy)
    expected = json.loads(run_python(released_copy, RUN_NOTEBOOKS, *sheets))
    assert sum(verdicts.count("right") for verdicts in expected.values()) == 74

    update_copy(released_copy, ROOT)
    after = read_files(released_copy)
    for name in lectures + sheets:
        assert before[name] in after.values()
        old, new = (json.loads(files[name])["cells"] for files in (before, after))
        for old_cell, new_cell in zip(old, new, strict=True):
            assert "".join(new_cell["source"]).endswith(EDIT)
            if not re.search(
                r"figures\.|explorers\.|check\(", "".join(old_cell["source"])
            ):
                assert new_cell == old_cell
    assert after["helpers.py"].endswith(EDIT.encode())
    verdicts = json.loads(run_python(released_copy, RUN_NOTEBOOKS, *sheets, *lectures))
    assert verdicts == expected | {name: verdicts[name] for name in lectures}
