"""Explorers of lecture 2.10."""

from collections.abc import Mapping

import numpy as np
lazy from scipy import stats

from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    bind_signal,
    build_choice_slider,
    build_table,
    select_by_index,
)
from regression_course.figures.style import DATA, INK, MODEL
from regression_course.translation import translate

CONFIDENCE_LEVELS = [0.5, 0.8, 0.9, 0.95, 0.99]


def explore_confidence_intervals(
    estimates: Mapping[int, Array], true_slope: float
) -> Explorer:
    """Confidence intervals for the slope of a line, by sample size and level.

    `estimates` maps each sample size to a row (slope, standard error) for each sample.
    """
    slopes, standard_errors = np.moveaxis(np.array([*estimates.values()]), -1, 0)
    sample_count = slopes.shape[1]
    quantiles, titles = [], []
    for size, rows in estimates.items():
        slope, standard_error = rows.T
        for level in CONFIDENCE_LEVELS:
            quantiles.append(stats.t.ppf((1 + level) / 2, size - 2))
            count = np.sum(abs(slope - true_slope) <= quantiles[-1] * standard_error)
            titles.append(
                translate(t"{count} of {sample_count} intervals contain the true slope")
            )
    index = f"size * {len(CONFIDENCE_LEVELS)} + level"
    panel = Panel(
        "intervals",
        select_by_index(titles, index),
        translate("sample"),
        (0, sample_count + 1),
        translate("slope (mpg per hp)"),
        (true_slope - 0.2, true_slope + 0.2),
    )
    is_covered = f"abs(datum.y - ({true_slope})) <= quantile * datum.se"
    color = bind_signal(f"{is_covered} ? '{DATA}' : '{MODEL}'")
    panel.add_mark(
        "rule",
        "samples",
        x="datum.x",
        y="datum.y - quantile * datum.se",
        y2="datum.y + quantile * datum.se",
        stroke=color,
        strokeWidth=bind_signal(f"{is_covered} ? 2 : 4"),
    )
    panel.add_points("samples", fill=color, opacity=1, size=24)
    panel.add_mark("rule", None, x=0, x2=sample_count + 1, y=true_slope, stroke=INK)
    levels = [f"{level:.0%}" for level in CONFIDENCE_LEVELS]
    return Explorer(
        translate("confidence intervals for the slope in many simulated samples"),
        [panel],
        [
            build_choice_slider(
                "size", translate("cars per sample"), [*map(str, estimates)], 1
            ),
            build_choice_slider("level", translate("confidence level"), levels, 3),
        ],
        [
            build_table(
                "samples",
                "datum.size == size",
                size=np.arange(len(estimates))[:, None],
                x=np.arange(sample_count) + 1,
                y=slopes,
                se=standard_errors,
            )
        ],
        quantile=select_by_index(quantiles, index),
    )
