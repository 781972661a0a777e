"""The blank exercise sheet and the answer keys, derived from a solution notebook."""

import ast
import copy
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal

from nbformat import NotebookNode
lazy from IPython.core.inputtransformer2 import TransformerManager

from regression_course.errors import CourseError
from regression_course.exercises.tasks import TASK_TYPE
from regression_course.exercises.verdict import Task
from regression_course.layout import (
    CHECKED_TASK,
    KEYS,
    SHEETS,
    SOLUTIONS,
    CourseLayout,
    get_sort_key,
    read_source,
)
from regression_course.manifest import compute_digest
from regression_course.publish.notebook_io import has_tag

CHECK = re.compile(r"""^check\(\s*["']([\d.]+)["'],\s*(\w+)\s*,?\s*\)""", re.MULTILINE)
PROGRESS = re.compile(r"progress\(.*\)")
HEADING = re.compile(r"^(#{1,6}) +(.*)", re.MULTILINE)
SOLUTION_TITLE = re.compile(r"\W*(solution|answer|explanation|(muster)?lösung)", re.I)
type CellRole = Literal["outside", "opening", "kept", "solution"]


def get_defined_tasks(notebook: NotebookNode) -> list[Task]:
    """The outputs of an executed notebook's `define_task` cells."""
    return [
        output.data[TASK_TYPE]
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if TASK_TYPE in output.get("data", {})
    ]


def build_keys(
    course: CourseLayout, path: Path, solution: NotebookNode
) -> dict[Path, bytes]:
    """The key files with this solution's tasks. Other notebooks' tasks stay in them."""
    tasks = get_defined_tasks(solution)
    defined = [task["id"] for task in tasks]
    code = "\n".join(cell.source for cell in solution.cells if cell.cell_type == "code")
    checked = [task_id for task_id, _ in CHECK.findall(code)]
    if sorted(defined) != sorted(checked) or len({*defined}) != len(defined):
        raise CourseError(
            f"{path} checks the tasks {checked} and defines {defined}. Each needs an "
            "id of its own, one line `check(id, name)`, and one cell that ends in "
            "`helpers.define_task(id, ...)`."
        )
    for task_id in defined:
        if task_id.count(".") != 2:
            raise CourseError(
                f'{path}: a sheet\'s ids look like "2.1.3", not "{task_id}".'
            )
    owners = _find_task_owners(course, excluded_name=path.name)
    for task_id in filter(owners.__contains__, defined):
        raise CourseError(
            f"Task {task_id} is in both {path} and {owners[task_id]}. Give one of "
            "them a new id, or remove one of the files."
        )
    keys = {}
    for sheet_id in sorted({task_id.rpartition(".")[0] for task_id in defined}):
        key_path = course.root / KEYS / f"{sheet_id}.json"
        entries = [task for task in read_key(key_path) if task["id"] in owners]
        entries += [task for task in tasks if task["id"].startswith(f"{sheet_id}.")]
        entries.sort(key=lambda task: get_sort_key(task["id"]))
        lines = [
            json.dumps(task, ensure_ascii=False, sort_keys=True) for task in entries
        ]
        keys[key_path] = ("[\n" + ",\n".join(lines) + "\n]\n").encode()
    return keys


