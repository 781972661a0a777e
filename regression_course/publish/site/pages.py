"""The distributed notebooks as linked HTML pages."""

import posixpath
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode, from_dict

from regression_course.errors import CourseError
from regression_course.layout import (
    LECTURES,
    OVERVIEW,
    SHEETS,
    SOLUTIONS,
    CourseLayout,
    get_lecture_id,
)
from regression_course.publish.cache import CacheEntry, compute_file_digest
from regression_course.publish.notebook_io import read_notebook, starts_slide
from regression_course.publish.render.cells import Renderer, create_anchor
from regression_course.translation import translate

KINDS = {LECTURES: "Lecture", SHEETS: "Exercises", SOLUTIONS: "Solutions"}
GLOSSARY = "glossary"
HEADINGS = "h1, h2, h3, h4, h5, h6"


@dataclass
class Rendering:
    """What a page's notebook becomes, as plain data that a later build can reuse."""

    title: str = ""
    html: str = ""
    headings: dict[str, str] = field(default_factory=dict)  # of the sections, by id
    anchors: set[str] = field(default_factory=set)
    classes: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)  # page name and anchor
    linked_files: set[str] = field(default_factory=set)
    dependencies: set[Path] = field(default_factory=set)


@dataclass(eq=False)
class Page:
    name: str  # its path in the site, without ".html"
    path: Path  # of its notebook
    digest: str | None  # of that file
    notebook: NotebookNode
    kind: str
    rendering: Rendering = field(default_factory=Rendering)

    @property
    def title(self) -> str:
        return self.rendering.title

    @cached_property
    def content(self) -> BeautifulSoup:
        return BeautifulSoup(self.rendering.html, "html.parser")

    @property
    def has_deck(self) -> bool:
        return self.kind == "Lecture" and any(map(starts_slide, self.notebook.cells))

    @property
    def chapter(self) -> str:
        """The "3" of 3.1, or "" for a notebook without a number."""
        number, dot, _ = get_lecture_id(self.path).partition(".")
        return number if dot and number.isdigit() else ""


