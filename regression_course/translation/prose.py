"""Translating Markdown paragraph by paragraph, and links to translated headings."""

import re
import unicodedata
from collections.abc import Callable
from urllib.parse import quote, unquote

from regression_course.translation.code import WORD, Lookup

GLOSSARY_HEADING = "## Glossary"
# A fenced block, a table's row, a heading, or the lines up to one of these or a gap.
PARAGRAPH = re.compile(
    r"^```(?s:.*?)^```|^(?:\|.*\|$|#+ .*)|^.*\S.*(?:\n(?!```|\|.*\|$|#+ ).*\S.*)*",
    re.MULTILINE,
)
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
HEADING = re.compile(r"#+ +(.*)")
LINK = re.compile(r"(?<=\]\()([^\s():#]*)#((?:[^\s()]|\([^\s()]*\))+)(?=\))")


def translate_markdown(source: str, look_up: Lookup) -> str:
    def translate_paragraph(match: re.Match[str]) -> str:
        has_words = WORD.search(FORMULA.sub("", match[0])) or r"\text" in match[0]
        return look_up(match[0]) if has_words else match[0]

    translated = PARAGRAPH.sub(translate_paragraph, source)
    if source.startswith(GLOSSARY_HEADING):
        return re.sub(r"(?<=-\|\n)(\|.*\n?)+", _sort_rows, translated + "\n")[:-1]
    return translated


def _sort_rows(table: re.Match[str]) -> str:
    def get_sort_key(row: str) -> str:
        letters = unicodedata.normalize("NFKD", row.split("|")[1].casefold())
        return "".join(filter(str.isalnum, letters))

    return "".join(sorted(table[0].splitlines(keepends=True), key=get_sort_key))


def normalise_heading(heading: str) -> str:
    """What a heading shares with its anchors in JupyterLab and on GitHub."""
    return "".join(filter(str.isalnum, heading.lower()))


def redirect_links(source: str, get_headings: Callable[[str], dict[str, str]]) -> str:
    """`get_headings` maps a link's file to its new headings, by normalised old ones."""

    def redirect_link(match: re.Match[str]) -> str:
        headings = get_headings(unquote(match[1]))
        if not (heading := headings.get(normalise_heading(unquote(match[2])))):
            return match[0]
        anchor = re.sub("[`*]", "", heading).replace(" ", "-")
        return f"{match[1]}#" + re.sub("[%()|<>]", lambda m: quote(m[0]), anchor)

    return LINK.sub(redirect_link, source)
