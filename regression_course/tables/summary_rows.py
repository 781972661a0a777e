"""Find the rows that hold totals, means or other statistics of other rows.

The evidence is a row's label and its *chance*: an estimate of the probability that
an observation would agree as closely with the statistic. A row is dropped if both
agree. If only one does, and strongly, the row is ambiguous.
"""

import itertools
import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression_course.tables.column import MISSING, Column
from regression_course.tables.findings import Finding, join_items
from regression_course.tables.grid import Floats, Grid, Indices, Mask
from regression_course.tables.numeric_columns import Numbers
from regression_course.tables.options import Options
from regression_course.threads import map_in_threads
from regression_course.translation import translate

# The group names are methods of a data frame.
_LABEL = re.compile(
    r"(?i)(?P<sum>\b((sub|sous-)?tota(l|ls|le|lt|al)|summ?a?|somm[ae]|\w*summe|zusammen"
    r"|(ins)?gesamt|\w*ergebnis|razem|ogółem|toplam\w*|celkem|spolu|ukupno|összesen"
    r"|yhteensä|i alt|σύνολο|итого|всего)\b"
    r"|^[Σ∑](\W|$)|合[计計]|합계)"
    r"|(?P<mean>\b(mean|average|avg|mittel(wert)?|\w*durchschnitt|moyenne|promedio"
    r"|m[eé]dia|gemiddelde?|średnia|průměr|priemer|ortalama\w*|átlag|keskiarvo"
    r"|(gj?enn?[eo]m)?snitt?|medel(värde)?|среднее)\b"
    r"|^[ø⌀]([^a-zæøå]|$)|平均|평균)"
    r"|^(?:(?P<median>m[eé]diaa?n[ae]?)|(?P<var>varian(ce|za?))"
    r"|(?P<min>min(imum)?|lowest)|(?P<max>max(imum)?|highest)|(?P<count>count|anzahl|n)"
    r"|(?P<std>sd|sta(bw|ndardabweichung)|st(d|andard)?\.? ?(dev(iation)?)?))[.:]?$"
)
_WINDOW = 2000  # rows; up to this group size, each row is compared with its group
_FOOTER = 6  # rows at the end that are compared with all rows above them
_SIGNIFICANT = 5e-4


def find_observations(
    grid: Grid, columns: list[Column], numbers: Numbers, options: Options
) -> tuple[Mask, list[Finding]]:
    """Return which rows are not summaries. Raise if that is ambiguous."""
    indices = columns[0].row_indices
    found = _find_summary_rows(columns, {k: v[0] for k, v in numbers.items()})
    detached = _find_detached_rows(grid, np.delete(indices, found[0]))
    summaries, ambiguous = (
        sorted({i for i in rows if i + 1 not in options.rows})
        for rows in (indices[found[0]].tolist(), indices[found[1]].tolist() + detached)
    )
    quotes = join_items(list(map(grid.quote_row, ambiguous or summaries)))
    if row_numbers := [index + 1 for index in ambiguous]:
        drop, keep = (dict.fromkeys(row_numbers, action) for action in ("drop", "keep"))
        readings = [
            translate(t"If they summarise other rows, pass rows={drop}."),
            translate(t"If they are observations, pass rows={keep}."),
        ]
        if len(ambiguous) > 1 and ambiguous[1] == ambiguous[0] + 1:
            mixed = keep | {row_numbers[0]: "drop"}
            readings.append(
                translate(t"If only the first summarises, pass rows={mixed}.")
            )
        message = translate(t"Possible totals or statistics: {quotes}.")
        raise ValueError(Finding(message, readings))
    finding = Finding(translate(t"Left out as totals or statistics: {quotes}."))
    return np.isin(indices, summaries, invert=True), [finding] if quotes else []


def _find_detached_rows(grid: Grid, indices: Indices) -> list[int]:
    """Find a few last rows that the table's only empty row separates from the rest."""
    (breaks,) = np.nonzero(np.diff(indices) > 1)
    if len(breaks) != 1 or "".join(grid.get_rows(indices[breaks[0]] + 1)[0]).strip():
        return []
    rows: list[int] = indices[breaks[0] + 1 :].tolist()
    return rows if len(rows) < min(_FOOTER, len(indices) / 3) else []


