"""The assignment of week 7, solved from the text, tables and CSV file of a question."""

import re

import numpy as np
import pandas as pd
from scipy import linalg, stats


def solve_task_1(task):
    """Run the simulation on sources that are exactly uncorrelated."""
    a, b, c, d, e = task.read_numbers(
        r"x &= #\, u … v &= #\, x … y &= #\, x + #\, v + #\, u"
    )
    u, x_error, v_error, y_error = linalg.hadamard(8)[1:5]
    x = a * u + x_error

    def fit_slopes(d, e):
        y = c * x + d * (b * x + v_error) + e * u + y_error
        return [np.linalg.lstsq(np.c_[x, u], y)[0][0], stats.linregress(x, y).slope]

    return fit_slopes(d, e), {
        "the mediator": fit_slopes(0, e),
        "by the variance": fit_slopes(d, e * x.var()),
        "not subtracted": fit_slopes(d, -e),
    }


def solve_task_2(task):
    arrows = re.findall(r"(\w) → (\w)", task.text)
    roles = {"x": "a mediator", "xy": "a collider", "y": "an effect of y"}
    mistakes = {}
    for letter in task.options:
        if parents := "".join(sorted(start for start, end in arrows if end == letter)):
            mistakes[f"{letter} is {roles[parents]}"] = letter
    return {v for v in task.options if {(v, "x"), (v, "y")} <= {*arrows}}, mistakes


def solve_task_3(task):
    mean, r, before, after = task.read_numbers(
        "mean is # complaints … correlation #. … mean of # last … mean is #."
    )

    def compute_answers(r):
        expected = np.average([before, mean], weights=[r, 1 - r])
        return [expected, after - expected]

    return compute_answers(r), {
        "towards the mean": compute_answers(1),
        "not the fraction 1 - r": compute_answers(1 - r),
    }


def solve_task_4(task):
    n, degree, level_count, rss, tss = task.read_numbers(
        "to # observations … degree # … with # levels … RSS is #, … TSS is #"
    )
    freedom = n - degree - level_count  # one intercept for each level

    def compute_answers(freedom):
        return [np.sqrt(rss / freedom), 1 - rss / tss * (n - 1) / freedom]

    return compute_answers(freedom), {
        "one column too many": compute_answers(freedom - 1),
        "the two variables": compute_answers(n - 3),
        "estimated variance": [rss / freedom, None],
    }


def solve_task_5(task):
    """Adjusting for the species equals subtracting each species' means."""
    lengths = task.csv[["flipper_length_mm", "bill_depth_mm"]]
    centred = lengths - lengths.groupby(task.csv.species).transform("mean")
    codes = pd.factorize(task.csv.species, sort=True)[0]
    detrended = lengths - np.outer(codes, np.polyfit(codes, lengths, 1)[0])

    def fit_slopes(*tables):
        return [stats.linregress(*np.transpose(table.values)).slope for table in tables]

    return fit_slopes(lengths, centred), {
        "You exchanged": fit_slopes(lengths.iloc[:, ::-1], centred.iloc[:, ::-1]),
        "as one number": fit_slopes(lengths, detrended),
    }
