"""`check` on answers as students give them."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regression_course.exercises import Checker, define_task
from regression_course.exercises.verdict import judge_answer

NUMBER = define_task("9.9.1", 0.605948, {"swapped": 0.3497, "n - 1": 0.607498}).task
LINE = define_task("9.9.2", [39.93586, -0.1578447], {"sign": [39.9, 0.158]}).task
LETTER = define_task("9.9.3", "b", {"not a": "a", "not c": "c"}).task
FUNCTION = define_task(
    "9.9.4",
    np.var,
    {"n - 1": lambda values: values.var(ddof=1)},
    inputs=[([1.0, 2, 6],), ([3.0, 5],)],
).task
PLANE = define_task("9.9.6", [45.6402, -0.0473029, -0.0057942], {"no": [1, 2, 3]}).task
SELECTION = define_task("9.9.7", {"a", "c"}, {"not b": "b"}).task
COUNT = define_task("9.9.5", 10626, {"no intercept": 10625}).task


def compute_variance_inplace(values):
    values -= values.mean()
    return (values**2).mean()


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        (NUMBER, 0.6059),
        (NUMBER, 0.606),
        (NUMBER, 0.605),
        (PLANE, [45.64, np.array([-0.0473, -0.00579])]),
        (SELECTION, ["C", "a"]),
        (SELECTION, "a, c"),
        (NUMBER, np.float32(0.606)),
        (NUMBER, Fraction(605948, 10**6)),
        (NUMBER, Decimal("0.6059")),
        (NUMBER, np.array([[0.605948]])),
        (NUMBER, pd.Series([0.605948], index=["r2"])),
        (LINE, (39.94, -0.16)),
        (LINE, [39.9, np.array([-0.158])]),
        (LINE, pd.Series({"w0": 39.9359, "w1": -0.1578})),
        (LETTER, "B"),
        (LETTER, " (b) "),
        (FUNCTION, compute_variance_inplace),
        (COUNT, np.int64(10626)),
    ],
)
def test_right(task, answer):
    assert judge_answer(task, answer) == ("right", "")
    assert judge_answer(task, answer) == ("right", "")  # the first call changed nothing


@pytest.mark.parametrize("task", [NUMBER, LINE, LETTER, FUNCTION])
@pytest.mark.parametrize("answer", [..., None, ""])
def test_blank(task, answer):
    assert judge_answer(task, answer).status == "not yet attempted"


def test_partly_blank():
    assert judge_answer(LINE, [39.9, ...]).status == "not yet attempted"
    assert judge_answer(FUNCTION, lambda values: ...).status == "not yet attempted"


@pytest.mark.parametrize(
    ("task", "answer", "words"),
    [
        (NUMBER, 0.35, "swapped"),
        (NUMBER, 0.607, "n - 1"),
        (NUMBER, 0.61, "more digits"),
        (NUMBER, 60.6, "percentage"),
        (NUMBER, 0.59, "none of the usual"),
        (SELECTION, ["a", "b"], "not b"),
        (SELECTION, "c", "one more"),
        (SELECTION, ["e"], "from a, b, c"),
        (NUMBER, 1, "none of the usual"),
        (NUMBER, -0.606, "none of the usual"),
        (NUMBER, (0, 606), "with a point"),
        (NUMBER, "0.606", "text"),
        (NUMBER, True, "True or False"),
        (NUMBER, float("nan"), "NaN"),
        (NUMBER, np.inf, "infinity"),
        (NUMBER, 10**400, "cannot be read"),
        (NUMBER, 0.606 + 1j, "complex"),
        (NUMBER, {"r2": 0.606}, "dict"),
        (NUMBER, np.ones(3).mean, "Call it"),
        (NUMBER, [], "0 numbers"),
        (NUMBER, pd.Series([pd.NA]), "type"),
        (LINE, [-0.1578, 39.9359], "order"),
        (LINE, [41, -0.2], "none of the usual"),
        (LINE, [39.94, -0.3], "Value 2 of 2"),
        (LINE, [39, 9, -0, 158], "with a point"),
        (LINE, 39.9359, "asks for 2 numbers"),
        (LINE, np.array([[39.9359], [-0.1578]]), "(2, 1), which .ravel()"),
        (LINE, [[1], [2, 3]], "differ in length"),
        (LETTER, "A", "not a"),
        (LETTER, "ab", '"a", "b", "c"'),
        (LETTER, 2, "one letter"),
        (LETTER, np.array(["b", "c"]), "one letter"),
        (FUNCTION, 4.6, "Pass its name"),
        (FUNCTION, lambda values: values.var(ddof=1), "n - 1"),
        (FUNCTION, lambda values: 14 / 3, "Called with ([3, 5])"),
        (FUNCTION, lambda values: 1 / 0, "ZeroDivisionError"),
        (FUNCTION, lambda: 1, "TypeError"),
        (FUNCTION, lambda values: None, "return"),
        (FUNCTION, lambda values: values, "not 3 numbers"),
        (FUNCTION, lambda values: values.sum() / 0, "infinity"),
        (COUNT, 10625, "no intercept"),
        (COUNT, 10627, "none of the usual"),
        (COUNT, 10600, "none of the usual"),
    ],
)
def test_wrong(task, answer, words):
    status, reason = judge_answer(task, answer)
    assert status == "not right yet"
    assert words in reason


@given(
    st.floats(1, 10), st.integers(-6, 9), st.sampled_from([1, -1]), st.integers(3, 9)
)
def test_any_value_may_be_rounded_but_not_changed(digits, power, sign, kept):
    value = sign * digits * 10.0**power * 1.000000731  # never a whole count
    task = define_task("9.9.9", value, {"double": 2 * value}).task
    assert judge_answer(task, float(f"{value:.{kept}g}")).status == "right"
    assert judge_answer(task, value * 1.06).status == "not right yet"


@given(
    st.floats(0.01, 1000), st.floats(0.0002, 0.1), st.floats(-0.2, 0.2), st.floats(0, 1)
)
def test_acceptance_is_one_interval_and_the_nearer_value_wins(
    value, distance, error, factor
):
    value *= 1.000000731  # never an integer
    mistake, given_value = value * (1 + distance), value * (1 + error * distance * 5)
    task = define_task("9.9.9", value, {"mistake": mistake}).task
    if judge_answer(task, given_value).status == "right":
        assert abs(given_value - value) <= abs(given_value - mistake) + 1e-7 * value
        closer = value + factor * (given_value - value)
        assert judge_answer(task, closer).status == "right"
    elif abs(given_value / mistake - 1) < min(0.004, distance / 2.3):
        assert judge_answer(task, given_value).reason.startswith("mistake")


def test_a_mistake_that_looks_like_the_answer_is_refused():
    with pytest.raises(ValueError, match="cannot be told"):
        define_task("9.9.9", 1.23456, {"too near": 1.23457})


def test_check_and_progress_print_plain_text(tmp_path, capsys):
    (tmp_path / "9.9.json").write_text(json.dumps([NUMBER, LINE, LETTER]), "utf-8")
    checker = Checker(tmp_path)
    checker.check("9.9.1", 0.606)
    checker.check("9.9.3", "b")
    checker.check("9.9.3", "a")
    checker.progress("9.9")
    assert capsys.readouterr().out.splitlines() == [
        "Task 9.9.1: right.",
        "Task 9.9.3: right.",
        "Task 9.9.3: not right yet. not a",
        "Sheet 9.9: 1 of 3 tasks right",
        "  9.9.1   right",
        "  9.9.2   not checked since the kernel started",
        "  9.9.3   not right yet",
    ]
    for unknown in "9.9.7", "../9.9.1", 9.9, None:
        checker.check(unknown, 1)
        assert "There is no task" in capsys.readouterr().out


def test_a_moved_id_keeps_its_verdict_and_a_withdrawn_id_says_so(tmp_path, monkeypatch):
    table = tmp_path / "migrations.toml"
    table.write_text(
        'withdrawn_tasks = ["9.8.2"]\n[moved_tasks]\n"9.8.1" = "9.9.1"', "utf-8"
    )
    monkeypatch.setattr("regression_course.exercises.checker.MIGRATIONS_PATH", table)
    (tmp_path / "9.9.json").write_text(json.dumps([NUMBER]), "utf-8")
    check = Checker(tmp_path).check
    assert check("9.8.1", 0.606) and check("9.8.1", 0.35).reason == "swapped"
    assert check("9.8.2", 1).status == "withdrawn"
