"""The shipped assignments, solved and graded from their Moodle XML alone.

A reference solution returns the answer and `{phrase of the feedback: mistake}`. In a
mistake, None stands for a value that stays right.
"""

import base64
import functools
import html
import importlib
import io
import itertools
import re
from dataclasses import dataclass
from xml.etree import ElementTree as ET

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from regression_course.exercises.tolerance import PERCENTAGE
from regression_course.publish.quiz.moodle import build_moodle_xml
from regression_course.publish.quiz.variants import draw_variant
from support.cloze import grade_number, parse_cloze
from support.lectures import ROOT, get_code_cells, get_lecture_path, load_notebook

SECRET = b"the secret of the tests"
VARIANT_COUNT = 15
DIRECTORY = ROOT / "notebooks/assignments"
NAMES = [*(f"week-{week}" for week in range(1, 8)), "exam"]
pytestmark = pytest.mark.parametrize("name", NAMES)


@dataclass
class VisibleTask:
    """What a student sees of one task. Its text includes a figure's alt text."""

    markup: str
    question: str  # the text of all tasks
    csv: pd.DataFrame | None

    @property
    def text(self):
        return extract_text(self.markup)

    @property
    def options(self):
        return dict(re.findall(r"<li><strong>(\w)</strong> (.*?)</li>", self.markup))

    @functools.cached_property
    def table(self):
        """The task's table. A cell that holds "?" is NaN."""
        header, *rows = (
            re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row)
            for row in re.findall(r"<tr.*?</tr>", self.markup, re.DOTALL)
        )
        values = [[float(cell.replace("?", "nan")) for cell in row[1:]] for row in rows]
        return pd.DataFrame(values, [row[0] for row in rows], header[1:])

    def read_numbers(self, template, text=None):
        """In `template`, "#" matches a number and " … " matches any text."""
        pattern = ".*?".join(map(re.escape, template.split(" … ")))
        pattern = pattern.replace(r"\#", r"(-?\d+(?:\.\d+)?)")
        return np.array(re.search(pattern, text or self.text).groups(), dtype=float)


