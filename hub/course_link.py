"""A Jupyter server extension that updates the student's copy from the course's zip."""

import asyncio
import os
from html import escape
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from course_hub.mirror import remove_mirror
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from tornado import web

from regression_course.errors import CourseError
from regression_course.layout import OVERVIEW
from regression_course.workspace.update import update_copy

COPY_DIRECTORY = "regression-course"
# The publisher can wait for one fetch, and then run another.
DOWNLOAD_TIMEOUT_SECONDS = 300


def download_zip() -> ZipFile:
    if not (url := os.environ.get("COURSE_ZIP_URL")):
        raise CourseError("The environment variable COURSE_ZIP_URL is not set.")
    try:
        with urlopen(url, timeout=DOWNLOAD_TIMEOUT_SECONDS) as response:
            return ZipFile(BytesIO(response.read()))
    except (OSError, HTTPException, BadZipFile) as error:
        raise CourseError(f"Cannot download the course: {error}.") from error


def update_from_zip(copy_directory: Path, archive: ZipFile) -> list[str]:
    """Apply the rule of `course copy`; return its report without the summary line."""
    with TemporaryDirectory() as directory:
        archive.extractall(directory)
        (source_root,) = Path(directory).iterdir()
        return update_copy(copy_directory, source_root)[1:]


class CourseUpdateHandler(JupyterHandler):
    """Update the copy, then open the overview or list the conflicts."""

    @web.authenticated
    async def get(self) -> None:
        copy = Path(self.settings["server_root_dir"]).expanduser() / COPY_DIRECTORY
        heading = "Your course is up to date"
        try:
            archive = await asyncio.to_thread(download_zip)
            # On the event loop, so that two updates cannot overlap.
            messages = update_from_zip(copy, archive)
        except (CourseError, OSError) as error:
            self.set_status(503)
            heading = "Your course could not be updated"
            messages = [str(error), "Try again later, or tell your instructor."]
        lab_url = f"{self.base_url}lab"
        # The release dates can withhold the overview.
        for name in ("", OVERVIEW):
            if (copy / name).exists():
                lab_url = f"{self.base_url}lab/tree/{COPY_DIRECTORY}/{name}"
        if not messages:
            self.redirect(lab_url)
            return
        self.write(
            '<!doctype html><html lang="en"><title>Your course</title>'
            '<body style="font: 1rem/1.6 sans-serif; max-width: 50rem; margin: 3rem">'
            f"<h1>{heading}</h1>"
            f"<ul>{''.join(f'<li>{escape(message)}' for message in messages)}</ul>"
            f'<a href="{escape(lab_url)}" autofocus>Open the course</a>'
        )


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    # The links of version 0.1 have the path git-pull. Their query is ignored.
    route = f"{server.base_url}(?:course|git-pull)"
    server.web_app.add_handlers(".*", [(route, CourseUpdateHandler)])
    remove_mirror(Path(server.root_dir))