@np.errstate(all="ignore")  # a group may be empty, and a square may overflow
def _find_summary_rows(
    columns: list[Column], numbers: dict[str, Floats]
) -> tuple[list[int], list[int]]:
    """Return the indices of the summary rows, and of the ambiguous rows."""
    if not numbers:
        return [], []
    arithmetic = _Arithmetic(columns, numbers)
    labels: dict[tuple[str, str], list[int]] = defaultdict(list)
    is_plain = np.ones(len(columns[0].kinds), bool)
    is_identifier = {}
    for column in columns:
        if not (matches := _find_labels(column.shapes)):
            continue
        rows = np.flatnonzero(column.match_shapes(matches.get))
        # A word that stands in most rows is no label: "Population, total".
        if 0 < len(rows) <= 2 / 3 * len(is_plain):
            others = np.delete(np.arange(len(is_plain)), rows)[:100]
            is_distinct = len(column.cells.take(others).unique()) == len(others)
            for i in rows[is_plain[rows]].tolist():
                shape = column.shapes[column.shape_indices[i]]
                labels[key := matches[shape]].append(i)
                is_identifier[key] = is_distinct or column.is_numeric
            is_plain[rows] = False
    summaries: list[int] = []
    ambiguous: list[int] = []
    plain_rows = np.flatnonzero(is_plain)
    for key, indices in labels.items() if len(plain_rows) else []:
        # The student Max may have the highest score.
        if key[1] != "max" or len(labels) > 1:
            result = _classify_labelled_rows(
                arithmetic, key[0], indices, plain_rows, is_identifier[key]
            )
            summaries, ambiguous = summaries + result[0], ambiguous + result[1]
    rows = plain_rows
    if labels:  # a labelled row that is no summary is an observation
        rows = np.delete(np.arange(len(is_plain)), summaries + ambiguous)
    powers = arithmetic.sum_powers(rows)
    ambiguous += _find_unlabelled(arithmetic, rows, powers)
    ambiguous += _find_unlabelled(arithmetic, rows[::-1], powers)
    return summaries, ambiguous


def _find_labels(shapes: list[str]) -> dict[str, tuple[str, str]]:
    """Return the statistic and the word of each shape that has a label."""
    if len(shapes) > 1000:  # Arrow preselects faster, but its \b knows only ASCII
        cells, pattern = pa.array(shapes), _LABEL.pattern.replace(r"\b", "")
        shapes = cells.filter(pc.match_substring_regex(cells, pattern)).to_pylist()
    matches = filter(None, map(_LABEL.search, shapes))
    return {m.string: (str(m.lastgroup), m[0].lower()) for m in matches}


