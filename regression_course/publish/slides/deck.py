"""A notebook's cells, grouped into slides and rendered as a reveal.js page."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

lazy from nbformat import NotebookNode

from regression_course.config import CourseConfig
from regression_course.errors import CourseError
from regression_course.publish.notebook_io import (
    get_slide_type,
    has_tag,
    starts_slide,
)
from regression_course.publish.render import assets
from regression_course.publish.render.cells import LinkResolver, Renderer, extract_text
from regression_course.translation.messages import current_language

STATIC = Path(__file__).parent / "static"
HEADING = re.compile(r"<(h[1-6])\b.*?</\1>", re.DOTALL)
MACRO = re.compile(
    r'<span class="math[^>]*>[^<]*'
    r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b[^<]*</span>"
)


class NoSlidesError(CourseError):
    """The notebook has no cell that starts a slide."""


@dataclass
class Slide:
    heading: str | None
    is_title: bool = False
    steps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    fragment_count: int = 0

    def add_step(self, html: str, *, is_fragment: bool) -> None:
        """Add a cell, which appears on a key press or with the cell before it."""
        self.fragment_count += bool(is_fragment and self.steps)
        index = self.fragment_count
        attributes = f' fragment" data-fragment-index="{index}' if index else ""
        self.steps.append(f'<div class="step{attributes}">{html}</div>')


@dataclass
class Deck:
    title: str
    slides: list[Slide]
    macros: str  # formulas that define TeX commands, from anywhere in the notebook
    config: CourseConfig
    dependencies: set[Path]  # the image files that it embeds

    @functools.cached_property
    def body(self) -> str:
        logo = self.config.logo and assets.encode_file(self.config.logo)
        return assets.render_template(
            "slides/static/slides.html", deck=self, config=self.config, logo=logo
        )


def build_deck(
    path: Path,
    notebook: NotebookNode,
    resolve_link: LinkResolver,
    config: CourseConfig,
    *,
    short: bool = False,
) -> Deck:
    """The slides of a notebook. `resolve_link` handles links to other files."""
    if not any(map(starts_slide, notebook.cells)):
        raise NoSlidesError(
            f"{path} has no cell that starts a slide. In JupyterLab, select a cell, "
            "open the Property Inspector (the cogwheels on the right), and under "
            'Common Tools set its Slide Type to "Slide".'
        )

    def resolve_own_link(target: Path, anchor: str) -> str | None:
        is_own = target == path and anchor
        return f"#/{quote(anchor)}" if is_own else resolve_link(target, anchor)

    slides: list[Slide] = []
    early_notes: list[str] = []
    macros: list[str] = []
    dependencies = {config.logo} if config.logo else set()
    has_only_heading = False
    for cell, is_optional in mark_optional_cells(notebook):
        kind = "skip" if short and is_optional else get_slide_type(cell)
        renderer = Renderer(path, resolve_own_link, dependencies=dependencies)
        is_needed = kind != "skip" or cell.cell_type == "markdown"
        html = renderer.render_cell(cell, hide_plot_code=True) if is_needed else ""
        macros += MACRO.findall(html)
        if kind == "skip" or not (starts_slide(cell) or cell.source.strip()):
            continue
        if kind == "notes":
            (slides[-1].notes if slides else early_notes).append(html)
            continue
        if starts_slide(cell) or not slides:
            heading = HEADING.search(html)
            slides.append(Slide(heading and extract_text(heading[0]), not slides))
        slide = slides[-1]
        # A heading above an empty slide is not worth a key press.
        slide.add_step(html, is_fragment=kind == "fragment" and not has_only_heading)
        slide.problems += renderer.problems
        if cell.cell_type == "code" and not (cell.execution_count or cell.outputs):
            slide.problems.append("a cell has not been run: use `course refresh`")
        has_only_heading = not HEADING.sub("", html).strip() and len(slide.steps) == 1
    if not slides:
        raise NoSlidesError(f"Every slide of {path} is tagged `optional`.")
    slides[0].notes[:0] = early_notes
    title = slides[0].heading or path.stem
    if config.title or config.byline or config.logo:
        cover = assets.render_template(
            "slides/static/cover.html", config=config, title=title
        )
        slides.insert(0, Slide(config.title or title, is_title=True, steps=[cover]))
    return Deck(title, slides, "".join(macros), config, dependencies)


def create_deck_url(path: Path, anchor: str) -> str:
    """The URL of a slide of the notebook `path`, from another deck."""
    return quote(f"{path.stem}.html") + (f"#/{quote(anchor)}" if anchor else "")


def mark_optional_cells(notebook: NotebookNode) -> Iterator[tuple[NotebookNode, bool]]:
    """The tag `optional` covers a Slide with its Sub-Slides, a Sub-Slide, or a cell."""
    in_optional_section = in_optional_slide = False
    for cell in notebook.cells:
        is_tagged = has_tag(cell, "optional")
        if get_slide_type(cell) == "slide":
            in_optional_section = is_tagged
        if starts_slide(cell):
            in_optional_slide = is_tagged or in_optional_section
        yield cell, is_tagged or in_optional_slide


def render_deck_page(title: str, body: str) -> bytes:
    """A reveal.js page around the body of a deck, with everything that it needs."""
    has_explorer = '<figure class="explorer"' in body
    page = assets.render_template(
        "slides/static/deck.html",
        assets=_load_assets(current_language.get()),
        title=title,
        body=body,
        vega=assets.build_vega_script() if has_explorer else "",
    )
    return page.encode(errors="replace")


@functools.cache
def _load_assets(_language: str) -> dict[str, str]:
    """`_language` is the current one, in which the deck's own script is written."""
    reveal = assets.get_reveal_directory()
    own_script = assets.concatenate_files(
        assets.STATIC / "explorers.js",
        *(
            STATIC / f"{name}.js"
            for name in ("check", "speaker", "synchronise", "deck")
        ),
    )
    scripts = {
        "reveal": assets.concatenate_files(reveal / "dist/reveal.js"),
        "mathjax": assets.concatenate_files(assets.get_mathjax_path()),
        "deck": assets.translate_source(own_script),
    }
    styles = assets.concatenate_files(reveal / "dist/reveal.css", STATIC / "deck.css")
    return {"styles": f"{styles}\n{assets.build_font_faces()}"} | {
        name: assets.escape_script(script) for name, script in scripts.items()
    }
