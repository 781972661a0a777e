"""Figures of lecture 2.1."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from mpl_toolkits.mplot3d import Axes3D
from numpy.typing import NDArray

from regression_course.figures.common import (
    Array,
    add_label,
    fitted_curve,
    get_axes,
    panels,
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

type Line = tuple[float, float]  # (w0, w1)
type LossFunction = Callable[[float, float], float]


def plot_candidate_lines(
    x: Array, y: Array, lines: Mapping[str, Line], *, ax: Axes | None = None
) -> Axes:
    """The cars with two named lines."""
    title = translate("Each pair of parameters gives a different line")
    ax = scatter(x, y, title, ax=ax)
    ends = np.array([x.min(), x.max()])
    for (name, (w0, w1)), color in zip(lines.items(), [SECOND, MODEL], strict=True):
        ax.plot(ends, w0 + w1 * ends, color=color)
        text = f"{name}\nw₀ = {w0}, w₁ = {w1}".replace("-", "−")
        add_label(ax, text, ends[1] + 4, w0 + w1 * ends[1], color)
    ax.set_xlim(right=ends[1] + 62)
    return ax


def plot_standard_deviation(x: Array, *, ax: Axes | None = None) -> Axes:
    """A histogram of horsepower, with its mean ± one standard deviation."""
    ax = get_axes(ax)
    mean, std = x.mean(), x.std()
    counts, edges = np.histogram(x, bins=range(40, 241, 10))
    top = counts.max() * 1.25
    ax.axvspan(mean - std, mean + std, color=MUTED, alpha=0.15, linewidth=0)
    ax.bar(edges[:-1], counts, 10, align="edge", color=DATA, alpha=0.7)
    ax.axvline(mean, color=INK)
    ax.text(mean + 2, top * 0.92, translate("mean"))
    ax.text(mean + std + 2, top * 0.92, translate("grey: mean ± σ"), color=MUTED)
    share = (abs(x - mean) <= std).mean()
    title = translate(
        t"{share:.0%} of the cars lie within one standard deviation of the mean"
    )
    ax.set(title=title, xlabel=AXIS["horsepower"], ylabel=translate("number of cars"))
    ax.set_ylim(0, top)
    return ax


def plot_covariance_quadrants(x: Array, y: Array, *, ax: Axes | None = None) -> Axes:
    """The cars, coloured by the sign of their term in the covariance."""
    negative = (x - x.mean()) * (y - y.mean()) < 0
    count, n = negative.sum(), len(x)
    title = translate(t"{count} of {n} cars add a negative term to the covariance")
    ax = scatter(x[~negative], y[~negative], ax=ax, color=SECOND, marker="P", alpha=0.9)
    scatter(x[negative], y[negative], title, ax=ax)
    ax.axvline(x.mean(), color=MUTED, linewidth=1.5)
    ax.axhline(y.mean(), color=MUTED, linewidth=1.5)
    add_label(ax, "(−)(+) < 0", 75, 47.5, DATA)
    add_label(ax, "(+)(+) > 0", 165, 38, SECOND)
    add_label(ax, "(−)(−) > 0", 55, 12, SECOND)
    add_label(ax, "(+)(−) < 0", 195, 20, DATA)
    add_label(ax, translate("mean mpg"), 205, y.mean() + 2, MUTED)
    add_label(ax, translate("mean hp"), x.mean() + 3, 47.5, MUTED)
    ax.set_ylim(top=50)
    return ax


def plot_correlation_examples() -> list[Axes]:
    """Simulated data with exact correlations from -1 to 1, and a parabola."""
    x, noise = np.random.default_rng(1).normal(size=(2, 100))
    x = (x - x.mean()) / x.std()
    noise -= np.polyval(np.polyfit(x, noise, 1), x)  # now uncorrelated with x
    noise /= noise.std()
    correlations = -1, -0.9, -0.4, 0, 0.4, 0.9
    samples = [(x, r * x + np.sqrt(1 - r**2) * noise) for r in correlations]
    grid = np.linspace(-2.5, 2.5, 41)
    samples += [(x, 0.3 * x), (grid, 0.7 * grid**2 - 2)]
    figure, axes = plt.subplots(2, 4, gridspec_kw={"hspace": 0.3, "top": 0.83})
    title = translate("r measures how closely the points follow a straight line")
    figure.suptitle(title, y=0.99)
    for ax, (a, b) in zip(axes.flat, samples, strict=True):
        scatter(a, b, "", "", "", ax, s=14, alpha=0.8)
        title = f"r = {np.corrcoef(a, b)[0, 1]:z.1f}".replace("-", "−")
        ax.set_title(title, size=14, weight="normal", pad=4)
        ax.set(xticks=[], yticks=[], xlim=(-3.4, 3.4), ylim=(-3.4, 3.4))
    return list(axes.flat)


def plot_anscombe_quartet(quartet: pd.DataFrame) -> list[Axes]:
    """Anscombe's four data sets, each with its least-squares line."""
    title = translate("Nearly the same summary statistics, but four different patterns")
    axes = panels(4, title, sharey=True)
    ends = np.array([3, 20])
    for ax, (name, rows) in zip(axes, quartet.groupby("dataset"), strict=True):
        scatter(rows["x"], rows["y"], str(name), "x", "", ax, s=45, alpha=0.9)
        ax.plot(ends, np.polyval(np.polyfit(rows["x"], rows["y"], 1), ends), MODEL)
        ax.set_xticks([5, 15])
    axes[0].set_ylabel("y")
    return axes


