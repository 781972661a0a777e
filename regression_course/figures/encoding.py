"""Figures of lecture 2.3."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from regression_course.figures.common import Array, add_label, get_axes, panels, scatter
from regression_course.figures.style import DATA, INK, MODEL, MUTED, SECOND
from regression_course.translation import translate

ORIGINS = {1: translate("USA"), 2: translate("Europe"), 3: translate("Japan")}
_COLORS = {1: DATA, 2: MODEL, 3: SECOND}


def _plot_strips(
    codes: ArrayLike,
    values: ArrayLike,
    title: str,
    *,
    xlabel: str = "",
    ylabel: str = "mpg",
    ax: Axes | None = None,
) -> Axes:
    """Plot `values` against integer `codes`, with seeded horizontal jitter."""
    codes = np.asarray(codes)
    jitter = np.random.default_rng(0).uniform(-0.17, 0.17, len(codes))
    return scatter(codes + jitter, values, title, xlabel, ylabel, ax, s=18, alpha=0.45)


def plot_group_means(
    origin: ArrayLike, values: ArrayLike, title: str, ylabel: str = "mpg"
) -> Axes:
    """Plot a strip of `values` for each origin, with the group mean."""
    origin, values = np.asarray(origin), np.asarray(values)
    ax = _plot_strips(origin, values, title, ylabel=ylabel)
    for code in ORIGINS:
        mean = values[origin == code].mean()
        ax.hlines(mean, code - 0.22, code + 0.22, color=INK)
        label = translate(t"mean {mean:.2f}").replace("-", "−")
        add_label(ax, label, code + 0.25, mean)
    ax.set_xticks(list(ORIGINS), [f"{code}: {name}" for code, name in ORIGINS.items()])
    ax.set_xlim(0.6, 3.8)
    return ax


def plot_code_assignments(
    origin: pd.Series[int],
    y: Array,
    fits: Sequence[tuple[Mapping[int, int], Array, float]],
) -> list[Axes]:
    """Plot a panel for each (mapping from old to new codes, coefficients, R²)."""
    title = translate("The same cars with different codes give a different fit")
    axes = panels(len(fits), title, sharey=True)
    limits = np.array([0.7, 3.3])
    means = [y[origin == code].mean() for code in ORIGINS]
    for ax, (mapping, w, r2) in zip(axes, fits, strict=True):
        score = f"R² = {r2:.4f}"
        _plot_strips(
            origin.map(mapping), y, score, xlabel=translate("code of the origin"), ax=ax
        )
        ax.plot(limits, w[0] + w[1] * limits, color=MODEL)
        new_codes = [mapping[code] for code in ORIGINS]
        ax.scatter(new_codes, means, color=INK, zorder=3)
        labels = [f"{mapping[code]}: {name}" for code, name in ORIGINS.items()]
        ax.set_xticks(new_codes, labels)
        ax.label_outer()
    return axes


def plot_equivalent_solutions(solutions: Sequence[Array]) -> Axes:
    """Plot the predictions of each (intercept, USA, Europe, Japan) as stacked bars."""
    ax = get_axes(None)
    positions = np.arange(len(solutions) * 4).reshape(-1, 4)[:, :3]
    for row, (w0, *coefficients) in zip(positions, solutions, strict=True):
        ax.bar(row, w0, color=MUTED, alpha=0.35)
        ax.bar(row, coefficients, bottom=w0, color=list(_COLORS.values()))
        for x, name, value in zip(row, ORIGINS.values(), coefficients, strict=True):
            ax.text(int(x), w0 + value + 0.7, f"{name}\n{value:+.1f}", ha="center")
    labels = [translate(t"intercept {w0:.0f} (grey)") for w0, *_ in solutions]
    ax.set_xticks(positions[:, 1], labels)
    ax.set(ylabel=translate("prediction (mpg)"), ylim=(0, 38), yticks=[0, 10, 20, 30])
    ax.set_title(
        translate("Three sets of coefficients give the same three predictions")
    )
    return ax


def plot_reference_differences(origin: ArrayLike, y: Array, w: Array) -> Axes:
    """Plot the intercept `w[0]`, and the dummy coefficients as arrows from it."""
    title = translate("Each dummy coefficient is a difference from the reference level")
    ax = _plot_strips(origin, y, title)
    ax.axhline(w[0], color=MUTED, linestyle="--", linewidth=1.5)
    codes = np.array(list(ORIGINS))
    ax.hlines(w[0] + np.array([0, *w[1:]]), codes - 0.22, codes + 0.3, color=MODEL)
    add_label(ax, f"ŵ₀ = {w[0]:.2f}", 1.3, w[0] - 2.5, MODEL)
    arrow = {"arrowstyle": "-|>", "color": MODEL, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    for code, name, value in zip(codes[1:], ["ŵ₁", "ŵ₂"], w[1:], strict=True):
        x = code + 0.26
        ax.annotate("", (x, w[0] + value), (x, w[0]), arrowprops=arrow)
        add_label(ax, f"{name} = {value:.3f}", x + 0.05, w[0] + value / 2, MODEL)
    ax.set_xticks(codes, [translate("USA (reference)"), ORIGINS[2], ORIGINS[3]])
    ax.set_xlim(0.6, 3.85)
    return ax


def plot_lines_by_origin(
    horsepower: ArrayLike,
    origin: ArrayLike,
    y: ArrayLike,
    fitted: Array,
    *,
    title: str = translate("The model has one slope, and an intercept for each origin"),
) -> Axes:
    """Plot the cars of each origin, with the line through their `fitted` values."""
    ax, x, y = get_axes(None), np.asarray(horsepower), np.asarray(y)
    for (code, name), marker in zip(ORIGINS.items(), "os^", strict=True):
        rows, color = np.asarray(origin) == code, _COLORS[code]
        scatter(x[rows], y[rows], title, ax=ax, color=color, marker=marker, alpha=0.35)
        ends = [x[rows].argmin(), x[rows].argmax()]
        end_x, end_y = x[rows][ends], fitted[rows][ends]
        slope = (end_y[1] - end_y[0]) / (end_x[1] - end_x[0])
        label = translate(t"{name}: slope {slope:.4f}").replace("-", "−")
        ax.plot(end_x, end_y, color=color, marker=marker, label=label)
    ax.legend(loc="upper right", labelcolor="linecolor")
    ax.set(xlim=(38, 238), ylim=(3, 50))
    return ax


def plot_dummy_coefficients(coefficients: Mapping[str, Array]) -> Axes:
    """Plot the coefficients of Europe and Japan in each named model."""
    ax, positions = get_axes(None), np.arange(len(coefficients))
    columns = np.array(list(coefficients.values())).T
    for code, offset, heights in zip([2, 3], [-0.19, 0.19], columns, strict=True):
        bars = ax.bar(positions + offset, heights, 0.36, color=_COLORS[code])
        labels = [f"{ORIGINS[code]}\n{height:.2f}" for height in heights]
        ax.bar_label(bars, labels, padding=3, color=_COLORS[code])
    ax.set_xticks(positions, list(coefficients))
    ax.set(
        ylabel=translate("difference from the USA (mpg)"),
        ylim=(0, 13),
        yticks=[0, 5, 10],
    )
    ax.set_title(
        translate("Among cars of equal power and weight, the differences are smaller")
    )
    return ax


def plot_ordinal_spacing(consumption: Mapping[str, float]) -> Axes:
    """Plot the levels on the scale of their `consumption` and on that of the codes."""
    ax = get_axes(None)
    values = np.array(list(consumption.values()))
    measured = (values - values[0]) / np.ptp(values)
    coded = np.linspace(0, 1, len(values))
    ax.hlines([0, 1], -0.05, 1.05, color=MUTED, linewidth=1.5)
    ax.plot([measured, coded], [1, 0], ":", color=MUTED, linewidth=1.5)
    ax.scatter(measured, np.ones(len(values)), color=DATA, s=140, zorder=3)
    ax.scatter(coded, np.zeros(len(values)), color=MODEL, s=140, zorder=3)
    for code, (name, value) in enumerate(consumption.items()):
        label = f"{name}: {value}"
        ax.text(measured[code], 1.15, label, ha="center", color=DATA, size=15)
        ax.text(coded[code], -0.3, f"{name}: {code}", ha="center", color=MODEL, size=15)
    ax.text(
        -0.08,
        1,
        translate("kWh per year\n(invented)"),
        ha="right",
        va="center",
        color=DATA,
    )
    ax.text(-0.08, 0, translate("code"), ha="right", va="center", color=MODEL)
    ax.set(xlim=(-0.27, 1.1), ylim=(-0.45, 1.55))
    ax.set_title(translate("The codes keep the order, but make all distances equal"))
    ax.set_axis_off()
    return ax


def plot_cylinder_models(
    cylinders: ArrayLike, y: Array, numerical_fit: Array, categorical_fit: Array
) -> Axes:
    """Plot the fitted values of both encodings, and the row count of each level."""
    title = translate(
        "Dummies fit the mean of every level, even of a level with three cars"
    )
    ax = _plot_strips(cylinders, y, title, xlabel="cylinders")
    levels, index, counts = np.unique(cylinders, return_index=True, return_counts=True)
    ax.plot(levels, numerical_fit[index], color=MODEL)
    ax.hlines(categorical_fit[index], levels - 0.3, levels + 0.3, color=INK)
    add_label(ax, translate("numerical"), 6.75, numerical_fit[index][-2] + 0.5, MODEL)
    add_label(ax, translate("categorical"), 4.35, categorical_fit[index][1] + 2)
    ticks = [
        translate(t"{level} ({n} cars)")
        for level, n in zip(levels, counts, strict=True)
    ]
    ax.set_xticks(levels, ticks)
    return ax


def plot_pipeline(car: pd.DataFrame, encoded: Array, mpg: float) -> Axes:
    """Draw the data flow from the first row of `car` to its predicted `mpg`."""
    ax = get_axes(None)
    title = translate("A pipeline turns a raw row into a prediction")
    ax.set(xlim=(0, 10), ylim=(0, 4), title=title)
    ax.set_axis_off()
    origin, horsepower = car.iloc[0][["origin", "horsepower"]]
    europe, japan, unchanged = encoded
    inputs = f"{europe:g}, {japan:g}, {unchanged:g}"
    nodes = [
        (0.8, 3, f"origin\n{origin}", DATA),
        (0.8, 1.4, f"horsepower\n{horsepower}", DATA),
        (3.6, 3, f"OneHotEncoder\n{europe:g}, {japan:g}", INK),
        (3.6, 1.4, f"passthrough\n{unchanged:g}", INK),
        (6.8, 2.2, translate(t"LinearRegression\non {inputs}"), INK),
        (9.3, 2.2, f"mpg\n{mpg:.1f}", MODEL),
    ]
    for start, end in (0, 2), (1, 3), (2, 4), (3, 4), (4, 5):
        (x0, y0), (x1, y1) = nodes[start][:2], nodes[end][:2]
        ax.plot([x0, x1], [y0, y1], color=MUTED, linewidth=1.5)
    for x, y, text, color in nodes:
        box = {"boxstyle": "round,pad=0.5", "fc": "white", "ec": color, "lw": 2}
        ax.text(x, y, text, ha="center", va="center", color=color, size=14, bbox=box)
    ax.text(3.6, 0.3, translate("step 1: encode the columns"), ha="center", color=MUTED)
    ax.text(6.8, 0.3, translate("step 2: predict"), ha="center", color=MUTED)
    return ax
