"""Translating paragraphs, code and messages, and copying a course in a language."""

import ast
import json

import pytest
from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from regression_course import cli
from regression_course.cli import parse_arguments
from regression_course.errors import CourseError
from regression_course.layout import CourseLayout, read_source
from regression_course.publish.catalogues import (
    extract_package_messages,
    update_catalogues,
)
from regression_course.publish.render import assets
from regression_course.translation import translate
from regression_course.translation.code import translate_code
from regression_course.translation.edition import Edition
from regression_course.translation.messages import current_language
from regression_course.translation.prose import translate_markdown
from regression_course.workspace.update import update_copy
from support.files import read_files, save_notebook, write_files

TEXTS = st.text(
    st.characters(exclude_categories=["Cs"]) | st.sampled_from(' "\\{}\n'), max_size=200
)
LECTURE, SHEET = "notebooks/3.1-a.ipynb", "notebooks/exercises/3.1-a.ipynb"
KEY = "notebooks/exercises/key/3.1.json"


def run_code(source):
    exec(source, variables := {"count": 7})
    return variables["result"]


@given(TEXTS, st.integers(0, 90))
def test_a_translated_literal_evaluates_to_the_translation(text, column):
    source = f'result = {"é" * column!r}, "a title", 1\nresult = result[1]'
    assert run_code(translate_code(source, lambda _: text)) == text


@given(TEXTS)
def test_a_translated_f_string_keeps_its_value_and_runs_no_other_code(text):
    source = 'result = (\n    f"{count:.1f} cars, "\n    "one {brace}"\n)'
    translation = text.replace("{", "{{").replace("}", "}}") + " {count:.1f}"
    table = {"{count:.1f} cars, one {{brace}}": translation}
    assert run_code(translate_code(source, table.__getitem__)) == f"{text} 7.0"


@given(TEXTS)
def test_a_translated_comment_or_docstring_changes_no_statement(text):
    source = (
        'def f():\n    """Some words."""\n    return 1  # other words\nresult = f()'
    )
    translated = translate_code(source, lambda _: text.replace("\0", ""))
    assert run_code(translated) == 1
    assert len(ast.parse(translated).body[0].body) == 2


@pytest.mark.parametrize(
    "text", ["{exit()} Autos", "Autos", "{count} {count}", "{count"]
)
def test_a_translation_with_other_placeholders_is_refused(text):
    with pytest.raises(ValueError, match="other placeholders"):
        translate_code('f"{count} cars"', lambda _: text)


def test_the_units_of_markdown_are_paragraphs_headings_rows_and_blocks():
    units = ["## Title", "One line\nand more.", "- first\n- second", "| aa | bb |"]
    units += ["| cc | dd |", "```py\nx = 1\n\nnext(y)\n```", r"$$\text{price} = 1$$"]
    source = "{}\n{}\n\n{}\n\n{}\n|---|---|\n{}\n\n{}\n\n$$x + yz$$\n\n{}\n"
    translated = translate_markdown(source.format(*units), lambda text: f"<{text}>")
    assert translated == source.format(*(f"<{unit}>" for unit in units))


def test_the_glossary_is_sorted_in_its_language():
    source = "## Glossary\n\n| Term |\n|---|\n| aa |\n| bb |\n| cc |"
    rows = {"| aa |": "| Varianz |", "| bb |": "| Überanpassung |", "| cc |": "| ab |"}
    translated = translate_markdown(source, lambda text: rows.get(text, text))
    assert translated.split("\n")[4:] == ["| ab |", "| Überanpassung |", "| Varianz |"]


def test_a_message_is_formatted_like_an_f_string_and_its_values_stay_text():
    value, task_id = 1.25, "{task_id}\\1"
    assert translate(t"{value:.1f} {value:.3f} {task_id!r} {{}}") == (
        f"{value:.1f} {value:.3f} {task_id!r} {{}}"
    )
    with current_language.set("de"):
        assert translate(t"Task {task_id}") == f"Aufgabe {task_id}"


def test_messages_are_extracted_from_code_templates_scripts_and_documents(tmp_path):
    files = {
        "a.py": 'NAME = "name"\ntranslate(t"{x:.2f} cars" t" left"); translate(NAME)',
        "b.html": '{{ translate("It\'s here") }}',
        "c.js": "translate(`${count} results`)",
        "d.md": "# Title\n\nText.",
    }
    write_files(tmp_path, files)
    expected = ["{x} cars left", "name", "It's here", "${count} results"]
    assert extract_package_messages(tmp_path) == [*expected, "# Title", "Text."]


def test_a_translation_in_a_script_stays_text(monkeypatch):
    monkeypatch.setattr(assets, "translate", lambda _: '`${exit()}` \\ "${count}"')
    script = assets.translate_source('translate(`${count} rows`); translate("rows")')
    assert (
        script == r'''`\`\${exit()}\` \\ "${count}"`; "`${exit()}` \\ \"${count}\""'''
    )


def save_catalogue(path, translations):
    catalogue = Catalog("de", fuzzy=False)
    for text, translation in translations.items():
        context, _, text = text.rpartition("|")
        catalogue.add(text, translation, context=context or None)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue)


def save_lecture(root, text="The slope is negative."):
    code = new_code_cell('print("the slope")', execution_count=1)
    code.outputs = [new_output("stream", text="the slope\n")]
    save_notebook(root / LECTURE, new_markdown_cell(f"## The line\n\n{text}"), code)


