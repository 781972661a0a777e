"""Finding and starting a Chromium or Chrome that is on this machine."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Error, sync_playwright

from regression_course.errors import CourseError

INSTALL_HINT = (
    "Install Chrome, Chromium or Edge, run `playwright install chromium`, or set "
    "COURSE_BROWSER to the path of such a browser."
)
CANDIDATES = [
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"${ProgramFiles}\Google\Chrome\Application\chrome.exe",
    r"${LocalAppData}\Google\Chrome\Application\chrome.exe",
    r"${ProgramFiles(x86)}\Microsoft\Edge\Application\msedge.exe",
]


class BrowserNotFoundError(CourseError):
    """No browser is installed. A browser that fails raises a plain CourseError."""


@contextmanager
def launch_browser() -> Iterator[Browser]:
    """A headless browser: the one named in COURSE_BROWSER, or the first one found."""
    with sync_playwright() as playwright:
        path = _find_browser(playwright.chromium.executable_path)
        try:
            with playwright.chromium.launch(executable_path=path) as browser:
                yield browser
        except Error as error:
            cause = error.message.partition("\n")[0]
            raise CourseError(f"The browser {path} failed: {cause}") from error


def _find_browser(bundled_path: str) -> Path:
    configured = os.environ.get("COURSE_BROWSER")
    for candidate in [configured] if configured else [bundled_path, *CANDIDATES]:
        if path := shutil.which(os.path.expandvars(candidate)):
            return Path(path)
    location = f" at {configured}" if configured else ""
    raise BrowserNotFoundError(f"No browser was found{location}. {INSTALL_HINT}")
