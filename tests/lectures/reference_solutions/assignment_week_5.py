"""The assignment of week 5, solved from the text, tables and CSV file of a question."""

import numpy as np
from scipy import linalg, optimize, stats
from sklearn import metrics
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import StandardScaler

FEATURES = ["flipper_length_mm", "bill_length_mm"]


def solve_task_1(task):
    """Ridge is least squares with one added row."""
    n, slope, alpha, percentage = task.read_numbers(
        r"and # observations … slope is #. … alpha = #. … slope #%"
    )
    z = stats.zscore(np.arange(n))

    def compute_answers(z):
        def fit_slope(alpha):
            return np.linalg.lstsq(np.c_[[*z, np.sqrt(alpha)]], [*slope * z, 0])[0][0]

        required = optimize.brentq(
            lambda a: fit_slope(a) / slope - percentage / 100, 0, 999
        )
        return [fit_slope(alpha), required]

    return compute_answers(z), {
        "n, not 1": compute_answers(z / np.linalg.norm(z)),
        "Subtract n": [None, 100 * n / percentage],
    }


def solve_task_2(task):
    mean, alpha = task.read_numbers("has the mean #. … alpha = #")
    w, new_row = task.table.to_numpy()
    Z = linalg.hadamard(4)[:, 1:]
    lasso = Lasso(alpha).fit(Z, mean + Z @ w)

    def compute_answers(coefficients, intercept=lasso.intercept_):
        return [np.linalg.norm(coefficients, 1), intercept + new_row @ coefficients]

    return compute_answers(lasso.coef_), {
        "stops at 0": compute_answers(w - np.copysign(alpha, w)),
        "also shrinks": compute_answers(np.where(np.abs(w) > alpha, w, 0)),
        "the intercept": compute_answers(lasso.coef_, intercept=0),
    }


def solve_task_3(task):
    mse, se = task.table.loc["MSE"], task.table.loc["SE"]
    is_within = mse <= mse.min() + se[mse.idxmin()]
    answer, *more_complex = mse.index[is_within]
    return answer, {
        **{f"MSE of {letter} is above": letter for letter in mse.index[~is_within]},
        **{f"simpler candidate than {letter}": letter for letter in more_complex},
    }


def fit_ridge(task, *, is_penalised=True, min_mass=0):
    """The model of task 4, its scaler, and the training and test rows."""
    (alpha,) = task.read_numbers(r"ridge regression with \alpha = #", task.question)
    rows = task.csv[task.csv.body_mass_g >= min_mass]
    training, test = rows[rows.part == "training"], rows[rows.part == "test"]
    scaler = StandardScaler()
    Z = scaler.fit_transform(training[FEATURES].to_numpy())
    model = Ridge(alpha * is_penalised).fit(Z, training.body_mass_g)
    return model, scaler, training, test


def solve_task_4(task):
    return fit_ridge(task)[0].coef_, {
        "no penalty": fit_ridge(task, is_penalised=False)[0].coef_,
        "-999": fit_ridge(task, min_mass=-999)[0].coef_,
    }


def solve_task_5(task):
    model, scaler, training, test = fit_ridge(task)
    predictions = model.predict(scaler.transform(test[FEATURES].to_numpy()))
    both = np.c_[predictions, np.full(len(test), training.body_mass_g.mean())]
    targets = np.c_[test.body_mass_g, test.body_mass_g]

    def compute_errors(metric):
        return metric(targets, both, multioutput="raw_values")

    return compute_errors(metrics.root_mean_squared_error), {
        "the MSE": compute_errors(metrics.mean_squared_error),
        "the MAE": compute_errors(metrics.mean_absolute_error),
    }
