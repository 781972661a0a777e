"""Explorers of lecture 2.12."""

import numpy as np
import pandas as pd

from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    Slider,
    bind_signal,
    build_table,
    compute_limits,
    select_by_index,
)
from regression_course.figures.style import DATA, MODEL, MUTED, RESIDUAL
from regression_course.translation import translate

HOURS_LABEL, SCORE_LABEL = (
    translate("tutoring (hours)"),
    translate("exam score (points)"),
)


def explore_confounding(
    students: pd.DataFrame, *, effect: float, gamma: float, beta2: float
) -> Explorer:
    """Change the two arrows from `prior`, and see the slope of `score` on `hours`.

    The keywords are the coefficients that generated `students`. The means of the
    columns and the error terms stay the same at every position of the sliders.
    """
    u = (students["prior"] - students["prior"].mean()).to_numpy()
    base_x = students["hours"].to_numpy() - gamma * u
    base_y = students["score"].to_numpy() - (effect * gamma + beta2) * u
    gammas, betas = np.linspace(-0.25, 0.25, 11), np.linspace(-1.2, 1.2, 9)
    slopes = [
        np.polyfit(base_x + g * u, base_y + (effect * g + b) * u, 1)[0]
        for g in gammas
        for b in betas
    ]
    titles = [
        translate(t"slope = {slope:z.2f}, causal effect = {effect}") for slope in slopes
    ]
    title = select_by_index(titles, "position")
    panel = Panel("students", title, HOURS_LABEL, (0, 24), SCORE_LABEL, (10, 120))
    panel.add_points(
        "students",
        x="datum.x + gamma * datum.u",
        y=f"datum.y + ({effect} * gamma + beta2) * datum.u",
        size=20,
        opacity=0.3,
    )
    # Both lines pass through the point of the means.
    line = f"{base_y.mean():.4f} + (datum.x - {base_x.mean():.4f}) * "
    panel.add_line("ends", y=f"{line}{effect}", stroke=RESIDUAL, strokeDash=[8, 5])
    panel.add_line("ends", y=line + select_by_index(slopes, "position"))
    panel.add_legend(
        {translate("fitted line"): MODEL, translate("causal effect"): RESIDUAL}
    )
    return Explorer(
        translate("the slope of score on hours, for any strength of "
            "the confounder's two arrows"),
        [panel],
        [
            Slider("gamma", translate("prior → hours"), "format(gamma, '.2f')",
                   -0.25, 0.25, 0.05, gamma),
            Slider("beta2", translate("prior → score"), "format(beta2, '.1f')",
                   -1.2, 1.2, 0.3, beta2),
        ],
        [
            build_table("students", x=base_x, y=base_y, u=u),
            build_table("ends", x=[2, 22]),
        ],
        position="9 * round((gamma + 0.25) / 0.05) + round((beta2 + 1.2) / 0.3)",
    )  # fmt: skip


def explore_selection(hours: Array, score: Array, mark: Array) -> Explorer:
    """Keep the students with the highest `mark`, and see the slope among them."""
    percentages = np.arange(10, 101, 5)
    rank = np.argsort(np.argsort(-mark))
    titles, ends, heights = [], [], []
    for percentage in percentages:
        is_selected = 100 * rank < percentage * len(rank)
        x, y = hours[is_selected], score[is_selected]
        w1, w0 = np.polyfit(x, y, 1)
        titles.append(translate(t"slope among the selected students = {w1:z.2f}"))
        ends.append([x.min(), x.max()])
        heights.append([w0 + w1 * x.min(), w0 + w1 * x.max()])
    title = select_by_index(titles, "(percentage - 10) / 5")
    xlimits, ylimits = compute_limits(hours), compute_limits(score)
    panel = Panel("students", title, HOURS_LABEL, xlimits, SCORE_LABEL, ylimits)
    condition = f"100 * datum.rank < percentage * {len(rank)}"
    panel.add_points(
        "students",
        fill=bind_signal(f"{condition} ? '{DATA}' : '{MUTED}'"),
        opacity=bind_signal(f"{condition} ? 0.6 : 0.15"),
        size=20,
    )
    panel.add_line("line")
    label = translate("highest marks selected")
    return Explorer(
        translate(
            "the slope of score on hours among the students with the highest marks"
        ),
        [panel],
        [Slider("percentage", label, "percentage + '%'", 10, 100, 5, 20)],
        [
            build_table("students", x=hours, y=score, rank=rank),
            build_table(
                "line",
                "datum.percentage == percentage",
                percentage=percentages[:, None],
                x=ends,
                y=heights,
            ),
        ],
    )
