"""The search index: the text of each section, and the terms that it defines."""

import json
import re
from collections.abc import Iterator
from typing import TypedDict
from urllib.parse import quote

from bs4 import Tag

from regression_course.publish.cache import CacheEntry
from regression_course.publish.site.pages import GLOSSARY, HEADINGS, Page

TEX_SYMBOLS = {"alpha": "α", "beta": "β", "eta": "η", "kappa": "κ", "lambda": "λ"}
TEX_SYMBOLS |= {"sigma": "σ", "varepsilon": "ε", "xi": "ξ", "^2": "²"}


class Section(TypedDict):
    url: str
    page: str
    heading: str
    text: str
    code: str
    terms: list[str]


def build_search_index(pages: list[Page]) -> str:
    """A script, because a page that is opened from a directory may not fetch JSON."""
    sections = [section for page in pages for section in _load_sections(page)]
    return f"const searchIndex = {json.dumps(sections, ensure_ascii=False)};"


def _load_sections(page: Page) -> list[Section]:
    entry = CacheEntry[list[Section]](
        ("search", page.path, page.name), page.rendering.html
    )
    return entry.load_or_build(lambda: list(_iterate_sections(page)))


def _iterate_sections(page: Page) -> Iterator[Section]:
    def create_section(tag: Tag, heading: Tag, text: str = "") -> Section:
        url = quote(f"{page.name}.html") + f"#{quote(str(tag.get('id', '')))}"
        title = _extract_prose(heading)
        return Section(
            url=url, page=page.title, heading=title, text=text, code="", terms=[]
        )

    if page.name == GLOSSARY:
        for row in page.content.select("tbody tr"):
            term, *others = row.select("td")
            yield create_section(row, term, " · ".join(map(_extract_prose, others)))
        return
    for tag in page.content.find_all(recursive=False):
        if tag.css.match(HEADINGS):
            # Filled by the following iterations, before the index is serialised.
            yield (section := create_section(tag, tag))
        elif tag.name == "div":
            section["code"] += " " + " ".join(
                pre.text for pre in tag.select("pre.code")
            )
        elif tag.name not in ("details", "form") and tag.get("class") != ["run"]:
            section["text"] += " " + _extract_prose(tag)
            for term in tag.select("strong:has(+ em)"):
                section["terms"] += [term.text, term.find_next("em").text]  # type: ignore[union-attr]


def _extract_prose(tag: Tag) -> str:
    parts = [
        _simplify_formula(text)
        if text.parent and text.parent.css.match(".math")
        else text
        for text in tag.find_all(string=True)
    ]
    return " ".join("".join(parts).split())


def _simplify_formula(tex: str) -> str:
    """A formula of plain symbols as text, and any other as an ellipsis."""
    text = re.sub(r"\\(\w+)|\^2", lambda m: TEX_SYMBOLS.get(m[1] or m[0], m[0]), tex)
    return "…" if re.search(r"[\\{}^_]", text) else text
