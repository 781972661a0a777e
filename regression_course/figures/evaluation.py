"""Figures of lecture 2.7."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike, NDArray

from regression_course.figures.common import Array, add_label, get_axes, panels, scatter
from regression_course.figures.diagnostics import name_points as name_points
from regression_course.figures.diagnostics import plot_normal_histogram
from regression_course.figures.style import (
    AXIS,
    DATA,
    INK,
    MODEL,
    MUTED,
    RESIDUAL,
    SECOND,
)
from regression_course.translation import translate

Rows = NDArray[np.int64]


def plot_split_errors(line: Array, parabola: Array, *, ax: Axes | None = None) -> Axes:
    """The validation errors of two models, with one point for each split."""
    count, total = (parabola < line).sum(), len(line)
    title = translate(
        t"The parabola has the lower validation MSE in {count} of {total} splits"
    )
    labels = (
        translate("MSE of the line (mpg²)"),
        translate("MSE of the parabola (mpg²)"),
    )
    ax = scatter(line, parabola, title, *labels, ax, color=SECOND)
    limits = [line.min(), parabola.max() + 2]
    ax.plot(limits, limits, color=MUTED, linewidth=1.5)
    ax.text(
        limits[1] + 0.3, limits[1], translate("equal errors"), color=MUTED, va="center"
    )
    ax.text(0.02, 0.9, translate("the line is better"), transform=ax.transAxes)
    ax.text(
        0.98,
        0.05,
        translate("the parabola is better"),
        transform=ax.transAxes,
        ha="right",
    )
    ax.locator_params(nbins=4, integer=True)
    return ax


def plot_folds(folds: Sequence[Rows], *, ax: Axes | None = None) -> Axes:
    """The validation fold and the training folds of each round."""
    ax = get_axes(ax)
    edges = np.cumsum([0, *map(len, folds)])
    blocks = list(zip(edges[:-1], np.diff(edges), strict=True))
    indices = range(len(folds))
    for index, fold in enumerate(folds):
        colors = [SECOND if other == index else DATA for other in indices]
        ax.broken_barh(blocks, (index - 0.4, 0.8), facecolors=colors, edgecolor="white")
        centre = edges[index] + len(fold) / 2
        ax.text(
            centre,
            index,
            translate("validation"),
            color="white",
            ha="center",
            va="center",
        )
    ax.set_yticks(indices, [translate(t"round {index + 1}") for index in indices])
    ax.set(xticks=[], xlim=(0, edges[-1]), ylim=(len(folds) - 0.5, -0.5))
    count = edges[-1]
    ax.set_xlabel(
        translate(t"the {count} cars in shuffled order (blue: training data)")
    )
    ax.set_title(translate("Every car is predicted once, by a model fitted without it"))
    ax.spines[:].set_visible(False)
    return ax


def plot_one_standard_error_rule(
    errors: pd.Series[float],
    standard_errors: pd.Series[float],
    threshold: float,
    chosen_degree: int,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Cross-validation errors, indexed by degree, with error bars and the threshold."""
    ax = get_axes(ax)
    ax.errorbar(errors.index, errors, standard_errors, fmt="o-", color=SECOND, lw=1.5)
    ax.axhline(threshold, color=MUTED, linestyle="--", linewidth=1.5)
    right = errors.index.max() + 0.25
    add_label(ax, translate("lowest\n+ 1 SE"), right, threshold, MUTED)
    best_degree = errors.index[int(errors.argmin())]
    for name, degree in (
        (translate("lowest"), best_degree),
        (translate("chosen"), chosen_degree),
    ):
        ax.scatter(degree, errors[degree], s=160, facecolor="none", edgecolor=INK)
        bottom = errors[degree] - standard_errors[degree] - 0.2
        ax.text(degree, bottom, f"{name}: {errors[degree]:.2f}", ha="center", va="top")
    ax.set(
        xlabel=translate("degree"),
        ylabel=translate("cross-validation MSE (mpg²)"),
        xticks=errors.index,
    )
    ax.set(
        xlim=(None, right + 0.9), ylim=((errors - standard_errors).min() - 1.5, None)
    )
    ax.set_title(
        translate(t"Degree {chosen_degree} is the simplest model below the threshold")
    )
    return ax


def plot_residuals_in_file_order(
    residuals: Array, years: Rows, blocks: Sequence[Rows], *, ax: Axes | None = None
) -> Axes:
    """Residuals against the row index, with the mean and the years of each block."""
    title = translate("At equal horsepower, later cars have a higher mpg")
    labels = (
        translate("row of the file (black: mean of each fold)"),
        translate("residual of the line (mpg)"),
    )
    ax = scatter(range(len(years)), residuals, title, *labels, ax, color=RESIDUAL)
    top = residuals.max() + 3
    ax.axhline(0, color=MODEL, linewidth=1.5)
    starts, stops = np.array([block[[0, -1]] for block in blocks]).T
    ax.hlines([residuals[block].mean() for block in blocks], starts, stops, INK)
    ax.vlines(starts[1:] - 0.5, residuals.min(), top + 2, MUTED, linewidth=1)
    for block in blocks:
        first, last = 1900 + years[block].min(), 1900 + years[block].max()
        year_range = translate(t"{first} to {last}")
        ax.text(block.mean(), top, year_range, ha="center", va="center")
    ax.set(xticks=[0, len(years) - 1], yticks=[-10, 0, 10])
    return ax


