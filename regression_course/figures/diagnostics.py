"""Diagnostic plots, for lectures 2.7 and 2.10 and for `helpers.fit`."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from regression_course.figures.common import add_label, get_axes, scatter
from regression_course.figures.style import DATA, INK, MODEL, MUTED, RESIDUAL
from regression_course.translation import translate


def plot_normal_qq(
    studentised_residuals: ArrayLike, title: str = "", ax: Axes | None = None
) -> Axes:
    """Sorted residuals against normal quantiles. Undefined (NaN) ones are left out."""
    values = np.asarray(studentised_residuals, dtype=float)
    values = np.sort(values[np.isfinite(values)])
    probabilities = (np.arange(len(values)) + 0.5) / len(values)
    quantiles = [NormalDist().inv_cdf(probability) for probability in probabilities]
    labels = (
        translate("quantile of the normal distribution"),
        translate("studentised residual"),
    )
    ax = scatter(quantiles, values, title, *labels, ax, color=RESIDUAL)
    ax.axline((0, 0), slope=1, color=MUTED, linewidth=1.5, zorder=0)
    return ax


def plot_influence(
    leverage: ArrayLike,
    studentised_residuals: ArrayLike,
    parameter_count: int,
    title: str = "",
    ax: Axes | None = None,
    *,
    observation_count: int | None = None,
) -> Axes:
    """Residuals against leverage, with the contours of Cook's distance at 4/n and 1.

    Undefined (NaN) residuals are left out, and so is a contour far from all points.
    Pass n as `observation_count` if the points are a subset of the observations.
    """
    h = np.asarray(leverage, dtype=float)
    residuals = np.asarray(studentised_residuals, dtype=float)
    n = observation_count or len(h)
    is_defined = np.isfinite(residuals)
    h, residuals = h[is_defined], residuals[is_defined]
    labels = translate("leverage"), translate("studentised residual")
    ax = scatter(h, residuals, title, *labels, ax, color=RESIDUAL)
    ax.locator_params(nbins=5)
    if not is_defined.any():
        return ax
    ax.update_datalim([(0, 0)])
    label_leverage = 0.7 * h.max()
    grid = np.append(label_leverage, np.geomspace(h.max() / 1000, 0.999, 200))
    for distance, name, color in (4 / n, "4/n", MUTED), (1, "1", MODEL):
        contour = np.sqrt(distance * parameter_count * (1 - grid) / grid)
        if contour[0] > 2 * max(abs(residuals).max(), 2):
            continue
        for sign in 1, -1:
            # Unlike `plot`, `add_artist` does not extend the axis limits.
            line = Line2D(grid[1:], sign * contour[1:], color=color, lw=1.5, ls="--")
            ax.add_artist(line)
        add_label(ax, f"D = {name}", label_leverage, contour[0], color, ha="center")
        ax.update_datalim([(label_leverage, 1.1 * contour[0])])
    ax.autoscale_view()
    return ax


def name_points(ax: Axes, points: Mapping[str, tuple[float, float]]) -> None:
    """Circle the points and write their names above them."""
    x, y = zip(*points.values(), strict=True)
    ax.scatter(x, y, s=90, facecolor="none", edgecolor=INK)
    for name, point in points.items():
        label = ax.annotate(name, point, (0, 10), textcoords="offset points")
        label.set(ha="center", bbox={"color": "white", "alpha": 0.8, "pad": 0})
    ax.margins(0.14)
    ax.set_xlim(left=-0.06 * max(x))


def plot_normal_histogram(
    values: ArrayLike,
    normal: tuple[float, float],
    title: str,
    xlabel: str,
    ax: Axes | None = None,
) -> Axes:
    """A histogram, and the density for `normal` = (mean, standard deviation)."""
    ax = get_axes(ax)
    distribution = NormalDist(*normal)
    edges = distribution.mean + distribution.stdev * np.linspace(-4.8, 4.8, 25)
    counts, _ = np.histogram(np.asarray(values), edges)
    ax.stairs(counts, edges, fill=True, color=DATA, alpha=0.55)
    grid = np.linspace(edges[0], edges[-1], 150)
    density = np.array([distribution.pdf(value) for value in grid])
    ax.plot(grid, density * np.size(values) * (edges[1] - edges[0]), color=INK)
    ax.title.set_text(title)
    ax.set(xlabel=xlabel, ylabel=translate("count"))
    ax.locator_params("x", nbins=5)
    ax.locator_params("y", nbins=2)
    return ax
