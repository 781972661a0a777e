from itertools import combinations_with_replacement

import numpy as np
from sklearn.linear_model import Lasso, Ridge, lars_path
from sklearn.model_selection import KFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from support import exact
from support.exact import CARS

X, Y = [[-1.5], [-0.5], [0], [0.5], [1.5]], [16, 13, 8, 9, 4]
FEATURES = ["cylinders", "displacement", "horsepower", "weight", "year"]
_raw = np.array([CARS[name] for name in FEATURES], float).T
_seconds = np.array(CARS["acceleration"], float)


def _compute_net_loss(residuals, w, alpha, gamma):
    lasso, ridge = np.linalg.norm(w, 1), np.linalg.norm(w, 2) ** 2 / 2
    half_mse = exact.compute_dot_product(residuals, residuals) / (2 * len(residuals))
    return half_mse + alpha * np.interp(gamma, [0, 1], [ridge, lasso])


def _predict_ridge(X, y, X_new, alpha):
    return make_pipeline(StandardScaler(), Ridge(alpha)).fit(X, y).predict(X_new)


def _fit_exact_ridge(names, alpha):
    """Per standard deviation. An unscaled coefficient has the penalty α σ² w²."""
    columns = [CARS[name] for name in names]
    n = len(_seconds)
    matrix = [[n * exact.compute_covariance(a, b) for b in columns] for a in columns]
    variances = [exact.compute_covariance(column, column) for column in columns]
    for j, variance in enumerate(variances):
        matrix[j][j] += alpha * variance
    right = [
        n * exact.compute_covariance(column, CARS["acceleration"]) for column in columns
    ]
    w = exact.solve_system(matrix, right)
    return [w_j * v**0.5 for w_j, v in zip(w, variances, strict=True)]


def _compute_cubic_mse(alpha, train, test):
    """Ridge as least squares, with one additional row for each coefficient."""
    z = (_raw - _raw[train].mean(axis=0)) / _raw[train].std(axis=0)
    terms = [t for d in (1, 2, 3) for t in combinations_with_replacement(range(5), d)]
    P = np.column_stack([z[:, term].prod(axis=1) for term in terms])
    P = P - P[train].mean(axis=0)
    rows = np.vstack([P[train], np.diag(alpha**0.5 * P[train].std(axis=0))])
    centred = _seconds - _seconds[train].mean()
    w = np.linalg.lstsq(rows, np.r_[centred[train], np.zeros(len(terms))])[0]
    return np.mean((centred[test] - P[test] @ w) ** 2)


def _compute_test_rmse():
    train, test = train_test_split(np.arange(392), test_size=0.25, random_state=1)
    folds = list(KFold(6, shuffle=True, random_state=1).split(train))
    best = min(
        [0.02, 0.2, 2, 20, 200],
        key=lambda alpha: sum(
            _compute_cubic_mse(alpha, train[a], train[b]) for a, b in folds
        ),
    )
    return _compute_cubic_mse(best, train, test) ** 0.5


_line = Ridge(3).fit(X, Y)
_nonzero_count = np.count_nonzero(
    Lasso(0.1, tol=1e-8).fit(scale(_raw[:, 1:]), _seconds).coef_
)
_ratio = _fit_exact_ridge(["weight"] * 2, 100)[0] / _fit_exact_ridge(["weight"], 100)[0]

ANSWERS = {
    "2.8.1": [_line.intercept_, _line.coef_[0]],
    "2.8.2": [Lasso(alpha).fit(X, Y).coef_[0] for alpha in (1, 6)],
    "2.8.3": _compute_net_loss,
    "2.8.4": _predict_ridge,
    "2.8.5": lars_path(scale(_raw), _seconds - _seconds.mean(), method="lasso")[0][0],
    "2.8.6": _compute_test_rmse(),
    "2.8.7": "b" if _nonzero_count == 2 else None,
    "2.8.8": "c" if 0.5 < _ratio < 1 else None,
    "2.8.9": _fit_exact_ridge(FEATURES, 200)[FEATURES.index("horsepower")],
    "2.8.10": "a",
    # The lowest MSE plus its standard error is 10.0 + 1.0.
    "2.8.11": next(a for a, mse in [(5, 16.0), (2, 11.4), (0.5, 10.7)] if mse <= 11),
}
