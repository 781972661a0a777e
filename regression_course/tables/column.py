"""Classify the cells of one column, and convert them to numbers.

A million cells have only a few shapes, such as `9.999,99 €`. Each shape is parsed
once, so the last row is checked as closely as the first.
"""

import dataclasses
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from regression_course.tables.cell_arrays import (
    cast_cells,
    compute_shapes,
    encode_cells,
    find_possible_numbers,
)
from regression_course.tables.findings import Ambiguity, Finding, UnresolvedCell
from regression_course.tables.grid import SAMPLE_SIZE, Floats, Indices, Mask
from regression_course.tables.number_formats import (
    MISSING_IN_NUMBERS,
    NumberFormat,
    parse_format,
)
from regression_course.tables.options import Options
from regression_course.translation import translate

MISSING, WORD, REPLACED = range(3)  # each higher kind is a number format
DITTO_MARKS = ["〃", '-"-', "-„-", "-〃-"]  # they repeat the cell above
# These may do so too, but " is also an inch, and Ditto a name.
POSSIBLE_DITTO = [*'"“”„″', "''", ",,", "dito", "Dito", "ditto", "dto.", "do."]
POSSIBLE_DITTO += ["idem", "Idem", "s.o.", "s. o."]


@dataclasses.dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pa.ChunkedArray
    row_indices: Indices  # in the grid
    shapes: list[str]  # without outer spaces
    shape_indices: NDArray[Any]
    kinds: NDArray[Any]
    all_formats: dict[NumberFormat, int]  # with their kinds
    values: Floats  # 1.250 is 1250 here, and a cell without a number is NaN

    @cached_property
    def formats(self) -> dict[NumberFormat, int]:
        """The formats that occur in these rows."""
        return {f: k for f, k in self.all_formats.items() if (self.kinds == k).any()}

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers outnumber words, by rows or by distinct cells."""
        is_number, is_text = self.kinds > WORD, self.kinds == WORD
        if len({number_format.unit for number_format in self.formats}) > 12:
            return False  # "12 Main Street"
        number_count = np.count_nonzero(is_number)
        if not number_count or number_count > np.count_nonzero(is_text):
            return bool(number_count)
        counts = [len(self.cells.filter(m).unique()) for m in (is_number, is_text)]
        # A fraction is rarely a level, so it decides a tie.
        return counts[0] + bool(self.decimal_marks) > counts[1]

    @property
    def decimal_marks(self) -> set[str]:
        """The marks for which the cells are evidence."""
        return {form.decimal for form in self.formats} - {""}

    @property
    def category_reading(self) -> str:
        types = {self.name: "category"}
        return translate(t"If the cells are labels, pass types={types}.")

    def format_missing_reading(self, cell: str) -> str:
        cells = {self.name: [cell]}
        return translate(t"If it means unknown, pass missing={cells}.")

    def format_ditto_reading(self, cells: list[str]) -> str:
        marks = {self.name: dict.fromkeys(cells, DITTO_MARKS[0])}
        return translate(t"If it repeats the cell above, pass replace={marks}.")

    def build_ambiguity(
        self, rows: Mask, message: str, *readings: str, **fields: object
    ) -> Ambiguity:
        """Fill in `fields`, {name}, and {cell} and {row} for the first of `rows`."""
        cell, row = self.locate_first(rows)
        message = message.format(name=self.name, cell=cell, row=row, **fields)
        return rows, Finding(message, readings)

    def build_unresolved(
        self, values: Any, ambiguities: list[Ambiguity]
    ) -> tuple[pd.Series[Any], list[Finding]]:
        """Return the cells as objects that carry their number or their finding."""
        distinct, indices = self.encode_cells()
        cells = np.empty(len(distinct), object)
        cells[indices] = values
        for rows, finding in reversed(ambiguities):
            cells[indices[rows]] = finding
        for k, reading in enumerate(cells):
            if not isinstance(reading, str) and pd.notna(reading):
                cells[k] = UnresolvedCell(distinct[k].as_py())
                cells[k].reading = reading
        return pd.Series(cells[indices], dtype=object), [f for _, f in ambiguities]

    def encode_cells(self) -> tuple[pa.Array, NDArray[Any]]:
        """Return the cells without outer spaces, and each row's index among them."""
        if any(map(str.isdigit, set("".join(self.shapes)))):
            distinct, indices = encode_cells(self.cells.chunks)
            return pc.utf8_trim_whitespace(distinct), indices
        # Without digits, each shape is its cell. Some are of rows that were left out.
        is_used = np.bincount(self.shape_indices, minlength=len(self.shapes)) > 0
        indices = pc.take(is_used.cumsum(dtype=np.int32) - 1, self.shape_indices)
        return pa.array(self.shapes, pa.string()).filter(is_used), np.asarray(indices)

    def select_rows(self, mask: Mask) -> Self:
        start, count = int(mask.argmax()), np.count_nonzero(mask)
        if count == len(mask):
            return self
        is_contiguous = mask[start : start + count].all()  # a slice needs no copy
        rows = slice(start, start + count) if is_contiguous else mask
        cells = self.cells[rows] if is_contiguous else self.cells.filter(mask)
        return self._replace_rows(rows, cells, self.row_indices[rows])

    def fill_ditto_marks(self) -> Self:
        if not (is_ditto := self.match_shapes(DITTO_MARKS.__contains__)).any():
            return self
        sources = np.maximum.accumulate(np.where(is_ditto, 0, np.arange(len(is_ditto))))
        return self._replace_rows(sources, self.cells.take(sources), self.row_indices)

    def _replace_rows(self, rows: Any, cells: Any, row_indices: Indices) -> Self:
        return dataclasses.replace(
            self,
            cells=cells,
            row_indices=row_indices,
            shape_indices=self.shape_indices[rows],
            kinds=self.kinds[rows],
            values=self.values[rows],
        )

    def match_shapes(self, predicate: Callable[[str], object]) -> Mask:
        matches = np.fromiter(map(predicate, self.shapes), bool)
        if not matches.any():
            return np.zeros(len(self.kinds), bool)
        return np.asarray(matches[self.shape_indices])

    def match_formats(self, predicate: Callable[[NumberFormat], object]) -> Mask:
        mask = np.zeros(len(self.kinds), bool)
        for number_format in filter(predicate, self.formats):
            mask |= self.kinds == self.formats[number_format]
        return mask

    def get_cell(self, index: Any) -> str:
        return str(self.cells[int(index)].as_py()).strip()

    def locate_first(self, rows: Mask) -> tuple[str, int]:
        """The first cell among `rows`, and its row number."""
        index = rows.argmax()
        return self.get_cell(index), int(self.row_indices[index]) + 1

    def apply_decimal_mark(self, mark: str) -> Floats:
        """Return the values, with `mark` as the decimal mark of cells such as 1.250."""
        rows = self.match_formats(lambda form: form.is_ambiguous and mark in form.marks)
        return np.where(rows, self.values / 1000, self.values)


