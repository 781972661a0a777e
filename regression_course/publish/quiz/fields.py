"""A task as the fields that a student fills in, each with its graded alternatives."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from regression_course.errors import CourseError
from regression_course.exercises.tasks import AmbiguousTaskError
from regression_course.exercises.tolerance import PERCENTAGE, compute_intervals
from regression_course.exercises.verdict import Task, get_labels
from regression_course.translation import translate

SELECTION_RULE = (
    "Each right option earns an equal share. With any wrong option this task counts "
    "0 points"
)


class Alternative(NamedTuple):
    value: float | str  # a number, or an option's letter
    feedback: str  # empty if it is right
    tolerance: float = 0

    @property
    def text(self) -> str:
        """As it can be pasted into a field."""
        return self.value if isinstance(self.value, str) else f"{self.value:.6g}"


@dataclass
class Field:
    kind: Literal["number", "choice", "selection"]
    label: str
    points: int
    alternatives: list[Alternative]  # numbers: the right one first

    @property
    def answer(self) -> str:
        return ", ".join(
            option.text for option in self.alternatives if not option.feedback
        )

    @property
    def points_text(self) -> str:
        return (
            translate("1 point")
            if self.points == 1
            else translate(t"{self.points} points")
        )


def build_fields(task: Task) -> list[Field]:
    """Raises AmbiguousTaskError if a mistake has no field that identifies it."""
    if "inputs" in task or np.ndim(task["answer"]) > 1:
        raise CourseError(
            f"Task {task['id']} must ask for letters or a list of numbers."
        )
    if isinstance(task["answer"], str):
        options = [Alternative(letter, "") for letter in task["answer"]]
        options += [
            Alternative(letter, why) for why, letter in task["mistakes"].items()
        ]
        kind: Literal["choice", "selection"] = (
            "selection" if task.get("multiple") else "choice"
        )
        return [
            Field(kind, translate("Answer"), task.get("points", 1), sorted(options))
        ]
    count = int(np.size(task["answer"]))
    points, remainder = divmod(task.get("points", count), count)
    if remainder or any(np.size(value) != count for value in task["mistakes"].values()):
        raise CourseError(
            f"Task {task['id']} asks for {count} numbers. Each mistake needs as many, "
            f"and points must be a multiple of {count}."
        )
    fields = [
        Field("number", label, points, _list_alternatives(task, index))
        for index, label in enumerate(get_labels(task))
    ]
    identified = {option.feedback for field in fields for option in field.alternatives}
    for reason in task["mistakes"].keys() - identified:
        raise AmbiguousTaskError(
            f"Task {task['id']}: {reason!r} is too near another value."
        )
    return fields


def _list_alternatives(task: Task, index: int) -> list[Alternative]:
    """The answer, and the mistakes whose interval overlaps no other in this field."""
    values = {"": task["answer"], **task["mistakes"]}
    values = {reason: np.ravel(value)[index] for reason, value in values.items()}
    intervals = {
        reason: compute_intervals(value, {}) for reason, value in values.items()
    }
    candidates = {reason: found[0] for reason, found in intervals.items()}
    alternatives = [
        Alternative(
            float(values[reason]), reason, float(interval.high - interval.low) / 2
        )
        for reason, interval in candidates.items()
        if not reason or sum(map(interval.overlaps, candidates.values())) == 1
    ]
    for interval in intervals[""][1:] if np.size(task["answer"]) == 1 else []:
        radius = float(interval.high - interval.low) / 2
        alternatives.append(
            Alternative(float(interval.low) + radius, translate(PERCENTAGE), radius)
        )
    return alternatives
