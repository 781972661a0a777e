"""Explorers of lecture 2.1."""

import numpy as np

from regression_course.explorers.contours import CONTOUR, build_contour_table
from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    Slider,
    bind_signal,
    build_table,
    compute_limits,
    quote_text,
)
from regression_course.figures.style import MUTED, RESIDUAL
from regression_course.translation import translate


def explore_loss(x: Array, y: Array, start: tuple[float, float]) -> Explorer:
    """Sliders for w0 and w1 move the line and its point on the loss contours."""
    loss = (
        quote_text(translate("loss") + " L = ")
        + " + format(data('loss')[0].sum, '.0f')"
    )
    cars = Panel("cars", loss, "horsepower", (0, 240), "mpg", (0, 57))
    cars.add_mark(
        "rule",
        "sample",
        x="datum.x",
        y="datum.y",
        y2="w0 + w1 * datum.x",
        stroke=RESIDUAL,
        strokeWidth=1.2,
    )
    cars.add_points("cars", size=24, opacity=0.4)
    cars.add_line("ends", y="w0 + w1 * datum.x")

    title = quote_text(translate("the same line as a point"))
    contours = Panel(
        "loss",
        title,
        translate("intercept w₀"),
        (19, 56),
        translate("slope w₁"),
        (-0.31, 0.01),
    )
    contours.add_line("contours", **CONTOUR)
    contours.add_marker(None, x="w0", y="w1")

    square = "pow(datum.y - w0 - w1 * datum.x, 2)"
    sum_transform = [
        {"type": "formula", "as": "square", "expr": square},
        {"type": "aggregate", "fields": ["square"], "ops": ["sum"], "as": ["sum"]},
    ]
    w0, w1 = "format(w0, '.2f')", "format(w1, '.3f')"
    return Explorer(
        translate(
            "a line with its residuals, and its position on the contours of the loss"
        ),
        [cars, contours],
        [
            Slider(
                "w0",
                translate("intercept w₀"),
                w0,
                20,
                55,
                0.05,
                start[0],
                (contours, "x"),
            ),
            Slider(
                "w1",
                translate("slope w₁"),
                w1,
                -0.3,
                0,
                0.002,
                start[1],
                (contours, "y"),
            ),
        ],
        [
            build_table("cars", x=x, y=y),
            build_table("sample", x=x[::6], y=y[::6]),
            build_table("loss", x=x, y=y) | {"transform": sum_transform},
            build_table("ends", x=[0, 240]),
            build_contour_table(
                np.column_stack([np.ones(len(x)), x]), y, 400 * 4 ** np.arange(5)
            ),
        ],
    )


def explore_outlier(x: Array, y: Array) -> Explorer:
    """A draggable car is added to (x, y); r and the least-squares line update."""
    r = "(fit.coef[1] < 0 ? -1 : 1) * sqrt(max(fit.rSquared, 0))"
    slope = "format(fit.coef[1], '.3f')"
    label = quote_text(f", {translate('slope w₁')} = ")
    title = f"'r = ' + format({r}, '.2f') + {label} + {slope}"
    panel = Panel(
        "cars", title, "horsepower", (30, 310), "mpg", compute_limits([0, 60])
    )
    panel.add_line("ends", stroke=MUTED, strokeWidth=1.5, strokeDash=[6, 4])
    panel.add_line("ends", y="fit.coef[0] + fit.coef[1] * datum.x")
    panel.add_points("cars", size=70, opacity=0.8)
    panel.add_marker(None, x="hp", y="mpg", size=260)
    panel.add_label(
        None, quote_text(translate("drag me")), x="hp", y="mpg", **_LABEL_OFFSET
    )
    panel.add_label(
        None,
        quote_text(translate("dashed: without the orange car")),
        x=35,
        y=56,
        fill=MUTED,
    )

    fit_transform = [
        {"type": "formula", "as": "a", "expr": "datum.added ? hp : datum.x"},
        {"type": "formula", "as": "b", "expr": "datum.added ? mpg : datum.y"},
        {"type": "regression", "x": "a", "y": "b", "params": True},
    ]
    added = np.arange(len(x) + 1) == len(x)
    ends = np.array([30, 310])
    centre = round(float(np.mean(x))), round(float(np.mean(y)))
    return Explorer(
        translate("the least-squares line and r for a few cars and one draggable car"),
        [panel],
        [
            Slider(
                "hp", translate("horsepower"), "hp", 40, 300, 1, centre[0], (panel, "x")
            ),
            Slider("mpg", "mpg", "mpg", 0, 60, 1, centre[1], (panel, "y")),
        ],
        [
            build_table("cars", x=x, y=y),
            build_table("fit", x=[*x, 0], y=[*y, 0], added=added)
            | {"transform": fit_transform},
            build_table("ends", x=ends, y=np.polyval(np.polyfit(x, y, 1), ends)),
        ],
        fit="data('fit')[0]",
    )


_LABEL_OFFSET = {
    "dx": bind_signal("hp > 250 ? -14 : 14"),
    "align": bind_signal("hp > 250 ? 'right' : 'left'"),
}
