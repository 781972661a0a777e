import math
import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import helpers
from support import exact
from support.exact import CARS

AREAS = [[20], [40], [50], [60], [80]]


def _compute_logs(values):
    return [Fraction(math.log(value)) for value in values]


def _select_origin(origin, name):
    return [v for v, o in zip(CARS[name], CARS["origin"], strict=True) if o == origin]


def _predict_rent(area):
    return math.exp(3.4 + 0.7 * math.log(area))


def _predict_weight():
    w0, w1 = exact.fit_least_squares(
        [_compute_logs(CARS["displacement"])], _compute_logs(CARS["weight"])
    )[0]
    return math.exp(w0) * 200**w1


def _predict_renault():
    cars = helpers.load_cars(complete=False)
    cars = cars.fillna({"horsepower": cars.query("year < 80")["horsepower"].mean()})
    formula = "acceleration ~ horsepower + np.log(weight) + C(cylinders)"
    model = smf.ols(formula, cars.query("year < 80")).fit()
    return model.predict(cars.query("name == 'renault 18i'")).item()


def _find_most_linear_axes():
    age = np.arange(1, 60) / 4
    price = np.geomspace(30, 2, 59) * np.random.default_rng(0).normal(1, 0.04, 59)
    axes = {
        "a": (age, price),
        "b": (np.log(age), price),
        "c": (np.log(age), np.log(price)),
        "d": (age, np.log(price)),
    }
    return max(axes, key=lambda key: abs(np.corrcoef(*axes[key])[0, 1]))


def _find_mean_preserving_transformation():
    cars = pd.DataFrame(CARS, dtype=float)
    options = {
        "a": (cars["weight"], np.log),
        "b": (cars["year"], lambda year: (year - 70) / 12),
        "c": (cars["acceleration"], np.reciprocal),
    }
    (letter,) = [
        key for key, (v, f) in options.items() if np.isclose(f(v).mean(), f(v.mean()))
    ]
    return letter


def _predict_japanese_mean():
    engine = ["displacement", "horsepower"]
    w = exact.fit_least_squares(
        [_select_origin(1, name) for name in engine], _select_origin(1, "weight")
    )[0]
    return exact.compute_dot_product(
        w, [1, *(exact.compute_mean(_select_origin(3, name)) for name in engine)]
    )


def _compute_r2_in_seconds():
    volume, seconds = CARS["displacement"], CARS["acceleration"]
    w0, w1 = exact.fit_least_squares([volume], _compute_logs(seconds))[0]
    e = [y - math.exp(w0 + w1 * x) for x, y in zip(volume, seconds, strict=True)]
    return 1 - exact.compute_dot_product(e, e) / len(e) / exact.compute_covariance(
        seconds, seconds
    )


def _predict_food_shares():
    model = smf.ols("np.log(foodexp / income) ~ np.log(income)", helpers.load_engel())
    households = pd.DataFrame({"income": [500, 2000]})
    return 100 * np.exp(model.fit().predict(households).to_numpy())


def _compute_spread_ratio(formula):
    households = helpers.load_engel().sort_values("income")
    residuals = smf.ols(formula, households).fit().resid.tolist()
    # The median household, at index 117 of 235, belongs to the poorer half.
    return statistics.pstdev(residuals[118:]) / statistics.pstdev(residuals[:118])


def _predict_mass_of_unknown_sex():
    penguins = helpers.load_penguins().fillna({"sex": "unknown"})
    model = smf.ols("body_mass_g ~ sex + flipper_length_mm", penguins, missing="drop")
    penguin = pd.DataFrame({"sex": ["unknown"], "flipper_length_mm": [220]})
    return model.fit().predict(penguin).item()


_z = [Fraction(z) for z in StandardScaler().fit_transform(AREAS)[:, 0]]

ANSWERS = {
    "2.6.1": [
        scaler.fit(AREAS).transform([[95]]).item()
        for scaler in (StandardScaler(), MinMaxScaler())
    ],
    "2.6.2": exact.fit_least_squares([_z], [150 + 8 * area for (area,) in AREAS])[0],
    "2.6.3": 100 * (_predict_rent(60) - _predict_rent(40)) / _predict_rent(40),
    "2.6.4": lambda table, training: MinMaxScaler().fit(training).transform(table),
    "2.6.5": _predict_weight(),
    "2.6.6": _predict_renault(),
    "2.6.7": _find_most_linear_axes(),
    "2.6.8": _find_mean_preserving_transformation(),
    "2.6.9": _predict_japanese_mean(),
    "2.6.10": _compute_r2_in_seconds(),
    "2.6.11": _predict_food_shares(),
    "2.6.12": [
        _compute_spread_ratio("foodexp ~ income"),
        _compute_spread_ratio("np.log(foodexp) ~ np.log(income)"),
    ],
    "2.6.13": _predict_mass_of_unknown_sex(),
}
