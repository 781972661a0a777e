"""Figures of lecture 2.8."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from regression_course.figures.common import Array, add_label, get_axes, panels, scatter
from regression_course.figures.style import (
    DATA,
    GROUPS,
    INK,
    MODEL,
    MUTED,
    RESIDUAL,
    SECOND,
)
from regression_course.translation import translate

Indices = NDArray[np.int64]
LABEL_SIZE = 12  # points
MAX_RMSE = 100  # mpg; larger errors of a degree-10 fit depend on rounding


def _plot_training_fit(
    ax: Axes, x: Array, y: Array, rows: Indices, grid: Array, curve: Array, title: str
) -> None:
    scatter(x, y, ax=ax, color=MUTED, alpha=0.25, s=14)
    scatter(x[rows], y[rows], title, ax=ax, alpha=1, s=40, zorder=3)
    ax.plot(grid, curve, color=MODEL)


def plot_overfitted_curve(
    x: Array,
    y: Array,
    rows: Indices,
    grid: Array,
    curve: Array,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A degree-10 curve fitted to the cars in `rows`, with the other cars in grey."""
    ax = get_axes(ax)
    title = translate(
        t"Degree 10 on {len(rows)} cars oscillates where training cars are few"
    )
    _plot_training_fit(ax, x, y, rows, grid, curve, title)
    # The limits keep the data legible beside an extrapolated curve.
    ax.set_ylim(max(ax.get_ylim()[0], -150), min(ax.get_ylim()[1], 200))
    return ax


def plot_ridge_curves(
    x: Array, y: Array, rows: Indices, grid: Array, curves: Mapping[float, Array]
) -> list[Axes]:
    """A panel with the ridge curve for each α."""
    title = translate("The same ten powers: a larger α gives a flatter curve")
    axes = panels(len(curves), title, sharey=True)
    for ax, (alpha, curve) in zip(axes, curves.items(), strict=True):
        _plot_training_fit(ax, x, y, rows, grid, curve, f"α = {alpha:g}")
        ax.set_ylim(0, 55)
        ax.label_outer()
    return axes


def plot_error_distributions(
    rmse: pd.DataFrame, title: str, *, ax: Axes | None = None
) -> Axes:
    """A dot for each sample (row) and model (column), and each model's median."""
    ax = get_axes(ax)
    jitter = np.linspace(-0.27, 0.27, len(rmse))
    for index, name in enumerate(rmse):
        errors, median = rmse[name].clip(upper=MAX_RMSE), rmse[name].median()
        ax.scatter(errors, index + jitter, color=DATA, s=18, alpha=0.5, linewidth=0)
        ax.vlines(min(median, MAX_RMSE), index - 0.4, index + 0.4, color=MODEL)
        value = f"{median:.1f}" if median < MAX_RMSE else f"> {MAX_RMSE}"
        text = translate(t"median {value}")
        ax.text(MAX_RMSE * 1.12, index, text, color=MODEL, va="center")
    ax.set(title=title, xscale="log", xlim=(3.5, MAX_RMSE * 2.4))
    ax.set_xticks([5, 10, 20, 50, MAX_RMSE], ["5", "10", "20", "50", f"≥ {MAX_RMSE}"])
    ax.set_yticks(range(rmse.shape[1]), rmse.columns)
    ax.set_xlabel(translate("validation RMSE (mpg, logarithmic scale)"))
    ax.minorticks_off()
    ax.invert_yaxis()
    ax.figure.subplots_adjust(left=0.22)
    return ax


