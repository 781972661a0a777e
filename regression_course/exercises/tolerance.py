"""The one tolerance rule, for `check`, the site, Moodle and the marking key."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regression_course.translation import translate

type Array = NDArray[np.float64]
RELATIVE_TOLERANCE = 0.005  # allows for intermediate results with three digits
MORE_DIGITS = " If you rounded your result, give more digits."
PERCENTAGE = "This looks like a percentage. Give it as a fraction: 0.25 for 25%."


class Interval(NamedTuple):
    """The values that get one verdict. The bounds have the shape of the answer."""

    low: Array
    high: Array
    feedback: str  # empty for the right answer

    def contains(self, values: Array) -> bool:
        if values.shape != self.low.shape:
            return False
        return bool(((self.low <= values) & (values <= self.high)).all())

    def overlaps(self, other: Interval) -> bool:
        if other.low.shape != self.low.shape:
            return False
        return bool(((self.low <= other.high) & (other.low <= self.high)).all())


def compute_interval(value: ArrayLike, feedback: str = "") -> Interval:
    """The value ± 0.5%, or more where that is needed to accept a rounded value.

    Rounded means three significant digits, or two that reach the second decimal.
    """
    centre = np.asarray(value, dtype=float)
    size = np.abs(centre)
    first_decimal = -np.floor(np.log10(np.where(size > 0, size, 1)))
    decimals = np.clip(2, first_decimal + 1, first_decimal + 2)
    radius = np.maximum(RELATIVE_TOLERANCE * size, 0.50001 * 10.0**-decimals)
    # A count that is off by one is wrong, however large it is. The key keeps eight
    # digits, so every larger number in it looks like an integer.
    is_integer = (centre == np.round(centre)) & (size < 1e6)
    radius = np.where(is_integer, np.clip(RELATIVE_TOLERANCE * size, 1e-6, 0.4), radius)
    return Interval(np.asarray(centre - radius), np.asarray(centre + radius), feedback)


def compute_intervals(
    answer: ArrayLike, mistakes: Mapping[str, ArrayLike]
) -> list[Interval]:
    """The answer's interval, then each mistake's. The first that matches decides.

    Where two would overlap, they meet halfway, so a value goes to the nearer one.
    """
    values = [np.asarray(value, dtype=float) for value in (answer, *mistakes.values())]
    widest = list(map(compute_interval, values, ["", *mistakes], strict=True))
    intervals = []
    for value, interval in zip(values, widest, strict=True):
        low, high = interval.low.copy(), interval.high.copy()
        for other_value, other in zip(values, widest, strict=True):
            if other is not interval and interval.overlaps(other):
                widths = interval.high - interval.low + other.high - other.low
                index = np.argmax(np.abs(other_value - value) / widths)
                middle = (value.flat[index] + other_value.flat[index]) / 2
                if middle > value.flat[index]:
                    high.flat[index] = min(high.flat[index], middle)
                elif middle < value.flat[index]:
                    low.flat[index] = max(low.flat[index], middle)
        is_close = interval is not widest[0] and interval.overlaps(widest[0])
        intervals.append(
            Interval(low, high, interval.feedback + translate(MORE_DIGITS) * is_close)
        )
    if (np.abs(values[0]) <= 1).all() and values[0].any():
        intervals.append(
            Interval(widest[0].low * 100, widest[0].high * 100, translate(PERCENTAGE))
        )
    return intervals
