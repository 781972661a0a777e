"""Finds the text that a figure hides. As an IPython startup file, it logs each case."""

import itertools
import os
from pathlib import Path

from IPython import get_ipython

LOG_VARIABLE = "FIGURE_TEXT_LOG"
MIN_OVERLAP = 0.35  # of a line's height; a text's box is larger than its letters


def list_visible_texts(figure):
    texts = [*figure.texts]
    for ax in figure.axes:
        texts += [ax.title, *ax.texts]
        texts += ax.get_legend().get_texts() if ax.get_legend() else []
        for axis in (ax.xaxis, ax.yaxis) if ax.axison and ax.name != "3d" else ():
            low, high = sorted(axis.get_view_interval())
            ticks = axis.get_major_ticks(len(axis.get_majorticklocs()))
            ticks = [tick for tick in ticks if low <= tick.get_loc() <= high]
            if axis.get_visible():
                texts += [axis.label, *(tick.label1 for tick in ticks)]
    return [text for text in texts if text.get_visible() and text.get_text().strip()]


def find_hidden_texts(figure):
    """Texts that overlap another one, or that their axes cut off."""
    renderer, problems = figure.canvas.get_renderer(), []
    figure.get_tightbbox(renderer)  # positions the ticks and the labels
    boxes = {}
    for text in list_visible_texts(figure):
        if text.get_rotation() % 90 == 0:  # a slanted text's box is mostly empty
            # Called on the class, so that an annotation's box excludes its arrow.
            boxes[text] = type(figure.axes[0].title).get_window_extent(text, renderer)
    for text, box in boxes.items():
        clip = text.get_clip_on() and text.get_clip_box()
        if clip and not all(clip.padded(2).contains(*point) for point in box.corners()):
            problems.append(f"{text.get_text()!r} is clipped")
    for (text, box), (other, other_box) in itertools.combinations(boxes.items(), 2):
        shared = box.intersection(box, other_box)
        limit = MIN_OVERLAP * text.get_fontsize() * figure.dpi / 72
        if shared and shared.height > limit and shared.width > 0:
            problems.append(f"{text.get_text()!r} overlaps {other.get_text()!r}")
    return problems


def log_hidden_texts(figure):
    with Path(os.environ[LOG_VARIABLE]).open("a", encoding="utf-8") as log:
        log.writelines(f"{problem}\n" for problem in find_hidden_texts(figure))


def install_logger(directory):
    """The environment of kernels that log to the file `directory / "log"`."""
    startup = directory / "profile_default/startup"
    startup.mkdir(parents=True)
    (directory / "log").touch()
    # A namespace of its own keeps these names apart from the notebook's.
    source = Path(__file__).read_text("utf-8")
    command = f"exec({source!r}, {{'__name__': 'startup'}})"
    (startup / "log.py").write_text(command, "utf-8")
    return {"IPYTHONDIR": str(directory), LOG_VARIABLE: str(directory / "log")}


def register_logger(_):
    """After each cell, because starting matplotlib's backend resets the formatters."""
    formatter = get_ipython().display_formatter.formatters["text/latex"]
    formatter.for_type("matplotlib.figure.Figure", log_hidden_texts)  # adds no output


if __name__ == "startup":
    get_ipython().events.register("post_run_cell", register_logger)
