"""Explorers of lecture 2.2."""

import numpy as np
from numpy.typing import ArrayLike

from regression_course.explorers.spec import (
    TICK_FONT_SIZE,
    Array,
    Explorer,
    Panel,
    Slider,
    bind_signal,
    build_table,
    quote_text,
)
from regression_course.figures.style import AXIS, DATA, MODEL, MUTED, SECOND
from regression_course.translation import translate

_HP, _LB, _MPG = (40, 240), (1500, 5200), (0, 50)


def _project_point(hp: str, lb: str, mpg: str, suffix: str = "") -> dict[str, str]:
    """Vega expressions for a 3-D point's screen position at the angles t and u."""
    a, b, c = (
        f"(({value} - {(low + high) / 2}) / {high - low})"
        for value, (low, high) in [(hp, _HP), (lb, _LB), (mpg, _MPG)]
    )
    return {
        f"x{suffix}": f"{a} * cos(t) + {b} * sin(t)",
        f"y{suffix}": f"{c} * cos(u) + ({b} * cos(t) - {a} * sin(t)) * sin(u)",
    }


def explore_plane(horsepower: Array, weight: Array, y: Array, w: Array) -> Explorer:
    """The cars and the plane with the parameters `w`; sliders rotate the view."""

    def predict_mpg(hp: ArrayLike, lb: ArrayLike) -> Array:
        return np.asarray(w[0] + w[1] * np.asarray(hp) + w[2] * np.asarray(lb))

    title = quote_text(translate("the cars and the least-squares plane"))
    box = Panel("box", title, "", (-1.05, 1.05), "", (-0.9, 0.68), height=280)
    point = _project_point("datum.hp", "datum.lb", "datum.mpg")
    segment = point | _project_point("datum.hp2", "datum.lb2", "datum.mpg2", "2")
    box.add_mark("rule", "edges", **segment, stroke=MUTED)
    box.add_mark("rule", "mesh", **segment, stroke=MODEL, strokeWidth=1.2)
    fill = bind_signal(f"datum.above ? '{DATA}' : '{SECOND}'")
    box.add_points("cars", **point, fill=fill, size=28, opacity=0.65)
    box.add_legend(
        {translate("above the plane"): DATA, translate("below the plane"): SECOND}
    )
    # An axis's labels fade out when the axis is parallel to the viewing direction.
    alignment = {key: bind_signal(f"datum.{key}") for key in ("dx", "dy", "align")}
    opacity = bind_signal("clamp([cos(t), sin(t), 1][datum.axis] * 10 - 4, 0, 1)")
    style = {"opacity": opacity, "fontSize": TICK_FONT_SIZE}
    box.add_label("labels", "datum.text", **point, **alignment, **style)

    labels = [(0, hp, _LB[0], 0, f"{hp}", -4, 12, "center") for hp in (100, 200)]
    labels += [(1, _HP[1], lb, 0, f"{lb}", 8, 12, "center") for lb in (2500, 4500)]
    labels += [(2, _HP[0], _LB[0], v, f"{v}", -6, 0, "right") for v in (10, 30, 50)]
    labels += [
        (0, 140, _LB[0], 0, AXIS["horsepower"], -24, 42, "center"),
        (1, _HP[1], 3500, 0, AXIS["weight"], 24, 42, "center"),
        (2, _HP[0], _LB[0], 50, "mpg", 4, -8, "left"),
    ]
    names = ["axis", "hp", "lb", "mpg", "text", "dx", "dy", "align"]
    hps, lbs = np.linspace(*_HP, 6), np.linspace(*_LB, 6)
    start = [*hps, *[_HP[0]] * 6], [*[_LB[0]] * 6, *lbs]
    end = [*hps, *[_HP[1]] * 6], [*[_LB[1]] * 6, *lbs]
    corner_hp, corner_lb = np.take(_HP, [0, 1, 1, 0, 0]), np.take(_LB, [0, 0, 1, 1, 0])
    above = y > predict_mpg(horsepower, weight)
    return Explorer(
        translate("the cars and the least-squares plane in a rotatable 3-D view"),
        [box],
        [
            Slider("turn", translate("turn"), "turn + '°'", 0, 90, 1, 58),
            Slider("tilt", translate("tilt"), "tilt + '°'", 0, 20, 1, 20),
        ],
        [
            build_table("cars", hp=horsepower, lb=weight, mpg=y, above=above),
            build_table(
                "mesh",
                hp=start[0],
                lb=start[1],
                mpg=predict_mpg(*start),
                hp2=end[0],
                lb2=end[1],
                mpg2=predict_mpg(*end),
            ),
            build_table(  # the four edges of the base, then the vertical axis
                "edges",
                hp=corner_hp,
                lb=corner_lb,
                mpg=0,
                hp2=[*corner_hp[1:], _HP[0]],
                lb2=[*corner_lb[1:], _LB[0]],
                mpg2=[0, 0, 0, 0, _MPG[1]],
            ),
            build_table(
                "labels", "", **dict(zip(names, zip(*labels, strict=True), strict=True))
            ),
        ],
        t="turn * PI / 180",
        u="tilt * PI / 180",
    )
