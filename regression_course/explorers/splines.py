"""Explorers of lecture 2.11."""

from collections.abc import Callable

import numpy as np

from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    Slider,
    build_choice_slider,
    build_table,
    compute_limits,
    select_by_index,
)
from regression_course.figures.style import MUTED
from regression_course.translation import translate


def _build_fit_panel(title: str, x: Array) -> Panel:
    """A panel that draws the tables `cars` and `curve`."""
    panel = Panel("fit", title, "horsepower", compute_limits(x, 0.03), "mpg", (0, 50))
    panel.add_points("cars", size=22, opacity=0.35)
    panel.add_line("curve")
    return panel


def explore_knots(
    x: Array,
    y: Array,
    grid: Array,
    fit_spline: Callable[[int, int], tuple[Array, Array, float]],
) -> Explorer:
    """Choose the degree and the number of interior knots of a spline.

    `fit_spline(degree, knot_count)` returns the interior knots, the predictions at
    `grid` and the cross-validated MSE.
    """
    degrees, counts = range(4), range(11)
    fits = {(d, count): fit_spline(d, count) for d in degrees for count in counts}
    titles = [
        translate(t"parameters: {count + degree + 1}, cross-validated MSE: {mse:.1f}")
        for (degree, count), (_, _, mse) in fits.items()
    ]
    index = f"degree * {len(counts)} + knot_count"
    panel = _build_fit_panel(select_by_index(titles, index), x)
    knots = [(count, knot) for count in counts for knot in fits[0, count][0]]
    panel.add_mark("rule", "knots", x="datum.x", y=0, y2=50, stroke=MUTED, opacity=0.5)
    return Explorer(
        translate(
            "a spline of any degree and number of knots, with its cross-validated error"
        ),
        [panel],
        [
            Slider("degree", translate("degree"), "degree", 0, degrees[-1], 1, 1),
            Slider(
                "knot_count",
                translate("interior knots"),
                "knot_count",
                0,
                counts[-1],
                1,
                2,
            ),
        ],
        [
            build_table("cars", x=x, y=y),
            build_table(
                "curve",
                f"datum.index == {index}",
                index=np.arange(len(fits))[:, None],
                x=grid,
                y=np.round([curve for _, curve, _ in fits.values()], 2),
            ),
            build_table(
                "knots",
                "datum.count == knot_count",
                count=[count for count, _ in knots],
                x=[knot for _, knot in knots],
            ),
        ],
    )


def explore_smoothing(
    x: Array, y: Array, grid: Array, fit_spline: Callable[[float], tuple[Array, float]]
) -> Explorer:
    """Choose the penalty strength of a penalised spline.

    `fit_spline(alpha)` returns the predictions at `grid` and the effective number of
    parameters.
    """
    alphas = [factor * 10.0**power for power in range(-3, 6) for factor in (1, 3)]
    curves, sizes = zip(*map(fit_spline, alphas), strict=True)
    titles = [
        translate(t"effective number of parameters: {size:.1f}") for size in sizes
    ]
    return Explorer(
        translate("a penalised spline at any penalty strength"),
        [_build_fit_panel(select_by_index(titles, "strength"), x)],
        [build_choice_slider("strength", "α", [f"{a:g}" for a in alphas], start=6)],
        [
            build_table("cars", x=x, y=y),
            build_table(
                "curve",
                "datum.index == strength",
                index=np.arange(len(alphas))[:, None],
                x=grid,
                y=np.round(curves, 2),
            ),
        ],
    )
