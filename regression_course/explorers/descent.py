"""The explorer for lecture 2.4."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from regression_course.explorers.contours import CONTOUR, build_contour_table
from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    Slider,
    build_choice_slider,
    build_log_axis,
    build_table,
    quote_text,
)
from regression_course.figures.style import INK
from regression_course.translation import translate


def explore_learning_rate(
    X: Array,
    y: Array,
    run_descent: Callable[[Array, Array, float, int], Array],
    compute_mse: Callable[[Array, Array, Array], float],
) -> Explorer:
    """The iterates for any learning rate. X has ones and 2 standardised features."""
    rates, iteration_count = np.arange(1, 31) / 50, 30
    paths = np.array([run_descent(X, y, rate, iteration_count) for rate in rates])
    losses = np.array([[compute_mse(w, X, y) for w in path] for path in paths])
    w_hat = np.linalg.lstsq(X, y)[0].astype(float)

    names = translate("slope of horsepower"), translate("slope of weight")
    contours = Panel(
        "map", quote_text(translate("iterates")), names[0], (-9, 2), names[1], (-8.5, 1)
    )
    contours.add_line("contours", **CONTOUR)
    contours.add_marker(None, x=w_hat[1], y=w_hat[2], fill=INK, shape="cross")
    contours.add_line("iterates", strokeWidth=1.5)
    contours.add_marker("iterates", size=36, strokeWidth=0)
    contours.add_marker("current")

    title, excess = (
        "'MSE = ' + data('current')[0].text",
        translate("MSE above its minimum"),
    )
    curve = Panel(
        "error",
        title,
        translate("iteration"),
        (-1, iteration_count + 1),
        excess,
        (0.0001, 5000),
    )
    curve = replace(curve, **build_log_axis(-3, 3, step=2))
    position = {"x": "datum.step", "y": "datum.excess"}
    curve.add_line("iterates", **position)
    curve.add_marker("current", **position)

    iterates = build_table(
        "iterates",
        "datum.rate == rate && datum.step <= step",
        rate=np.arange(len(rates))[:, None],
        step=np.arange(iteration_count + 1),
        x=paths[..., 1],
        y=paths[..., 2],
        excess=losses - compute_mse(w_hat, X, y),
        text=[[f"{loss:.2f}" for loss in row] for row in losses],
    )
    current = {"type": "filter", "expr": "datum.step == step"}
    return Explorer(
        translate(
            "the iterates of gradient descent and their MSE, for any learning rate"
        ),
        [contours, curve],
        [
            build_choice_slider(
                "rate",
                translate("learning rate η"),
                [f"{r:.2f}" for r in rates],
                start=4,
            ),
            Slider(
                "step",
                translate("iteration"),
                "step",
                0,
                iteration_count,
                1,
                iteration_count,
            ),
        ],
        [
            iterates,
            {"name": "current", "source": "iterates", "transform": [current]},
            # Centred features make the fitted slopes independent of the intercept.
            build_contour_table(X[:, 1:], y, len(y) * 0.25 * 3.0 ** np.arange(6)),
        ],
    )
