"""Turn a column of observations into numbers, or into unresolved cells."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from regression_course.tables.column import (
    MISSING,
    POSSIBLE_DITTO,
    REPLACED,
    WORD,
    Column,
)
from regression_course.tables.findings import Ambiguity, Finding
from regression_course.tables.grid import SAMPLE_SIZE, Floats, Mask
from regression_course.tables.number_formats import CURRENCY, NumberFormat, parse_format
from regression_course.tables.options import Options
from regression_course.translation import translate

# Codes for missing values in surveys, and the limits of binary number types.
_SENTINEL = re.compile(
    r"-?(9+[789]|8{2,}|7{2,}|12345?|1{4,})(\.9+|\.25)?|-(1|[789]|55|66)|0"
    r"|-?(3276[78]|65535|214748364[78]|[\d.]+e\+(20|3[0-8]))"
)
# Whole numbers of one length under such a name may be postcodes or other codes.
_POSSIBLE_CODE_NAME = re.compile(
    r"(?i)^(c\.?p\.?|cap|cep|npa|pin|psč|kod|ags)$|post(al|nr|i?num)|poczt|fips"
    r"|(\b|_|pin)(code|código|codice)(\b|_)|индекс|邮编|郵便番号"
)


def build_numbers(
    column: Column, values: Floats, ambiguity: Ambiguity | None, options: Options
) -> tuple[pd.Series[Any], str, list[Finding]]:
    """Return the column, its unit and its ambiguities."""
    units = _group_units(column)
    if factors := options.units.get(column.name):
        values = values.copy()
        for unit in units.keys() & factors:
            values[units[unit]] *= factors[unit]
    ambiguities = [ambiguity] if ambiguity else []
    ambiguities += _check_words(column, values, options)
    if not (factors and units.keys() <= factors.keys()):
        ambiguities += _check_units(column, values, units)
    if options.types.get(column.name) != "number":
        ambiguities += _check_labels(column, values)
        ambiguities += _check_sentinels(column, values)
    if not options.parentheses:
        ambiguities += _check_parentheses(column)
    if ambiguities:
        series, findings = column.build_unresolved(values, ambiguities)
        return series, "", findings
    is_whole = all(
        ((part == part.round()) & (np.abs(part) < 1e15)).all()
        for part in (values[:SAMPLE_SIZE], values)
    )
    values = values.astype(np.int64) if is_whole else values
    unit = "" if factors else max(units, default="")
    return pd.Series(values, copy=False), unit, []


def _check_words(
    column: Column, values: Floats, options: Options
) -> Iterator[Ambiguity]:
    """Find words among the numbers, and markers that may mean zero."""
    missing_rows = np.flatnonzero(column.kinds == MISSING)
    shapes = {column.shapes[k] for k in np.unique(column.shape_indices[missing_rows])}
    markers = {shape for shape in shapes if shape.lower() == "none"}
    if markers == {"None"} and (values % 1 > 0).any():
        markers = set()  # Python's None among measurements
    dashes = shapes & {"-", "–", "—"}
    if not options.get_missing(column.name):  # these markers have become empty cells
        shapes.discard("")
    # A dash may be 0 if another marker means "unknown", or among counts from 1.
    # Official statistics write 0 only for a small value, so it may stand beside a dash.
    if dashes and (
        shapes - dashes or (np.fmin.reduce(values) == 1 and not (values % 1 > 0).any())
    ):
        markers |= dashes
    for rows in column.kinds == WORD, column.match_shapes(markers.__contains__):
        if rows.any():
            yield _describe_words(column, rows, markers)


def _describe_words(column: Column, rows: Mask, markers: set[str]) -> Ambiguity:
    words = pc.utf8_trim_whitespace(column.cells.filter(rows)).unique()[:12].to_pylist()
    cell, row = column.locate_first(rows)
    numbers = _format_template(column, words, dict.fromkeys(markers, 0))
    readings = [translate(t"If it stands for a number, pass replace={numbers}.")]
    if cell in POSSIBLE_DITTO:
        readings.append(column.format_ditto_reading([cell]))
    # A cell such as "<0.1" or "3+" holds information, so it is not a missing value.
    elif not re.search(r"[\d<>]", cell):
        readings.append(column.format_missing_reading(cell))
        if cell not in markers:
            drop = {row: "drop"}
            readings.append(
                translate(t"If the row is not an observation, pass rows={drop}.")
            )
    message = translate("Column {name!r}: {cell!r} in row {row} is not a number.")
    return column.build_ambiguity(rows, message, *readings, column.category_reading)


def _format_template(column: Column, keys: Iterable[str], known: dict[str, int]) -> str:
    """The code for a number for each of `keys`. The user fills in each `...`."""
    items = ", ".join(f"{key!r}: {known.get(key, '...')}" for key in keys)
    return f"{{{column.name!r}: {{{items}}}}}"


def _group_units(column: Column) -> dict[str, Mask]:
    """The rows of each unit. "Years" and "year" are one unit, "mWh" and "MWh" two."""
    groups: dict[str, list[str]] = defaultdict(list)
    for unit in dict.fromkeys(form.unit for form in column.formats):
        key = re.sub(r"(?<=\w{3})(s|e|en|n)$", "", unit.lower())
        # Letter case distinguishes mW/m2 from MW/m2, Mb from MB, and nm from Nm.
        symbols = r"(?i)(^|/)((?!min)[mp]\w{0,3}|.b|cal|nm|kn|s)\b"
        is_symbol = re.search(symbols, unit)
        groups[unit if is_symbol else re.sub("^euro?$", "€", key)].append(unit)
    units = {}
    for group in groups.values():
        rows = column.match_formats(lambda form, group=group: form.unit in group)  # type: ignore[misc]
        # The unit of a shape has other digits: l/999km.
        form = parse_format(column.get_cell(rows.argmax()))
        units[form.unit if form else group[0]] = rows
    return units


def _is_unit_implied(column: Column, values: Floats, units: dict[str, Mask]) -> bool:
    """Whether the column's only unit also applies to its bare numbers."""
    unit = max(units)
    sizes, bare = np.abs(values[units[unit]]), np.abs(values[units[""]])
    low, high = np.fmin.reduce(sizes) / 5, np.fmax.reduce(sizes) * 5
    low = max(low, 1) if unit == "%" else low  # 0.15 may be 15 %
    if re.match(r"(?i)(k|tsd|mio|mrd|mill\w+|bn)\b", unit):  # a factor
        return False
    return not ((bare > 0) & (bare < low) | (bare > high)).any() and bool(
        len(sizes) >= len(bare)
        or unit in re.split(r"[\s_()\[\]]", column.name)
        or re.match(CURRENCY, unit)
    )


