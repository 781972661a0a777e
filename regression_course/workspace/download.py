"""The course as a zip that runs as unpacked, and that updates an earlier copy."""

import glob
import io
import json
import zipfile
from pathlib import Path

from regression_course.config import CONFIG_NAME
from regression_course.layout import PACKAGE
from regression_course.manifest import (
    COPY_MANIFEST,
    Manifest,
    compute_digest,
    compute_digests,
)
from regression_course.translation import translate
from regression_course.translation.prose import translate_markdown

README = Path(__file__).with_name("download-readme.md")


def read_readme() -> str:
    return translate_markdown(README.read_text("utf-8"), translate)


def build_zip(course_files: dict[str, bytes]) -> bytes:
    """Its directory is named after its content, so a new zip overwrites no work."""
    files = dict(course_files)
    digests = {name: set(compute_digests(name, files[name])) for name in files}
    manifest = Manifest(digests, is_download=True).to_bytes()
    # With this list, an update from the zip passes on the files of `include` too.
    patterns = [
        glob.escape(name) for name in files if not name.startswith(PACKAGE.name)
    ]
    config = (
        f"[course]\ninclude = {json.dumps(patterns, indent=4, ensure_ascii=False)}\n"
    )
    files.setdefault("README.md", read_readme().encode())
    files |= {COPY_MANIFEST: manifest, CONFIG_NAME: config.encode()}
    directory = f"regression-course-{compute_digest(manifest)[:8]}"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{directory}/{name}")  # undated, so reproducible
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
