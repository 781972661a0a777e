"""Figures of lecture 2.10."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
lazy from scipy import stats

from regression_course.figures.common import Array, add_label, get_axes, panels, scatter
from regression_course.figures.diagnostics import plot_normal_histogram
from regression_course.figures.style import AXIS, DATA, INK, MODEL, MUTED, SECOND
from regression_course.translation import translate

SLOPE_LABEL = translate("slope (mpg per hp)")
T_GRID = np.linspace(-4.5, 4.5, 181)


def plot_sampling_distribution(x: Array, beta: Array, estimates: Array) -> list[Axes]:
    """Some fitted lines, and the slopes of all rows (w0, w1) of `estimates`."""
    left, right = axes = panels(
        2, translate("The estimates vary around the true coefficients")
    )
    limits = np.array([x.min(), x.max()])
    for w0, w1 in estimates[:30]:
        left.plot(limits, w0 + w1 * limits, color=MODEL, alpha=0.4, linewidth=1)
    left.plot(limits, beta[0] + beta[1] * limits, color=INK)
    left.title.set_text(translate("30 fitted lines (black: the true line)"))
    left.set(xlabel=AXIS["horsepower"], ylabel=AXIS["mpg"])
    slopes = estimates[:, 1]
    title = translate(t"{len(slopes)} slopes, and a normal curve")
    plot_normal_histogram(slopes, (beta[1], slopes.std()), title, SLOPE_LABEL, right)
    right.axvline(beta[1], color=INK, linestyle="--", linewidth=1.5)
    right.text(0.62, 0.9, translate("true slope"), transform=right.transAxes)
    right.set_xticks(beta[1] + np.array([-0.08, 0, 0.08]))
    return axes


def plot_likelihood(
    slopes: Array, rss: ArrayLike, log_likelihoods: ArrayLike, ols_slope: float
) -> list[Axes]:
    """The RSS and the log-likelihood against the slope."""
    axes = panels(
        2, translate("The lowest RSS and the highest likelihood are at the same slope")
    )
    curves = {"RSS (mpg²)": rss, translate("log-likelihood"): log_likelihoods}
    for ax, (name, values) in zip(axes, curves.items(), strict=True):
        ax.plot(slopes, values, color=MODEL)
        ax.axvline(ols_slope, color=MUTED, linestyle="--", linewidth=1.5)
        add_label(
            ax,
            f"{ols_slope:.4f}".replace("-", "−"),
            ols_slope,
            np.mean(ax.get_ylim()),
            ha="center",
        )
        ax.title.set_text(name)
        ax.set_xlabel(SLOPE_LABEL)
    return axes


def _plot_t_histogram(values: ArrayLike, df: int, ax: Axes | None) -> Axes:
    """The density of `values`, and that of t with `df` degrees of freedom."""
    ax = get_axes(ax)
    edges = T_GRID[::5]
    counts, _ = np.histogram(np.asarray(values), edges)
    density = counts / np.size(values) / np.diff(edges)
    ax.stairs(density, edges, fill=True, color=DATA, alpha=0.35)
    ax.plot(T_GRID, stats.t.pdf(T_GRID, df), color=INK)
    ax.text(1.1, 0.37, translate(t"t distribution, {df} degrees of freedom"))
    ax.text(-4.5, 0.37, translate(t"{np.size(values)} simulated samples"), color=DATA)
    ax.set(ylabel=translate("density"), yticks=[0, 0.2, 0.4])
    return ax


def plot_t_distribution(ratios: Array, df: int, *, ax: Axes | None = None) -> Axes:
    """Simulated ratios of error to standard error, with the t and normal densities."""
    ax = _plot_t_histogram(ratios, df, ax)
    ax.plot(T_GRID, stats.norm.pdf(T_GRID), "--", color=MODEL, linewidth=1.5)
    ax.text(1.1, 0.32, translate("normal distribution"), color=MODEL)
    ax.vlines([-1.96, 1.96], 0, 0.2, MUTED, linewidth=1.5)
    ax.set(
        xlabel=translate("(estimate − true slope) / SE"), xticks=[-4, -1.96, 0, 1.96, 4]
    )
    proportion = np.mean(abs(ratios) > 1.96)
    ax.set_title(
        translate(
            t"{proportion:.0%} lie beyond ±1.96, against 5% for a normal distribution"
        )
    )
    return ax


def plot_p_value(
    null_values: ArrayLike, observed: float, df: int, *, ax: Axes | None = None
) -> Axes:
    """The null distribution of t, with both tails beyond `observed` shaded."""
    ax = _plot_t_histogram(null_values, df, ax)
    tail = np.linspace(abs(observed), T_GRID[-1], 50)
    for side in -tail, tail:
        ax.fill_between(side, stats.t.pdf(side, df), color=MODEL, alpha=0.7, lw=0)
    ax.vlines(observed, 0, 0.29, MODEL)
    label = translate(t"observed: t = {observed:.2f}")
    ax.text(observed + 0.1, 0.28, label, color=MODEL)
    p_value = 2 * stats.t.sf(abs(observed), df)
    ax.text(2.1, 0.1, translate(t"shaded: p = {p_value:.2f}"), color=MODEL)
    ax.set_xlabel(translate("t statistic when the true slope is 0"))
    proportion = np.mean(abs(np.asarray(null_values)) >= abs(observed))
    ax.set_title(
        translate(
            t"{proportion:.0%} of the simulated statistics are at least as extreme"
        )
    )
    return ax


def plot_p_value_distributions(p_values: Mapping[str, Array]) -> list[Axes]:
    """A histogram for each named simulation, with the bin below 0.05 emphasised."""
    title = translate(
        "A test can reject a true null hypothesis, and it can retain a false one"
    )
    axes = panels(len(p_values), title, sharey=True)
    edges = np.linspace(0, 1, 21)
    for ax, (name, values) in zip(axes, p_values.items(), strict=True):
        percentages = 100 * np.histogram(values, edges)[0] / len(values)
        ax.stairs(percentages, edges, fill=True, color=DATA, alpha=0.55)
        ax.stairs(percentages[:1], edges[:2], fill=True, color=MODEL)
        label = translate(t"p < 0.05 in {percentages[0]:.0f}% of the samples")
        ax.text(0.13, 0.85, label, color=MODEL, transform=ax.transAxes)
        ax.title.set_text(name)
        ax.set_xlabel(translate("p-value"))
    axes[0].set_ylabel(translate("samples (%)"))
    return axes


def plot_bootstrap_slopes(
    slopes: ArrayLike, slope: float, standard_error: float, *, ax: Axes | None = None
) -> Axes:
    """The bootstrap slopes, and the normal curve for the formula's standard error."""
    title = translate("The bootstrap gives a larger standard error than the formula")
    ax = plot_normal_histogram(slopes, (slope, standard_error), title, SLOPE_LABEL, ax)
    bootstrap_error = np.std(np.asarray(slopes))
    for text, height, color in [
        (translate(t"curve: formula, SE {standard_error:.4f}"), 0.9, INK),
        (translate(t"bars: bootstrap, SE {bootstrap_error:.4f}"), 0.8, DATA),
    ]:
        ax.text(0.67, height, text, color=color, transform=ax.transAxes)
    return ax


