"""Variants as Moodle XML: a category with one Cloze question for each."""

import base64
import mimetypes
import re
from html import escape
from xml.etree import ElementTree as ET

from regression_course.publish.quiz.fields import SELECTION_RULE, Field
from regression_course.publish.quiz.variants import CsvFile, TaskFields, Variant
from regression_course.publish.render.markdown import render_markdown
from regression_course.translation import translate

NUMBER_FORMAT = (
    "**How to type a number:** use a decimal point and a plain hyphen, as in `-0.158` "
    "or `2950`, with no comma and no unit. Give an integer exactly and any other "
    "number with at least three significant digits, and round only the final result."
)
FORMULA = re.compile(r'<span class="math( display)?">(.*?)</span>', re.DOTALL)
EMOTICON = re.compile(  # the defaults of Moodle's emoticon filter
    r"\((?:[ynh ]|grr|heart|martin)\)|:o?\)|:\(|[:;B^8]-\)|:-[(D/PpIX]"
    r"|[V8|]-\.|8-[o\[]|P-\||xx-P|}-]"
)
DATA_URL = re.compile(r'src="data:(image/[\w+-]+);base64,([^"]+)"')


def build_moodle_xml(category: str, variants: list[Variant]) -> bytes:
    quiz = ET.Element("quiz")
    question = ET.SubElement(quiz, "question", type="category")
    # A single slash separates the levels of a category's path.
    _add_text(question, "category", f"top/{category.replace('/', '//')}")
    for variant in variants:
        question = ET.SubElement(quiz, "question", type="cloze")
        name = translate(t"variant {variant.number:03}")
        _add_text(question, "name", f"{category}, {name}")
        files = {
            file.name: base64.b64encode(file.text.encode()).decode()
            for file in variant.files
        }
        parts = [*map(_render_part, variant.question)]
        parts.insert(1, render_markdown(translate(NUMBER_FORMAT)).strip())
        _add_html(question, "questiontext", "".join(parts), files)
        _add_html(
            question, "generalfeedback", _convert_html("".join(variant.solution)), {}
        )
    ET.indent(quiz)
    return bytes(ET.tostring(quiz, encoding="UTF-8", xml_declaration=True))


def _render_part(part: str | CsvFile | TaskFields) -> str:
    match part:
        case CsvFile():
            link = (
                f'<a href="@@PLUGINFILE@@/{part.name}?forcedownload=1">{part.name}</a>'
            )
            description = escape(part.description.removeprefix(part.name))
            return f"<p>{link}{_convert_html(description)}</p>"
        case TaskFields():
            # Moodle shows the sum of the options' marks, but it counts at least 0.
            rule = translate(SELECTION_RULE)
            note = translate(t"{rule}, even if the review shows a negative mark.")
            return "".join(
                f"<p>{escape(note)}</p>"
                * (field.kind == "selection")
                + f"<p>{_convert_html(escape(field.label))} ({field.points_text}): "
                f"{_encode_field(field)}</p>"
                for field in part.fields
            )
    return _convert_html(part)


def _convert_html(html: str) -> str:
    """Moodle's delimiters for formulas, and no text that reads as a Cloze field."""
    html = FORMULA.sub(lambda m: rf"\[{m[2]}\]" if m[1] else rf"\({m[2]}\)", html)
    html = re.sub(r"</?span[^>]*>", "", html)
    html = re.sub(r"<(/?)h([123])\b[^>]*>", lambda m: f"<{m[1]}h{int(m[2]) + 2}>", html)
    html = re.sub(r"<table[^>]*>", '<table class="table w-auto text-end">', html)
    return re.sub(r"\{(?=\d*:|#)", "&#123;", _escape_emoticons(html))


def _escape_emoticons(html: str) -> str:
    """Keep Moodle's emoticon filter from replacing the `(y)` of `len(y)` by an icon."""
    return EMOTICON.sub(lambda m: re.sub("[()-]", _encode_entity, m[0]), html)


def _encode_entity(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def _encode_field(field: Field) -> str:
    alternatives = []
    for value, feedback, tolerance in field.alternatives:
        # One wrong option cancels a selection, so that ticking all earns nothing.
        wrong = "%-100%" if field.kind == "selection" else "%0%"
        answer = value if isinstance(value, str) else f"{value:.10g}:{tolerance:.10g}"
        # Moodle splits the field at these characters, then decodes entities once.
        encoded = re.sub(
            r"[&{}~\\]", _encode_entity, _escape_emoticons(escape(feedback))
        )
        alternatives.append(f"{wrong}{answer}#{encoded}" if feedback else f"={answer}")
    kind = {
        "number": "NUMERICAL",
        "choice": "MULTICHOICE_H",
        "selection": "MULTIRESPONSE_H",
    }
    return f"{{{field.points}:{kind[field.kind]}:{'~'.join(alternatives)}}}"


def _add_html(question: ET.Element, tag: str, html: str, files: dict[str, str]) -> None:
    """Add a text, with its images as attached files. `files` are in base64."""
    attached = dict(files)

    def attach_image(match: re.Match[str]) -> str:
        name = f"figure-{len(attached) + 1}{mimetypes.guess_extension(match[1])}"
        attached[name] = match[2]
        return f'class="img-fluid" src="@@PLUGINFILE@@/{name}"'

    element = _add_text(question, tag, DATA_URL.sub(attach_image, html))
    element.set("format", "html")
    for name, content in attached.items():
        ET.SubElement(
            element, "file", name=name, path="/", encoding="base64"
        ).text = content


def _add_text(parent: ET.Element, tag: str, text: str) -> ET.Element:
    element = ET.SubElement(parent, tag)
    ET.SubElement(element, "text").text = text
    return element
