"""Translating the comments and string literals of a code cell, and nothing else."""

import ast
import io
import json
import re
import tokenize
from collections.abc import Callable, Iterator

type Lookup = Callable[[str], str]
type Literal = ast.Constant | ast.JoinedStr
type Position = tuple[int, int]  # line number and index of the character in the line
LINE_LENGTH = 88
PLACEHOLDER = r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}"
WORD = re.compile(r"[A-Za-z]{2}")
IDENTIFIER = re.compile(r"[\w./]*(_|\.[a-z])[\w./]*")  # also file names


def translate_code(source: str, look_up: Lookup) -> str:
    """The same program with other text. A cell that is not plain Python is kept."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return source
    lines = source.split("\n")
    edits = [*_translate_literals(tree, source, look_up)]
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and WORD.search(token.string):
            text = token.string.removeprefix("#").strip()
            if (translated := look_up(text)) != text:
                edits += [(token.start, token.end, f"# {' '.join(translated.split())}")]
    for (first, start), (last, end), new in sorted(edits, reverse=True):
        lines[first - 1 : last] = [
            lines[first - 1][:start] + new + lines[last - 1][end:]
        ]
    return "\n".join(lines)


def _translate_literals(
    tree: ast.AST, source: str, look_up: Lookup
) -> Iterator[tuple[Position, Position, str]]:
    lines = source.split("\n")

    def locate_offset(number: int, byte_offset: int) -> Position:
        return number, len(lines[number - 1].encode()[:byte_offset].decode())

    for node, is_docstring in _iterate_literals(tree):
        is_formatted = isinstance(node, ast.JoinedStr)
        text = _get_text(node, source)
        prose = re.sub(r"\{[^'\"]*?\}", "", text) if is_formatted else text
        if not WORD.search(prose) or IDENTIFIER.fullmatch(text):
            continue
        if (translated := look_up(text)) == text:
            continue
        start = locate_offset(node.lineno, node.col_offset)
        end = locate_offset(node.end_lineno or 0, node.end_col_offset or 0)
        before, after = lines[start[0] - 1][: start[1]], lines[end[0] - 1][end[1] :]
        if is_docstring:
            new = '"""' + re.sub(r'["\\]', r"\\\g<0>", translated) + '"""'
        else:
            new = _format_literal(translated, before, after, is_formatted=is_formatted)
        if _list_expressions(new) != _list_expressions(ast.unparse(node)):
            raise ValueError(f"{translated!r} has other placeholders than {text!r}")
        yield start, end, new


def _iterate_literals(parent: ast.AST) -> Iterator[tuple[Literal, bool]]:
    """Each string or whole f-string, and whether it is a statement of its own."""
    for node in ast.iter_child_nodes(parent):
        is_string = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if isinstance(node, ast.JoinedStr):
            yield node, False
        elif isinstance(node, ast.Constant) and is_string:
            yield node, isinstance(parent, ast.Expr)
        else:
            yield from _iterate_literals(node)


def _get_text(node: Literal, source: str) -> str:
    if isinstance(node, ast.Constant):
        return str(node.value)
    return "".join(
        re.sub("[{}]", r"\g<0>\g<0>", str(part.value))
        if isinstance(part, ast.Constant)
        else ast.get_source_segment(source, part) or ""
        for part in node.values
    )


def _format_literal(text: str, before: str, after: str, *, is_formatted: bool) -> str:
    """A literal to stand between `before` and `after`, on more lines if it is long."""
    pattern = rf"({PLACEHOLDER})|(.)" if is_formatted else r"()(.)"
    prefix = 'f"' if is_formatted else '"'
    words = [""]
    for placeholder, character in re.findall(pattern, text, re.DOTALL):
        words[-1] += placeholder or json.dumps(character, ensure_ascii=False)[1:-1]
        words += [""] * (character == " ")
    literal = f'{prefix}{"".join(words)}"'
    if len(before + literal + after) <= LINE_LENGTH or (
        before.strip() and len(text) < 30
    ):
        return literal
    outer = before[: len(before) - len(before.lstrip())]
    indent = outer + "    " * bool(before.strip())
    rows = [""]
    for word in words:
        if rows[-1] and len(indent + rows[-1] + word) > LINE_LENGTH - 5:
            rows.append("")
        rows[-1] += word
    wrapped = f"\n{indent}".join(f'{prefix}{row}"' for row in rows if row)
    if not before.strip():
        return wrapped
    block = f"\n{indent}{wrapped}\n{outer}"
    return block if before.endswith("(") and after.startswith(")") else f"({block})"


def _list_expressions(literal: str) -> list[str] | None:
    """The code in a literal's placeholders, without the strings and formats in it."""
    try:
        tree = ast.parse(f"({literal})")
    except SyntaxError:
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.FormattedValue)]
    return sorted(ast.dump(node.value) for node in nodes)