def plot_confounding(
    ice_cream: Array, sunburns: Array, similar: NDArray[np.bool_]
) -> list[Axes]:
    """All simulated days, and those that the mask `similar` selects."""
    title = translate("With the sunshine held fixed, almost no correlation remains")
    left, right = panels(2, title, sharey=True)
    xlabel = translate("ice creams sold")
    r = np.corrcoef(ice_cream, sunburns)[0, 1]
    title = translate(t"all days: r = {r:.2f}")
    scatter(ice_cream, sunburns, title, xlabel, translate("sunburns"), left, s=12)
    scatter(ice_cream[~similar], sunburns[~similar], ax=right, color="#E5E7EB", s=12)
    selected = ice_cream[similar], sunburns[similar]
    r = np.corrcoef(*selected)[0, 1]
    title = translate(t"days with similar sunshine: r = {r:.2f}")
    scatter(*selected, title, xlabel, "", right, s=12)
    return [left, right]


def plot_residual_segments(
    x: Array, y: Array, lines: Mapping[str, Line], title: str, *, every: int = 6
) -> list[Axes]:
    """A panel for each line, with the residuals of the cars `[::every]`."""
    x, y = x[::every], y[::every]
    axes = panels(len(lines), title, sharey=True)
    for ax, (name, (w0, w1)) in zip(axes, lines.items(), strict=True):
        ax.vlines(x, y, w0 + w1 * x, color=RESIDUAL, linewidth=1.2)
        fitted_curve(x, y, w0 + w1 * x, name, ax=ax).label_outer()
    return axes


def _analyse_quadratic(loss: LossFunction) -> tuple[Array, Array]:
    """The minimiser of a quadratic `loss`, and A in its quadratic term wᵀAw."""
    w0, w1 = np.reshape(np.meshgrid([-1.0, 0, 1], [-1.0, 0, 1]), (2, -1))
    terms = np.column_stack([w0**2, 2 * w0 * w1, w1**2, w0, w1, np.ones(9)])
    c = np.linalg.lstsq(terms, np.vectorize(loss)(w0, w1))[0]
    A = np.array([c[:2], c[1:3]])
    return np.linalg.solve(A, -c[3:5] / 2).astype(float), A


