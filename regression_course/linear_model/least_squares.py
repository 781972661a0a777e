"""Solve least squares in blocks of rows, without storing the design matrix."""

import decimal
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regression_course.linear_model.selection import Floats, quote_names
from regression_course.linear_model.terms import Dummies, Powers, Term
from regression_course.threads import map_in_threads
from regression_course.translation import translate

EPSILON = float(np.finfo(float).eps)
BLOCK_SIZE = 16384  # rows
MAX_DECIMAL_PRODUCTS = 10**7  # a few seconds


@dataclass
class DesignMatrix:
    """A column of ones, followed by the columns of each term."""

    terms: list[Term]
    values: list[NDArray[Any]]

    @property
    def feature_names(self) -> list[str]:
        """The feature of each column after the first."""
        return [term.name for term in self.terms for _ in term.labels]

    def iter_slices(self) -> Iterator[tuple[Term, slice]]:
        start = 1
        for term in self.terms:
            yield term, slice(start, start := start + len(term.labels))

    def select_rows(self, rows: NDArray[Any]) -> DesignMatrix:
        return DesignMatrix(self.terms, [values[rows] for values in self.values])

    @property
    def block_starts(self) -> range:
        return range(0, len(self.values[0]), BLOCK_SIZE)

    def build_block(self, start: int, *extra_columns: Floats) -> Floats:
        rows = slice(start, start + BLOCK_SIZE)
        columns = [np.ones(len(self.values[0][rows]))]
        for term, values in zip(self.terms, self.values, strict=True):
            columns += term.build_columns(values[rows])
        columns += [values[rows] for values in extra_columns]
        return np.array(columns).T

    def iter_blocks(self, *extra_columns: Floats) -> Iterator[Floats]:
        return (self.build_block(start, *extra_columns) for start in self.block_starts)

    def __matmul__(self, weights: Floats) -> Floats:
        return np.concatenate([[], *(block @ weights for block in self.iter_blocks())])

    def compute_raw_basis(self) -> Floats:
        """The matrix that converts weights of these columns to the data's units."""
        matrix = np.eye(1 + len(self.feature_names))
        for term, columns in self.iter_slices():
            basis = term.compute_raw_basis()
            matrix[0, columns], matrix[columns, columns] = basis[0], basis[1:]
        return matrix


def compute_r_factor(design: DesignMatrix, y: Floats) -> Floats:
    """Return R of the QR decomposition of [X y]."""

    def compute_gram(start: int) -> Any:
        block = design.build_block(start, y)
        return np.dot(block.T, block)  # unlike @, it lets other threads run

    grams = map_in_threads(compute_gram, design.block_starts, lambda _: 8 * BLOCK_SIZE)
    gram: Floats = np.sum(grams, axis=0)
    norms = np.sqrt(np.diag(gram))
    # The normal equations are faster, and are used if they lose at most five digits.
    if norms.all() and np.linalg.cond(gram / np.outer(norms, norms)) < 1e5:
        return np.asarray(np.linalg.cholesky(gram).T, float)
    r: Any = np.zeros_like(gram)
    for block in design.iter_blocks(y):
        r = np.linalg.qr(np.vstack([r, block]), mode="r")
    return np.asarray(r, float)


def solve_fold(design: DesignMatrix, y: Floats) -> Floats:
    """Return the weights. A level without rows gets the mean effect of the others."""
    r = compute_r_factor(design, y)
    slopes = np.linalg.lstsq(r[1:, 1:-1], r[1:, -1], rcond=1e-12)[0]
    weights = np.append((r[0, -1] - r[0, 1:-1] @ slopes) / r[0, 0], slopes)
    for (term, columns), codes in zip(design.iter_slices(), design.values, strict=True):
        if isinstance(term, Dummies):
            effects = np.append(0, weights[columns])
            is_present = np.bincount(codes, minlength=len(effects)) > 0
            effects[~is_present] = effects[is_present].mean()
            weights[0] += effects[0]
            weights[columns] = effects[1:] - effects[0]
    return weights


def check_rank(design: DesignMatrix, r: Floats) -> tuple[float, list[str]]:
    """Return the condition number, and the features that are closest to collinear."""
    _, singular_values, directions = np.linalg.svd(r / np.linalg.norm(r, axis=0))
    noise = np.full(len(r), 50 * EPSILON)
    for term, columns in design.iter_slices():
        if isinstance(term, Powers):  # far from zero, its variation has fewer digits
            noise[columns] *= 1 + abs(term.centre) / term.steps[0][1]
    is_singular = singular_values < np.abs(directions) @ noise

    def find_features(rows: Floats, threshold: float) -> list[str]:
        is_involved = np.abs(rows[:, 1:]).max(axis=0) > threshold
        return list(dict.fromkeys(np.array(design.feature_names)[is_involved].tolist()))

    if is_singular.any():
        features = find_features(directions[is_singular], 1e-7)
        names = quote_names(features)
        raise ValueError(
            translate(
                t"The columns {names} are collinear: one can be computed from "
                t"the others, so their coefficients are not unique. Remove one of them."
            )
            if len(features) > 1
            else translate(
                t"Most values of column {names} differ too little for this fit. "
                t"Look for an extreme value, or choose a lower degree."
            )
        )
    condition = float(singular_values[0] / singular_values[-1])
    return condition, find_features(directions[-1:], 0.05)


def solve_in_decimals(design: DesignMatrix, y: Floats) -> Floats:
    """Return the raw coefficients, from the normal equations with 300 digits."""
    with decimal.localcontext(prec=300):
        columns = [_convert_to_decimals(np.ones(len(y)))]
        for term, values in zip(design.terms, design.values, strict=True):
            columns += term.build_raw_columns(_convert_to_decimals(values))
        augmented = np.array([*columns, _convert_to_decimals(y)])
        system = augmented[:-1] @ augmented.T + decimal.Decimal(0)
        for k in range(len(system)):  # Gauss-Jordan; XᵀX needs no pivoting
            row = system[k] / system[k, k]
            system -= np.outer(system[:, k], row)
            system[k] = row
    return np.array(system[:, -1], float)


def _convert_to_decimals(values: NDArray[Any]) -> NDArray[Any]:
    """In a column of short decimals, 0.1 is one tenth and not the nearest float."""
    floats = values.tolist()
    texts = [f"{value:.15g}" for value in floats]
    exact = texts if list(map(float, texts)) == floats else floats
    return np.array([decimal.Decimal(value) for value in exact])
