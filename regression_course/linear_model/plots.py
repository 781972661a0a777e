"""Plot a table and the diagnostics of its model. Large tables are subsampled."""

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from regression_course import figures
from regression_course.figures import diagnostics as diagnostic_plots
from regression_course.linear_model.selection import select_model_columns
from regression_course.translation import translate

MAX_POINTS = 2000
MAX_PANELS = 12
MAX_BOXES = 6


def plot_features(table: pd.DataFrame, target: str, features: Sequence[str]) -> None:
    """Plot the target against each feature, as a scatter plot or as box plots."""
    data, remark = _sample_rows(select_model_columns(table, target, features).dropna())
    names = data.columns[1 : MAX_PANELS + 1]
    target_label = _format_label(target)
    title = translate(t"{target_label} against each feature")
    if len(names) < data.shape[1] - 1:
        title = translate(t"{target_label} against the first {MAX_PANELS} features")
    row_count = -(-len(names) // 4)
    shape, height = (row_count, -(-len(names) // row_count)), 1 + 3 * row_count
    figure, grid = plt.subplots(
        *shape, sharey=True, squeeze=False, figsize=(9.5, height)
    )
    figure.suptitle(f"{title} {remark}".strip(), y=0.99)
    figure.subplots_adjust(wspace=0.12, hspace=0.55, top=1 - 0.5 / height)
    for ax, name in zip(grid.flat, names, strict=False):
        label = textwrap.fill(_format_label(name), 70 // grid.shape[1])
        if pd.api.types.is_numeric_dtype(data[name]):
            figures.scatter(data[name], data[target], ax=ax)
            _reduce_overplotting(ax, len(data))
            ax.locator_params(axis="x", nbins=3)
        else:
            label += _draw_boxes(data[name].astype(str), data[target], ax)
        ax.set(xlabel=label, ylabel=target_label * (ax in grid[:, 0]))
    for ax in grid.flat[len(names) :]:
        ax.remove()


def plot_residuals(diagnostics: pd.DataFrame, target: str, ax: Axes | None) -> None:
    rows, remark = _sample_rows(diagnostics)
    title = " ".join([translate("Residuals against fitted values"), remark]).strip()
    target = _format_label(target)
    labels = translate(t"fitted {target}"), translate("residual")
    ax = figures.residual_plot(rows["predicted"], rows["residual"], title, *labels, ax)
    _reduce_overplotting(ax, len(rows))


def plot_qq(diagnostics: pd.DataFrame, ax: Axes | None) -> None:
    values, title = diagnostics["studentised"].dropna(), translate("Normal Q-Q plot")
    if len(values) > MAX_POINTS:
        values = values.quantile((np.arange(MAX_POINTS) + 0.5) / MAX_POINTS)
        title = translate(t"Normal Q-Q plot ({MAX_POINTS:,} quantiles)")
    diagnostic_plots.plot_normal_qq(values, title, ax)


def plot_influence(
    diagnostics: pd.DataFrame, coefficient_count: int, ax: Axes | None
) -> None:
    rows, title = diagnostics.dropna(), translate("Residuals against leverage")
    if len(rows) > MAX_POINTS:  # a random sample would omit the influential rows
        rows = rows.sort_values("cook", ascending=False)
        points = rows[["leverage", "studentised"]]
        rows = rows[~(points / points.abs().max() * [60, 15]).round().duplicated()]
        title = translate("Residuals against leverage (without overlapping points)")
    leverage, residuals = rows["leverage"], rows["studentised"]
    ax = diagnostic_plots.plot_influence(
        leverage,
        residuals,
        coefficient_count,
        title,
        ax,
        observation_count=len(diagnostics),
    )
    for index, row in rows.nlargest(1, "cook").iterrows():
        point = row["leverage"], row["studentised"]
        label = _format_label(index)
        diagnostic_plots.name_points(ax, {translate(t"index {label}"): point})


def _draw_boxes(levels: pd.Series[str], y: pd.Series[Any], ax: Axes) -> str:
    """Draw the most frequent levels. Return a remark if there are more."""
    counts = levels.value_counts()
    shown = sorted(counts.index[:MAX_BOXES], key=str.lower)
    labels = [_format_label(level, 14).replace(" ", "\n", 1) for level in shown]
    ax.boxplot(
        [y[levels == level].to_numpy(float) for level in shown],
        tick_labels=labels,
        widths=0.6,
        medianprops={"color": figures.DATA, "linewidth": 2.5},
        flierprops={"markersize": 3},
    )
    longest = max(map(len, "\n".join(labels).splitlines()), default=0)
    if len(shown) * longest > 70 * ax.get_position().width:  # characters that fit
        plt.setp(ax.get_xticklabels(), rotation=45, ha="right", fontsize=10)
    remark = translate(t"\n({MAX_BOXES} most frequent)")
    return remark if len(counts) > MAX_BOXES else ""


def _sample_rows(table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Return at most MAX_POINTS rows, and a remark for the title."""
    if len(table) <= MAX_POINTS:
        return table, ""
    remark = translate(t"({MAX_POINTS:,} random rows)")
    return table.sample(MAX_POINTS, random_state=0), remark


def _reduce_overplotting(ax: Axes, point_count: int) -> None:
    if point_count > 500:
        ax.collections[0].set(sizes=[8], alpha=0.35)


def _format_label(name: object, max_length: int = 36) -> str:
    """Shorten `name`, and escape dollar signs, which start a formula in matplotlib."""
    text = str(name)
    text = text if len(text) <= max_length else text[: max_length - 1] + "…"
    return text.replace("$", r"\$")
