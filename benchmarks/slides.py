"""Time for a deck to open. Usage: python benchmarks/slides.py"""

import statistics
import tempfile
from pathlib import Path

from regression_course.layout import LECTURES, CourseLayout
from regression_course.publish.render.browser import launch_browser
from regression_course.publish.slides.build import read_decks, write_decks


def measure_opening(decks: list[Path]) -> list[float]:
    """From the request for the file until its first slide is set, with no cache."""
    times = []
    with launch_browser() as browser:
        for deck in decks:
            with browser.new_page(offline=True) as page:
                page.add_init_script(
                    "addEventListener('DOMContentLoaded', () =>"
                    " window.readyAt = deckReady.then(() => performance.now()))"
                )
                page.goto(deck.as_uri())
                times.append(page.evaluate("readyAt") / 1000)
    return times


def main() -> None:
    paths = CourseLayout(Path(__file__).resolve().parents[1]).list_notebooks(LECTURES)
    with tempfile.TemporaryDirectory() as temporary:
        decks = read_decks(paths, Path(temporary))
        write_decks(decks)
        times = measure_opening(list(decks))
    median, slowest = statistics.median(times), max(times)
    print(f"A deck is ready after {median:.2f} s (median), {slowest:.2f} s at most.")


if __name__ == "__main__":
    main()
