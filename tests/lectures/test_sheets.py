"""Every exercise sheet: its solution, its key and its blank form."""

import importlib
import json
import re

import numpy as np
import pytest

from regression_course.exercises.tolerance import MORE_DIGITS, compute_interval
from regression_course.exercises.verdict import Verdict, call_function, judge_answer
from regression_course.layout import KEYS, SHEETS, CourseLayout, get_lecture_id
from regression_course.publish import sheets
from support.lectures import (
    LECTURES,
    ROOT,
    SOLUTIONS,
    get_code_cells,
    get_text_output,
    load_notebook,
)
from support.quoted_numbers import extract_numbers

each_sheet = pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)

# The answer rounds to this value too, so the task asks for more decimals.
AMBIGUOUS_ROUNDINGS = {"2.6.10": {0.28}}
# Table entries that lie in an answer's interval, but are other quantities.
UNRELATED_NUMBERS = {
    "2.3.9": {"3800.0"},  # a penguin's mass in grams; the answer is a car's weight
    "2.6.3": {"32.6750"},  # an intercept in mpg; the answer is a percentage
    "2.6.9": {"2320.0"},  # one car's weight; the answer is a mean of predictions
}


def load_tasks(path):
    return json.loads((ROOT / KEYS / f"{get_lecture_id(path)}.json").read_bytes())


def is_numeric(task):
    return "inputs" not in task and not isinstance(task["answer"], str)


def convert_to_answer(task, stored):
    """A stored answer as a student would hand it in."""
    if "inputs" not in task:
        return stored
    results = iter(stored)
    return lambda *_: next(results)


def test_each_lecture_has_a_sheet():
    without_sheet = {path.name for path in LECTURES} - {path.name for path in SOLUTIONS}
    assert without_sheet == {"2.0-overview.ipynb", "2.9-your-own-data.ipynb"}


@each_sheet
def test_key_and_sheet_are_not_stale(path):
    solution, stored = load_notebook(path), load_notebook(ROOT / SHEETS / path.name)
    for key_path, content in sheets.build_keys(
        CourseLayout(ROOT), path, solution
    ).items():
        assert key_path.read_bytes() == content
    derived, omitted_numbers = sheets.build_blank_sheet(solution)
    assert omitted_numbers == []
    assert [(cell.source, cell.metadata) for cell in stored.cells] == [
        (cell.source, cell.metadata) for cell in derived.cells
    ]


@each_sheet
def test_the_solution_passes_and_the_blank_sheet_does_not(path):
    count = len(load_tasks(path))
    assert f"{count} of {count} tasks right" in get_text_output(load_notebook(path))
    blank = get_text_output(load_notebook(ROOT / SHEETS / path.name))
    assert blank.count(": not yet attempted.") == count
    assert f" 0 of {count} tasks right" in blank


@each_sheet
def test_answers_agree_with_the_reference_solutions(path):
    name = get_lecture_id(path).replace(".", "_")
    answers = importlib.import_module(
        f"lectures.reference_solutions.sheet_{name}"
    ).ANSWERS
    assert {task["id"] for task in load_tasks(path)} == set(answers)
    for task in load_tasks(path):
        answer = answers[task["id"]]
        assert judge_answer(task, answer) == Verdict("right"), task["id"]
        if "inputs" in task:
            for arguments, stored in zip(task["inputs"], task["answer"], strict=True):
                np.testing.assert_allclose(
                    call_function(answer, arguments), stored, 1e-6, 1e-9
                )
        elif not isinstance(answer, str):
            np.testing.assert_allclose(
                np.array(answer, float), task["answer"], 1e-6, 1e-9
            )


@each_sheet
def test_each_typical_mistake_gets_its_own_message(path):
    for task in load_tasks(path):
        assert task["mistakes"]
        for reason, wrong in task["mistakes"].items():
            status, feedback = judge_answer(task, convert_to_answer(task, wrong))
            assert status == "not right yet"
            assert feedback.removesuffix(MORE_DIGITS) == reason


@each_sheet
def test_a_rounded_mistake_is_named_and_never_right(path):
    for task in filter(is_numeric, load_tasks(path)):
        accepted = set()
        for reason, wrong in task["mistakes"].items():
            for digits in range(3, 7):
                rounded = [float(f"{value:.{digits}g}") for value in np.ravel(wrong)]
                verdict = judge_answer(task, np.reshape(rounded, np.shape(wrong)))
                assert verdict.reason.removesuffix(MORE_DIGITS) == reason, task["id"]
            for decimals in range(7):
                rounded = np.round(wrong, decimals)
                is_right = judge_answer(task, rounded).status == "right"
                if is_right and not np.array_equal(rounded, task["answer"]):
                    accepted.update(rounded.flat)
        assert accepted == AMBIGUOUS_ROUNDINGS.get(task["id"], set()), task["id"]


@each_sheet
def test_each_task_links_to_its_lecture_and_explains_its_options(path):
    prose = [
        cell.source
        for cell in load_notebook(path).cells
        if cell.cell_type == "markdown"
    ]
    assert re.search(r"\d+ minutes", prose[0])
    assert any("## Open task" in text for text in prose)
    for task in load_tasks(path):
        (text,) = [text for text in prose if f"### Task {task['id']}:" in text]
        assert re.search(r"\]\(\.\./2\.\d+-[\w-]+\.ipynb#", text), task["id"]
        if isinstance(task["answer"], str):
            options = re.findall(r"^- \*\*(\w)\*\*", text, re.MULTILINE)
            assert options == sorted([*task["answer"], *task["mistakes"].values()])


@each_sheet
def test_no_answer_can_be_copied_from_the_sheet_a_hint_or_the_lecture(path):
    sheet = load_notebook(ROOT / SHEETS / path.name)
    lecture = load_notebook(path.parents[1] / path.name)
    for cell in get_code_cells(sheet):
        assert "define_task" not in cell.source
        assert "check(" not in cell.source or "..." in cell.source
    visible = " ".join([*(cell.source for cell in sheet.cells), get_text_output(sheet)])
    for task in filter(is_numeric, load_tasks(path)):
        shown = extract_numbers(
            " ".join([visible, get_text_output(lecture), *task["mistakes"]])
        ) - UNRELATED_NUMBERS.get(task["id"], set())
        # Short numbers such as 6 or 1.2 turn up by chance.
        distinctive = [n for n in shown if len(n.replace(".", "").lstrip("-0")) >= 3]
        found = [
            any(map(compute_interval(value).contains, np.array(distinctive, float)))
            for value in np.ravel(task["answer"])
        ]
        assert not all(found), task["id"]
