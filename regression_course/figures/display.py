"""How a figure appears in a notebook: as a PNG, and as text that nbval compares."""

import io

import matplotlib.pyplot as plt
import pandas as pd
from IPython.core.getipython import get_ipython
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure

from regression_course.figures.checksum import compute_checksum
from regression_course.figures.style import RC_PARAMS

STORED_DPI = 130  # sharp on a projector
DISPLAY_DPI = 80  # matches the size of the surrounding text
# It only measures, and keeps the sizes of the labels that figures have in common.
_MEASURING_RENDERER = RendererAgg(1, 1, STORED_DPI)


def use_style() -> None:
    """Set up this kernel to show figures and tables in the course's style."""
    register_formatters()
    plt.rcParams.update(RC_PARAMS)
    pd.set_option("display.width", 100)


def register_formatters() -> None:
    """Make IPython show every figure through `render_png` and `describe_figure`."""
    shell = get_ipython()
    if shell is None:
        return
    # Starting the backend resets the formatters, so it must precede the registration.
    shell.run_line_magic("matplotlib", "inline")
    plt.uninstall_repl_displayhook()  # it would draw each figure a second time
    formatters = shell.display_formatter.formatters  # type: ignore[union-attr]
    formatters["image/png"].for_type(Figure, render_png)
    formatters["text/plain"].for_type(
        Figure, lambda figure, printer, _: printer.text(describe_figure(figure))
    )


def render_png(figure: Figure) -> tuple[bytes, dict[str, int]]:
    """The figure as a PNG, cropped to its content, and its display width."""
    figure.set_dpi(STORED_DPI)
    FigureCanvasAgg(figure)  # whatever the user's "savefig.format" is
    # With an explicit box matplotlib draws once; bbox_inches="tight" draws twice.
    box = figure.get_tightbbox(_MEASURING_RENDERER).padded(0.1)
    file = io.BytesIO()
    figure.savefig(
        file,
        format="png",
        dpi=STORED_DPI,
        bbox_inches="tight" if figure.get_layout_engine() else box,
        pil_kwargs={"compress_level": 2},
    )
    return file.getvalue(), {"width": round(box.width * DISPLAY_DPI / 10) * 10}


def describe_figure(figure: Figure) -> str:
    """The figure's text and a checksum of its data, since nbval ignores pixels."""
    texts = [text.get_text() for text in figure.texts]
    for ax in figure.axes:
        texts += [ax.get_title(), ax.get_xlabel(), ax.get_ylabel()]
        texts += [text.get_text() for text in ax.texts]
        if legend := ax.get_legend():
            texts += [text.get_text() for text in legend.get_texts()]
    checksum = compute_checksum(figure)
    return f"<Figure: {' | '.join(filter(None, texts))} | data_{checksum:08x}>"
