"""The assignment of week 3, solved from the text, tables and CSV file of a question."""

import numpy as np
from scipy import optimize, stats


def solve_task_1(task):
    """Central differences are exact for a quadratic loss."""
    *w, rate, first, second = task.read_numbers(
        "w_0 = # and w_1 = #, … rate is #. … rows # and #"
    )
    x, y = task.table[[f"row {first:g}", f"row {second:g}"]].to_numpy()

    def run_step(aggregate):
        def compute_loss(w):
            return aggregate((y - w[0] - w[1] * x) ** 2)

        slopes = [(compute_loss(w + h) - compute_loss(w - h)) / 2 for h in np.eye(2)]
        return w - rate * np.array(slopes)

    return run_step(np.mean), {
        "along the gradient": run_step(lambda squares: -squares.mean()),
        "half as long": run_step(lambda squares: squares.mean() / 2),
        "gradient of the RSS": run_step(np.sum),
    }


def solve_task_2(task):
    eigenvalues = task.read_numbers("eigenvalues # and #")
    mistakes = {
        f"{rate} is more": letter
        for letter, rate in task.options.items()
        if np.abs(1 - float(rate) * eigenvalues).max() >= 1
    }
    return task.options.keys() - mistakes.values(), mistakes


def solve_task_3(task):
    mean, sd, *v = task.read_numbers(r"(x - #) / # … y = # + #\, z #\, z^2")
    top = optimize.minimize_scalar(lambda x: -np.polyval(v[::-1], (x - mean) / sd))

    def evaluate_root(derivative):
        (z,) = np.roots(derivative)
        return [mean + sd * z, np.polyval(v[::-1], z)]

    return [top.x, -top.fun], {
        "This is z": [(top.x - mean) / sd, None],
        "the factor 2": evaluate_root([v[2], v[1]]),
        "Check the sign": evaluate_root([2 * v[2], -v[1]]),
    }


def solve_task_4(task):
    """The iterates in closed form: the Hessian matrix is twice the identity."""
    step_count, rate = task.read_numbers("exactly # steps … rate #")
    rows = task.csv[task.csv.part == "training"]
    line = stats.linregress(stats.zscore(rows.displacement), rows.mpg)
    optimum = np.array([line.intercept, line.slope])
    return optimum * (1 - (1 - 2 * rate) ** step_count), {
        "one step too few": optimum * (1 - (1 - 2 * rate) ** (step_count - 1)),
        "the factor 2": optimum * (1 - (1 - rate) ** step_count),
        "the optimum": optimum,
    }


def solve_task_5(task):
    (degree,) = task.read_numbers("degree #")

    def group_squares(fitted_part):
        """The squared errors of the training rows, then of the validation rows."""
        rows = task.csv[task.csv.part == fitted_part]
        w = np.polyfit(rows.displacement, rows.mpg, int(degree))
        squares = (task.csv.mpg - np.polyval(w, task.csv.displacement)) ** 2
        return squares.groupby(task.csv.part)

    squares = group_squares("training")
    return squares.mean(), {
        "the RMSE": squares.mean() ** 0.5,
        "fitted again": [None, group_squares("validation").mean()["validation"]],
        "the RSS": squares.sum(),
    }
