"""Figures of lecture 2.6."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from regression_course.figures.common import (
    Array,
    add_label,
    fitted_curve,
    get_axes,
    panels,
    residual_plot,
    scatter,
)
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

_CONSUMPTION_LABEL = translate("consumption (l/100 km)")


def _format_bar_labels(values: Array) -> list[str]:
    return [f"{value:.4f}".replace("-", "−") for value in values]


def plot_extrapolation(
    x: Array, y: Array, grid: Array, curves: Mapping[str, Array], title: str
) -> Axes:
    """Plot three named `curves` over `grid`, labelled at the last visible point."""
    ax = scatter(x, y, title, alpha=0.35)
    bottom, top = -14, 50
    ax.axhspan(bottom, 0, color=MUTED, alpha=0.15, linewidth=0)
    ax.text(
        grid[0],
        bottom / 2,
        translate("negative mpg: impossible"),
        color=MUTED,
        va="center",
    )
    colors = [MUTED, MODEL, SECOND]
    label_heights: list[float] = []
    for (name, curve), color in zip(curves.items(), colors, strict=True):
        ax.plot(grid, curve, color=color)
        last = np.flatnonzero((curve > bottom + 3) & (curve < top - 4))[-1]
        overlaps = any(abs(curve[last] - height) < 4 for height in label_heights)
        label_heights.append(curve[last] - 4 * overlaps)
        ax.text(grid[last] + 5, label_heights[-1], name, color=color, va="center")
    ax.set(xlim=(grid[0] - 8, grid[-1] + 55), ylim=(bottom, top))
    return ax


def plot_scalings(columns: Mapping[str, Array], y: Array) -> list[Axes]:
    """Plot `y` against each scaled version of one feature."""
    title = translate(
        "Scaling changes the numbers on the axis, but not the shape of the data"
    )
    axes = panels(len(columns), title, sharey=True)
    for ax, (name, column) in zip(axes, columns.items(), strict=True):
        scatter(column, y, xlabel=name, ax=ax, s=14)
        ax.label_outer()
    axes[0].figure.subplots_adjust(top=0.88)
    return axes


def plot_standardised_coefficients(
    names: Sequence[str], raw: Array, standardised: Array
) -> list[Axes]:
    """Plot the coefficients of one model, per unit and per standard deviation."""
    title = translate(
        "Weight has a small coefficient per pound, and a large standardised one"
    )
    axes = panels(2, title, sharey=True)
    colors = [MODEL if name == "weight" else MUTED for name in names]
    units = [
        translate("mpg per unit of the feature"),
        translate("mpg per standard deviation"),
    ]
    for ax, values, unit in zip(axes, [raw, standardised], units, strict=True):
        bars = ax.barh(names, values, color=colors)
        ax.bar_label(bars, _format_bar_labels(values), padding=4, fontsize=12)
        ax.axvline(0, color=INK, linewidth=1)
        ax.margins(x=0.45)
        ax.set(xlabel=unit, xticks=[0])
    axes[0].title.set_text(translate("raw features"))
    axes[1].title.set_text(translate("standardised features"))
    axes[0].invert_yaxis()
    axes[0].figure.subplots_adjust(left=0.15)
    return axes


def plot_logarithm() -> Axes:
    """Plot the natural logarithm, with three doublings marked on both axes."""
    ax = get_axes(None)
    grid, ticks = np.linspace(20, 220, 101), np.array([25, 50, 100, 200])
    heights = np.log(ticks)
    ax.plot(grid, np.log(grid), color=MODEL)
    ax.vlines(ticks, 2.8, heights, color=MUTED, linewidth=1)
    ax.hlines(heights, 0, ticks, color=MUTED, linewidth=1)
    for low, high in pairwise(ticks):
        middle = np.log(low * high) / 2
        ax.text(4, middle, f"+{np.log(high / low):.3f}", color=RESIDUAL, va="center")
        ax.text((low + high) / 2, 2.9, "× 2", color=RESIDUAL, ha="center")
    ax.set(xlim=(0, 220), ylim=(2.8, 5.5), xticks=ticks, yticks=heights.round(3))
    title = translate("The logarithm turns equal factors into equal differences")
    ax.set(title=title, xlabel=AXIS["horsepower"], ylabel=translate("ln(horsepower)"))
    return ax


def plot_log_transformed_data(log_x: Array, y: Array, log_y: Array) -> list[Axes]:
    """Plot `y` and `log_y` against `log_x`."""
    left, right = panels(2, translate("Logarithms remove most of the curvature"))
    scatter(
        log_x,
        y,
        translate("logarithm of the feature"),
        translate("ln(horsepower)"),
        ax=left,
    )
    scatter(
        log_x,
        log_y,
        translate("logarithm of both"),
        translate("ln(horsepower)"),
        translate("ln(mpg)"),
        right,
    )
    return [left, right]


def plot_fuel_savings(constant: float, changes: Sequence[tuple[int, int]]) -> Axes:
    """Plot `constant` / mpg, with the litres saved by each (old mpg, new mpg)."""
    ax = get_axes(None)
    grid = np.linspace(9, 52, 87)
    ax.plot(grid, constant / grid, color=DATA)
    for old, new in changes:
        before, after = constant / old, constant / new
        ax.plot([old, new, new], [before, before, after], color=RESIDUAL)
        saving = before - after
        text = translate(t"{old} → {new} mpg saves {saving:.1f} litres")
        if old < grid.mean() / 2:
            add_label(ax, text, new + 0.8, (before + after) / 2, RESIDUAL)
        else:
            add_label(ax, text, (old + new) / 2, before + 2, RESIDUAL, ha="center")
    title = translate("One more mpg saves much more fuel at low mpg than at high mpg")
    ax.set(title=title, xlabel=AXIS["mpg"], ylabel=_CONSUMPTION_LABEL, ylim=(0, 27))
    return ax


def plot_consumption_fit(x: Array, litres: Array, fitted: Array) -> list[Axes]:
    """Plot the line fitted to `litres`, and its residuals."""
    left, right = panels(
        2, translate("In litres per 100 km the relationship is nearly linear")
    )
    fitted_curve(
        x, litres, fitted, translate("fitted line"), ylabel=_CONSUMPTION_LABEL, ax=left
    )
    title = translate("residuals, with group means in black")
    residual_plot(
        x, litres - fitted, title, ylabel=translate("residual (l/100 km)"), ax=right
    )
    return [left, right]


def plot_scores_by_scale(scores: pd.DataFrame) -> list[Axes]:
    """Plot a panel of R² for each column of `scores`. A negative R² has no bar."""
    title = translate("The ranking of the models depends on the scale of the score")
    axes = panels(scores.shape[1], title, sharey=True)
    colors = [MODEL if name == translate("litres") else MUTED for name in scores.index]
    for ax, column in zip(axes, scores.columns, strict=True):
        values = scores[column].to_numpy()
        bars = ax.barh(list(scores.index), values.clip(min=0), color=colors)
        ax.bar_label(bars, _format_bar_labels(values), padding=4)
        ax.set(xlabel=column, xlim=(0, 1.05), xticks=[0, 0.5, 1])
    axes[0].invert_yaxis()
    axes[0].figure.subplots_adjust(left=0.12, top=0.88)
    return axes


def plot_imputed_values(x: Array, y: Array, mpg: Array, fill_value: float) -> Axes:
    """Plot the complete rows, and the incomplete rows' `mpg` at 0 and `fill_value`."""
    title = translate("Imputing 0 puts six cars far outside the range of the data")
    ax = scatter(x, y, title, alpha=0.3)
    for value, label, color in [
        (0, translate("filled with 0"), SECOND),
        (fill_value, translate("filled with the mean"), MODEL),
    ]:
        ax.scatter(np.full(len(mpg), value), mpg, color=color, marker="D", s=45)
        add_label(ax, label, value + 4, mpg.max(), color)
    return ax


