"""Explorers of lecture 2.5."""

from collections.abc import Callable, Sequence

import numpy as np

from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    Slider,
    build_choice_slider,
    build_log_axis,
    build_table,
    quote_text,
    select_by_index,
)
from regression_course.explorers.splits import (
    Rows,
    build_split_panel,
    build_split_table,
)
from regression_course.figures.style import DATA, MUTED, SECOND
from regression_course.translation import translate


def _format_error(error: float) -> str:
    """A very large MSE comes from an ill-conditioned fit; its last digits are noise."""
    return f"{error:.1f}" if error < 10_000 else translate("over 10000")


def explore_degree(
    x: Array,
    y: Array,
    splits: Sequence[Sequence[Rows]],
    predict: Callable[[int, Array, Rows], Array],
    compute_errors: Callable[[int, Rows, Rows], tuple[float, float]],
) -> Explorer:
    """Choose the degree and one of the (train, validation) splits; show both MSEs.

    The callbacks are `predict(degree, grid, train)` and
    `compute_errors(degree, train, validation)`.
    """
    degrees, grid = range(1, 11), np.linspace(x.min(), x.max(), 93)
    curves = [[predict(d, grid, train) for d in degrees] for train, _ in splits]
    errors = np.array([[compute_errors(d, *s) for d in degrees] for s in splits])

    def build_title(name: str, column: int) -> str:
        texts = [f"{name} {_format_error(e)}" for e in errors[..., column].ravel()]
        return select_by_index(texts, f"split * {len(degrees)} + degree - 1")

    fit_panel = build_split_panel(build_title(translate("training MSE"), 0), x, 60, 16)
    error_panel = Panel(
        "errors",
        build_title(translate("validation MSE"), 1),
        translate("degree"),
        (0.5, 10.5),
        "MSE (mpg²)",
        (3, 3000),
        **build_log_axis(1, 3),
    )
    error_panel.add_mark("rule", None, x="degree", y=3, y2=3000, stroke=MUTED)
    labels = {"training": translate("training"), "validation": translate("validation")}
    for name, colour, height in ("training", DATA, 5), ("validation", SECOND, 90):
        error_panel.add_line("errors", y=f"datum.{name}", stroke=colour)
        error_panel.add_marker("errors", y=f"datum.{name}", fill=colour, size=70)
        error_panel.add_label(
            None, quote_text(labels[name]), x=1.2, y=height, fill=colour
        )

    split_indices = np.arange(len(splits))[:, None]
    names = [
        translate(t"sample {index + 1} of {len(splits)}")
        for index in range(len(splits))
    ]
    return Explorer(
        translate(
            "a polynomial of any degree, with its training error and "
            "its validation error"
        ),
        [fit_panel, error_panel],
        [
            Slider("degree", translate("degree"), "degree", 1, 10, 1, 4),
            build_choice_slider("split", translate("training cars"), names),
        ],
        [
            build_split_table(x, y, [validation for _, validation in splits]),
            build_table(
                "curve",
                "datum.split == split && datum.degree == degree",
                split=split_indices[..., None],
                degree=np.array(degrees)[:, None],
                x=grid,
                y=np.clip(curves, -200, 200).round(2),
            ),
            build_table(
                "errors",
                "datum.split == split",
                split=split_indices,
                x=degrees,
                training=errors[..., 0].round(1),
                validation=np.minimum(errors[..., 1], 1e5).round(1),
            ),
        ],
    )
