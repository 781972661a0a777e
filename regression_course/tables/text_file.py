"""Split a text file into a grid of cells."""

import csv
import io
import itertools
import re
import statistics
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from bs4.dammit import UnicodeDammit

from regression_course.tables import grid
from regression_course.tables.findings import Finding
from regression_course.tables.number_formats import (
    find_numeric_columns,
    has_number,
    is_word,
)
from regression_course.tables.options import Options
from regression_course.threads import map_in_threads
from regression_course.translation import translate

_SEPARATORS = [";", "\t", "|", ",", "  ", " "]
_OTHER_FORMAT = re.compile(rb'\s*(%PDF|<[?!]|<html|<table|\[?\s*\{\s*"|\{\\rtf)')
_BLOCK_SIZE = 2**21  # characters
_QUOTE_READING = "If quotation marks are ordinary characters, pass quotes=False."


def read_text(data: bytes, options: Options) -> grid.Grid:
    text: str | bytes = data  # ASCII is already the UTF-8 that Arrow reads
    encoding, stated = "ASCII", [options.encoding] if options.encoding else []
    if stated or not data.isascii():
        result = UnicodeDammit(data, stated, user_encodings=["utf-8", "windows-1252"])
        text, encoding = str(result.unicode_markup), str(result.original_encoding)
    head = _encode_block(text[: 2**20], is_first=True)
    lines = head.splitlines()[min(options.header_rows, default=0) :]
    if not lines:
        raise ValueError(translate("There are no rows of data."))
    separator, width = _detect_layout(lines, options)
    grid.check_size(column_count=width)
    delimiter = _normalise_separator(b"", separator)[1]

    def parse_block(span: range) -> tuple[Any, ...]:
        block = _encode_block(text[span.start : span.stop])
        block = _normalise_separator(block, separator)[0]
        quotes = options.quotes and b'"' in block
        return quotes, *_parse_block(block, delimiter, width, quotes)

    blocks: list[pa.Table] = []
    ragged_rows: dict[int, list[str]] = {}
    has_quotes = False
    for quotes, cells, rows in map_in_threads(parse_block, _find_blocks(text), len):
        offset, has_quotes = sum(map(len, blocks)), has_quotes or quotes
        ragged_rows |= {offset + i: row for i, row in rows.items()}
        blocks.append(cells)
    cells = pa.concat_tables(blocks)
    if has_quotes:
        last_line = _encode_block(text[-(2**20) :]).rstrip().rpartition(b"\n")[2]
        _check_quotes(cells, ragged_rows, delimiter, last_line)
    encoding = encoding.upper()
    source = translate(
        t"The encoding is {encoding}, and the separator is {separator!r}."
    )
    return grid.Grid(cells, source, separator, ragged_rows)


def _encode_block(text: str | bytes, *, is_first: bool = False) -> bytes:
    data = text.encode() if isinstance(text, str) else text
    if b"\0" in data or (is_first and _OTHER_FORMAT.match(data)):
        raise ValueError(
            translate("The file is not a table: it has markup or NUL characters.")
        )
    return data


def _detect_layout(lines: list[bytes], options: Options) -> tuple[str, int]:
    """Return the separator and the number of columns."""
    comment_count = len(list(itertools.takewhile(re.compile(b"#").match, lines)))
    sample = b"\n".join(lines[max(comment_count - 1, 0) :][: grid.SAMPLE_SIZE])
    samples = {
        separator: _split_rows(*_normalise_separator(sample, separator), options.quotes)
        for separator in ([options.separator] if options.separator else _SEPARATORS)
    }
    separator = max(samples, key=lambda key: _score_separator(key, samples[key]))
    rows = samples[separator]
    width = _find_usual_width(rows)
    if separator.strip(" "):  # rows may end early where their last cells are empty
        top_rows = list(itertools.takewhile(lambda row: not has_number(row), rows))
        width = max([width, *map(len, top_rows[-1:])])
    return separator, width


def _normalise_separator(data: bytes, separator: str) -> tuple[bytes, str]:
    """Return the text with one character between its cells, and that character."""
    if separator.strip(" "):
        if separator != "\t" and b'"' in data:  # a quote counts only at a cell's start
            data = data.replace(f'{separator} "'.encode(), f'{separator}"'.encode())
        return data, separator
    data = b"\n".join([*map(bytes.strip, data.splitlines()), b""]).replace(b"\t", b"  ")
    data = re.sub(rb"#(?<![^\n]#) +", "#\xa0".encode(), data)  # "#" is not a cell
    while (longer := separator.encode() + b" ") in data:
        data = data.replace(longer, separator.encode())
    return (data, " ") if separator == " " else (data.replace(b"  ", b"\t"), "\t")


def _split_rows(data: bytes, delimiter: str, quotes: bool) -> list[list[str]]:
    file = io.StringIO(data.decode(errors="ignore"), newline="")
    rows: list[list[str]] = []
    try:
        rows.extend(
            csv.reader(file, delimiter=delimiter, quotechar='"' * quotes or None)
        )
    except csv.Error:  # a cell exceeds csv.field_size_limit()
        return rows or [[""]]
    return rows


def _find_usual_width(rows: list[list[str]]) -> int:
    rows = list(filter(has_number, rows)) or rows
    return max(statistics.multimode(len(row) for row in rows if row), default=1)


