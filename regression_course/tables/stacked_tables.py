"""Find the headers and titles between the rows of data."""

import functools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_course.tables.column import MISSING, WORD, Column
from regression_course.tables.findings import Finding
from regression_course.tables.grid import Grid, Mask
from regression_course.tables.header import are_years
from regression_course.tables.options import Options
from regression_course.translation import translate


def find_repeated_headers(
    grid: Grid,
    columns: list[Column],
    has_number: Mask,
    is_filled: Mask,
    options: Options,
) -> list[int]:
    """Return the repeated headers inside the table. Raise if a second table starts."""
    labels, number_rows = columns[0], np.flatnonzero(has_number)
    start = int(labels.row_indices[0])
    names = {j: column.name for j, column in enumerate(columns) if column.is_numeric}
    years = [j for j, name in names.items() if are_years([name])]
    if len(number_rows) < 2:
        return []
    is_candidate = is_filled & ~has_number
    if len(years) > 1:  # such a header has numbers; its position or label reveals it
        is_candidate[1:] |= has_number[1:] & ~has_number[:-1]
        is_candidate |= np.asarray(pc.equal(labels.cells, labels.name))
        is_candidate |= has_number & (labels.kinds == MISSING)

    @functools.cache
    def count_label(cell: pa.Scalar) -> int:
        return int(pc.sum(pc.equal(labels.cells, cell)).as_py())

    def is_title(i: int) -> bool:
        """Whether a lone first cell follows an empty row, or restarts the labels."""
        if labels.get_cell(i)[:1] in "#" or has_number[i + 1 : i + 3].sum() < 2:
            return False
        top, below = (
            [*map(labels.get_cell, r)] for r in (number_rows[:2], [i + 1, i + 2])
        )
        is_restart = top == below and top[0] != top[1]
        # In a panel, the label of an observation without values occurs again.
        return (
            (is_restart or not is_filled[i - 1])
            and not any(column.get_cell(i) for column in columns[1:])
            and count_label(labels.cells[i]) == 1
        )

    repeated: list[int] = []
    # From the first row between two tables to the last, and whether the names repeat.
    boundaries: dict[int, tuple[int, bool]] = {}
    for i in np.flatnonzero(is_candidate).tolist():
        position = int(number_rows.searchsorted(i))
        if not 0 < position < len(number_rows) or start + i + 1 in options.rows:
            continue
        words = {
            j: columns[j].get_cell(i)
            for j in (years if has_number[i] else names)
            if has_number[i] or columns[j].kinds[i] == WORD
        }
        top, distinct = int(number_rows[position - 1]) + 1, set(words.values())
        is_separated = top < i and not labels.get_cell(i - 1).startswith("#")
        is_repeated = words.items() <= names.items()
        if has_number[i] and not (len(distinct) > 1 and are_years(list(distinct))):
            continue
        if not words:
            is_start = is_title(i)
        elif is_repeated:
            is_start = is_separated
            repeated.append(i)
        else:
            is_named = distinct & {*names.values()} or labels.get_cell(i) == labels.name
            # A censored value such as <0.1 is no name.
            name_count = sum(word[0].isalpha() for word in distinct)
            is_start = has_number[i] or name_count + is_separated + bool(is_named) > 2
        if is_start:
            boundaries[top] = i, is_repeated
    if not boundaries:
        return repeated
    top, (i, is_continued) = next(iter(boundaries.items()))
    last_row, row = start + top, start + i + 1
    option, number = ("first_row", row + 1) if is_continued else ("header", row)
    between = (k for top, (i, _) in boundaries.items() for k in range(top, i + 1))
    drop = {start + k + 1: "drop" for k in between if is_filled[k]}
    keep = {row: "keep"}
    readings = [
        translate(t"If you need the upper table, pass last_row={last_row}."),
        translate(t"If you need the lower table, pass {option}={number}."),
        translate(t"If the tables form one table, pass rows={drop}."),
        translate(t"If it is an observation, pass rows={keep}."),
    ]
    message = translate(t"Row {row}: a second table seems to start here.")
    raise ValueError(Finding(message, readings))
