"""Figures of lecture 2.2."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from mpl_toolkits.mplot3d import Axes3D

from regression_course.figures.common import (
    Array,
    add_label,
    get_axes,
    plot_loss_contours,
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

type Point = tuple[float, float]

_ARROW_STYLE: dict[str, Any] = {
    "angles": "xy",
    "scale_units": "xy",
    "width": 0.005,
    "zorder": 3,
}


def plot_correlated_features(
    horsepower: Array, weight: Array, y: Array, *, ax: Axes | None = None
) -> Axes:
    """Weight against horsepower, with the cars above and below the mean mpg."""
    r = np.corrcoef(horsepower, weight)[0, 1]
    title = translate(t"Horsepower and weight are strongly correlated: r = {r:.2f}")
    above = y > y.mean()
    ax = scatter(horsepower[above], weight[above], ax=ax)
    below = horsepower[~above], weight[~above]
    scatter(*below, title, ylabel="weight", ax=ax, color=SECOND, marker="s")
    add_label(ax, translate("mpg above the mean"), 118, 1950, DATA)
    add_label(ax, translate("mpg below the mean"), 62, 4600, SECOND)
    ax.set_yticks([2000, 3000, 4000, 5000])
    return ax


def plot_matrix_product(X: Array, w: Array, predicted: Array) -> Axes:
    """X times w, written out for the first three cars and the last one."""
    ax = get_axes(None)
    ax.set(xlim=(0, 19), ylim=(7.2, -1.2))
    ax.set_title(translate("Each row of X times w is one car's ŷ"))
    ax.set_axis_off()

    def format_column(values: Array, spec: str) -> list[str]:
        first, second, third, last = (format(v, spec) for v in values[[0, 1, 2, -1]])
        return [first, second, third, "⋮", last]

    def draw_matrix(name: str, x: float, columns: list[list[str]], color: str) -> None:
        width, height = 2.4 * len(columns) + 0.4, len(columns[0])
        ax.bar(x, height, width, 0, align="edge", color=color, alpha=0.12)
        ax.text(x + width / 2, -0.35, name, ha="center", color=color, size=16)
        for (column, row), entry in np.ndenumerate(columns):
            position = x + 1.4 + 2.4 * column, row + 0.55
            text = entry.replace("-", "−")
            ax.text(*position, text, ha="center", va="center", size=15)

    n, column_count = X.shape
    columns = [format_column(column, "g") for column in X.T]
    draw_matrix(f"X  ({n} × {column_count})", 0.5, columns, DATA)
    draw_matrix(f"w  ({column_count} × 1)", 10, [[f"{v:g}" for v in w]], MODEL)
    draw_matrix(f"ŷ  ({n} × 1)", 15, [format_column(predicted, ".2f")], MODEL)
    ax.text(9.05, 1.55, "·", ha="center", va="center", size=26)
    ax.text(13.9, 1.55, "=", ha="center", va="center", size=20)
    terms = " + ".join(
        f"{x:g} · {v:g}" if v >= 0 else f"{x:g} · ({v:g})"
        for x, v in zip(X[0], w, strict=True)
    )
    equation = f"{terms} = {predicted[0]:.2f}".replace("-", "−")
    example = translate(t"first row:  {equation}")
    ax.text(9.15, 6.3, example, ha="center", size=15)
    return ax


def plot_gradient_field(*, ax: Axes | None = None) -> Axes:
    """The contours of w₁² + 3w₂², with its gradient at points on two of them."""
    ax = get_axes(ax)
    angles = np.linspace(0, 2 * np.pi, 97)
    ellipse = np.array([np.cos(angles), np.sin(angles) / np.sqrt(3)])
    for radius in 1, 2, 3:
        ax.plot(*(radius * ellipse), color=MUTED, linewidth=1)
    w1, w2 = np.hstack([ellipse[:, :-1:12], 2 * ellipse[:, :-1:12]])
    ax.quiver(w1, w2, 2 * w1, 6 * w2, color=MODEL, scale=8, **_ARROW_STYLE)
    ax.scatter(0, 0, color=INK, s=50)
    ax.text(3.2, 1.5, translate("contours of\nw₁² + 3w₂²"), color=MUTED, va="center")
    ax.text(3.2, 0, translate("gradient\n(2w₁, 6w₂)"), color=MODEL, va="center")
    ax.set(xlim=(-4, 5), ylim=(-2.2, 2.2), xticks=[-3, 0, 3], yticks=[-2, 0, 2])
    ax.set(xlabel="w₁", ylabel="w₂", aspect="equal")
    ax.set_title(translate("The gradient points in the direction of steepest increase"))
    return ax


def plot_plane(horsepower: Array, weight: Array, y: Array, w: Array) -> Axes:
    """The cars in three dimensions, with the plane that has the parameters `w`."""
    figure = plt.figure()
    ax: Axes3D = figure.add_axes((0.05, 0.03, 0.9, 0.97), projection="3d")
    ax.computed_zorder = False  # so that the plane covers only the cars below it
    x1, x2 = np.meshgrid(np.linspace(40, 235, 7), np.linspace(1500, 5200, 7))
    above = y > w[0] + w[1] * horsepower + w[2] * weight
    style = {"s": 12, "linewidth": 0, "depthshade": False}
    ax.scatter(horsepower[~above], weight[~above], y[~above], color=SECOND, **style)
    heights = w[0] + w[1] * x1 + w[2] * x2
    ax.plot_surface(x1, x2, heights, color=MODEL, alpha=0.25, shade=False, ec="white")
    ax.scatter(horsepower[above], weight[above], y[above], color=DATA, **style)
    ax.view_init(elev=22, azim=28)
    ax.set_box_aspect((1.7, 1.9, 1.1), zoom=1.2)
    ax.set(xticks=[50, 125, 200], yticks=[2000, 3500, 5000], zticks=[10, 25, 40])
    ax.set_xlabel(AXIS["horsepower"], labelpad=8)
    ax.set_ylabel(AXIS["weight"], labelpad=8)
    ax.set_zlabel("mpg", labelpad=4)
    figure.text(0.72, 0.8, translate("above the plane"), color=DATA)
    figure.text(0.72, 0.73, translate("below the plane"), color=SECOND)
    title = translate("The predicted mpg decreases with horsepower and with weight")
    figure.suptitle(title, y=1)
    return ax  # type: ignore[no-any-return]


def _draw_vector(ax: Axes, start: Point, end: Point, color: str) -> None:
    ax.quiver(*start, *np.subtract(end, start), color=color, scale=1, **_ARROW_STYLE)


def plot_orthogonal_projection() -> Axes:
    """A diagram of y, its projection onto the column space of X, and the residual."""
    ax = get_axes(None)
    ax.fill([-2, 8, 11, 1], [-1.3, -1.3, 1.3, 1.3], color=MUTED, alpha=0.15, lw=0)
    origin, fitted, observed = (0, 0), (5, 0), (5, 3.6)
    _draw_vector(ax, origin, (2.2, -0.9), MUTED)
    _draw_vector(ax, origin, (2.8, 0.8), MUTED)
    _draw_vector(ax, origin, observed, DATA)
    _draw_vector(ax, origin, fitted, MODEL)
    _draw_vector(ax, fitted, observed, RESIDUAL)
    ax.plot([4.6, 4.6, 5], [0, 0.4, 0.4], color=INK, linewidth=1)
    ax.plot([8, 5], [0.5, 3.6], "o--", color=MUTED, linewidth=1.2, markevery=[0])
    ax.text(2.2, 2.1, "y", color=DATA, size=17)
    ax.text(5.15, -0.2, "ŷ = Xŵ", color=MODEL, size=17)
    ax.text(5.15, 1.6, "e", color=RESIDUAL, size=17)
    ax.text(2.3, -1.05, translate("column of ones"), color=MUTED)
    ax.text(2.9, 0.75, translate("column x"), color=MUTED)
    ax.text(8.2, 0.4, translate("another Xw"), color=MUTED)
    ax.text(9, -1, translate("column space:\nall vectors Xw"), color=INK)
    ax.set(xlim=(-2, 12), ylim=(-1.4, 3.8), aspect="equal")
    ax.set_title(translate("ŷ is the point of the column space that is closest to y"))
    ax.set_axis_off()
    return ax


def plot_sums_of_squares(ess: float, rss: float) -> Axes:
    """The right triangle, to scale, whose squared sides are ESS, RSS and TSS."""
    ax = get_axes(None)
    width, height = np.sqrt([ess / rss, 1])
    ax.plot([0, width], [0, 0], color=MODEL)
    ax.plot([width, width], [0, height], color=RESIDUAL)
    ax.plot([0, width], [0, height], color=DATA)
    ax.plot(width - np.array([0.08, 0.08, 0]), [0, 0.08, 0.08], color=INK, linewidth=1)
    ax.scatter([0, width, width], [0, 0, height], color=INK, zorder=3)
    ax.text(-0.05, 0, translate("mean ȳ"), ha="right", va="center", size=15)
    ax.text(width + 0.05, 0, translate("fitted values ŷ"), va="center", size=15)
    ax.text(width + 0.05, height, translate("observed values y"), va="center", size=15)
    ax.text(width / 2, -0.14, f"ESS = {ess:.0f}", color=MODEL, ha="center", size=15)
    ax.text(width + 0.05, 0.47, f"RSS = {rss:.0f}", color=RESIDUAL, size=15)
    ax.text(width / 2, 0.57, f"TSS = {ess + rss:.0f}", color=DATA, ha="right", size=15)
    ax.set(xlim=(-0.6, width + 1), ylim=(-0.2, 1.1), aspect="equal")
    ax.set_title(translate("Each sum of squares is the squared length of one side"))
    ax.set_axis_off()
    return ax


def plot_fixed_weight_lines(
    horsepower: Array,
    weight: Array,
    y: Array,
    w: Array,
    line: Array,
    *,
    within: float,
    ax: Axes | None = None,
) -> Axes:
    """The plane `w` at three weights, each over the cars `within` so many lb of it."""
    title = translate(
        "At a fixed weight, the plane is less steep than the simple regression line"
    )
    ax = scatter(horsepower, y, title, ax=ax, color="#E5E7EB", alpha=1)
    ends = np.array([horsepower.min(), horsepower.max()])
    label = translate("simple regression")
    ax.plot(ends, line @ [[1, 1], ends], "--", color=MUTED, label=label)
    groups = {2000: (DATA, "o"), 3000: (MODEL, "^"), 4000: (SECOND, "s")}
    for pounds, (color, marker) in groups.items():
        near = abs(weight - pounds) <= within
        ax.scatter(horsepower[near], y[near], 24, color, marker=marker, alpha=0.6, lw=0)
        # The central 90% of the group: a single car does not support a line.
        ends = np.quantile(horsepower[near], [0.05, 0.95]) if near.any() else ends[:0]
        heights = w[0] + w[1] * ends + w[2] * pounds
        label = translate(t"plane at {pounds} lb")
        ax.plot(ends, heights, color=color, lw=3.5, label=label)
    ax.legend(loc="upper right")
    return ax


def plot_non_unique_minimum(
    loss: Callable[[float, float], float],
    minima: Sequence[Point],
    *,
    ax: Axes | None = None,
) -> Axes:
    """The contours of `loss` over the slopes for hp and kW, and its `minima`."""
    w1, w2 = np.meshgrid(np.linspace(-0.4, 0.3, 31), np.linspace(-0.55, 0.3, 31))
    title = translate(
        "With dependent columns, a whole line of parameters minimises the loss"
    )
    levels = [30_000, 100_000, 250_000, 500_000]
    ax = plot_loss_contours(w1, w2, np.vectorize(loss)(w1, w2), levels, title, ax)
    ax.axline(minima[0], minima[-1], color=MODEL)
    for point in minima:
        ax.scatter(*point, color=MODEL, s=80, zorder=3)
        value = loss(*point)
        text = translate(t"loss {value:.0f}")
        add_label(ax, text, point[0] + 0.01, point[1] + 0.06, MODEL)
    ax.set_xlabel(translate("slope w₁ (mpg per hp)"))
    ax.set_ylabel(translate("slope w₂ (mpg per kW)"))
    ax.locator_params(nbins=4)
    return ax


def plot_correlation_matrix(
    correlations: pd.DataFrame, *, ax: Axes | None = None
) -> Axes:
    """The lower triangle of `correlations`, shaded by absolute value."""
    ax = get_axes(ax)
    table = correlations.iloc[1:, :-1]
    r, is_shown = table.to_numpy(), np.tri(len(table), dtype=bool)
    strength = np.where(is_shown, abs(r), np.nan)
    ax.pcolormesh(strength, cmap="Blues", vmin=0.2, vmax=1.1, ec="white", linewidth=2)
    for row, column in np.argwhere(is_shown):
        text = f"{r[row, column]:.2f}".replace("-", "−")
        color = "white" if strength[row, column] > 0.75 else INK
        ax.text(column + 0.5, row + 0.5, text, color=color, ha="center", va="center")
    ax.set_xticks(np.arange(len(table)) + 0.5, table.columns)
    ax.set_yticks(np.arange(len(table)) + 0.5, table.index)
    ax.tick_params(length=0)
    ax.set(frame_on=False, ylim=(len(table), 0))
    ax.set_title(
        translate("Four of the six features are strongly correlated with each other")
    )
    return ax


def plot_coefficient_variance(
    coefficients: Array, vifs: Mapping[str, float], *, ax: Axes | None = None
) -> Axes:
    """A row of points for each column of `coefficients`, sorted by VIF."""
    names, values = list(vifs), list(vifs.values())
    order = np.argsort(values)
    rows = np.broadcast_to(np.arange(len(order)), coefficients.shape)
    title = translate("Coefficients of features with a large VIF vary more")
    xlabel = translate("coefficient × standard deviation of the feature (mpg)")
    ax = scatter(coefficients[:, order], rows, title, xlabel, "", ax, s=60, alpha=0.3)
    ax.axvline(0, color=MUTED, linewidth=1.5)
    ax.set_yticks(rows[0], [f"{names[j]}, VIF {values[j]:.1f}" for j in order])
    ax.margins(y=0.1)
    return ax
