import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special, stats
from statsmodels.stats.multitest import multipletests

import helpers
from support import exact

CARS = pd.DataFrame(exact.CARS, dtype=float)


def compute_p_value(w, se, n, m):
    """The two tails of the t distribution as an incomplete beta function."""
    df = n - m - 1
    return special.betainc(df / 2, 0.5, df / (df + (w / se) ** 2))


def compute_prediction_margin():
    rows = CARS[CARS["year"] == 82]
    model = sm.OLS(rows["weight"], sm.add_constant(rows["horsepower"])).fit()
    return np.ptp(model.get_prediction([1, 110]).conf_int(obs=True)) / 2


def compute_flipper_interval():
    """Subtracting the species means gives the coefficient of the full model."""
    columns = ["flipper_length_mm", "body_mass_g"]
    penguins = helpers.load_penguins().dropna(subset=columns)
    means = penguins.groupby("species")[columns].transform("mean")
    x, y = (penguins[columns] - means).to_numpy().T
    slope, df = x @ y / (x @ x), len(x) - 4
    se = np.sqrt(np.sum((y - slope * x) ** 2) / df / (x @ x))
    return list(stats.t.interval(0.95, df, slope, se))


def compute_hc3_error():
    """HC3 is the sum of the squared changes of the slope when one row is left out."""
    x, y = helpers.load_engel().sort_values("income")[:-1].to_numpy().T
    slopes = [np.polyfit(np.delete(x, i), np.delete(y, i), 1)[0] for i in range(len(x))]
    return np.linalg.norm(slopes - np.polyfit(x, y, 1)[0])


def apply_bonferroni_correction():
    times = CARS["acceleration"].to_numpy()
    sensors = np.random.default_rng(2).normal(size=(60, len(times)))
    sensors[17] += 0.1 * times
    p_values = [stats.linregress(sensor, times).pvalue for sensor in sensors]
    is_rejected, _, _, threshold = multipletests(p_values, method="bonferroni")
    return [threshold, is_rejected.sum()]


def compute_clustered_error():
    """With equal group sizes and one dose per group, the group means suffice."""
    rng = np.random.default_rng(5)
    dose = rng.uniform(0, 10, 30)
    pressure = rng.normal(130, 12, 30) + rng.normal(0, 4, (30, 8)).mean(axis=1)
    residuals = pressure - np.polyval(np.polyfit(dose, pressure, 1), dose)
    weights = (dose - dose.mean()) / (30 * dose.var())
    return np.linalg.norm(weights * residuals) * np.sqrt(30 / 29 * 239 / 238)


ANSWERS = {
    "2.10.1": stats.linregress([1, 3, 4, 5, 7], [8, 6, 14, 13, 19]).stderr,
    "2.10.2": list(stats.t.interval(0.95, 10, 6, 2.5)),
    "2.10.3": (530 / 410 - 1) * 34 / 3,
    "2.10.4": compute_p_value,
    "2.10.5": compute_prediction_margin(),
    "2.10.6": compute_flipper_interval(),
    "2.10.7": compute_hc3_error(),
    "2.10.8": "c",
    "2.10.9": "b",
    "2.10.10": apply_bonferroni_correction(),
    "2.10.11": compute_clustered_error(),
}
