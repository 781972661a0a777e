from fractions import Fraction

from sklearn.linear_model import LinearRegression

import helpers
from support import exact
from support.exact import CARS

X1, X2, Y = [-2, -1, 0, 1, 2], [-1, -1, 0, 1, 1], [6, 5, 9, 11, 14]
COLUMNS = [[1] * 5, X1, X2]


def _compute_loss(w0, w1, w2):
    rows = zip(X1, X2, Y, strict=True)
    return sum((y - w0 - w1 * a - w2 * b) ** 2 for a, b, y in rows)


def _fit_cars(target, *features):
    return exact.fit_least_squares([CARS[name] for name in features], CARS[target])


def _is_dependent(column):
    existing_columns = [CARS["weight"], CARS["displacement"], CARS["year"]]
    return exact.fit_least_squares(existing_columns, column)[1] == 0


_is_positive = tuple(
    _fit_cars("acceleration", *features)[0][1] > 0
    for features in (["weight"], ["weight", "horsepower"])
)
_signs = {
    (False, False): "a",
    (True, False): "b",
    (True, True): "c",
    (False, True): "d",
}
_weights_and_engines = zip(CARS["weight"], CARS["displacement"], strict=True)
_candidates = {
    "a": [85 - year for year in CARS["year"]],
    "b": [Fraction(float(w / d)) for w, d in _weights_and_engines],
    "c": CARS["cylinders"],
    "d": [year**2 for year in CARS["year"]],
}
(_dependent,) = [key for key, column in _candidates.items() if _is_dependent(column)]
_time = _fit_cars("acceleration", "displacement", "weight")[0]
_, _rss, _r2 = exact.fit_least_squares([X1, X2], Y)
_tss = len(Y) * exact.compute_covariance(Y, Y)
_bill, _flipper, _mass = (
    list(map(Fraction, helpers.load_penguins()[name].dropna()))
    for name in ("bill_length_mm", "flipper_length_mm", "body_mass_g")
)
_simple_slope = exact.fit_least_squares([_bill], _mass)[0][1]
_coefficient = exact.fit_least_squares([_bill, _flipper], _mass)[0][1]

ANSWERS = {
    "2.2.1": [[exact.compute_dot_product(a, b) for b in COLUMNS] for a in COLUMNS],
    # A central difference is exact for a quadratic loss.
    "2.2.2": [
        Fraction(
            _compute_loss(8 + a, 1 + b, 1 + c) - _compute_loss(8 - a, 1 - b, 1 - c), 2
        )
        for a, b, c in [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    ],
    "2.2.3": exact.fit_least_squares([X1, X2], Y)[0],
    "2.2.4": lambda a, b, new: LinearRegression().fit(a, b).predict(new),
    "2.2.5": 3 * _fit_cars("horsepower", "displacement", "acceleration")[0][2],
    "2.2.6": 1 / (1 - _fit_cars("weight", "horsepower", "acceleration")[2]),
    "2.2.7": _signs[_is_positive],
    "2.2.8": _dependent,
    "2.2.9": [
        exact.compute_dot_product(_time, [1, 140, lb]) for lb in (2550, 2650, 2750)
    ],
    "2.2.10": [_tss, _r2 * _tss, _rss],
    "2.2.11": [_coefficient, _simple_slope - _coefficient],
}
