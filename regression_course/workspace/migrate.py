"""Rewrite the calls in users' notebooks that `migrations.toml` lists."""

import ast
import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from regression_course.layout import (
    CHECKED_TASK,
    LECTURES,
    MIGRATIONS,
    CourseLayout,
    list_files,
    read_source,
)
from regression_course.manifest import FileState, get_file_state, write_atomically
from regression_course.workspace.backup import write_backup

type Migrations = dict[str, Any]
# Comments and strings match too, so that a name inside one is skipped.
TOKEN = re.compile(
    rf"""{CHECKED_TASK.pattern}
    | \#.* | (?P<quote>'{{3}}|"{{3}}|'|") (?: \\[\s\S] | [\s\S] )*? (?P=quote)
    | (?<![\w.]) (?P<prefix>helpers\.)? (?P<name>(?:figures|explorers)(?:\.\w+)+)
    """,
    re.VERBOSE,
)
# The part of a line that only IPython understands. `%time` is followed by Python.
MAGIC = re.compile(r"^([ \t]*)(?:%time(?:it)? +|[%!]+[a-z].*)", re.MULTILINE)


def migrate_course(course: CourseLayout) -> list[str]:
    """Migrate the course's notebooks and `helpers.py` in place; return the report."""
    if not (course.root / MIGRATIONS).is_file():
        return []
    migrations = tomllib.loads((course.root / MIGRATIONS).read_text("utf-8"))
    messages = []
    for name, content in _iterate_migrated_files(course, migrations):
        if get_file_state(course.root, name, set()) is not FileState.BLOCKED:
            backup = write_backup(course.root, name)
            write_atomically(course.root / name, content)
            messages.append(
                f"Updated renamed calls in {name}; the original is {backup}."
            )
    return messages


def _iterate_migrated_files(
    course: CourseLayout, migrations: Migrations
) -> Iterator[tuple[str, bytes]]:
    for path in [*course.root.glob("*.ipynb"), *list_files(course.root / LECTURES)]:
        if path.suffix != ".ipynb" or not path.is_file() or not read_source(path):
            continue
        notebook, is_changed = json.loads(path.read_bytes()), False
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            is_code = cell.get("cell_type") == "code"
            if is_code and (migrated := migrate_source(source, migrations)) != source:
                cell["source"], is_changed = migrated.splitlines(keepends=True), True
        if is_changed:
            text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
            yield course.get_name(path), text.encode(errors="backslashreplace")
    for path in list_files(course.root / "helpers.py"):
        original = content = path.read_bytes()
        for old, new in migrations["imports"].items():
            content = content.replace(old.encode(), new.encode())
        if content != original:
            yield path.name, content


def migrate_source(source: str, migrations: Migrations) -> str:
    """The code of a cell, with renamed calls rewritten and removed ones as comments."""

    def replace_token(match: re.Match[str]) -> str:
        old = match[1] or match["name"]
        new = migrations["moved_tasks" if match[1] else "renamed"].get(old)
        return match[0].replace(old, new) if new else match[0]

    source = TOKEN.sub(replace_token, source)
    for name in migrations["removed"]:
        while name in source and (statement := _find_statement(source, name)):
            source = _comment_out(source, statement, name)
    return source


def _find_statement(source: str, name: str) -> ast.stmt | None:
    """The innermost statement that uses `name`. Invalid code has none: it never ran."""
    # Placeholders of the same length keep every statement's position.
    masked = MAGIC.sub(lambda m: m[1] + "0;".ljust(len(m[0]) - len(m[1])), source)
    try:
        tree = ast.parse(masked)
    except SyntaxError, ValueError:
        return None
    statements = [
        statement
        for statement in ast.walk(tree)
        if isinstance(statement, ast.stmt)
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute)
        and ast.unparse(node).removeprefix("helpers.") == name
    ]
    return statements[-1] if statements else None


def _comment_out(source: str, statement: ast.stmt, name: str) -> str:
    lines = source.encode().splitlines(keepends=True)  # ast counts columns in bytes
    first, end = statement.lineno - 1, statement.end_lineno or statement.lineno
    before = lines[first][: statement.col_offset].decode()
    after = lines[end - 1][statement.end_col_offset :].decode()
    indent = before[: len(before) - len(before.lstrip())]
    original = b"".join(lines[first:end]).decode().splitlines()
    comment = [f"{indent}# {name} was removed from the course:"]
    comment += [f"{indent}# {line.removeprefix(indent)}" for line in original]
    if before or after.strip():  # a block, or other code on the line, needs a statement
        comment.append(f"{before}pass{after.rstrip()}")
    replacement = "\n".join(comment) + "\n" * after.endswith("\n")
    return b"".join([*lines[:first], replacement.encode(), *lines[end:]]).decode()
