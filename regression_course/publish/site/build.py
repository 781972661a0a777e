"""`course site`: pages, decks, search and the download, written to one directory."""

import datetime
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from babel import Locale

from regression_course.errors import CourseError
from regression_course.layout import CourseLayout
from regression_course.manifest import SITE_MANIFEST, replace_files
from regression_course.publish.cache import CacheEntry
from regression_course.publish.edition import open_edition
from regression_course.publish.render import assets
from regression_course.publish.render.markdown import render_markdown
from regression_course.publish.site.pages import (
    GLOSSARY,
    Page,
    Publication,
    group_pages,
)
from regression_course.publish.site.practice import Site
from regression_course.publish.site.search import build_search_index
from regression_course.publish.slides.deck import (
    Deck,
    build_deck,
    create_deck_url,
    render_deck_page,
)
from regression_course.translation import translate
from regression_course.translation.edition import resolve_language
from regression_course.workspace.download import build_zip, read_readme
from regression_course.workspace.status import describe_unpublished_files

STATIC = Path(__file__).parent / "static"
DOWNLOAD = "regression-course.zip"


def build_site(
    course: CourseLayout,
    output_directory: Path,
    *,
    include_solutions: bool = False,
    today: datetime.date | None = None,
    languages: Sequence[str] = (),
) -> list[str]:
    """Publish what students get on `today`, and return the report.

    The first of `languages` is at the top, and each other one in its own subdirectory.
    """
    resolved = output_directory.resolve()
    if resolved == course.root or course.is_content(resolved):
        raise CourseError(
            f"{resolved} is part of the course, so the site would end up in its own "
            "download. Choose another directory, such as: --out site"
        )

    def list_published_files(source: CourseLayout) -> dict[str, Path]:
        paths = source.list_distributed_files(
            include_solutions=include_solutions, today=today
        )
        return {
            n: path for n, path in paths.items() if not path.is_relative_to(resolved)
        }

    first, *others = dict.fromkeys(
        resolve_language(course, x) for x in languages or [""]
    )
    prefixes = {first: ""} | {language: f"{language}/" for language in others}
    needed = {*list_published_files(course).values()}
    files: dict[str, bytes] = {}
    report = []
    for language, prefix in prefixes.items():
        other_sites = {
            other: ("../" if prefix else "") + prefixes[other]
            for other in prefixes
            if other != language
        }
        with open_edition(course, language, needed) as edition:
            # The pages know only these files, so no link can publish a withheld one.
            site = Site(edition, list_published_files(edition))
            files |= {prefix + n: c for n, c in _build_files(site, other_sites).items()}
        report += site.list_problems() + _describe_site(site, output_directory / prefix)
    replace_files(output_directory, files, SITE_MANIFEST)
    return describe_unpublished_files(course) + report


def _describe_site(site: Site, directory: Path) -> list[str]:
    solution_count = sum(page.kind == "Solutions" for page in site.pages)
    deck_count = sum(page.has_deck for page in site.pages)
    return [
        f"{directory / 'index.html'}: {len(site.pages)} pages, "
        f"{deck_count} decks, {solution_count} solutions.",
        f"{directory / DOWNLOAD}: {len(site.files)} files.",
    ]


def _build_files(
    publication: Publication, other_sites: dict[str, str]
) -> dict[str, bytes]:
    """`other_sites` holds the relative directory of the site in each other language."""
    paths = publication.files
    pages = publication.pages
    texts = _render_pages(publication, other_sites)
    texts["_static/search-index.js"] = build_search_index(pages)
    files = {
        name: paths[name].read_bytes()
        for page in pages
        for name in page.rendering.linked_files
    }
    files |= {_get_download_name(page): page.path.read_bytes() for page in pages}
    files |= {name: text.encode(errors="replace") for name, text in texts.items()}
    files |= _render_decks(publication)
    download = build_zip({name: path.read_bytes() for name, path in paths.items()})
    return files | _load_static_files(publication.course) | {DOWNLOAD: download}


def _render_pages(
    publication: Publication, other_sites: dict[str, str]
) -> dict[str, str]:
    config = publication.course.config

    def render_page(name: str, template: str, **variables: object) -> str:
        return assets.render_template(
            f"site/static/{template}.html",
            name=name,
            create_url=partial(publication.create_url, name),
            groups=group_pages(publication.pages),
            config=config,
            other_sites=other_sites,
            get_language_name=lambda language: Locale.parse(language).display_name,
            site_title=config.title or translate("Regression"),
            **variables,
        )

    readme = read_readme().partition("\n")[2]
    texts = {
        "index.html": render_page("index", "index", readme=render_markdown(readme)),
        "search.html": render_page("search", "search"),
    }
    for page in publication.pages:
        buttons = _list_buttons(page, publication.pages)
        texts[f"{page.name}.html"] = render_page(
            page.name, "page", page=page, buttons=buttons
        )
    return texts


def _list_buttons(page: Page, pages: list[Page]) -> dict[str, str]:
    """Each button's label, and the file of the site that it leads to."""
    if page.name == GLOSSARY:
        return {}
    names = {
        "Lecture": translate("Lecture"),
        "Exercises": translate("Exercises"),
        "Solutions": translate("Solutions"),
    }
    buttons = (
        {translate("Slides"): f"slides/{page.path.stem}.html"} if page.has_deck else {}
    )
    for other in pages:
        if other.path.name == page.path.name and other.path != page.path:
            buttons[names[other.kind]] = f"{other.name}.html"
    return buttons | {
        translate("Download this notebook"): _get_download_name(page),
        translate("Download the course to run it"): DOWNLOAD,
    }


def _get_download_name(page: Page) -> str:
    """A lecture, its sheet and its solution must not replace each other on download."""
    if page.kind in ("Exercises", "Solutions"):
        return f"{page.name}-{page.kind.lower()}.ipynb"
    return f"notebooks/{page.path.name}"


def _render_decks(publication: Publication) -> dict[str, bytes]:
    def resolve_link(path: Path, anchor: str) -> str | None:
        if (page := publication.find_page(path, anchor)) is None:
            return None
        if page.has_deck:
            return create_deck_url(path, anchor)
        return publication.create_url("slides/", f"{page.name}.html", anchor)

    files, config = {}, publication.course.config
    for page in filter(lambda page: page.has_deck, publication.pages):
        entry: CacheEntry[Deck] = publication.open_cache_entry("deck", page)
        deck = entry.load_or_build(
            partial(build_deck, page.path, page.notebook, resolve_link, config),
            lambda deck: deck.dependencies,
        )
        files[f"slides/{page.path.stem}.html"] = render_deck_page(deck.title, deck.body)
    return files


def _load_static_files(course: CourseLayout) -> dict[str, bytes]:
    files = {
        f"_static/{path.name}": assets.translate_source(
            path.read_text("utf-8")
        ).encode()
        for path in (*STATIC.iterdir(), *assets.STATIC.iterdir())
        if path.suffix in (".css", ".js", ".svg") and path.name != "print.css"
    }
    files["_static/mathjax.js"] = assets.get_mathjax_path().read_bytes()
    if logo := course.config.logo:
        files[f"_static/logo{logo.suffix}"] = logo.read_bytes()
    # The function keeps Vega's names out of the page's global scope.
    files["_static/vega.js"] = f"(() => {{{assets.build_vega_script()}\n}})();".encode()
    return files | {".nojekyll": b""}  # else GitHub Pages hides _static
