"""Figures of lecture 2.11."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from regression_course.figures.common import Array, get_axes, panels, scatter
from regression_course.figures.style import AXIS, GROUPS, INK, MODEL, MUTED
from regression_course.translation import translate


def _mark_knots(ax: Axes, knots: ArrayLike) -> None:
    for knot in np.asarray(knots):
        ax.axvline(knot, color=MUTED, linestyle=":", linewidth=1.2)


def plot_approximations(
    x: Array,
    y: Array,
    grid: Array,
    curves: Mapping[str, Array],
    title: str,
    *,
    true_curve: Array,
) -> list[Axes]:
    """A panel for each named fit to the points (x, y), with `true_curve` dashed."""
    axes = panels(len(curves), title, sharey=True)
    for ax, (name, curve) in zip(axes, curves.items(), strict=True):
        scatter(x, y, name, "x", "y", ax, s=34, alpha=1, zorder=3)
        ax.plot(grid, true_curve, "--", color=INK, linewidth=1.2)
        ax.plot(grid, curve, color=MODEL, linewidth=2)
        ax.label_outer()
    return axes


def plot_fits(
    x: Array,
    y: Array,
    grid: Array,
    curves: Mapping[str, Array],
    title: str,
    *,
    knots: ArrayLike = (),
) -> list[Axes]:
    """A panel for each named curve. A 2-D array holds one curve in each row."""
    axes = panels(len(curves), title, sharey=True)
    for ax, (name, curve) in zip(axes, curves.items(), strict=True):
        scatter(x, y, name, ax=ax, s=10, alpha=0.3)
        _mark_knots(ax, knots)
        ax.plot(grid, curve.T, color=MODEL, linewidth=2.5 if curve.ndim == 1 else 1)
        ax.set(ylim=(0, 50))
        ax.locator_params(axis="x", nbins=5)
        ax.label_outer()
    return axes


def plot_bases(
    grid: Array, bases: Mapping[str, Array], title: str, *, knots: ArrayLike = ()
) -> list[Axes]:
    """A panel for each named matrix, whose columns are basis functions over `grid`."""
    axes = panels(len(bases), title)
    for ax, (name, basis) in zip(axes, bases.items(), strict=True):
        _mark_knots(ax, knots)
        ax.plot(grid, basis, linewidth=2)
        ax.title.set_text(name)
        ax.set(xlabel=AXIS["horsepower"])
    axes[0].set(ylabel=translate("basis function"))
    return axes


def plot_cv_errors(
    values: ArrayLike,
    fold_errors: Mapping[str, ArrayLike],
    title: str,
    *,
    xlabel: str,
) -> Axes:
    """Mean ± standard error of each named table: a row of fold MSEs for each value."""
    ax = get_axes(None)
    for name, table in fold_errors.items():
        errors = np.asarray(table)
        standard_errors = errors.std(axis=1, ddof=1) / np.sqrt(errors.shape[1])
        means = errors.mean(axis=1)
        ax.errorbar(
            values,
            means,
            standard_errors,
            fmt="o-",
            elinewidth=1,
            capsize=4,
            label=name,
        )
    ax.set(title=title, xlabel=xlabel, ylabel=translate("cross-validated MSE (mpg²)"))
    if len(fold_errors) > 1:
        ax.legend(loc="upper right")
    return ax


def plot_error_distributions(
    errors: Mapping[str, pd.DataFrame], title: str, *, limit: float
) -> list[Axes]:
    """A panel for each table of MSEs (splits × methods), clipped at `limit`."""
    axes = panels(len(errors), title, sharey=True)
    for ax, (name, table) in zip(axes, errors.items(), strict=True):
        offsets = np.linspace(-0.25, 0.25, len(table))
        for index, (_, column) in enumerate(table.items()):
            clipped = column.clip(upper=limit)
            ax.scatter(index + offsets, clipped, s=14, alpha=0.5, color=GROUPS[index])
            ax.hlines(column.median(), index - 0.35, index + 0.35, color=INK)
        ax.title.set_text(name)
        ax.set_xticks(range(table.shape[1]), table.columns, fontsize=11)
        ax.set(ylabel=translate("test MSE (mpg²)"), ylim=(10, 1.03 * limit))
        ax.set_yticks([20, 40, 60, limit], ["20", "40", "60", f"≥ {limit:g}"])
        ax.label_outer()
    return axes


def plot_partial_effects(
    features: pd.DataFrame, effects: Sequence[Array], residuals: Array, title: str
) -> list[Axes]:
    """For each column of `features`, its term in `effects` with partial residuals."""
    axes = panels(len(effects), title, sharey=True)
    for ax, (name, column), effect in zip(axes, features.items(), effects, strict=True):
        values, order = column.to_numpy(), np.argsort(column.to_numpy())
        ylabel = translate("partial effect (mpg)")
        scatter(values, effect + residuals, "", str(name), ylabel, ax, s=9, alpha=0.3)
        ax.axhline(0, color=MUTED, linewidth=0.8)
        ax.plot(values[order], effect[order], color=MODEL)
        ax.label_outer()
    return axes
