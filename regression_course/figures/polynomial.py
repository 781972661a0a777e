"""Figures of lecture 2.5. Released exercise sheets call `errors`."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from regression_course.figures.common import Array, add_label, get_axes, panels, scatter
from regression_course.figures.style import DATA, INK, MODEL, MUTED, RESIDUAL, SECOND
from regression_course.translation import translate


def plot_terms(x: Array, y: Array, grid: Array, terms: Array) -> Axes:
    """A parabola over `grid`, and its three terms: the columns of `terms`."""
    ax = scatter(
        x, y, translate("The parabola is a weighted sum of three fixed functions"), s=9
    )
    ax.axhline(0, color=MUTED, linewidth=0.8)
    names = ["w₀ · 1", "w₁ · x", "w₂ · x²"]
    for name, term, color in zip(names, terms.T, [INK, RESIDUAL, SECOND], strict=True):
        ax.plot(grid, term, "--", color=color, linewidth=1.8)
        is_highest = term[-1] == terms[-1].max()
        add_label(ax, name, grid[-1] + 3, term[-1] + (6 if is_highest else -4), color)
    ax.plot(grid, terms.sum(axis=1), color=MODEL)
    add_label(ax, translate("their sum"), grid[-1] + 3, terms[-1].sum(), MODEL)
    ax.set(xlim=(grid[0] - 5, grid[-1] + 30), ylim=(-125, 85), ylabel="mpg")
    return ax


def plot_two_fits(
    x: Array, y: Array, grid: Array, curves: Mapping[str, Array], title: str
) -> Axes:
    """The data with two named curves over `grid`; the first one is dashed."""
    ax = scatter(x, y, title, alpha=0.35)
    styles = [(SECOND, "--"), (MODEL, "-")]
    for (name, curve), (color, dash) in zip(curves.items(), styles, strict=True):
        ax.plot(grid, curve, dash, color=color, label=name)
    ax.legend(loc="upper right", labelcolor="linecolor")
    return ax


def plot_singular_values(spectra: Mapping[str, Array], *, tolerance: float) -> Axes:
    """Two named sets of descending singular values, relative to their largest."""
    ax = get_axes(None)
    for (name, values), color in zip(spectra.items(), [SECOND, MODEL], strict=True):
        indices = np.arange(1, len(values) + 1)
        ax.plot(indices, values / values[0], "o-", color=color)
        add_label(ax, name, indices[-1] + 0.1, values[-1] / values[0], color)
    ax.axhline(tolerance, color=MUTED, linestyle="--", linewidth=1.5)
    ax.text(0.9, tolerance / 15, translate("below tol: treated as zero"), color=MUTED)
    ax.set_yscale("log")
    superscripts = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")  # faster than mathtext
    ax.yaxis.set_major_formatter(
        lambda value, _: "10" + f"{np.log10(value):z.0f}".translate(superscripts)
    )
    ax.minorticks_off()
    ax.set(
        title=translate("The solver discards the small singular values of raw powers")
    )
    ax.set(
        xlabel=translate("singular values in descending order"),
        ylabel=translate("s / largest s"),
    )
    ax.set(xticks=indices, xlim=(0.8, indices[-1] + 1.5))
    return ax


def plot_degrees(
    x: Array,
    y: Array,
    grid: Array,
    curves: Mapping[str, Array],
    title: str,
    train: NDArray[np.intp] | None = None,
    *,
    true_curve: Array | None = None,
) -> list[Axes]:
    """A panel for each named curve. Rows that are not in `train` are small dots."""
    axes = panels(len(curves), title, sharey=True)
    for ax, (name, curve) in zip(axes, curves.items(), strict=True):
        if train is None:
            scatter(x, y, name, ax=ax, s=9, alpha=0.4)
        else:
            held_out = np.delete(x, train), np.delete(y, train)
            scatter(*held_out, ax=ax, color=SECOND, s=6, alpha=0.35)
            scatter(x[train], y[train], name, ax=ax, s=34, alpha=1, zorder=3)
        if true_curve is not None:
            ax.plot(grid, true_curve, "--", color=INK, linewidth=1.2)
        ax.plot(grid, curve, color=MODEL, linewidth=2)
        ax.set(ylim=(0, 50), xticks=[100, 200])
        ax.label_outer()
    return axes


def errors(
    curves: Mapping[str, ArrayLike],
    title: str,
    limits: tuple[float, float],
    ax: Axes | None = None,
) -> Axes:
    """One or two named series of MSEs at degrees 1, 2, 3, ..., within y `limits`."""
    ax = get_axes(ax)
    ends = [np.asarray(values)[-1] for values in curves.values()]
    labels_overlap = 0 < np.ptp(ends) < 0.08 * np.ptp(limits)
    for (name, values), color in zip(curves.items(), [DATA, SECOND], strict=False):
        series = np.asarray(values)
        degrees = np.arange(1, len(series) + 1)
        ax.plot(degrees, series, "o-", color=color)
        if series[-1] < limits[1]:
            side = "top" if series[-1] == min(ends) else "bottom"
            alignment = side if labels_overlap else "center"
            add_label(ax, name, degrees[-1] + 0.2, series[-1], color, va=alignment)
        else:
            mse, degree = series[-1], degrees[-1]
            text = translate(t"{name}: {mse:.0f}\nat degree {degree}")
            add_label(ax, text, degrees[-1] - 0.8, limits[1] * 0.9, color)
    ax.set(title=title, xlabel=translate("degree"), ylabel="MSE (mpg²)", ylim=limits)
    ax.set(xticks=degrees, xlim=(0.6, degrees[-1] + 1.8))
    ax.locator_params(axis="y", nbins=4)
    return ax


def plot_extrapolation(
    x: Array, y: Array, grid: Array, curves: Mapping[str, Array]
) -> Axes:
    """Three named curves over a `grid` that extends beyond the largest x."""
    ax = scatter(
        x, y, translate("Similar fits give very different extrapolations"), s=14
    )
    right = grid[-1] + 35
    ax.axvspan(x.max(), right, color=MUTED, alpha=0.15, linewidth=0)
    ax.axhline(0, color=MUTED, linewidth=0.8)
    low, high = -25, 70
    colors = [MODEL, RESIDUAL, SECOND]
    for (name, curve), color in zip(curves.items(), colors, strict=True):
        ax.plot(grid, curve, color=color)
        last = np.flatnonzero((low + 8 < curve) & (curve < high - 8))[-1]
        ax.text(grid[last] + 4, curve[last], name, color=color, va="center")
    ax.text(right - 3, low + 4, translate("no data"), ha="right", color=MUTED)
    ax.set(ylim=(low, high), xlim=(grid[0] - 5, right))
    return ax


def plot_interaction(
    x: Array, y: Array, weight: Array, lines: Mapping[int, tuple[float, float]]
) -> Axes:
    """For each weight its line (intercept, slope), over the cars within 250 lb."""
    title = translate("The heavier the car, the flatter the fitted line")
    ax = scatter(x, y, title, color="#D1D5DB")
    for (pounds, (w0, w1)), color in zip(
        lines.items(), [DATA, MODEL, RESIDUAL], strict=True
    ):
        is_near = abs(weight - pounds) <= 250
        ax.scatter(x[is_near], y[is_near], color=color, s=24, alpha=0.5, linewidth=0)
        limits = np.percentile(x[is_near], [2, 98])
        text = translate(t"{pounds} lb: slope {w1:.3f}").replace("-", "−")
        ax.plot(limits, w0 + w1 * limits, color=color, linewidth=3, label=text)
    ax.legend(loc="upper right", labelcolor="linecolor")
    return ax


def plot_column_counts(counts: Mapping[str, Sequence[int]], row_count: int) -> Axes:
    """The number of columns at degrees 1, 2, 3, ..., with a line at `row_count`."""
    ax = get_axes(None)
    for name, values in counts.items():
        degrees = np.arange(1, len(values) + 1)
        (line,) = ax.plot(degrees, values, "o-")
        text = f"{name}: {values[-1]}"
        add_label(ax, text, degrees[-1] + 0.2, values[-1], str(line.get_color()))
    ax.axhline(row_count, color=MUTED, linestyle="--", linewidth=1.5)
    ax.text(1, row_count * 1.25, translate(t"{row_count} cars"), color=MUTED)
    ax.set_yscale("log")
    ax.yaxis.set_major_formatter("{x:.0f}")
    ax.minorticks_off()
    ax.set(
        title=translate("With several features, the columns soon outnumber the cars")
    )
    ax.set(xlabel=translate("degree"), ylabel=translate("columns"))
    ax.set(xticks=degrees, xlim=(0.6, degrees[-1] + 3))
    return ax
