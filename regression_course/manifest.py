"""Checksums and atomic writes: a command replaces only its own unchanged files.

A directory keeps the checksums of its files in a manifest, which is JSON:
`{"version": 1, "files": {"notebooks/x.ipynb": [digest, ...]}}`. A file that is handed
out by itself, such as a deck, carries its checksum in its last line.
"""

import hashlib
import json
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, Self

from regression_course.errors import CourseError

COPY_MANIFEST = ".course-record.json"
SITE_MANIFEST = ".course-site.json"
VERSION = 1
TRAILERS = {
    ".html": b"\n<!-- course slides %08x -->\n",
    ".xml": b"\n<!-- course slides %08x -->\n",
    ".pdf": b"\n%% course slides %08x\n",
}


class FileState(Enum):
    MISSING = auto()
    UNCHANGED = auto()
    EXECUTED = auto()  # a notebook whose outputs differ, but not its cells
    MODIFIED = auto()
    BLOCKED = auto()  # by a symbolic link, a directory, or a file as its parent


class Digests(NamedTuple):
    content: str
    cells: str  # of a notebook's input, which opening and running do not change


def compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def compute_digests(name: str, content: bytes) -> Digests:
    cells = _serialise_cells(content) if name.endswith(".ipynb") else content
    return Digests(compute_digest(content), compute_digest(cells))


def _serialise_cells(notebook: bytes) -> bytes:
    try:
        cells = [
            (
                cell["cell_type"],
                "".join(cell["source"]),
                cell.get("attachments") or {},
                cell["metadata"].get("tags") or [],
                cell["metadata"].get("slideshow", {}).get("slide_type") or "",
            )
            for cell in json.loads(notebook)["cells"]
            # Shift+Enter in the last cell adds an empty one.
            if "".join(cell["source"]).strip()
        ]
    except ValueError, TypeError, KeyError, AttributeError:
        return notebook
    return json.dumps(cells, sort_keys=True).encode()


@dataclass
class Manifest:
    """The digests of the versions of each file that a command wrote."""

    files: dict[str, set[str]] = field(default_factory=dict)
    is_download: bool = False  # the files come from a website's zip

    @classmethod
    def read(cls, path: Path) -> Self:
        """A missing or damaged manifest is empty, so that no file counts as ours."""
        try:
            stored = json.loads(path.read_bytes())
            if stored.get("version", 1) > VERSION:
                raise CourseError(
                    f"{path.parent} was written by a newer version of the course. "
                    "Install that version, or choose another directory."
                )
            files = {name: set(map(str, row)) for name, row in stored["files"].items()}
            return cls(files, bool(stored.get("download")))
        except FileNotFoundError, ValueError, TypeError, KeyError, AttributeError:
            return cls()

    def to_bytes(self) -> bytes:
        files = {name: sorted(row) for name, row in sorted(self.files.items())}
        stored = {"version": VERSION, "download": self.is_download, "files": files}
        return json.dumps(stored, indent=1).encode()

    def merge_files(self, files: dict[str, set[str]]) -> Manifest:
        """Stored before writing, so that both versions are ours after an interrupt."""
        merged = {
            name: row | self.files.get(name, set()) for name, row in files.items()
        }
        return Manifest(self.files | merged, self.is_download)


def get_file_state(directory: Path, name: str, digests: set[str]) -> FileState:
    """Compare a file with `digests`. `directory` must be a resolved path."""
    path = directory / name
    parents = [parent for parent in path.parents if parent.is_relative_to(directory)]
    if (
        not parents
        or Path(os.path.realpath(path)) != path
        or path.is_symlink()
        or path.is_dir()
        or any(os.path.lexists(parent) and not parent.is_dir() for parent in parents)
    ):
        return FileState.BLOCKED
    if not path.exists():
        return FileState.MISSING
    content = path.read_bytes()
    if compute_digest(content) in digests:
        return FileState.UNCHANGED
    is_executed = compute_digests(name, content).cells in digests
    return FileState.EXECUTED if is_executed else FileState.MODIFIED


def replace_files(directory: Path, files: dict[str, bytes], manifest_name: str) -> None:
    """Replace a command's earlier output by `files`, or raise before any write."""
    directory = directory.resolve()
    manifest_path = directory / manifest_name
    old = Manifest.read(manifest_path)
    new = {name: {compute_digest(content)} for name, content in files.items()}
    if os.path.lexists(manifest_path) and old == Manifest():
        raise create_overwrite_error(manifest_path)
    for name, digests in sorted(old.merge_files(new).files.items()):
        state = get_file_state(directory, name, digests)
        if state not in (FileState.MISSING, FileState.UNCHANGED):
            raise create_overwrite_error(directory / name)
        if state is FileState.UNCHANGED and name not in old.files:
            del new[name]  # the user's file has the same content, and stays theirs
    write_atomically(manifest_path, old.merge_files(new).to_bytes())
    for name in old.files.keys() - new.keys():
        remove_file(directory / name)
    for name in new:
        write_atomically(directory / name, files[name])
    if new:
        write_atomically(manifest_path, Manifest(new).to_bytes())
    else:
        manifest_path.unlink()


def append_checksum(content: bytes, suffix: str) -> bytes:
    return content + TRAILERS[suffix] % zlib.crc32(content)


def ensure_replaceable(path: Path) -> None:
    """Raise unless `path` is missing or ends with the checksum of its content."""
    if path.exists():
        stored = path.read_bytes()
        content = stored[: -len(append_checksum(b"", path.suffix))]
        if stored != append_checksum(content, path.suffix):
            raise create_overwrite_error(path)


def write_with_checksum(path: Path, content: bytes) -> None:
    ensure_replaceable(path)
    write_atomically(path, append_checksum(content, path.suffix))


def create_overwrite_error(path: Path) -> CourseError:
    return CourseError(
        f"Cannot write {path}: a file that this command did not write, or that was "
        "changed since, is in the way. Move it, or choose another location."
    )


def write_atomically(path: Path, content: bytes) -> bool:
    """Leave either the old file or the new one, and return whether they differ."""
    if path.is_file() and path.read_bytes() == content:
        return False
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(content)
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
    return True


def remove_file(path: Path) -> None:
    """Remove a file, and the directories that this leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        os.removedirs(path.parent)
