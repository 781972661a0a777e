"""Figures of lecture 2.4. `iterates` has one row of parameters for each iteration."""

from collections.abc import Callable, Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from regression_course.figures.common import (
    Array,
    add_label,
    get_axes,
    panels,
    plot_loss_contours,
    scatter,
)
from regression_course.figures.style import DATA, INK, MODEL, MUTED, RESIDUAL, SECOND
from regression_course.translation import translate

LossFunction = Callable[[Array], float]
Limits = tuple[float, float]

CURVE_COLORS = [MODEL, SECOND, RESIDUAL, DATA, INK]
CIRCLE_LEVELS = np.arange(3, 30, 4) ** 2
STANDARDISED_AXES = {
    "xlabel": translate("intercept v₀ (mpg)"),
    "ylabel": translate("slope v₁ (mpg per SD)"),
    "aspect": "equal",
}


def _plot_iterates(ax: Axes, points: Array, color: str = MODEL) -> None:
    ax.plot(*points.T, "o-", color=color, linewidth=1.5, markersize=5)


def _plot_parabola(
    ax: Axes, loss: LossFunction, iterates: Array, limits: Limits
) -> Array:
    """Plot a one-parameter loss with the iterates, and return their coordinates."""
    grid = np.linspace(*limits, 60)
    ax.plot(grid, [loss(w) for w in grid[:, None]], color=MUTED)
    points = np.column_stack([iterates[:, 0], [loss(w) for w in iterates]])
    _plot_iterates(ax, points)
    ax.set(xlabel="w₀ (mpg)", ylabel="MSE (mpg²)")
    return points


def _plot_quadratic_contours(
    ax: Axes, hessian: Array, minimum: Array, limits: list[Limits], levels: ArrayLike
) -> None:
    """Plot the contours at which a quadratic loss exceeds its minimum by `levels`."""
    grid = np.stack(np.meshgrid(*(np.linspace(*pair, 120) for pair in limits)), axis=-1)
    excess = ((grid - minimum) @ hessian * (grid - minimum)).sum(axis=-1) / 2
    plot_loss_contours(grid[..., 0], grid[..., 1], excess, levels, ax=ax)
    ax.scatter(minimum[0], minimum[1], marker="*", s=220, color=INK, zorder=3)
    ax.locator_params(nbins=5)


def plot_intercept_descent(
    loss: LossFunction, iterates: Array, *, ax: Axes | None = None
) -> Axes:
    """The iterates on the loss of a model that has only an intercept."""
    ax = get_axes(ax)
    points = _plot_parabola(ax, loss, iterates, (-2, 42))
    for k, (w0, mse) in enumerate(points[:3]):
        add_label(ax, f"k = {k}", w0 + 1, mse + 25, MODEL)
    ax.set(
        title=translate("The steps become shorter as the gradient approaches zero"),
        ylim=0,
    )
    return ax


def plot_learning_rates(loss: LossFunction, runs: Mapping[str, Array]) -> list[Axes]:
    """A panel for the iterates of each named run on a one-parameter loss."""
    title = translate("The learning rate determines whether the iterates converge")
    axes = panels(len(runs), title, sharey=True)
    for ax, (name, iterates) in zip(axes, runs.items(), strict=True):
        start = _plot_parabola(ax, loss, iterates, (-18, 65))[0]
        ax.text(
            start[0] - 1, start[1] - 190, translate("start"), color=MODEL, ha="right"
        )
        ax.title.set_text(name)
        ax.label_outer()
    return axes


def plot_fit_comparison(
    x: Array, y: Array, ols_fitted: Array, fitted: Array, name: str, title: str
) -> Axes:
    """The data, the least-squares line and the fitted values of the model `name`."""
    ax = scatter(x, y, title)
    order = np.argsort(x)
    curves = (translate("OLS line"), ols_fitted, MUTED), (name, fitted, MODEL)
    for text, values, color in curves:
        ax.plot(x[order], values[order], color=color)
        add_label(ax, text, x.max() + 3, values[order[-1]], color)
    ax.set_xlim(right=x.max() + 50)
    return ax