def read_key(path: Path) -> list[Task]:
    try:
        return list(json.loads(path.read_bytes())) if path.exists() else []
    except (ValueError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it and refresh again.") from error


def _find_task_owners(course: CourseLayout, excluded_name: str) -> dict[str, Path]:
    """Each task's solution notebook, or its sheet where the solution is absent."""
    paths = {path.name: path for path in course.list_notebooks(SHEETS, SOLUTIONS)}
    paths.pop(excluded_name, None)
    return {
        match[1]: path
        for path in paths.values()
        for match in CHECKED_TASK.finditer(read_source(path) or "")
    }


def build_blank_sheet(solution: NotebookNode) -> tuple[NotebookNode, list[int]]:
    """The notebook without its solutions, and the untagged cells that were omitted.

    The cells after an answer count as its solution, up to the next task or section.
    """
    sheet, omitted_numbers = copy.deepcopy(solution), []
    cells, sheet.cells = sheet.cells, []
    for number, (cell, role) in enumerate(classify_cells(cells, _is_answer), start=1):
        is_code = cell.cell_type == "code"
        if has_tag(cell, "solution") or (is_code and "define_task(" in cell.source):
            continue
        if role == "opening":
            is_open = has_tag(cell, "open")
            cell.source = "# Your analysis" if is_open else _blank_answers(cell.source)
            cell.metadata = NotebookNode()
        elif role == "solution" and not PROGRESS.fullmatch(cell.source):
            omitted_numbers += [number] if cell.source.strip() else []
            continue
        sheet.cells.append(cell)
    for cell in sheet.cells[:1]:
        cell.source = cell.source.replace("Solutions", "Exercises", 1)
    sheet.metadata.blank_sha256 = _compute_source_digest(sheet)
    return sheet, omitted_numbers


def classify_cells(
    cells: Iterable[NotebookNode], is_opening: Callable[[NotebookNode], bool]
) -> Iterator[tuple[NotebookNode, CellRole]]:
    """Each cell of a solution sheet or an assignment, with its role.

    The cells after an opening cell are its solution, up to the next opening cell or
    section, unless they have the tag `keep`. The tag `solution` applies anywhere.
    """
    heading_level, follows_opening = 3, False
    for cell in cells:
        role: CellRole
        if has_tag(cell, "solution"):
            role = "solution"
        elif is_opening(cell):
            role, follows_opening = "opening", True
        elif follows_opening and not _starts_section(cell, max(heading_level, 3)):
            role = "kept" if has_tag(cell, "keep") else "solution"
        else:
            role, follows_opening = "outside", False
        if role in ("opening", "outside") and cell.cell_type != "code":
            headings = HEADING.findall(cell.source)
            heading_level = len(headings[-1][0]) if headings else heading_level
        yield cell, role


def _is_answer(cell: NotebookNode) -> bool:
    has_check = bool(re.search(r"(?<![.\w])check\(|helpers\.check\(", cell.source))
    return cell.cell_type == "code" and (has_check or has_tag(cell, "open"))


def _starts_section(cell: NotebookNode, max_level: int) -> bool:
    """Whether the cell starts with a heading that does not announce a solution."""
    heading = HEADING.match(cell.source.lstrip())
    if cell.cell_type != "markdown" or heading is None:
        return False
    return len(heading[1]) <= max_level and not SOLUTION_TITLE.match(heading[2])


def is_blank(sheet: NotebookNode) -> bool:
    """Whether nobody has typed into a derived sheet."""
    return bool(sheet.metadata.get("blank_sha256") == _compute_source_digest(sheet))


def _compute_source_digest(sheet: NotebookNode) -> str:
    sources = [cell.source for cell in sheet.cells if cell.source.strip()]
    return compute_digest(json.dumps(sources).encode())


def _blank_answers(source: str) -> str:
    """Built from the checked names alone, so that no part of a solution remains."""
    checks = CHECK.findall(source)
    if not checks:
        raise CourseError(f'Write check("id", name) on a line of its own in:\n{source}')
    python = TransformerManager().transform_cell(re.sub(r"\A\s*%%.*", "", source))
    body = ast.parse(python).body
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    parts = []
    for task_id, name in checks:
        blank = f"{name} = ...\n"
        if function := functions.get(name):
            summary = ast.get_docstring(function)
            docstring = f'    """{summary}"""\n' if summary else ""
            header = f"def {name}({ast.unparse(function.args)}):\n"
            blank = f"{header}{docstring}    return ...\n\n\n"
        parts.append(f'{blank}check("{task_id}", {name})')
    return "\n\n".join(parts)
