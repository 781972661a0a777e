"""Installed outside the checkout, `course copy` gives a directory in which 2.1 runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ["notebooks", "data", "regression_course", "helpers.py", "hatch_build.py"]
SOURCES += [
    "pyproject.toml",
    "requirements.txt",
    "environment.yml",
    "README.md",
    "LICENSE",
    ".gitignore",
]
# `uv run` names itself in UV, also when it is not on the PATH.
UV = os.environ.get("UV") or shutil.which("uv")
# Runs a lecture where only the copy can supply the course, and imports all of that.
RUN_LECTURE = """
import importlib, json, pathlib, pkgutil, sys
text = pathlib.Path("2.1-simple-regression.ipynb").read_text("utf-8")
for cell in json.loads(text)["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]))
import regression_course as package
for module in pkgutil.walk_packages(package.__path__, "regression_course."):
    file = pathlib.Path(importlib.import_module(module.name).__file__)
    assert file.is_relative_to(pathlib.Path.cwd().parent), file
"""


def run_command(*command, cwd=None, **variables):
    process = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"} | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def install_package(target, *arguments):
    pip = [UV, "pip"] if UV else [sys.executable, "-m", "pip"]
    python = ["--python", sys.executable] if UV else []
    run_command(*pip, "install", *python, "--no-deps", "--target", target, *arguments)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree as a repository of its own, with a checkpoint file in it."""
    clone = tmp_path_factory.mktemp("clone")
    for name in SOURCES:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, clone / name)
    (clone / "notebooks/.ipynb_checkpoints").mkdir(exist_ok=True)
    (clone / "notebooks/.ipynb_checkpoints/old.ipynb").touch()
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in ("init", "add .", "commit --no-gpg-sign --no-verify -m Course"):
        run_command(*git, *step.split(), cwd=clone)
    return clone


def build_wheel(clone, directory):
    if UV:
        run_command(
            UV, "build", "--python", sys.executable, "--out-dir", directory, clone
        )
    else:
        run_command(
            sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", directory, clone
        )
    return next(directory.glob("*.whl"))


def create_git_url(clone, directory):
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("route", [build_wheel, create_git_url])
def test_installed_course_copies_a_directory_that_runs(clone, tmp_path, route):
    site, directory = tmp_path / "site", tmp_path / "Mein Kurs für Regression"
    install_package(site, route(clone, tmp_path))
    assert [path.name for path in site.glob("*.py")] == []
    assert [*site.rglob(".ipynb_checkpoints")] == []
    [course] = site.glob("[bS]*/course*")  # bin, or Scripts on Windows
    run_command(course, "copy", directory.name, cwd=tmp_path, PYTHONPATH=str(site))
    shutil.rmtree(site)

    for path in (clone / "LICENSE", *clone.glob("notebooks/[!.]*/**/*.json")):
        assert (directory / path.relative_to(clone)).read_bytes() == path.read_bytes()
    lectures = directory / "notebooks"
    printed = run_command(
        sys.executable, "-c", RUN_LECTURE, cwd=lectures, MPLBACKEND="agg"
    )
    assert "39.9359" in printed


def test_editable_install_carries_no_copy_that_could_go_stale(clone, tmp_path):
    install_package(tmp_path, "--editable", clone)
    [pointer] = tmp_path.glob("*.pth")
    assert Path(pointer.read_text("utf-8").strip()) == clone
    assert not (tmp_path / "regression_course").exists()
