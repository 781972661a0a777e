"""Find the rows below the header that are empty, notes, units or repeated names."""

import re

import numpy as np

from regression_course.tables import number_formats as formats
from regression_course.tables.column import WORD, Column
from regression_course.tables.findings import Finding, join_items
from regression_course.tables.grid import Grid, Mask
from regression_course.tables.header import is_unit
from regression_course.tables.options import Options
from regression_course.tables.stacked_tables import find_repeated_headers
from regression_course.translation import translate

_COMMENT = re.compile(
    r"#\s|©|(sources?|quelle|fuente|fonte|notes?|hinweis|anmerkung|stand)\s*:",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"([*†]+|\d\)|[^:]+:)\s+\w|[_=`]{3}|-{4}")


def find_data_rows(
    grid: Grid, columns: list[Column], options: Options
) -> tuple[Mask, list[Finding]]:
    start, row_count = int(columns[0].row_indices[0]), len(columns[0].kinds)
    numeric = [j for j, column in enumerate(columns) if column.is_numeric]
    has_number, has_word = np.zeros((2, row_count), bool)
    for j, column in enumerate(columns):
        has_word |= column.kinds == WORD
        if j in numeric:
            has_number |= column.kinds > WORD
    is_filled, other_rows = has_number.copy(), np.flatnonzero(~has_number)
    for column in columns:
        has_text = np.fromiter(column.shapes, bool)
        is_filled[other_rows] |= has_text[column.shape_indices[other_rows]]
    first = int(has_number.argmax())
    last = row_count - 1 - int(has_number[::-1].argmax())
    is_comment = columns[0].match_shapes(_COMMENT.match)
    headers = find_repeated_headers(grid, columns, has_number, is_filled, options)

    def is_note(i: int) -> bool:
        row = [cell.strip() for cell in grid.get_rows(start + i)[0]]
        filled = [j for j, cell in enumerate(row) if cell]
        words = [j for j in numeric if columns[j].kinds[i] == WORD]
        is_ragged = start + i in grid.ragged_rows
        if has_number[i]:  # "Source: survey, 2024"
            return is_ragged or 0 in numeric or (i >= last and len(filled) <= 2)
        is_header = words and all(row[j] == columns[j].name for j in words)
        is_units = i < first and all(is_unit(row[j]) for j in words or filled)
        if is_comment[i] or is_header or is_units:
            return True
        is_detached = not is_filled[last + 1 : i].all()
        if first < i < last and len(filled) > 1:
            return False
        # A note is set apart, is marked, or is a sentence where no name can stand.
        text = row[filled[0]]
        is_sentence = len(text.split()) > 2 and (is_ragged or filled[0] in numeric)
        is_long = len(grid.ragged_rows.get(start + i, [])) > len(row)
        return is_detached or is_sentence or is_long or bool(_FOOTNOTE.match(text))

    has_word[:first] = is_filled[:first]  # "-" may stand for no unit
    candidates = np.flatnonzero(has_word & ~has_number | is_comment).tolist()
    notes = [i for i in candidates if numeric and start + i + 1 not in options.rows]
    notes = sorted({*headers, *filter(is_note, notes)})
    dropped = [k - 1 - start for k, row in options.rows.items() if row == "drop"]
    is_filled[notes + [i for i in dropped if 0 <= i < row_count]] = False
    if not is_filled.any():
        raise ValueError(translate("There are no rows of data."))
    if start + first + 1 not in options.rows and start:
        _check_first_row(grid, start + first, numeric)
    quotes = join_items([grid.quote_row(start + i) for i in notes])
    findings = [Finding(translate(t"Left out as notes: {quotes}."))] * bool(notes)
    return is_filled, findings + _check_widths(grid, columns, is_filled)


def _check_first_row(grid: Grid, index: int, numeric: list[int]) -> None:
    """Official statistics put column numbers, or the unit 1000, below the names."""
    row, *below = ([cell.strip() for cell in row] for row in grid.get_rows(index, 4))
    cells = [re.sub(r"\W", "", row[j]) for j in numeric]
    lacks_label = bool(below) and len(row[0]) < 2 and all(r[0][1:] for r in below)
    lacks_label &= 0 not in numeric
    is_numbered = len(cells) > 1 and any(
        cells == [str(start + k) for k in range(len(cells))]
        for start in (1, numeric[0] + 1)
    )
    is_marked = lacks_label or len(cells) > 5 or row[-1].startswith("(")
    if (is_numbered and is_marked) or (lacks_label and not row[0] and "1000" in cells):
        quote = grid.quote_row(index)
        message = translate(t"There may be column numbers or units in {quote}.")
        drop, keep = {index + 1: "drop"}, {index + 1: "keep"}
        readings = [
            translate(t"If it is not an observation, pass rows={drop}."),
            translate(t"If it is an observation, pass rows={keep}."),
        ]
        raise ValueError(Finding(message, readings))


def _check_widths(grid: Grid, columns: list[Column], is_data: Mask) -> list[Finding]:
    """Refuse a row whose cells may be in the wrong columns."""
    start, short_rows = int(columns[0].row_indices[0]), []
    for index, cells in grid.ragged_rows.items():
        if not (0 <= index - start < len(is_data) and is_data[index - start]):
            continue
        if len(cells) > len(columns) or not grid.separator.strip(" "):
            row, count, width = index + 1, len(cells), len(columns)
            message = translate(t"Row {row}: {count} cells for {width} columns.")
            new, drop = {row: cells}, {row: "drop"}
            above = grid.ragged_rows.get(index - 1, [])
            header = row - (len(above) == count and not formats.has_number(above))
            readings = [
                translate(
                    t"If a cell is split or absent, correct and pass rows={new}."
                ),
                translate(t"If it is not an observation, pass rows={drop}."),
                translate(t"If the table starts here, pass header={header}."),
            ]
            raise ValueError(Finding(f"{message} {grid.source}", readings))
        short_rows.append(grid.quote_row(index))
    quotes = join_items(short_rows)
    finding = Finding(translate(t"The last cells are missing in {quotes}."))
    return [finding] if short_rows else []
