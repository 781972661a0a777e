import itertools
import warnings

import numpy as np
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import helpers
from support import exact
from support.exact import CARS

TRANSPORT, MINUTES = ["bus", "bike", "tram"] * 2, [30, 18, 21, 26, 22, 25]
PENGUINS = helpers.load_penguins()


def _encode_dummies(values, levels):
    return [[int(value == level) for value in values] for level in levels]


def _encode_classes(name, low, high):
    return [(value > low) + (value > high) for value in CARS[name]]


def _encode_with_sklearn(values, levels):
    encoder = OneHotEncoder(categories=[list(levels)], drop="first")
    return encoder.fit_transform(values[:, None].astype(object)).toarray()


def _refit_with_tram_reference():
    km = [1, 2, 3, 5, 8, 13]
    predicted = [
        11 - 7 * (level == "bike") - 3 * (level == "tram") + 2 * x
        for level, x in zip(TRANSPORT, km, strict=True)
    ]
    return exact.fit_least_squares(
        [*_encode_dummies(TRANSPORT, ["bike", "bus"]), km], predicted
    )[0]


def _count_columns_and_rank():
    district, heating, _ = np.transpose([*itertools.product(*map(range, (7, 4, 2)))])
    columns = [np.ones(56), np.arange(56) ** 2]
    columns += _encode_dummies(district, range(7)) + _encode_dummies(heating, range(4))
    return [len(columns), np.linalg.matrix_rank(columns)]


def _compare_line_with_means():
    codes, seconds = _encode_classes("displacement", 120, 260), CARS["acceleration"]
    w0, w1 = exact.fit_least_squares([codes], seconds)[0]
    means = [
        exact.compute_dot_product(d, seconds) / sum(d)
        for d in _encode_dummies(codes, range(3))
    ]
    signs = tuple(np.sign(round(w0 + w1 * k - means[k], 9)) for k in range(3))
    return {(0, 0, 0): "a", (-1, 1, -1): "b", (1, -1, 1): "c", (0, -1, 0): "d"}[signs]


def _identify_solar_prediction():
    encoder = OneHotEncoder(drop="first", handle_unknown="ignore", sparse_output=False)
    model = make_pipeline(encoder, LinearRegression())
    model.fit([["oil"], ["oil"], ["gas"], ["wood"]], [400, 600, 900, 300])
    with warnings.catch_warnings(action="ignore"):
        return {550: "a", 900: "b", 500: "c"}[round(model.predict([["solar"]])[0])]


def _fit_gentoo_difference():
    formula = "body_mass_g ~ C(species, Treatment('Chinstrap')) + flipper_length_mm"
    return smf.ols(formula, PENGUINS).fit().params.filter(like="Gentoo").item()


def _fit_separate_slopes():
    return [
        smf.ols("body_mass_g ~ bill_length_mm", group).fit().params["bill_length_mm"]
        for _, group in PENGUINS.groupby("species")
    ]


_mass_by_sex = PENGUINS.groupby("sex")["body_mass_g"].mean()
_transport_dummies = _encode_dummies(TRANSPORT, ["bike", "tram"])
# With six cylinders as the reference level, the new car needs no dummy.
_cylinder_dummies = _encode_dummies(CARS["cylinders"], [3, 4, 5, 8])
_w_power = exact.fit_least_squares(
    [CARS["year"], *_cylinder_dummies], CARS["horsepower"]
)[0]
_w_weight = exact.fit_least_squares(
    [_encode_classes("horsepower", 80, 110), CARS["year"]], CARS["weight"]
)[0]

ANSWERS = {
    "2.3.1": np.transpose([[1] * 6, *_transport_dummies]),
    "2.3.2": exact.fit_least_squares(_transport_dummies, MINUTES)[0],
    "2.3.3": _refit_with_tram_reference(),
    "2.3.4": _encode_with_sklearn,
    "2.3.5": _w_power[0] + 81 * _w_power[1],
    "2.3.6": _count_columns_and_rank(),
    "2.3.7": _compare_line_with_means(),
    "2.3.8": _identify_solar_prediction(),
    "2.3.9": exact.compute_dot_product(_w_weight, [1, 2, 81]),
    "2.3.10": _fit_gentoo_difference(),
    "2.3.11": _fit_separate_slopes(),
    "2.3.12": _mass_by_sex["male"] - _mass_by_sex["female"],
}
