"""`course quiz`: the XML, read by a parser that follows Moodle's Cloze grammar."""

import base64
import html
import io
import re
import subprocess
from xml.etree import ElementTree as ET

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4

from regression_course.errors import CourseError
from regression_course.exercises import define_task
from regression_course.publish.quiz.build import build_quiz
from regression_course.publish.quiz.fields import SELECTION_RULE, build_fields
from regression_course.publish.quiz.moodle import build_moodle_xml
from regression_course.publish.quiz.variants import SECRET, TaskFields, Variant
from support.cloze import grade_number, parse_cloze
from support.files import save_notebook, write_files

SET_UP = """
import matplotlib.pyplot as plt, pandas as pd
from regression_course.exercises import attach_csv, define_task
x = rng.integers(1, 1000, 3)
attach_csv(pd.DataFrame({"x": x}), "x.csv")
"""


def save_assignment(root, *sources):
    write_files(root, {"helpers.py": ""})
    cells = [
        v4.new_markdown_cell("# Homework {1:NM:=5} <b>"),
        v4.new_code_cell("rng = None", metadata={"tags": ["variant"]}),
        v4.new_code_cell(SET_UP),
        v4.new_markdown_cell("### Task 1: Sum\nThe first is ${{ x[0]:.1f }}$."),
        *map(v4.new_code_cell, sources),
    ]
    return save_notebook(root / "notebooks/assignments/a.ipynb", *cells)


def export_questions(path, count):
    build_quiz(path, path.parents[2] / "quiz", variant_count=count)
    return ET.parse(path.parents[2] / "quiz/a.xml").findall("question[@type='cloze']")


@pytest.fixture
def assignment(tmp_path):
    definition = 'define_task("1", total, {"Mean.": total / 3}, points=2)'
    return save_assignment(tmp_path, "assert x[0] % 2\ntotal = x.sum()", definition)


def test_each_variant_has_its_data_text_answer_and_solution(assignment):
    totals = []
    for question in export_questions(assignment, 8):
        text = question.findtext("questiontext/text")
        data = base64.b64decode(question.findtext("questiontext/file[@name='x.csv']"))
        x = pd.read_csv(io.BytesIO(data))["x"].tolist()
        (field,) = parse_cloze(text)
        assert x[0] % 2 == 1 and rf"\({x[0]}.0\)" in text
        assert field.points == 2
        assert grade_number(field, sum(x)) == (1, "")
        assert grade_number(field, sum(x) / 3) == (0, "Mean.")
        assert grade_number(field, sum(x) + 1) == (0, "")
        assert "x.sum()" not in text
        assert f"<strong>{sum(x)}</strong>" in question.findtext("generalfeedback/text")
        totals.append(sum(x))
    assert len({*totals}) > 4


def test_a_figure_that_was_open_before_is_not_part_of_a_variant(assignment):
    plt.figure()
    (question,) = export_questions(assignment, 1)
    assert [file.get("name") for file in question.iter("file")] == ["x.csv"]


def test_the_secret_decides_the_variants_and_git_ignores_it(assignment, tmp_path):
    def export_texts(count):
        questions = export_questions(assignment, count)
        return [question.findtext("questiontext/text") for question in questions]

    first = export_texts(3)
    assert export_texts(2) == first[:2]
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    listed = subprocess.check_output(["git", "add", "-n", "."], cwd=tmp_path, text=True)
    assert re.findall("'(.*)'", listed) == [
        "helpers.py",
        "notebooks/assignments/a.ipynb",
    ]
    (tmp_path / SECRET).unlink()
    assert export_texts(3) != first


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('define_task("1", 1.234, {"Near.": 1.236})', r"100 draws.*Task 1.*too near"),
        ("assert False, 'singular'", r"100 draws.*Task 1.*singular"),
        ("1 / 0", r"cell 5 \(Task 1\): ZeroDivision"),
        ("plt.plot([1]); plt.show()", "alt"),
        ('define_task("1", [1, 2], {"Swap.": [2, 1]}, points=3)', "multiple of 2"),
        ("pass", "no cell that ends in"),
    ],
)
def test_a_task_that_keeps_failing_is_named(tmp_path, source, message):
    with pytest.raises(CourseError, match=message):
        export_questions(save_assignment(tmp_path, source), 1)
    assert not (tmp_path / "quiz").exists()


@pytest.mark.parametrize(
    ("directory", "count", "message"),
    [
        ("quiz", 1001, "1 to 1000"),
        ("quiz", 0, "1 to 1000"),
        ("data/quiz", 1, "answers"),
    ],
)
def test_too_many_variants_or_a_distributed_directory_are_refused(
    assignment, tmp_path, directory, count, message
):
    with pytest.raises(CourseError, match=message):
        build_quiz(assignment, tmp_path / directory, variant_count=count)


def export_fields(task):
    variant = Variant(1, [TaskFields("Task 1", build_fields(task))])
    document = ET.fromstring(build_moodle_xml("a", [variant]))
    return parse_cloze(document.findtext("question/questiontext/text"))


@given(st.text("{}~#\\&<>\"'/%=:;ä a1()-", min_size=1))
def test_any_feedback_stays_text(feedback):
    (field,) = export_fields(define_task("1", -0.158, {feedback: 3.5}).task)
    fraction, shown = grade_number(field, 3.5)
    assert (fraction, html.unescape(shown)) == (0, feedback)
    assert "<" not in shown


def test_a_wrong_option_cancels_a_selection():
    (field,) = export_fields(define_task("1", {"a", "c"}, {"Not b.": "b"}).task)
    assert field.kind == "MULTIRESPONSE_H"
    assert field.alternatives == [(1, "a", ""), (-1, "b", "Not b."), (1, "c", "")]


@pytest.mark.parametrize(
    "emoticon", ["(y)", "(n)", "(h)", "( )", ":(", "8-)", ":-p", "8-[", "}-]", "|-."]
)
def test_no_text_matches_a_moodle_emoticon(emoticon):
    text = f"len{emoticon}"
    fields = build_fields(define_task("1", 1.5, {text: 3.5}).task)
    variant = Variant(1, [text, TaskFields("Task 1", fields)], [text])
    document = ET.fromstring(build_moodle_xml("a", [variant]))
    question = document.findtext("question/questiontext/text")
    (field,) = parse_cloze(question)
    for filter_input in (
        question.partition("<p>")[0],
        document.findtext("question/generalfeedback/text"),
        grade_number(field, 3.5)[1],
    ):
        assert emoticon not in filter_input
        assert html.unescape(filter_input) == text


@pytest.mark.parametrize(("answer", "expected_count"), [({"a"}, 1), ("a", 0)])
def test_only_a_selection_states_its_grading_rule(answer, expected_count):
    fields = build_fields(define_task("1", answer, {"Not b.": "b"}).task)
    variant = Variant(1, [TaskFields("Task 1", fields)])
    document = ET.fromstring(build_moodle_xml("a", [variant]))
    question = document.findtext("question/questiontext/text")
    assert question.count(SELECTION_RULE) == expected_count
