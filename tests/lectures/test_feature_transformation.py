"""Lecture 2.6: its values against exact fractions, and its conclusions."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from support import exact, lectures

X, Y = exact.CARS["horsepower"], exact.CARS["mpg"]
LITRES = 100 * Fraction("3.785411784") / Fraction("1.609344")
FORMULAS = {
    "horsepower only": "mpg ~ horsepower",
    "no logarithms": "mpg ~ horsepower + weight + year + C(origin)",
    "full model": "np.log(mpg) ~ np.log(horsepower) + np.log(weight)"
    " + year + C(origin)",
}


def compute_logs(values):
    return [Fraction(math.log(value)) for value in values]


def compute_r_squared(observed, predicted):
    observed, predicted = np.array(observed, float), np.array(predicted, float)
    return 1 - np.mean((observed - predicted) ** 2) / observed.var()


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.6")


@pytest.mark.parametrize(
    ("name", "feature", "target", "inverse"),
    [
        ("line", X, Y, float),
        ("ln(hp)", compute_logs(X), Y, float),
        ("1/hp", [1 / x for x in X], Y, float),
        ("log-log", compute_logs(X), compute_logs(Y), math.exp),
        ("litres", X, [LITRES / y for y in Y], lambda litres: LITRES / litres),
    ],
)
def test_each_candidate_on_each_scale(lecture, name, feature, target, inverse):
    (w0, w1), _, own_r2 = exact.fit_least_squares([feature], target)
    mpg = [inverse(w0 + w1 * u) for u in feature]
    r2_in_litres = compute_r_squared([LITRES / y for y in Y], [LITRES / y for y in mpg])
    expected = [own_r2, compute_r_squared(Y, mpg), r2_in_litres]
    assert lecture.predict_mpg(name, lecture.x) == approx(mpg, rel=1e-10)
    assert list(lecture.scores.loc[name]) == approx(expected, rel=1e-9)


def test_elasticity_and_mean_consumption(lecture):
    expected = exact.fit_least_squares([compute_logs(X)], compute_logs(Y))[0]
    assert [lecture.w0_log, lecture.w1_log] == approx(expected, rel=1e-10)
    mean_litres = float(exact.compute_mean([LITRES / y for y in Y]))
    assert lecture.litres.mean() == approx(mean_litres, rel=1e-12)


def test_the_ranking_of_the_curves_depends_on_the_scale(lecture):
    curves = lecture.scores.drop("line")
    in_mpg, in_litres = curves["R² in mpg"], curves["R² in litres"]
    assert in_mpg.idxmin() == "litres"
    assert np.ptp(in_mpg) < 0.01
    assert np.ptp(in_litres.drop("ln(hp)")) < 0.01
    assert in_litres["ln(hp)"] < in_litres["litres"] - 0.1


@pytest.mark.parametrize("name", ["line", "ln(hp)"])
def test_ten_cars_cause_most_of_the_excess_error_in_litres(lecture, name):
    def compute_squared_errors(candidate):
        predicted = float(LITRES) / lecture.predict_mpg(candidate, lecture.x)
        return (lecture.litres - predicted) ** 2

    excess = compute_squared_errors(name) - compute_squared_errors("log-log")
    is_high_powered = lecture.x > 200
    assert is_high_powered.sum() == 10
    assert excess[is_high_powered].sum() > 0.75 * excess.sum() > 0


def test_acceleration_residuals_are_positive_for_high_targets_only(lecture):
    seconds = lecture.cars["acceleration"]
    formula = "np.log(acceleration) ~ np.log(weight) + np.log(horsepower)"
    predicted = np.exp(smf.ols(formula, lecture.cars).fit().fittedvalues)
    residuals = seconds - predicted
    assert residuals[seconds > 20].mean() > 1.5
    assert residuals.groupby(pd.qcut(predicted, 10)).mean().abs().max() < 0.6


def test_the_best_power_is_between_the_logarithm_and_the_reciprocal(lecture):
    exponents = [q for q in np.linspace(-2, 2, 17) if q]
    best = max(exponents, key=lambda q: np.corrcoef(lecture.x**q, lecture.y)[0, 1] ** 2)
    assert best == -0.5


def test_the_logarithm_of_the_target_makes_the_spread_more_even(lecture):
    quartiles = pd.qcut(lecture.x, 4)

    def compute_spread_ratio(formula):
        residuals = smf.ols(formula, lecture.cars).fit().resid
        deviations = residuals.groupby(quartiles).std()
        return deviations.max() / deviations.min()

    assert compute_spread_ratio("mpg ~ np.log(horsepower)") > 1.8
    assert compute_spread_ratio("np.log(mpg) ~ np.log(horsepower)") < 1.3


def test_the_litres_model_overestimates_most_cars_above_200_hp(lecture):
    is_overestimated = lecture.fitted_litres > lecture.litres
    assert is_overestimated[lecture.x > 200].mean() > 0.5


def test_the_logarithm_of_the_feature_alone_turns_negative_later(lecture):
    assert lecture.predict_mpg("line", 300.0) < 0 < lecture.predict_mpg("ln(hp)", 300.0)
    assert lecture.predict_mpg("ln(hp)", 400.0) < 0


def test_standardised_coefficients(lecture):
    columns = [exact.CARS[name] for name in lecture.features]
    w = exact.fit_least_squares(columns, Y)[0][1:]
    deviations = [math.sqrt(exact.compute_covariance(c, c)) for c in columns]
    assert lecture.w_raw == approx(w, rel=1e-8)
    assert lecture.w_standardised == approx(np.multiply(w, deviations), rel=1e-8)


@given(st.integers(-1000, 1000), st.floats(0.01, 1000))
def test_no_scaling_changes_a_prediction(lecture, offset, scale):
    u = (lecture.x - offset) / scale
    w0, w1 = lecture.fit_line(u, lecture.y)
    intercept, slope = exact.fit_least_squares([X], Y)[0]
    assert w0 + w1 * u == approx(intercept + slope * lecture.x, rel=1e-9)


@given(st.floats(1, 1e5), st.floats(1.01, 10))
def test_transformed_models_decrease_and_stay_positive(lecture, power, factor):
    for name in "log-log", "litres":
        at_higher_power = lecture.predict_mpg(name, power * factor)
        assert 0 < at_higher_power < lecture.predict_mpg(name, power)


def test_imputing_the_mean_leaves_the_slope_unchanged(lecture):
    slope = exact.fit_least_squares([X], Y)[0][1]
    assert lecture.slopes["filled with the mean"] == approx(slope, rel=1e-12)


def test_the_full_model_is_fitted_to_the_training_cars_only(lecture):
    training, validation = lecture.training, lecture.validation

    def build_columns(table):
        power = table["horsepower"].fillna(training["horsepower"].mean())
        dummies = [[int(origin == k) for origin in table["origin"]] for k in (2, 3)]
        logs = compute_logs(power), compute_logs(table["weight"])
        return [*logs, table["year"].tolist(), *dummies]

    target = compute_logs(training["mpg"])
    w = exact.fit_least_squares(build_columns(training), target)[0]
    expected = np.exp(w[0] + w[1:] @ np.array(build_columns(validation), dtype=float))
    assert validation["horsepower"].isna().any()
    assert lecture.model.predict(validation) == approx(expected, rel=1e-9)


@pytest.fixture(scope="module")
def splits(lecture):
    return [lecture.split_cars(seed) for seed in range(30)]


@pytest.fixture(scope="module")
def reference_scores(splits):
    """The validation R² of each model for each split, computed with statsmodels."""
    scores = pd.DataFrame()
    for seed, (training, validation) in enumerate(splits):
        fill_values = {"horsepower": training["horsepower"].mean()}
        for name, formula in FORMULAS.items():
            model = smf.ols(formula, training.fillna(fill_values)).fit()
            predicted = model.predict(validation.fillna(fill_values))
            mpg = np.exp(predicted) if name == "full model" else predicted
            scores.loc[seed, name] = compute_r_squared(validation["mpg"], mpg)
    return scores


def test_validation_scores(lecture, reference_scores):
    pd.testing.assert_frame_equal(
        lecture.split_scores, reference_scores.head(10), rtol=1e-8
    )


def test_features_gain_more_than_logarithms_in_every_split(reference_scores):
    _, feature_gain, logarithm_gain = reference_scores.diff(axis=1).to_numpy().T
    assert all(feature_gain > logarithm_gain)
    assert all(logarithm_gain > 0)


@pytest.fixture(scope="module")
def elasticities(splits):
    """The elasticity of horsepower in the full model, for each split."""
    imputed = [t.fillna({"horsepower": t["horsepower"].mean()}) for t, _ in splits]
    models = [smf.ols(FORMULAS["full model"], table).fit() for table in imputed]
    return pd.Series([model.params["np.log(horsepower)"] for model in models])


def test_the_split_of_the_lecture_is_typical(
    lecture, splits, reference_scores, elasticities
):
    (seed,) = [i for i, split in enumerate(splits) if split[0].equals(lecture.training)]
    gains = reference_scores.diff(axis=1).iloc[:, 1:]
    assert gains.rank(pct=True).loc[seed].between(0.25, 0.75).all()
    results = reference_scores.assign(elasticity=elasticities)
    assert results.rank(pct=True).loc[seed].between(0.2, 0.8).all()


def test_the_elasticity_of_power_is_small_and_negative_in_every_split(
    lecture, elasticities
):
    assert elasticities.between(lecture.w1_log / 2, -0.05).all()


def test_a_refitted_scaler_predicts_the_training_mean(lecture):
    assert lecture.refitted.mean() == approx(lecture.complete["mpg"].mean())
    w1, w0 = np.polyfit(lecture.complete["horsepower"], lecture.complete["mpg"], 1)
    assert lecture.correct == approx(w0 + w1 * lecture.batch["horsepower"].to_numpy())


def test_a_refitted_scaler_overestimates_the_batch_in_every_split(splits):
    for training, validation in splits:
        batch = validation.query("horsepower >= 130")
        correct = smf.ols("mpg ~ horsepower", training).fit().predict(batch)
        assert abs(correct.mean() - batch["mpg"].mean()) < 2.5
        assert training.dropna()["mpg"].mean() - batch["mpg"].mean() > 6


def test_only_the_step_that_uses_the_target_leaks_much(lecture, splits):
    def compute_optimism(transform, training, validation):
        leaky, correct = (
            lecture.score_feature(transform(source), training, validation)
            for source in (lecture.all_cars, training)
        )
        return leaky - correct

    for split in splits:
        assert abs(compute_optimism(lecture.impute_horsepower, *split)) < 0.005
        assert compute_optimism(lecture.encode_names, *split) > 0.5


def test_most_names_occur_once_and_then_encode_the_target_itself(lecture):
    cars = lecture.all_cars
    is_unique = ~cars["name"].duplicated(keep=False)
    assert is_unique.mean() > 0.5
    assert lecture.encode_names(cars)[is_unique].equals(cars["mpg"][is_unique])


@pytest.mark.parametrize("column_type", [np.array, pd.Series])
def test_fit_line_is_exact_for_arrays_and_pandas_columns(lecture, column_type):
    u, v = column_type([0.0, 1, 2]), column_type([1.0, 4, 5])
    assert lecture.fit_line(u, v) == approx((4 / 3, 2))
