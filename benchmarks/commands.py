"""Wall time and peak memory of each `course` command, on a course of two sizes.

Every command starts with an empty cache. `slides` and `site` then run again after a
change to all lectures, to one and to none, and `slides` on a notebook with a single
slide. The larger course repeats the chapter as 3.1, 4.1, ...
Usage: python benchmarks/commands.py [--chapters N ...] [--lectures N] [COMMAND ...]
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from nbformat import v4, write

from regression_course.layout import (
    KEYS,
    LECTURES,
    PACKAGE,
    SHEETS,
    SOLUTIONS,
    CourseLayout,
    get_lecture_id,
    list_files,
)

SOURCE = CourseLayout(PACKAGE.parent)
COMMANDS = {
    "status": [],
    "copy": ["../copy"],
    "slides": ["--out", "../slides"],
    "site": ["--out", "../site"],
    "book": ["--out", "../book.pdf"],
    "refresh": [],
}
# What an author would run instead, and the notebooks that the command handles.
BASELINES = {
    "slides": (["--to", "slides", "--output-dir", "../stock"], [LECTURES]),
    "refresh": (["--execute", "--inplace"], [LECTURES, SHEETS, SOLUTIONS]),
}


class Measurement(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def create_course(root: Path, chapter_count: int, lecture_count: int) -> CourseLayout:
    for name in "data", PACKAGE.name:
        shutil.copytree(SOURCE.root / name, root / name)
    shutil.copy(SOURCE.root / "helpers.py", root)
    (root / KEYS).mkdir(parents=True)
    (root / SOLUTIONS).mkdir()
    ids = {*map(get_lecture_id, SOURCE.list_notebooks(LECTURES)[:lecture_count])}
    for path in list_files(SOURCE.root / LECTURES):
        for chapter in (
            range(2, 2 + chapter_count) if get_lecture_id(path) in ids else []
        ):
            # Chapter numbers occur in file names, links and task ids.
            pattern = re.compile(r"\b2(?=\.\d+(-[a-z]|\.\d+\\?\"|\.json))")
            name = pattern.sub(str(chapter), SOURCE.get_name(path))
            text = pattern.sub(str(chapter), path.read_text("utf-8"))
            (root / name).write_text(text, "utf-8")
    return CourseLayout(root)


def measure_module(course: CourseLayout, *arguments: str | Path) -> Measurement:
    environment = os.environ | {"COURSE_CACHE": str(course.root.parent / "cache")}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)],
        cwd=course.root,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, process.args)
    return Measurement(time.perf_counter() - start, usage.ru_maxrss / 1024)


def report_command(course: CourseLayout, command: str) -> None:
    shutil.rmtree(course.root.parent / "cache", ignore_errors=True)
    arguments = [PACKAGE.name, command, *COMMANDS[command]]
    lectures = course.list_notebooks(LECTURES)
    if command == "refresh":  # a renumbered sheet would count as someone's work
        for path in course.list_notebooks(SHEETS):
            path.unlink()
    rows = {command: (full := measure_module(course, *arguments))}
    if command in ("slides", "site"):
        changes = {"all lectures": lectures, "one lecture": lectures[1:2], "none": []}
        for name, paths in changes.items():
            for path in paths:
                path.write_bytes(path.read_bytes().replace(b'"# ', b'"# New ', 1))
            rows[f"{command}, {name} changed"] = measure_module(course, *arguments)
    if command == "slides":
        metadata = {"slideshow": {"slide_type": "slide"}}
        notebook = v4.new_notebook(
            cells=[v4.new_markdown_cell("$x$", metadata=metadata)]
        )
        write(notebook, path := course.root.parent / "single.ipynb")
        rows["slides, a single slide"] = measure_module(course, *arguments, path)
    if command in BASELINES and len(lectures) < 20:
        options, directories = BASELINES[command]
        paths = course.list_notebooks(*directories)
        rows["nbconvert"] = measure_module(course, "nbconvert", *options, *paths)
    for name, (seconds, megabytes) in rows.items():
        cells = [f"{seconds:.1f}", f"{seconds / full.seconds:.2f}", f"{megabytes:.0f}"]
        print("", name, len(lectures), *cells, "", sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", choices=COMMANDS)
    parser.add_argument("--chapters", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--lectures", type=int, default=13, help="in each chapter")
    arguments = parser.parse_args()
    # Every user's second run finds compiled bytecode, so the commands may write it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(" | Command | Lectures | Seconds | Ratio | Peak MB |\n |---|---|---|---|---|")
    for chapter_count in arguments.chapters:
        with tempfile.TemporaryDirectory() as temporary:
            root = Path(temporary, "course")
            course = create_course(root, chapter_count, arguments.lectures)
            measure_module(course, "compileall", PACKAGE.name)
            for command in arguments.commands or COMMANDS:
                report_command(course, command)


if __name__ == "__main__":
    main()
