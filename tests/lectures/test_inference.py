"""Lecture 2.10 against exact fractions, statsmodels and distribution theory."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.regression.linear_model import OLS

from support import exact, lectures

CARS = exact.CARS
X, Y = CARS["horsepower"], CARS["mpg"]
SQUARES = [value**2 for value in X]
OTHERS = ["cylinders", "displacement", "weight", "acceleration", "year"]


@pytest.fixture(scope="module")
def lecture():
    return lectures.run_lecture("2.10")


def compute_exact_f(small, added):
    """The F statistic for adding the columns `added` to the columns `small`."""
    rss_small = exact.fit_least_squares(small, Y)[1]
    rss_large = exact.fit_least_squares([*small, *added], Y)[1]
    df = len(Y) - len(small) - len(added) - 1
    return (rss_small / rss_large - 1) * df / len(added)


def assert_proportion(actual, expected, trial_count):
    """A simulated proportion is typical: within 2.5 standard errors of `expected`."""
    standard_error = np.sqrt(expected * (1 - expected) / trial_count)
    assert actual == approx(expected, abs=2.5 * standard_error)


def test_headline_values(lecture):
    assert lecture.se[1] == approx(0.006446, abs=5e-7)
    assert lecture.t_hp == approx(-(compute_exact_f([], [X]) ** 0.5))
    margins = lecture.mean_margin, lecture.new_margin
    limits = [lecture.y_98 + sign * margin for margin in margins for sign in (-1, 1)]
    assert limits == approx([23.97, 24.96, 14.81, 34.12], abs=0.005)
    assert lecture.se_engel[1] == approx(0.01437, abs=5e-6)
    assert lecture.hc3_engel[1] == approx(0.06639, abs=5e-6)
    assert lecture.se_clustered == approx(0.0196, abs=5e-5)


def test_f_statistics(lecture):
    dummies = [[int(origin == level) for origin in CARS["origin"]] for level in (1, 3)]
    expected = [
        compute_exact_f([], [X]),
        compute_exact_f([X], [SQUARES]),
        compute_exact_f([X, SQUARES], dummies),  # with another reference level
    ]
    assert [f for f, _ in lecture.f_tests.values()] == approx(expected)


@given(st.integers(0, 2**32 - 1), st.integers(8, 40), st.integers(1, 4))
def test_formulas_agree_with_statsmodels(lecture, seed, n, m):
    rng = np.random.default_rng(seed)
    matrix = lecture.build_design_matrix(rng.normal(size=(n, m)))
    y, new_row, groups = rng.normal(size=n), rng.normal(size=m + 1), np.arange(n) % 4
    model = OLS(y, matrix)
    expected = model.fit()
    w, se, sigma_hat = lecture.fit_ols(matrix, y)
    assert w == approx(expected.params)
    assert se == approx(expected.bse)
    assert lecture.compute_p_value(w / se, n - m - 1) == approx(expected.pvalues)
    f_test = lecture.run_f_test(matrix[:, :1], matrix, y)
    assert f_test == approx((expected.fvalue, expected.f_pvalue))
    prediction = expected.get_prediction(new_row)
    margins = [np.ptp(prediction.conf_int(obs=is_new)) / 2 for is_new in (False, True)]
    assert lecture.compute_margins(matrix, sigma_hat, new_row) == approx(margins)
    assert lecture.compute_hc3_errors(matrix, y) == approx(expected.HC3_se)
    clustered = model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    actual = lecture.compute_clustered_slope_error(matrix, y, groups)
    assert actual == approx(clustered.bse[1])


def test_the_simulation_follows_the_sampling_distributions(lecture):
    slope_se = 5 / (np.linspace(50, 230, 10).std() * np.sqrt(10))
    for values, distribution in [
        (lecture.w_sim[:, 1], stats.norm(-0.16, slope_se)),
        (lecture.rss_sim / 25, stats.chi2(8)),
        (lecture.t_sim, stats.t(8)),
        (lecture.t_null, stats.t(25)),
        (lecture.two_point_slopes, stats.norm(-0.16, 5 * np.sqrt(2) / 180)),
        (lecture.null_f, stats.f(2, len(Y) - 4)),
    ]:
        assert stats.kstest(values, distribution.cdf).pvalue > 0.01


def test_simulated_error_rates_are_typical(lecture):
    assert_proportion(lecture.is_covered.mean(), 0.95, 2000)
    for_mean, for_new_car, _ = lecture.interval_coverage.values()
    assert_proportion(for_mean, 0.95, 2000)
    assert_proportion(for_new_car, 0.95, 2000)
    shift = 0.5 * lecture.X_1980[:, 1].std() * np.sqrt(27) / 7
    power = stats.ncf.sf(stats.f.ppf(0.95, 1, 25), 1, 25, shift**2)
    assert_proportion(np.mean(lecture.p_values["true slope 0.5"] < 0.05), power, 2000)
    for p_values, level, expected in [
        (lecture.smallest_p, 0.05, 1 - 0.95**20),
        (lecture.smallest_p, 0.0025, 1 - 0.9975**20),
        (lecture.p_same, 0.05, 1 - 0.95**20),
        (lecture.p_new, 0.05, 0.05),
    ]:
        assert_proportion(np.mean(p_values < level), expected, 1000)


def test_coverage_under_violations_agrees_with_a_larger_simulation(lecture):
    rng, x, shape = np.random.default_rng(1), np.linspace(-1, 1, 100), (20_000, 100)
    noise = rng.normal(size=shape)
    errors = {
        "all assumptions hold": noise,
        "skewed errors": rng.exponential(size=shape) - 1,
        "unequal variance": x**2 * noise,
        "dependent errors": rng.normal(size=(shape[0], 10)).repeat(10, axis=1) + noise,
    }
    expected = {
        name: np.mean(stats.pearsonr(values, x, axis=-1).pvalue > 0.05)
        for name, values in errors.items()
    }
    for name, coverage in lecture.coverage.items():
        assert_proportion(coverage, expected[name], 2000)
    assert expected["skewed errors"] == approx(0.95, abs=0.005)
    assert expected["dependent errors"] < expected["unequal variance"] < 0.85
    assert_proportion(np.mean(lecture.is_covered_hc3), 0.95, 1000)
    assert 0.85 < np.mean(lecture.is_covered_clustered) < 0.93
    largest_in_the_middle = (1 - x**2) * noise
    assert (
        np.mean(stats.pearsonr(largest_in_the_middle, x, axis=-1).pvalue > 0.05) > 0.98
    )


def test_estimators_outside_gauss_markov_can_be_better():
    rng, x = np.random.default_rng(0), np.linspace(-1, 1, 50)
    y = 0.2 * x + rng.standard_t(3, size=(2000, 50))
    ols, ridge = y @ x / (x @ x), y @ x / (x @ x + 10)
    grid = np.linspace(-2, 2, 201)
    absolute = grid[np.argmin([abs(y - w * x).sum(axis=1) for w in grid], axis=0)]
    ols_mse, *other_mse = [np.mean((w - 0.2) ** 2) for w in (ols, ridge, absolute)]
    assert max(other_mse) < 0.85 * ols_mse


def test_the_maximum_likelihood(lecture):
    assert -lecture.optimum.fun == approx(OLS(lecture.y, lecture.X).fit().llf)


def test_the_bootstrap_estimates_the_robust_standard_error(lecture):
    expected = OLS(lecture.y, lecture.X).fit().HC0_se[1]
    assert np.std(lecture.bootstrap_slopes) == approx(expected, rel=0.05)
    assert lecture.se[1] < 0.9 * expected < 0.5 * lecture.se_clustered


def test_the_confidence_band_excludes_the_mean_response(lecture):
    line, x = OLS(lecture.y, lecture.X).fit(), lecture.x
    assert (lecture.y > line.get_prediction().conf_int()[:, 1])[x > 200].all()
    means = lecture.group_means.xs("mean", axis=1, level=1)
    rows = lecture.build_design_matrix(means["horsepower"])
    lower, upper = line.get_prediction(rows).conf_int().T
    assert ((means["mpg"] < lower) | (means["mpg"] > upper)).mean() > 0.5
    assert lecture.at_100[0] > lecture.observed.mean() + 2 * stats.sem(lecture.observed)


def test_the_t_statistic_of_horsepower_depends_on_the_model(lecture):
    others = [CARS[name] for name in OTHERS]
    linear, quadratic, logarithmic = lecture.horsepower_tests["t of horsepower"]
    assert linear**2 == approx(compute_exact_f(others, [X]), rel=1e-5)
    assert quadratic**2 == approx(compute_exact_f([*others, SQUARES], [X]))
    assert logarithmic == approx(-4.83, abs=0.005)
    # The conclusion does not depend on the assumption of equal variance.
    matrix = lecture.build_design_matrix(*np.array([X, SQUARES, *others], float))
    robust = OLS(lecture.y, matrix).fit(cov_type="HC3")
    assert robust.f_test(np.eye(8)[1:3]).pvalue < 1e-6


def test_the_square_of_the_weight_reduces_the_gain_from_horsepower(lecture):
    columns, gains = [CARS[name] for name in OTHERS], []
    for term, added in ("", []), ("+ I(weight**2)", [[w**2 for w in CARS["weight"]]]):
        table = lecture.compare_horsepower_terms(lecture.others + term)
        f_statistic, mse_without, mse_with = table.iloc[0]
        expected = float(compute_exact_f(columns + added, [X, SQUARES]))
        assert f_statistic == approx(expected, abs=0.005)
        assert stats.f.sf(expected, 2, len(Y) - 9) < 0.001
        gains.append(mse_without - mse_with)
    assert 0 < gains[1] < gains[0] / 3


def test_curvature_explains_the_interaction_with_the_origin(lecture):
    dummies = [[int(origin == level) for origin in CARS["origin"]] for level in (1, 3)]
    products = [[a * b for a, b in zip(X, dummy, strict=True)] for dummy in dummies]
    expected = [
        compute_exact_f([*hp, *dummies], products) for hp in ([X], [X, SQUARES])
    ]
    assert list(lecture.interaction_tests["F"]) == approx(expected)
    assert expected == approx([12.81, 0.03], abs=0.005)


def test_curvature_and_not_unequal_variance_makes_the_formula_too_small(lecture):
    rng, x, y = np.random.default_rng(0), lecture.x, lecture.y
    line, parabola = (np.polyval(np.polyfit(x, y, degree), x) for degree in (1, 2))
    rows = rng.integers(len(y), size=(2000, len(y)))
    noise, residuals = rng.normal(size=rows.shape), y - parabola

    def compute_se_ratio(targets):
        fits = stats.linregress(x[rows], targets, axis=-1)
        return fits.slope.std() / fits.stderr.mean()

    assert compute_se_ratio(parabola[rows] + residuals.std() * noise) > 1.15
    assert compute_se_ratio(line[rows] + residuals[rows] * noise) < 0.92


def test_the_richest_household_dominates_the_robust_standard_error(lecture):
    influence = OLS(lecture.food, lecture.X_engel).fit().get_influence()
    terms = influence.dfbeta[:, 1] ** 2
    assert terms[lecture.income.argmax()] > 0.5 * terms.sum()
