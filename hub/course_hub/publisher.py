"""Serve today's files as a zip. Only the hub reads the instructor's repository."""

import logging
import os
import subprocess
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from regression_course.errors import CourseError
from regression_course.layout import TRANSLATIONS, CourseLayout
from regression_course.translation.edition import Edition, resolve_language
from regression_course.workspace.download import build_zip

GIT_TIMEOUT_SECONDS = 120

logger = logging.getLogger("JupyterHub.publisher")


def fetch_repository(repository: str, checkout: Path) -> None:
    """Reset `checkout` to the default branch of `repository`, even if amended."""
    checkout.mkdir(mode=0o700, exist_ok=True)
    for arguments in (
        ["init", "--quiet"],
        ["fetch", "--quiet", "--", repository, "HEAD"],
        ["reset", "--quiet", "--hard", "FETCH_HEAD"],
    ):
        subprocess.run(
            ["git", *arguments],
            cwd=checkout,
            env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
            timeout=GIT_TIMEOUT_SECONDS,
            check=True,
        )


def build_release(checkout: Path) -> bytes:
    course = CourseLayout(checkout)
    paths = course.list_distributed_files()
    for path in *paths.values(), *(checkout / TRANSLATIONS).rglob("*"):
        # Root could follow a symbolic link to any file, such as students.txt.
        if not path.resolve().is_relative_to(checkout):
            name = course.get_name(path)
            raise CourseError(f"{name} links to a file outside the repository.")
    return build_zip(
        Edition(course, resolve_language(course, None)).translate_files(paths)
    )


class Publisher(ThreadingHTTPServer):
    """Listens on a free port of 127.0.0.1. Every path returns the same zip."""

    request_queue_size = 1024  # a whole class connects at once

    def __init__(self, repository: str, checkout: Path) -> None:
        super().__init__(("127.0.0.1", 0), _ZipHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self._repository, self._checkout = repository, checkout.resolve()
        self._lock = threading.Lock()
        self._fetch_start_time = float("-inf")
        self._content: bytes | None = None

    def fetch_release(self) -> bytes | None:
        """Return the zip of the newest commit, or None after logging an error."""
        request_time = time.monotonic()
        with self._lock:
            # All requests that arrive during one fetch share the next one.
            if self._fetch_start_time <= request_time:
                self._fetch_start_time = time.monotonic()
                # No fallback to the last commit: a newer one may postpone a release.
                self._content = None
                try:
                    fetch_repository(self._repository, self._checkout)
                    self._content = build_release(self._checkout)
                except (CourseError, OSError, subprocess.SubprocessError) as error:
                    logger.error("Cannot publish the course: %s", error)
            return self._content


class _ZipHandler(BaseHTTPRequestHandler):
    server: Publisher
    timeout = 60

    def do_GET(self) -> None:
        if (content := self.server.fetch_release()) is None:
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
