"""`course quiz`: draw the variants, and write the XML file and the paper sheets."""

import io
from pathlib import Path

lazy from nbformat import from_dict
lazy from pypdf import PdfWriter

from regression_course.errors import CourseError
from regression_course.layout import (
    QUIZ_MANIFEST_PREFIX,
    CourseLayout,
    find_enclosing_course,
)
from regression_course.manifest import replace_files, write_atomically
from regression_course.publish.notebook_io import read_notebook
from regression_course.publish.render.assets import render_template
from regression_course.translation import translate
from regression_course.translation.edition import Edition, resolve_language
from regression_course.translation.messages import current_language
lazy from regression_course.publish.quiz.fields import SELECTION_RULE
lazy from regression_course.publish.quiz.moodle import build_moodle_xml
lazy from regression_course.publish.quiz.variants import (
    Variant,
    draw_variant,
    load_secret,
)
lazy from regression_course.publish.render.browser import launch_browser
lazy from regression_course.publish.render.pdf import print_pdf, read_page_numbers

MAX_VARIANTS = 1000


def build_quiz(
    path: Path,
    output_directory: Path,
    *,
    variant_count: int,
    pdf: bool = False,
    language: str | None = None,
) -> list[str]:
    """Write the files of one assignment, and return the report."""
    if not 1 <= variant_count <= MAX_VARIANTS:
        raise CourseError(
            f"--variants must be from 1 to {MAX_VARIANTS}, not {variant_count}."
        )
    path, directory = path.resolve(), output_directory.resolve()
    notebook = read_notebook(path)
    course = find_enclosing_course(path) or CourseLayout(path.parent)
    if directory == course.root or course.is_content(directory):
        raise CourseError(
            f"{directory} is part of the course, and the files contain the answers. "
            "Choose another directory, such as: --out quiz"
        )
    edition = Edition(course, resolve_language(course, language))
    if edition.has_catalogue(path):
        notebook = from_dict(edition.translate_notebook(notebook, path))
    with current_language.set(edition.language):
        secret, variants = load_secret(course.root), []
        for number in range(1, variant_count + 1):
            variants.append(draw_variant(path, notebook, secret, number))
            print(f"\rVariant {number} of {variant_count}", end="", flush=True)
        print()
        files = {f"{path.stem}.xml": build_moodle_xml(path.stem, variants)}
        if pdf:
            files |= _print_paper(course, path.stem, variants)
    names = [name for name in files if "/" not in name]
    if not directory.exists():
        # The answers stay out of git.
        write_atomically(directory / ".gitignore", b"*\n")
    replace_files(directory, files, f"{QUIZ_MANIFEST_PREFIX}{path.stem}.json")
    points = variants[0].points
    return [
        *edition.describe_untranslated_texts(),
        *(f"{path.name}: {problem}" for problem in dict.fromkeys(variants[0].problems)),
        f"{variant_count} variants of {len(variants[0].tasks)} tasks, {points} points:",
        *(f"  {output_directory / name}" for name in names),
    ]


def _print_paper(
    course: CourseLayout, stem: str, variants: list[Variant]
) -> dict[str, bytes]:
    files = {
        f"{stem}-data/{variant.number:03}-{file.name}": file.text.encode()
        for variant in variants
        for file in variant.files
    }
    with launch_browser() as browser:
        for name in "sheets", "marking-key":
            print(f"Printing {stem}-{name}.pdf")
            body = render_template(
                f"quiz/static/{name}.html",
                variants=variants,
                config=course.config,
                stem=stem,
                selection_rule=f"{translate(SELECTION_RULE)}.",
            )
            files[f"{stem}-{name}.pdf"] = print_pdf(browser, stem, body)
    name = f"{stem}-sheets.pdf"
    return files | {name: _insert_blank_pages(files[name], variants)}


def _insert_blank_pages(pdf: bytes, variants: list[Variant]) -> bytes:
    """Start each variant on an odd page, so that no two share a two-sided sheet.

    Chromium ignores `break-before: right`.
    """
    page_numbers, writer = read_page_numbers(pdf), PdfWriter(io.BytesIO(pdf))
    size, blank_count = writer.pages[0].mediabox, 0
    for variant in variants:
        index = page_numbers[f"variant-{variant.number}"] - 1 + blank_count
        if index % 2:
            writer.insert_blank_page(size.width, size.height, index)
            blank_count += 1
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()