def plot_loss_surface(loss: LossFunction) -> Axes:
    """The quadratic `loss` over (w0, w1), up to the contour at a loss of 30000."""
    minimum, A = _analyse_quadratic(loss)
    lowest = loss(*minimum)
    angles = np.linspace(0, 2 * np.pi, 49)
    ellipse = np.linalg.solve(np.linalg.cholesky(A).T, [np.cos(angles), np.sin(angles)])
    radii = np.linspace(0, np.sqrt(30_000 - lowest), 11)
    w0, w1 = (minimum[j] + np.outer(radii, ellipse[j]) for j in range(2))
    figure = plt.figure()
    ax: Axes3D = figure.add_axes((0.05, 0.04, 0.9, 0.95), projection="3d")
    ax.computed_zorder = False
    heights = np.vectorize(loss)(w0, w1)
    ax.plot_wireframe(w0, w1, heights, rstride=1, cstride=2, color=DATA, lw=0.7)
    ax.plot(*np.transpose([minimum] * 2), [0, lowest], ":o", color=MODEL, markevery=[1])
    text = translate(t"minimum: {lowest:.0f}")
    ax.text(*minimum, lowest / 2, f"  {text}", color=MODEL)
    ax.view_init(elev=18, azim=-118)
    ax.set_box_aspect((2, 1.6, 1.2), zoom=1.2)
    ax.set(xticks=[20, 40, 60], yticks=[-0.3, -0.15, 0], zlim=(0, 30_000))
    ax.set_zticks([10_000, 20_000, 30_000], ["10", "20", "30"])
    ax.set_xlabel(translate("intercept w₀"), labelpad=8)
    ax.set_ylabel(translate("slope w₁"), labelpad=10)
    ax.set_zlabel(translate("loss (thousands)"), labelpad=4)
    figure.suptitle(translate("The loss surface has exactly one minimum"), y=1)
    return ax  # type: ignore[no-any-return]


def plot_labelled_contours(
    loss: LossFunction, lines: Mapping[str, Line], *, ax: Axes | None = None
) -> Axes:
    """The contours of the quadratic `loss`, its minimum, and a point for each line."""
    w0, w1 = np.meshgrid(np.linspace(-8, 95, 81), np.linspace(-0.62, 0.3, 81))
    levels = [12_000, 25_000, 50_000, 100_000]
    title = translate("Each contour joins the parameter pairs that have the same loss")
    ax = plot_loss_contours(w0, w1, np.vectorize(loss)(w0, w1), levels, title, ax)
    minimum, A = _analyse_quadratic(loss)
    direction = np.linalg.inv(A)[0]  # towards the rightmost point of every contour
    for level in levels:
        position = minimum + direction * np.sqrt(
            (level - loss(*minimum)) / direction[0]
        )
        add_label(ax, f"{level}", position[0], position[1], MUTED, size=12)
    ax.scatter(minimum[0], minimum[1], color=INK, marker="x", s=70, zorder=4)
    arrow = {"arrowstyle": "-", "color": INK}
    ax.annotate(translate("minimum"), tuple(minimum), (15, -0.45), arrowprops=arrow)
    for (name, line), color in zip(lines.items(), [SECOND, MODEL], strict=True):
        ax.scatter(*line, color=color, s=80, zorder=3)
        text, position = f"{name}: {loss(*line):.0f}", (line[0] + 22, line[1] + 0.04)
        ax.annotate(
            text, line, position, color=color, arrowprops=arrow | {"color": color}
        )
    return ax


def plot_convexity() -> list[Axes]:
    """A convex and a non-convex function with one minimum, each with a chord."""
    title = translate("A convex function never lies above a connecting segment")
    axes = panels(2, title)
    w, ends = np.linspace(-3, 3, 121), np.array([0.3, 2.7])
    functions: dict[str, Callable[[Array], Array]] = {
        translate("convex"): lambda w: w**2,
        translate("one minimum, but not convex"): lambda w: 1 - np.exp(-(w**2)),
    }
    for ax, (title, function) in zip(axes, functions.items(), strict=True):
        ax.plot(w, function(w), color=DATA)
        ax.plot(ends, function(ends), "o-", color=MODEL)
        ax.title.set_text(title)
        ax.set(xticks=[], yticks=[])
        ax.set(xlabel=translate("parameter"), ylabel=translate("function value"))
    return axes


