"""Explorers of lecture 2.6."""

from collections.abc import Callable

import numpy as np

from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    bind_signal,
    build_choice_slider,
    build_table,
    compute_limits,
    quote_text,
    select_by_index,
)
from regression_course.figures.style import INK
from regression_course.translation import translate


def explore_power_transformation(
    x: Array,
    y: Array,
    fit_line: Callable[[Array, Array], tuple[float, float]],
    r2_score: Callable[[Array, Array], float],
) -> Explorer:
    """Fit `y` to a power of `x`, and plot it on the transformed and original axes."""
    powers, grid = np.linspace(-2, 2, 17), np.geomspace(*compute_limits(x, 0.02), 40)
    names, scores, curves = [], [], []
    for power in powers:
        u, u_grid = (v**power if power else np.log(v) for v in (x, grid))
        w0, w1 = fit_line(u, y)
        names.append(
            f"{power:g}".replace("-", "−") if power else translate("0, the logarithm")
        )
        score = r2_score(y, w0 + w1 * u)
        scores.append(translate(t"a line on this axis: R² = {score:.4f}"))
        curves.append(w0 + w1 * u_grid)

    limits = grid[0], grid[-1]
    transformed = Panel(
        "transformed",
        select_by_index(scores, "k"),
        "horsepower",
        limits,
        "mpg",
        (0, 50),
    )
    # As the exponent approaches 0, a power scale becomes the logarithmic one.
    exponent = select_by_index([power or 0.0001 for power in powers], "k")
    transformed.xscale = {"type": "pow", "exponent": bind_signal(exponent)}
    transformed.xaxis = {"values": [50, 100, 150, 200], "labelOverlap": "greedy"}
    transformed.xaxis["labelSeparation"] = 6
    title = quote_text(translate("the same model on the original axis"))
    original = Panel("original", title, "horsepower", limits, "mpg", (0, 50))
    for panel in transformed, original:
        panel.add_points("cars", size=22, opacity=0.4)
        panel.add_line("curve")
    transformed.add_line("medians", stroke=INK, strokeWidth=1.5)
    transformed.add_marker("medians", fill=INK, size=60)
    groups = np.array_split(np.argsort(x, kind="stable"), 8)
    median_x, median_y = ([np.median(v[rows]) for rows in groups] for v in (x, y))
    return Explorer(
        translate("the cars against a power of their horsepower, with the fitted line"),
        [transformed, original],
        [build_choice_slider("k", translate("exponent q"), names, start=12)],
        [
            build_table("cars", x=x, y=y),
            build_table("medians", x=median_x, y=median_y),
            build_table(
                "curve", "datum.k == k", k=np.arange(17)[:, None], x=grid, y=curves
            ),
        ],
    )
