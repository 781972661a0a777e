"""The cells of a file as text, before any of them is interpreted."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from regression_course.translation import translate

type Floats = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type Indices = NDArray[np.intp]

SAMPLE_SIZE = 100  # rows in which the separator and the header are detected
MAX_BYTES = 2 * 10**9
MAX_COLUMNS = 5000


@dataclass(frozen=True)
class Grid:
    cells: pa.Table  # row i is row i + 1 of the file
    source: str  # a sentence about the format, for the report
    separator: str = ""  # empty for a workbook
    # The cells of each row that has too many or too few of them, by row index.
    ragged_rows: dict[int, list[str]] = field(default_factory=dict)
    # A workbook's stored numbers by row and column, with NaN for other cells.
    stored_numbers: Floats | None = None

    def get_rows(self, start: int, count: int = 1) -> list[list[str]]:
        columns = [column.to_pylist() for column in self.cells.slice(start, count)]
        return [list(row) for row in zip(*columns, strict=True)]

    def quote_row(self, index: int) -> str:
        cells = self.ragged_rows.get(index) or self.get_rows(index)[0]
        text = " ".join(" ".join(cells).split())
        number, excerpt = index + 1, text[:24] + "…" * (len(text) > 24)
        return translate(t"row {number} ({excerpt})")


def build_cells(rows: Sequence[Sequence[str]], width: int) -> pa.Table:
    """Pad or truncate `rows` to `width` columns."""
    columns = [[row[j] if j < len(row) else "" for row in rows] for j in range(width)]
    return pa.table({str(j): pa.array(c, pa.string()) for j, c in enumerate(columns)})


def check_size(byte_count: int = 0, column_count: int = 0) -> None:
    if byte_count > MAX_BYTES:
        raise ValueError(
            translate(
                t"The table has {byte_count:,} bytes; the limit is {MAX_BYTES:,}."
            )
        )
    if column_count > MAX_COLUMNS:
        raise ValueError(
            translate(
                t"The table has {column_count:,} columns; the limit is {MAX_COLUMNS:,}."
            )
        )
