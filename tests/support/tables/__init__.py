"""Sample tables with their expected results, and tools to write and read others."""

import ast
import io
import json
import re
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from regression_course.tables import read_table

DIRECTORY = Path(__file__).parent
SAMPLES = json.loads((DIRECTORY / "expected.json").read_text("utf-8"))
IRREGULAR = json.loads((DIRECTORY / "irregular" / "expected.json").read_text("utf-8"))


def read_content(content, **options):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)


def get_columns(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


def parse_advice(message, reading):
    """The argument that `message` gives for `reading`, as a user would paste it."""
    pattern = rf"^If {re.escape(reading)}, pass (\w+)=(.*)\.$"
    name, value = re.search(pattern, str(message), re.MULTILINE).groups()
    return {name: ast.literal_eval(value)}


def build_workbook(sheets, merged=(), hidden=()):
    """A minimal .xlsx file. A sheet is a list of rows, or the XML of its rows."""
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    file, entries, links = io.BytesIO(), "", ""
    with zipfile.ZipFile(file, "w") as archive:

        def add_member(name, content):
            # Undated, because parallel workers must build the same test cases.
            archive.writestr(zipfile.ZipInfo(name), content)

        for k, (name, rows) in enumerate(sheets.items(), 1):
            state = "hidden" if name in hidden else "visible"
            entries += (
                f'<sheet name="{name}" state="{state}" sheetId="{k}" r:id="s{k}"/>'
            )
            links += (
                f'<Relationship Id="s{k}" Type="{kind}/worksheet" '
                f'Target="worksheets/{k}.xml"/>'
            )
            body = (
                rows
                if isinstance(rows, str)
                else "".join(
                    f'<row r="{i}">{"".join(map(format_cell, row))}</row>'
                    for i, row in enumerate(rows, 1)
                )
            )
            ranges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
            body = f"<sheetData>{body}</sheetData><mergeCells>{ranges}</mergeCells>"
            sheet = f"<worksheet>{body}</worksheet>"
            add_member(f"xl/worksheets/{k}.xml", sheet)
        book = f'<workbook xmlns:r="{kind}"><sheets>{entries}</sheets></workbook>'
        add_member("xl/workbook.xml", book)
        links = f"<Relationships>{links}</Relationships>"
        add_member("xl/_rels/workbook.xml.rels", links)
        add_member(
            "_rels/.rels",
            f'<Relationships><Relationship Id="b" Type="{kind}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
        )
    return file.getvalue()


def format_cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f"<c><v>{value}</v></c>"
