"""Where a course's files are, their order, and which of them students get."""

import datetime
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from regression_course.config import CONFIG_NAME, CourseConfig, Schedule, read_config
from regression_course.errors import CourseError

PACKAGE = Path(__file__).resolve().parent
LECTURES = "notebooks"
SHEETS = "notebooks/exercises"
KEYS = "notebooks/exercises/key"
SOLUTIONS = "notebooks/solutions"
ASSIGNMENTS = "notebooks/assignments"
TRANSLATIONS = "translations"  # never distributed, since it holds the solutions
QUIZ_MANIFEST_PREFIX = ".course-quiz-"  # marks a directory that holds answers
BACKUPS = "replaced"
OVERVIEW = "notebooks/2.0-overview.ipynb"
MIGRATIONS = "regression_course/migrations.toml"
CONTENT_DIRECTORIES = (LECTURES, "data", PACKAGE.name)
ALWAYS_DISTRIBUTED = (
    "helpers.py",
    "data",
    "notebooks/rise.css",
    "environment.yml",
    "requirements.txt",
    "LICENSE",
)
# The authors' tools, and the content that a wheel carries.
PRIVATE_SUBPACKAGES = ("publish", "course")
IMAGE_REFERENCE = re.compile(
    r"""[("'<]([^("'<>\n]+?\.(?:png|jpe?g|gif|svg|webp))""", re.IGNORECASE
)
CHECKED_TASK = re.compile(r"""\bcheck\(\s*["']((\d+\.\d+)\.\d+)["']""")


@dataclass(frozen=True)
class CourseLayout:
    """A clone, a copy, or the content of the installed wheel."""

    root: Path

    @cached_property
    def config(self) -> CourseConfig:
        config = read_config(self.root)
        for name, schedule, paths in [
            ("lectures", config.lecture_dates, self.list_notebooks(LECTURES, SHEETS)),
            ("solutions", config.solution_dates, self.list_notebooks(SOLUTIONS)),
        ]:
            for key in set(schedule or ()) - set(map(get_lecture_id, paths)):
                raise CourseError(
                    f"{self.root / CONFIG_NAME}: {key!r} in [release.{name}] is the "
                    "number of no such notebook."
                )
        return config

    @property
    def is_clone(self) -> bool:
        """Whether this is the project itself, which git updates."""
        return (self.root / PACKAGE.name / "publish").is_dir()

    def get_name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def is_content(self, path: Path) -> bool:
        return any(path.is_relative_to(self.root / n) for n in CONTENT_DIRECTORIES)

    def list_notebooks(self, *directories: str) -> list[Path]:
        """In natural order, without the versions that an update put beside an edit."""
        return [
            path
            for directory in directories
            for path in sorted(
                (self.root / directory).glob("*.ipynb"), key=get_sort_key
            )
            if not path.name.startswith(".") and not path.name.endswith(".new.ipynb")
        ]

    def get_release_date(self, notebook: Path) -> datetime.date | None:
        """The first day on which students get `notebook`; None if they never do."""
        schedules: list[Schedule | None] = [self.config.lecture_dates]
        if notebook.parent == self.root / SOLUTIONS:
            schedules.append(self.config.solution_dates)
        key = get_lecture_id(notebook)
        listed = [schedule for schedule in schedules if schedule is not None]
        if any(key not in schedule for schedule in listed):
            return None
        return max((schedule[key] for schedule in listed), default=datetime.date.min)

    def list_distributed_files(
        self, *, include_solutions: bool = True, today: datetime.date | None = None
    ) -> dict[str, Path]:
        """What students get on `today`, by its name in a copy. Every channel uses this.

        `include_solutions` applies only to a course without a release table.
        """
        directories = [LECTURES, SHEETS]
        if include_solutions or self.config.solution_dates is not None:
            directories.append(SOLUTIONS)
        paths = []
        for notebook in self.list_notebooks(*directories):
            date = self.get_release_date(notebook)
            is_released = date is not None and date <= (today or datetime.date.today())
            if is_released and (source := read_source(notebook)) != "":
                paths += [notebook, *self._list_dependencies(notebook, source or "")]
        for name in ALWAYS_DISTRIBUTED:
            paths += list_files(self.root / name)
        files = {self.get_name(path): path for path in (*paths, *self._list_included())}
        package = (
            PACKAGE if self == get_installed_course() else self.root / PACKAGE.name
        )
        for path in list_files(package):
            module = path.relative_to(package)
            if module.parts[0] not in PRIVATE_SUBPACKAGES:
                files[f"{PACKAGE.name}/{module.as_posix()}"] = path
        return files

    def list_source_files(self) -> dict[str, Path]:
        """What students get under some release table, and the course's settings."""
        files = self.list_distributed_files(today=datetime.date.max)
        paths = list_files(self.root / CONFIG_NAME)
        paths += filter(None, [self.config.logo])
        for notebook in self.list_notebooks(LECTURES, SHEETS, SOLUTIONS):
            is_listed = self.get_name(notebook) in files
            if not is_listed and (source := read_source(notebook)):
                paths += [notebook, *self._list_dependencies(notebook, source)]
        return files | {self.get_name(path): path for path in paths}

    def list_unpublished_files(self) -> list[str]:
        """The files in `notebooks/` that no release date makes students get."""
        known = {*self.list_source_files().values()}
        return [
            self.get_name(path)
            for path in list_files(self.root / LECTURES)
            if path not in known and not path.is_relative_to(self.root / ASSIGNMENTS)
        ]

    def _list_dependencies(self, notebook: Path, source: str) -> Iterator[Path]:
        """The images that a notebook shows and the answer keys that it uses."""
        for sheet_id in sorted({match[2] for match in CHECKED_TASK.finditer(source)}):
            yield from list_files(self.root / KEYS / f"{sheet_id}.json")
        for reference in IMAGE_REFERENCE.findall(source):
            path = Path(os.path.normpath(notebook.parent / unquote(reference)))
            if path.is_relative_to(self.root) and Path(path).is_file():
                yield path

    def _list_included(self) -> Iterator[Path]:
        """No pattern overrides a release date or reaches solutions and assignments."""
        scheduled = [self.root / LECTURES, self.root / SHEETS]
        for pattern in self.config.include:
            for match in sorted(self.root.glob(pattern)):
                for path in list_files(match):
                    parts = path.relative_to(self.root).parts
                    if not (
                        {"solutions", "assignments", BACKUPS, CONFIG_NAME} & {*parts}
                        or parts[0] == TRANSLATIONS
                        or any(part.startswith(".") for part in parts)
                        or path.parent == self.root / KEYS
                        or any(path.parent.glob(f"{QUIZ_MANIFEST_PREFIX}*"))
                        or (path.suffix == ".ipynb" and path.parent in scheduled)
                    ):
                        yield path


