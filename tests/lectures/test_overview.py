"""The overview: what it says about the data sets, and its list of lectures."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import constants

from support.exact import CARS
from support.lectures import LECTURES, get_lecture_path, load_notebook, run_lecture


@pytest.fixture(scope="module")
def lecture():
    return run_lecture("2.0")


def get_cell_source(heading):
    cells = load_notebook(get_lecture_path("2.0")).cells
    (source,) = [c.source for c in cells if c.source.startswith(f"{heading}\n")]
    return source


def test_the_complete_cars_are_the_rows_of_the_file_without_a_question_mark(lecture):
    assert (len(lecture.all_cars), lecture.is_missing.sum()) == (398, 6)
    for name, values in CARS.items():
        assert_allclose(lecture.cars[name], np.array(values, dtype=float))


def test_the_unit_conversions_match_scipy(lecture):
    km_per_litre = constants.mile / constants.gallon / 1e6
    expected = [
        km_per_litre,
        (100 * constants.inch) ** 3,
        constants.hp / 1000,
        constants.pound,
        60 * constants.mile / 1000,
    ]
    table = get_cell_source("### The columns and their units")
    for shown, value in zip(re.findall(r"= ([\d.]+)", table), expected, strict=True):
        assert float(shown) == round(value, len(shown.partition(".")[2]))
    assert_allclose(lecture.litres, 100 / (lecture.mpg * km_per_litre))


def test_food_expenditure_varies_more_at_higher_incomes(lecture):
    rows = lecture.households.sort_values("income")[["income", "foodexp"]].to_numpy()
    residual_variances = [
        np.var(y - np.polyval(np.polyfit(x, y, 1), x))
        for x, y in map(np.transpose, np.array_split(rows, 3))
    ]
    assert residual_variances == sorted(residual_variances)


def test_the_table_lists_every_lecture_in_order_under_its_title():
    links = re.findall(r"\[(.+?)\]\((.+?)\)", get_cell_source("## The lectures"))
    assert [name for _, name in links] == [path.name for path in LECTURES[1:]]
    for (text, _), path in zip(links, LECTURES[1:], strict=True):
        assert load_notebook(path).cells[0].source.startswith(f"# {text}")
