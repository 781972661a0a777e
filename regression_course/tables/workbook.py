"""Read one sheet of a workbook into a grid of cells."""

import io
import itertools
import re
import string
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np
import python_calamine as calamine

from regression_course.tables import grid
from regression_course.tables.findings import Finding
from regression_course.tables.number_formats import has_number
from regression_course.translation import translate

_REFERENCE = re.compile(rb' r="([A-Z]{0,3})(\d+)"')


def read_workbook(data: bytes, name: str | None) -> grid.Grid:
    try:
        file = _compact_workbook(data) if data.startswith(b"PK") else io.BytesIO(data)
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        name = _choose_sheet(workbook, name)
        try:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
            merged_ranges = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:  # .ods
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            merged_ranges = list(_iter_ods_merged_ranges(data, name))
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        message = translate(t"The workbook is damaged or has a password ({error}).")
        raise ValueError(message) from None
    values: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    width = max(map(len, values), default=0)
    grid.check_size(column_count=width)
    for (top, left), (bottom, _) in merged_ranges:
        for row in values[top + 1 : bottom + 1] if left < width else []:
            row[left] = values[top][left]
    numbers = [[v if type(v) in (int, float) else np.nan for v in r] for r in values]
    cells = grid.build_cells(list(map(_format_cells, values)), width)
    source = translate(t"The table is in the sheet {name!r}.")
    return grid.Grid(cells, source, stored_numbers=np.array(numbers, float))


def _choose_sheet(workbook: calamine.CalamineWorkbook, name: str | None) -> str:
    """Return `name`, or else the only visible sheet that holds a table."""
    if name is not None:
        if name not in (names := workbook.sheet_names):
            raise ValueError(translate(t"sheet={name!r} is not one of {names}."))
        return name
    row_counts = {}
    for metadata in workbook.sheets_metadata:
        if metadata.visible == calamine.SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
            rows = map(_format_cells, sheet.to_python(nrows=grid.SAMPLE_SIZE))
            count = sum(has_number(row) and sum(map(bool, row)) > 1 for row in rows)
            row_counts[metadata.name] = count
    if len(names := [name for name, count in row_counts.items() if count > 2]) > 1:
        readings = [
            translate(t"If the data are in {name!r}, pass sheet={name!r}.")
            for name in names
        ]
        raise ValueError(Finding(translate("Several sheets hold a table."), readings))
    return max(row_counts, key=row_counts.__getitem__, default=workbook.sheet_names[0])


def _iter_ods_merged_ranges(data: bytes, name: str) -> Iterator[Any]:
    """Yield the first and last cell of each vertical merge. Calamine omits them."""
    prefix = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" not in archive.namelist():  # .xlsb
            return
        root = ElementTree.fromstring(archive.read("content.xml"))
    sheets = {s.get(f"{prefix}name"): s for s in root.iter(f"{prefix}table")}
    top = 0
    for row in sheets[name].iter(f"{prefix}table-row"):
        left = 0
        for cell in row:
            if (span := int(cell.get(f"{prefix}number-rows-spanned", 1))) > 1:
                yield (top, left), (top + span - 1, left)
            left += int(cell.get(f"{prefix}number-columns-repeated", 1))
        top += int(row.get(f"{prefix}number-rows-repeated", 1))


def _format_cells(row: list[Any]) -> list[str]:
    return [repr(v).removesuffix(".0") if type(v) is float else str(v) for v in row]


def _compact_workbook(data: bytes) -> io.BytesIO:
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(file := io.BytesIO(), "w") as target,
    ):
        size = sum(member.file_size for member in source.infolist())
        grid.check_size(byte_count=size)
        for name in source.namelist():
            is_sheet = re.fullmatch(r"xl/worksheets/[^/]*\.xml", name)
            content = source.read(name)
            target.writestr(name, _compact_sheet(content) if is_sheet else content)
    file.seek(0)
    return file


def _compact_sheet(xml: bytes) -> bytes:
    """Shorten each run of unused rows to 1,000, and of unused columns to 30.

    Calamine allocates the bounding box of all cells, so one space in Z1048576 would
    take a gigabyte.
    """
    letters = [
        "".join(name).encode()
        for length in range(4)
        for name in itertools.product(string.ascii_uppercase, repeat=length)
    ]
    references = _REFERENCE.findall(xml)
    used_letters = {column for column, _ in references}
    columns = _compact_indices(
        {j for j, c in enumerate(letters) if c in used_letters}, 30
    )
    rows = _compact_indices({int(row) for _, row in references}, 1000)
    if all(old == new for old, new in [*columns.items(), *rows.items()]):
        return xml
    renamed = {letters[old]: letters[new] for old, new in columns.items()}
    return _REFERENCE.sub(
        lambda m: b' r="%b%d"' % (renamed[m[1]], rows[int(m[2])]), xml
    )


def _compact_indices(indices: set[int], max_step: int) -> dict[int, int]:
    steps = np.diff([0, *sorted(indices)]).clip(max=max_step)
    return dict(zip(sorted(indices), steps.cumsum().tolist(), strict=True))
