"""Measuring the slides of several decks in one browser page, with `static/check.js`."""

import base64
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from regression_course.publish.cache import CacheEntry
from regression_course.publish.render.assets import encode_data_url
from regression_course.publish.slides.deck import Deck, render_deck_page

type Measurements = list[list[str]]  # the problems that the browser finds on each slide
# The group is a PNG's first 24 bytes, which end with its width and height.
PNG_SOURCE = re.compile(
    r'(?<=<img src=")data:image/png;base64,(iVBORw0KGg[A-Za-z0-9+/]{22})[^"]*'
)


class OverflowCheck:
    """The browser works between `start_measurements` and `iterate_measurements`."""

    def __init__(self, browser: Browser) -> None:
        self._browser_version = browser.version
        self._page = browser.new_page(offline=True)
        self._page.set_content(render_deck_page("", "").decode())
        self._results: list[tuple[CacheEntry[Measurements], Measurements | None]] = []

    def start_measurements(self, decks: dict[Path, Deck]) -> None:
        bodies = []
        for path, deck in decks.items():
            inputs = self._browser_version, deck.body
            entry = CacheEntry[Measurements](("check", path.resolve()), inputs)
            self._results.append((entry, cached := entry.load_value()))
            if cached is None:
                bodies.append(PNG_SOURCE.sub(_replace_with_blank_image, deck.body))
        self._page.evaluate("startChecks", bodies)

    def iterate_measurements(self) -> Iterator[Measurements]:
        measured = iter(self._page.evaluate("checks"))
        for entry, result in self._results:
            if result is None:
                entry.store_value(result := next(measured))
            yield result


def _replace_with_blank_image(source: re.Match[str]) -> str:
    """Only its size counts, and sending the pixels to the browser takes seconds."""
    width, height = struct.unpack(">II", base64.b64decode(source[1])[-8:])
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"/>'
    return encode_data_url("image/svg+xml", svg.encode())
