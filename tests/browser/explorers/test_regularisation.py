"""What `explorers.regularisation` draws in a browser, compared with numpy."""

import itertools

import numpy as np
from numpy.testing import assert_allclose

from support.explorers import (
    SIX,
    assert_shown,
    n,
    parse_numbers,
    standardise_columns,
    y,
)


def fit_ridge(X, alpha):
    """Least squares on X augmented by the rows of sqrt(alpha) times the identity."""
    m = X.shape[1]
    rows = np.vstack([X, np.sqrt(alpha) * np.eye(m)])
    return np.linalg.lstsq(rows, np.append(y - y.mean(), np.zeros(m)))[0]


def fit_lasso(X, alpha):
    """Try every pattern of signs: for a fixed one, the optimum has a closed form."""
    centred, candidates = y - y.mean(), []
    for signs in map(np.array, itertools.product([-1, 0, 1], repeat=X.shape[1])):
        w, active = np.zeros(len(signs)), X[:, signs != 0]
        right_side = active.T @ centred - n * alpha * signs[signs != 0]
        w[signs != 0] = np.linalg.solve(active.T @ active, right_side)
        candidates.append(w)
    W = np.array(candidates)
    losses = ((centred - W @ X.T) ** 2).mean(axis=1) / 2 + alpha * abs(W).sum(axis=1)
    return W[losses.argmin()]


def test_explore_coefficients(open_explorer):
    explorer, X = open_explorer("explore_coefficients"), standardise_columns(SIX)
    for _ in explorer.iterate_positions():
        for name, method in ("ridge", fit_ridge), ("lasso", fit_lasso):
            w = method(X, explorer.get_slider_value(name))
            assert explorer.get_texts(f"{name}_3") == SIX
            assert_shown(parse_numbers(" ".join(explorer.get_texts(f"{name}_4"))), w, 3)
            assert explorer.get_title_numbers(name) == [sum(w == 0), 6]
            lefts = explorer.get_points(f"{name}_0")[0]
            assert_allclose(lefts, np.minimum(w, 0), atol=0.001)


def test_explore_constraint_regions(open_explorer):
    explorer, X = (
        open_explorer("explore_constraint_regions"),
        standardise_columns(["weight", "year"]),
    )
    for _ in explorer.iterate_positions():
        for name, method, norm in ("ridge", fit_ridge, 2), ("lasso", fit_lasso, 1):
            w = method(X, explorer.get_slider_value(name))
            assert_shown(explorer.get_title_numbers(name), w, 3)
            assert_allclose(explorer.get_points(f"{name}_5")[:, 0], w, atol=0.001)
            sizes = np.linalg.norm(explorer.get_points(f"{name}_2"), norm, axis=0)
            assert_allclose(sizes, np.linalg.norm(w, norm), atol=0.002)
            contour = explorer.get_points(f"{name}_3").T
            losses = ((y - y.mean() - contour @ X.T) ** 2).sum(axis=1)
            assert_allclose(losses, ((y - y.mean() - X @ w) ** 2).sum(), rtol=0.001)
