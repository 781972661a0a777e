"""CPU time to run each lecture, and its parts, in floors.

The floor is a fresh kernel that imports the libraries and draws one figure.
Usage: python benchmarks/run_all.py [--repeats N] [NOTEBOOK ...]
"""

import argparse
import ast
import json
import os
import statistics
from pathlib import Path

import numpy as np
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient
from nbformat import NotebookNode, v4

from regression_course.layout import LECTURES, CourseLayout
from regression_course.publish.notebook_io import read_notebook

IMPORTS = """
import numpy, pandas, seaborn, sklearn.linear_model
import matplotlib.pyplot as plt
"""
FLOOR = f"{IMPORTS}plt.plot([0, 1])\nplt.show()"
RECORD_TIMES = """
import time as _time
_times = []
get_ipython().events.register(
    "post_run_cell", lambda _: _times.append(_time.process_time())
)
"""


def measure_cells(sources: list[str], directory: Path) -> list[float]:
    """The CPU seconds of a new kernel, all threads: its start, then each cell."""
    cells = map(v4.new_code_cell, [RECORD_TIMES, *sources, "print(_times)"])
    notebook = v4.new_notebook(cells=list(cells))
    NotebookClient(notebook, resources={"metadata": {"path": str(directory)}}).execute()
    times = json.loads(notebook.cells[-1].outputs[0].text)
    return list(np.diff(times, prepend=0))


def measure_first_cell(source: str, directory: Path) -> float:
    """Against importing the floor's libraries, both without the kernel's start."""
    own, imports = (measure_cells([code], directory)[1] for code in (source, IMPORTS))
    return own / imports


def extract_imports(sources: list[str]) -> str:
    module = ast.parse("\n".join(map(TransformerManager().transform_cell, sources)))
    nodes = [x for x in module.body if isinstance(x, ast.Import | ast.ImportFrom)]
    return "\n".join(map(ast.unparse, nodes))


def count_figures(cell: NotebookNode) -> int:
    return sum("image/png" in output.get("data", {}) for output in cell.outputs)


def measure_parts(cells: list[NotebookNode], directory: Path) -> list[float]:
    """In floors: the start with all imports, the cells with a figure, and the rest."""
    first, *others = sources = [cell.source for cell in cells]
    start, setup, *times = measure_cells(
        [f"{first}\n{extract_imports(sources)}", *others], directory
    )
    has_figure = [count_figures(cell) > 0 for cell in cells[1:]]
    figures = float(np.sum(times, where=has_figure))
    # Each run is paired with a floor, so that a busy machine slows both alike.
    floor = sum(measure_cells([FLOOR], directory))
    return [part / floor for part in (start + setup, figures, sum(times) - figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    # Every user's second run finds compiled bytecode, so the kernels may write it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Notebook | Figures | Floors | Imports | Figure cells | Other cells |")
    print("|---|---|---|---|---|---|")
    added, total = 0.0, 0
    course = CourseLayout(Path(__file__).parents[1])
    for path in arguments.notebooks or course.list_notebooks(LECTURES):
        cells = [
            cell
            for cell in read_notebook(path).cells
            if cell.cell_type == "code" and cell.source.strip()
        ]
        runs = [measure_parts(cells, path.parent) for _ in range(arguments.repeats)]
        parts = sorted(runs, key=sum)[len(runs) // 2]  # the median run
        figure_count = sum(map(count_figures, cells))
        columns = [f"{value:.2f}" for value in (sum(parts), *parts)]
        print("", path.stem, figure_count, *columns, "", sep=" | ", flush=True)
        added, total = added + sum(parts) - 1, total + figure_count
    print(f"\nEach figure adds {added / max(total, 1):.3f} floors.")
    ratios = [measure_first_cell(cells[0].source, path.parent) for _ in range(5)]
    print(f"The first cell takes {statistics.median(ratios):.2f} of the imports.")


if __name__ == "__main__":
    main()
