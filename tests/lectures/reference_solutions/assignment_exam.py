"""The exam, solved from the text, tables and CSV file of a question."""

import math
import statistics

import numpy as np
from scipy import stats
from sklearn.metrics import mean_squared_error, r2_score


def solve_task_1(task):
    x, y = task.table.to_numpy()
    line = statistics.linear_regression(x, y)
    uncentred = statistics.linear_regression(x, y, proportional=True).slope
    return line, {
        "Subtract the means": [uncentred, np.mean(y - uncentred * x)],
        "You added it": [None, np.mean(y + line.slope * x)],
    }


def solve_task_2(task):
    *w, area = task.read_numbers(r"y = # + #\, … + #\, x + #\, … have # m²")
    other_rent = np.dot(w, [1, 0, area, 0])
    return [np.dot(w, [1, 1, area, area]) - other_rent], {
        "Add the interaction": [np.dot(w, [1, 1, area, 0]) - other_rent],
        "own coefficient": [np.dot(w, [1, 0, area, area]) - other_rent],
        "rent in the centre": [np.dot(w, [1, 1, area, area])],
    }


def solve_task_3(task):
    a, b, c, start, rate = task.read_numbers(
        r"= #\, w^2 - #\, w + #. … at w = # … rate #"
    )

    def run_step(a, rate):
        loss = np.polynomial.Polynomial([c, -b, a])
        return [start - rate * loss.deriv()(start), 2 / loss.deriv(2)(start)]

    return run_step(a, rate), {
        "along the gradient": run_step(a, -rate),
        "the factor 2": run_step(a / 2, rate),
        "2, not 1": [None, run_step(a, rate)[1] / 2],
    }


def solve_task_4(task):
    w0, w1, prediction, ratio = task.read_numbers(
        r"y = # + # \ln x … y = # kJ … is # times"
    )
    mass = math.exp((math.log(prediction) - w0) / w1)
    answer = math.exp(w0 + w1 * math.log(ratio * mass))
    derivative = w1 * math.exp(w0) * mass ** (w1 - 1)
    return [answer], {
        "not proportional": [prediction / mass * (ratio * mass)],
        "small changes": [prediction + derivative * (ratio * mass - mass)],
        "This is the factor": [answer / prediction],
    }


def solve_task_5(task):
    y, predictions = task.table.to_numpy()
    distance, mse = math.dist(y, predictions), mean_squared_error(y, predictions)
    return [distance / math.sqrt(len(y)), r2_score(y, predictions)], {
        "This is the MSE": [mse, None],
        "Divide the RSS by n": [distance, None],
        "RSS / TSS": [None, mse / y.var()],
    }


def solve_task_6(task):
    degree = task.table.loc["validation MSE"].idxmin()
    letters = {text: letter for letter, text in task.options.items()}
    answer = letters.pop(degree)
    return answer, {f"than {text}": letter for text, letter in letters.items()}


def solve_task_7(task):
    """Two points with the given sums, and one added row for the penalty."""
    x_mean, y_mean, square_sum, product_sum, alpha = task.read_numbers(
        r"bar x = #, \bar y = #, … ^2 = # and … = #. … + #\, w_1^2"
    )
    deviations = np.sqrt(square_sum / 2) * np.array([-1, 1])
    x, y = x_mean + deviations, y_mean + deviations * product_sum / square_sum

    def fit_ridge(x):
        return np.linalg.lstsq(np.c_[[*x, np.sqrt(alpha)], [1, 1, 0]], [*y, 0])[0]

    return fit_ridge(x), {
        "without the penalty": np.polyfit(x, y, 1),
        "centred feature": fit_ridge(deviations),
    }


def solve_task_8(task):
    m, n, estimate, se = task.read_numbers(
        "and # features … to # observations … estimate # … error #"
    )
    quantile = task.table.loc["97.5% quantile", f"{n - m - 1:g}"]
    assert quantile == round(stats.t.isf(0.025, n - m - 1), 3)

    def compute_limits(quantile):
        return estimate + np.array([-se, se]) * round(quantile, 3)

    return compute_limits(quantile), {
        "needs the 97.5% quantile": compute_limits(stats.t.isf(0.05, n - m - 1)),
        "by the quantile": compute_limits(1),
        "not n - 1": compute_limits(stats.t.isf(0.025, n - 1)),
    }


def solve_task_9(task):
    slope, effect_of_u, delta = task.read_numbers(
        "has the slope #. … sales by #. … has the slope #"
    )
    x = np.arange(3)
    y, u = slope * x, delta * x

    def fit_slope(target):
        return [stats.linregress(x, target).slope]

    return fit_slope(y - effect_of_u * u), {
        "still includes": fit_slope(y),
        "already includes": fit_slope(y + effect_of_u * u),
        "This is the bias": fit_slope(effect_of_u * u),
    }
