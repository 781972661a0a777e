"""The contours of a squared-error loss with two parameters, which are ellipses."""

import numpy as np
from numpy.typing import ArrayLike

from regression_course.explorers.spec import Array, Spec, bind_signal, build_table


def compute_unit_ellipse(X: Array) -> Array:
    """Steps from the best parameters that raise the SSE by 1: a row for each axis."""
    angles = np.linspace(0, 2 * np.pi, 61)
    circle = np.array([np.cos(angles), np.sin(angles)])
    return np.linalg.solve(np.linalg.cholesky(X.T @ X).T, circle).astype(float)


def build_contour_table(X: Array, y: Array, rises: ArrayLike) -> Spec:
    """The table `contours`: where the SSE lies by each of `rises` above its minimum."""
    best = np.linalg.lstsq(X, y)[0]
    rings = (
        best[:, None, None]
        + np.sqrt(np.asarray(rises, float))[:, None] * compute_unit_ellipse(X)[:, None]
    )
    # A last point that is not drawn lifts the pen between two rings.
    rings = np.concatenate([rings, rings[..., -1:]], axis=-1)
    drawn = np.arange(rings.shape[-1]) < rings.shape[-1] - 1
    return build_table("contours", x=rings[0], y=rings[1], drawn=drawn)


CONTOUR: Spec = {
    "stroke": "#9CA3AF",
    "strokeWidth": 1,
    "defined": bind_signal("datum.drawn > 0"),
}
