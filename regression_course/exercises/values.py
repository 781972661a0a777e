"""Reading an answer as numbers."""

import numbers
from decimal import Decimal

import numpy as np

from regression_course.exercises.tolerance import Array
from regression_course.translation import translate


class InvalidAnswerError(Exception):
    """The answer cannot be compared. The message tells the student why."""


class BlankAnswerError(Exception):
    """The answer still holds the sheet's `...`."""


def parse_numbers(answer: object) -> Array:
    """A number, list, array, Series or table as floats; one value becomes a scalar."""
    try:
        # As in [model.intercept_, model.coef_].
        if (
            isinstance(answer, list | tuple)
            and min(map(np.ndim, answer), default=1) == 0
        ):
            answer = [
                item for part in answer for item in np.ravel(np.asarray(part, object))
            ]
        items = np.asarray(answer, dtype=object)
    except ValueError as error:
        raise InvalidAnswerError(
            translate("The parts of this answer differ in length.")
        ) from error
    for item in items.flat:
        if item is Ellipsis:
            raise BlankAnswerError
        if isinstance(item, str):
            raise InvalidAnswerError(
                translate("This is text. The task asks for numbers, without quotes.")
            )
        if isinstance(item, bool | np.bool_) and items.ndim == 0:
            raise InvalidAnswerError(
                translate("This is True or False. The task asks for numbers.")
            )
        if callable(item):
            raise InvalidAnswerError(
                translate("This is a function. Call it, with (), to get its value.")
            )
        if isinstance(item, list | tuple) or np.size(item) != 1:
            raise InvalidAnswerError(
                translate("The parts of this answer differ in length.")
            )
        if not isinstance(item, numbers.Real | Decimal | np.bool_ | np.ndarray):
            kind = type(item).__name__
            raise InvalidAnswerError(
                translate(t"This has the type {kind}. The task asks for numbers.")
            )
    try:
        values = np.array([float(np.asarray(item).item()) for item in items.flat])
    except (OverflowError, TypeError, ValueError) as error:
        raise InvalidAnswerError(
            translate(t"This cannot be read as numbers: {error}.")
        ) from error
    if np.isnan(values).any():
        raise InvalidAnswerError(
            translate("This holds NaN. Look for a missing value or for 0 / 0.")
        )
    if np.isinf(values).any():
        raise InvalidAnswerError(
            translate("This holds infinity. Look for a division by 0 or an overflow.")
        )
    return values.reshape(items.shape if values.size != 1 else ())


def describe_shape(shape: tuple[int, ...]) -> str:
    if not shape:
        return translate("one number")
    if len(shape) == 1:
        return translate(t"{shape[0]} numbers")
    if 1 in shape:
        return translate(t"an array of shape {shape}, which .ravel() makes flat")
    return translate(t"an array of shape {shape}")
