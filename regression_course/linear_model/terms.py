"""Encode a feature as columns of the design matrix: powers or dummy variables."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regression_course.linear_model.selection import (
    Floats,
    convert_to_floats,
    quote_names,
)
from regression_course.translation import translate

MAX_LEVELS = 500


class Powers:
    """A numerical feature as orthogonal polynomials, by the three-term recurrence.

    Raw powers are nearly collinear, which loses digits.
    """

    def __init__(self, name: str, values: Floats, degree: int):
        self.name, self.degree = name, degree
        self.labels = [name, *(f"{name}^{k}" for k in range(2, degree + 1))]
        self.centre = float(values.mean())
        self.steps = [(0.0, float(np.ptp(values)))]  # each power's shift and scale
        if degree > 1:
            x, self.steps = values - self.centre, []
            previous, power, scale = np.zeros_like(x), np.ones_like(x), 0.0
            for _ in range(degree):
                shift = float(np.mean(x * power**2))
                raised = (x - shift) * power - scale * previous
                scale = float(np.sqrt(np.mean(raised**2)))
                previous, power = power, raised / scale
                self.steps.append((shift, scale))

    def build_columns(self, x: Any) -> list[Any]:
        """`x` is an array, or a Polynomial to obtain the formulas."""
        x = x - self.centre
        shift, scale = self.steps[0]
        powers = [1.0, (x - shift if shift else x) * (1 / scale)]
        for shift, next_scale in self.steps[1:]:
            powers.append(((x - shift) * powers[-1] - scale * powers[-2]) / next_scale)
            scale = next_scale
        return powers[1:]

    def build_raw_columns(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        return [values**k for k in range(1, self.degree + 1)]

    def compute_raw_basis(self) -> Floats:
        """Column k holds the coefficients of 1, x, x², ... in polynomial k."""
        formulas = self.build_columns(np.polynomial.Polynomial([0, 1]))
        size = self.degree + 1
        return np.array([np.pad(f.coef, (0, size - len(f))) for f in formulas]).T

    def encode_column(self, column: pd.Series[Any]) -> Floats:
        return convert_to_floats(column)


@dataclass
class Dummies:
    """A categorical feature. The first level is the reference and has no column."""

    name: str
    levels: list[Any]

    @property
    def labels(self) -> list[str]:
        return [f"{self.name} = {level}" for level in self.levels[1:]]

    def build_columns(self, codes: NDArray[Any]) -> list[NDArray[Any]]:
        return [codes == code for code in range(1, len(self.levels))]

    def build_raw_columns(self, codes: NDArray[Any]) -> list[NDArray[Any]]:
        return [c.astype(int).astype(object) for c in self.build_columns(codes)]

    def compute_raw_basis(self) -> Floats:
        return np.eye(len(self.levels))[:, 1:]

    def encode_column(self, column: pd.Series[Any]) -> Floats:
        """Return the index of each row's level, or NaN if it is missing."""
        codes, values = pd.factorize(column)
        keys = [_normalise_level(level) for level in self.levels]
        known = {key: code for code, key in enumerate(keys) if keys.count(key) == 1}
        known |= {level: code for code, level in enumerate(self.levels)}
        indices = [known.get(v, known.get(_normalise_level(v))) for v in values]
        if None in indices:
            name, level = self.name, values[indices.index(None)]
            levels = quote_names(self.levels)
            raise ValueError(
                translate(
                    t"Column {name!r} holds the unknown level {level!r}. The model's "
                    t"levels are {levels}."
                )
            )
        return np.array([*indices, np.nan])[codes]


type Term = Powers | Dummies


def build_term(column: pd.Series[Any], degree: int) -> tuple[Term, NDArray[Any]]:
    """Return the term for a column without missing values, and its encoded values."""
    name = str(column.name)
    if pd.api.types.infer_dtype(column).startswith(("date", "time", "period")):
        raise ValueError(
            translate(
                t"Column {name!r} holds dates or times. Convert them to numbers, such "
                t"as the days since the first date."
            )
        )
    if (count := count_distinct(column, max(degree, 2) + 1)) == 1:
        raise ValueError(
            translate(
                t"Column {name!r} has the same value in every complete row, so it is "
                t"collinear with the intercept. Remove it from features."
            )
        )
    if not pd.api.types.is_numeric_dtype(column):
        return _build_dummies(column)
    if 2 < count <= degree:
        raise ValueError(
            translate(
                t"Column {name!r} has only {count} distinct values, so its powers are "
                t"collinear. Choose a degree below {count}."
            )
        )
    values = convert_to_floats(column)
    return Powers(name, values, degree if count > 2 else 1), values


def count_distinct(column: pd.Series[Any], limit: int) -> int:
    """Return the number of distinct values, which is exact below `limit`."""
    count = column.iloc[:1000].nunique()
    return count if count >= limit else column.nunique()


def _build_dummies(column: pd.Series[Any]) -> tuple[Dummies, NDArray[Any]]:
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    codes, values = pd.factorize(column, sort=is_categorical)
    levels, order = values.tolist(), list(range(count := len(values)))
    if not is_categorical:
        numbers = pd.to_numeric(np.array(levels[:1000], object), errors="coerce")
        if 0 < 2 * pd.isna(numbers).sum() < len(numbers):
            convert_to_floats(column)  # raises, and names the word among the numbers
        order.sort(key=lambda code: (_normalise_level(levels[code]), str(levels[code])))
    if count == len(column) or count > min(max(len(column) / 2, 5), MAX_LEVELS):
        name, row_count, level = column.name, len(column), levels[0]
        raise ValueError(
            translate(
                t"Column {name!r} has {count:,} distinct values in {row_count:,} rows, "
                t"such as {level!r}: too many for a categorical feature. Remove it "
                t"from features, or derive numbers or a few groups from it."
            )
        )
    term = Dummies(str(column.name), [levels[code] for code in order])
    return term, np.argsort(order).astype(np.int16)[codes]


def _normalise_level(level: object) -> str:
    return unicodedata.normalize("NFC", str(level)).strip().lower()
