"""The assignment of week 2, solved from the text, tables and CSV file of a question."""

import numpy as np
import pandas as pd
from scipy import linalg, optimize
from sklearn.linear_model import LinearRegression


def solve_task_1(task):
    """The residual vector is in the null space of the transposed design matrix."""
    x, e = task.table.loc["x"], task.table.loc["e"]
    basis = linalg.null_space(np.array([np.ones(5), x]))
    known = e.iloc[:3]
    return basis[3:] @ np.linalg.solve(basis[:3], known), {
        "change sign": basis[3:] @ np.linalg.solve(basis[:3], -known),
        "not only the sum of e": np.linalg.lstsq([[1, 1]], [-known.sum()])[0],
    }


def solve_task_2(task):
    """Fit a line to four points that have the given covariance matrix."""
    w1, w2, variance_1, variance_2, covariance = task.read_numbers(
        r"+ #\, x_1 + #\, x_2 … x_1 is #, … x_2 is #, … covariance is #"
    )
    factor = np.linalg.cholesky([[variance_1, covariance], [covariance, variance_2]])
    x1, x2 = factor @ [[1, 1, -1, -1], [1, -1, 1, -1]]
    return [np.polyfit(x1, w1 * x1 + w2 * x2, 1)[0]], {
        "are correlated": [w1],
        "stays in the model": [w1 + np.polyfit(x2, w2 * x1, 1)[0]],
        "Check the sign": [np.polyfit(x1, w1 * x1 - w2 * x2, 1)[0]],
    }


def solve_task_3(task):
    *w, distance = task.read_numbers(
        r"y = # + #\, … + #\, … + #\, x #\, … x #\, … scooter for # km"
    )

    def predict_time(w, x, van=0, scooter=0):
        return np.dot(w, [1, van, scooter, x, van * x, scooter * x])

    def compute_answers(w):
        crossing = optimize.brentq(
            lambda x: predict_time(w, x, van=1) - predict_time(w, x), 0, 99
        )
        return [predict_time(w, distance, scooter=1), crossing]

    return compute_answers(w), {
        "left out the interaction": compute_answers([*w[:5], 0]),
        "own term": compute_answers([*w[:2], 0, *w[3:]]),
        "not the slope itself": compute_answers([*w[:4], *w[4:] - w[3]]),
    }


def solve_task_4(task):
    X = task.table[["x1", "x2"]].assign(ones=1).to_numpy()
    residuals = task.table - X @ np.linalg.pinv(X) @ task.table.to_numpy()
    mistakes = {
        f"column {letter} the rank is 4": letter
        for letter in task.options
        if residuals[letter].abs().max() > 1e-8
    }
    return task.options.keys() - mistakes.values(), mistakes


def solve_task_5(task):
    reference = task.text.split("reference level ")[1].split(".")[0]
    level = task.text.split("dummy for ")[1].split(".")[0]
    (third,) = {*task.csv.origin} - {reference, level}
    X = pd.get_dummies(task.csv.origin).assign(displacement=task.csv.displacement)

    def fit_model(*columns, **options):
        return LinearRegression(**options).fit(X[[*columns]], task.csv.weight).coef_

    return fit_model("displacement", level, third)[:2], {
        "no intercept": fit_model("displacement", level, third, fit_intercept=False)[
            :2
        ],
        "separately": [fit_model("displacement")[0], fit_model(level, third)[0]],
        f"used {third} as": fit_model("displacement", level, reference)[:2],
    }