def plot_errors_by_degree(
    degrees: Sequence[int],
    training_errors: Sequence[float],
    loo_errors: Sequence[float],
    *,
    ax: Axes | None = None,
) -> Axes:
    """Training error and leave-one-out error against the degree."""
    ax = get_axes(ax)
    curves = (
        (translate("training"), training_errors, DATA),
        (translate("leave-one-out"), loo_errors, SECOND),
    )
    for name, errors, color in curves:
        ax.plot(degrees, errors, "o-", color=color)
        ax.text(degrees[-1] + 0.2, errors[-1], name, color=color, va="center")
    best = int(np.argmin(loo_errors))
    label = f"{translate('lowest')}: {loo_errors[best]:.2f}"
    ax.text(degrees[best], loo_errors[best] + 0.45, label, color=SECOND, ha="center")
    ax.set(xlabel=translate("degree"), ylabel="MSE (mpg²)", xticks=degrees)
    ax.set_xlim(right=degrees[-1] + 1.9)
    ax.set_title(
        translate(
            "The training error always falls, but the leave-one-out error does not"
        )
    )
    ax.locator_params("y", nbins=4, integer=True)
    return ax


def plot_repeated_fits(
    grid: Array, true_values: Array, fits: Mapping[str, Array]
) -> list[Axes]:
    """A panel for each named model, whose fits have one row for each sample."""
    title = translate("The line has high bias, and degree 10 has high variance")
    axes = panels(len(fits), title, sharey=True)
    for ax, (name, curves) in zip(axes, fits.items(), strict=True):
        lines = [np.column_stack([grid, curve]) for curve in curves]
        ax.add_collection(LineCollection(lines, color=MODEL, alpha=0.4, linewidth=1))
        ax.plot(grid, true_values, color=INK)
        ax.title.set_text(name)
        ax.set(xlabel=AXIS["horsepower"], xticks=[100, 200], ylim=(0, 50))
    axes[0].set(ylabel=AXIS["mpg"], yticks=[0, 20, 40])
    axes[0].text(grid[0] + 8, true_values[0], translate("true function f"))
    return axes


def plot_error_decomposition(parts: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The first four columns of `parts` against its index, the degree.

    They are bias², variance, irreducible error and their sum, under any names.
    """
    ax = get_axes(ax)
    right = parts.index.max() + 0.2
    squared_bias, variance, irreducible, total = (parts[c] for c in parts.columns[:4])
    for errors, name, style, color in [
        (total, translate("expected error"), "o-", SECOND),
        (irreducible, translate("irreducible error"), "--", MUTED),
        (variance, translate("variance"), "o-", DATA),
        (squared_bias, translate("bias²"), "o-", MODEL),
    ]:
        ax.plot(errors, style, color=color)
        ax.text(right, errors.iloc[-1], name, color=color, va="center")
    ax.set(
        xlabel=translate("degree"),
        ylabel=translate("squared error (mpg²)"),
        xticks=parts.index,
    )
    ax.set_xlim(right=right + 2.2)
    best = total.idxmin()
    ax.set_title(
        translate(t"Bias falls and variance rises: the sum is lowest at degree {best}")
    )
    return ax


def plot_learning_curves(
    sizes: Sequence[int], curves: Mapping[int, ArrayLike], *, ax: Axes | None = None
) -> Axes:
    """For two degrees, rows of (training, validation) error against the sample size."""
    ax = get_axes(ax)
    for (degree, errors), color in zip(curves.items(), [MODEL, INK], strict=True):
        training, validation = np.transpose(errors)
        ax.plot(sizes, training, "--", color=color)
        ax.plot(sizes, validation, "o-", color=color)
        position = sizes[-1] + 7, validation[-1]
        ax.text(*position, translate(t"degree {degree}"), color=color, va="center")
    legend = translate("solid: validation, dashed: training")
    ax.text(0.98, 0.9, legend, transform=ax.transAxes, ha="right")
    ax.set(
        xlabel=translate("number of training cars"),
        ylabel=translate("median MSE (mpg²)"),
        yscale="log",
    )
    ax.set_xlim(0, sizes[-1] * 1.16)
    ticks = [10 * 2**k for k in range(12) if 10 * 2**k < ax.get_ylim()[1]]
    ax.set_yticks(ticks, map(str, ticks))
    ax.minorticks_off()
    ax.set_title(
        translate("The flexible model is better only with enough training data")
    )
    return ax


def plot_normal_distribution(
    draws: Array, limit: float, *, ax: Axes | None = None
) -> Axes:
    """Standard normal draws, with the probability beyond `limit` on each side."""
    tail = NormalDist().cdf(-limit)
    share = 1 - 2 * tail
    title = translate(
        t"{share:.0%} of the values lie within {limit} standard deviations"
    )
    xlabel = translate("deviation from the mean (standard deviations)")
    ax = plot_normal_histogram(draws, (0, 1), title, xlabel, ax)
    ax.set_xticks([-3, 0, 3])
    height = ax.get_ylim()[1]
    ax.vlines([-limit, limit], 0, height * 0.7, MUTED, linewidth=1.5)
    for bound, text in [
        (-limit, translate(t"{tail:.1%} lie\nbelow −{limit:.2f}")),
        (limit, translate(t"{tail:.1%} lie\nabove {limit:.2f}")),
    ]:
        ax.text(bound * 1.45, height * 0.45, text, ha="center")
    return ax


def plot_cooks_distance(
    leverage: ArrayLike, distances: ArrayLike, title: str, *, ax: Axes | None = None
) -> Axes:
    """Cook's distance against leverage, with one point for each observation."""
    return scatter(
        leverage,
        distances,
        title,
        translate("leverage"),
        translate("Cook's distance"),
        ax,
    )