class Publication:
    """A page for each notebook among `files`, and one for the glossary."""

    def __init__(self, course: CourseLayout, files: dict[str, Path]) -> None:
        self.course, self.files = course, files
        self.pages = [
            Page(
                course.get_name(path).removesuffix(".ipynb"),
                path,
                compute_file_digest(path),
                read_notebook(path),
                kind,
            )
            for directory, kind in KINDS.items()
            for path in course.list_notebooks(directory)
            if course.get_name(path) in files
        ]
        if not self.pages:
            raise CourseError(
                f"{course.root} has no notebook to publish today. See `course status`."
            )
        self._pages_by_path = {page.path: page for page in self.pages}
        self._glossary = self._split_glossary()
        self.pages += filter(None, [self._glossary])
        # What a page depends on besides its notebook and the files that it reads.
        self._context = (
            course.config,
            sorted(files),
            course.list_notebooks(*KINDS),
            [(page.name, page.has_deck) for page in self.pages],
        )
        for number, page in enumerate(self.pages, start=1):
            entry: CacheEntry[Rendering] = self.open_cache_entry("page", page)
            if not (rendering := entry.load_value()):
                print(f"[{number}/{len(self.pages)}] {page.name}", flush=True)
                rendering = self._render_page(page)
                entry.store_value(rendering, rendering.dependencies)
            page.rendering = rendering

    def open_cache_entry[T](self, part: str, page: Page) -> CacheEntry[T]:
        name = type(self).__name__, part, page.path, page.name
        return CacheEntry(name, (self._context, page.digest))

    def list_problems(self) -> list[str]:
        pages = {page.name: page for page in self.pages}
        problems = []
        for page in self.pages:
            found = page.rendering.problems + [
                f'the link to "{anchor[3:]}" names no heading of '
                f"{pages[name].path.name}"
                for name, anchor in page.rendering.links
                if anchor and anchor not in pages[name].rendering.anchors
            ]
            prefix = self.course.get_name(page.path)
            problems += [f"{prefix}: {problem}" for problem in dict.fromkeys(found)]
        return problems

    def find_page(self, path: Path, anchor: str) -> Page | None:
        """The page that shows the heading `anchor` of the notebook `path`."""
        glossary = self._glossary
        if (
            glossary
            and path == glossary.path
            and anchor == create_anchor(translate("Glossary"))
        ):
            return glossary
        return self._pages_by_path.get(path)

    def create_url(self, origin: str, name: str, anchor: str = "") -> str:
        """The relative URL of the site's file `name`, from the page `origin`."""
        path = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{origin}"))
        return quote(path) + (f"#{quote(anchor)}" if anchor else "")

    def render_cell(self, page: Page, cell: NotebookNode, renderer: Renderer) -> str:
        html = renderer.render_cell(cell)
        if cell.cell_type != "code":
            return html
        if cell.source.rstrip().endswith("helpers.use_style()"):
            summary = escape(
                translate("Show the set-up, which is the same in every notebook")
            )
            return f"<details><summary>{summary}</summary>{html}</details>"
        return f'<div class="cell">{html}</div>'

    def _split_glossary(self) -> Page | None:
        overview = self._pages_by_path.get(self.course.root / OVERVIEW)
        heading = f"## {translate('Glossary')}"
        for index, cell in enumerate(overview.notebook.cells if overview else []):
            if overview and cell.source.partition("\n")[0].strip() == heading:
                cells = overview.notebook.cells
                overview.notebook.cells = cells[:index]
                notebook = from_dict({"cells": cells[index:]})
                return Page(
                    GLOSSARY, overview.path, overview.digest, notebook, "Glossary"
                )
        return None

    def _resolve_link(
        self, page: Page, result: Rendering, path: Path, anchor: str
    ) -> str | None:
        if target := self.find_page(path, anchor):
            result.links.append((target.name, anchor))
            return self.create_url(page.name, f"{target.name}.html", anchor)
        is_inside = path.is_relative_to(self.course.root)
        if is_inside and (name := self.course.get_name(path)) in self.files:
            result.linked_files.add(name)
            return self.create_url(page.name, name)
        is_withheld = path in self.course.list_notebooks(*KINDS)
        if not is_withheld:
            result.problems.append(
                f"the link to {path.name} leads to no published file"
            )
        return None

    def _render_page(self, page: Page) -> Rendering:
        result = Rendering()
        resolve_link = partial(self._resolve_link, page, result)
        renderer = Renderer(
            page.path, resolve_link, result.problems, result.dependencies
        )
        cells = [cell for cell in page.notebook.cells if cell.source.strip()]
        parts = [self.render_cell(page, cell, renderer) for cell in cells]
        page.content = content = BeautifulSoup("".join(parts), "html.parser")
        title = content.find()
        if not (title and title.css.match(HEADINGS)):
            title = content.new_tag("h1", string=page.path.stem)
            content.insert(0, title)
        for heading in content.find_all("h1"):
            heading.name = "h2"
        title.name, result.title = "h1", title.text
        for link in content.find_all("a", href=False, id=False):
            link.unwrap()
        for row in content.select("tbody tr") if page.name == GLOSSARY else []:
            row["id"] = create_anchor(row.select("td")[0].text)
        _number_repeated_ids(targets := content.find_all(id=True))
        if not all(image.get("alt") for image in content.find_all("img")):
            result.problems.append(
                'an image has no alt text: add {"alt": "..."} to its cell\'s metadata, '
                "or write ![...](file) in Markdown"
            )
        result.html = content.decode()
        result.anchors = {str(tag["id"]) for tag in targets}
        result.headings = {
            str(tag["id"]): tag.text for tag in targets if tag.name == "h2"
        }
        result.classes = {
            name
            for tag in content.find_all()
            for name in tag.get_attribute_list("class")
        }
        return result


def _number_repeated_ids(tags: list[Tag]) -> None:
    counts: Counter[str] = Counter()
    for tag in tags:
        anchor = str(tag["id"])
        counts[anchor] += 1
        if counts[anchor] > 1:
            tag["id"] = f"{anchor}-{counts[anchor]}"


def group_pages(pages: list[Page]) -> dict[str, list[Page]]:
    """The pages under their captions, chapter by chapter, with the glossary last."""
    chapters = [*dict.fromkeys(page.chapter for page in pages)]
    has_chapters = len({*chapters} - {""}) > 1
    captions = {
        "Lecture": translate("Lectures"),
        "Exercises": translate("Exercises"),
        "Solutions": translate("Solutions"),
        "Glossary": translate("Look up"),
    }
    groups: dict[str, list[Page]] = {}
    for page in sorted(
        pages,
        key=lambda page: (
            page.name == GLOSSARY,
            has_chapters and int(page.chapter or 10**9),
        ),
    ):
        caption = captions[page.kind]
        if has_chapters and page.name != GLOSSARY:
            prefix = (
                translate(t"Chapter {page.chapter}")
                if page.chapter
                else translate("Further")
            )
            caption = f"{prefix}: {caption}"
        groups.setdefault(caption, []).append(page)
    return groups
