"""The assignment of week 4, solved from the text, tables and CSV file of a question."""

import math

import numpy as np
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict

# None for a step that leaks, and else a phrase of the reason why it does not.
REASONS_BY_PREFIX = {
    "Impute missing values with the median of all rows": None,
    "Select the features by their correlation with the target in all rows": None,
    "Try 20 models": None,
    "Use a feature that is recorded only after": None,
    "Scale the test rows with the mean and spread of the training rows": "The scaler",
    "Take the logarithm": "The logarithm",
    "Choose the degree by cross-validation on the training rows": "the degree",
    "Convert a feature": "between units",
}


def solve_task_1(task):
    w0, w1, age, year_count = task.read_numbers(
        r"y = # #\, x … age of # years … rises by # years"
    )
    price, later_price = (math.exp(w0 + w1 * x) for x in (age, age + year_count))
    return [price, 100 * (price - later_price) / price], {
        "Apply exp": [math.log(price), None],
        "small changes": [None, 100 * math.log(price / later_price)],
        "not as a fraction": [None, (price - later_price) / price],
    }


def solve_task_2(task):
    mse = task.table.loc["MSE"]
    return [mse.mean(), stats.sem(mse)], {
        "This is the standard deviation": [None, stats.tstd(mse)],
        "divisor K - 1": [None, stats.sem(mse, ddof=0)],
        "not by K": [None, stats.tstd(mse) / len(mse)],
    }


def solve_task_3(task):
    """Build flats that match the description, and refit without the first."""
    n, mean, sd, area, residual = task.read_numbers(
        "to # flats … mean # … deviation # … area of # … residual of #"
    )
    others = stats.zscore(np.arange(n - 1))
    other_mean = (n * mean - area) / (n - 1)
    other_variance = (n * (sd**2 + mean**2) - area**2) / (n - 1) - other_mean**2
    x = np.array([area, *(other_mean + np.sqrt(other_variance) * others)])
    indicator = np.eye(len(x))[0]
    fitted = np.polyval(np.polyfit(x, indicator, 1), x)
    y = (indicator - fitted) * residual / (indicator - fitted)[0]
    held_out = y[0] - np.polyval(np.polyfit(x[1:], y[1:], 1), area)
    centred = x[:, None] - mean
    without_intercept = (centred @ np.linalg.pinv(centred))[0, 0]
    return [fitted[0], held_out], {
        "term 1/n": [without_intercept, residual / (1 - without_intercept)],
        "You multiplied": [None, residual**2 / held_out],
        "square root": [None, residual * np.sqrt(held_out / residual)],
    }


def solve_task_4(task):
    reasons = {
        letter: next(v for k, v in REASONS_BY_PREFIX.items() if text.startswith(k))
        for letter, text in task.options.items()
    }
    mistakes = {reason: letter for letter, reason in reasons.items() if reason}
    return task.options.keys() - mistakes.values(), mistakes


def solve_task_5(task):
    X, y = np.log(task.csv[["income"]].to_numpy()), np.log(task.csv.foodexp.to_numpy())
    folds = PredefinedSplit(task.csv.fold)
    predictions = np.exp(cross_val_predict(LinearRegression(), X, y, cv=folds))
    income, food = task.csv.income, task.csv.foodexp
    return [
        stats.linregress(X[:, 0], y).slope,
        mean_absolute_error(food, predictions),
    ], {
        "without logarithms": [stats.linregress(income, food).slope, None],
        "logarithmic scale": [None, mean_absolute_error(y, np.log(predictions))],
        "the RMSE": [None, root_mean_squared_error(food, predictions)],
    }
