"""Drawing an assignment's variants: each one's question, fields and worked solution."""

import hmac
import re
import secrets
import sys
from contextlib import chdir
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
from nbformat import NotebookNode

from regression_course.errors import CourseError
from regression_course.exercises.attachment import ATTACHMENT_TYPE
from regression_course.exercises.tasks import TASK_TYPE, AmbiguousTaskError
from regression_course.exercises.values import InvalidAnswerError
from regression_course.manifest import write_atomically
from regression_course.publish.notebook_io import has_tag
from regression_course.publish.quiz.evaluate import evaluate_cell
from regression_course.publish.quiz.fields import Field, build_fields
from regression_course.publish.render.cells import Renderer
from regression_course.publish.sheets import CHECK, classify_cells
from regression_course.translation import translate

MAX_ATTEMPTS = 100
SECRET = ".course-secret/secret"
PLACEHOLDER = re.compile(r"\{\{ (.+?) \}\}")
DEGENERATE = (
    AssertionError,
    AmbiguousTaskError,
    InvalidAnswerError,
    np.linalg.LinAlgError,
)


@dataclass
class CsvFile:
    name: str
    text: str
    description: str


@dataclass
class TaskFields:
    name: str
    fields: list[Field]

    @property
    def points(self) -> int:
        return sum(field.points for field in self.fields)


@dataclass
class Variant:
    number: int
    # Each str is HTML.
    question: list[str | CsvFile | TaskFields] = field(default_factory=list)
    solution: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def tasks(self) -> list[TaskFields]:
        return [part for part in self.question if isinstance(part, TaskFields)]

    @property
    def points(self) -> int:
        return sum(task.points for task in self.tasks)

    @property
    def files(self) -> list[CsvFile]:
        return [part for part in self.question if isinstance(part, CsvFile)]


class _DegenerateDrawError(Exception):
    pass


def load_secret(root: Path) -> bytes:
    """The course's secret, created at first use in a directory that git ignores."""
    path = root / SECRET
    if not path.exists():
        write_atomically(path.with_name(".gitignore"), b"*\n")
        path.parent.chmod(0o700)
        write_atomically(path, secrets.token_hex().encode())
        print(f"Created {path}. Keep a backup: it reproduces the variants.")
    if len(secret := path.read_text("utf-8-sig").strip()) < 16:
        raise CourseError(
            f"{path} is damaged. Restore it, or delete it for new variants."
        )
    return secret.encode()


def draw_variant(
    path: Path, notebook: NotebookNode, secret: bytes, number: int
) -> Variant:
    """Repeat the draw until the data are usable and every mistake is identifiable."""
    if not any(has_tag(cell, "variant") for cell in notebook.cells):
        raise CourseError(
            f"{path} needs a cell `rng = np.random.default_rng(0)`, tagged `variant`."
        )
    plt.switch_backend("agg")
    plt.close("all")  # or the first cell would show the figures that are already open
    failures = []
    with chdir(path.parent), mock.patch.object(sys, "path", sys.path.copy()):
        for attempt in range(MAX_ATTEMPTS):
            seed = hmac.digest(
                secret, f"{path.stem}/{number}/{attempt}".encode(), "sha256"
            )
            try:
                return _run_variant(
                    path, notebook, number, np.random.default_rng([*seed])
                )
            except _DegenerateDrawError as error:
                failures.append(str(error))
    cause = max(failures, key=failures.count)
    raise CourseError(f"{path} failed in {MAX_ATTEMPTS} draws, most often at {cause}")


def _run_variant(
    path: Path, notebook: NotebookNode, number: int, rng: np.random.Generator
) -> Variant:
    """A task's first cell is its question; the rest, to a heading, its solution."""
    variant, variables = Variant(number), {"rng": rng}
    renderer, task_name = Renderer(path, problems=variant.problems), ""
    cells = classify_cells(notebook.cells, lambda cell: bool(_get_task_name(cell)))
    for cell_number, (stored, role) in enumerate(cells, start=1):
        if has_tag(stored, "variant"):
            continue
        if role in ("opening", "outside"):
            task_name = _get_task_name(stored)
        location = f"cell {cell_number}" + f" ({task_name})" * bool(task_name)
        try:
            cell = _evaluate_variant_cell(stored, variables)
            data = {
                k: v
                for out in cell.get("outputs", [])
                for k, v in out.get("data", {}).items()
            }
            fields = build_fields(data[TASK_TYPE]) if TASK_TYPE in data else []
        except DEGENERATE as error:
            raise _DegenerateDrawError(f"{location}: {error!r}") from error
        except Exception as error:
            raise CourseError(f"{path} stopped in {location}: {error!r}") from error
        if fields:
            if not task_name:
                raise CourseError(
                    f'{path}: {location} needs a heading "### Task 1: …".'
                )
            variant.question.append(TaskFields(task_name, fields))
            variant.solution.append(_describe_answers(fields))
        elif role == "solution":
            variant.solution.append(renderer.render_cell(cell, hide_plot_code=True))
        elif ATTACHMENT_TYPE in data:
            variant.question.append(
                CsvFile(**data[ATTACHMENT_TYPE], description=data["text/plain"])
            )
        elif cell.cell_type == "code":
            variant.question.append(renderer.render_outputs(cell))
        else:
            variant.question.append(renderer.render_cell(cell))
            variant.solution += [f"<h3>{task_name}</h3>"] if role == "opening" else []
    if not variant.tasks:
        raise CourseError(
            f"{path} has no cell that ends in `helpers.define_task(...)`."
        )
    return variant


def _get_task_name(cell: NotebookNode) -> str:
    """The "Task 1" of the cell's task heading, or "" if it has none."""
    words = f"Task|Aufgabe|{re.escape(translate('Task'))}"
    heading = re.search(rf"^#+ +((?:{words}) [\d.]*\d)", cell.source, re.MULTILINE)
    return heading[1] if heading and cell.cell_type != "code" else ""


def _evaluate_variant_cell(
    cell: NotebookNode, variables: dict[str, Any]
) -> NotebookNode:
    """A copy of the cell with this variant's outputs, or its values in the text."""

    def fill_placeholders(text: str) -> str:
        return PLACEHOLDER.sub(lambda m: eval(f'f"""{{ {m[1]}}}"""', variables), text)

    result = NotebookNode(cell)
    if cell.cell_type == "code":
        result.source = CHECK.sub("", cell.source).strip()
        result.outputs = evaluate_cell(result.source, variables)
        alt = fill_placeholders(cell.metadata.get("alt", ""))
        result.metadata = NotebookNode({**cell.metadata, "alt": alt})
        if not alt and any(
            "image/png" in out.get("data", {}) for out in result.outputs
        ):
            raise ValueError('the figure needs {"alt": "..."} in its cell\'s metadata')
    else:
        result.source = fill_placeholders(cell.source)
    return result


def _describe_answers(fields: list[Field]) -> str:
    lines = [
        f"{escape(field.label)}: <strong>{field.answer}</strong>" for field in fields
    ]
    return f"<p>{'<br>'.join(lines)}</p>"
