"""The arguments of `read_table`. docs/own-data.md describes each one."""

import encodings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from regression_course.translation import translate


@dataclass(frozen=True, kw_only=True)
class Options:
    encoding: str | None = None
    separator: str | None = None
    quotes: bool = True
    sheet: str | None = None
    header: int | Sequence[int] | None = None
    first_row: int | None = None
    last_row: int | None = None
    rows: Mapping[int, str | Sequence[str]] = field(default_factory=dict)
    decimal: str | Mapping[str, str] | None = None
    missing: Collection[Any] | Mapping[str, Collection[Any]] = ()
    replace: Mapping[str, Mapping[str, str | float]] = field(default_factory=dict)
    units: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    parentheses: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, (is_valid, examples) in _RULES.items():
            value = getattr(self, name)
            if value is not getattr(Options, name, ...) and not is_valid(value):
                raise ValueError(
                    translate(t"{name} must be like {examples}, not {value!r}.")
                )

    @property
    def header_rows(self) -> list[int]:
        """The indices of the stated header rows."""
        return [number - 1 for number in _as_list(self.header) if number]

    def get_decimal(self, name: str) -> str | None:
        decimal = self.decimal
        return decimal.get(name) if isinstance(decimal, Mapping) else decimal

    def get_missing(self, name: str) -> list[str]:
        cells = self.missing
        cells = cells.get(name, []) if isinstance(cells, Mapping) else cells
        return [str(cell) for cell in _as_list(cells)]

    def check_column_names(self, names: list[str]) -> None:
        for option in "decimal", "missing", "replace", "units", "types":
            value = getattr(self, option)
            if isinstance(value, Mapping) and (unknown := value.keys() - names):
                raise ValueError(
                    translate(t"{option} names {unknown}. The columns are {names}.")
                )


def _as_list(value: Any) -> list[Any]:
    is_collection = isinstance(value, Collection) and not isinstance(value, str)
    return list(value) if is_collection else [value]


def _is_row_number(value: Any) -> bool:
    return isinstance(value, Integral) and int(value) > 0


def _has_values(mapping: Any, allowed: Any) -> bool:
    """Whether `mapping` is one, and its values are of a type or in a list."""
    return isinstance(mapping, Mapping) and all(
        value in allowed if isinstance(allowed, list) else isinstance(value, allowed)
        for value in mapping.values()
    )


def _has_inner_values(mapping: Any, allowed: Any) -> bool:
    return _has_values(mapping, Mapping) and all(
        _has_values(inner, allowed) for inner in mapping.values()
    )


_MARKS = [".", ",", ".,", ",."]
# For each option, its check and examples of valid values.
_RULES: dict[str, tuple[Any, str]] = {
    "encoding": (lambda v: encodings.search_function(str(v)), "'mac_roman'"),
    "separator": (lambda v: v in ["  ", *map(chr, range(1, 128))], "';'"),
    "header": (lambda v: v == 0 or all(map(_is_row_number, _as_list(v))), "3, [3, 4]"),
    "first_row": (_is_row_number, "20"),
    "last_row": (_is_row_number, "40"),
    "rows": (
        lambda v: (
            _has_values(v, str | list)
            and all(map(_is_row_number, v))
            and {x for x in v.values() if isinstance(x, str)} <= {"keep", "drop"}
        ),
        "{7: 'drop', 8: 'keep', 9: ['4', '6']}",
    ),
    "decimal": (lambda v: v in _MARKS or _has_values(v, _MARKS), "'.', {'x': ','}"),
    "replace": (lambda v: _has_inner_values(v, str | Real), "{'x': {'none': 0}}"),
    "units": (lambda v: _has_inner_values(v, Real), "{'x': {'kg': 1, 'g': 0.001}}"),
    "parentheses": (lambda v: v in ("negative", "ignore"), "'negative', 'ignore'"),
    "types": (
        lambda v: _has_values(v, ["number", "category"]),
        "{'x': 'number', 'g': 'category'}",
    ),
}