def _score_separator(separator: str, rows: list[list[str]]) -> tuple[float, ...]:
    """The right separator gives several columns, some numeric, under their names."""
    width = _find_usual_width(rows)
    full_rows = [row for row in rows if len(row) == width]
    if width < 2 or 4 * sum(len(row) > 1 for row in rows) <= sum(map(any, rows)):
        return (False,)
    numeric = find_numeric_columns(full_rows)
    has_header = any(
        all(map(is_word, cells)) and not all(cell[0].isdigit() for cell in cells)
        for cells in (
            [row[j] for j in numeric[-2:]] for row in rows if len(row) >= width
        )
    )
    # "1,5 2,5" split at commas has the cell "5 2".
    splits_numbers = any(
        re.fullmatch(r"\d+ +-?\d{1,2}", cell) for row in full_rows for cell in row
    )
    # Spaces and tabs may be padding, so they compete by the number of full rows.
    row_count = sum(map(has_number, full_rows)) * (1.2 if separator == "\t" else 1)
    score = np.inf if separator.strip() else row_count
    return True, bool(numeric), has_header, has_header or not splits_numbers, score


def _find_blocks(text: Any) -> list[range]:
    """Divide the text into blocks of lines, which are encoded and parsed in parallel.

    A block with ragged rows is parsed twice, so the titles and notes get small blocks.
    """
    newline, quote = '\n"' if isinstance(text, str) else b'\n"'
    positions = [4096, *range(_BLOCK_SIZE, len(text), _BLOCK_SIZE), len(text) - 4096]
    bounds = {text.find(newline, k) + 1 for k in positions if k >= 4096}
    if (first := text.find(quote)) >= 0:  # a quoted cell may have several lines
        last = text.rfind(quote)
        # The rows up to the second bound after it show whether the last one is closed.
        following = sorted(bound for bound in bounds if bound > last)[1:]
        bounds = {bound for bound in bounds if bound <= first} | {*following}
    return [
        range(*pair) for pair in itertools.pairwise(sorted({0, *bounds, len(text)}))
    ]


def _parse_block(
    data: bytes, delimiter: str, width: int, quotes: bool
) -> tuple[pa.Table, dict[int, list[str]]]:
    names = list(map(str, range(width)))
    skipped: dict[int, list[str]] = {}

    def skip_row(row: Any) -> str:
        skipped[row.number - 1] = _split_rows(row.text.encode(), delimiter, quotes)[0]
        return "skip"

    def read_csv(handler: Any) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.py_buffer(data),
            # With threads, Arrow does not give the number of an invalid row.
            pyarrow.csv.ReadOptions(
                use_threads=not handler, block_size=2**22, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if quotes else False,
                newlines_in_values=quotes,
                ignore_empty_lines=False,
                invalid_row_handler=handler,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )

    try:
        return read_csv(None), {}
    except pa.ArrowInvalid:
        try:
            full_rows = read_csv(skip_row)
        except pa.ArrowInvalid:
            finding = Finding(
                translate("A row has no end within 4 MB."), [translate(_QUOTE_READING)]
            )
            raise ValueError(str(finding)) from None
    count, ranks = len(full_rows), np.arange(len(skipped))
    order = np.insert(
        np.arange(count), np.fromiter(skipped, int) - ranks, count + ranks
    )
    padded_rows = grid.build_cells(list(skipped.values()), width)
    return pa.concat_tables([full_rows, padded_rows]).take(order), {
        index: row
        for index, row in skipped.items()
        if len(row) < width or "".join(row[width:]).strip()
    }


def _check_quotes(
    cells: pa.Table, ragged_rows: dict[int, list[str]], delimiter: str, last_line: bytes
) -> None:
    """An unclosed quotation mark puts the cells after it into one cell."""
    mark = re.escape(delimiter)
    full_row = rf"[\r\n](?:[^\r\n]*{mark}){{{min(cells.num_columns - 1, 20)}}}"
    number = rf"[\r\n].*(\d{mark}|{mark}-?\d)"
    # Two ditto marks, one below the other, enclose a row's end and the next's start.
    ditto_pair = rf"(?s)^({mark}.*[\r\n](.*{mark})?|[\r\n].*{mark})$"
    indices = [i for i, row in ragged_rows.items() if row[-1].startswith(delimiter)]
    if cells[-1][-1].as_py() in ("\n", "\r\n"):  # the mark is the last character
        indices.append(len(cells) - 1)
    is_open = last_line.count(b'"') % 2 and not last_line.endswith(b'"')
    if is_open and delimiter in ragged_rows.get(len(cells) - 1, [""])[-1]:
        indices.append(len(cells) - 1)
    for column in cells:
        text = b"".join(chunk.buffers()[2] for chunk in column.chunks)
        if b"\n" in text or b"\r" in text:
            has_row, has_digits, is_ditto = (
                np.asarray(pc.match_substring_regex(column, pattern))
                for pattern in (full_row, number, ditto_pair)
            )
            indices += np.flatnonzero(has_row & has_digits | is_ditto)[:1].tolist()
    if indices:
        row = min(indices) + 1
        message = translate(
            t"Row {row}: an unclosed quotation mark would hide the cells after it."
        )
        raise ValueError(Finding(message, [translate(_QUOTE_READING)]))
