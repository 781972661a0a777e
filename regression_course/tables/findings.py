"""What a stage of the reader reports beside its result."""

from collections.abc import Sequence
from dataclasses import dataclass

from regression_course.tables.grid import Mask

type Ambiguity = tuple[Mask, Finding]  # the rows, and why they have no value


@dataclass(frozen=True)
class Finding:
    """A decision of the reader or, if it has `readings`, an ambiguity."""

    message: str  # what was found, and where
    readings: Sequence[str] = ()  # each with the argument that selects it

    def __str__(self) -> str:
        return "\n".join([self.message, *self.readings])


class UnresolvedCell(str):
    """The text of a cell in an ambiguous column.

    `float(cell)` returns the cell's number, or raises the finding if it has none. So
    the finding stays with the values when pandas renames, filters or joins them.
    """

    reading: float | Finding

    def __float__(self) -> float:
        if isinstance(self.reading, Finding):
            raise ValueError(str(self.reading))
        return self.reading


def join_items(items: list[str], limit: int = 4) -> str:
    return ", ".join(items[:limit] + ["…"] * (len(items) > limit))
