"""The roster, students.txt: a username and a password on each line.

Run this script in the hub's state directory to generate the missing passwords.
docs/hub.md runs it with the system's python3, so it must work on Python 3.11.
"""

import re
import secrets
import sys
from pathlib import Path

ROSTER_PATH = Path("students.txt")
_USERNAME_PATTERN = r"[a-z0-9][a-z0-9._-]{0,23}"  # with the prefix, a Unix account name
# Only generated passwords match: "anna meier" must not sign in with "meier".
_ENTRY_PATTERN = re.compile(rf"({_USERNAME_PATTERN})(?:\s+([0-9a-f]{{20}}))?")


def _read_lines() -> list[str]:
    text = ROSTER_PATH.read_text("utf-8-sig", "replace")
    return [line.strip().lower() for line in text.split("\n")]


def read_roster() -> dict[str, str | None]:
    """Map each username to its password, if it has one. Invalid lines are skipped."""
    passwords: dict[str, str | None] = {}
    for entry in filter(None, map(_ENTRY_PATTERN.fullmatch, _read_lines())):
        passwords[entry[1]] = entry[2] or passwords.get(entry[1])
    return passwords


def main() -> None:
    if not ROSTER_PATH.is_file():
        sys.exit(
            f"{ROSTER_PATH.resolve()} does not exist. "
            "Create it with one username on each line."
        )
    passwords: dict[str, str] = {}
    for line_number, line in enumerate(_read_lines(), start=1):
        entry = _ENTRY_PATTERN.fullmatch(line)
        if entry and entry[1] not in passwords:
            passwords[entry[1]] = entry[2] or secrets.token_hex(10)
        elif line:
            sys.exit(
                f"{ROSTER_PATH}, line {line_number}: expected a unique username of at "
                "most 24 letters a to z, digits, dots, hyphens and underscores."
            )
    temporary_path = ROSTER_PATH.with_suffix(".tmp")
    temporary_path.touch(mode=0o600)
    lines = (f"{username} {password}\n" for username, password in passwords.items())
    temporary_path.write_text("".join(lines), "utf-8")
    temporary_path.replace(ROSTER_PATH)
    print(f"{ROSTER_PATH} has a password for each of {len(passwords)} students.")


if __name__ == "__main__":
    main()
