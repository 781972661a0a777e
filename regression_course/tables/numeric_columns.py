"""Find the numeric columns, and parse each with the decimal mark in evidence."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from regression_course.tables.column import Column
from regression_course.tables.findings import Ambiguity, Finding
from regression_course.tables.grid import SAMPLE_SIZE, Floats, Mask
from regression_course.tables.number_formats import CURRENCY, parse_format
from regression_course.tables.options import Options
from regression_course.translation import translate

type Numbers = dict[str, tuple[Floats, Ambiguity | None]]  # by column name

_YEAR, _MONTH = r"(19|20)\d\d", r"(0[1-9]|1[0-2])"
_DATE = rf"{_YEAR}{_MONTH}([0-3]\d)?|({_MONTH}|[1-9])\.{_YEAR}|{_YEAR}\.{_MONTH}"
_CODE_NAME = r"\b(id|plz|zip)$|(post|postal|zip) ?(code|leitzahl)|nummer$"
_YEAR_NAME = r"(?i)year|jahr|jaar|built|\b(yr|année|año|ann?o|rok|år|год)\b"
_DATE_NAME = r"month|monat|mois|mes|mese|maand|date|datum|fecha"


def parse_columns(columns: list[Column], separator: str, options: Options) -> Numbers:
    def holds_numbers(column: Column) -> bool:
        if column.name in options.types:
            return options.types[column.name] == "number"
        return column.is_numeric and not _is_code(column)

    def parse_values(column: Column) -> tuple[str, tuple[Floats, Ambiguity | None]]:
        values, ambiguity = _parse_column(column, voters, votes, separator, options)
        for cell in options.get_missing(column.name):  # -999 also matches -999.00
            if re.fullmatch(r"-?[0-9]+([.,][0-9]{1,2})?", cell):
                code = float(cell.replace(",", "."))
                values = np.where(values == code, np.nan, values)
        if options.parentheses == "ignore":
            rows = column.match_formats(lambda form: "(" in form.prefix)
            values = np.where(rows, -values, values)
        return column.name, (values, ambiguity)

    columns = list(filter(holds_numbers, columns))
    voters = [column for column in columns if not options.get_decimal(column.name)]
    votes = Counter(mark for column in voters for mark in column.decimal_marks)
    return dict(map(parse_values, columns))


def _is_code(column: Column) -> bool:
    """Whether the digits are not a quantity: postcodes, identifiers and dates."""
    name = re.sub(r"_|(?<=[a-z])(?=I[Dd]$)", " ", column.name).lower()
    date = _DATE + r"|\d{5,8}" * bool(re.search(r"\bdate\b|datum", name))
    head = column.cells[:SAMPLE_SIZE].to_pylist()
    if any(re.match(r"\s*0\d", cell) for cell in head):
        date += rf"|[0-3]\d\.{_MONTH}"  # 01.02 is a date, but 11.02 alone a number
    if re.fullmatch(_DATE_NAME, name):  # 1.24 for January 2024, or 24.01
        date += rf"|({_MONTH}|[1-9])\.\d\d|\d\d?\.{_MONTH}"
    pattern = rf"^\s*({date}|\D*)\s*$"
    if all(re.match(pattern, cell) for cell in head) and (
        pc.all(pc.match_substring_regex(column.cells, pattern)).as_py()
    ):
        return True
    if any(form.marks or form.unit for form in column.formats):
        return False
    shapes = list(filter(str.isdecimal, column.shapes))
    padded = [len(shape) for shape in shapes if re.match(r"0\d", shape)]
    return bool(
        re.search(_CODE_NAME, name)
        or (padded and (max(padded) > 3 or len(set(map(len, shapes))) == 1))
        or any(len(shape) > 15 for shape in shapes)
    )


def _parse_column(
    column: Column,
    columns: list[Column],
    votes: Counter[str],
    separator: str,
    options: Options,
) -> tuple[Floats, Ambiguity | None]:
    """`votes` counts the `columns` that have evidence for each decimal mark."""
    own_marks, stated = column.decimal_marks, options.get_decimal(column.name)
    is_unclear = column.match_formats(lambda form: form.is_ambiguous)
    if not own_marks and not is_unclear.any():
        return column.values, None
    # In a conflict between columns, the separator decides, or else the majority.
    accepted = {mark for mark in votes if votes[mark] > votes.total() / 2}
    if separator == "," and ("." in votes or not votes):
        accepted = {"."}
    accepted = set(stated) if stated else accepted
    decimal = (stated or min(own_marks or accepted or {"."}))[0]
    values = column.apply_decimal_mark(decimal) if is_unclear.any() else column.values
    if own_marks - accepted or (len(own_marks) > 1 and not stated):
        mark = min(own_marks - accepted or own_marks)
        opposite = "," if mark == "." else "."
        witness = next(
            (c for c in [column, *columns] if opposite in c.decimal_marks), column
        )
        name, (cell, row) = column.name, _locate_evidence(column, mark)
        if stated:
            message = translate(
                t"Column {name!r}: the decimal mark of {cell!r} in row {row} conflicts "
                t"with decimal={stated!r}."
            )
        else:
            other_cell, other_row = _locate_evidence(witness, opposite)
            message = translate(
                t"Column {name!r}: the decimal mark of {cell!r} in row {row} conflicts "
                t"with that of {other_cell!r} in row {other_row}."
            )
        rows = is_unclear | column.match_formats(lambda form: form.decimal)
        marks = [opposite + mark] if is_unclear.any() else []
        marks += [mark + opposite] if len(own_marks) > 1 else [mark]
        readings = [_format_decimal_reading(name, k) for k in marks]
        return values, (rows, Finding(message, [*readings, column.category_reading]))
    if stated or own_marks:
        return values, None
    # Only cells such as 1.250 have a mark. Other columns decide, unless these cells
    # contradict them.
    suggests_thousands = _suggests_thousands(column, values, is_unclear, columns)
    if any(decimal in form.marks for form in column.formats):
        is_supported = not (suggests_thousands or _suggests_years(column))
    else:
        has_prefix = any(re.search(CURRENCY, form.prefix) for form in column.formats)
        is_supported = bool(suggests_thousands or votes or has_prefix)  # "$1,799"
    if accepted and is_supported and (len(votes) < 2 or separator == ","):
        return values, None
    readings = []
    for mark in ".,":
        number = column.apply_decimal_mark(mark)[is_unclear.argmax()]
        argument = {column.name: mark} if votes or options.decimal else mark
        readings.append(
            translate(t"If it means {number:g}, pass decimal={argument!r}.")
        )
    message = translate(
        "Column {name!r}: {cell!r} in row {row} has a decimal mark or a thousands "
        "separator."
    )
    return values, column.build_ambiguity(is_unclear, message, *readings)


def _format_decimal_reading(name: str, marks: str) -> str:
    """`marks` is the usual decimal mark, optionally followed by the other one."""
    argument, mark, other = {name: marks}, marks[0], marks[1:]
    if not other:
        return translate(t"If the decimal mark is {mark!r}, pass decimal={argument!r}.")
    return translate(
        t"If the decimal mark is {mark!r}, and {other!r} only where it must be, "
        t"pass decimal={argument!r}."
    )


def _suggests_thousands(
    column: Column, values: Floats, is_unclear: Mask, columns: list[Column]
) -> bool:
    """Whether 1.250 stands beside 980 or 8 (not 8.000), or beside 2.400 and 3.150."""
    whole_numbers = np.abs(values[~is_unclear & ~np.isnan(values)])
    cells = column.cells.filter(is_unclear)
    ends_in_zero = np.asarray(pc.match_substring_regex(cells, r"[.,]\d\d0"))
    # Padding explains the zeros, unless the file's fractions have other lengths.
    samples = [c.cells[:SAMPLE_SIZE].to_pylist() for c in columns if c.decimal_marks]
    is_padded = not samples or any(
        re.search(r"[.,]\d{3}\s*$", cell) for sample in samples for cell in sample
    )
    return bool(
        (whole_numbers >= 20).any()
        or (whole_numbers.any() and ends_in_zero.any())
        or (any(form.unit for form in column.formats) and ends_in_zero.all())
        or (len(cells) > 2 and ends_in_zero.mean() >= 0.75 and not is_padded)
    )


def _suggests_years(column: Column) -> bool:
    """Whether 1,979 stands under a name such as Baujahr, or among recent years."""
    years = column.values[~np.isnan(column.values)]
    if re.search(_YEAR_NAME, column.name):
        return bool(years.min() >= 1000 and years.max() <= 2100)
    is_price = (years % 10 == 9).all() or any(form.unit for form in column.formats)
    is_recent = years.min() >= 1900 and years.max() <= 2040
    return bool(is_recent and not is_price and len(np.unique(years)) > 2)


def _locate_evidence(column: Column, mark: str) -> tuple[str, int]:
    """On the fast path, whole numbers have the format of the fractions. Skip them."""
    rows = column.match_formats(lambda form: form.decimal == mark)
    for index in np.flatnonzero(rows)[:-1][:SAMPLE_SIZE]:
        if (form := parse_format(column.get_cell(index))) and form.decimal:
            break
        rows[index] = False
    return column.locate_first(rows)
