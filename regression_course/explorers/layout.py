"""The positions of an explorer's panels and sliders, as Vega expressions.

The signal `available_width` selects the layout: panels and sliders side by side, or
stacked below BREAKPOINT. JupyterLab and the website set it. Decks and still images
leave it at WIDTH.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from regression_course.explorers.spec import Panel

WIDTH, HEIGHT = 760, 360
BREAKPOINT, STACKED_WIDTH, MIN_WIDTH = 600, 380, 270
AXIS_MARGIN, MARGIN = 72, 18  # to the left and to the right of a panel
TITLE_HEIGHT, AXIS_HEIGHT = 32, 46  # above and below a panel
SLIDER_HEIGHT, INPUT_HEIGHT = 48, 26  # with and without its label
MIN_FONT_SIZE, MIN_AXIS_MARGIN = 11, 62

# No event reports that a pane was resized, so a timer polls the container's width,
# which is 0 in a hidden tab. vega-embed's default style would shrink the container to
# the chart. The first frame is wide, and JupyterLab stores that one as the still image.
_POLL_WIDTH = {
    "events": "timer{200}",
    "update": "containerSize()[0] || available_width",
}
JUPYTER_OPTIONS = {
    "defaultStyle": False,
    "patch": [{"op": "add", "path": "/signals/0/on", "value": [_POLL_WIDTH]}],
}


class Box(NamedTuple):
    """A rectangle in pixels. Each field is an expression in parentheses."""

    x: str
    y: str
    width: str
    height: str


def build_signals(height: str) -> list[dict[str, Any]]:
    """The layout's signals. `zoom` scales the panels, and the text to MIN_FONT_SIZE."""
    full_width = f"(is_stacked ? {STACKED_WIDTH} : {WIDTH})"
    expressions = {
        "is_stacked": f"available_width < {BREAKPOINT}",
        "width": f"clamp(available_width, {MIN_WIDTH}, {full_width})",
        "zoom": f"width / {full_width}",
        "height": f"round({height})",
        "font_size": f"max(floor(14 * zoom), {MIN_FONT_SIZE})",
        "tick_font_size": f"max(font_size - 1, {MIN_FONT_SIZE})",
    }
    return [
        {"name": "available_width", "value": WIDTH},
        *({"name": name, "update": value} for name, value in expressions.items()),
    ]


def arrange_panels(panels: Sequence[Panel]) -> tuple[dict[str, Box], str]:
    """The box of each panel by its name, and the height of all with their margins."""
    boxes, total_ratio = {}, sum(panel.width_ratio for panel in panels)
    right = scaled_top = fixed_top = 0
    for panel in panels:
        margin = AXIS_MARGIN if panel.ylabel else MARGIN
        left = right + margin
        right += round(WIDTH * panel.width_ratio / total_ratio)
        stacked_height = panel.stacked_height if len(panels) > 1 else panel.height
        top = f"zoom * {scaled_top} + {fixed_top}"
        # The axis labels stop shrinking at MIN_FONT_SIZE, and so does their margin.
        inset = f"max({MIN_AXIS_MARGIN} - zoom * {margin}, 0)" if panel.ylabel else "0"
        width = _select_length(STACKED_WIDTH - MARGIN - margin, right - MARGIN - left)
        boxes[panel.name] = Box(
            f"({_select_length(margin, left)} + {inset})",
            f"({TITLE_HEIGHT} + (is_stacked ? {top} : 0))",
            f"({width} - {inset})",
            _select_length(stacked_height, panel.height),
        )
        scaled_top += stacked_height
        fixed_top += TITLE_HEIGHT + (AXIS_HEIGHT if panel.xlabel else MARGIN)
    tallest = max(panel.height for panel in panels)
    wide_margins = HEIGHT - SLIDER_HEIGHT - tallest
    margins = f"(is_stacked ? {fixed_top} : {wide_margins})"
    return boxes, f"{_select_length(scaled_top, tallest)} + {margins}"


def compute_sliders_height(slider_count: int) -> str:
    return f"{SLIDER_HEIGHT} * (is_stacked ? {slider_count} : 1)"


def position_slider(index: int, slider_count: int) -> tuple[str, str, str]:
    """The x and y of a slider's label, and the CSS that lays its input under it."""
    column_count = max(slider_count, 2)
    left = (index + (column_count - slider_count) / 2) / column_count
    rise = SLIDER_HEIGHT * (slider_count - 1 - index)
    x = f"width * (is_stacked ? 0.5 : {left + 0.5 / column_count:g})"
    y = f"height - {INPUT_HEIGHT + 9} - (is_stacked ? {rise} : 0)"
    # An inline style cannot read a signal or hold a media query. --excess is a large
    # positive length above BREAKPOINT and a large negative one below it, so each
    # clamp() returns one of its bounds.
    style = (
        f"--excess:(100% - {BREAKPOINT - 0.5}px) * 99999;"
        f"--row:min(100%, {WIDTH}px);"
        f"--rise:clamp(0px, -1 * var(--excess), {rise}px);"
        f"position:relative;display:block;padding:0;height:{INPUT_HEIGHT}px;"
        f"width:calc(clamp(var(--row) / {column_count}, -1 * var(--excess), "
        f"min(100%, {STACKED_WIDTH}px)) - 50px);"
        f"margin:calc(-{INPUT_HEIGHT}px - var(--rise)) 0 var(--rise) "
        f"calc(25px + clamp(0px, var(--excess), {left:g} * var(--row)))"
    )
    return x, y, style


def _select_length(stacked: int, wide: int) -> str:
    return f"(zoom * (is_stacked ? {stacked} : {wide}))"
