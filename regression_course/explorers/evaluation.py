"""Explorers of lecture 2.7."""

import numpy as np

from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    build_choice_slider,
    build_table,
    compute_limits,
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


def explore_split_variance(
    x: Array, y: Array, held_out: Rows, errors: Array, grid: Array, curves: Array
) -> Explorer:
    """Select splits in the order of their validation errors.

    Each split has a row of indices in `held_out`, an error, and a curve over `grid`.
    """
    order = np.argsort(errors, kind="stable")
    ranks = np.arange(21) * (len(order) - 1) // 20
    selected = order[ranks]
    titles = [translate(t"validation MSE {error:.2f}") for error in errors[selected]]
    cars = build_split_panel(
        select_by_index(titles, "split"), x, training_size=16, test_size=50
    )
    cars.add_legend(
        {translate("validation cars"): SECOND, translate("training cars"): DATA}
    )
    ranking = Panel(
        "ranks",
        quote_text(translate(t"all {len(order)} splits, sorted")),
        translate("rank"),
        compute_limits([1, len(order)]),
        translate("validation MSE (mpg²)"),
        (0, 1.1 * errors.max()),
        width_ratio=0.7,
    )
    ranking.add_points("errors", fill=MUTED, size=14)
    ranking.add_marker(
        None,
        x=select_by_index(ranks + 1, "split"),
        y=select_by_index(errors[selected], "split"),
        fill=SECOND,
    )
    labels = [translate(t"rank {rank + 1} of {len(order)}") for rank in ranks]
    index = np.arange(len(selected))[:, None]
    return Explorer(
        translate(
            "the validation cars, the fitted curve and the validation "
            "error of many splits"
        ),
        [cars, ranking],
        [build_choice_slider("split", translate("split"), labels, start=10)],
        [
            build_split_table(x, y, held_out[selected]),
            build_table(
                "curve", "datum.split == split", split=index, x=grid, y=curves[selected]
            ),
            build_table("errors", x=np.arange(len(order)) + 1, y=errors[order]),
        ],
    )
