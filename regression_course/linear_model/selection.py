"""Select and validate the columns of a model."""

import difflib
from collections.abc import Collection, Sequence
from typing import Any, SupportsFloat

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regression_course.translation import translate

type Floats = NDArray[np.float64]


def select_model_columns(
    table: pd.DataFrame, target: str, features: Sequence[str]
) -> pd.DataFrame:
    """Return the target, followed by the features."""
    names = [target, *([features] if isinstance(features, str) else features)]
    if len(names) == 1:
        raise ValueError(
            translate(t"features is empty. Name at least one to predict {target!r}.")
        )
    if duplicates := {name for name in names if names.count(name) > 1}:
        name = duplicates.pop()
        raise ValueError(translate(t"{name!r} is named twice in the model."))
    data = select_columns(table, names)
    convert_to_floats(data[target])
    return data


def select_columns(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Return the named columns, with objects that stand for numbers as floats."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            translate(t"table must be a data frame with the columns {names}.")
        )
    known = {str(column).lower(): column for column in table.columns}
    for name in names:
        if name not in table.columns:
            matches = difflib.get_close_matches(str(name).lower(), known, 1, 0.5)
            columns = quote_names(table.columns)
            sentences = [
                translate(t"There is no column {name!r}."),
                *(
                    translate(t"Did you mean {match!r}?")
                    for match in map(known.get, matches)
                ),
                translate(t"The columns are {columns}."),
            ]
            raise ValueError(" ".join(sentences))
        if list(table.columns).count(name) > 1:
            raise ValueError(
                translate(t"Several columns are named {name!r}. Rename them.")
            )
    data = table[names]
    for name in data.columns[data.dtypes == "object"]:
        cells = data[name].dropna().tolist()
        # An ambiguous cell from read_table raises its ValueError in float().
        numbers = [float(cell) for cell in cells if isinstance(cell, SupportsFloat)]
        if len(numbers) == len(cells):
            values = np.full(len(data), np.nan)
            values[data[name].notna()] = numbers
            data[name] = values
    return data


def convert_to_floats(column: pd.Series[Any]) -> Floats:
    name = column.name
    if not pd.api.types.is_numeric_dtype(column) and column.notna().any():
        cells = column.dropna().astype(str)
        words = cells[pd.to_numeric(cells, errors="coerce").isna()]
        index, cell = next((words if len(words) else cells).items())
        raise ValueError(
            translate(
                t"Column {name!r} must hold numbers, but holds the text {cell!r} "
                t"at index {index}."
            )
        )
    values = column.to_numpy(float, na_value=np.nan)
    if np.isinf(values).any():
        index = column.index[np.isinf(values)][0]
        raise ValueError(translate(t"Column {name!r} is infinite at index {index}."))
    return values


def quote_names(names: Collection[Any]) -> str:
    return ", ".join([*map(repr, list(names)[:20]), *["…"] * (len(names) > 20)])
