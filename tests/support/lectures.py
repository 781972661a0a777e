"""Access to the lectures for tests: what they store, and what their code computes."""

import contextlib
import functools
import io
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import matplotlib.pyplot as plt
import nbformat

ROOT = Path(__file__).resolve().parents[2]
# The house style applies to these. An instructor may add notebooks, or remove some.
SHIPPED_NAMES = [
    "2.0-overview.ipynb",
    "2.1-simple-regression.ipynb",
    "2.2-multiple-regression.ipynb",
    "2.3-encoding.ipynb",
    "2.4-gradient-descent.ipynb",
    "2.5-polynomial-regression.ipynb",
    "2.6-feature-transformation.ipynb",
    "2.7-evaluation.ipynb",
    "2.8-regularisation.ipynb",
    "2.9-your-own-data.ipynb",
    "2.10-inference.ipynb",
    "2.11-splines.ipynb",
    "2.12-causality.ipynb",
]


def list_shipped(directory):
    paths = [ROOT / directory / name for name in SHIPPED_NAMES]
    return [path for path in paths if path.exists()]


LECTURES = list_shipped("notebooks")
SHEETS = list_shipped("notebooks/exercises")
SOLUTIONS = list_shipped("notebooks/solutions")


def get_lecture_path(number):
    (path,) = [path for path in LECTURES if path.name.startswith(f"{number}-")]
    return path


@functools.cache
def load_notebook(path):
    return nbformat.read(path, 4)


def get_code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def get_text_output(notebook):
    """All stored text output, including the text of the figures."""
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for cell in get_code_cells(notebook)
        for output in cell.outputs
    )


@functools.cache
def run_lecture(number):
    """Execute a lecture's code and return its variables and functions, unrounded."""
    path, variables = get_lecture_path(number), {}
    plt.switch_backend("agg")
    with (
        contextlib.chdir(path.parent),
        contextlib.redirect_stdout(io.StringIO()),
        mock.patch.object(sys, "path", sys.path.copy()),
        mock.patch.object(plt, "show"),
    ):
        for cell in get_code_cells(load_notebook(path)):
            exec(cell.source, variables)
            plt.close("all")
    return SimpleNamespace(**variables)
