"""Find the header rows of a grid, and the column names."""

import itertools
import re
import statistics
import unicodedata

from regression_course.tables.findings import Finding, join_items
from regression_course.tables.grid import SAMPLE_SIZE, Grid
from regression_course.tables.number_formats import (
    UNIT,
    find_numeric_columns,
    has_number,
    is_word,
    parse_format,
)
from regression_course.tables.options import Options
from regression_course.translation import translate

type Rows = list[list[str]]


def read_header(grid: Grid, options: Options) -> tuple[list[str], int, list[Finding]]:
    """Return the names, the index of the first row of data, and the findings."""
    indices, start = options.header_rows, 0
    if options.header is None:
        indices, start = _detect_header(grid)
    body_start = max(indices, default=start - 1) + 1
    if (data_start := max(body_start, (options.first_row or 1) - 1)) >= len(grid.cells):
        raise ValueError(translate("There are no rows of data."))
    cells = _join_rows([grid.get_rows(i)[0] for i in indices or [0]])
    if not indices:
        cells = [""] * len(cells)
    elif indices[-1] in grid.ragged_rows:
        cells = _align_header(grid, indices[-1], cells)
    cells[0] = re.sub(r"^#\s+(?!of\b)", "", cells[0])  # a commented header
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(unicodedata.normalize("NFC", cell).split())
        name = name or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    top_rows = enumerate(grid.get_rows(0, body_start))
    titles = join_items(
        [grid.quote_row(i) for i, row in top_rows if any(row) and i not in indices]
    )
    messages = [translate(t"Left out above the table: {titles}.")] if titles else []
    if not indices:
        messages.append(translate("There is no header. header=ROW selects one."))
    return list(names), data_start, list(map(Finding, messages))


def is_unit(cell: str) -> bool:
    return bool(re.fullmatch(rf"(in )?{UNIT}|-|[(\[{{].*[)\]}}]", cell.strip()))


def are_years(cells: list[str]) -> bool:
    return any(cells) and all(re.fullmatch(r"((19|20)\d\d)?", cell) for cell in cells)


def _detect_header(grid: Grid) -> tuple[list[int], int]:
    """Return the indices of the header rows, and of the table's first row."""
    skip_count = 0  # the last line of a leading comment may hold the names
    while [r[0][:1] for r in grid.get_rows(skip_count, 2)] == ["#", "#"]:
        skip_count += 1
    sample: Rows = [*[[]] * skip_count, *grid.get_rows(skip_count, SAMPLE_SIZE)]
    rows = [[cell.strip() for cell in row] for row in sample]
    numeric = find_numeric_columns(rows)
    filled = [sum(map(bool, row)) for row in rows]
    used = [i for i, row in enumerate(rows) if filled[i]]
    used = [i for i in used if not (i in grid.ragged_rows and rows[i][0][:1] == "#")]
    # A name has a letter: "<0.1" is none.
    name_counts = {
        i: sum(
            is_word(rows[i][j]) and any(map(str.isalpha, rows[i][j])) for j in numeric
        )
        for i in used
    }
    data = [i for i in used if not name_counts[i] and has_number(rows[i])]
    if not data:
        return [max(used, key=filled.__getitem__, default=0)], 0
    usual_count = statistics.median_low(filled[i] for i in data)
    # One number above the header, as in "Year;2024", does not start the data.
    starts = (
        i
        for i, following in itertools.pairwise(used)
        if i in data and filled[i] >= usual_count
        if following in data or sum(map(bool, map(parse_format, rows[i]))) > 1
    )
    first = next(starts, data[0])

    def count_measurements(i: int) -> int:
        numbers = [rows[i][j] for j in numeric if parse_format(rows[i][j])]
        return 0 if _are_numeric_names(numbers, []) else len(numbers)

    def score_row(i: int) -> tuple[int, ...]:
        # Below the header, a row of words may be an observation: "S1,absent,absent".
        is_distinct = len(set(rows[i]) - {""}) == filled[i]
        unit_count = sum(map(is_unit, rows[i]))
        is_repeated = i - 1 in used and filled[i - 1] >= filled[i] > len(numeric)
        count = name_counts[i] + filled[i] - count_measurements(i)
        return count, -unit_count, i + 1 in used, not is_repeated, is_distinct, i

    wide = [i for i in used if filled[i] > usual_count / 2 or name_counts[i] > 1]
    if candidates := [i for i in wide if i < first and name_counts[i]]:
        index = max(candidates, key=score_row)
        if count_measurements(index):
            row = grid.quote_row(index)
            message = translate(
                t"The header may be {row}, which has both words and numbers."
            )
            raise _build_error(message, index + 1, 0)
    else:
        index = wide[0]
        first_row, *below = ([row[j] for j in numeric] for row in rows[index:])
        is_indexed = not rows[index][0]
        if len(numeric) < 2 or not _are_numeric_names(first_row, below, is_indexed):
            if _may_be_numeric_names(first_row, below):
                row = grid.quote_row(index)
                message = translate(t"The header may be {row}, whose numbers ascend.")
                raise _build_error(message, index + 1, 0)
            return [], min(index, data[0])
    return _extend_header(grid, rows, index, numeric), index


