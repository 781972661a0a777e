"""The current language, and the package's own messages in it."""

import functools
import re
from collections import defaultdict
from contextvars import ContextVar
from pathlib import Path
from string.templatelib import Template, convert

lazy from babel.messages.catalog import Catalog
lazy from babel.messages.pofile import PoFileError, read_po

from regression_course.errors import CourseError

SOURCE_LANGUAGE = "en"
DIRECTORY = Path(__file__).parent  # of the package's catalogues, such as de.po
# A translated copy has this file, so that its kernels use the copy's language.
LANGUAGE_FILE = "regression_course/translation/language.txt"
type Translations = dict[tuple[str | None, str], str]  # by context and source text


def read_language(root: Path) -> str | None:
    """The language that the copy in `root` was made in, if one was chosen."""
    path = root / LANGUAGE_FILE
    return path.read_text("utf-8").strip() if path.is_file() else None


current_language = ContextVar(
    "language", default=read_language(DIRECTORY.parents[1]) or SOURCE_LANGUAGE
)


def translate(message: str | Template) -> str:
    """A literal in the current language, as in `translate(t"{count} rows")`.

    The name of a module's string constant works too.
    In the catalogue, a placeholder is its expression in braces, without the format.
    """
    translations = _load_package_translations(current_language.get())
    if isinstance(message, str):
        return translations.get((None, message), message)
    source, texts = "", defaultdict(list)
    for part in message:
        if isinstance(part, str):
            source += part
        else:
            source += (placeholder := f"{{{part.expression}}}")
            value = convert(part.value, part.conversion)
            texts[placeholder].append(format(value, part.format_spec))
    # An expression that is repeated in several formats takes them in order.
    return re.sub(
        "|".join(map(re.escape, texts)) or "(?!)",
        lambda match: row.pop(0) if len(row := texts[match[0]]) > 1 else row[0],
        translations.get((None, source), source),
    )


@functools.cache
def _load_package_translations(language: str) -> Translations:
    path = DIRECTORY / f"{language}.po"
    return read_translations(path) if path.is_file() else {}


def read_translations(path: Path) -> Translations:
    """A fuzzy entry belongs to an earlier source text, so it is left out."""
    return {
        (message.context, str(message.id)): str(message.string)
        for message in read_catalogue(path)
        if message.id and message.string and not message.fuzzy
    }


def read_catalogue(path: Path) -> Catalog:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return read_po(file, abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise CourseError(f"{path} is no PO file in UTF-8: {error}") from error
