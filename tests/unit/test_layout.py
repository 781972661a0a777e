"""Which files students get, by the allow-list and by `course.toml`."""

import datetime
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4

from regression_course.errors import CourseError
from regression_course.layout import LECTURES, CourseLayout, get_sort_key
from regression_course.workspace.status import describe_status
from support.files import save_notebook, write_files

BASE = {"helpers.py", "data/a.csv", "regression_course/cli.py"}
PRIVATE = [
    "quiz/.course-quiz-a.json",
    "quiz/answers.csv",
    "notebooks/.ipynb_checkpoints/2.1-a.ipynb",
    "notebooks/assignments/exam.ipynb",
    "notebooks/solutions/2.1-a.new.ipynb",
    "notebooks/notebooks/solutions/2.1-a.ipynb",
    "data/__pycache__/a.pyc",
    "regression_course/publish/refresh.py",
]
SCHEDULE = """
[release.lectures]
"2.1" = 2027-04-13
"2.10" = 2027-04-20
[release.solutions]
"2.1" = 2027-04-27
"2.10" = 2027-04-01
"""


def list_lecture_files(number):
    return {
        f"notebooks/{number}-a.ipynb",
        f"notebooks/images/{number} ä.png",
        f"notebooks/exercises/{number}-a.ipynb",
        f"notebooks/exercises/key/{number}.json",
    }


def list_solution_files(number):
    return {f"notebooks/solutions/{number}-a.ipynb", f"notebooks/{number}-answer.png"}


@pytest.fixture
def root(tmp_path):
    write_files(tmp_path, dict.fromkeys([*BASE, *PRIVATE, "notebooks/grades.csv"], "x"))
    save_notebook(tmp_path / "notebooks/Untitled.ipynb", v4.new_code_cell())
    for number in "2.1", "2.2", "2.10":
        names = list_lecture_files(number) | list_solution_files(number)
        write_files(tmp_path, dict.fromkeys(names, ""))
        for directory, source in {
            "": f"![A figure](images/{number}%20ä.png)",
            "exercises": f'check("{number}.1", answer)',
            "solutions": f'<img src="../{number}-answer.png">',
        }.items():
            path = tmp_path / "notebooks" / directory / f"{number}-a.ipynb"
            save_notebook(path, v4.new_markdown_cell(source))
    return tmp_path


def list_names(root, config="", day=1, **options):
    write_files(root, {"course.toml": config})
    today = datetime.date(2027, 4, day)
    return {*CourseLayout(root).list_distributed_files(today=today, **options)}


def test_only_notebooks_with_their_images_and_keys_are_distributed(root):
    numbers = ["2.1", "2.2", "2.10"]
    expected = BASE.union(*map(list_lecture_files, numbers))
    assert list_names(root, include_solutions=False) == expected
    assert list_names(root) == expected.union(*map(list_solution_files, numbers))
    assert CourseLayout(root).list_unpublished_files() == [
        "notebooks/grades.csv",
        "notebooks/notebooks/solutions/2.1-a.ipynb",
        "notebooks/solutions/2.1-a.new.ipynb",
        "notebooks/Untitled.ipynb",
    ]


@pytest.mark.parametrize("include_solutions", [False, True])
@pytest.mark.parametrize(
    ("day", "lectures", "solutions"),
    [
        (12, [], []),
        (13, ["2.1"], []),
        (20, ["2.1", "2.10"], ["2.10"]),
        (27, ["2.1", "2.10"], ["2.1", "2.10"]),
    ],
)
def test_the_release_tables_alone_decide(
    root, include_solutions, day, lectures, solutions
):
    expected = BASE.union(
        *map(list_lecture_files, lectures), *map(list_solution_files, solutions)
    )
    assert (
        list_names(root, SCHEDULE, day, include_solutions=include_solutions) == expected
    )


def test_a_table_of_lectures_alone_withholds_every_solution(root):
    config = '[release.lectures]\n"2.1" = 2027-01-01'
    assert list_names(root, config) == BASE | list_lecture_files("2.1")


def test_include_adds_files_but_none_that_is_withheld(root):
    config = '[course]\ninclude = ["notebooks/**/*.ipynb", "*/*.csv", "**/*.json"]'
    added = list_names(root, config + SCHEDULE) - list_names(root, SCHEDULE)
    assert added == {"notebooks/grades.csv"}


@pytest.mark.parametrize(
    ("config", "name"),
    [
        ("[cours]", "'cours'"),
        ("course = 1", "[course] must be a table"),
        ("include = []", "under [course]"),
        ("[course]\nautor = 'A'", "'autor'"),
        ("[course]\nterm = 2027", "course.term"),
        ("[course]\nterm =\xa0'2027'", "line 2, column 7): no-break space"),
        ("[course]\nterm = “2027”", "left double quotation mark"),
        ("[course]\nterm =", "the end of the line in 'term ='"),
        ('[release.lectures]\n"2.1" = 13.04.2027', "a date as 2027-04-13"),
        ("[course]\nlogo = 'gone.svg'", "gone.svg"),
        ("[course]\nlogo = 'helpers.py'", "course.logo"),
        ("[course]\ninclude = 'a'", "course.include"),
        ("[course]\ninclude = ['../a']", "../a"),
        ("[course]\ninclude = ['C:/a']", "C:/a"),
        ("[release.solution]", "'solution'"),
        ("[release.lectures]\n2.1 = 2027-04-13", "in quotes"),
        ("[release.lectures]\n'2.1' = '2027-04-13'", "'2.1' in [release.lectures]"),
        ("[release.lectures]\n'2.1' = 2027-04-13T10:00:00", "'2.1' in [release"),
        ("[release.solutions]\n'2.7' = 2027-04-13", "'2.7' in [release.solutions]"),
        ("[release.lectures]\n'2.1' = 13.4.2027", "line 2"),
        ("[course]\nauthor = 'Ä'".encode("cp1252"), "UTF-8"),
    ],
)
def test_an_unknown_key_or_a_wrong_value_is_named(root, config, name):
    with pytest.raises(CourseError, match=f"course.toml.*{re.escape(name)}"):
        list_names(root, config)


def test_a_configuration_from_notepad_is_read(root):
    config = "\ufeff" + SCHEDULE.replace("\n", "\r\n")
    assert list_names(root, config, 13) == BASE | list_lecture_files("2.1")


def test_status_lists_today_the_coming_days_and_what_is_withheld(root):
    write_files(root, {"course.toml": SCHEDULE})
    assert describe_status(CourseLayout(root), datetime.date(2027, 4, 14))[:13] == [
        *["Students get today, 2027-04-14:", "  lectures: 2.1", "  sheets: 2.1"],
        *[
            "From 2027-04-20:",
            "  lectures: 2.10",
            "  sheets: 2.10",
            "  solutions: 2.10",
        ],
        *["From 2027-04-27:", "  solutions: 2.1"],
        *["Withheld:", "  lectures: 2.2", "  sheets: 2.2", "  solutions: 2.2"],
    ]


def test_notebooks_are_listed_in_natural_order(root):
    stems = [path.stem for path in CourseLayout(root).list_notebooks(LECTURES)]
    assert stems == ["2.1-a", "2.2-a", "2.10-a", "Untitled"]


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 200))))
def test_names_sort_like_their_numbers(numbers):
    names = [f"{chapter}.{section}-a.ipynb" for chapter, section in numbers]
    expected = [f"{chapter}.{section}-a.ipynb" for chapter, section in sorted(numbers)]
    assert sorted(names, key=get_sort_key) == expected