def classify_cells(
    name: str,
    cells: pa.ChunkedArray,
    row_indices: Indices,
    stored_numbers: Floats | None,
    options: Options,
) -> Column:
    known, is_replaced = stored_numbers, np.zeros(len(cells), bool)
    missing = dict.fromkeys(options.get_missing(name), "")
    if replacements := missing | dict(options.replace.get(name, {})):
        keys = pa.array(map(str, replacements), pa.string())
        matches = pc.index_in(pc.utf8_trim_whitespace(cells), keys)
        texts = pa.array(map(str, replacements.values()), pa.string())
        cells = pc.coalesce(texts.take(matches), cells)
        numbers = [np.nan if isinstance(v, str) else v for v in replacements.values()]
        stated = np.array(pa.array(numbers, pa.float64()).take(matches))
        is_replaced = ~np.isnan(stated)
        known = np.where(matches.is_valid(), stated, np.nan if known is None else known)
    plain = known is None and _parse_plain_numbers(cells, options.get_decimal(name))
    shapes, indices, values = plain or _encode_shapes(cells)
    formats = {NumberFormat(): REPLACED + 1}

    def classify_shape(shape: str) -> int:
        if (form := parse_format(shape)) and len(formats) < 1000:
            return formats.setdefault(form, REPLACED + 1 + len(formats))
        return MISSING if shape.strip().lower() in MISSING_IN_NUMBERS else WORD

    kinds = np.array(list(map(classify_shape, shapes)))
    kinds = np.array(pc.take(kinds.astype(np.min_scalar_type(kinds.max())), indices))
    for form, kind in {} if plain else formats.items():
        if (rows := kinds == kind).any():
            chunks = cells.filter(rows).chunks
            values[rows] = np.concatenate([_parse_cells(c, form) for c in chunks])
    if known is not None:  # these numbers are no evidence for a decimal mark
        rows = ~np.isnan(known)
        values[rows], kinds[rows] = known[rows], formats[NumberFormat()]
        kinds[is_replaced] = REPLACED
    shapes = list(map(str.strip, shapes))
    column = Column(name, cells, row_indices, shapes, indices, kinds, formats, values)
    return column.fill_ditto_marks()


