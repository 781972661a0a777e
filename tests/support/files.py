"""Directories as dictionaries, and the `course` command as a process."""

import subprocess
import sys

import nbformat

COURSE_COMMAND = [sys.executable, "-m", "regression_course"]


def run_course(*arguments, cwd=None, **options):
    return subprocess.run(
        [*COURSE_COMMAND, *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        text=True,
        check=False,
        **options,
    )


def read_files(directory):
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        (directory / name).write_bytes(content.encode() if is_text else content)


def save_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), path)
    return path
