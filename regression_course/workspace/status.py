"""`course status`: what students get today, and what comes next."""

import datetime
from collections import defaultdict

from regression_course.layout import (
    LECTURES,
    SHEETS,
    SOLUTIONS,
    CourseLayout,
    get_lecture_id,
    read_source,
)

KINDS = {"lectures": LECTURES, "sheets": SHEETS, "solutions": SOLUTIONS}


def describe_status(course: CourseLayout, today: datetime.date) -> list[str]:
    groups: dict[datetime.date, dict[str, list[str]]] = {today: defaultdict(list)}
    for kind, directory in KINDS.items():
        for path in course.list_notebooks(directory):
            if read_source(path) != "":
                date = max(course.get_release_date(path) or datetime.date.max, today)
                group = groups.setdefault(date, defaultdict(list))
                group[kind].append(get_lecture_id(path))
    headings = {today: f"Students get today, {today}", datetime.date.max: "Withheld"}
    lines = []
    for date, group in sorted(groups.items()):
        lines.append(headings.get(date, f"From {date}") + ":")
        rows = [f"  {kind}: {', '.join(ids)}" for kind, ids in group.items()]
        lines += rows or ["  no notebook"]
    if course.config.solution_dates is None:
        lines.append(
            "There is no release table: the site and the book need --solutions."
        )
    return lines + describe_unpublished_files(course)


def describe_unpublished_files(course: CourseLayout) -> list[str]:
    names = course.list_unpublished_files()
    heading = (
        "Not published (to distribute a file, add it to `include` in course.toml):"
    )
    return [heading, *(f"  {name}" for name in names)] if names else []
