import csv
from fractions import Fraction

import numpy as np

from support import exact
from support.lectures import ROOT


def fit_first_coefficient(columns, target):
    return exact.fit_least_squares(columns, target)[0][1]


def compute_population_coefficient(arrows, error_sds, target, features):
    """The coefficient of `features[0]`, from the covariances of a linear diagram."""
    names = list(error_sds)
    effects = np.zeros((len(names), len(names)))
    for (source, destination), effect in arrows.items():
        effects[names.index(destination), names.index(source)] = effect
    loadings = np.linalg.inv(np.eye(len(names)) - effects) * list(error_sds.values())
    rows = loadings[[names.index(name) for name in features]]
    return np.linalg.solve(rows @ rows.T, rows @ loadings[names.index(target)])[0]


def solve_workshop():
    cells = [(1, 0, 56)] * 30 + [(0, 0, 50)] * 10
    cells += [(1, 1, 82)] * 10 + [(0, 1, 76)] * 50
    attended, level, score = zip(*cells, strict=True)
    models = [attended], [attended, level]
    return [fit_first_coefficient(columns, score) for columns in models]


def solve_confounder():
    arrows = {("u", "x"): 0.5, ("x", "y"): 2, ("u", "y"): -3}
    return compute_population_coefficient(arrows, {"u": 4, "x": 3, "y": 1}, "y", ["x"])


def solve_shops():
    arrows = {
        ("advertising", "visitors"): 4,
        ("visitors", "sales"): 0.7,
        ("advertising", "sales"): 0.6,
        ("town", "advertising"): 2,
        ("town", "sales"): 5,
    }
    error_sds = {"town": 1, "advertising": 2, "visitors": 3, "sales": 4}
    return [
        compute_population_coefficient(arrows, error_sds, "sales", features)
        for features in (["advertising", "town"], ["advertising", "town", "visitors"])
    ]


def solve_second_test():
    """Fit a line to four points that have the task's moments."""
    first = 60 + 10 * np.array([1, 1, -1, -1])
    second = 64 + 15 * (0.6 * (first - 60) / 10 + 0.8 * np.array([1, -1, 1, -1]))
    return np.polyval(np.polyfit(first, second, 1), 35)


def solve_body_mass():
    lines = (ROOT / "data" / "penguins.csv").read_text("utf-8").splitlines()
    rows = [row for row in csv.DictReader(lines) if row["body_mass_g"].isdigit()]
    depth = [Fraction(row["bill_depth_mm"]) for row in rows]
    mass = [Fraction(row["body_mass_g"]) for row in rows]
    dummies = [
        [int(row["species"] == name) for row in rows] for name in ("Adelie", "Gentoo")
    ]
    models = [depth], [depth, *dummies]
    return [fit_first_coefficient(columns, mass) for columns in models]


def compute_omitted_term(x, u, y):
    x, u, y = x.tolist(), u.tolist(), y.tolist()
    return fit_first_coefficient([x], y) - fit_first_coefficient([x, u], y)


def solve_admission():
    rng = np.random.default_rng(7)
    maths, writing = rng.normal(50, 15, 2000), rng.normal(50, 10, 2000)
    is_admitted = maths + writing > 115
    return np.polyfit(maths[is_admitted], writing[is_admitted], 1)[0]


def solve_fertiliser():
    arrows = {
        ("soil", "x"): -1,
        ("soil", "y"): 2,
        ("x", "height"): 3,
        ("height", "y"): 0.5,
        ("x", "profit"): -1,
        ("y", "profit"): 2,
    }
    error_sds = dict.fromkeys(["soil", "x", "height", "y", "profit"], 1)
    options = {
        "a": ["x"],
        "b": ["x", "soil", "height", "profit"],
        "c": ["x", "soil"],
        "d": ["x", "soil", "height"],
    }
    (letter,) = [
        letter
        for letter, features in options.items()
        if np.isclose(
            compute_population_coefficient(arrows, error_sds, "y", features), 3 * 0.5
        )
    ]
    return letter


def solve_cameras():
    """Cameras have no effect here, so an unbiased design has the mean estimate 0."""
    rng, estimates = np.random.default_rng(0), []
    for _ in range(400):
        before, after = rng.poisson(rng.uniform(5, 15, 300), (2, 300))
        others, worst = np.split(np.argsort(before, kind="stable"), [260])
        treated, control = np.split(rng.permutation(worst), 2)
        change = after - before
        estimates.append(
            [
                change[worst].mean(),
                change[worst].mean() - change[others].mean(),
                change[treated].mean(),
                after[treated].mean() - after[control].mean(),
            ]
        )
    (index,) = np.flatnonzero(abs(np.mean(estimates, axis=0)) < 0.3)
    return "abcd"[index]


def solve_trial():
    rng = np.random.default_rng(11)
    treated, age = rng.permutation([0, 1] * 200), rng.uniform(40, 80, 400)
    before = rng.normal(150, 12, 400)
    after = before - 10 * treated + rng.normal(0, 5, 400)
    risk = 0.3 * age + 0.4 * after - 45 + rng.normal(0, 3, 400)
    return np.linalg.lstsq(np.transpose([treated, age, before, age**0]), risk)[0][0]


ANSWERS = {
    "2.12.1": solve_workshop(),
    "2.12.2": solve_confounder(),
    "2.12.3": solve_shops(),
    "2.12.4": solve_second_test(),
    "2.12.5": solve_body_mass(),
    "2.12.6": compute_omitted_term,
    "2.12.7": solve_admission(),
    "2.12.8": solve_fertiliser(),
    "2.12.9": "b",  # a question of wording, which no computation decides
    "2.12.10": solve_cameras(),
    "2.12.11": solve_trial(),
}
