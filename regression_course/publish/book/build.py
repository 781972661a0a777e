"""`course book`: the site's pages in one document, with a title page and contents."""

import datetime
import io
from operator import methodcaller
from pathlib import Path
from typing import override

from nbformat import NotebookNode
from pypdf import PdfReader

from regression_course.errors import CourseError
from regression_course.exercises.tasks import TASK_TYPE
from regression_course.layout import CourseLayout
from regression_course.manifest import (
    compute_digest,
    ensure_replaceable,
    write_with_checksum,
)
from regression_course.publish.edition import open_edition
from regression_course.publish.render.assets import encode_file, render_template
from regression_course.publish.render.browser import launch_browser
from regression_course.publish.render.cells import Renderer
from regression_course.publish.render.markdown import highlight_code
from regression_course.publish.render.pdf import print_pdf, read_page_numbers
from regression_course.publish.sheets import CHECK, PROGRESS
from regression_course.publish.site.pages import Page, Publication, group_pages
from regression_course.translation import translate
from regression_course.workspace.status import describe_unpublished_files


class Book(Publication):
    """All pages share one document, so each id depends on the name of its page."""

    @override
    def create_url(self, origin: str, name: str, anchor: str = "") -> str:
        is_page = name.endswith(".html")
        return f"#{_create_id(name.removesuffix('.html'), anchor)}" if is_page else ""

    @override
    def render_cell(self, page: Page, cell: NotebookNode, renderer: Renderer) -> str:
        """Without the set-up, `progress`, a key's code and "not yet attempted"."""
        html = super().render_cell(page, cell, renderer)
        if cell.cell_type != "code":
            return html
        if html.startswith("<details>") or PROGRESS.fullmatch(cell.source):
            return ""
        if page.kind == "Exercises" and CHECK.search(cell.source):
            return f'<div class="cell answer">{highlight_code(cell.source)}</div>'
        if any(TASK_TYPE in output.get("data", {}) for output in cell.outputs):
            return f'<div class="cell">{renderer.render_outputs(cell)}</div>'
        return html


def build_book(
    course: CourseLayout,
    path: Path,
    *,
    include_solutions: bool = False,
    today: datetime.date | None = None,
    language: str | None = None,
) -> list[str]:
    """Print what students get on `today`, and return the report."""
    if path.suffix != ".pdf":
        raise CourseError(f"--out must name a file that ends in .pdf, not {path}.")
    ensure_replaceable(path)
    list_files = methodcaller(
        "list_distributed_files", include_solutions=include_solutions, today=today
    )
    with open_edition(course, language, {*list_files(course).values()}) as edition:
        book = Book(edition, list_files(edition))
        content = _print_book(book)
    write_with_checksum(path, content)
    page_count = len(PdfReader(io.BytesIO(content)).pages)
    return [
        *book.list_problems(),
        *describe_unpublished_files(course),
        f"{path}: {page_count} pages.",
    ]


def _print_book(book: Book) -> bytes:
    config = book.course.config
    _remove_final_headings(book)
    _rewrite_ids(book)
    title = config.title or translate("Regression")

    def render_body(page_numbers: dict[str, int]) -> str:
        return render_template(
            "book/static/book.html",
            title=title,
            config=config,
            logo=config.logo and encode_file(config.logo),
            groups=group_pages(book.pages),
            page_numbers=page_numbers,
            escape_css=_escape_css,
        )

    with launch_browser() as browser:
        # Chromium has no target-counter(), so a first print finds the page numbers.
        print("Laying out the pages")
        page_numbers = read_page_numbers(print_pdf(browser, title, render_body({})))
        print("Printing")
        return print_pdf(browser, title, render_body(page_numbers))


def _create_id(page_name: str, anchor: str) -> str:
    """Only ASCII letters and digits, which a PDF's destination keeps as they are."""
    return "id" + compute_digest(f"{page_name}#{anchor}".encode())[:12]


def _escape_css(text: str) -> str:
    """The content of a CSS string, in which no character has a special meaning."""
    return "".join(f"\\{ord(character):06x}" for character in text)


def _remove_final_headings(book: Book) -> None:
    """Remove a heading that no content follows, such as the one above `progress`."""
    for page in book.pages:
        for heading in page.content.find_all(["h2", "h3"], recursive=False)[-1:]:
            if heading.find_next_sibling() is None:
                heading.decompose()


def _rewrite_ids(book: Book) -> None:
    for page in book.pages:
        for tag in page.content.select("[id]"):
            tag["id"] = _create_id(page.name, str(tag["id"]))
        start = page.content.new_tag("a", id=_create_id(page.name, ""))
        page.content.select("h1")[0].insert(0, start)
    ids = {
        f"#{tag['id']}" for page in book.pages for tag in page.content.select("[id]")
    }
    for page in book.pages:
        for link in page.content.select('a[href=""], a[href^="#"]'):
            if link["href"] not in ids:
                link.unwrap()
