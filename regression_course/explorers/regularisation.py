"""Explorers for lecture 2.8. Both take standardised features."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from regression_course.explorers.contours import compute_unit_ellipse
from regression_course.explorers.spec import (
    Array,
    Explorer,
    Panel,
    Slider,
    build_choice_slider,
    build_table,
    select_by_index,
)
from regression_course.figures.style import DATA, INK, MODEL, MUTED, SECOND
from regression_course.translation import translate

RidgeSolver = Callable[[Array, Array, float], Array]
LassoPathSolver = Callable[
    [Array, Array, Array], Array
]  # a row for each α, largest first

_MANTISSAS = np.array([1, 1.5, 2, 3, 4, 5, 6])
_NAMES = {"ridge": translate("ridge"), "lasso": translate("lasso")}
_COLOURS = {"ridge": MODEL, "lasso": SECOND}


def _iterate_paths(
    X: Array,
    y: Array,
    fit_ridge: RidgeSolver,
    fit_lasso_path: LassoPathSolver,
    lasso_alphas: Array,
) -> Iterator[tuple[str, Slider, Array]]:
    """Each method's name, its slider for α, and a row of coefficients for each α."""
    alphas = np.outer([1, 10, 100, 1000], _MANTISSAS).ravel()
    slider = build_choice_slider(
        "ridge", translate("ridge α"), [f"{a:g}" for a in alphas], start=14
    )
    yield "ridge", slider, np.array([fit_ridge(X, y, alpha) for alpha in alphas])
    slider = build_choice_slider(
        "lasso", translate("lasso α"), [f"{a:g}" for a in lasso_alphas], start=7
    )
    yield "lasso", slider, fit_lasso_path(X, y, lasso_alphas[::-1])[::-1]


def _format_coefficient(coefficient: float) -> str:
    return f"{coefficient:.3f}".replace("-", "−") if coefficient else "0"


def explore_coefficients(
    X: Array,
    y: Array,
    features: Sequence[str],
    fit_ridge: RidgeSolver,
    fit_lasso_path: LassoPathSolver,
) -> Explorer:
    """Set α for ridge and for the lasso, and see the coefficients as bars."""
    panels, sliders, tables = [], [], []
    rows = np.arange(len(features))
    ols = np.linalg.lstsq(X, y - y.mean())[0]
    alphas = np.outer([0.01, 0.1, 1], _MANTISSAS).ravel()
    for name, slider, path in _iterate_paths(X, y, fit_ridge, fit_lasso_path, alphas):
        zeros = [
            translate(t"{_NAMES[name]}: {sum(w == 0)} of {len(w)} at zero")
            for w in path
        ]
        xlabel, limits = translate("coefficient (mpg per SD)"), (len(rows) - 0.5, -0.5)
        panel = Panel(name, select_by_index(zeros, name), xlabel, (-12, 7), "", limits)
        panel.xaxis = {"values": [-6, -3, 0, 3]}
        bar = {"x": "datum.x", "x2": 0, "y": "datum.y - 0.3", "y2": "datum.y + 0.3"}
        panel.add_mark("rect", f"{name}_w", **bar, fill=_COLOURS[name])
        panel.add_mark("rect", "ols", **bar, stroke=MUTED)
        panel.add_mark("rule", None, x=0, y=limits[0], y2=limits[1], stroke=MUTED)
        panel.add_label("ols", "datum.text", x=-12)
        panel.add_label(f"{name}_w", "datum.text", x=7, align="right")
        texts = [[_format_coefficient(value) for value in w] for w in path]
        k = np.arange(len(path))[:, None]
        tables.append(
            build_table(
                f"{name}_w", f"datum.k == {name}", k=k, x=path, y=rows, text=texts
            )
        )
        panels.append(panel)
        sliders.append(slider)
    tables.append(build_table("ols", x=ols, y=rows, text=features))
    description = translate("the coefficients of ridge and of the lasso, for any α")
    return Explorer(description, panels, sliders, tables)


def explore_constraint_regions(
    X: Array, y: Array, fit_ridge: RidgeSolver, fit_lasso_path: LassoPathSolver
) -> Explorer:
    """Set α, and see a contour touch the constraint. X holds weight and year."""
    w_ols = np.linalg.lstsq(X, y - y.mean())[0]
    angles = np.linspace(0, 2 * np.pi, 61)
    circle, ellipse = (
        np.array([np.cos(angles), np.sin(angles)]),
        compute_unit_ellipse(X),
    )
    panels, sliders, tables = (
        [],
        [],
        [build_table("ellipse", x=ellipse[0], y=ellipse[1])],
    )
    for name, slider, path in _iterate_paths(
        X, y, fit_ridge, fit_lasso_path, np.arange(1, 26) / 4
    ):
        texts = [map(_format_coefficient, w) for w in path]
        titles = [translate(t"{_NAMES[name]}: weight {a}, year {b}") for a, b in texts]
        labels = translate("coefficient of weight"), translate("coefficient of year")
        panel = Panel(
            name,
            select_by_index(titles, name),
            labels[0],
            (-12.5, 8.5),
            labels[1],
            (-8, 8.5),
        )
        panel.stacked_height = panel.height  # keeps the disc round
        panel.add_mark(
            "rule", None, x=-12.5, x2=8.5, y=0, stroke=MUTED, strokeWidth=0.5
        )
        panel.add_mark("rule", None, x=0, y=-8, y2=8.5, stroke=MUTED, strokeWidth=0.5)

        norm = 2 if name == "ridge" else 1
        shape = circle / np.linalg.norm(circle, norm, axis=0)
        size = select_by_index(np.linalg.norm(path, norm, axis=1), name)
        region = {"x": f"datum.x * {size}", "y": f"datum.y * {size}"}
        style = {"stroke": DATA, "strokeWidth": 2, "fill": DATA, "fillOpacity": 0.12}
        panel.add_line(f"{name}_shape", **region, **style)

        radius = select_by_index(np.linalg.norm((path - w_ols) @ X.T, axis=1), name)
        contour = {"x": f"{w_ols[0]:.4f} + datum.x * {radius}"}
        contour["y"] = f"{w_ols[1]:.4f} + datum.y * {radius}"
        panel.add_line("ellipse", **contour, stroke=MUTED, strokeWidth=1.5)
        panel.add_marker(
            None, x=w_ols[0], y=w_ols[1], fill=INK, shape="cross", size=110
        )
        solution = {
            "x": select_by_index(path[:, 0], name),
            "y": select_by_index(path[:, 1], name),
        }
        panel.add_marker(None, **solution, fill=_COLOURS[name], size=120)

        tables.append(build_table(f"{name}_shape", x=shape[0], y=shape[1]))
        panels.append(panel)
        sliders.append(slider)
    description = translate(
        "the contour of the loss that touches the disc or the diamond"
    )
    return Explorer(description, panels, sliders, tables)
