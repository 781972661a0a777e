"""Explorers of lecture 2.3."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    Slider,
    bind_signal,
    build_table,
    select_by_index,
)
from regression_course.figures.encoding import ORIGINS
from regression_course.figures.style import DATA, INK, SECOND
from regression_course.translation import translate


def explore_origin_codes(
    origin: ArrayLike,
    y: Array,
    fit: Callable[[Array], tuple[Array, Array]],
    r_squared: Callable[[Array], float],
) -> Explorer:
    """Refit the line of `y` on the origin codes as a slider sets the code of Europe.

    `fit` returns the coefficients and the fitted values for a column of codes.
    """
    origin, codes = np.asarray(origin), np.linspace(0, 4, 81)
    fits = [fit(np.where(origin == 2, code, origin)) for code in codes]
    scores = [f"R² = {r_squared(fitted):.4f}" for _, fitted in fits]
    limits = np.array([-0.4, 4.4])
    lines = np.array([w[0] + w[1] * limits for w, _ in fits])

    panel = Panel(
        "cars",
        select_by_index(scores, "k"),
        translate("code of the origin"),
        (-0.4, 4.4),
        "mpg",
        (0, 58),
    )
    code_expression = "(datum.origin == 2 ? europe : datum.origin)"
    color = bind_signal(f"datum.origin == 2 ? '{SECOND}' : '{DATA}'")
    panel.add_points(
        "cars", x=f"{code_expression} + datum.jitter", fill=color, size=24, opacity=0.4
    )
    panel.add_line("line")
    panel.add_marker("means", x=code_expression, fill=INK, size=130)
    label_height = "datum.origin == 2 ? 55 : 50"
    panel.add_label(
        "means",
        "datum.text",
        x=code_expression,
        y=label_height,
        fill=color,
        align="center",
    )
    means = [y[origin == code].mean() for code in (1, 2, 3)]
    slider_text = "format(europe, '.2f')"
    return Explorer(
        translate("the least-squares line on the origin codes, for any code of Europe"),
        [panel],
        [
            Slider(
                "europe",
                translate("code of Europe"),
                slider_text,
                0,
                4,
                0.05,
                2,
                (panel, "x"),
            )
        ],
        [
            build_table(
                "cars", origin=origin, y=y, jitter=(np.arange(len(y)) % 17 - 8) / 80
            ),
            build_table(
                "means", origin=[1, 2, 3], y=means, text=list(ORIGINS.values())
            ),
            build_table(
                "line", "datum.k == k", k=np.arange(81)[:, None], x=limits, y=lines
            ),
        ],
        k="round(europe / 0.05)",
    )
