"""`define_task`: how a solution notebook states a task's entry in the answer key."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from regression_course.exercises.tolerance import MORE_DIGITS
from regression_course.exercises.values import parse_numbers
from regression_course.exercises.verdict import (
    Task,
    call_function,
    format_value,
    judge_answer,
)
from regression_course.translation import translate

TASK_TYPE = "application/vnd.regression-course.task+json"


class AmbiguousTaskError(ValueError):
    """A typical mistake gives the value of the answer or of another mistake."""


@dataclass
class TaskDefinition:
    """A task as a cell's output: in words for the reader, as JSON for the key."""

    task: Task

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        task_id = self.task["id"]
        lines = [translate(t"Task {task_id}: what check says to typical mistakes")]
        for reason, wrong in self.task["mistakes"].items():
            lead = "" if "inputs" in self.task else f"{format_value(wrong)}: "
            lines.append(f"- {lead}{reason}")
        return {"text/plain": "\n".join(lines), TASK_TYPE: self.task}


def define_task(
    task_id: str,
    answer: Any,
    mistakes: Mapping[str, Any],
    inputs: Sequence[Sequence[Any]] = (),
    *,
    points: int | None = None,
    labels: Sequence[str] = (),
) -> TaskDefinition:
    """Define a task by its answer and by `{message: mistaken answer}`.

    An answer is numbers, an option's letter, a set of letters, or a function. For a
    set, each mistake is one wrong letter. For a function, `inputs` lists the arguments
    (numbers, text or arrays) of two or more trial calls.
    `labels` names the input field of each value, and `points` is for assignments.
    """
    if not re.fullmatch(r"\d+(\.\d+)*", task_id):
        raise ValueError(f'A task id looks like "2.1.3", not like {task_id!r}.')
    if points is not None and (type(points) is not int or points < 1):
        raise ValueError(f"Task {task_id}: points must be 1 or more, not {points!r}.")
    if not mistakes:
        raise ValueError(f"Task {task_id} needs at least one typical mistake.")
    if callable(answer) and len(inputs) < 2:
        raise ValueError(
            f"Task {task_id} asks for a function: give two or more inputs."
        )
    trial_inputs = [
        [_to_json(argument) for argument in arguments] for arguments in inputs
    ]

    def encode_answer(value: Any) -> Any:
        if isinstance(value, set | frozenset):
            return "".join(sorted(value)).lower()
        if callable(value):
            return [
                _to_json(call_function(value, arguments)) for arguments in trial_inputs
            ]
        return (
            value.lower() if isinstance(value, str) else _to_json(parse_numbers(value))
        )

    wrong = {reason: encode_answer(value) for reason, value in mistakes.items()}
    task = Task(id=task_id, answer=encode_answer(answer), mistakes=wrong)
    if callable(answer):
        task["inputs"] = trial_inputs
    if isinstance(answer, set | frozenset):
        task["multiple"] = True
    if points is not None:
        task["points"] = points
    if labels:
        if len(labels) != np.size(task["answer"]):
            raise ValueError(f"Task {task_id}: labels needs one text for each value.")
        task["labels"] = list(labels)
    for reason, value in [("", answer), *mistakes.items()]:
        feedback = judge_answer(task, value).reason.removesuffix(translate(MORE_DIGITS))
        if feedback != reason or (reason and _is_indistinct(task, wrong[reason])):
            raise AmbiguousTaskError(
                f"Task {task_id}: {reason or 'the right answer'!r} cannot be told from "
                "another of its answers. Choose data on which they differ more."
            )
    return TaskDefinition(task)


def _is_indistinct(task: Task, mistake: Any) -> bool:
    """Whether a numeric mistake agrees with the answer to four digits."""
    if "inputs" in task or isinstance(mistake, str):
        return False
    has_same_shape = np.shape(mistake) == np.shape(task["answer"])
    return (
        has_same_shape
        and np.allclose(mistake, task["answer"], rtol=1e-4, atol=0)
        and not np.array_equal(np.round(mistake), mistake)
    )


def _to_json(value: Any) -> Any:
    """Plain lists and numbers, rounded so that every machine stores the same ones."""
    if np.ndim(value):
        return [_to_json(item) for item in np.asarray(value)]
    item = np.asarray(value).item()
    if not isinstance(item, float):
        return item
    # The odd factor moves round values off the boundary between two roundings.
    return 0.0 if abs(item) < 1e-11 else float(f"{item * (1 + 1.23e-11):.8g}")
