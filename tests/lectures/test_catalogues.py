"""The shipped catalogues are complete, and agree with their source texts."""

import json
import re

import pytest
from nbformat import from_dict

from regression_course.layout import (
    ASSIGNMENTS,
    KEYS,
    LECTURES,
    PACKAGE,
    SHEETS,
    SOLUTIONS,
    TRANSLATIONS,
    CourseLayout,
    list_files,
)
from regression_course.publish.catalogues import extract_package_messages
from regression_course.publish.notebook_io import read_notebook
from regression_course.publish.quiz.variants import draw_variant
from regression_course.translation.edition import Edition
from regression_course.translation.messages import (
    DIRECTORY,
    current_language,
    read_translations,
)
from support.lectures import ROOT
from support.translations import list_differences

COURSE = CourseLayout(ROOT)
CATALOGUES = sorted((ROOT / TRANSLATIONS / "de").rglob("*.po"))


def test_every_text_of_the_shipped_notebooks_and_keys_is_translated():
    edition = Edition(COURSE, "de")
    notebooks = COURSE.list_notebooks(LECTURES, SHEETS, SOLUTIONS, ASSIGNMENTS)
    for path in [*notebooks, *list_files(ROOT / KEYS)]:
        edition.translate_file(path)
    assert edition.describe_untranslated_texts() == []
    assert sorted(edition.lookups) == CATALOGUES  # none is left without its notebook


@pytest.mark.parametrize("path", CATALOGUES, ids=COURSE.get_name)
def test_a_translation_has_the_formulas_numbers_code_and_links_of_its_source(path):
    differences = {
        source: found
        for (context, source), translation in read_translations(path).items()
        if any(found := list_differences(source, translation, context))
    }
    assert differences == {}


@pytest.mark.parametrize(
    "translation",
    [
        "$y$ 0.5 `a` [b](c)",
        "$x$ 0,5 `a` [b](c)",
        "$x$ 0.5 a [b](c)",
        "$x$ 0.5 `a` [b](d)",
    ],
)
def test_the_comparison_notices_each_kind_of_difference(translation):
    assert any(list_differences("$x$ 0.5 `a` [b](c)", translation, None))


def test_every_message_of_the_package_is_translated_with_its_placeholders():
    translations = read_translations(DIRECTORY / "de.po")
    placeholder = re.compile(r"\{[^{}]+\}")
    for source in extract_package_messages(PACKAGE):
        translation = translations[None, source]
        assert {*placeholder.findall(translation)} == {*placeholder.findall(source)}
        assert list_differences(source, translation, "code") == ([], []), source


@pytest.mark.parametrize("path", list_files(ROOT / KEYS), ids=COURSE.get_name)
def test_a_german_key_differs_only_in_its_texts(path):
    def remove_texts(task):
        mistakes, labels = task["mistakes"].values(), task.get("labels", [])
        return task | {"mistakes": list(mistakes), "labels": len(labels)}

    english = json.loads(path.read_bytes())
    german = json.loads(Edition(COURSE, "de").translate_file(path))
    assert german != english
    assert list(map(remove_texts, german)) == list(map(remove_texts, english))


@pytest.mark.parametrize(
    "path", COURSE.list_notebooks(ASSIGNMENTS), ids=COURSE.get_name
)
def test_a_german_variant_has_the_english_answers_and_mistakes(path):
    def list_values(notebook):
        tasks = draw_variant(path, notebook, b"secret", 1).tasks
        return tasks[0].name, [
            (field.points, option.value, option.tolerance, bool(option.feedback))
            for task in tasks
            for field in task.fields
            for option in field.alternatives
        ]

    notebook = read_notebook(path)
    _, expected = list_values(notebook)
    german = from_dict(Edition(COURSE, "de").translate_notebook(notebook, path))
    with current_language.set("de"):
        assert list_values(german) == ("Aufgabe 1", expected)
