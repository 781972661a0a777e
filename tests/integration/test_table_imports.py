"""Every notebook imports `read_table` and `fit`, so importing them must be cheap."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("package", "unloaded"),
    [
        ("tables", {"bs4", "python_calamine", "regression_course.linear_model"}),
        ("linear_model", {"sklearn", "regression_course.tables"}),
    ],
)
def test_importing_loads_neither_libraries_nor_the_other_package(package, unloaded):
    code = f"import sys, regression_course.{package}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert f"regression_course.{package}" in loaded
    assert unloaded.isdisjoint(loaded)
