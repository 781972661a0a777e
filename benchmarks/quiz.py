"""Time to export an assignment's variants, beside as many runs with nbclient.

Usage: python benchmarks/quiz.py [--variants N] [--runs N] [NOTEBOOK ...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nbclient import NotebookClient

from regression_course.layout import ASSIGNMENTS, CourseLayout
from regression_course.publish.notebook_io import read_notebook


def measure_export(path: Path, variant_count: int) -> tuple[float, int]:
    """The seconds that `course quiz` takes, and the bytes of its XML file."""
    with tempfile.TemporaryDirectory() as directory:
        command = [sys.executable, "-m", "regression_course", "quiz", str(path)]
        command += ["--variants", str(variant_count), "--out", directory]
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        return seconds, Path(directory, f"{path.stem}.xml").stat().st_size


def measure_nbclient(path: Path) -> float:
    resources = {"metadata": {"path": str(path.parent)}}
    client = NotebookClient(read_notebook(path), resources=resources)
    start = time.perf_counter()
    client.execute()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path)
    parser.add_argument("--variants", type=int, default=120)
    parser.add_argument("--runs", type=int, default=3, help="of nbclient, scaled up")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    course = CourseLayout(Path(__file__).resolve().parents[1])
    print("| Assignment | Seconds | MB | Times faster |\n|---|---|---|---|")
    for path in arguments.notebooks or course.list_notebooks(ASSIGNMENTS):
        run_seconds = min(measure_nbclient(path) for _ in range(arguments.runs))
        seconds, size = measure_export(path, arguments.variants)
        ratio = run_seconds * arguments.variants / seconds
        print(f"| {path.stem} | {seconds:.1f} | {size / 1e6:.1f} | {ratio:.0f} |")


if __name__ == "__main__":
    main()