def _plot_confidence_band(ax: Axes, grid: Array, curve: Array, margin: Array) -> None:
    ax.fill_between(grid, curve - margin, curve + margin, color=MODEL, alpha=0.4, lw=0)
    ax.plot(grid, curve, color=MODEL, linewidth=1.5)
    add_label(
        ax,
        translate("confidence interval:\nmean response"),
        grid[-1] + 3,
        curve[-1],
        MODEL,
    )
    ax.set(xlim=(None, grid[-1] + 55), xticks=[50, 100, 150, 200])


def plot_interval_bands(
    x: Array,
    y: Array,
    grid: Array,
    curve: Array,
    margins: ArrayLike,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A curve over `grid`, with the pair of confidence and prediction `margins`."""
    title = translate(
        "The interval for one new car is much wider than that for the mean"
    )
    ax = scatter(x, y, title, ax=ax, alpha=0.35)
    confidence_margin, prediction_margin = np.asarray(margins)
    lower, upper = curve - prediction_margin, curve + prediction_margin
    ax.plot(grid, np.column_stack([lower, upper]), "--", color=SECOND)
    add_label(
        ax,
        translate("prediction interval:\nnew observation"),
        grid[-1] + 3,
        upper[-1],
        SECOND,
    )
    _plot_confidence_band(ax, grid, curve, confidence_margin)
    return ax


def plot_band_and_group_means(
    grid: Array,
    curve: Array,
    margin: Array,
    groups: pd.DataFrame,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A confidence band, and the mean and sem of horsepower and mpg in `groups`."""
    ax = get_axes(ax)
    x, y = groups["horsepower", "mean"], groups["mpg", "mean"]
    ax.errorbar(x, y, 2 * groups["mpg", "sem"], fmt="o", color=DATA, linewidth=1.5)
    _plot_confidence_band(ax, grid, curve, margin)
    ax.text(
        x.iloc[-1],
        y.iloc[-1] + 3,
        translate("group means ± 2 SE"),
        color=DATA,
        ha="center",
    )
    ax.set(xlabel=AXIS["horsepower"], ylabel=AXIS["mpg"])
    ax.set_title(translate("The confidence band of the line misses most group means"))
    return ax


def plot_coverage(coverage: Mapping[str, float], *, ax: Axes | None = None) -> Axes:
    """A bar for the simulated coverage of a 95% interval in each named case."""
    ax = get_axes(ax)
    percentages = 100 * np.array(list(coverage.values()))
    colors = [DATA if value > 92 else MODEL for value in percentages]
    bars = ax.bar(list(coverage), percentages, width=0.6, color=colors)
    ax.bar_label(bars, fmt="{:.0f}%", label_type="center", color="white", size=16)
    ax.axhline(95, color=INK, linestyle="--", linewidth=1.5)
    ax.set(ylabel=translate("coverage (%)"), ylim=(0, 102), yticks=[0, 50, 95])
    ax.set_title(translate("A 95% interval can have a much lower coverage"))
    return ax
