import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.model_selection import KFold

import helpers
from support import exact

X, Y = [1, 3, 4, 5, 7], [8, 6, 14, 13, 19]
CARS = pd.DataFrame(exact.CARS, dtype=float)


def fit_ols(columns, target):
    return sm.OLS(np.asarray(target), sm.add_constant(np.asarray(columns))).fit()


def compute_adjusted_r2(observed, predicted, m):
    """One minus the ratio of two variances, each over its degrees of freedom."""
    error_variance = np.sum((observed - predicted) ** 2) / (len(observed) - m - 1)
    return 1 - error_variance / np.var(observed, ddof=1)


def compute_cv_mse(table, target, seed, feature_count):
    """Four folds, each with the columns that correlate best on its training rows."""
    errors = []
    for training, validation in KFold(4, shuffle=True, random_state=seed).split(table):
        r = [np.corrcoef(c, target[training])[0, 1] for c in table[training].T]
        columns = table[:, np.argsort(np.abs(r))[-feature_count:]]
        w = fit_ols(columns[training], target[training]).params
        residuals = target[validation] - w[0] - columns[validation] @ w[1:]
        errors.append(np.mean(residuals**2))
    return np.mean(errors)


def compute_cooks_distances(x, y):
    return fit_ols(x, y).get_influence().cooks_distance[0]


def find_most_influential():
    x = np.linspace(6, 13, 24)
    y = 2 + x + np.random.default_rng(0).normal(size=24)
    distances = compute_cooks_distances([0.5, 10, 17, 21, *x], [5.5, 22, 10, 20.5, *y])
    return "abcd"[distances.argmax()]


def compute_species_rmse():
    penguins = helpers.load_penguins().query("body_mass_g > 0 and bill_length_mm > 0")
    x, y, errors = penguins["bill_length_mm"], penguins["body_mass_g"], []
    for species in "Adelie", "Chinstrap", "Gentoo":
        held_out = penguins["species"] == species
        predicted = np.polyval(np.polyfit(x[~held_out], y[~held_out], 1), x[held_out])
        errors.append(root_mean_squared_error(y[held_out], predicted))
    return np.mean(errors)


fitted = fit_ols(X, Y).fittedvalues
w0, w1 = exact.fit_least_squares([X[1:]], Y[1:])[0]
seconds = CARS["acceleration"].to_numpy()
sensors = np.random.default_rng(1).normal(size=(56, 500))
engel = helpers.load_engel()

# 2.7.3 and 2.7.6 are now 2.10.1 and 2.10.5. Do not reuse their ids.
ANSWERS = {
    "2.7.1": [root_mean_squared_error(Y, fitted), mean_absolute_error(Y, fitted)],
    "2.7.2": Y[0] - (w0 + w1 * X[0]),
    "2.7.4": compute_adjusted_r2,
    "2.7.5": compute_cv_mse(
        CARS[["horsepower", "weight"]].to_numpy(), seconds, seed=1, feature_count=2
    ),
    "2.7.7": find_most_influential(),
    "2.7.8": "a",
    "2.7.9": "d",
    "2.7.10": compute_cv_mse(sensors, seconds[::7], seed=0, feature_count=5),
    "2.7.11": [10 + stats.sem([5, 9, 11, 15]), 3],
    "2.7.12": compute_species_rmse(),
    "2.7.13": compute_cooks_distances(engel["income"], engel["foodexp"]).max(),
}
