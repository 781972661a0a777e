"""A still image of a Vega chart, for wherever its spec cannot run."""

import base64
from pathlib import Path

lazy import matplotlib
lazy import vl_convert
lazy from nbformat import NotebookNode, from_dict

lazy from regression_course.figures.display import DISPLAY_DPI, STORED_DPI

VEGA = "application/vnd.vega.v5+json"
VEGA_LITE = "application/vnd.vegalite.v5+json"
VEGA_LITE_VERSION = "5.21"  # the newest of the major version that JupyterLab draws


def add_still(output: NotebookNode) -> NotebookNode:
    """A copy of a chart's output with a PNG of its initial state.

    Any other output, and a chart that cannot be drawn offline, is returned as it is.
    """
    data = output.get("data", {})
    spec = data.get(VEGA) or data.get(VEGA_LITE)
    if not spec or "image/png" in data:
        return output
    # matplotlib's own font gives the same image on every machine.
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    vl_convert.register_font_directory(str(fonts))
    scale = STORED_DPI / DISPLAY_DPI
    try:
        if VEGA in data:
            png = vl_convert.vega_to_png(spec, scale=scale, allowed_base_urls=[])
        else:
            png = vl_convert.vegalite_to_png(
                spec, VEGA_LITE_VERSION, scale=scale, allowed_base_urls=[]
            )
    except ValueError:
        return output
    result: NotebookNode = from_dict(output)
    result.data["image/png"] = base64.b64encode(png).decode()
    if VEGA in data and "width" in spec:
        result.metadata["image/png"] = {"width": spec["width"]}
    return result
