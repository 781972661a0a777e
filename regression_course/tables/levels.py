"""Turn a column of text into levels, with one spelling for each."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression_course.tables.cell_arrays import encode_cells
from regression_course.tables.column import POSSIBLE_DITTO, Column
from regression_course.tables.findings import Ambiguity, Finding, join_items
from regression_course.tables.grid import Mask
from regression_course.tables.number_formats import MISSING_IN_TEXT
from regression_course.translation import translate

# In a symbol, letter case may or may not matter: Co and CO, AAA and Aaa.
_SYMBOL = re.compile(r"(?i)(?!(ja|no|ok|s[ií])$)(..?|((\w)\4+)+)")
# Letter case distinguishes the genotypes AA, Aa and aa.
_GENOTYPE = "^(aa|bb|cc|dd|ee|pp|rr|ss|tt|ww|yy)+$"
_REGION = r"(?i)^(europ[ae]|asia|asien?|emea|apac|latam)$"


def build_levels(
    column: Column, file_markers: set[str], is_verbatim: bool
) -> tuple[pd.Series[Any], list[Finding]]:
    """`file_markers` are cells of the numeric columns, such as null."""
    cells, indices = column.encode_cells()
    if is_verbatim:
        levels = pc.if_else(pc.equal(cells, ""), None, cells)
        return pd.Series(levels.take(indices), dtype="str").astype("category"), []
    levels = _merge_spellings(cells, np.bincount(indices, minlength=len(cells)))
    is_changed = pc.not_equal(cells, levels.fill_null(""))
    changes = dict(
        zip(*(a.filter(is_changed).to_pylist() for a in (cells, levels)), strict=True)
    )
    series = pd.Series(levels.cast(pa.large_string()).take(indices), dtype="str")
    if ambiguities := list(
        _check_levels(column, cells, indices, changes, file_markers)
    ):
        return column.build_unresolved(series, ambiguities)
    name = column.name
    pairs = join_items([f"{old!r} → {new or np.nan!r}" for old, new in changes.items()])
    finding = Finding(translate(t"Replaced in column {name!r}: {pairs}."))
    return series, [finding] if pairs else []


def _merge_spellings(cells: pa.Array, counts: Any) -> pa.Array:
    """Return the most frequent spelling of each cell, or null if it is missing."""
    keys = pc.utf8_normalize(pc.utf8_lower(cells), "NFKD")
    signs = {"-", "--"} if pc.any(pc.equal(cells, "+")).as_py() else set()
    is_missing = np.array(pc.is_in(keys, pa.array(MISSING_IN_TEXT - signs)))
    # Na is sodium. NA is a region beside EU or APAC, but not beside M and F.
    others = cells.filter(~is_missing)
    lengths = np.asarray(pc.utf8_length(others))
    are_codes = 2 in lengths and lengths.max() < 6 and np.all(pc.utf8_is_upper(others))
    is_missing &= ~np.array(pc.is_in(cells, pa.array(["Na", "NA"][: 1 + are_codes])))
    is_genotype = pc.match_substring_regex(keys, _GENOTYPE)
    if pc.any(pc.ends_with(keys, ".")).as_py():  # the pattern is slow to compile
        keys = pc.replace_substring_regex(keys, r"(\pL{3})\.$", r"\1")
    groups = encode_cells([pc.if_else(is_genotype, cells, keys)])[1]
    order = np.argsort(-counts, kind="stable")
    most_frequent = order[np.unique(groups[order], return_index=True)[1]]
    return cells.take(pa.array(most_frequent[groups], mask=is_missing))


def _check_levels(
    column: Column,
    cells: pa.Array,
    indices: Any,
    changes: dict[str, str | None],
    file_markers: set[str],
) -> Iterator[Ambiguity]:
    """Find doubtful `changes` and ditto marks. Row i holds cells[indices[i]]."""

    def find_rows(texts: Iterable[str]) -> Mask:
        return np.asarray(pc.is_in(cells, pa.array(texts)).take(indices))

    if symbols := {
        cell: level
        for cell, level in changes.items()
        if level
        if _SYMBOL.fullmatch(cell)
        or re.search(r"\b[a-z][A-Z]\w?\b", f"{cell} {level}")  # mWh and MWh
    }:
        rows = find_rows(symbols)
        levels, types = {column.name: symbols}, {column.name: "category"}
        yield column.build_ambiguity(
            rows,
            translate(
                "Column {name!r}: {cell!r} in row {row} differs from {level!r} in case."
            ),
            translate(t"If they are one level, pass replace={levels}."),
            translate(t"If they are different levels, pass types={types}."),
            level=symbols[column.get_cell(rows.argmax())],
        )
    # NA beside Europe may be North America, and null is a word in several languages.
    words = {"null", "Null", "Nan"}
    if "NA" in changes and pc.any(pc.match_substring_regex(cells, _REGION)).as_py():
        words.add("NA")
    for word in sorted(words & changes.keys() - file_markers):
        yield column.build_ambiguity(
            find_rows([word]),
            translate(
                "Column {name!r}: {cell!r} in row {row} is a level or a missing value."
            ),
            column.format_missing_reading(word),
            column.category_reading,
        )
    dittos = cells.filter(pc.is_in(cells, pa.array(POSSIBLE_DITTO))).to_pylist()
    if dittos and not (rows := find_rows(dittos))[0]:
        yield column.build_ambiguity(
            rows,
            translate("Column {name!r}: {cell!r} in row {row} may be a ditto mark."),
            column.format_ditto_reading(dittos),
            column.category_reading,
        )
