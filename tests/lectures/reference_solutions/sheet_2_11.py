import numpy as np
from scipy.interpolate import make_lsq_spline
from sklearn.preprocessing import SplineTransformer

import helpers
from support import exact


def _fit_spline(x, y, knots, degree):
    """SciPy's least-squares spline, which uses B-splines with repeated end knots."""
    order = np.argsort(x)
    padded = np.r_[[min(x)] * (degree + 1), knots, [max(x)] * (degree + 1)]
    return make_lsq_spline(x[order], y[order], padded, k=degree)


def _fit_first_differences(X, y, alpha):
    """Ordinary least squares with one extra row for each difference."""
    count = X.shape[1]
    rows = np.eye(count - 1, count, k=1) - np.eye(count - 1, count)
    return np.linalg.lstsq(np.r_[X, alpha**0.5 * rows], np.r_[y, [0] * len(rows)])[0]


def _predict_linear_spline(x):
    return 4 + 3 * x - 5 * max(x - 2, 0) + 1.5 * max(x - 6, 0) + 2 * max(x - 9, 0)


def _count_columns(**options):
    return SplineTransformer(**options).fit([[0], [1]]).n_features_out_


def _compute_gentoo_mse():
    penguins = helpers.load_penguins().dropna(subset="body_mass_g")
    penguins = penguins.iloc[np.random.default_rng(0).permutation(342)]
    x, y = penguins[["flipper_length_mm", "body_mass_g"]].to_numpy().T
    knots = np.linspace(x[:171].min(), x[:171].max(), 4)
    spline = _fit_spline(x[:171], y[:171], knots[1:-1], 3)
    errors = y - spline(x.clip(knots[0], knots[-1]))
    return np.mean(errors[171:][penguins["species"].iloc[171:] == "Gentoo"] ** 2)


_steps = [[int(x >= knot) for x in range(1, 8)] for knot in (3, 6)]
_engel = _fit_spline(
    *helpers.load_engel()[["income", "foodexp"]].to_numpy().T, [1000], 1
)
_cv_errors = {"a": 27.4, "b": 26.0, "c": 27.1, "d": 29.5}
_columns = SplineTransformer().fit([[0], [25]]).transform([[25], [35]])

ANSWERS = {
    "2.11.1": exact.fit_least_squares(_steps, [2, 4, 8, 9, 13, 5, 7])[0],
    "2.11.2": [
        _predict_linear_spline(8),
        _predict_linear_spline(8) - _predict_linear_spline(7),
    ],
    "2.11.3": [
        _count_columns(n_knots=8),
        _count_columns(n_knots=6, include_bias=False),
    ],
    "2.11.4": 2 * sum(np.convolve([1, 3, 4, 8, 9], [1, -2, 1], "valid") ** 2),
    "2.11.5": [12 + 2.5 - 2, (12 - 1 + 1.5) - (12 + 2.5 + 1.5)],
    "2.11.6": lambda x, y, knots, degree, new: _fit_spline(x, y, knots, degree)(new),
    "2.11.7": _engel([500, 2000], nu=1),
    "2.11.8": _fit_first_differences,
    "2.11.9": max(key for key, error in _cv_errors.items() if error <= 26.0 + 1.5),
    "2.11.10": "a" if np.allclose(*_columns) else "b",
    "2.11.11": _compute_gentoo_mse(),
}
