"""A migration rewrites the calls of its table and nothing else."""

import ast
import json
import operator
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4

import helpers
from regression_course.layout import KEYS, MIGRATIONS, CourseLayout
from regression_course.workspace.migrate import migrate_course, migrate_source
from support.files import read_files, save_notebook, write_files
from support.lectures import ROOT

TABLE = """
removed = ["figures.a.gone"]
moved_tasks = {"2.7.6" = "2.10.1"}
renamed = {"figures.a.old" = "figures.a.plot_new"}
imports = {"import old" = "import new"}
"""
NOTE = "# figures.a.gone was removed from the course:"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("figures.a.old(x)  # mine", "figures.a.plot_new(x)  # mine"),
        ("ax = helpers.figures.a.old(", "ax = helpers.figures.a.plot_new("),
        ("%time figures.a.old(x)", "%time figures.a.plot_new(x)"),
        (
            "check('2.7.6', a)\ncheck('2.7.61', a)",
            "check('2.10.1', a)\ncheck('2.7.61', a)",
        ),
        ("figures.a.gone(x)", f"{NOTE}\n# figures.a.gone(x)"),
        (
            "!ls\nfigures.a.gone(\n    'ä',\n)\ny = 1",
            f"!ls\n{NOTE}\n# figures.a.gone(\n#     'ä',\n# )\ny = 1",
        ),
        (
            "for x in y:\n    figures.a.gone(x)\n",
            f"for x in y:\n    {NOTE}\n    # figures.a.gone(x)\n    pass\n",
        ),
        (
            "ä = 1; figures.a.gone(ä); b = 2",
            f"{NOTE}\n# ä = 1; figures.a.gone(ä); b = 2\nä = 1; pass; b = 2",
        ),
        ("%time figures.a.gone(x)", f"{NOTE}\n# %time figures.a.gone(x)\n%time pass"),
    ],
)
def test_calls_are_renamed_or_become_comments(source, expected):
    assert migrate_source(source, tomllib.loads(TABLE)) == expected


@pytest.mark.parametrize(
    "source",
    [
        "# figures.a.old(x) and figures.a.gone(x)",
        "print('figures.a.old(x)', \"figures.a.gone\")",
        '"""it\'s\nfigures.a.old(x)"""',
        "my_figures.a.old(x); own.figures.a.old(x); figures.a.older(x)",
        "version = '2.7.6'",
    ],
)
def test_comments_strings_and_other_names_stay(source):
    assert migrate_source(source, tomllib.loads(TABLE)) == source


STATEMENTS = [
    "figures.a.gone(1)",
    "figures.a.old('#')",
    "x = '\\''",
    "f(figures.a.gone)",
]
CONTEXTS = ["{}", "if x: {}", "if x:\n    {}", "y = 1; {}  # it's", "def f():\n\t{}"]


@given(st.lists(st.tuples(st.sampled_from(CONTEXTS), st.sampled_from(STATEMENTS))))
def test_valid_code_stays_valid_and_a_second_migration_changes_nothing(lines):
    source = "\n".join(context.format(statement) for context, statement in lines)
    migrated = migrate_source(source, tomllib.loads(TABLE))
    code = ast.unparse(ast.parse(migrated))
    assert "a.gone" not in code and "a.old" not in code
    assert code.count("plot_new") == source.count("a.old")
    assert code.count("y = 1") == source.count("y = 1")
    assert migrate_source(migrated, tomllib.loads(TABLE)) == migrated


def test_the_originals_are_kept_and_only_the_calls_change(tmp_path):
    output = v4.new_output("stream", text="figures.a.old ä")
    cells = [
        v4.new_markdown_cell("figures.a.old(x)"),
        v4.new_code_cell("figures.a.old(x)", outputs=[output]),
    ]
    save_notebook(tmp_path / "notebooks/own/a.ipynb", *cells)
    save_notebook(tmp_path / "notebooks/b.ipynb", cells[0])
    write_files(tmp_path, {MIGRATIONS: TABLE, "helpers.py": "import old  # mine"})
    before = read_files(tmp_path)
    assert len(migrate_course(CourseLayout(tmp_path))) == 2
    after = read_files(tmp_path)
    backups = {after.pop(name) for name in after.keys() - before.keys()}
    assert backups == {before["helpers.py"], before["notebooks/own/a.ipynb"]}
    expected = json.loads(before["notebooks/own/a.ipynb"])
    expected["cells"][1]["source"] = ["figures.a.plot_new(x)"]
    assert json.loads(after["notebooks/own/a.ipynb"]) == expected
    assert after["helpers.py"] == b"import new  # mine"
    assert after["notebooks/b.ipynb"] == before["notebooks/b.ipynb"]
    assert migrate_course(CourseLayout(tmp_path)) == []


def test_the_shipped_table_leads_from_absent_names_to_present_ones():
    table = tomllib.loads((ROOT / MIGRATIONS).read_text("utf-8"))
    for name in table["renamed"].values():
        assert callable(operator.attrgetter(name)(helpers))
    for name in [*table["renamed"], *table["removed"]]:
        with pytest.raises(AttributeError):
            operator.attrgetter(name)(helpers)
    keys = [json.loads(path.read_bytes()) for path in (ROOT / KEYS).glob("*.json")]
    task_ids = {task["id"] for key in keys for task in key}
    assert task_ids >= {*table["moved_tasks"].values()}
    assert task_ids.isdisjoint([*table["moved_tasks"], *table["withdrawn_tasks"]])