def _set_alpha_axis(ax: Axes, alphas: Array) -> None:
    """Make the x axis logarithmic, with at most four ticks in the range of `alphas`."""
    low, high = np.log10([alphas.min(), alphas.max()])
    ticks = 10 ** np.arange(np.ceil(low - 1e-9), high + 1e-9)
    if len(ticks) < 2:
        ticks = np.unique([alphas.min(), alphas.max()])
    ticks = ticks[:: (len(ticks) + 3) // 4]
    ax.set(xscale="log", xlabel=translate("α (logarithmic scale)"))
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.minorticks_off()


def _separate_labels(positions: Array, spacing: float) -> Array:
    """Move ascending `positions` in [0, 1] so that they are `spacing` apart."""
    offsets = spacing * np.arange(len(positions))
    raised = np.maximum.accumulate(positions - offsets)
    lowered = np.minimum.accumulate((positions - offsets)[::-1])[::-1]
    highest = 1 - spacing / 2 - offsets[-1]
    return np.clip((raised + lowered) / 2, spacing / 2, highest) + offsets


def path(
    alphas: ArrayLike,
    w: ArrayLike,
    names: Sequence[str],
    title: str,
    ax: Axes | None = None,
) -> Axes:
    """Coefficients against α. `w` has a row for each α and a column for each name.

    A dot marks the α from which a coefficient stays at zero. If the labels do not all
    fit, the smallest coefficients are grey and unlabelled. Released exercise sheets
    call this function by this name.
    """
    alphas, w, names = np.asarray(alphas, float), np.asarray(w, float), list(names)
    if alphas.ndim != 1 or w.shape != (len(alphas), len(names)) or not w.size:
        raise ValueError(
            translate(
                t"w has shape {w.shape}, but must be a non-empty table with a row for "
                t"each of {alphas.size} alphas and a column for each of {len(names)} "
                t"names."
            )
        )
    if not (np.isfinite(alphas) & (alphas > 0)).all():
        raise ValueError(
            translate(t"alphas must be positive for a logarithmic axis: {alphas}")
        )
    if not np.isfinite(w).all():
        raise ValueError(translate("w contains NaN or infinite coefficients."))
    alphas, w = np.sort(alphas), w[np.argsort(alphas)]

    ax = get_axes(ax)
    width, height = np.array(ax.bbox.size) * 72 / ax.figure.dpi  # points
    spacing = 1.25 * LABEL_SIZE / height
    by_size = np.argsort(-abs(w).max(axis=0), kind="stable")
    labelled = np.sort(by_size[: max(1, int(1 / spacing))])
    styles = dict(zip(labelled, cycle(product(["-", "--", ":"], GROUPS))))
    ax.hlines(0, alphas[0], alphas[-1], color=MUTED, linewidth=1, zorder=1)
    for j, column in enumerate(w.T):
        linestyle, color = styles.get(j, ("-", "lightgrey"))
        zorder, marker = 2 if j in styles else 1, "o" if len(alphas) == 1 else ""
        ax.plot(alphas, column, ls=linestyle, color=color, zorder=zorder, marker=marker)
        if column[-1] == 0:
            first_zero = alphas[len(np.trim_zeros(column, "b"))]
            ax.scatter(first_zero, 0, s=90, color=color, ec="white", zorder=zorder + 1)

    # The labels are to the left of the curves, in the order of the first coefficients.
    longest = max(len(str(names[j])) for j in labelled)
    label_width = min(0.5, (0.6 * longest + 2) * LABEL_SIZE / width)
    ratio = max(alphas[-1] / alphas[0], 2)
    _set_alpha_axis(ax, alphas)
    left = alphas[0] / ratio ** (label_width / (1 - label_width))
    ax.set_xlim(left, alphas[0] * ratio**1.02)
    bottom, top = ax.get_ylim()
    order = labelled[np.argsort(w[0, labelled], kind="stable")]
    positions = _separate_labels((w[0, order] - bottom) / (top - bottom), spacing)
    options = {"ha": "right", "va": "center", "size": LABEL_SIZE, "parse_math": False}
    for j, position in zip(order, positions, strict=True):
        x, y = alphas[0] / ratio**0.02, bottom + position * (top - bottom)
        ax.text(x, y, names[j], None, color=styles[j][1], **options)
    ax.title.set_text(title)
    ax.set_ylabel(translate("coefficient (mpg per SD)"))
    return ax


def plot_lasso_loss(
    loss: Callable[[Array, float], Array], minima: Mapping[float, float], alpha: float
) -> list[Axes]:
    """For each ρ in `minima`, the lasso loss of one coefficient and its minimum."""
    title = translate(
        t"With α = {alpha:g}, the minimum is exactly 0 if |ρ| ≤ {alpha:g}"
    )
    axes = panels(len(minima), title, sharey=True)
    w = np.linspace(-1.5, 3, 91)
    for ax, (rho, w_hat) in zip(axes, minima.items(), strict=True):
        minimum_loss = loss(np.array([w_hat]), rho)
        ax.axvline(0, color=MUTED, linewidth=1)
        ax.plot(w, loss(w, rho), color=MODEL)
        ax.scatter([w_hat], minimum_loss, color=INK, s=70, zorder=3)
        add_label(ax, f"ŵ = {w_hat:zg}", w_hat + 0.25, minimum_loss[0] - 0.6)
        ax.title.set_text(f"ρ = {rho:g}")
        ax.set(
            xlabel=translate("coefficient w"), ylabel=translate("loss"), ylim=(-1.2, 7)
        )
        ax.label_outer()
    return axes


def plot_shrinkage_functions(
    rho: Array, ridge: Array, lasso: Array, *, ax: Axes | None = None
) -> Axes:
    """The ridge and lasso coefficients against the least-squares coefficient ρ."""
    ax = get_axes(ax)
    ax.axhline(0, color=MUTED, linewidth=1)
    lines = {"OLS": rho, translate("ridge"): ridge, translate("lasso"): lasso}
    for (name, w), color in zip(lines.items(), [MUTED, MODEL, SECOND], strict=True):
        ax.plot(rho, w, color=color)
        ax.text(rho[-1] + 0.1, w[-1], name, color=color, va="center")
    ax.set_title(
        translate("Ridge multiplies by a factor; the lasso subtracts and stops at zero")
    )
    ax.set(
        xlabel=translate("OLS coefficient ρ"),
        ylabel=translate("penalised coefficient ŵ"),
    )
    ax.set_xlim(right=rho[-1] + 1)
    return ax


def plot_constraint_regions(
    X: Array, y: Array, ridge: Array, lasso: Array
) -> list[Axes]:
    """For weight and year: each constraint region and the RSS contour touching it."""
    w_ols = np.linalg.lstsq(X, y - y.mean())[0]
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.array([np.cos(angles), np.sin(angles)])
    # With X'X = R'R, the RSS exceeds its minimum by |R(w - w_ols)|².
    r_factor = np.linalg.cholesky(X.T @ X).T
    ellipse = np.linalg.solve(r_factor, circle)
    axes = panels(
        2, translate("At a corner of the lasso's region, one coefficient is exactly 0")
    )
    solutions = {
        translate("ridge: a disc"): (ridge, 2),
        translate("lasso: a diamond"): (lasso, 1),
    }
    for ax, (name, (w, norm)) in zip(axes, solutions.items(), strict=True):
        border = circle / np.linalg.norm(circle, norm, axis=0) * np.linalg.norm(w, norm)
        ax.fill(*border, color=DATA, alpha=0.25, linewidth=0)
        ax.axhline(0, color=MUTED, linewidth=0.8)
        ax.axvline(0, color=MUTED, linewidth=0.8)
        radius = np.linalg.norm(r_factor @ (w - w_ols))
        for fraction, color in (1 / 3, MUTED), (2 / 3, MUTED), (1, RESIDUAL):
            contour = w_ols[:, None] + fraction * radius * ellipse
            ax.plot(*contour, color=color, linewidth=2 if fraction == 1 else 1)
        weights, years = np.array([w_ols, w]).T
        ax.scatter(weights, years, color=[INK, MODEL], s=60, zorder=3)
        add_label(ax, "OLS", w_ols[0], w_ols[1] + 1, ha="center", fontsize=LABEL_SIZE)
        ax.title.set_text(name)
        ax.set(
            xlabel=translate("coefficient of weight"),
            ylabel=translate("coefficient of year"),
        )
        ax.set(xlim=(-11.5, 3.5), ylim=(-3, 8), aspect="equal")
    axes[0].figure.subplots_adjust(wspace=0.15)
    return axes


def _compute_threshold(scores: pd.DataFrame) -> float:
    """The lowest `mse` plus its standard error `se`."""
    best = scores.iloc[int(scores["mse"].argmin())]
    return float(best["mse"] + best["se"])


def plot_validation_curves(curves: Mapping[str, pd.DataFrame]) -> list[Axes]:
    """A panel for each table, indexed by α, with `mse`, `se` and `training_mse`."""
    title = translate(
        "The validation error has a flat minimum; the training error only rises"
    )
    axes = panels(len(curves), title, sharey=True)
    for ax, (name, scores) in zip(axes, curves.items(), strict=True):
        alphas = scores.index.to_numpy()
        ax.errorbar(
            alphas,
            scores["mse"],
            scores["se"],
            fmt="o-",
            color=SECOND,
            capsize=3,
            elinewidth=1.2,
            label=translate("validation"),
        )
        ax.plot(alphas, scores["training_mse"], color=DATA, label=translate("training"))
        threshold = _compute_threshold(scores)
        ax.axhline(
            threshold, color=INK, ls="--", lw=1, label=translate("minimum + 1 SE")
        )
        _set_alpha_axis(ax, alphas)
        ax.title.set_text(name)
        ax.set_ylabel("MSE (mpg²)")
        ax.label_outer()
    axes[0].set_ylim(0)
    axes[-1].legend(loc="upper left", fontsize=LABEL_SIZE)
    return axes


def plot_model_comparison(
    scores: pd.DataFrame, title: str, *, ax: Axes | None = None
) -> Axes:
    """Each model's `mse` ± `se`, in colour if within one standard error of the best."""
    ax = get_axes(ax)
    threshold = _compute_threshold(scores)
    for index, (mse, se) in enumerate(zip(scores["mse"], scores["se"], strict=True)):
        color = MODEL if mse <= threshold else MUTED
        ax.errorbar(mse, index, xerr=se, fmt="o", color=color, capsize=3, elinewidth=2)
        ax.text((mse + se) * 1.03, index, f"{mse:.2f}", va="center", size=LABEL_SIZE)
    ax.axvline(threshold, color=INK, linestyle="--", linewidth=1)
    ax.set(
        xscale="log",
        xlabel=translate("cross-validated MSE ± 1 SE (mpg², logarithmic scale)"),
    )
    ax.set_xticks([5, 10, 20, 50, 100], ["5", "10", "20", "50", "100"])
    ax.set_yticks(range(len(scores)), scores.index, size=LABEL_SIZE)
    ax.minorticks_off()
    ax.invert_yaxis()
    ax.figure.subplots_adjust(left=0.3, top=0.92)
    ax.figure.suptitle(title, y=0.99)
    return ax
