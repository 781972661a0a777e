"""`course copy`: write the course into a directory, or update it and lose no work."""

import os
from collections import Counter
from pathlib import Path

from regression_course.errors import CourseError
from regression_course.layout import (
    PACKAGE,
    CourseLayout,
    find_enclosing_course,
    read_source,
)
from regression_course.manifest import (
    COPY_MANIFEST,
    FileState,
    Manifest,
    compute_digests,
    get_file_state,
    remove_file,
    write_atomically,
)
from regression_course.translation.edition import (
    Edition,
    list_languages,
    resolve_language,
)
from regression_course.translation.messages import read_language
from regression_course.workspace.backup import add_infix, write_backup
from regression_course.workspace.migrate import migrate_course


def resolve_destination(path: Path) -> Path:
    """The course that `path` is a part of, or else `path` itself.

    A new or empty directory beside `notebooks/` is not a part: it gets its own copy.
    """
    path = path.expanduser().resolve()
    course = find_enclosing_course(path)
    is_in_use = path.is_file() or any(path.glob("*"))
    return course.root if course and (course.is_content(path) or is_in_use) else path


def update_copy(
    directory: Path,
    source_root: Path,
    *,
    include_solutions: bool = True,
    language: str | None = None,
) -> list[str]:
    """Synchronise `directory` with the course in `source_root`; return the report."""
    source = CourseLayout(source_root.resolve())
    directory = _validate_destination(resolve_destination(directory), source)
    paths = source.list_distributed_files(include_solutions=include_solutions)
    if "helpers.py" not in paths:
        raise CourseError(f"{source.root} does not hold the course. Install it again.")
    if language is None and read_language(directory) in list_languages(source):
        language = read_language(directory)
    edition = Edition(source, resolve_language(source, language))
    files = edition.translate_files(paths)
    stored = Manifest.read(directory / COPY_MANIFEST)
    old = stored.files
    if Manifest.read(source.root / COPY_MANIFEST).is_download:
        stored.is_download = True
    elif stored.is_download:
        old = {}  # another source must not undo the changes of the download's author
    planned, messages = _plan_files(directory, files, old)
    new = {name: set(compute_digests(name, planned[name])) for name in planned}
    write_atomically(directory / COPY_MANIFEST, stored.merge_files(new).to_bytes())

    counts = Counter(added=0, updated=0, removed=0)
    for name in (*sorted(old.keys() - planned.keys() - files.keys()), *planned):
        path, digests = directory / name, new.get(name, set())
        state = get_file_state(directory, name, old.get(name, set()) | digests)
        if state in (FileState.MODIFIED, FileState.BLOCKED):
            messages.append(f"Kept your {name}.")
            continue
        if state is FileState.EXECUTED:
            if compute_digests(name, path.read_bytes()).cells in digests:
                continue
            # Outputs can be work too: those of code that was deleted afterwards.
            backup = write_backup(directory, name)
            messages.append(f"You had run {name} but not edited it. It is in {backup}.")
        if name in planned:
            is_changed = write_atomically(path, planned[name])
            counts["added" if state is FileState.MISSING else "updated"] += is_changed
        elif state is not FileState.MISSING:
            remove_file(path)
            counts["removed"] += 1
            if not name.startswith(f"{PACKAGE.name}/"):
                messages.append(f"Removed {name}, which the course no longer has.")

    kept = {n: row for n, row in stored.files.items() if os.path.lexists(directory / n)}
    manifest = Manifest(kept | new, stored.is_download)
    write_atomically(directory / COPY_MANIFEST, manifest.to_bytes())
    summary = ", ".join(f"{count} {verb}" for verb, count in counts.items())
    messages += edition.describe_untranslated_texts()
    messages += migrate_course(CourseLayout(directory))
    return [f"The course is in {directory} (files: {summary}).", *messages]


def _validate_destination(directory: Path, source: CourseLayout) -> Path:
    if os.path.lexists(directory) and not directory.is_dir():
        raise CourseError(f"{directory} is a file. Name a new or existing directory.")
    if (
        directory == source.root
        or CourseLayout(directory).is_clone
        or source.is_content(directory)
        or directory.is_relative_to(PACKAGE)
    ):
        raise CourseError(
            f"{directory} is, or is part of, the course's source. Name another "
            "directory."
        )
    return directory


def _plan_files(
    directory: Path, files: dict[str, bytes], old: dict[str, set[str]]
) -> tuple[dict[str, bytes], list[str]]:
    """Give each file a name that holds no work: its own, or one with ".new"."""
    planned, messages = {}, []
    for name, content in files.items():
        latest, target, is_damaged = set(compute_digests(name, content)), name, False
        while True:
            state = get_file_state(directory, target, old.get(target, set()) | latest)
            if state is not FileState.MODIFIED:
                break
            if name.endswith(".ipynb") and read_source(directory / target) in (
                None,
                "",
            ):
                is_damaged |= target == name
            elif old.get(target) == latest:
                break  # the user edited the current version
            target = add_infix(target, "new")
        if state is FileState.BLOCKED:
            messages.append(f"Skipped {target}: a link or your own file is in its way.")
        elif state is not FileState.MODIFIED:
            planned[target] = content
        if target != name:
            finding = (
                f"{name} is damaged or empty" if is_damaged else f"Kept your {name}"
            )
            messages.append(f"{finding}. The course's version is in {target}.")
        elif state is FileState.MODIFIED:
            messages.append(
                f"Kept your {name}. For the original, rename it and repeat."
            )
    return planned, messages
