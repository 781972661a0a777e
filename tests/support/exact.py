"""Least squares in exact fractions, sharing no code with the course or with numpy."""

import shlex
from fractions import Fraction
from pathlib import Path

NAMES = [
    "mpg",
    "cylinders",
    "displacement",
    "horsepower",
    "weight",
    "acceleration",
    "year",
    "origin",
]
_FILE = Path(__file__).parents[2] / "data" / "auto-mpg" / "auto-mpg.data"
_ROWS = [shlex.split(line) for line in _FILE.read_text("ascii").splitlines()]
CARS = {
    name: [Fraction(row[index]) for row in _ROWS if "?" not in row]
    for index, name in enumerate(NAMES)
}


def compute_dot_product(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def compute_mean(values):
    return Fraction(sum(values)) / len(values)


def compute_covariance(a, b):
    return Fraction(compute_dot_product(a, b)) / len(a) - compute_mean(
        a
    ) * compute_mean(b)


def solve_system(matrix, right):
    """Gauss-Jordan elimination."""
    rows = [
        [*map(Fraction, r), Fraction(v)] for r, v in zip(matrix, right, strict=True)
    ]
    for k in range(len(rows)):
        pivot = next(i for i in range(k, len(rows)) if rows[i][k])
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [value / rows[k][k] for value in rows[k]]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [a - row[k] * b for a, b in zip(row, rows[k], strict=True)]
    return [row[-1] for row in rows]


def fit_least_squares(columns, target):
    """The coefficients (intercept first), the SSE and R² of target on the columns."""
    columns = [[1] * len(target), *columns]
    moments = [compute_dot_product(column, target) for column in columns]
    w = solve_system(
        [[compute_dot_product(a, b) for b in columns] for a in columns], moments
    )
    sse = compute_dot_product(target, target) - compute_dot_product(w, moments)
    r2 = 1 - sse / (len(target) * compute_covariance(target, target))
    return [float(value) for value in w], float(sse), float(r2)
