"""The components of all explorers: panels, sliders and tables in a Vega 5 spec.

Positions and titles are Vega expressions: `datum.x` is a column of the mark's table,
and a bare name is a slider. Python computes the results; a slider picks among them.
"""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regression_course.explorers import layout
from regression_course.explorers.layout import Box
from regression_course.figures.style import AXIS, DATA, INK, MODEL, MUTED

Array = NDArray[np.float64]
Spec = dict[str, Any]

MIME_TYPE = "application/vnd.vega.v5+json"
FONT = "DejaVu Sans, Verdana, sans-serif"

# JupyterLab takes the arrow keys for itself, and a deck ignores every key while an
# input has the focus. So a slider consumes its own keys and blurs on a page key.
# For Shift+Enter it admits JupyterLab's shortcuts again.
KEYS = (
    "const admit = () => this.toggleAttribute('data-lm-suppress-shortcuts');"
    "if (/^(Arrow|Home|End)/.test(event.key)) event.stopPropagation();"
    "else if (event.key == 'Enter') { admit(); setTimeout(admit) }"
    "else if (/^(Page| )/.test(event.key)) this.blur()"
)

# A finger drags only from the handle, so that a swipe elsewhere scrolls the page.
# Touch events have no offsets, so its position comes from the pointer events, and
# that of a tap from the mouse event that the browser adds.
DRAG_EVENTS = (
    "@drag_area:mousedown!, @drag_area:mousemove[event.buttons],"
    "@handle:mousedown!, @handle:mousemove[event.buttons],"
    "[@handle:touchstart!, pointerdown] > pointermove[event.buttons],"
    "[@drag_area:touchstart, pointerdown] > mousedown"
)
HANDLE_RADIUS = 28


def bind_signal(expression: str) -> Spec:
    """A property that follows an expression."""
    return {"signal": expression}


def round_significant(value: float) -> float:
    """Five digits: finer than a pixel, and coarser than floating-point noise."""
    # The odd terms move round values such as 12.3455 off the rounding boundaries.
    return float(f"{round(float(value) * 1.000000123 + 1.23e-9, 6):z.5g}")


def compute_limits(values: ArrayLike, margin: float = 0.05) -> tuple[float, float]:
    """Limits for an axis that shows all the values."""
    low, high = np.min(np.asarray(values)), np.max(np.asarray(values))
    return low - margin * (high - low), high + margin * (high - low)


def build_table(name: str, where: str = "", **columns: ArrayLike) -> Spec:
    """Columns, broadcast against each other, of which the rows `where` are drawn."""
    arrays = np.broadcast_arrays(*map(np.asarray, columns.values()))
    numeric = [array.dtype.kind in "biuf" for array in arrays]
    cells = []
    for array, is_number in zip(arrays, numeric, strict=True):
        distinct, indices = np.unique(array.ravel(), return_inverse=True)
        texts = [
            f"{round_significant(v):g}" if is_number else v for v in distinct.tolist()
        ]
        cells.append(np.array(texts)[indices].tolist())
    # As CSV a table takes one line of the notebook file, not one for each number.
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(
        [columns, *zip(*cells, strict=True)]
    )
    parse = {
        key: "number"
        for key, is_number in zip(columns, numeric, strict=True)
        if is_number
    }
    return {
        "name": name,
        "values": file.getvalue(),
        "format": {"type": "csv", "parse": parse},
        "transform": [{"type": "filter", "expr": where}] if where else [],
    }


def select_by_index(values: Iterable[Any], index: str) -> str:
    """The expression for that one of the texts or numbers which `index` selects."""
    items = [
        item if isinstance(item, str) else round_significant(item) for item in values
    ]
    return f"{json.dumps(items, ensure_ascii=False)}[{index}]"


def quote_text(text: str) -> str:
    """The expression for a fixed text."""
    return json.dumps(text, ensure_ascii=False)


def build_log_axis(low: int, high: int, step: int = 1) -> Spec:
    """A panel's options for a logarithmic y axis, marked from 10^low to 10^high."""
    ticks = {"values": [10.0**power for power in range(low, high + 1, step)]}
    axis = ticks | {"format": "~f", "tickCount": 100}
    return {"yscale": {"type": "log"}, "yaxis": axis}


