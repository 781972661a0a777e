"""Figures of lecture 2.12."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from regression_course.figures.common import add_label, get_axes, panels, scatter
from regression_course.figures.style import DATA, GROUPS, INK, MODEL, MUTED, RESIDUAL
from regression_course.translation import translate

NODE_SIZE = np.array([3.3, 0.8])


def plot_causal_diagram(arrows: Mapping[tuple[str, str], str], *, title: str) -> Axes:
    """Three variables and `{(source, destination): label}` for each arrow.

    The first arrow is the effect in question. The third variable is drawn above it.
    """
    names = dict.fromkeys(name for arrow in arrows for name in arrow)
    positions = dict(zip(names, np.array([[-4, 0], [4, 0], [0, 2.1]]), strict=True))
    ax = plt.subplots(figsize=(9.5, 2.9), gridspec_kw={"bottom": 0, "top": 0.86})[1]
    for name, (x, y) in positions.items():
        corner = (x - NODE_SIZE[0] / 2, y - NODE_SIZE[1] / 2)
        ax.add_patch(Rectangle(corner, *NODE_SIZE, fill=False, color=DATA, lw=2))
        ax.text(x, y, name, ha="center", va="center", fontsize=15)
    for index, ((source, destination), label) in enumerate(arrows.items()):
        vector = positions[destination] - positions[source]
        # The share of the vector that lies inside a node, with a margin.
        inset = 1 / np.max(np.abs(vector) / (NODE_SIZE / 2 + 0.08))
        x, y = positions[source] + inset * vector
        dx, dy = (1 - 2 * inset) * vector
        colour = INK if index else MODEL
        ax.arrow(x, y, dx, dy, width=0.04, head_width=0.22, color=colour,
                 length_includes_head=True)  # fmt: skip
        x, y = x + dx / 2, y + dy / 2
        alignment = ["right", "center", "left"][int(np.sign(x)) + 1]
        ax.text(1.05 * x, y + 0.17, label, color=colour, ha=alignment, fontsize=15)
    ax.set(xlim=(-6, 6), ylim=(-0.55, 2.6), aspect="equal", title=title)
    ax.set_axis_off()
    return ax


def plot_group_lines(
    table: pd.DataFrame, x: str, y: str, groups: pd.Series, *, title: str
) -> Axes:
    """The least-squares line of each group, and dashed that of all rows."""
    ax = get_axes(None)
    for (name, rows), colour in zip(table.groupby(groups), GROUPS, strict=False):
        scatter(rows[x], rows[y], title, x, y, ax, color=colour, alpha=0.35)
        _add_fitted_line(ax, rows[x], rows[y], str(name), colour, "-")
    _add_fitted_line(ax, table[x], table[y], translate("all rows"), INK, "--")
    ax.legend(title=translate("slope"), loc="center left", bbox_to_anchor=(1, 0.5))
    ax.figure.subplots_adjust(right=0.72)
    return ax


def plot_effect_estimates(
    intervals: pd.DataFrame, *, true_effect: float, title: str
) -> list[Axes]:
    """A panel for each role, with the estimate and the interval of each model.

    The columns are read by position, since a translated notebook renames them:
    role, model, estimate, lower limit and upper limit.
    """
    table = intervals.set_axis(["role", "model", "estimate", "low", "high"], axis=1)
    roles = table.groupby("role", sort=False)
    axes = panels(len(roles), title, sharey=True)
    for ax, (role, rows) in zip(axes, roles, strict=True):
        ax.axhline(true_effect, color=RESIDUAL, linewidth=1.5)
        ax.axhline(0, color=MUTED, linewidth=0.5)
        ax.vlines([0, 1], rows["low"], rows["high"], color=MODEL, linewidth=2.5)
        ax.scatter([0, 1], rows["estimate"], color=MODEL, zorder=3)
        ax.set_xticks([0, 1], rows["model"])
        ax.set_xlim(-0.6, 1.6)
        ax.title.set_text(translate(t"third variable: {role}"))
    add_label(axes[0], translate("causal effect"), -0.55, true_effect + 0.2, RESIDUAL)
    axes[0].set_ylabel(translate("coefficient (points per hour)"))
    return axes


def plot_slope_distributions(
    slopes: pd.DataFrame, *, true_effect: float, title: str
) -> Axes:
    """A histogram of each column of `slopes`, which has a row for each study."""
    ax = get_axes(None)
    bins = np.histogram_bin_edges(slopes, 50)
    for name, colour in zip(slopes, GROUPS, strict=False):
        counts = ax.hist(slopes[name], bins.tolist(), color=colour, alpha=0.8)[0]
        label_y = 1.12 * np.max(counts)
        add_label(ax, str(name), slopes[name].mean() + 0.05, label_y, colour)
    ax.axvline(
        true_effect, color=RESIDUAL, label=translate(t"causal effect: {true_effect}")
    )
    ax.legend(loc="center")
    ax.margins(y=0.25)
    ax.set(
        title=title,
        xlabel=translate("slope (points per hour)"),
        ylabel=translate("number of studies"),
    )
    return ax


def plot_regression_to_mean(
    first: ArrayLike, second: ArrayLike, is_selected: ArrayLike, *, title: str
) -> Axes:
    """Two test scores, their fitted line, and the means of the selected students."""
    first, second = np.asarray(first), np.asarray(second)
    is_selected = np.asarray(is_selected)
    labels = translate("first test (points)"), translate("second test (points)")
    ax = scatter(first[~is_selected], second[~is_selected], title, *labels, alpha=0.2)
    x, y = first[is_selected], second[is_selected]
    scatter(x, y, title, *labels, ax, color=RESIDUAL, alpha=0.35)
    ax.collections[-1].set_label(translate("lowest fifth"))
    ends = [first.min(), first.max()]
    ax.plot(ends, ends, "--", color=INK, label=translate("no change"))
    _add_fitted_line(ax, first, second, translate("fitted slope"), MODEL, "-")
    ax.plot(
        x.mean(),
        y.mean(),
        "D",
        color=INK,
        ms=10,
        label=translate("mean of lowest fifth"),
    )
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    ax.figure.subplots_adjust(right=0.70)
    return ax


def _add_fitted_line(
    ax: Axes, x: ArrayLike, y: ArrayLike, name: str, colour: str, linestyle: str
) -> None:
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    w1, w0 = np.polyfit(x, y, 1)
    ends = np.array([x.min(), x.max()])
    ax.plot(ends, w0 + w1 * ends, linestyle, color=colour, label=f"{name}: {w1:+.2f}")
