from fractions import Fraction

from sklearn.metrics import r2_score

import helpers
from support import exact
from support.exact import CARS

X, Y = [1, 2, 4, 5, 8], [3, 6, 5, 9, 12]


def _compute_correlation(a, b):
    return (
        exact.compute_covariance(a, b)
        / (exact.compute_covariance(a, a) * exact.compute_covariance(b, b)) ** 0.5
    )


_w0, _w1 = exact.fit_least_squares([CARS["displacement"]], CARS["weight"])[0]
_weight_and_time = _compute_correlation(CARS["weight"], CARS["acceleration"])
_options = {"a": -0.9, "b": -0.4, "c": 0, "d": 0.4}

_households = sorted(
    tuple(map(Fraction, row))
    for row in helpers.load_engel()[["income", "foodexp"]].to_numpy()
)


def _compute_slope(rows):
    x, y = zip(*rows, strict=True)
    return exact.fit_least_squares([x], y)[0][1]


def _search_constant(exponent):
    """The multiple of 0.1 that minimises the sum of |residual| ** exponent."""
    return min(
        (Fraction(tenths, 10) for tenths in range(600)),
        key=lambda c: sum(abs(y - c) ** exponent for y in [3, 6, 5, 9, 52]),
    )


ANSWERS = {
    "2.1.1": exact.compute_covariance(X, X),
    "2.1.2": exact.fit_least_squares([X], Y)[0],
    "2.1.3": sum(Fraction(y - 1 - 2 * x) ** 2 for x, y in zip(X, Y, strict=True)),
    "2.1.4": r2_score,
    "2.1.5": _w0 + 300 * _w1,
    "2.1.6": min(_options, key=lambda key: abs(_options[key] - _weight_and_time)),
    "2.1.7": "c",
    "2.1.8": exact.fit_least_squares([CARS["displacement"]], CARS["acceleration"])[1],
    "2.1.9": [_compute_slope(_households), _compute_slope(_households[:-1])],
    "2.1.10": [_search_constant(2), _search_constant(1)],
}
