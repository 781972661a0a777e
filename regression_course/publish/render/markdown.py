"""Markdown with formulas, as Jupyter writes it, and source code, as HTML."""

import functools
import itertools
import re
from collections.abc import Sequence
from html import escape

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_alias
from pygments.util import ClassNotFound

TAGS = (nh3.ALLOWED_TAGS | {"font", "tfoot"}) - {"aside", "area", "map"}
OTHER_TAG = re.compile(rf"<(?!!--|/?(?:{'|'.join(TAGS)})[\s/>])", re.IGNORECASE)

# Formulas are extracted first: to Markdown a | in one would end a table cell, and a
# line that starts with + would begin a list.
FORMULA = re.compile(
    r"""
      (?P<environment> \\begin\{(?P<name>[a-z]+\*?)\} .*? \\end\{(?P=name)\} )
    | \\. | (?P<ticks>`+|~~~+) .+? (?P=ticks)             # escapes and code stay
    | \$\$ (?P<display> .+? ) \$\$
    | \$ (?P<inline> (?: \\. | [^$\\\n`] | \n(?!\n) )+ ) \$ (?!\d)  # not $5 to $6
    """,
    re.DOTALL | re.VERBOSE,
)
# Unicode reserves these two characters for such use.
PLACEHOLDER = re.compile("\ufdd0(\\d+)\ufdd1")
TAG_OR_PLACEHOLDER = re.compile(
    rf"<pre.*?</pre>|<[^>]*>|{PLACEHOLDER.pattern}", re.DOTALL
)


@functools.lru_cache(4096)  # the site renders a cell for its page and for its deck
def render_markdown(source: str) -> str:
    """HTML in which only a `span.math` is to be typeset. It is not yet sanitised."""
    formulas: list[re.Match[str]] = []

    def extract_formula(match: re.Match[str]) -> str:
        if match.lastgroup in (None, "ticks"):
            return match[0]
        formulas.append(match)
        return f"\ufdd0{len(formulas) - 1}\ufdd1"

    def restore_formula(match: re.Match[str]) -> str:
        if match[1] is None:  # in an attribute or in indented code it was no formula
            return PLACEHOLDER.sub(
                lambda mark: escape(formulas[int(mark[1])][0]), match[0]
            )
        formula = formulas[int(match[1])]
        kind = "math" if formula["inline"] else "math display"
        tex = formula["inline"] or formula["display"] or formula["environment"]
        return f'<span class="{kind}">{escape(tex)}</span>'

    tokens = _PARSER.parse(FORMULA.sub(extract_formula, source.replace("\ufdd0", "")))
    for opening, inline in itertools.pairwise(tokens):
        if opening.type == "heading_open":
            opening.attrSet("id", inline.content)
    html = _PARSER.renderer.render(tokens, _PARSER.options, {})
    return TAG_OR_PLACEHOLDER.sub(restore_formula, html)


@functools.lru_cache(4096)
def highlight_code(source: str, language: str = "python", _attributes: str = "") -> str:
    highlighted = highlight(source, _get_lexer(language), _FORMATTER)
    return f'<pre class="code">{highlighted.rstrip()}</pre>'


@functools.cache
def _get_lexer(language: str) -> Lexer:
    try:
        lexer: Lexer = get_lexer_by_alias(language)
    except ClassNotFound:
        lexer = get_lexer_by_alias("text")
    return lexer


def _render_raw_html(
    _: object, tokens: Sequence[Token], index: int, *__: object
) -> str:
    """HTML that formats text is kept. Any other tag is shown as it was typed."""
    return OTHER_TAG.sub("&lt;", tokens[index].content)


_FORMATTER = HtmlFormatter(nowrap=True)
_PARSER = MarkdownIt("commonmark", {"highlight": highlight_code}).enable(
    ["table", "strikethrough"]
)
_PARSER.add_render_rule(
    "code_block",  # an indented block looks like a fenced one
    lambda _, tokens, index, *__: highlight_code(tokens[index].content, "text"),
)
_PARSER.add_render_rule("html_inline", _render_raw_html)
_PARSER.add_render_rule("html_block", _render_raw_html)