def extract_text(markup):
    markup = re.sub(r'<img[^>]* alt="(.*?)"[^>]*>', r"\1", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>|\\[][()]", "", markup)).split())


@functools.cache
def draw_variants(name):
    path = DIRECTORY / f"{name}.ipynb"
    notebook = load_notebook(path)
    with plt.rc_context():
        return [
            draw_variant(path, notebook, SECRET, number)
            for number in range(1, VARIANT_COUNT + 1)
        ]


@functools.cache
def solve_tasks(name):
    """For each variant and task: (Cloze fields, reference answer and mistakes)."""
    module = importlib.import_module(
        f"lectures.reference_solutions.assignment_{name.replace('-', '_')}"
    )
    quiz = ET.fromstring(build_moodle_xml(name, draw_variants(name)))
    return [solve_question(text, module) for text in quiz.iter("questiontext")]


def solve_question(element, module):
    markup, csv = element.findtext("text"), None
    for file in element.iter("file"):
        if file.get("name").endswith(".csv"):
            csv = pd.read_csv(io.BytesIO(base64.b64decode(file.text)))
    field_pattern = r"\{\d+:[A-Z_]+:.*?\}"
    question, tasks = extract_text(re.sub(field_pattern, "", markup)), []
    for number, section in enumerate(re.split(r"<h\d>Task ", markup)[1:], start=1):
        task = VisibleTask(re.sub(field_pattern, "", section), question, csv)
        answer, mistakes = getattr(module, f"solve_task_{number}")(task)
        responses = [set(answer)] if isinstance(answer, str | set) else answer
        tasks.append((parse_cloze(section), responses, mistakes))
    assert tasks
    return tasks


def solve_variants(name):
    """For each variant, a list of (Cloze field, the reference solution's response)."""
    return [
        [
            pair
            for fields, responses, _ in tasks
            for pair in zip(fields, responses, strict=True)
        ]
        for tasks in solve_tasks(name)
    ]


def grade_response(field, response):
    """The fraction of the field's points, for a number or a set of letters."""
    if field.kind == "NUMERICAL":
        return grade_number(field, response)[0]
    fractions = {letter: fraction for fraction, letter, _ in field.alternatives}
    right_count = sum(fraction > 0 for fraction in fractions.values())
    # Moodle divides the points among the right options, and gives at least 0.
    selected = [fractions[letter] for letter in response]
    return max(0, sum(f / right_count if f > 0 else f for f in selected))


def measure_copied_share(name):
    """The mean share of the points for submitting another variant's answers."""
    shares = [
        np.average(
            [
                grade_response(field, response)
                for (field, _), (_, response) in zip(own, other, strict=True)
            ],
            weights=[field.points for field, _ in own],
        )
        for own, other in itertools.permutations(solve_variants(name), 2)
    ]
    return np.mean(shares)


def test_independent_solutions_earn_full_marks(name):
    for field, response in itertools.chain(*solve_variants(name)):
        assert grade_response(field, response) == pytest.approx(1), (field, response)


def test_three_significant_digits_earn_full_marks(name):
    for field, response in itertools.chain(*solve_variants(name)):
        if field.kind == "NUMERICAL":
            assert grade_response(field, float(f"{response:.3g}")) == 1, field


def test_each_mistake_gets_its_feedback_and_no_points(name):
    for variant, pairs in zip(draw_variants(name), solve_variants(name), strict=True):
        fields = [field for task in variant.tasks for field in task.fields]
        for field, (cloze, _) in zip(fields, pairs, strict=True):
            for value, feedback, _ in field.alternatives:
                if feedback and field.kind == "number":
                    fraction, shown = grade_number(cloze, value)
                    assert (fraction, html.unescape(shown)) == (0, feedback), field
                elif feedback:
                    assert grade_response(cloze, {value}) == 0
                    shown = {letter: text for _, letter, text in cloze.alternatives}
                    assert html.unescape(shown[value]) == feedback


def test_each_mistaken_value_follows_from_the_mistake_that_it_names(name):
    for fields, responses, mistakes in itertools.chain(*solve_tasks(name)):
        phrases = set()
        for index, field in enumerate(fields):
            for _, text, markup in filter(lambda a: a[0] <= 0, field.alternatives):
                feedback = html.unescape(markup)
                if feedback == PERCENTAGE:
                    assert grade_number(field, 100 * responses[0]) == (0, markup)
                    continue
                (phrase,) = filter(feedback.__contains__, mistakes)
                phrases.add(phrase)
                expected = list(mistakes[phrase])[index]
                if field.kind == "NUMERICAL":
                    value = float(text.partition(":")[0])
                    assert value == pytest.approx(expected, 1e-6, 1e-9), feedback
                else:
                    assert text == expected, feedback
        assert phrases == mistakes.keys()


def test_the_number_of_right_options_varies(name):
    for pairs in zip(*solve_variants(name), strict=True):
        if pairs[0][0].kind == "MULTIRESPONSE_H":
            assert len({len(letters) for _, letters in pairs}) > 2


def test_copied_answers_earn_under_a_tenth_of_the_points(name):
    assert measure_copied_share(name) < 0.1


def test_120_variants_fit_into_5_megabytes(name):
    size = len(build_moodle_xml(name, draw_variants(name)))
    assert size * 120 / VARIANT_COUNT < 5_000_000


def test_every_placeholder_and_output_is_rendered(name):
    for variant in draw_variants(name):
        assert variant.problems == []
        parts = [part for part in variant.question if isinstance(part, str)]
        text = extract_text("".join(parts + variant.solution))
        assert not re.search(r"\{\{ |\$|np\.(float|int|str)\w*\(|\bnan\b", text)


def test_starts_with_the_lectures_first_cell(name):
    expected = get_code_cells(load_notebook(get_lecture_path("2.1")))[0].source
    cells = get_code_cells(load_notebook(DIRECTORY / f"{name}.ipynb"))
    assert cells[0].source == expected
