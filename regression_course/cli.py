"""The `course` command."""

import argparse
import datetime
import errno
import re
import sys
from importlib import metadata
from pathlib import Path

from regression_course.errors import CourseError
from regression_course.layout import (
    ASSIGNMENTS,
    LECTURES,
    PACKAGE,
    SOLUTIONS,
    CourseLayout,
    find_enclosing_course,
    get_installed_course,
)
from regression_course.translation.edition import list_languages, resolve_language
from regression_course.workspace.launch import launch_jupyterlab
from regression_course.workspace.migrate import migrate_course
from regression_course.workspace.status import describe_status
from regression_course.workspace.update import resolve_destination, update_copy
lazy from regression_course.publish.book.build import build_book
lazy from regression_course.publish.edition import open_edition
lazy from regression_course.publish.quiz.build import build_quiz
lazy from regression_course.publish.refresh import refresh_notebooks
lazy from regression_course.publish.site.build import build_site
lazy from regression_course.publish.slides.build import build_slides


def _run_open(arguments: argparse.Namespace) -> None:
    current = find_enclosing_course(Path.cwd())
    is_inside = current is not None and (current.root / PACKAGE.name).is_dir()
    default = current.root if current and is_inside else Path("regression-course")
    path = (arguments.directory or default).expanduser().resolve()
    course, source = CourseLayout(resolve_destination(path)), get_installed_course()
    language = arguments.language
    if course.is_clone or course == source:
        language = resolve_language(course, language)
        if language != list_languages(course)[0]:  # a translation needs a copy
            source, course = course, CourseLayout(course.root / language)
            path = course.root / path.relative_to(source.root)
    if not course.is_clone and course != source:
        report = update_copy(course.root, source.root, language=language)
        print(*report, sep="\n", flush=True)
    launch_jupyterlab(course, path, arguments.jupyter_options)


def _run_copy(arguments: argparse.Namespace) -> None:
    source = get_installed_course()
    report = update_copy(arguments.directory, source.root, language=arguments.language)
    print(*report, sep="\n")


def _run_migrate(_: argparse.Namespace) -> None:
    messages = migrate_course(_find_course(is_writable=True))
    print(*messages or ["No notebook needs a change."], sep="\n")


def _run_status(arguments: argparse.Namespace) -> None:
    print(*describe_status(_find_course(), arguments.date), sep="\n")


def _run_refresh(arguments: argparse.Namespace) -> None:
    paths = [path.resolve() for path in arguments.notebooks]
    if not paths:
        course = _find_course(is_writable=True)
        paths = course.list_notebooks(LECTURES, SOLUTIONS, ASSIGNMENTS)
    refresh_notebooks(paths, new_language=arguments.language)


def _run_slides(arguments: argparse.Namespace) -> None:
    paths = [path.resolve() for path in arguments.notebooks]
    courses = [*filter(None, map(find_enclosing_course, paths))] or [_find_course()]
    course = courses[0]
    paths = paths or course.list_notebooks(LECTURES)
    with open_edition(course, arguments.language, paths) as edition:
        build_slides(
            [_locate_counterpart(path, course, edition) for path in paths],
            arguments.out,
            pdf=arguments.pdf,
            short=arguments.short,
            skip_unusable=not arguments.notebooks,
        )


def _locate_counterpart(
    path: Path, course: CourseLayout, edition: CourseLayout
) -> Path:
    """The notebook `path` in `edition`, or `path` itself if it is no part of it."""
    is_inside = path.is_relative_to(course.root)
    counterpart = edition.root / path.relative_to(course.root) if is_inside else path
    return counterpart if counterpart.is_file() else path


def _run_site(arguments: argparse.Namespace) -> None:
    report = build_site(
        _find_course(),
        arguments.out,
        include_solutions=arguments.solutions,
        languages=(arguments.language or "").split(","),
    )
    print(*report, sep="\n")


def _run_book(arguments: argparse.Namespace) -> None:
    report = build_book(
        _find_course(),
        arguments.out,
        include_solutions=arguments.solutions,
        language=arguments.language,
    )
    print(*report, sep="\n")


def _run_quiz(arguments: argparse.Namespace) -> None:
    report = build_quiz(
        arguments.notebook,
        arguments.out,
        variant_count=arguments.variants,
        pdf=arguments.pdf,
        language=arguments.language,
    )
    print(*report, sep="\n")


