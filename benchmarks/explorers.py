"""Milliseconds from a slider move to the redrawn frame, in JupyterLab on loopback.

The baseline is the first explorer's figure, drawn by matplotlib under
`ipywidgets.interact`. Usage: python benchmarks/explorers.py [--moves N]
"""

import argparse
import json
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nbformat import NotebookNode, v4

from regression_course.explorers.spec import MIME_TYPE
from regression_course.layout import LECTURES, CourseLayout
from regression_course.publish.notebook_io import read_notebook, write_notebook
lazy from regression_course.publish.render.browser import launch_browser

ROOT = Path(__file__).resolve().parents[1]

BASELINE = """
import sys
sys.path.insert(0, {root!r})
import ipywidgets, matplotlib.pyplot as plt, numpy as np
import helpers
from helpers import figures

cars = helpers.load_cars()
x, y = cars["horsepower"].to_numpy(), cars["mpg"].to_numpy()
a, b = np.meshgrid(np.linspace(19, 56, 61), np.linspace(-0.31, 0.01, 61))
losses = ((y - a[..., None] - b[..., None] * x) ** 2).sum(axis=-1)
levels = losses.min() + 400 * 4 ** np.arange(5)

@ipywidgets.interact(w0=(20, 55, 0.05), w1=(-0.3, 0, 0.002))
def draw_figure(w0=35, w1=-0.1):
    left, right = plt.subplots(1, 2, figsize=(7.6, 3.2))[1]
    title = f"loss L = {{((y - w0 - w1 * x) ** 2).sum():,.0f}}"
    figures.fitted_curve(x, y, w0 + w1 * x, title, ax=left)
    left.vlines(x[::6], y[::6], w0 + w1 * x[::6])
    figures.plot_loss_contours(a, b, losses, levels, "the same line as a point", right)
    right.scatter(w0, w1)
    plt.show()
"""

# A browser delivers a drag at the start of a frame, and so does this. The clock stops
# in the first task after the picture has changed: for an explorer that is after the
# frame's layout and paint, for the widget as soon as its new image is decoded.
MOVE = """async (control, forwards) => {
  const output = control.closest(".jp-OutputArea");
  const isWidget = control.tagName !== "INPUT";
  const image = () => output.querySelector(isWidget ? "img" : ".marks");
  const picture = () => image()?.src ?? image()?.toDataURL?.() ?? image()?.innerHTML;
  const before = picture();
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  if (isWidget) {
    const key = forwards ? "ArrowRight" : "ArrowLeft";
    control.dispatchEvent(new KeyboardEvent("keydown", { key }));
    await new Promise((resolve) => new MutationObserver((_, observer) => {
      if (![undefined, before].includes(picture())) resolve(observer.disconnect());
    }).observe(output, { subtree: true, childList: true, attributes: true }));
    await image().decode();
  } else {
    forwards ? control.stepUp() : control.stepDown();
    control.dispatchEvent(new Event("input"));
  }
  await scheduler.postTask(() => {});
  const time = performance.now() - start;
  if (picture() === before) throw new Error("The clock stopped before the redraw.");
  return time;
}"""


def list_explorer_cells() -> dict[str, NotebookNode]:
    """The lectures' cells that show an explorer, by the name of its function."""
    return {
        re.findall(r"explorers\.\w+\.(\w+)\(", cell.source)[0]: cell
        for path in CourseLayout(ROOT).list_notebooks(LECTURES)
        for cell in read_notebook(path).cells
        if any(MIME_TYPE in out.get("data", {}) for out in cell.get("outputs", []))
    }


@contextmanager
def serve_notebooks(
    trusted: list[NotebookNode], untrusted: list[NotebookNode]
) -> Iterator[Callable[[str], str]]:
    """Serve trusted.ipynb and untrusted.ipynb, apart from the user's own Jupyter.

    Yields a function that turns a path on the server into its address.
    """
    with tempfile.TemporaryDirectory() as name:
        directory, token = Path(name), secrets.token_hex()
        variables = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
        env = os.environ | dict.fromkeys(variables, name) | {"JUPYTER_TOKEN": token}
        kernel = {"name": "python3", "display_name": "Python 3"}
        for stem, cells in ("trusted", trusted), ("untrusted", untrusted):
            notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
            write_notebook(directory / f"{stem}.ipynb", notebook)
        trust = [sys.executable, "-m", "jupyter", "trust", "trusted.ipynb"]
        subprocess.run(trust, cwd=directory, env=env, check=True, capture_output=True)
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
        command += ["--ip=127.0.0.1", "--LabApp.extension_manager=readonly"]
        with subprocess.Popen(
            command, cwd=directory, env=env, stderr=subprocess.DEVNULL
        ) as server:
            try:
                port = _wait_for_port(directory)
                yield lambda path: f"http://127.0.0.1:{port}/{path}?token={token}"
            finally:
                server.terminate()


def _wait_for_port(runtime: Path) -> int:
    """Wait for the file in which a starting server names its port."""
    for _ in range(600):
        time.sleep(0.1)
        for file in runtime.glob("jpserver-*.json"):
            if text := file.read_text("utf-8"):
                return int(json.loads(text)["port"])
    raise TimeoutError("JupyterLab did not start within a minute.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=21)
    moves = parser.parse_args().moves
    explorers = list_explorer_cells()
    cells = [v4.new_code_cell(BASELINE.format(root=str(ROOT))), *explorers.values()]
    with serve_notebooks(cells, []) as address, launch_browser() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(address("doc/tree/trusted.ipynb"))
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-InputPrompt").first.click()
        page.keyboard.press("Control+Enter")
        page.locator(".widget-output img").wait_for()

        def measure_moves(selector: str) -> list[float]:
            control = page.locator(f".jp-Cell.jp-mod-active {selector}").first
            control.scroll_into_view_if_needed()
            page.wait_for_timeout(1000)
            return [control.evaluate(MOVE, move % 2) for move in range(moves)]

        times = {"explore_loss with ipywidgets": measure_moves(".noUi-handle")}
        for name in explorers:
            page.keyboard.press("ArrowDown")
            times[name] = measure_moves(".vega-bind input")
    baseline = statistics.median(next(iter(times.values())))
    print("| Figure | Fastest ms | Median ms | Times faster |\n|---|---|---|---|")
    for name, values in times.items():
        median = statistics.median(values)
        print(
            f"| {name} | {min(values):.1f} | {median:.1f} | {baseline / median:.0f} |"
        )


if __name__ == "__main__":
    main()