def plot_slow_convergence(
    hessian: Array, minimum: Array, iterates: Array, *, ax: Axes | None = None
) -> Axes:
    """A run on unscaled horsepower, on the contours of its loss."""
    ax = get_axes(ax)
    levels = [10, 50, 150, 300, 600, 1200, 2400]
    _plot_quadratic_contours(ax, hessian, minimum, [(-4, 50), (-0.27, 0.3)], levels)
    last = len(iterates) - 1
    _plot_iterates(ax, np.vstack([iterates[:11], iterates[last]]))
    for k, offset in (0, -0.02), (min(1, last), 0.02), (last, 0.02):
        add_label(ax, f"k = {k}", iterates[k, 0] + 0.8, iterates[k, 1] + offset, MODEL)
    add_label(ax, translate("minimum"), minimum[0] + 1.2, minimum[1] + 0.02)
    ax.set_title(
        translate("Fast progress in the steep direction, slow progress in the flat one")
    )
    return ax


def plot_eigenvectors(hessian: Array, *, ax: Axes | None = None) -> Axes:
    """The contours of a quadratic loss, with an arrow for each eigenvector."""
    ax = get_axes(ax)
    limits, levels = [(-4.5, 4.5), (-2.0, 2.0)], [0.2, 0.8, 1.8, 3.2]
    _plot_quadratic_contours(ax, hessian, np.zeros(2), limits, levels)
    eigenvalues, eigenvectors = np.linalg.eigh(hessian)
    kinds = [translate("flat"), translate("steep")]
    for eigenvalue, vector, kind, color in zip(
        eigenvalues, eigenvectors.T, kinds, [RESIDUAL, MODEL], strict=True
    ):
        # An eigenvector's sign is arbitrary: make the first non-zero entry positive.
        tip = vector / abs(vector).max() * np.sign(vector[0] or vector[1])
        arrow = {"color": color, "width": 2.5, "headwidth": 10}
        ax.annotate("", tip, (0, 0), arrowprops=arrow)
        text = f"u = ({tip[0]:z.3g}, {tip[1]:z.3g}), λ = {eigenvalue:.3g}: {kind}"
        add_label(ax, text.replace("-", "−"), tip[0] + 0.15, tip[1] * 1.15, color)
    ax.set(xlabel=translate("error δ₀"), ylabel=translate("error δ₁"), aspect="equal")
    ax.set_title(translate("The eigenvectors are the axes of the elliptic contours"))
    return ax


def loss_curves(
    curves: Mapping[str, ArrayLike],
    title: str,
    xlabel: str = translate("iteration"),
    ylabel: str = "MSE (mpg²)",
    ax: Axes | None = None,
) -> Axes:
    """Named series of losses, each labelled at its last finite value.

    Released exercise sheets call this function by this name.
    """
    ax = get_axes(ax)
    last = max([1, *(np.size(losses) - 1 for losses in curves.values())])
    for (name, losses), color in zip(curves.items(), cycle(CURVE_COLORS)):
        series = np.asarray(losses, dtype=float)
        # A divergent run overflows, and matplotlib cannot scale an axis that far.
        series = np.where(abs(series) < 1e300, series, np.nan)
        ax.plot(series, color=color, linewidth=2)
        for index in np.flatnonzero(np.isfinite(series))[-1:]:
            add_label(ax, name, index + 0.02 * last, series[index], color)
    ticks = np.asarray(
        MaxNLocator(5, steps=[1, 2, 5], integer=True).tick_values(0, last)
    )
    ax.set(title=title, xlabel=xlabel, ylabel=ylabel)
    ax.set(xticks=ticks[ticks <= last], xlim=(0, last * 1.35))
    return ax


def plot_excess_loss(
    excess: Mapping[str, ArrayLike], title: str, *, ax: Axes | None = None
) -> Axes:
    """The MSE above its minimum after each epoch, on a logarithmic axis."""
    ax = loss_curves(
        excess, title, translate("epoch"), translate("MSE above the minimum (mpg²)"), ax
    )
    ax.set_yscale("log")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    return ax


