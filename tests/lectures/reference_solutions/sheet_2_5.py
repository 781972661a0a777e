import numpy as np
from numpy.polynomial import Polynomial
from sklearn.preprocessing import PolynomialFeatures

import helpers
from support import exact
from support.exact import CARS

X, Y = [-2, -1, 0, 1, 2], [3, 5, 10, 13, 9]


def _fit_exactly(x, y, degree):
    """Fractions have no rounding error, so raw powers are safe."""
    columns = [[value**power for value in x] for power in range(1, degree + 1)]
    return exact.fit_least_squares(columns, y)


def _compute_errors(feature, target, degree, seed, size):
    """The training and the validation MSE for `size` training cars."""
    x, y = np.array(CARS[feature]), np.array(CARS[target])
    train, validation = np.split(np.random.default_rng(seed).permutation(392), [size])
    curve = Polynomial(_fit_exactly(x[train], y[train], degree)[0])
    squares = (y.astype(float) - curve(x.astype(float))) ** 2
    return [squares[train].mean(), squares[validation].mean()]


def _select_and_test_degree():
    penguins = helpers.load_penguins()[["flipper_length_mm", "body_mass_g"]].dropna()
    x, y = penguins.to_numpy()[np.random.default_rng(7).permutation(342)].T

    def compute_mse(degree, start, stop):
        curve = Polynomial.fit(x[:start], y[:start], degree)
        return np.mean((y - curve(x))[start:stop] ** 2)

    degree = 1 + np.argmin([compute_mse(d, 200, 270) for d in range(1, 9)])
    return [degree, compute_mse(degree, 270, 342)]


_slope = Polynomial([7, 5, -2]).deriv()
_line, _degree_8 = (_compute_errors("displacement", "weight", d, 3, 25) for d in (1, 8))
_is_overfitted = _degree_8[0] < _line[0] and _degree_8[1] > _line[1]

ANSWERS = {
    "2.5.1": _fit_exactly(X, Y, 2)[0],
    "2.5.2": [_slope(3), *_slope.roots()],
    "2.5.3": -3 + 0.5 * 10,
    "2.5.4": lambda x, y, degree, new: Polynomial.fit(x, y, degree)(new),
    "2.5.5": _compute_errors("weight", "horsepower", 4, 2, 40),
    "2.5.6": PolynomialFeatures(3, include_bias=False).fit_transform([[1] * 4]).size,
    "2.5.7": "a" if _is_overfitted else "b",
    "2.5.8": "b",
    "2.5.9": _fit_exactly(CARS["displacement"], CARS["acceleration"], 10)[2],
    "2.5.10": _select_and_test_degree(),
}
