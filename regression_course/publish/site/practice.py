"""Answer fields on a sheet's page. The page only compares with what Python computed."""

import re
import sys
from collections.abc import Iterator
from typing import Any, override

import numpy as np
from nbformat import NotebookNode, from_dict

from regression_course.exercises.tolerance import (
    Array,
    Interval,
    compute_interval,
    compute_intervals,
)
from regression_course.exercises.verdict import (
    INCOMPLETE_SELECTION,
    UNKNOWN_MISTAKE,
    Task,
    get_labels,
    judge_answer,
)
from regression_course.layout import KEYS
from regression_course.publish.render.assets import render_template
from regression_course.publish.render.cells import Renderer
from regression_course.publish.render.markdown import highlight_code
from regression_course.publish.sheets import CHECK, PROGRESS, read_key
from regression_course.publish.site.pages import Page, Publication
from regression_course.translation import translate


class Site(Publication):
    @override
    def render_cell(self, page: Page, cell: NotebookNode, renderer: Renderer) -> str:
        if page.kind == "Exercises" and cell.cell_type == "markdown":
            cell = from_dict(cell)
            cell.source = _remove_notebook_instructions(cell.source)
        if page.kind != "Exercises" or cell.cell_type != "code":
            return super().render_cell(page, cell, renderer)
        if PROGRESS.fullmatch(cell.source):
            return '<p class="progress" role="status"></p>'
        tasks = []
        for task_id, _ in CHECK.findall(cell.source):
            key = self.course.root / KEYS / f"{task_id.rpartition('.')[0]}.json"
            renderer.dependencies.add(key)
            tasks += [task for task in read_key(key) if task["id"] == task_id]
        forms = [
            render_template(
                "site/static/task.html",
                task=task,
                rules=None if "inputs" in task else build_rules(task),
                is_by_hand=_find_section(page, cell) == translate("By hand"),
                code=highlight_code(cell.source),
                home=self.create_url(page.name, "index.html", "run"),
            )
            for task in tasks
        ]
        return "".join(forms) or super().render_cell(page, cell, renderer)


def _remove_notebook_instructions(source: str) -> str:
    """These sentences of a sheet are wrong beside the page's fields."""
    run = re.escape(translate("Run the first two cells."))
    answer = re.escape(translate("Answer with a letter in quotes"))
    return re.sub(rf"{run}[^:]*:[^.]*\.\s|\s{answer}[^.]*\.", "", source)


def build_rules(task: Task) -> dict[str, Any]:
    """The feedback for each wrong letter, or the intervals with their feedback."""
    answer = task["answer"]
    if isinstance(answer, str):
        reasons = {letter: reason for reason, letter in task["mistakes"].items()}
        options = dict(sorted((reasons | dict.fromkeys(answer, "")).items()))
        return {"options": options, "otherwise": translate(INCOMPLETE_SELECTION)}
    intervals = [
        _serialise_interval(interval)
        for interval in compute_intervals(answer, task["mistakes"])
        if interval.low.shape == np.shape(answer)
    ]
    return {
        "labels": get_labels(task),
        "intervals": [*intervals, *_iterate_list_hints(task)],
        "otherwise": translate(UNKNOWN_MISTAKE),
    }


def _iterate_list_hints(task: Task) -> Iterator[dict[str, Any]]:
    """The intervals of a list in the wrong order, and of one with one wrong value."""
    answer = np.array(task["answer"], dtype=float)
    if answer.ndim != 1:
        return

    def get_feedback(example: Array) -> str:
        return judge_answer(task | {"mistakes": {}}, example).reason

    if feedback := get_feedback(np.roll(answer, 1)):
        interval = compute_interval(np.sort(answer), feedback)
        yield _serialise_interval(interval) | {"is_sorted": True}
    for is_wrong in np.eye(len(answer), dtype=bool):
        feedback = get_feedback(np.where(is_wrong, sys.float_info.max, answer))
        interval = compute_interval(answer, feedback)
        interval.low[is_wrong] = -sys.float_info.max  # JSON has no infinity
        interval.high[is_wrong] = sys.float_info.max
        yield _serialise_interval(interval)


def _serialise_interval(interval: Interval) -> dict[str, Any]:
    return {
        "low": interval.low.ravel().tolist(),
        "high": interval.high.ravel().tolist(),
        "feedback": interval.feedback,
    }


def _find_section(page: Page, cell: NotebookNode) -> str:
    """The last second-level heading above `cell`."""
    above = page.notebook.cells[: page.notebook.cells.index(cell)]
    text = "\n".join(other.source for other in above)
    return ["", *re.findall(r"^## (.*)", text, re.MULTILINE)][-1]