def _are_numeric_names(cells: list[str], below: Rows, is_indexed: bool = False) -> bool:
    """Whether `cells` are years above other numbers, or pandas' names 0, 1, 2."""
    names = list(filter(None, cells))
    if names == list(map(str, range(len(names)))) and len(names) > 1:
        return is_indexed or all(map(_has_fraction, below))
    return are_years(cells) and 2 * sum(map(are_years, below)) < max(len(below), 1)


def _may_be_numeric_names(cells: list[str], below: Rows) -> bool:
    """Whether `cells` ascend like doses or wavelengths, and unlike the rows below."""
    if len(cells) < 3 or len(below) < 3 or not all(map(str.isdecimal, cells)):
        return False
    steps = {int(right) - int(left) for left, right in itertools.pairwise(cells)}
    is_regular = len(cells) > 3 and len(steps) == 1 and min(steps) >= 5
    return is_regular or (min(steps) > 0 and all(map(_has_fraction, below)))


def _has_fraction(cells: list[str]) -> bool:
    return any(re.search(r"\d[.,]\d", cell) for cell in cells)


def _extend_header(grid: Grid, rows: Rows, index: int, numeric: list[int]) -> list[int]:
    """Add the adjacent row if it names columns that row `index` leaves unnamed."""

    def count_names(*indices: int) -> int:
        return len(set(_join_rows([rows[i] for i in indices])) - {""})

    header, above = rows[index], rows[index - 1] if index else []
    is_group_row = any(above[1:]) and index - 1 not in grid.ragged_rows
    is_merged = any(
        upper == cell != "" for upper, cell in zip(above, header, strict=False)
    )
    if is_group_row and (
        is_merged or count_names(index - 1, index) > count_names(index)
    ):
        return [index - 1, index]
    if index + 2 >= len(rows):
        return [index]
    lower, *below = rows[index + 1 :]
    is_incomplete = count_names(index, index + 1) > count_names(index) + (not header[0])
    lacks_label = bool(header[0]) and not lower[0] and all(row[0] for row in below[:3])
    cells, *numbers = ([row[j] for j in numeric] for row in [lower, *below])
    if not has_number(lower):
        return [index, index + 1] if is_incomplete else [index]
    if (is_incomplete or lacks_label) and _are_numeric_names(cells, numbers):
        return [index, index + 1]
    if is_incomplete and lacks_label:
        row = grid.quote_row(index + 1)
        message = translate(t"The header may continue in {row}.")
        raise _build_error(message, [index + 1, index + 2], index + 1)
    return [index]


def _build_error(message: str, with_row: object, without_row: int) -> ValueError:
    """The last two arguments are the values of `header` for each reading."""
    readings = [
        translate(t"If it holds names, pass header={with_row}."),
        translate(t"If it is an observation, pass header={without_row}."),
    ]
    return ValueError(Finding(message, readings))


def _join_rows(rows: Rows) -> list[str]:
    """Join header rows. An upper cell also applies to the empty cells on its right."""
    *upper_rows, names = rows
    for upper in reversed(upper_rows):
        groups = [next(filter(None, upper[j::-1]), "") for j in range(len(upper))]
        names = [
            f"{group} {name}".strip() if name and name != group else cell or name
            for cell, group, name in zip(upper, groups, names, strict=True)
        ]
    return names


def _align_header(grid: Grid, index: int, cells: list[str]) -> list[str]:
    """Handle a header with more or fewer cells than the rows below it."""
    count, rows = len(grid.ragged_rows[index]), grid.get_rows(index + 1, SAMPLE_SIZE)
    if count < len(cells) and not any("".join(row[count:]).strip() for row in rows):
        return cells
    # R's write.table and a printed data frame have no name for their row labels.
    labels = [row[0] for row in rows if any(row)]
    is_index = all(map(str.isdecimal, labels)) or all(map(is_word, labels))
    is_index &= len(set(labels)) == len(labels) and grid.separator.isspace()
    if is_index and count == len(cells) - 1:
        return ["", *cells[:-1]]
    row, width, corrected = index + 1, len(cells), {index + 1: cells}
    message = translate(t"Row {row}: {count} names for rows of {width} cells.")
    readings = [
        translate(t"If names are missing or split, correct and pass rows={corrected}."),
        translate("If another row is the header, pass header=ROW."),
    ]
    if count == width - 1:
        shifted = {row: ["", *cells[:-1]]}
        readings[:1] = [
            translate(t"If the first column has no name, pass rows={shifted}."),
            translate(t"If the last column has no name, pass rows={corrected}."),
        ]
    raise ValueError(Finding(f"{message} {grid.source}", readings))
