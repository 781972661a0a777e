"""Results of earlier builds, so that a build repeats only what has changed.

They are kept below the user's cache directory, or the one that COURSE_CACHE names,
and can be deleted at any time.
"""

import functools
import hashlib
import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import platformdirs

from regression_course.layout import PACKAGE, list_files
from regression_course.manifest import compute_digest, write_atomically
from regression_course.translation.messages import current_language

MAX_AGE_SECONDS = 30 * 24 * 3600
# These affect a build only through the notebooks, so editing them keeps the cache.
NOTEBOOK_SUBPACKAGES = ("course", "explorers", "figures", "linear_model", "tables")
SHARED_MODULE = "figures/display.py"  # it sets the resolution of the stills


class CacheEntry[T]:
    """One result for each `name` and language, valid for the same `inputs`.

    The `repr` of `name` and of `inputs` must be complete and the same in each run.
    """

    def __init__(self, name: object, inputs: object) -> None:
        self._path = locate_entry((name, current_language.get()))
        self._key = compute_digest(ascii((_compute_code_digest(), inputs)).encode())

    def load_value(self) -> T | None:
        # Unpickling a damaged file can raise any exception.
        with suppress(Exception), self._path.open("rb") as file:
            key, digests = pickle.load(file)
            if key == self._key and digests == _compute_file_digests(digests):
                value: T = pickle.load(file)
                return value
        return None

    def store_value(self, value: T, dependencies: Iterable[Path] = ()) -> None:
        """Keep `value` until one of the files `dependencies` changes or appears."""
        header = pickle.dumps((self._key, _compute_file_digests(dependencies)))
        with suppress(OSError):  # a build does not need a writable home directory
            write_atomically(self._path, header + pickle.dumps(value))

    def load_or_build(
        self,
        build: Callable[[], T],
        list_dependencies: Callable[[T], Iterable[Path]] = lambda _: (),
    ) -> T:
        if (value := self.load_value()) is None:
            value = build()
            self.store_value(value, list_dependencies(value))
        return value


def locate_entry(name: object) -> Path:
    parent = os.environ.get("COURSE_CACHE") or platformdirs.user_cache_dir()
    return _open_directory(parent) / compute_digest(ascii(name).encode())


def compute_file_digest(path: Path) -> str | None:
    return compute_digest(path.read_bytes()) if path.is_file() else None


def _compute_file_digests(paths: Iterable[Path]) -> dict[Path, str | None]:
    return {path: compute_file_digest(path) for path in paths}


@functools.cache
def _compute_code_digest() -> str:
    """Of the code that builds, its templates, and the versions of all libraries."""
    digest = hashlib.sha256(sys.version.encode())
    for path in list_files(PACKAGE):
        subpackage = path.relative_to(PACKAGE).parts[0]
        if subpackage not in NOTEBOOK_SUBPACKAGES or path.match(SHARED_MODULE):
            digest.update(path.read_bytes())
    libraries = {
        path.name for entry in sys.path for path in Path(entry).glob("*.dist-info")
    }
    digest.update(ascii(sorted(libraries)).encode())
    return digest.hexdigest()


@functools.cache
def _open_directory(parent: str) -> Path:
    """Only its owner may read it, since it holds solutions. Old entries are removed."""
    directory = Path(parent, "regression-course")
    with suppress(OSError):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in directory.glob("[0-9a-f]" * 64):
            if time.time() - path.stat().st_mtime > MAX_AGE_SECONDS:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    return directory
