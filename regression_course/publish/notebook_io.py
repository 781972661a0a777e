"""Reading and writing notebooks, and the metadata of their cells."""

from pathlib import Path

lazy import nbformat
lazy from nbformat import NotebookNode

from regression_course.errors import CourseError
from regression_course.manifest import write_atomically


def read_notebook(path: Path) -> NotebookNode:
    """A valid notebook, or an error that names what is wrong with the file."""
    if path.is_dir():
        raise CourseError(f"{path} is a directory. Name notebooks, or none for all.")
    content = path.read_bytes()
    try:
        errors: dict[str, Exception] = {}
        notebook: NotebookNode = nbformat.reads(content.decode("utf-8-sig"), 4, errors)
        for invalid in errors.values():
            raise invalid
    except Exception as error:  # nbformat raises whatever a malformed field causes
        cause = str(error).partition("\n")[0][:200]
        raise CourseError(
            f"{path} is not a valid notebook ({cause}). "
            "Open it in JupyterLab and save it again, or restore it from a backup."
        ) from error
    return notebook


def write_notebook(path: Path, notebook: NotebookNode) -> bool:
    """Store a notebook in Jupyter's own format, and return whether the file changed."""
    return write_atomically(path, (nbformat.writes(notebook) + "\n").encode())


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def get_slide_type(cell: NotebookNode) -> object:
    slideshow = cell.metadata.get("slideshow")
    return slideshow.get("slide_type") if isinstance(slideshow, dict) else None


def starts_slide(cell: NotebookNode) -> bool:
    return get_slide_type(cell) in ("slide", "subslide")
