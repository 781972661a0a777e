"""A course's notebooks and answer keys in one language."""

import copy
import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from regression_course.errors import CourseError
from regression_course.layout import (
    KEYS,
    LECTURES,
    SHEETS,
    SOLUTIONS,
    TRANSLATIONS,
    CourseLayout,
    get_lecture_id,
    read_source,
)
from regression_course.translation.code import WORD, Lookup, translate_code
from regression_course.translation.messages import (
    LANGUAGE_FILE,
    SOURCE_LANGUAGE,
    Translations,
    read_language,
    read_translations,
)
from regression_course.translation.prose import (
    HEADING,
    normalise_heading,
    redirect_links,
    translate_markdown,
)

CODE = "code"  # the context of the texts in code cells and in answer keys
type Notebook = dict[str, Any]


def list_languages(course: CourseLayout) -> list[str]:
    """The language of the course's notebooks, then those that it has catalogues of."""
    catalogues = sorted((course.root / TRANSLATIONS).glob("*/"))
    own = read_language(course.root) or SOURCE_LANGUAGE
    return [own, *(path.name for path in catalogues)]


def resolve_language(course: CourseLayout, language: str | None) -> str:
    """`language`, or else that of course.toml, or else that of the notebooks."""
    languages = list_languages(course)
    language = language or course.config.language or languages[0]
    if language not in languages:
        raise CourseError(
            f"The course in {course.root} has no language {language!r}. "
            f"Choose with --language: {', '.join(languages)}."
        )
    return language


class Edition:
    """Translates the files that have a catalogue, and records each lookup."""

    def __init__(self, course: CourseLayout, language: str) -> None:
        self.course, self.language = course, language
        # By catalogue: each context and source text, and whether it is translated.
        self.lookups: dict[Path, dict[tuple[str | None, str], bool]] = defaultdict(dict)
        self._translations: dict[Path, Translations] = {}
        self._headings: dict[Path, dict[str, str]] = {}

    def locate_catalogue(self, path: Path) -> Path | None:
        """A sheet and its key share the catalogue of their solution."""
        root = self.course.root
        directory = root / TRANSLATIONS / self.language
        if path.parent == root / KEYS:
            catalogues = sorted((directory / Path(SOLUTIONS).name).glob("*.po"))
            return next((c for c in catalogues if get_lecture_id(c) == path.stem), None)
        if path.suffix != ".ipynb" or not path.is_relative_to(root / LECTURES):
            return None
        if path.parent == root / SHEETS:
            path = root / SOLUTIONS / path.name
        return directory / path.relative_to(root / LECTURES).with_suffix(".po")

    def has_catalogue(self, path: Path) -> bool:
        catalogue = self.locate_catalogue(path)
        return catalogue is not None and catalogue.is_file()

    def translate_files(self, paths: dict[str, Path]) -> dict[str, bytes]:
        """The content of each file, and the file that names the language."""
        files = {name: self.translate_file(path) for name, path in paths.items()}
        if {self.language, self.course.config.language} - {SOURCE_LANGUAGE, ""}:
            files[LANGUAGE_FILE] = f"{self.language}\n".encode()
        return files

    def translate_file(self, path: Path) -> bytes:
        content = path.read_bytes()
        if not self.has_catalogue(path):
            return content
        if path.suffix == ".json":
            translated: object = self._translate_key(json.loads(content), path)
        elif read_source(path):
            translated = self.translate_notebook(json.loads(content), path)
        else:
            return content
        return (json.dumps(translated, indent=1, ensure_ascii=False) + "\n").encode()

    def translate_notebook(self, notebook: Notebook, path: Path) -> Notebook:
        """A copy without outputs, since those are in the source's language."""

        def get_headings(name: str) -> dict[str, str]:
            target = Path(os.path.normpath(path.parent / name)) if name else path
            return self._get_headings(target)

        result = copy.deepcopy(notebook)
        look_up = self._create_lookup(path, None)
        for cell in result["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                translated = translate_markdown(source, look_up)
                cell["source"] = redirect_links(translated, get_headings)
            elif cell["cell_type"] == "code":
                try:
                    translated = translate_code(source, self._create_lookup(path, CODE))
                except ValueError as error:
                    message = f"{self.locate_catalogue(path)}: {error}."
                    raise CourseError(message) from error
                cell.update(source=translated, outputs=[], execution_count=None)
            if alt := cell["metadata"].get("alt"):
                cell["metadata"]["alt"] = look_up(alt)
        return result

    def describe_untranslated_texts(self) -> list[str]:
        lines = []
        for catalogue, lookups in self.lookups.items():
            texts = [text for (_, text), is_found in lookups.items() if not is_found]
            if texts:
                lines += [
                    f"{self.course.get_name(catalogue)} lacks, so left in English:"
                ]
                lines += [f"  {' '.join(text.split()):.80}" for text in texts]
        return lines

    def _translate_key(self, tasks: list[dict[str, Any]], path: Path) -> object:
        look_up = self._create_lookup(path, CODE)
        for task in tasks:
            mistakes = {
                look_up(text): value for text, value in task["mistakes"].items()
            }
            if len(mistakes) < len(task["mistakes"]):
                raise CourseError(
                    f"{self.locate_catalogue(path)} gives two mistakes of task "
                    f"{task['id']} the same text."
                )
            task["mistakes"] = mistakes
            if labels := task.get("labels"):
                task["labels"] = [look_up(x) if WORD.search(x) else x for x in labels]
        return tasks

    def _load_translations(self, path: Path) -> Translations:
        catalogue = self.locate_catalogue(path)
        if catalogue is None or not catalogue.is_file():
            return {}
        if catalogue not in self._translations:
            self._translations[catalogue] = read_translations(catalogue)
        return self._translations[catalogue]

    def _create_lookup(self, path: Path, context: str | None) -> Lookup:
        translations = self._load_translations(path)
        lookups = self.lookups[self.locate_catalogue(path) or path]

        def look_up(text: str) -> str:
            lookups[context, text] = (context, text) in translations
            return translations.get((context, text), text)

        return look_up

    def _get_headings(self, path: Path) -> dict[str, str]:
        if path not in self._headings:
            self._headings[path] = {
                normalise_heading(old[1]): new[1]
                for (context, source), text in self._load_translations(path).items()
                if context is None
                and (old := HEADING.fullmatch(source))
                and (new := HEADING.fullmatch(text))
            }
        return self._headings[path]