def plot_intercept_and_slope(
    x: Array, y: Array, w0: float, w1: float, *, ax: Axes | None = None
) -> Axes:
    """The line continued to 0 hp, with a slope triangle and the point of the means."""
    title = translate(
        "The intercept is the prediction at 0 hp, the slope its change per hp"
    )
    ax = fitted_curve(x, y, w0 + w1 * x, title, ax=ax)
    ax.plot([0, x.min()], [w0, w0 + w1 * x.min()], color=MODEL, linestyle="--")
    ax.scatter(0, w0, color=MODEL, s=80, zorder=3, clip_on=False)
    add_label(ax, f"ŵ₀ = {w0:.1f}", 4, w0 + 3, MODEL)
    ax.scatter(x.mean(), y.mean(), color=INK, s=80, zorder=3)
    arrow = {"arrowstyle": "-", "color": INK}
    ax.annotate(
        translate("both means"), (x.mean(), y.mean()), (108, 39), arrowprops=arrow
    )
    start, run = 135, 50
    top, rise = w0 + w1 * start, w1 * run
    ax.plot([start, start + run, start + run], [top, top, top + rise], color=INK)
    add_label(ax, f"+{run} hp", start + run / 2, top + 2.8, ha="center")
    text = f"{run} · ŵ₁ = {rise:.1f} mpg".replace("-", "−")
    add_label(ax, text, start + run + 3, top + 0.5)
    ax.set_xlim(0, 245)
    return ax


def plot_outlier_effect(
    x: Array,
    y: Array,
    y_with_outlier: Array,
    fitters: Mapping[str, Callable[[Array, Array], Line]],
) -> list[Axes]:
    """A panel for each fitting function: its line for `y` and for `y_with_outlier`."""
    title = translate("One wrong value changes the least-squares line much more")
    axes = panels(len(fitters), title, sharey=True)
    changed, ends = y != y_with_outlier, np.array([x.min(), x.max()])
    for ax, (name, fit_line) in zip(axes, fitters.items(), strict=True):
        before, after = fit_line(x, y), fit_line(x, y_with_outlier)
        slopes = f"{before[1]:.2f} → {after[1]:.2f}".replace("-", "−")
        title = translate(t"{name}: slope {slopes}")
        scatter(x[~changed], y[~changed], title, ax=ax, s=36, alpha=0.8)
        ax.scatter(x[changed], y_with_outlier[changed], color=SECOND, marker="D", s=70)
        label = translate("with the outlier")
        ax.plot(ends, after[0] + after[1] * ends, color=MODEL, label=label)
        label = translate("with the correct value")
        style = {"color": INK, "linewidth": 1.5, "label": label}
        ax.plot(ends, before[0] + before[1] * ends, "--", **style)  # type: ignore[arg-type]
        ax.label_outer()
    axes[-1].legend(loc="upper left")
    return axes


def plot_extrapolation(
    x: Array, y: Array, w0: float, w1: float, *, ax: Axes | None = None
) -> Axes:
    """The line continued beyond the data, to where it predicts less than 0 mpg."""
    title = translate("Outside the range of the data, predictions can be impossible")
    ax = fitted_curve(x, y, w0 + w1 * x, title, ax=ax)
    beyond = np.array([x.max(), 330])
    ax.plot(beyond, w0 + w1 * beyond, color=MODEL, linestyle="--")
    ax.axhspan(-15, 0, color=MUTED, alpha=0.15, linewidth=0)
    ax.text(50, -8, translate("negative mpg: impossible"), color=INK)
    root = -w0 / w1
    ax.scatter(root, 0, color=MODEL, s=80, zorder=3)
    add_label(ax, translate(t"0 mpg at {root:.0f} hp"), root + 3, 4, MODEL)
    ax.set_ylim(bottom=-15)
    return ax