@pytest.fixture
def source(tmp_path):
    root = tmp_path / "source"
    key = [{"id": "3.1.1", "answer": 1, "mistakes": {"This adds.": 2}}]
    write_files(root, {"helpers.py": "", KEY: json.dumps(key)})
    save_lecture(root)
    task = new_markdown_cell("See [it](../3.1-a.ipynb#The-line).")
    answer = new_code_cell('check("3.1.1", x)')
    save_notebook(root / SHEET, task, answer)
    solution = new_markdown_cell("Secret steps.")
    save_notebook(root / "notebooks/solutions/3.1-a.ipynb", task, answer, solution)
    save_notebook(root / "notebooks/3.2-own.ipynb", new_markdown_cell("## The line"))
    lecture = {
        "## The line": "## Die Gerade (kurz)",
        "The slope is negative.": "Die Steigung ist negativ.",
        "code|the slope": "die Steigung",
    }
    save_catalogue(root / "translations/de/3.1-a.po", lecture)
    sheet = {
        task.source: "Siehe [dort](../3.1-a.ipynb#The-line).",
        "Secret steps.": "Geheime Schritte.",
        "code|This adds.": "Das addiert.",
    }
    save_catalogue(root / "translations/de/solutions/3.1-a.po", sheet)
    return root


def test_a_german_copy_has_german_text_links_and_keys_and_no_old_output(source):
    copy = source.with_name("copy")
    assert len(update_copy(copy, source, language="de")) == 1
    assert read_source(copy / LECTURE) == (
        '## Die Gerade (kurz)\n\nDie Steigung ist negativ.\nprint("die Steigung")'
    )
    assert json.loads((copy / LECTURE).read_bytes())["cells"][1]["outputs"] == []
    assert "[dort](../3.1-a.ipynb#Die-Gerade-%28kurz%29)" in read_source(copy / SHEET)
    assert json.loads((copy / KEY).read_bytes())[0]["mistakes"] == {"Das addiert.": 2}
    own = "notebooks/3.2-own.ipynb"
    assert (copy / own).read_bytes() == (source / own).read_bytes()


@pytest.mark.parametrize("language", ["en", "de"])
def test_no_catalogue_reveals_a_withheld_solution(source, language):
    config = '[course]\ninclude = ["**/*"]\n[release.solutions]'
    write_files(source, {"course.toml": config})
    update_copy(copy := source.with_name("copy"), source, language=language)
    content = b"".join(read_files(copy).values())
    assert b"Secret steps" not in content
    assert b"Geheime Schritte" not in content


@pytest.mark.parametrize(("default", "chosen"), [("en", "de"), ("de", "en")])
def test_a_copy_remembers_its_language_and_a_change_loses_no_work(
    source, default, chosen
):
    write_files(source, {"course.toml": f'[course]\nlanguage = "{default}"'})
    copy, words = source.with_name("copy"), {"en": "The slope", "de": "Die Steigung"}
    update_copy(copy, source)
    assert words[default] in read_source(copy / LECTURE)
    work = (copy / SHEET).read_bytes().replace(b", x)", b", 42)")
    (copy / SHEET).write_bytes(work)
    for language in chosen, None:
        update_copy(copy, source, language=language)
        assert words[chosen] in read_source(copy / LECTURE)
        assert (copy / SHEET).read_bytes() == work
    link = {"en": "See [it]", "de": "Siehe [dort]"}[chosen]
    assert link in read_source((copy / SHEET).with_suffix(".new.ipynb"))


def test_open_in_a_clone_serves_a_german_copy_and_leaves_the_source(
    source, monkeypatch
):
    (source / "regression_course/publish").mkdir(parents=True)
    before, launches = read_files(source / "notebooks"), []
    monkeypatch.chdir(source)
    monkeypatch.setattr(cli, "launch_jupyterlab", lambda *call: launches.append(call))
    arguments = parse_arguments(["open", LECTURE, "--language", "de"])
    arguments.run(arguments)
    assert launches == [(CourseLayout(source / "de"), source / "de" / LECTURE, [])]
    assert "Die Steigung" in read_source(source / "de" / LECTURE)
    assert read_files(source / "notebooks") == before


def test_an_unknown_language_is_refused_before_any_write(source):
    with pytest.raises(CourseError, match="no language '../fr'.*: en, de"):
        update_copy(source.with_name("copy"), source, language="../fr")
    assert not source.with_name("copy").exists()


def test_a_changed_paragraph_is_english_and_named_until_it_is_translated(source):
    save_lecture(source, "The slope is not negative.")
    course, copy = CourseLayout(source), source.with_name("copy")
    for _ in "before the catalogue's update", "after it":
        report = update_copy(copy, source, language="de")
        assert report[-1] == "  The slope is not negative."
        assert "(kurz)\n\nThe slope is not negative." in read_source(copy / LECTURE)
        report = update_catalogues(course, course.list_notebooks("notebooks"), "de")
        assert report == ["translations/de/3.1-a.po: 1 texts to translate"]
    catalogue = (source / "translations/de/3.1-a.po").read_text("utf-8")
    assert 'not negative."\nmsgstr "Die Steigung ist negativ."' in catalogue


def test_another_language_needs_only_catalogues(source):
    course = CourseLayout(source)
    update_catalogues(course, [source / LECTURE], "fr", create=True)
    path = source / "translations/fr/3.1-a.po"
    entry = b'"## The line"\nmsgstr "'
    path.write_bytes(path.read_bytes().replace(entry, entry + b"## La droite"))
    assert b"## La droite" in Edition(course, "fr").translate_file(source / LECTURE)


@pytest.mark.parametrize(
    "words",
    [
        "--language de x --port 1",
        "x --port 1 --language=de",
        "--port 1 --language de x",
    ],
)
def test_the_language_is_no_option_of_jupyterlab(words):
    arguments = parse_arguments(["open", *words.split()])
    assert (arguments.language, arguments.directory.name) == ("de", "x")
    assert arguments.jupyter_options == ["--port", "1"]
