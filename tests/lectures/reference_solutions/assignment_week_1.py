"""The assignment of week 1, solved from the text, tables and CSV file of a question."""

import statistics

import numpy as np
from scipy import stats


def solve_task_1(task):
    x, y = task.table.loc["x"], task.table.loc["y"]
    covariance = (x * y).mean() - x.mean() * y.mean()
    sd_product = statistics.pstdev(x) * statistics.pstdev(y)
    sample_covariance, product_sum = statistics.covariance(x, y), x @ (y - y.mean())
    return [covariance, statistics.correlation(x, y)], {
        "by n - 1": [sample_covariance, sample_covariance / sd_product],
        "did not divide": [product_sum, product_sum / sd_product],
        "not by the variances": [None, covariance / sd_product**2],
    }


def solve_task_2(task):
    """Fit a line to four points that have the given summary."""
    x_mean, x_sd, y_mean, y_sd, r = task.read_numbers(
        "mean # years … deviation # … mean # euros … deviation # … r = #"
    )
    z, noise = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])

    def fit_line(x_mean, x_sd, y_sd):
        y = y_mean + y_sd * (r * z + np.sqrt(1 - r**2) * noise)
        return statistics.linear_regression(x_mean + x_sd * z, y)

    return fit_line(x_mean, x_sd, y_sd), {
        "You exchanged": fit_line(x_mean, y_sd, x_sd),
        "is not r": [fit_line(x_mean, 1, 1).slope, None],
        "You added it": fit_line(-x_mean, x_sd, y_sd),
    }


def solve_task_3(task):
    w0, w1 = task.read_numbers("predicts # + # x")
    x, y = task.read_numbers("[#, #, #, #, #] … [#, #, #, #, #]").reshape(2, 5)
    answer = "abcde"[np.abs(y - w0 - w1 * x).argmax()]
    return answer, {f"than {letter}.": letter for letter in {*task.options} - {answer}}


def solve_task_4(task):
    flipper, bill = task.read_numbers("flipper of # mm and a bill of # mm")
    x, y = task.csv.flipper_length_mm, task.csv.bill_length_mm
    line = stats.linregress(x, y)
    prediction = line.intercept + line.slope * flipper
    return [line.slope, line.rvalue**2, bill - prediction], {
        "You exchanged": [stats.linregress(y, x).slope, None, None],
        "the correlation r": [None, line.rvalue, None],
        "not the reverse": [None, None, prediction - bill],
    }


def solve_task_5(task):
    lengths = task.csv.flipper_length_mm
    mistakes = {
        f"{text} is inside": letter
        for letter, text in task.options.items()
        if lengths.min() <= float(text.removesuffix(" mm")) <= lengths.max()
    }
    return task.options.keys() - mistakes.values(), mistakes
