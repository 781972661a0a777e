"""Run the stages of the reader, and report their findings."""

import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from regression_course.tables import grid as grids
from regression_course.tables.findings import Finding, join_items
from regression_course.tables.grid import Grid
from regression_course.tables.options import Options
from regression_course.threads import map_in_threads
from regression_course.translation import translate

# Every notebook imports this module, and few read a table.
lazy from regression_course.tables import text_file, workbook
lazy from regression_course.tables.column import Column, classify_cells
lazy from regression_course.tables.header import read_header
lazy from regression_course.tables.levels import build_levels
lazy from regression_course.tables.note_rows import find_data_rows
lazy from regression_course.tables.number_checks import build_numbers
lazy from regression_course.tables.numeric_columns import Numbers, parse_columns
lazy from regression_course.tables.summary_rows import find_observations

type Result = tuple[pd.DataFrame, list[Finding]]


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, aligned text or Excel file, and print how it was interpreted.

    An ambiguous row raises a ValueError. An ambiguous column stays text, and raises
    one when it is used as numbers. The message gives the option that resolves it:
    decimal, missing, replace, units, parentheses, types, header, first_row, last_row,
    rows, sheet, separator, quotes or encoding. docs/own-data.md describes them.
    """
    path = Path(path).expanduser().absolute()
    if not path.is_file():
        raise FileNotFoundError(translate(t"There is no file {path}."))
    try:
        grid = _read_grid(path, settings := Options(**options))
        table, findings = _interpret_grid(grid, settings)
    except PermissionError:
        raise PermissionError(
            translate(
                t"Cannot read {path}: it is locked, or you have no read permission. "
                t"If it is open in Excel or another program, close it there and "
                t"try again."
            )
        ) from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    name, (row_count, column_count) = path.name, table.shape
    size = translate(t"{name} has {row_count:,} rows and {column_count} columns.")
    for finding in [Finding(size), Finding(grid.source), *findings]:
        first_line, *advice = str(finding).splitlines()
        text = "\n  ".join([*textwrap.wrap(first_line, 86), *advice])
        encoding = sys.stdout.encoding or "utf-8"  # may lack the table's characters
        print(text.encode(encoding, "backslashreplace").decode(encoding))
    return table


def _read_grid(path: Path, options: Options) -> Grid:
    grids.check_size(byte_count=path.stat().st_size)
    data = path.read_bytes()
    if not re.search(rb"[^\s\xef\xbb\xbf\xff\xfe]", data):  # or a byte order mark
        raise ValueError(translate("The file is empty."))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # zip, or .xls
        grid = workbook.read_workbook(data, options.sheet)
        if options.separator and grid.cells.num_columns == 1:
            lines = "\n".join(grid.cells[0].to_pylist())
            grid = text_file.read_text(lines.encode(), options)
    elif options.sheet is not None:
        raise ValueError(translate("The argument sheet does not apply to a text file."))
    else:
        grid = text_file.read_text(data, options)
    cells, width = grid.cells[: options.last_row], grid.cells.num_columns
    ragged_rows = dict(grid.ragged_rows)
    stored = None if grid.stored_numbers is None else grid.stored_numbers.copy()
    for number, row in options.rows.items():
        if number > (row_count := len(grid.cells)):
            raise ValueError(translate(t"rows names row {number} of {row_count}."))
        if not isinstance(row, str) and number <= len(cells):
            if len(row) != width:
                raise ValueError(translate(t"rows must give {width} cells, not {row}."))
            new_row = grids.build_cells([list(map(str, row))], width)
            cells = pa.concat_tables([cells[: number - 1], new_row, cells[number:]])
            ragged_rows.pop(number - 1, None)
            if stored is not None:
                stored[number - 1] = np.nan
    if width == 1:
        reading = translate(
            "If a character such as ',' separates the cells, pass separator=','."
        )
        raise ValueError(Finding(translate("There is only one column."), [reading]))
    return Grid(cells, grid.source, grid.separator, ragged_rows, stored)


def _interpret_grid(grid: Grid, options: Options) -> Result:
    names, start, findings = read_header(grid, options)
    options.check_column_names(names)
    indices, stored = np.arange(start, len(grid.cells)), grid.stored_numbers

    def classify_column(j: int) -> Column:
        numbers = None if stored is None else stored[start : len(grid.cells), j]
        cells = grid.cells[j][start:]
        return classify_cells(names[j], cells, indices, numbers, options)

    columns = map_in_threads(
        classify_column, range(len(names)), lambda j: grid.cells[j].nbytes
    )
    is_data, notes = find_data_rows(grid, columns, options)
    columns = [column.select_rows(is_data) for column in columns]
    numbers = parse_columns(columns, grid.separator, options)
    is_data, summaries = find_observations(grid, columns, numbers, options)
    if not is_data.all():  # a summary row is no evidence for a format
        columns = [column.select_rows(is_data) for column in columns]
        numbers = parse_columns(columns, grid.separator, options)
    table, column_findings = _build_frame(columns, numbers, options)
    return table, column_findings + findings + notes + summaries


def _build_frame(columns: list[Column], numbers: Numbers, options: Options) -> Result:
    # A marker that stands among numbers is the file's marker for missing values.
    markers = {shape for c in columns if c.name in numbers for shape in c.shapes}

    def build_series(column: Column) -> tuple[pd.Series[Any], str, list[Finding]]:
        if column.name in numbers:
            return build_numbers(column, *numbers[column.name], options)
        series, findings = build_levels(column, markers, column.name in options.types)
        return series, "", findings

    groups: dict[str, list[str]] = defaultdict(list)
    details: dict[str, list[str]] = defaultdict(list)
    findings: list[Finding] = []
    data = {}
    results = map_in_threads(build_series, columns, lambda column: column.cells.nbytes)
    for column, result in zip(columns, results, strict=True):
        name, (series, unit, column_findings) = column.name, result
        if (count := np.count_nonzero(series.isna())) == len(series):
            groups[translate("Left out as empty: {names}.")].append(name)
            continue
        data[name], findings = series, findings + column_findings
        if series.dtype == object:
            groups[translate("Ambiguous: {names}.")].append(name)
        elif name in numbers:
            label = f"{name} ({unit})" if unit else name
            groups[translate("Numbers: {names}.")].append(label)
        else:
            groups[translate("Text: {names}.")].append(name)
        if name in numbers and "," in column.decimal_marks:
            details[translate("With a decimal comma: {names}.")].append(name)
        if count:
            details[translate("Missing values: {names}.")].append(f"{name} ({count:,})")
    overview = [
        Finding(sentence.format(names=join_items(names, 20)))
        for sentence, names in (groups | details).items()
    ]
    return pd.DataFrame(data, copy=False), overview + findings