def _check_units(
    column: Column, values: Floats, units: dict[str, Mask]
) -> Iterator[Ambiguity]:
    if len(units) < 2:
        return
    unit = max(units, key=lambda key: units[key].sum())
    if len(units) == 2 and "" in units and _is_unit_implied(column, values, units):
        return
    usual_cell, usual_row = column.locate_first(units[unit])
    factors = _format_template(column, units, {unit: 1})
    ones = {column.name: dict.fromkeys(units, 1)}
    yield column.build_ambiguity(
        (column.kinds > REPLACED) & ~units[unit],
        translate(
            "Column {name!r}: mixed units in {usual_cell!r} in row {usual_row} and "
            "{cell!r} in row {row}."
        ),
        translate(t"If the units differ, pass units={factors} with their factors."),
        translate(t"If they are flags, or one unit, pass units={ones}."),
        column.category_reading,
        usual_cell=usual_cell,
        usual_row=usual_row,
    )


def _check_parentheses(column: Column) -> Iterator[Ambiguity]:
    """Accounts put a loss in parentheses, and statistics an uncertain value."""
    rows = column.match_formats(lambda form: "(" in form.prefix)
    is_money = any(re.search(CURRENCY, form.prefix) for form in column.formats)
    has_minus = any(f.is_negative and "(" not in f.prefix for f in column.formats)
    if rows.any() and (has_minus or not is_money):
        yield column.build_ambiguity(
            rows,
            translate(
                "Column {name!r}: {cell!r} in row {row} is negative or uncertain."
            ),
            translate("If parentheses mean a minus sign, pass parentheses='negative'."),
            translate("If parentheses only mark a value, pass parentheses='ignore'."),
        )


def _check_labels(column: Column, values: Floats) -> Iterator[Ambiguity]:
    """Find numbers that may be labels: the grades 2- and +3, postcodes, lists."""
    rows = column.match_formats(lambda form: form.suffix[:1] == "-" and not form.marks)
    has_plus = column.match_formats(lambda form: "+" in form.prefix and not form.marks)
    if has_plus.any():  # a quantity is not written both as +3 and as 3
        rows |= has_plus & np.isin(values, values[~has_plus & (values > 0)])
    if not rows.any() and (_is_postcode(column, values) or _is_list(column, values)):
        is_fraction = values % 1 > 0
        rows = is_fraction if is_fraction.any() else ~np.isnan(values)
    if rows.any():
        message = translate(
            "Column {name!r}: {cell!r} in row {row} is a number or a label."
        )
        readings = _format_number_reading(column), column.category_reading
        yield column.build_ambiguity(rows, message, *readings)


