"""The copies in `replaced/` of the files that an update rewrites."""

from pathlib import Path, PurePosixPath

from regression_course.layout import BACKUPS
from regression_course.manifest import (
    FileState,
    compute_digest,
    create_overwrite_error,
    get_file_state,
    write_atomically,
)


def write_backup(directory: Path, name: str) -> str:
    """Copy the file `name` into `replaced/`, and return the name of the copy."""
    content = (directory / name).read_bytes()
    digest = compute_digest(content)
    backup = add_infix(f"{BACKUPS}/{name}", digest[:8])
    state = get_file_state(directory, backup, {digest})
    if state not in (FileState.MISSING, FileState.UNCHANGED):
        raise create_overwrite_error(directory / backup)
    write_atomically(directory / backup, content)
    return backup


def add_infix(name: str, infix: str) -> str:
    path = PurePosixPath(name)
    return str(path.with_stem(f"{path.stem}.{infix}"))