@dataclass
class Panel:
    """A pair of axes under a title. An axis without a label is not drawn."""

    name: str
    title: str
    xlabel: str
    xlimits: tuple[float, float]
    ylabel: str
    ylimits: tuple[float, float]
    width_ratio: float = 1  # relative to the other panels
    height: int = 228
    stacked_height: int = 170  # at which two panels and their sliders fit a phone
    xscale: Spec = field(default_factory=dict)  # Vega's options for a scale
    yscale: Spec = field(default_factory=dict)
    xaxis: Spec = field(default_factory=dict)  # and for an axis
    yaxis: Spec = field(default_factory=dict)
    marks: list[Spec] = field(default_factory=list)

    def add_mark(self, kind: str, source: str | None, **properties: Any) -> None:
        """Add a Vega mark for each row of the table `source`, or a single one."""
        encoding = {}
        for key, value in properties.items():
            if key in ("x", "x2", "y", "y2"):
                position = (
                    value if isinstance(value, str) else str(round_significant(value))
                )
                encoding[key] = {"scale": f"{self.name}_{key[0]}", "signal": position}
            else:
                encoding[key] = value if isinstance(value, dict) else {"value": value}
        mark = {"type": kind, "clip": kind != "text", "encode": {"update": encoding}}
        # The title tells a screen reader the result; hundreds of dots would not.
        mark |= {"name": f"{self.name}_{len(self.marks)}", "aria": kind == "text"}
        self.marks.append(mark | ({"from": {"data": source}} if source else {}))

    def add_points(self, source: str | None, **properties: Any) -> None:
        style = {"fill": DATA, "size": 36, "opacity": 0.55}
        self.add_mark("symbol", source, **_XY | style | properties)

    def add_marker(self, source: str | None, **properties: Any) -> None:
        """Add an emphasised point."""
        style = {"fill": MODEL, "size": 170, "opacity": 1, "stroke": "white"}
        self.add_points(source, **style | properties)

    def add_line(self, source: str, **properties: Any) -> None:
        style = {"stroke": MODEL, "strokeWidth": 3, "strokeJoin": "round"}
        self.add_mark("line", source, **_XY | style | properties)

    def add_label(self, source: str | None, text: str, **properties: Any) -> None:
        self.add_mark("text", source, **_XY | {"text": bind_signal(text)} | properties)

    def add_legend(self, colours: dict[str, str]) -> None:
        """Add a coloured label for each entry, in the upper right corner."""
        corner = {"x": self.xlimits[1], "y": self.ylimits[1], "align": "right"}
        for row, (text, colour) in enumerate(colours.items()):
            self.add_label(
                None, quote_text(text), **corner, dy=10 + 18 * row, fill=colour
            )

    def build_scales(self, box: Box) -> list[Spec]:
        return [
            {
                "name": f"{self.name}_{axis}",
                "domain": [round_significant(limit) for limit in limits],
                "range": pixels,
                "zero": False,
            }
            | options
            for axis, limits, pixels, options in [
                ("x", self.xlimits, [0, bind_signal(box.width)], self.xscale),
                ("y", self.ylimits, [bind_signal(box.height), 0], self.yscale),
            ]
        ]

    def build_group(self, box: Box) -> Spec:
        # A title may be wider than a stacked panel, so it is centred on the chart.
        centre = f"is_stacked ? width / 2 - {box.x} : {box.width} / 2"
        title = _build_text_mark(self.title, centre, "-16", fontWeight="bold")
        axes = [
            {"scale": f"{self.name}_{axis}", "orient": side}
            | {"title": AXIS.get(label, label), "tickCount": 5}
            | options
            for axis, side, label, options in [
                ("x", "bottom", self.xlabel, self.xaxis),
                ("y", "left", self.ylabel, self.yaxis),
            ]
            if label
        ]
        return {
            "type": "group",
            "encode": _encode_properties(box._asdict()),
            "axes": axes,
            "marks": [*self.marks, title | {"name": f"{self.name}_title"}],
        }


_XY: Spec = {"x": "datum.x", "y": "datum.y"}


@dataclass
class Slider:
    """A number `name` that the student sets, and the text that shows it."""

    name: str
    label: str
    value_expression: str
    low: float
    high: float
    step: float
    start: float
    drag: tuple[Panel, str] | None = None  # the panel and axis that also set it

    def build_signals(self, style: str, boxes: dict[str, Box]) -> list[Spec]:
        # Vega copies attributes onto inputs of a type that it does not know, and HTML
        # reads "Range" as "range".
        bind = {
            "input": "Range",
            "name": " ",
            "aria-label": self.label,
            "min": self.low,
            "max": self.high,
            "step": self.step,
            "onkeydown": KEYS,
            "data-lm-suppress-shortcuts": "",  # RISE listens before the input does
            "style": f"{style};accent-color:{MODEL}",
        }
        control: Spec = {"name": f"{self.name}_input", "value": self.start}
        if self.drag:
            panel, axis = self.drag
            origin = getattr(boxes[panel.name], axis)
            # Unlike Vega's x() and y(), offsets stay right on a scaled slide.
            pixel = f"event.offset{axis.upper()} - {origin}"
            value = f"invert('{panel.name}_{axis}', {pixel})"
            snapped = f"round({value} / {self.step}) * {self.step}"
            control["on"] = [
                {
                    "events": DRAG_EVENTS,
                    "update": f"clamp({snapped}, {self.low}, {self.high})",
                }
            ]
        number = {"name": self.name, "update": f"toNumber({self.name}_input)"}
        return [control | {"bind": bind}, number]


