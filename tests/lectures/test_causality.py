"""Lecture 2.12: its values by other routes, and its conclusions over many seeds."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from regression_course import figures
from support import exact
from support.lectures import run_lecture

SEEDS = range(200)
# The population coefficients of hours, unadjusted and adjusted. With the collider,
# the mark reveals the share 5² / (5² + 2.5²) of the score's error term.
POPULATION = {
    "confounder": [1.5 + 0.9 * -20 / 8, 1.5],
    "mediator": [0.5 + 2 * 0.5, 0.5],
    "collider": [1.5, 1.5 - 25 / 31.25 * (1.5 + 1)],
}


@pytest.fixture(scope="module")
def lecture():
    return run_lecture("2.12")


def fit_slope(y, *columns):
    """The coefficient of the first column, by singular value decomposition."""
    return np.linalg.lstsq(np.column_stack([*columns, np.ones(len(y))]), y)[0][0]


def simulate_tables(lecture, role):
    simulate = getattr(lecture, f"simulate_{role}")
    return [simulate(np.random.default_rng(seed)) for seed in SEEDS]


def assert_centred(samples, expected):
    """The mean over the seeds is within four standard errors of `expected`."""
    assert np.all(abs(np.mean(samples, axis=0) - expected) < 4 * stats.sem(samples))


def assert_typical(shown, samples):
    low, high = np.quantile(samples, [0.1, 0.9], axis=0)
    assert np.all((low < shown) & (shown < high))


@pytest.mark.parametrize(
    ("dummies", "expected"), [([], -0.0850), (["Chinstrap", "Gentoo"], 0.1999)]
)
def test_penguin_coefficients_match_exact_arithmetic(lecture, dummies, expected):
    features = ["bill_length_mm", *dummies]
    columns = [lecture.birds[name].tolist() for name in features]
    w = exact.fit_least_squares(columns, lecture.birds["bill_depth_mm"].tolist())[0]
    computed = lecture.fit_coefficients(lecture.birds, "bill_depth_mm", features)
    assert_allclose(computed, w[1:], rtol=1e-8)
    assert round(w[1], 4) == expected


def test_the_sign_reversal_holds_in_each_year(lecture):
    for _, rows in lecture.penguins.groupby("year"):
        assert fit_slope(rows["bill_depth_mm"], rows["bill_length_mm"]) < 0
        for _, group in rows.groupby("species"):
            assert fit_slope(group["bill_depth_mm"], group["bill_length_mm"]) > 0


def test_the_mean_depth_rises_again_among_the_longest_bills(lecture):
    penguins = lecture.penguins
    fifths = pd.qcut(penguins["bill_length_mm"], 5, labels=False)
    means = penguins.groupby(fifths)["bill_depth_mm"].mean()
    assert means[0] > means[4] > means[3] + 1
    assert (penguins.loc[fifths == 4, "species"] == "Chinstrap").mean() > 0.4


def test_males_have_longer_and_deeper_bills_in_each_species(lecture):
    columns = ["bill_length_mm", "bill_depth_mm"]
    means = lecture.penguins.groupby(["sex", "species"])[columns].mean()
    assert (means.loc["male"] > means.loc["female"]).all(axis=None)
    assert lecture.penguins["sex"].isna().sum() == 9


def test_an_intervention_changes_every_score_by_the_causal_effect(lecture):
    difference = lecture.with_13 - lecture.with_12
    assert_allclose(difference[["hours", "prior", "score"]], [[1, 0, 1.5]] * 1000)


@pytest.mark.parametrize("role", POPULATION)
def test_the_shown_estimates_are_typical_of_the_population_values(lecture, role):
    third = lecture.simulations[role][1]
    estimates = [
        [fit_slope(t.score, t.hours), fit_slope(t.score, t.hours, t[third])]
        for t in simulate_tables(lecture, role)
    ]
    assert_centred(estimates, POPULATION[role])
    shown = lecture.intervals[lecture.intervals["role"] == role]
    assert_typical(shown["estimate"], estimates)
    assert shown["low"].lt(POPULATION[role]).all()
    assert shown["high"].gt(POPULATION[role]).all()


@pytest.mark.parametrize("role", POPULATION)
def test_the_adjusted_model_predicts_better_for_every_seed(lecture, role):
    def compute_rmse(table, features):
        X, y = table.assign(one=1)[["one", *features]], table["score"]
        w = np.linalg.lstsq(X[:500], y[:500])[0]
        return np.linalg.norm(y[500:] - X[500:] @ w) / np.sqrt(500)

    shown, third = lecture.simulations[role]
    expected = [compute_rmse(shown, ["hours"]), compute_rmse(shown, ["hours", third])]
    assert_allclose(lecture.errors.loc[role], expected)
    for table in simulate_tables(lecture, role)[:50]:
        assert compute_rmse(table, ["hours", third]) < compute_rmse(table, ["hours"])


@pytest.mark.parametrize("seed", range(10))
def test_the_omitted_variable_formula_is_exact_in_any_sample(lecture, seed):
    values = np.random.default_rng(seed).exponential(size=(12, 3)).cumsum(axis=1)
    table = pd.DataFrame(values, columns=["x", "u", "y"])
    w1, w2 = lecture.fit_coefficients(table, "y", ["x", "u"])
    delta = lecture.fit_coefficients(table, "u", ["x"])[0]
    assert_allclose(w1 + w2 * delta, stats.linregress(table.x, table.y).slope)


def test_fifths_of_prior_knowledge_remove_only_a_part_of_the_bias(lecture):
    slopes = np.array(
        [
            [
                fit_slope(rows.score, rows.hours)
                for _, rows in table.groupby(pd.qcut(table.prior, 5))
            ]
            for table in simulate_tables(lecture, "confounder")[:100]
        ]
    )
    means = slopes.mean(axis=0)
    assert (slopes > 0).all(axis=1).mean() > 0.9
    assert means[[0, 4]].max() < means[1:4].min() < 1.5


def test_measurement_error_leaves_half_of_the_effect(lecture):
    rng = np.random.default_rng(1000)
    estimates = [
        fit_slope(table.score, table.hours, table.prior + rng.normal(0, 5, 1000))
        for table in simulate_tables(lecture, "confounder")
    ]
    variance = 1 / (1 / 10**2 + 1 / 5**2)  # of prior knowledge, given the test
    expected = 1.5 + 0.9 * -0.2 * variance / (0.2**2 * variance + 2**2)
    assert_allclose(expected, 1.5 / 2)
    assert_centred(estimates, expected)


def test_the_slope_among_the_highest_marks_is_close_to_zero(lecture):
    def fit_selected_slope(table):
        rows = table.nlargest(200, "mark")
        return fit_slope(rows.score, rows.hours)

    slopes = [fit_selected_slope(t) for t in simulate_tables(lecture, "collider")]
    assert abs(np.mean(slopes)) < 0.2
    assert max(slopes) < 1
    assert_typical(fit_selected_slope(lecture.marked), slopes)


def test_selecting_by_the_target_biases_the_slope_and_by_the_feature_does_not(lecture):
    slopes = {"score": [], "hours": []}
    for table in simulate_tables(lecture, "collider"):
        for column, values in slopes.items():
            rows = table.nlargest(200, column)
            values.append(fit_slope(rows.score, rows.hours))
    assert max(slopes["score"]) < 1
    assert_centred(slopes["hours"], 1.5)


def test_regression_to_the_mean_matches_the_truncated_normal_distribution(lecture):
    gains = []
    for seed in SEEDS:
        first, second = lecture.simulate_two_tests(np.random.default_rng(seed))
        lowest, lowest_after = np.argsort(first)[:200], np.argsort(second)[:200]
        gains.append([(second - first)[lowest], (first - second)[lowest_after]])
    gains = np.mean(gains, axis=2)
    deviation = stats.truncnorm.mean(-np.inf, stats.norm.ppf(0.2), scale=10)
    assert_centred(gains, (8**2 / 10**2 - 1) * deviation)
    assert_typical(lecture.after - lecture.before, gains[:, 0])
    line = stats.linregress(lecture.first, lecture.second)
    assert_allclose(lecture.predicted, line.intercept + line.slope * lecture.before)


def test_only_the_randomised_studies_are_centred_on_the_causal_effect(lecture):
    assert_centred(lecture.slopes.to_numpy(), POPULATION["confounder"])
    assert lecture.slopes["observational"].max() < 0


def test_randomised_intervals_cover_the_effect_and_adjusting_adds_precision(lecture):
    rng, is_covered, adjusted = np.random.default_rng(1), [], []
    for _ in range(400):
        table = lecture.simulate_confounder(rng, set_hours=rng.uniform(7, 17, 1000))
        line = stats.linregress(table.hours, table.score)
        is_covered.append(abs(line.slope - 1.5) < 1.962 * line.stderr)
        adjusted.append(fit_slope(table.score, table.hours, table.prior))
    assert_centred(is_covered, 0.95)
    assert np.std(adjusted) < 0.6 * lecture.slopes["randomised"].std()


def test_each_arrow_of_a_diagram_points_at_its_destination():
    arrows = {("x", "y"): "1", ("u", "x"): "2", ("y", "u"): "3"}
    ax = figures.causality.plot_causal_diagram(arrows, title="")
    nodes = {text.get_text(): np.array(text.get_position()) for text in ax.texts[:3]}
    for (_, destination), arrow in zip(arrows, ax.patches[3:], strict=True):
        tip = arrow.get_xy()[0]
        nearest = min(nodes, key=lambda name: np.linalg.norm(nodes[name] - tip))
        assert nearest == destination
    plt.close(ax.figure)


def test_a_histogram_counts_every_study():
    slopes = pd.DataFrame({"first": [-7.0, 0.0, 0.2], "second": [1.4, 1.5, 9.0]})
    ax = figures.causality.plot_slope_distributions(slopes, true_effect=1.5, title="")
    assert [sum(bars.datavalues) for bars in ax.containers] == [3, 3]
    plt.close(ax.figure)