def plot_standardised_descent(
    hessian: Array, minimum: Array, iterates: Array, *, ax: Axes | None = None
) -> Axes:
    """A run on standardised horsepower, on the contours of its loss."""
    ax = get_axes(ax)
    _plot_quadratic_contours(ax, hessian, minimum, [(-3, 37), (-14, 3)], CIRCLE_LEVELS)
    _plot_iterates(ax, iterates)
    add_label(ax, translate("start"), -1, 1.4, MODEL)
    add_label(ax, translate("minimum"), minimum[0] + 1, minimum[1])
    title = translate("With circular contours, every step points at the minimum")
    ax.set(title=title, **STANDARDISED_AXES)
    return ax


def plot_correlated_descent(
    hessian: Array, minimum: Array, iterates: Array, *, ax: Axes | None = None
) -> Axes:
    """The two slopes during a run on standardised horsepower and weight."""
    ax = get_axes(ax)
    limits, levels = [(-9.0, 3.0), (-7.5, 1.0)], [0.5, 2, 6, 15, 30, 50]
    _plot_quadratic_contours(ax, hessian[1:, 1:], minimum[1:], limits, levels)
    _plot_iterates(ax, iterates[:, 1:])
    add_label(ax, translate("start"), 0.2, 0.2, MODEL)
    add_label(ax, translate("minimum"), minimum[1] + 0.3, minimum[2] - 0.7)
    ax.set_title(
        translate("Correlated features give elliptic contours, even when standardised")
    )
    ax.set_xlabel(translate("slope of horsepower (mpg per SD)"))
    ax.set_ylabel(translate("slope of weight (mpg per SD)"))
    return ax


def plot_minibatch_iterates(
    hessian: Array, minimum: Array, runs: Mapping[str, Array]
) -> list[Axes]:
    """A panel for each named mini-batch run on standardised horsepower."""
    title = translate("Smaller batches give more steps per epoch, and noisier steps")
    axes = panels(len(runs), title, sharey=True)
    limits: list[Limits] = [(-2, 31), (-15, 6)]
    for ax, (name, iterates) in zip(axes, runs.items(), strict=True):
        _plot_quadratic_contours(ax, hessian, minimum, limits, CIRCLE_LEVELS)
        ax.plot(*iterates.T, ".-", color=MODEL, linewidth=1, markersize=4)
        step_count = len(iterates) - 1
        ax.title.set_text(translate(t"{name}: {step_count} steps"))
        add_label(ax, translate("start"), -1, 2, MODEL)
        ax.set(**STANDARDISED_AXES)
        ax.label_outer()
    return axes


def plot_stationary_points(
    x: Array, y: Array, runs: Mapping[str, Array], *, ax: Axes | None = None
) -> Axes:
    """Runs on the MSE of ŷ = a sin(bx), each labelled at its last iterate (a, b)."""
    ax = get_axes(ax)
    a, b = np.linspace(-0.8, 2.6, 69), np.linspace(-0.6, 5, 113)
    sines = np.sin(np.outer(b, x))
    mse = np.mean((y - a[:, None, None] * sines) ** 2, axis=-1)
    levels = np.mean(y**2) * np.array([0.1, 0.4, 0.7, 0.9, 0.97, 1.03, 1.2, 1.6, 2.2])
    ax.contourf(b, a, mse, levels=[0, *levels], cmap="Blues_r", alpha=0.55)
    ax.contour(b, a, mse, levels=levels, colors=MUTED, linewidths=0.6)
    for name, iterates in runs.items():
        ax.plot(iterates[:, 1], iterates[:, 0], color=MODEL)
        ax.scatter(iterates[0, 1], iterates[0, 0], color=MODEL, s=60, zorder=3)
        amplitude, frequency = iterates[-1]
        ax.scatter(frequency, amplitude, marker="*", s=220, color=INK, zorder=4)
        add_label(ax, name, frequency + 0.1, amplitude - 0.25)
    ax.set(xlabel=translate("frequency b"), ylabel=translate("amplitude a"))
    ax.set_title(
        translate("On a non-convex loss, the result depends on the starting point")
    )
    return ax