def get_installed_course() -> CourseLayout:
    """The content that came with this code: in the wheel, or else beside it."""
    in_wheel = PACKAGE / "course"
    return CourseLayout(in_wheel if in_wheel.is_dir() else PACKAGE.parent)


def find_enclosing_course(path: Path) -> CourseLayout | None:
    """The nearest course that is `path` or contains it."""
    path = path.expanduser().resolve()
    for directory in (path, *path.parents):
        if (directory / "helpers.py").is_file() and (directory / LECTURES).is_dir():
            return CourseLayout(directory)
    return None


def get_lecture_id(notebook: Path) -> str:
    """The number that starts the file name, such as "2.1", or else the whole stem."""
    number = re.match(r"\d+\.\d+(?![\d.])", notebook.stem)
    return number[0] if number else notebook.stem


def get_sort_key(name: str | Path) -> list[str | int]:
    """Natural order: 2.2 precedes 2.10."""
    parts = re.split(r"(\d+)", str(name).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def list_files(path: Path) -> list[Path]:
    """`path` if it is a file, or the files below it, without hidden ones and caches."""
    if not path.is_dir():
        return [path] if path.is_file() else []
    files = []
    for directory, subdirectories, names in path.walk():
        subdirectories[:] = filter(_is_visible, subdirectories)
        files += [directory / name for name in filter(_is_visible, names)]
    return sorted(filter(Path.is_file, files), key=get_sort_key)


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name != "__pycache__"


def read_source(notebook: Path) -> str | None:
    """The text of all cells: "" for an empty notebook, None for a damaged one."""
    try:
        cells = json.loads(notebook.read_bytes() or '{"cells": []}')["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells).strip()
    except ValueError, TypeError, KeyError:
        return None
