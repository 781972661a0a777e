"""The assignment of week 6, solved from the text, tables and CSV file of a question."""

import numpy as np
from scipy import interpolate, stats
from statsmodels.regression.linear_model import OLS


def solve_task_1(task):
    n, low, high, quantile, claim = task.read_numbers(
        "on # houses … from # to # … {0.975} = #. … true slope is #"
    )
    assert quantile == round(stats.t.isf(0.025, n - 2), 3)

    def compute_answers(quantile, claim):
        estimate, se = np.linalg.solve([[1, -quantile], [1, quantile]], [low, high])
        return [se, (estimate - claim) / se]

    return compute_answers(quantile, claim), {
        "whole width": compute_answers(quantile / 2, claim),
        "by the quantile": compute_answers(1, claim),
        "the value 0": compute_answers(quantile, 0),
    }


def solve_task_2(task):
    test_count, percentage = task.read_numbers("tests # coefficients … level of #%")
    mistakes = {
        f"{p} is above": letter
        for letter, p in task.options.items()
        if float(p) * test_count * 100 >= percentage
    }
    return task.options.keys() - mistakes.values(), mistakes


def solve_task_3(task):
    x, y = task.read_numbers("(#, #) … (#, #) … (#, #)").reshape(3, 2).T
    hinge = (x - x[1]).clip(0)

    def fit_coefficients(*columns):
        return np.linalg.solve(np.c_[np.ones(3), *columns], y)[1:]

    return fit_coefficients(x, hinge), {
        "second slope": fit_coefficients(x - hinge, hinge),
        "not the reverse": fit_coefficients(x, -hinge),
    }


def fit_line(cars):
    return OLS(cars.acceleration.to_numpy(), np.vander(cars.horsepower, 2)).fit()


def solve_task_4(task):
    (power,) = task.read_numbers("car with # hp")
    line = fit_line(task.csv)
    prediction = line.get_prediction([[power, 1]])
    width = np.ptp(prediction.conf_int(obs=True))
    sigma_ratio = line.resid.std() / np.sqrt(line.scale)
    return [line.bse[0], width / 2], {
        "mean response": [None, np.ptp(prediction.conf_int()) / 2],
        "not by n": [line.bse[0] * sigma_ratio, width / 2 * sigma_ratio],
        "whole width": [None, width],
    }


def solve_task_5(task):
    """B-splines span the same functions as the hinge functions."""
    knots = [0, 0, *task.read_numbers("knots at # hp and # hp"), 300, 300]
    basis = interpolate.BSpline.design_matrix(task.csv.horsepower, knots, 1).toarray()
    spline = OLS(task.csv.acceleration.to_numpy(), basis).fit()
    line = fit_line(task.csv)
    return [spline.ssr, spline.compare_f_test(line)[0]], {
        "added parameters": [None, (line.ssr - spline.ssr) / spline.scale],
        "the MSE": [spline.resid.var(), None],
    }