def plot_refitted_scaler(x: Array, y: Array, correct: Array, refitted: Array) -> Axes:
    """Plot the predictions with the stored scaler and with one refitted to `x`."""
    title = translate(
        "With a refitted scaler, most predictions for these cars are too high"
    )
    ax = scatter(x, y, title, s=45, alpha=0.8)
    order = np.argsort(x, kind="stable")
    ax.plot(
        x[order], refitted[order], color=SECOND, label=translate("scaler fitted again")
    )
    ax.plot(
        x[order],
        correct[order],
        color=MODEL,
        label=translate("scaler of the training data"),
    )
    ax.legend(loc="upper right", labelcolor="linecolor")
    return ax


def plot_predicted_against_observed(
    observed: Array, predictions: Mapping[str, Array]
) -> list[Axes]:
    """Plot a panel of predicted against observed mpg for each named model."""
    title = translate("On held-out cars, the full model is closest to the diagonal")
    axes = panels(len(predictions), title, sharex=True, sharey=True)
    for ax, (name, values) in zip(axes, predictions.items(), strict=True):
        scatter(
            observed,
            values,
            name,
            translate("observed (mpg)"),
            translate("predicted (mpg)"),
            ax,
        )
        ax.plot([5, 47], [5, 47], color=MUTED, linewidth=1.5)
        ax.label_outer()
    return axes
