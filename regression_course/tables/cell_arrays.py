"""Operations on the bytes of a chunk of cells, for which Arrow has no fast kernel."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from regression_course.tables.grid import Floats, Mask


def encode_cells(chunks: Iterable[pa.Array]) -> tuple[pa.Array, NDArray[np.int32]]:
    """Return the distinct cells, and for each row the index of its cell."""
    encoded = pa.chunked_array(chunks, pa.string()).dictionary_encode().combine_chunks()
    return encoded.dictionary, np.asarray(encoded.indices)


def compute_shapes(cells: pa.Array) -> pa.Array:
    """Replace each digit with 9, except a leading 0 and the exponent of m2 or m3."""
    offsets, text = _get_buffers(cells)
    if not (is_digit := text - np.uint8(ord("0")) < 10).any():
        return cells
    is_first = np.append(True, ~is_digit)
    is_exponent = np.append(False, text == ord("m"))
    starts = offsets.astype(np.intp)
    is_first[starts], is_exponent[starts] = True, False
    is_digit &= ~(is_first[:-1] & (text == ord("0")) | is_exponent[:-1])
    return _build_array(offsets, np.maximum(text, is_digit * np.uint8(ord("9"))))


def find_possible_numbers(cells: pa.Array) -> Mask:
    """Which cells start with a digit, a sign or a mark, and end with a digit."""
    offsets, text = _get_buffers(cells)
    text = np.append(text, np.uint8(0))  # the last cell may be empty
    first, last = text.take(offsets[:-1]), text.take(offsets[1:] - 1)
    is_possible = (first >= ord("+")) & (last >= ord("0")) & (np.diff(offsets) > 0)
    return np.asarray(is_possible & (np.maximum(first, last) <= ord("9")))


def cast_cells(cells: pa.Array, decimal: str, rows: Mask | None = None) -> Floats:
    """Return NaN outside `rows`. Without a `decimal` mark, the cells are integers.

    Raise ArrowInvalid if a cell has a word, a unit or another mark.
    """
    offsets, text = _get_buffers(cells)
    if decimal == ",":  # swap commas and points, whose bytes differ in the bit 2
        text = text ^ ((text | 2) == ord(".")) * np.uint8(2)
    cells = _build_array(offsets, text, rows)
    return np.asarray(cells.cast(pa.float64() if decimal else pa.int64()), float)


def _get_buffers(cells: pa.Array) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Cell i is text[offsets[i] : offsets[i + 1]]."""
    _, offsets, text = cells.buffers()
    offsets = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return offsets, np.frombuffer(text, np.uint8)


def _build_array(offsets: Any, text: Any, is_valid: Mask | None = None) -> pa.Array:
    validity = None if is_valid is None else pa.array(is_valid).buffers()[1]
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)
