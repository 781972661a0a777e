"""`read_table` and `fit` against pandas and statsmodels, on made-up tables.

Each side reads the file, fits and builds its display, in a process of its own and
with its imports done. Prints the table of docs/speed.md. Needs Linux or macOS.
Usage: python benchmarks/own_data.py [--repeats N] [--ten-million]
"""

import argparse
import contextlib
import io
import multiprocessing
import resource
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv

NUMERIC = [f"x{k}" for k in range(1, 9)]
Fitter = Callable[[Path, bool], "pd.Series[float]"]


def write_table(path: Path, rows: int, messy: bool) -> None:
    """Messy is a German export: a title, units, missing values, a footnote."""
    rng = np.random.default_rng(0)
    count = min(rows, 1_000_000)  # longer tables repeat these rows
    x = rng.normal(size=(count, 8)) * np.geomspace(1, 1000, 8) + np.geomspace(
        5, 5000, 8
    )
    table = pd.DataFrame(x.round(2), columns=NUMERIC)
    group = rng.integers(5, size=count)
    table["group"] = np.array(["centre", "east", "north", "south", "west"])[group]
    table["y"] = (
        (x / x.std(axis=0)).sum(axis=1) + group + rng.normal(size=count)
    ).round(3)
    if messy:
        german = str.maketrans(",.", ".,")
        table["x8"] = [f"{value:,.2f} €".translate(german) for value in table["x8"]]
        table.loc[::97, "x2"] = np.nan
        table.loc[::7, "group"] = table["group"][::7].str.upper() + " "
        text = table.to_csv(sep=";", decimal=",", na_rep="k.A.", index=False)
        text = f"Messreihe\n\n{text}# Quelle: ausgedacht\n"
        path.write_text(text, "cp1252", newline="\r\n")
    else:
        names, body = table.to_csv(index=False).split("\n", 1)
        with path.open("w", encoding="utf-8") as file:
            file.writelines([f"{names}\n", *[body] * (rows // count)])


def fit_with_course(path: Path, messy: bool) -> pd.Series[float]:
    from regression_course.linear_model import fit
    from regression_course.tables import read_table

    model = fit(read_table(path), "y", [*NUMERIC, "group"])
    print(model)
    return model.coefficients[NUMERIC]


def fit_with_statsmodels(path: Path, messy: bool) -> pd.Series[float]:
    """For the messy file pandas is told what `read_table` has to find out."""
    from statsmodels.formula.api import ols

    if messy:
        table = pd.read_csv(
            path,
            sep=";",
            decimal=",",
            encoding="cp1252",
            skiprows=2,
            na_values="k.A.",
            comment="#",
        )
        digits = table["x8"].str.removesuffix(" €").str.replace(".", "")
        table = table.assign(
            x8=digits.str.replace(",", ".").astype(float),
            group=table["group"].str.strip().str.lower(),
        )
    else:
        table = pd.read_csv(path)
    result = ols(f"y ~ {' + '.join(NUMERIC)} + group", table).fit()
    print(result.summary())
    return pd.Series(result.params[NUMERIC])


def measure_floor(path: Path, messy: bool, repeats: int) -> float:
    """Median seconds for Arrow to parse the file in a stated format, without a fit."""
    options = [
        pyarrow.csv.ReadOptions(encoding="cp1252", skip_rows=2),
        pyarrow.csv.ParseOptions(delimiter=";", invalid_row_handler=lambda _: "skip"),
        pyarrow.csv.ConvertOptions(decimal_point=",", null_values=["k.A."]),
    ]
    timer = timeit.Timer(lambda: pyarrow.csv.read_csv(path, *options if messy else []))
    return float(np.median(timer.repeat(repeats, 1)))


def measure_fitter(
    fitter: Fitter, path: Path, messy: bool, repeats: int
) -> tuple[float, float, float, pd.Series[float]]:
    """Median wall and CPU seconds, the peak memory in MB, and the slopes."""
    times = []
    with contextlib.redirect_stdout(io.StringIO()):
        fitter(path.with_name("warm-up.csv"), False)
        for _ in range(repeats):
            wall, cpu = time.perf_counter(), time.process_time()
            slopes = fitter(path, messy)
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    wall, cpu = np.median(times, axis=0)
    return wall, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3), slopes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--ten-million", action="store_true", help="needs 10 GB")
    arguments = parser.parse_args()
    cases = [(100, False), (100_000, False), (10**6, False), (10**6, True)]
    cases += [(10**7, False)] * arguments.ten_million
    print("| Rows | File | Seconds | Times faster | Arrow alone | CPU s | Peak MB |")
    print("|---|---|---|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as directory,
        multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool,
    ):
        path = Path(directory, "table.csv")
        write_table(path.with_name("warm-up.csv"), 50, False)
        for rows, messy in cases:
            pool.apply(write_table, (path, rows, messy))
            repeats = arguments.repeats if rows < 10**7 else 1
            new, old = (
                pool.apply(measure_fitter, (fitter, path, messy, repeats))
                for fitter in (fit_with_course, fit_with_statsmodels)
            )
            np.testing.assert_allclose(new[3], old[3], rtol=1e-6)
            floor = pool.apply(measure_floor, (path, messy, repeats))
            print(
                f"| {rows:,} | {'messy' if messy else 'clean'} "
                f"| {new[0]:.3f} / {old[0]:.3f} | {old[0] / new[0]:.1f} "
                f"| {floor:.3f} | {new[1]:.3f} / {old[1]:.3f} "
                f"| {new[2]:,.0f} / {old[2]:,.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
