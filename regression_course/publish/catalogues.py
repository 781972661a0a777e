"""Updating the gettext catalogues to the texts that the sources have now."""

import ast
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from regression_course.layout import (
    KEYS,
    PACKAGE,
    SHEETS,
    SOLUTIONS,
    CourseLayout,
    get_lecture_id,
    list_files,
)
from regression_course.manifest import write_atomically
from regression_course.publish.render.assets import TRANSLATE_CALL
from regression_course.translation.edition import Edition
from regression_course.translation.messages import DIRECTORY, read_catalogue
from regression_course.translation.prose import translate_markdown

type Message = tuple[str | None, str]  # context and source text


def update_catalogues(
    course: CourseLayout, notebooks: list[Path], language: str, *, create: bool = False
) -> list[str]:
    """Update those of `notebooks` and of the package, and report the open entries."""
    edition = Edition(course, language)
    for notebook in notebooks:
        paths = [notebook]
        if notebook.parent == course.root / SOLUTIONS:
            paths += list_files(course.root / SHEETS / notebook.name)
            paths += list_files(course.root / KEYS / f"{get_lecture_id(notebook)}.json")
        catalogue = edition.locate_catalogue(notebook)
        if create and catalogue and not catalogue.exists():
            write_atomically(catalogue, b"")
        for path in paths if notebook.parent != course.root / SHEETS else []:
            edition.translate_file(path)
    messages: dict[Path, Iterable[Message]] = dict(edition.lookups)
    if course.is_clone:
        package = course.root / PACKAGE.name
        path = package / DIRECTORY.name / f"{language}.po"
        messages[path] = [(None, text) for text in extract_package_messages(package)]
    counts = {
        path: _update_catalogue(path, messages[path], language) for path in messages
    }
    return [
        f"{course.get_name(path)}: {count} texts to translate"
        for path, count in counts.items()
        if count
    ]


def extract_package_messages(package: Path) -> list[str]:
    """The argument of each call of `translate`, and each paragraph of a document."""
    messages: list[str] = []

    def record_message(text: str) -> str:
        messages.append(text)
        return text

    paths = list_files(package)
    trees = {
        path: ast.parse(path.read_bytes()) for path in paths if path.suffix == ".py"
    }
    constants = {
        ast.unparse(node.targets[0]): str(node.value.value)
        for tree in trees.values()
        for node in tree.body
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    }
    for path in paths:
        if path in trees:
            messages += _extract_arguments(trees[path], constants)
        elif path.suffix in (".html", ".js", ".css"):
            messages += [
                text for _, text in TRANSLATE_CALL.findall(path.read_text("utf-8"))
            ]
        elif path.suffix == ".md":
            translate_markdown(path.read_text("utf-8"), record_message)
    return [*dict.fromkeys(messages)]


def _extract_arguments(node: ast.AST, constants: dict[str, str]) -> Iterator[str]:
    match node:
        case ast.Call(ast.Name("translate"), [ast.Constant(str(text))]):
            yield text
        case ast.Call(ast.Name("translate"), [ast.Name(name)]):
            yield constants[name]
        case ast.Call(ast.Name("translate"), [ast.TemplateStr(parts)]):
            yield "".join(map(_get_part_text, parts))
    for child in ast.iter_child_nodes(node):
        yield from _extract_arguments(child, constants)


def _get_part_text(part: ast.expr) -> str:
    return (
        f"{{{part.str}}}"
        if isinstance(part, ast.Interpolation)
        else str(ast.literal_eval(part))
    )


def _update_catalogue(path: Path, messages: Iterable[Message], language: str) -> int:
    """A changed text keeps its translation as a fuzzy entry, which nothing uses."""
    template = Catalog()
    for context, text in messages:
        template.add(text, context=context)
    is_new = not path.exists() or not path.stat().st_size
    catalogue = create_catalogue(language) if is_new else read_catalogue(path)
    catalogue.update(template, update_creation_date=False)
    write_catalogue(path, catalogue)
    return sum(bool(m.id and (m.fuzzy or not m.string)) for m in catalogue)


def create_catalogue(language: str) -> Catalog:
    catalogue = Catalog(
        language,
        header_comment="# regression-course",
        project="regression-course",
        fuzzy=False,
    )
    # The constructor would replace empty values with placeholders.
    catalogue.msgid_bugs_address = ""
    catalogue.last_translator = catalogue.language_team = ""
    return catalogue


def write_catalogue(path: Path, catalogue: Catalog) -> None:
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "95% of" and TeX for format strings
    file = io.BytesIO()
    write_po(file, catalogue, width=0, include_previous=True)
    write_atomically(path, file.getvalue())