def _encode_shapes(cells: pa.ChunkedArray) -> tuple[list[str], NDArray[Any], Floats]:
    """Return the shapes, each row's shape index, and NaN for each value."""
    distinct, indices = encode_cells(map(compute_shapes, cells.chunks))
    return distinct.to_pylist(), indices, np.full(len(cells), np.nan)


def _parse_plain_numbers(
    cells: pa.ChunkedArray, stated: str | None
) -> tuple[list[str], NDArray[Any], Floats] | None:
    """The fast path: like `_encode_shapes`, but with the values.

    It applies to bare numbers with only one reading, among words and missing values.
    """
    if len(cells) < SAMPLE_SIZE:
        return None
    formats = set(filter(None, map(parse_format, cells[:SAMPLE_SIZE].to_pylist())))
    mark = max((form.decimal for form in formats), default="")
    if not formats or mark not in ("", (stated or mark)[:1]):
        return None
    if any(form.suffix or form.marks not in mark for form in formats):
        return None
    values, is_word = np.empty(len(cells)), np.zeros(len(cells), bool)
    word_chunks, start, has_words = [], 0, False
    for chunk in cells.chunks:
        rows = slice(start, start := start + len(chunk))
        # Most chunks have no words, unless the previous one had some.
        if has_words or (numbers := _cast_plain_cells(chunk, mark)) is None:
            is_word[rows] = ~find_possible_numbers(chunk)
            word_chunks.append(chunk.filter(is_word[rows]))
            has_words = len(word_chunks[-1]) > 0
            if (numbers := _cast_plain_cells(chunk, mark, ~is_word[rows])) is None:
                return None
        values[rows] = numbers
    distinct, word_indices = encode_cells(word_chunks)
    if any(map(parse_format, words := distinct.to_pylist())):
        return None
    indices = np.zeros(len(cells), np.min_scalar_type(len(words)))
    indices[is_word] = word_indices + 1
    return [f"9{mark}9", *words], indices, values


def _cast_plain_cells(
    cells: pa.Array, mark: str, rows: Mask | None = None
) -> Floats | None:
    """Return None unless each of `rows` is a bare number with the decimal `mark`."""
    try:
        values = cast_cells(cells, mark, rows)
    except pa.ArrowInvalid:
        return None
    count = len(cells) if rows is None else np.count_nonzero(rows)
    is_valid = np.count_nonzero(np.isfinite(values)) == count
    if not mark:  # leading zeros or 16 digits make a code
        is_valid = pc.starts_with(cells, "0").true_count == np.sum(values == 0)
        is_valid &= not (np.abs(values) >= 1e15).any()
    return values if is_valid else None


def _parse_cells(cells: pa.Array, form: NumberFormat) -> Floats:
    """`cells` all have the format `form`."""
    if form.is_zero:
        return np.zeros(len(cells))
    if form.prefix or form.suffix:
        start, stop = len(form.prefix.encode()), -len(form.suffix.encode()) or 2**30
        cells = pc.binary_slice(cells.cast(pa.binary()), start, stop)
    for mark in form.marks.replace(form.decimal, ""):
        cells = pc.replace_substring(cells, mark, "")
    return cast_cells(cells, form.decimal or ".") * (-1 if form.is_negative else 1)