def _find_course(*, is_writable: bool = False) -> CourseLayout:
    course = find_enclosing_course(Path.cwd()) or get_installed_course()
    if is_writable and course.root.is_relative_to(PACKAGE):
        raise CourseError("Run this command in a clone or a copy of the course.")
    print(f"Using the course in {course.root}")
    return course


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="course", description="Lecture notebooks on regression."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    command = commands.add_parser(
        "open",
        help="open the course in JupyterLab",
        epilog="Other options, such as --port 8890 or --no-browser, go to JupyterLab.",
    )
    command.add_argument("directory", nargs="?", type=Path, metavar="DIR")
    command.set_defaults(run=_run_open)

    command = commands.add_parser("copy", help="write or update a copy of the course")
    command.add_argument("directory", type=Path, metavar="DIR")
    command.set_defaults(run=_run_copy)

    command = commands.add_parser("migrate", help="update renamed calls in notebooks")
    command.set_defaults(run=_run_migrate)

    command = commands.add_parser("status", help="show what students get, and when")
    command.add_argument(
        "--date",
        type=datetime.date.fromisoformat,
        default=datetime.date.today(),
        metavar="YYYY-MM-DD",
    )
    command.set_defaults(run=_run_status)

    command = commands.add_parser("refresh", help="run notebooks and store them")
    command.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK")
    command.set_defaults(run=_run_refresh, needs_extra=True)

    command = commands.add_parser("slides", help="build a deck for each lecture")
    command.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK")
    command.add_argument("--out", type=Path, required=True, metavar="DIR")
    command.add_argument("--pdf", action="store_true", help="also write handouts")
    command.add_argument("--short", action="store_true", help="omit optional slides")
    command.set_defaults(run=_run_slides, needs_extra=True)

    command = commands.add_parser("site", help="build the course as a website")
    command.add_argument("--out", type=Path, required=True, metavar="DIR")
    command.add_argument("--solutions", action="store_true", help="publish them too")
    command.set_defaults(run=_run_site, needs_extra=True)

    command = commands.add_parser("book", help="print the course as an A4 book")
    command.add_argument("--out", type=Path, required=True, metavar="FILE.pdf")
    command.add_argument("--solutions", action="store_true", help="print them too")
    command.set_defaults(run=_run_book, needs_extra=True)

    command = commands.add_parser("quiz", help="export an assignment for Moodle")
    command.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    command.add_argument("--variants", type=int, default=120, metavar="N")
    command.add_argument("--out", type=Path, required=True, metavar="DIR")
    command.add_argument("--pdf", action="store_true", help="also write paper sheets")
    command.set_defaults(run=_run_quiz, needs_extra=True)

    descriptions = {
        "site": "such as de, or en,de for both",
        "refresh": "also create the missing catalogues of this language",
    }
    for name in "open", "copy", "refresh", "slides", "site", "book", "quiz":
        description = descriptions.get(name, "such as de, for the German edition")
        commands.choices[name].add_argument("--language", help=description)
    return parser


def parse_arguments(words: list[str]) -> argparse.Namespace:
    """The other options of `open` are JupyterLab's, with values: `--port 8890`."""
    own, options = words, []
    if words[:1] == ["open"] and not {"-h", "--help"} & {*words}:
        parser = argparse.ArgumentParser(prog="course open", allow_abbrev=False)
        parser.add_argument("--language")
        known, words = parser.parse_known_args(words)
        index = next((i for i, w in enumerate(words) if w.startswith("-")), len(words))
        own, options = words[:index], words[index:]
        previous = options[-2] if len(options) > 1 else ""
        # Of JupyterLab's options without a value, users know these two.
        takes_value = previous.startswith("-") and "=" not in previous
        is_value = takes_value and previous not in ("--no-browser", "--debug")
        if not is_value and options and not options[-1].startswith("-"):
            own.append(options.pop())
        own += ["--language", known.language] if known.language else []
    defaults = argparse.Namespace(jupyter_options=options, needs_extra=False)
    return _create_parser().parse_args(own, defaults)


def _describe_os_error(error: OSError) -> str:
    remedy = ""
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY):
        remedy = (
            " If another program, such as a PDF viewer or Excel, has it open, close it "
            "there. Otherwise choose a directory that you may write to."
        )
    if error.filename is None:
        return str(error)
    return f"Cannot access {error.filename}: {error.strerror}.{remedy}"


def _describe_missing_module(error: ModuleNotFoundError, *, needs_extra: bool) -> str:
    """Name the extra only if its packages are the only ones that are missing."""
    installed = {re.sub(r"[_.]", "-", d.name).lower() for d in metadata.distributions()}
    is_installed = "regression-course" in installed
    missing = [
        requirement
        for requirement in (is_installed and metadata.requires("regression-course"))
        or []
        if re.split(r"[^\w-]", requirement)[0] not in installed
    ]
    if needs_extra and missing and all("extra ==" in line for line in missing):
        return (
            f'This command needs the extra "teach", for the module {error.name}. In a '
            'clone, use `uv run course`, or: pip install ".[teach]"'
        )
    return f"The module {error.name} is missing. Install the course again."


def main() -> None:
    arguments = parse_arguments(sys.argv[1:])
    try:
        arguments.run(arguments)
    except CourseError as error:
        sys.exit(f"course: {error}")
    except OSError as error:
        sys.exit(f"course: {_describe_os_error(error)}")
    except ModuleNotFoundError as error:
        message = _describe_missing_module(error, needs_extra=arguments.needs_extra)
        sys.exit(f"course: {message}")
    except KeyboardInterrupt:
        print("\ncourse: interrupted.", file=sys.stderr)
        sys.exit(130)
