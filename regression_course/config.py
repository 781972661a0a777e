"""`course.toml`, validated."""

import datetime
import mimetypes
import tomllib
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from regression_course.errors import CourseError

CONFIG_NAME = "course.toml"
TEXT_KEYS = ("title", "author", "institution", "term", "logo", "language")
type Schedule = dict[str, datetime.date]


@dataclass(frozen=True)
class CourseConfig:
    title: str = ""
    author: str = ""
    institution: str = ""
    term: str = ""
    language: str = ""
    logo: Path | None = None
    include: tuple[str, ...] = ()
    lecture_dates: Schedule | None = None  # None: every lecture is released
    solution_dates: Schedule | None = None  # None: the command's options decide

    @property
    def byline(self) -> list[str]:
        return list(filter(None, [self.author, self.institution, self.term]))


def read_config(root: Path) -> CourseConfig:
    """The configuration of the course in `root`; the defaults if it has no file."""
    path = root / CONFIG_NAME
    if not path.exists():
        return CourseConfig()
    try:
        return _parse_config(tomllib.loads(path.read_text("utf-8-sig")), root)
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not UTF-8. Save it in that encoding.") from error
    except tomllib.TOMLDecodeError as error:
        # The name identifies a no-break space or a typographic quotation mark.
        name = unicodedata.name((error.doc + "\n")[error.pos], "the end of the line")
        line = error.doc.split("\n")[error.lineno - 1]
        raise CourseError(
            f"{path}: {error}: {name.lower()} in {line!r}. Write text in straight "
            "quotes, and a date as 2027-04-13."
        ) from error
    except ValueError as error:
        raise CourseError(f"{path}: {error}") from error


def _parse_config(document: dict[str, Any], root: Path) -> CourseConfig:
    _validate_table(document, "the top level", ("course", "release"))
    course, release = document.get("course", {}), document.get("release", {})
    _validate_table(course, "[course]", (*TEXT_KEYS, "include"))
    _validate_table(release, "[release]", ("lectures", "solutions"))
    texts = {key: course.get(key, "") for key in TEXT_KEYS}
    for key, value in texts.items():
        if not isinstance(value, str):
            raise ValueError(f"course.{key} must be text in quotes, not {value}.")
    include = course.get("include", [])
    if not isinstance(include, list) or not all(map(_is_relative_path, include)):
        raise ValueError(
            "course.include must be a list of paths inside the course, such as "
            f'["handouts/*.pdf"], not {include!r}.'
        )
    if logo := texts.pop("logo"):
        is_image = (mimetypes.guess_file_type(logo)[0] or "").startswith("image/")
        if not (is_image and _is_relative_path(logo) and (root / logo).is_file()):
            raise ValueError(f"course.logo = {logo!r} is no image file in the course.")
    schedules = {name: _parse_schedule(release[name], name) for name in release}
    return CourseConfig(
        **texts,
        logo=root / logo if logo else None,
        include=tuple(include),
        lecture_dates=schedules.get("lectures"),
        solution_dates=schedules.get(
            "solutions", {} if "release" in document else None
        ),
    )


def _validate_table(table: object, name: str, keys: Collection[str]) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, not {table!r}.")
    for key in table.keys() - keys:
        hint = "under [course]" if key in (*TEXT_KEYS, "include") else ", ".join(keys)
        raise ValueError(f"unknown key {key!r} in {name}. Expected: {hint}.")


def _parse_schedule(table: object, name: str) -> Schedule:
    if not isinstance(table, dict):
        raise ValueError(f"[release.{name}] must be a table, not {table!r}.")
    for key, value in table.items():
        if type(value) is not datetime.date:
            raise ValueError(
                f"{key!r} in [release.{name}] has the value {value!r}. Write the "
                'number in quotes and the date without, as in "2.1" = 2027-04-13.'
            )
    return table


def _is_relative_path(value: object) -> bool:
    if not isinstance(value, str):
        return False
    path = PureWindowsPath(value)  # recognises the separators of both systems
    return bool(path.parts) and not path.anchor and ".." not in path.parts
