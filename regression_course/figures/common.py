"""Plots that several lectures share.

Released exercise sheets call `scatter`, `fitted_curve`, `residual_plot` and `panels`.
"""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from regression_course.figures.style import AXIS, DATA, INK, MODEL, MUTED, RESIDUAL
from regression_course.translation import translate

Array = NDArray[np.float64]


def get_axes(ax: Axes | None) -> Axes:
    """The given axes, or those of a new figure."""
    if ax is None:
        ax = plt.subplots()[1]
        ax.locator_params(nbins=6)  # ticks take most of the time that drawing does
    return ax


def panels(count: int, title: str, **options: Any) -> list[Axes]:
    """`count` axes side by side under one title. Options go to `plt.subplots`."""
    figure, grid = plt.subplots(1, count, squeeze=False, **options)
    figure.suptitle(title, y=0.99)
    figure.subplots_adjust(top=0.80, wspace=0.1 if options.get("sharey") else 0.3)
    for ax in grid[0]:
        ax.title.set(fontsize=13, fontweight="normal")
        ax.locator_params(nbins=4)
    return list(grid[0])


def add_label(
    ax: Axes, text: str, x: float, y: float, color: str = INK, **options: Any
) -> None:
    """Write `text` at the point (x, y), on a pale patch that keeps it legible."""
    patch = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1.5}
    ax.text(x, y, text, color=color, bbox=patch, **{"va": "center", **options})


def scatter(
    x: ArrayLike,
    y: ArrayLike,
    title: str = "",
    xlabel: str = "horsepower",
    ylabel: str = "mpg",
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """Data points. A label that names a column of the cars gets its unit."""
    ax = get_axes(ax)
    style = {"color": DATA, "s": 24, "alpha": 0.55, "linewidth": 0, **options}
    ax.scatter(x, y, **style)
    ax.title.set_text(title)  # set_title would undo the smaller font of a panel
    ax.set(xlabel=AXIS.get(xlabel, xlabel), ylabel=AXIS.get(ylabel, ylabel))
    return ax


def fitted_curve(
    x: ArrayLike,
    y: ArrayLike,
    predicted: ArrayLike,
    title: str = "",
    xlabel: str = "horsepower",
    ylabel: str = "mpg",
    ax: Axes | None = None,
) -> Axes:
    """The data, with the predictions for the same x joined to a curve."""
    ax = scatter(x, y, title, xlabel, ylabel, ax)
    order = np.argsort(np.asarray(x))
    ax.plot(np.asarray(x)[order], np.asarray(predicted)[order], color=MODEL)
    return ax


def residual_plot(
    x: ArrayLike,
    residuals: ArrayLike,
    title: str = "",
    xlabel: str = "horsepower",
    ylabel: str = translate("residual (mpg)"),
    ax: Axes | None = None,
) -> Axes:
    """Residuals against x. A black line joins their means in eight groups of x."""
    x, residuals = np.asarray(x), np.asarray(residuals)
    ax = scatter(x, residuals, title, xlabel, ylabel, ax, color=RESIDUAL)
    ax.axhline(0, color=MODEL, linewidth=1.5)
    # A stable sort puts equal x into the same groups on every processor.
    groups = np.array_split(np.argsort(x, kind="stable"), min(8, len(x)))
    centres = [x[group].mean() for group in groups]
    ax.plot(centres, [residuals[group].mean() for group in groups], "o-", color=INK)
    return ax


def plot_loss_contours(
    w0: ArrayLike,
    w1: ArrayLike,
    loss: ArrayLike,
    levels: ArrayLike,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Lines of equal loss over a grid of parameters from `np.meshgrid`."""
    ax = get_axes(ax)
    ax.contour(w0, w1, loss, levels=levels, colors=MUTED, linewidths=1)
    ax.title.set_text(title)
    ax.set(
        xlabel=translate("intercept w₀ (mpg)"),
        ylabel=translate("slope w₁ (mpg per hp)"),
    )
    return ax