class _Arithmetic:
    """Compare rows with the statistics of other rows."""

    def __init__(self, columns: list[Column], numbers: dict[str, Floats]):
        self.numbers, count = list(numbers.values()), len(columns[0].kinds)
        sample = self.get_rows(np.arange(0, count, -(-count // 1000)))
        self.sorted_values = np.sort(sample, axis=0)
        self.spread = np.fmax.reduce(sample) - np.fmin.reduce(sample)
        self.sorted_steps = np.sort(_find_steps(sample), axis=0)
        scaled = np.nan_to_num(sample * 1e6).clip(-1e18, 1e18).round().astype(np.int64)
        self.resolution = np.gcd.reduce(scaled) / 1e6
        # A summary row often lacks a name that nearly all other rows have.
        self.lacks_name = np.zeros(count, bool)
        for column in columns:
            if column.name not in numbers and (column.kinds == MISSING).mean() <= 1 / 3:
                self.lacks_name |= column.kinds == MISSING
        self.totals = np.transpose(map_in_threads(_sum_powers, self.numbers))
        self.is_outlier = np.zeros(count, bool)
        for values, (size, _, squares) in zip(self.numbers, self.totals.T, strict=True):
            self.is_outlier |= values > 20 * np.sqrt(squares / max(size, 1))

    def get_rows(self, rows: Any) -> Floats:
        return np.stack([values[rows] for values in self.numbers], axis=-1)

    def sum_powers(self, rows: Indices) -> Floats:
        """The count, sum and sum of squares of each column, over `rows`."""
        if len(rows) <= len(self.lacks_name) / 2:
            return np.array([_sum_powers(values[rows]) for values in self.numbers]).T
        is_other = np.ones(len(self.lacks_name), bool)
        is_other[rows] = False
        return np.asarray(self.totals - self.sum_powers(np.flatnonzero(is_other)))

    def compute_chances(
        self, rows: Indices, powers: Floats, statistic: Any = None
    ) -> Floats:
        """The chance of each row, or infinity if it does not agree.

        A cell agrees with `statistic` or, without that, with the sum or the mean.
        """
        cells, (count, total, squares) = self.get_rows(rows), powers
        steps, mean = _find_steps(cells), total / count
        spread = 2.5 * np.sqrt(np.abs(squares / count - mean**2))
        # A rounded statistic is within half a step of its value.
        error = np.abs(cells - (mean if statistic is None else statistic))
        chance = 5 * np.where(steps < 1, steps, np.fmax(self.resolution, 1)) / spread
        chance *= _compute_shares(self.sorted_steps, 0 * steps, steps, 0)
        chances = np.where(error <= 0.501 * steps, np.fmin(chance, 1), np.inf)
        is_sum = np.zeros(cells.shape, bool)
        if statistic is None:  # a sum of several rounded terms may be off by 0.2 %
            error, tolerance = np.abs(cells - total), 0.002 * (count > 1)
            is_sum = (error <= tolerance * np.abs(total) + 1e-9) & (count > 0)
            # The sum of one row is as likely as any other value of the column.
            magnitude = np.fmax(np.abs(total), spread)
            scale = np.where(count > 1, magnitude, self.spread)
            chance = (2 * error + self.resolution) / scale
            chance *= np.fmin(squares / total**2, 1) ** 2  # few values are so large
            sum_chances = np.where(is_sum, np.fmin(chance, 1), np.inf)
            chances = np.fmin(chances, sum_chances)
        chances = np.fmax(chances, _compute_shares(self.sorted_values, cells, cells, 1))
        is_filled = ~np.isnan(cells)
        agrees = np.isfinite(chances) & is_filled
        other_count = (is_filled & ~agrees).sum(axis=1)  # ratios in a row of totals
        chance = np.where(agrees, chances, 1).prod(axis=1) * 10.0**other_count
        chance *= np.where(self.lacks_name[rows], 0.05, 1)
        sum_count = (is_sum & (total != 0) & (count > 1)).sum(axis=1)
        is_match = (other_count <= sum_count) & agrees.any(axis=1)
        return np.asarray(np.where(is_match, chance, np.inf))


def _compare_with_groups(
    arithmetic: _Arithmetic,
    statistic: str,
    rows: Indices,
    plain_rows: Indices,
    group_starts: Indices,
) -> Floats:
    """Each row's lowest chance for the group above, the group below and all rows."""
    bounds = np.unique(np.r_[0, group_starts, len(plain_rows)])
    bounds = np.pad(bounds, 1, "edge")  # an empty group at each end
    above = bounds[1:].searchsorted(plain_rows.searchsorted(rows))
    chances = []
    for groups in (
        [plain_rows[bounds[k] : bounds[k + 1]] for k in above],
        [plain_rows[bounds[k] : bounds[k + 1]] for k in above + 1],
        [plain_rows],
    ):
        powers = np.stack(list(map(arithmetic.sum_powers, groups)), axis=1)
        expected = None
        if statistic not in ("sum", "mean"):
            frames = map(pd.DataFrame, map(arithmetic.get_rows, groups))
            expected = np.array([frame.agg(statistic) for frame in frames])
        chances.append(arithmetic.compute_chances(rows, powers, expected))
    return np.asarray(np.min(chances, axis=0))


def _classify_labelled_rows(
    arithmetic: _Arithmetic,
    statistic: str,
    indices: list[int],
    plain_rows: Indices,
    is_identifier: bool,
) -> tuple[list[int], list[int]]:
    """Split the rows with one label into summaries and ambiguous rows."""
    rows, positions = np.array(indices), np.searchsorted(plain_rows, indices)
    chances = np.full(len(rows), np.inf)
    # A label that rarely agrees in its first 20 rows is a level: add only the last.
    for part in np.r_[: min(len(rows) - 1, 20), -1], np.arange(20, len(rows) - 1):
        if len(part) and (part[0] < 20 or np.isfinite(chances[:20]).mean() > 0.5):
            chances[part] = _compare_with_groups(
                arithmetic, statistic, rows[part], plain_rows, positions
            )
    agrees = np.isfinite(chances)
    chance = chances[agrees].clip(max=1).prod() * 10.0 ** min(int((~agrees).sum()), 99)
    is_margin = len(rows) == 1 and positions[0] in (0, len(plain_rows))
    if agrees.mean() >= 0.5 and chance < (1e-2 if is_identifier else 1e-4):
        # Below the only row of means may be other statistics, or new observations.
        is_footer = len(rows) == 1 and 0 < len(plain_rows) - positions[0] < _FOOTER
        below = plain_rows[positions[0] :].tolist() * bool(is_footer and positions[0])
        return rows[agrees].tolist(), rows[~agrees].tolist() + below
    if agrees.all() and is_margin and is_identifier and len(plain_rows) > 2:
        return indices, []
    if agrees.all() and chance < (0.2 if is_margin or is_identifier else 2e-3):
        return [], indices
    if is_margin and is_identifier and len(plain_rows) > 2:
        # The total may include rows that the file omits, and the mean may be weighted.
        cells, others = arithmetic.get_rows(rows[0]), arithmetic.get_rows(plain_rows)
        is_large = np.abs(cells) > 2 * np.fmax.reduce(np.abs(others))
        is_plausible = is_large.any() if statistic == "sum" else len(plain_rows) > 5
        return [], indices * bool(is_plausible)
    # Subtotals need not be next to their groups: male, ..., female, ..., total, ...
    sums, expected = (arithmetic.sum_powers(part)[1] for part in (rows, plain_rows))
    is_equal = np.isclose(sums, expected, 1e-9) & (np.abs(sums) >= 20)
    if 2 < len(rows) <= len(plain_rows) / 2 and is_equal.mean() > 0.5:
        return [], indices
    return rows[chances * len(rows) < 1e-6].tolist(), []


def _find_unlabelled(
    arithmetic: _Arithmetic, rows: Indices, powers_of_all: Floats
) -> list[int]:
    """Find rows that agree beyond chance with the preceding ones among `rows`."""
    found = _find_last_statistic(arithmetic, rows)
    for count in range(max(len(rows) - _FOOTER, 3), len(rows)):
        powers = powers_of_all - arithmetic.sum_powers(rows[count:])
        chance = arithmetic.compute_chances(rows[count:], powers).min()
        if chance * (1 if count == len(rows) - 1 else 100) < _SIGNIFICANT:
            found = rows[count:].tolist()
            break
    subtotals, start, joint_chance = [], 0, 1.0
    while len(window := rows[start : start + _WINDOW]) > 2:
        powers = _expand_powers(arithmetic.get_rows(window)).cumsum(axis=1)
        chances = arithmetic.compute_chances(window[2:], powers[:, 1:-1])
        chances *= 10 * np.arange(2, len(window))  # the number of rows compared
        if not (chances < 0.1).any():
            break
        index = int((chances < 0.1).argmax())
        subtotals.append(int(window[2 + index]))
        start, joint_chance = start + index + 3, joint_chance * chances[index]
    subtotals *= bool(joint_chance < _SIGNIFICANT / 10)
    subtotals += _find_large_subtotals(arithmetic, rows)
    # The rows next to one of several subtotals are observations, not a footer.
    return subtotals if len(subtotals) > 1 else found + subtotals


def _find_large_subtotals(arithmetic: _Arithmetic, rows: Indices) -> list[int]:
    """The sum of over _WINDOW rows is an outlier, so only outliers are compared."""
    if not arithmetic.is_outlier.any():
        return []
    positions, found = np.flatnonzero(arithmetic.is_outlier[rows]), []
    for start, stop in itertools.pairwise([-1, *positions]):
        if stop - start > _WINDOW:
            powers = arithmetic.sum_powers(rows[start + 1 : stop])
            chance = arithmetic.compute_chances(rows[stop : stop + 1], powers)[0]
            if chance * len(positions) < _SIGNIFICANT / 10:
                found.append(int(rows[stop]))
    return found


def _find_last_statistic(arithmetic: _Arithmetic, rows: Indices) -> list[int]:
    """Return the last of `rows` if it is the median or the spread of the others."""
    if not 5 < len(rows) <= _WINDOW:
        return []
    others = pd.DataFrame(arithmetic.get_rows(rows[:-1]))
    powers = arithmetic.sum_powers(rows[:-1])
    chances = [
        arithmetic.compute_chances(rows[-1:], powers, statistic.to_numpy())[0]
        for statistic in (others.median(), others.std(), others.var())
    ]
    return [int(rows[-1])] * bool(min(chances) < _SIGNIFICANT / 2)


def _sum_powers(values: Floats) -> list[float]:
    if np.isnan(total := values.sum()):
        return _sum_powers(values[~np.isnan(values)])
    return [len(values), total, np.einsum("i,i", values, values)]


def _expand_powers(values: Floats) -> Floats:
    values = np.where(is_filled := ~np.isnan(values), values, 0)
    return np.array([is_filled, values, values**2])


def _find_steps(values: Floats) -> Floats:
    """The place value of each number's last decimal: 0.01 for 4.25, and 1 for 40."""
    steps = np.where(np.isnan(values), np.nan, 1e-9 * np.abs(values))
    for decimals in range(8, -1, -1):
        steps[values.round(decimals) == values] = 10.0**-decimals
    return steps


def _compute_shares(sample: Floats, low: Floats, high: Floats, own: int) -> Floats:
    """The share of each sorted column of `sample` in [low, high], less `own` values."""
    counts = [
        column.searchsorted(high[:, j], "right") - column.searchsorted(low[:, j])
        for j, column in enumerate(sample.T)
    ]
    return np.asarray(np.maximum(np.transpose(counts) - own, 1 - own) / len(sample))
