"""Seeded random tables that `read_table` should read unchanged.

Usage, in tests/: python -m support.tables.clean_tables FIRST_SEED COUNT
"""

import contextlib
import io
import sys

import numpy as np
import pandas as pd

from support.tables import read_content

FORMATS = [{}, {"float_format": "%.3f"}, {"sep": ";", "decimal": ","}, {"sep": "\t"}]


def make_clean_table(rng):
    count = int(rng.choice([4, 5, 6, 8, 12, 30, 200]))
    levels = ["total", "partial", "none", "average"][: rng.integers(2, 5)]
    generators = [
        lambda: rng.integers(1, 10, count),
        lambda: rng.integers(0, 1000, count),
        lambda: rng.poisson(1, count),
        lambda: rng.normal(50, 10, count).round(1),
        lambda: rng.lognormal(3, 1, count).round(2),
        lambda: rng.normal(size=count),
        lambda: 50 * rng.integers(1, 20, count),
        lambda: np.arange(1, count + 1),
        lambda: rng.normal(98_000, 60, count).round(),
        lambda: rng.integers(10_000, 100_000, count),
        lambda: rng.uniform(1, 999, count).round(3),
        lambda: rng.integers(1990, 2025, count),
        lambda: 1000 * rng.integers(10, 99, count) - 1,
        lambda: rng.normal(0, 30, count).round(),
        lambda: rng.choice([1, 1.3, 1.7, 2, 2.3, 2.7, 3, 3.3, 4, 5], count),
        lambda: (rng.random(count) > 0.3) * rng.lognormal(3, 0.4, count).round(2),
    ]
    columns = {f"x{j}": rng.choice(generators)() for j in range(rng.integers(2, 6))}
    return pd.DataFrame({"level": rng.choice(levels, count), **columns})


def find_false_alarm(seed):
    """Return the refusal for this seed's table, if any. Raise if it is misread."""
    table = make_clean_table(np.random.default_rng(seed))
    options = FORMATS[seed % len(FORMATS)]
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            result = read_content(table.to_csv(index=False, **options))
        result.iloc[:, 1:].astype(float)
    except ValueError as error:
        return f"Seed {seed}, {len(table)} rows: {str(error).splitlines()[0]}"
    tolerance = 1e-3 if "float_format" in options else 0
    pd.testing.assert_frame_equal(result, table, check_dtype=False, atol=tolerance)


if __name__ == "__main__":
    first_seed, count = map(int, sys.argv[1:])
    alarms = [
        *filter(None, map(find_false_alarm, range(first_seed, first_seed + count)))
    ]
    print(*alarms, f"{len(alarms)} of {count} tables were refused.", sep="\n")
