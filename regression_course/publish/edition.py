"""A translated and executed course in the cache, for any command to publish."""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

lazy from nbformat import NotebookNode

from regression_course.config import CONFIG_NAME
from regression_course.layout import KEYS, CourseLayout, get_lecture_id, list_files
from regression_course.manifest import compute_digest, remove_file, write_atomically
from regression_course.publish.cache import CacheEntry, locate_entry
from regression_course.publish.notebook_io import read_notebook, write_notebook
from regression_course.translation.edition import (
    Edition,
    list_languages,
    resolve_language,
)
from regression_course.translation.messages import current_language
lazy from regression_course.publish.execute import (
    execute_notebook,
    process_notebooks,
)
lazy from regression_course.publish.refresh import normalise_notebook


@contextmanager
def open_edition(
    course: CourseLayout, language: str | None, needed: Collection[Path]
) -> Iterator[CourseLayout]:
    """The course in `language`, with outputs in those notebooks that are `needed`."""
    language = resolve_language(course, language)
    with current_language.set(language):
        is_source = language == list_languages(course)[0]
        yield course if is_source else _build_edition(course, language, needed)


def _build_edition(
    course: CourseLayout, language: str, needed: Collection[Path]
) -> CourseLayout:
    root = locate_entry(("edition", course.root, language)).resolve()
    edition, paths = Edition(course, language), course.list_source_files()
    files = edition.translate_files(paths)
    for line in edition.describe_untranslated_texts():
        print(line)
    for path in {*list_files(root)} - {root / name for name in files}:
        remove_file(path)
    for name, content in files.items():
        write_atomically(root / name, content)
    digests = {
        root / name: compute_digest(content)
        for name, content in files.items()
        if not name.endswith(".ipynb") and name != CONFIG_NAME
    }
    translated = [
        root / name
        for name, path in paths.items()
        if path in needed and path.suffix == ".ipynb" and edition.has_catalogue(path)
    ]
    _execute_notebooks(translated, digests, root / KEYS)
    return CourseLayout(root)


def _execute_notebooks(
    paths: list[Path], digests: dict[Path, str], key_directory: Path
) -> None:
    """Outputs are reused until a code cell or one of the files in `digests` changes."""
    pending: dict[Path, CacheEntry[list[NotebookNode]]] = {}
    for path in paths:
        notebook = read_notebook(path)
        used_digests = [
            digest
            for other, digest in digests.items()
            if other.parent != key_directory or other.stem == get_lecture_id(path)
        ]
        code_cells = _list_code_cells(notebook)
        pending[path] = CacheEntry(("outputs", path), (code_cells, used_digests))
        if (executed_cells := pending[path].load_value()) is not None:
            _write_outputs(path, notebook, executed_cells)
            del pending[path]

    async def execute_file(path: Path) -> str:
        notebook = read_notebook(path)
        executed = await execute_notebook(notebook, path)
        cells = _list_code_cells(await asyncio.to_thread(normalise_notebook, executed))
        pending[path].store_value(cells)
        _write_outputs(path, notebook, cells)
        return "executed"

    if pending:
        process_notebooks(list(pending), execute_file)


def _write_outputs(
    path: Path, notebook: NotebookNode, code_cells: list[NotebookNode]
) -> None:
    executed = iter(code_cells)
    cells = [next(executed) if c.cell_type == "code" else c for c in notebook.cells]
    write_notebook(path, NotebookNode(notebook, cells=cells))


def _list_code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
