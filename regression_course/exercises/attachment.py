"""`attach_csv`: an assignment's data as a file for the student."""

import re
from dataclasses import dataclass

lazy import pandas as pd

from regression_course.translation import translate

ATTACHMENT_TYPE = "application/vnd.regression-course.attachment+json"
type Table = pd.DataFrame  # in a dataclass, `pd` itself would import pandas


@dataclass(frozen=True)
class Attachment:
    name: str
    table: Table

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        columns = ", ".join(map(str, self.table.columns))
        name, row_count = self.name, len(self.table)
        text = self.table.to_csv(index=False, lineterminator="\n")
        return {
            "text/plain": translate(t"{name}: {row_count} rows of {columns}"),
            ATTACHMENT_TYPE: {"name": self.name, "text": text},
        }


def attach_csv(table: pd.DataFrame, name: str) -> Attachment:
    """End an assignment's cell with this, and each variant gets `table` as a file."""
    if not re.fullmatch(r"[\w-]+\.csv", name, re.ASCII):
        raise ValueError(f'name must look like "cars.csv", not like {name!r}.')
    return Attachment(name, table)
