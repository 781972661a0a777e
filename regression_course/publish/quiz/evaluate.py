"""Executing a cell in this process, which takes far less time than a kernel."""

import ast
import base64
import functools
import io
import warnings
from contextlib import redirect_stdout
from types import CodeType
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.formatters import DisplayFormatter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from nbformat import NotebookNode, from_dict
from PIL import Image

from regression_course.figures.display import DISPLAY_DPI

_FORMATTER = DisplayFormatter()


def evaluate_cell(source: str, variables: dict[str, Any]) -> list[NotebookNode]:
    """The outputs that Jupyter would show: printed text, figures and last value."""
    statements, expression = _compile_cell(source)
    with redirect_stdout(io.StringIO()) as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*non-interactive")  # from plt.show()
        try:
            exec(statements, variables)
            value = eval(expression, variables)
            bundles = [_render_figure(number) for number in plt.get_fignums()]
        finally:
            plt.close("all")
    if value is not None:
        bundles.append(_FORMATTER.format(value)[0])
    outputs: list[dict[str, Any]] = []
    if text := stream.getvalue():
        outputs.append({"output_type": "stream", "text": text})
    outputs += [
        {"output_type": "display_data", "data": b, "metadata": {}} for b in bundles
    ]
    return list(map(from_dict, outputs))


@functools.cache
def _compile_cell(source: str) -> tuple[CodeType, CodeType]:
    module, last = ast.parse(source), ast.parse("None", mode="eval")
    if module.body and isinstance(statement := module.body[-1], ast.Expr):
        last = ast.Expression(statement.value)
        module.body.pop()
    return compile(module, "<cell>", "exec"), compile(last, "<cell>", "eval")


def _render_figure(number: int) -> dict[str, str]:
    """A small PNG, because the XML file holds one for every variant."""
    figure, file = plt.figure(number), io.BytesIO()
    figure.set_dpi(DISPLAY_DPI)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    image.quantize(32, Image.Quantize.MAXCOVERAGE).save(file, "png")
    return {"image/png": base64.b64encode(file.getvalue()).decode()}
