"""The table and the panel that show which cars a split holds out."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from regression_course.explorers.spec import (
    Array,
    Panel,
    Spec,
    bind_signal,
    build_table,
    compute_limits,
)
from regression_course.figures.style import DATA, SECOND

Rows = NDArray[np.intp]


def build_split_table(x: Array, y: Array, tests: Iterable[Rows]) -> Spec:
    """The table `cars`, whose column `test` has a 0 or a 1 for each split."""
    digits = [np.where(np.isin(np.arange(len(x)), rows), "1", "0") for rows in tests]
    return build_table(
        "cars", x=x, y=y, test=["".join(car) for car in np.transpose(digits)]
    )


def build_split_panel(
    title: str, x: Array, training_size: int, test_size: int
) -> Panel:
    """A panel with the cars of the slider `split`, and the table `curve`."""
    panel = Panel("cars", title, "horsepower", compute_limits(x, 0.03), "mpg", (0, 55))
    is_test = "datum.test[split] == '1'"
    size = f"({is_test} ? {test_size} : {training_size})"
    panel.add_points(
        "cars",
        fill=bind_signal(f"{is_test} ? '{SECOND}' : '{DATA}'"),
        size=bind_signal(size),
        opacity=bind_signal(f"{size} > 30 ? 0.9 : 0.3"),
    )
    panel.add_line("curve")
    return panel
