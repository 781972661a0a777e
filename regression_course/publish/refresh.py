"""`course refresh`: execute notebooks, normalise their outputs and store them."""

import asyncio
import base64
import io
import re
from pathlib import Path

from nbformat import NotebookNode, from_dict
from PIL import Image

from regression_course.errors import CourseError
from regression_course.layout import (
    SHEETS,
    SOLUTIONS,
    CourseLayout,
    find_enclosing_course,
)
from regression_course.manifest import write_atomically
from regression_course.publish import sheets
from regression_course.publish.catalogues import update_catalogues
from regression_course.publish.execute import execute_notebook, process_notebooks
from regression_course.publish.notebook_io import read_notebook, write_notebook
from regression_course.publish.render.stills import add_still
from regression_course.translation.edition import list_languages

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def refresh_notebooks(paths: list[Path], *, new_language: str | None = None) -> None:
    """Refresh each notebook, then its catalogues. `new_language` gets missing ones too.

    A notebook is written only once all its cells have run.
    """
    if new_language and not re.fullmatch(
        r"(?!en$)[a-z]{2,3}(_[A-Z]{2})?", new_language
    ):
        raise CourseError(f"--language must look like fr or pt_BR, not {new_language}.")
    paths = [*dict.fromkeys(map(Path.resolve, paths))]
    process_notebooks(paths, _refresh_file)
    for course in filter(None, dict.fromkeys(map(find_enclosing_course, paths))):
        for language in filter(None, {*list_languages(course)[1:], new_language}):
            create = language == new_language
            for line in update_catalogues(course, paths, language, create=create):
                print(line)


async def _refresh_file(path: Path) -> str:
    refresh = _refresh_solution if path.parent.match(SOLUTIONS) else _refresh_notebook
    return "updated" if await refresh(path) else "unchanged"


async def _refresh_notebook(path: Path) -> bool:
    return write_notebook(path, await _run_notebook(read_notebook(path), path))


async def _refresh_solution(path: Path) -> bool:
    course = CourseLayout(path.parents[2])
    sheet_path = course.root / SHEETS / path.name
    if sheet_path.exists() and not sheets.is_blank(read_notebook(sheet_path)):
        raise CourseError(
            f"{sheet_path} holds someone's work and would be replaced by a blank "
            "sheet. Move it to another directory, then refresh again."
        )
    solution = await _run_notebook(read_notebook(path), path)
    blank, omitted_numbers = sheets.build_blank_sheet(solution)
    keys = sheets.build_keys(course, path, solution)
    changes = [write_notebook(path, solution)]
    if any([write_atomically(*item) for item in keys.items()]):  # noqa: C419 (writes all)
        await _refresh_notebook(path)  # its checks have just used the old key
        changes.append(True)
    sheet_path.parent.mkdir(exist_ok=True)
    changes.append(write_notebook(sheet_path, await _run_notebook(blank, sheet_path)))
    if omitted_numbers:
        print(
            f"\n  The blank sheet of {path.name} omits the cells {omitted_numbers}, "
            "which follow an answer. Tag each `solution`, or `keep` to have it in the "
            "sheet."
        )
    return any(changes)


async def _run_notebook(notebook: NotebookNode, path: Path) -> NotebookNode:
    content = path.exists() and path.read_bytes()
    executed = await execute_notebook(notebook, path)
    normalised = await asyncio.to_thread(normalise_notebook, executed)
    if content != (path.exists() and path.read_bytes()):
        raise CourseError(f"{path} was saved while it ran. Refresh it again.")
    return normalised


def normalise_notebook(notebook: NotebookNode) -> NotebookNode:
    """A copy with stills and small images, without what differs between machines."""
    executed: NotebookNode = from_dict(notebook)
    executed.metadata.kernelspec = KERNEL
    executed.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in executed.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs = [add_still(output) for output in cell.outputs]
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = _quantise_png(output.data["image/png"])
                if "alt" in cell.metadata:
                    output.metadata.setdefault("image/png", {})["alt"] = (
                        cell.metadata.alt
                    )
    return executed


def _quantise_png(png: str) -> str:
    """256 colours look the same in a plot and take a third of the bytes."""
    image = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGBA")
    opaque = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    file = io.BytesIO()
    reduced = opaque.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    reduced.save(file, "png")
    return base64.b64encode(file.getvalue()).decode()
