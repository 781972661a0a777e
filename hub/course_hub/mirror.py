"""Remove the clone of the repository that version 0.1 kept in each home."""

import os
import shutil
import subprocess
from pathlib import Path

from regression_course.manifest import remove_file

MIRROR_DIRECTORY = ".course-mirror"


def remove_mirror(home_directory: Path) -> None:
    """Delete its history and its files, except those the student added or modified."""
    mirror = home_directory / MIRROR_DIRECTORY
    if not (mirror / ".git").is_dir():
        return
    try:
        for name in _list_tracked(mirror) - _list_tracked(mirror, "--modified"):
            remove_file(mirror / name)
    finally:
        shutil.rmtree(mirror / ".git")
    if not any(mirror.iterdir()):
        mirror.rmdir()


def _list_tracked(mirror: Path, *options: str) -> set[str]:
    command = ["git", "--git-dir=.git", "ls-files", "-z", *options]
    output = subprocess.check_output(command, cwd=mirror)
    return set(os.fsdecode(output).split("\0")[:-1])