def build_choice_slider(
    name: str, label: str, texts: Sequence[str], start: int = 0
) -> Slider:
    """A slider whose number is a position in `texts`."""
    return Slider(
        name, label, select_by_index(texts, name), 0, len(texts) - 1, 1, start
    )


class Explorer:
    """A figure with sliders. End a cell with it, and JupyterLab draws it."""

    def __init__(
        self,
        description: str,
        panels: Sequence[Panel],
        sliders: Sequence[Slider],
        tables: Sequence[Spec],
        **derived: str,
    ) -> None:
        boxes, panels_height = layout.arrange_panels(panels)
        height = f"{panels_height} + {layout.compute_sliders_height(len(sliders))}"
        signals = layout.build_signals(height)
        signals += [{"name": name, "update": value} for name, value in derived.items()]
        scales, marks = [], []
        for panel in panels:
            scales += panel.build_scales(boxes[panel.name])
            marks.append(panel.build_group(boxes[panel.name]))
            marks += _build_drag_marks(panel, boxes[panel.name], sliders)
        for index, slider in enumerate(sliders):
            x, y, style = layout.position_slider(index, len(sliders))
            signals += slider.build_signals(style, boxes)
            text = f"{quote_text(slider.label + ': ')} + {slider.value_expression}"
            label = _build_text_mark(text, x, y)
            marks.append(label | {"name": f"{slider.name}_label"})
        self.description = description
        self.spec: Spec = {
            "$schema": "https://vega.github.io/schema/vega/v5.json",
            "description": description,
            "width": layout.WIDTH,
            "height": layout.HEIGHT,
            "padding": 0,
            "autosize": "none",
            "background": "white",
            "config": _CONFIG,
            "signals": signals,
            "data": list(tables),
            "scales": scales,
            "marks": marks,
        }

    def __repr__(self) -> str:
        return f"<Explorer: {self.description}>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[Spec, Spec]:
        # Under JupyterLab's style sheets, SVG takes twice as long for each move.
        options = {"actions": False, "renderer": "canvas"} | layout.JUPYTER_OPTIONS
        data = {MIME_TYPE: self.spec, "text/plain": repr(self)}
        return data, {MIME_TYPE: {"embed_options": options}}


def _encode_properties(expressions: dict[str, str], **constants: Any) -> Spec:
    return {
        "enter": {key: {"value": value} for key, value in constants.items()},
        "update": {key: bind_signal(value) for key, value in expressions.items()},
    }


def _build_text_mark(text: str, x: str, y: str, **style: Any) -> Spec:
    expressions = {"text": text, "x": x, "y": y}
    encoding = _encode_properties(expressions, align="center", **style)
    return {"type": "text", "encode": encoding}


def _build_drag_marks(panel: Panel, box: Box, sliders: Sequence[Slider]) -> list[Spec]:
    """Transparent event targets over `panel` and over its dragged point, if any."""
    handle = box._asdict()
    for slider in sliders:
        if slider.drag and slider.drag[0] is panel:
            axis = slider.drag[1]
            pixel = f"scale('{panel.name}_{axis}', {slider.name})"
            handle[axis] = f"({handle[axis]} + {pixel} - {HANDLE_RADIUS})"
            handle["width" if axis == "x" else "height"] = str(2 * HANDLE_RADIUS)
    if Box(**handle) == box:
        return []
    return [_build_target("drag_area", box), _build_target("handle", Box(**handle))]


def _build_target(name: str, box: Box) -> Spec:
    # The bare move puts the shape's corner at the picture's: offsets count from there.
    path = (
        f"'M0,0h0M' + {box.x} + ',' + {box.y} + 'h' + {box.width}"
        f" + 'v' + {box.height} + 'h-' + {box.width} + 'z'"
    )
    encode = _encode_properties({"path": path}, fill="transparent", cursor="crosshair")
    return {"type": "path", "name": name, "aria": False, "encode": encode}


FONT_SIZE, TICK_FONT_SIZE = bind_signal("font_size"), bind_signal("tick_font_size")
_CONFIG = {
    "events": {"defaults": {"prevent": False}},  # only those marked "!" in DRAG_EVENTS
    "text": {"font": FONT, "fontSize": FONT_SIZE, "fill": INK, "baseline": "middle"},
    "axis": {
        "domainColor": MUTED,
        "tickColor": MUTED,
        "labelColor": INK,
        "labelFont": FONT,
        "labelFontSize": TICK_FONT_SIZE,
        "titleColor": INK,
        "titleFont": FONT,
        "titleFontSize": FONT_SIZE,
        "titleFontWeight": "normal",
        "titlePadding": 6,
    },
}
