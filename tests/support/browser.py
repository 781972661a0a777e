"""A real browser for tests. conftest.py offers its fixtures to every test.

`browser` is shared by all tests; `tab` is a fresh page with the network refused.
"""

import contextlib
import functools
import os
import threading
from dataclasses import dataclass, field
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

import pytest
lazy from axe_playwright_python.sync_playwright import Axe

lazy from regression_course.publish.render.browser import (
    BrowserNotFoundError,
    launch_browser,
)


@dataclass
class Tab:
    """A Playwright page, and what it and its pop-ups did that they should not."""

    page: Any
    requests: list[str] = field(default_factory=list)  # refused, to other machines
    files: list[str] = field(default_factory=list)  # allowed, to this machine
    errors: list[str] = field(default_factory=list)  # thrown or logged by scripts


def skip_unless_ci(reason):
    """Skip a test that lacks a program. In CI, which installs them all, fail it."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def browser():
    with contextlib.ExitStack() as stack:
        try:
            started = stack.enter_context(launch_browser())
        except BrowserNotFoundError as error:
            skip_unless_ci(str(error))
        yield started


@contextlib.contextmanager
def open_tab(browser, **options):
    """A tab that may load files and pages from this machine, and nothing else."""
    size = {"width": 1280, "height": 720}
    with browser.new_context(**{"viewport": size, **options}) as context:
        tab = Tab(context.new_page())

        def is_remote(url):
            parts = urlsplit(url)
            is_web = parts.scheme in ("http", "https")
            return is_web and parts.hostname not in ("127.0.0.1", "localhost")

        def record_request(request):
            (tab.requests if is_remote(request.url) else tab.files).append(request.url)

        def record_error(message):
            if message.type == "error":
                tab.errors.append(message.text)

        context.route(is_remote, lambda route: route.abort())
        context.on("request", record_request)
        context.on("console", record_error)
        context.on("weberror", lambda event: tab.errors.append(str(event.error)))
        yield tab


@pytest.fixture
def tab(browser):
    with open_tab(browser) as opened:
        yield opened


@contextlib.contextmanager
def serve_directory(directory):
    """Yield the URL, without a final slash, of a local HTTP server for `directory`."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def find_violations(page):
    """The serious and critical violations that axe finds on `page`."""
    options = {"resultTypes": ["violations"], "preload": False}
    # Nothing in the drawing of a formula is for a screen reader, and it is large.
    page.locator("mjx-container > svg").evaluate_all(
        "drawings => drawings.forEach((drawing) => drawing.replaceChildren())"
    )
    return [
        (found["id"], [node["html"][:200] for node in found["nodes"][:3]])
        for found in Axe().run(page, options=options).response["violations"]
        if found["impact"] in ("serious", "critical")
    ]
