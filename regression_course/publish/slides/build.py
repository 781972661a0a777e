"""`course slides`: write decks, report the slides that do not fit, print handouts."""

import contextvars
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import Browser

from regression_course.config import CourseConfig
from regression_course.errors import CourseError
from regression_course.layout import find_enclosing_course, read_source
from regression_course.manifest import ensure_replaceable, write_with_checksum
from regression_course.publish.cache import CacheEntry, compute_file_digest
from regression_course.publish.notebook_io import read_notebook
from regression_course.publish.render.browser import (
    BrowserNotFoundError,
    launch_browser,
)
from regression_course.publish.slides.check import Measurements, OverflowCheck
from regression_course.publish.slides.deck import (
    Deck,
    NoSlidesError,
    build_deck,
    create_deck_url,
    render_deck_page,
)


def build_slides(
    paths: list[Path],
    output_directory: Path,
    *,
    pdf: bool = False,
    short: bool = False,
    skip_unusable: bool = False,
) -> None:
    """Write a deck for each notebook, and report the slides that need a change."""
    for path in paths if pdf else []:
        ensure_replaceable(output_directory / f"{path.stem}.pdf")
    # The browser starts while the notebooks are read, and measures all decks in one
    # page while their files are written.
    with ThreadPoolExecutor() as executor:
        future = executor.submit(
            contextvars.copy_context().run,  # which holds the language
            read_decks,
            paths,
            output_directory,
            short=short,
            skip_unusable=skip_unusable,
        )
        try:
            with launch_browser() as browser:
                check = OverflowCheck(browser)
                check.start_measurements(decks := future.result())
                write_decks(decks)
                measured = check.iterate_measurements()
                for (path, deck), found in zip(decks.items(), measured, strict=True):
                    _print_report(path, deck, found)
                    if pdf:
                        _write_handout(browser, path)
        except BrowserNotFoundError as error:
            decks = future.result()
            write_decks(decks)
            for path, deck in decks.items():
                _print_report(path, deck, [[] for _ in deck.slides])
            if pdf:
                raise CourseError(
                    f"The decks are written, but no PDF. {error}"
                ) from error
            print(
                f"The slides were not checked for overflow. {error} Or open a deck in "
                "any browser with ?check after its address."
            )
    if damaged := [str(path) for path in paths if read_source(path) is None]:
        raise CourseError(f"No deck was built from the damaged {', '.join(damaged)}.")


def read_decks(
    paths: list[Path],
    output_directory: Path,
    *,
    short: bool = False,
    skip_unusable: bool = False,
) -> dict[Path, Deck]:
    """The deck of each notebook, by the path that it is to be written to."""
    targets = _assign_targets(list(map(Path.resolve, paths)), output_directory)
    # A deck that an earlier call left in the directory can be linked to as well.
    linkable = {
        sibling
        for directory in {path.parent for path in targets}
        for sibling in directory.glob("*.ipynb")
        if sibling in targets or (output_directory / f"{sibling.stem}.html").is_file()
    }

    def resolve_link(target: Path, anchor: str) -> str | None:
        return create_deck_url(target, anchor) if target in linkable else None

    def load_deck(path: Path, config: CourseConfig) -> Deck:
        inputs = config, sorted(linkable), compute_file_digest(path)
        return CacheEntry[Deck](("deck", path, short), inputs).load_or_build(
            lambda: build_deck(
                path, read_notebook(path), resolve_link, config, short=short
            ),
            lambda deck: deck.dependencies,
        )

    decks = {}
    for path, target in targets.items():
        course = find_enclosing_course(path) or find_enclosing_course(Path.cwd())
        config = course.config if course else CourseConfig()
        try:
            decks[target] = load_deck(path, config)
        except CourseError as error:
            is_unusable = isinstance(error, NoSlidesError) or not read_source(path)
            if not (skip_unusable and is_unusable):
                raise
            print(f"Skipped: {error}")
        else:
            ensure_replaceable(target)
    return decks


def write_decks(decks: dict[Path, Deck]) -> None:
    for path, deck in decks.items():
        write_with_checksum(path, render_deck_page(deck.title, deck.body))


def _assign_targets(paths: list[Path], output_directory: Path) -> dict[Path, Path]:
    if not paths:
        raise CourseError("There are no lectures here. Name the notebooks to build.")
    by_stem: dict[str, Path] = {}
    for path in paths:
        if (other := by_stem.setdefault(path.stem.casefold(), path)) != path:
            raise CourseError(
                f"{other} and {path} would both become {path.stem}.html. "
                "Rename one, or build it into another directory."
            )
    return {path: output_directory / f"{path.stem}.html" for path in by_stem.values()}


def _print_report(path: Path, deck: Deck, measured: Measurements) -> None:
    print(f"{path}: {len(deck.slides)} slides")
    for number, (slide, found) in enumerate(zip(deck.slides, measured, strict=True), 1):
        name = f' "{slide.heading}"' if slide.heading else ""
        for problem in slide.problems + found:
            print(f"  slide {number}{name}: {problem}")


def _write_handout(browser: Browser, path: Path) -> None:
    def print_handout() -> bytes:
        with browser.new_page(offline=True) as page:
            page.set_default_timeout(0)  # a busy machine is slow, not broken
            page.goto(f"{path.resolve().as_uri()}?print-pdf")
            page.evaluate("deckReady")
            return page.pdf(
                prefer_css_page_size=True, print_background=True, tagged=True
            )

    handout = path.with_suffix(".pdf")
    inputs = browser.version, compute_file_digest(path)
    entry = CacheEntry[bytes](("handout", path.resolve()), inputs)
    write_with_checksum(handout, entry.load_or_build(print_handout))
    print(handout)