def _format_number_reading(column: Column) -> str:
    types = {column.name: "number"}
    return translate(t"If it is a number, pass types={types}.")


def _is_postcode(column: Column, values: Floats) -> bool:
    """Whether whole numbers of one length have a code's name, or recur like levels."""
    if any(form != NumberFormat() for form in column.formats):
        return False
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not low >= 1000 or (length := len(f"{low:.0f}")) != len(f"{high:.0f}"):
        return False
    distinct = np.unique(values := values[~np.isnan(values)])
    if len(distinct) < 2 or (distinct % 1).any():
        return False
    if _POSSIBLE_CODE_NAME.search(column.name):
        return True
    # Prices recur too, but end in 0, 5 or 9. A slowly changing quantity is sorted.
    is_round = np.isin(distinct % 10, [0, 5, 9]).mean() > 0.7
    is_sorted = (np.diff(values) >= 0).all() or (np.diff(values) <= 0).all()
    span = np.ptp(distinct) / np.gcd.reduce(np.diff(distinct).astype(int)) + 1
    expected_count = -span * np.expm1(-len(values) / span)  # of uniform draws
    is_recurring = len(distinct) < 0.6 * expected_count
    return bool(length == 5 and is_recurring and not is_round and not is_sorted)


def _is_list(column: Column, values: Floats) -> bool:
    """Whether 1,2 and 1,3 stand beside 1, 2 and 3, as in a multiple-choice question."""
    head = np.nan_to_num(values[:SAMPLE_SIZE])
    if column.decimal_marks != {","} or (head.round(1).clip(0, 9) != head).any():
        return False
    distinct = set(np.unique(values[~np.isnan(values)]).tolist())
    pairs = [(x // 1, round(x % 1 * 10, 6)) for x in distinct if x % 1]
    return len({second for _, second in pairs}) > 1 and all(
        first < second and {first, second} <= distinct for first, second in pairs
    )


def _check_sentinels(column: Column, values: Floats) -> Iterator[Ambiguity]:
    """Find numbers that may stand for a missing value, such as -999."""
    extremes = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    for code in filter(_is_sentinel, extremes):
        rows = (values == code) & (column.kinds != REPLACED)
        if rows.any() and _is_isolated(code, values, is_repeated=int(rows.sum()) > 1):
            # A short number matches in any format, and other cells by their text.
            text = f"{code:.15g}" if abs(code) < 1e15 else column.locate_first(rows)[0]
            yield column.build_ambiguity(
                rows,
                translate(
                    "Column {name!r}: {cell!r} in row {row} is far from the other "
                    "values."
                ),
                column.format_missing_reading(text),
                _format_number_reading(column),
            )


def _is_sentinel(value: float) -> bool:
    return bool(_SENTINEL.fullmatch(f"{value:.15g}"))


def _is_isolated(code: float, values: Floats, *, is_repeated: bool) -> bool:
    """Whether `code` is far from the other values, relative to their range."""
    others = np.unique(values[np.abs(values - code) > abs(code) / 40])
    if code < -1:  # a survey may use -99 and -77, or -9, -8 and -7
        codes = itertools.takewhile(lambda x: x < 0 and _is_sentinel(x), others)
        others = others[len(list(codes)) :]
    if not len(others):
        return False
    distance = np.abs(others - code).min() / (np.ptp(others) or abs(others[0]) or 1)
    if code == 0:  # a pulse of 0 among pulses from 60 to 90
        return bool(len(others) > 7 and distance > 1)
    # A sign that no other value has, and a repetition, are evidence as well.
    is_distinctive = code < -9 or (len(others) > 4 and (code < -1 or others[0] > 4))
    if code < 0 <= others[0] and is_distinctive:
        return bool(distance > (0 if code < -99 else 0.25 if is_repeated else 2))
    limit = 3 if is_repeated or code < 0 else 6
    if code % 1 and np.isclose(others % 1, code % 1).mean() > 0.5:
        limit = 10  # the price 99.99 beside 4.99 and 19.99
    return bool(abs(code) >= (77 if is_repeated else 99) and distance > limit)
