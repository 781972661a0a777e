from fractions import Fraction

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.utils import gen_batches

from support import exact
from support.exact import CARS

X, Y = [0, 1, 2, 3, 4], [2, 3, 3, 5, 7]


def _run_descent(rows, y, start, eta, iteration_count):
    """Descent without the gradient's formula: a central difference is exact here."""

    def compute_mse(w):
        pairs = zip(rows, y, strict=True)
        return sum(
            (target - exact.compute_dot_product(row, w)) ** 2 for row, target in pairs
        ) / len(y)

    w = np.array([Fraction(value) for value in start])
    for _ in range(iteration_count):
        gradient = [
            (compute_mse(w + d) - compute_mse(w - d)) / 2
            for d in np.eye(len(w), dtype=object)
        ]
        w = w - Fraction(eta) * np.array(gradient)
    return w


def _compute_limit_and_kappa(x):
    """The eigenvalues of a 2 by 2 matrix follow from its trace and determinant."""
    half_trace, determinant = (
        1 + exact.compute_dot_product(x, x) / len(x),
        4 * exact.compute_covariance(x, x),
    )
    lambda_max = half_trace + (half_trace**2 - determinant) ** 0.5
    return [2 / lambda_max, lambda_max**2 / determinant]


def _unscale_parameters(v, means, stds):
    """Refit the standardised model's predictions on the raw features."""
    z = np.vstack([np.zeros(len(means)), np.eye(len(means))])
    model = LinearRegression().fit(means + z * stds, v[0] + z @ v[1:])
    return [model.intercept_, *model.coef_]


# Two standardised features with the correlation r have the eigenvalues 2 ± 2r.
_lambda_max = (
    2 + 2 * exact.fit_least_squares([CARS["displacement"]], CARS["weight"])[2] ** 0.5
)
_ranges = {"a": (0.4, 0.55), "b": (1.8, 2.5), "c": (3.6, 5), "d": (5, 100)}
(_range,) = [key for key, (low, high) in _ranges.items() if low < _lambda_max < high]

ANSWERS = {
    "2.4.1": _run_descent([[1, x] for x in X], Y, [1, 1], "0.1", 1),
    "2.4.2": _run_descent([[1]] * 5, Y, [12], "0.75", 3)[0],
    "2.4.3": 5 * len([*gen_batches(1000, 64)]),
    "2.4.4": _run_descent,
    "2.4.5": _compute_limit_and_kappa(CARS["acceleration"]),
    "2.4.6": _unscale_parameters,
    "2.4.7": _range,
    "2.4.8": "d",
    "2.4.9": exact.fit_least_squares([CARS["year"]], CARS["weight"])[0][1],
}
