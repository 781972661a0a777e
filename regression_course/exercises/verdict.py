"""Judging one answer against one task of the answer key."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

import numpy as np

from regression_course.exercises.tolerance import (
    MORE_DIGITS,
    Array,
    compute_interval,
    compute_intervals,
)
from regression_course.exercises.values import (
    BlankAnswerError,
    InvalidAnswerError,
    describe_shape,
    parse_numbers,
)
from regression_course.translation import translate

UNKNOWN_MISTAKE = (
    "This is none of the usual mistakes. Compare your steps with the lecture."
)
INCOMPLETE_SELECTION = "These options are right, and at least one more is too."
Status = Literal["right", "not right yet", "not yet attempted"]


class Task(TypedDict):
    """An answer is letters, numbers, or a function's result for each of `inputs`."""

    id: str
    answer: Any
    mistakes: dict[str, Any]  # feedback message: the mistaken answer
    inputs: NotRequired[list[list[Any]]]
    multiple: NotRequired[bool]  # the answer is the letters of all right options
    points: NotRequired[int]  # in an assignment; if absent, 1 for each value
    labels: NotRequired[list[str]]


class Verdict(NamedTuple):
    status: Status
    reason: str = ""


def get_labels(task: Task) -> list[str]:
    """The name of the input field of each number that the task asks for."""
    count = int(np.size(task["answer"]))
    numbered = [translate(t"Value {number}") for number in range(1, count + 1)]
    return task.get("labels", numbered if count > 1 else [translate("Answer")])


def judge_answer(task: Task, answer: object) -> Verdict:
    """Whether the answer is right, and if it is not, the likeliest cause."""
    if answer is None or answer is Ellipsis or (isinstance(answer, str) and not answer):
        return Verdict("not yet attempted")
    try:
        with np.errstate(all="ignore"):
            reason = _diagnose_answer(task, answer)
    except BlankAnswerError:
        return Verdict("not yet attempted")
    except InvalidAnswerError as error:
        reason = str(error)
    return Verdict("not right yet", reason) if reason else Verdict("right")


def _diagnose_answer(task: Task, answer: object) -> str:
    if "inputs" in task:
        return _diagnose_function(task, answer)
    if task.get("multiple"):
        return _diagnose_selection(task, answer)
    if isinstance(task["answer"], str):
        return _diagnose_letter(task, answer)
    return _diagnose_numbers(task, answer)


def _diagnose_letter(task: Task, answer: object) -> str:
    reasons = {letter: reason for reason, letter in task["mistakes"].items()}
    reasons[task["answer"]] = ""
    letter = answer.strip(" ().").lower() if isinstance(answer, str) else None
    options = ", ".join(f'"{option}"' for option in sorted(reasons))
    return reasons.get(
        letter, translate(t"Answer with one letter in quotes: {options}.")
    )


def _diagnose_selection(task: Task, answer: object) -> str:
    reasons = {letter: reason for reason, letter in task["mistakes"].items()}
    parts = answer if isinstance(answer, list | tuple | set | frozenset) else [answer]
    letters = set(re.sub(r"[\s,()]", "", "".join(map(str, parts)).lower()))
    options = sorted({*reasons, *task["answer"]})
    if not letters or not letters <= {*options}:
        letter_list = ", ".join(options)
        return translate(t'Answer with letters from {letter_list}, as in ["a", "b"].')
    if wrong_letters := sorted(letters & reasons.keys()):
        return reasons[wrong_letters[0]]
    return "" if letters == set(task["answer"]) else translate(INCOMPLETE_SELECTION)


def _diagnose_numbers(task: Task, answer: object) -> str:
    given, shape = parse_numbers(answer), np.shape(task["answer"])
    for interval in compute_intervals(task["answer"], task["mistakes"]):
        if interval.contains(given):
            return interval.feedback
    if given.shape != shape:
        typed = isinstance(answer, list | tuple) and set(map(type, answer)) == {int}
        comma = typed and given.size > np.size(task["answer"])
        expected, actual = describe_shape(shape), describe_shape(given.shape)
        hint = translate(" Python writes decimals with a point, as in 1.5.")
        return (
            translate(t"The task asks for {expected}, and this is {actual}.")
            + hint * comma
        )
    if len(shape) == 1:
        if _matches_value(np.sort(given), np.sort(task["answer"])):
            return translate(
                "The values are right, but their order is not the one asked for."
            )
        fits = list(map(_matches_value, given, task["answer"], strict=True))
        if fits.count(False) == 1:
            number, count = fits.index(False) + 1, len(fits)
            return translate(t"Value {number} of {count} alone is wrong.")
    return translate(UNKNOWN_MISTAKE)


def _matches_value(given: Array, expected: Any) -> bool:
    return compute_interval(expected).contains(given)


def _diagnose_function(task: Task, function: object) -> str:
    if not callable(function):
        return translate("The task asks for a function. Pass its name, without ().")
    results = [call_function(function, arguments) for arguments in task["inputs"]]
    # All results as one answer, so that the nearer of two close ones decides.
    candidates = {"": task["answer"], **task["mistakes"]}
    shapes = [result.shape for result in results]
    flattened = {
        reason: np.hstack([np.ravel(value) for value in values])
        for reason, values in candidates.items()
        if reason == "" or list(map(np.shape, values)) == shapes
    }
    if list(map(np.shape, task["answer"])) != shapes:
        flattened[""] = np.array([])
    given = np.hstack([result.ravel() for result in results])
    for interval in compute_intervals(flattened.pop(""), flattened):
        if interval.contains(given):
            return interval.feedback.removesuffix(translate(MORE_DIGITS))
    cases = zip(task["inputs"], results, task["answer"], strict=True)
    arguments, result, expected = min(cases, key=lambda case: _matches_value(*case[1:]))
    call, value = _format_arguments(arguments), format_value(result)
    if result.shape != np.shape(expected):
        shape, actual = describe_shape(np.shape(expected)), describe_shape(result.shape)
        return translate(
            t"Called with {call}, your function should return {shape}, not {actual}."
        )
    return translate(
        t"Called with {call}, your function returns {value}, which is not right. "
        t"Compare it with the formula, and check that it uses no global variable."
    )


def call_function(function: Callable[..., object], arguments: list[Any]) -> Array:
    """The function's result. It gets fresh arrays, so it is free to change them."""
    try:
        result = function(
            *(np.array(a) if isinstance(a, list) else a for a in arguments)
        )
    except (Exception, SystemExit) as error:
        call, cause = _format_arguments(arguments), f"{type(error).__name__}: {error}"
        raise InvalidAnswerError(
            translate(t"Called with {call}, your function stops with {cause}")
        ) from error
    if result is None:
        raise InvalidAnswerError(
            translate("Your function returns nothing. Does it end with `return`?")
        )
    try:
        return parse_numbers(result)
    except InvalidAnswerError as error:
        call = _format_arguments(arguments)
        raise InvalidAnswerError(
            translate(
                t"Called with {call}, your function has an unusable result. {error}"
            )
        ) from error


def _format_arguments(arguments: list[Any]) -> str:
    return f"({', '.join(map(format_value, arguments))})"


def format_value(value: Any) -> str:
    """A short representation of a value, for a message."""
    if np.size(value) > 12:
        return describe_shape(np.shape(value))
    if np.ndim(value):
        return f"[{', '.join(map(format_value, value))}]"
    return f'"{value}"' if isinstance(value, str) else f"{value:z.6g}"
