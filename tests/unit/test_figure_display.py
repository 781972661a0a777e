"""The text that stands for a figure must change when the figure does, and only then."""

import io

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image

from regression_course.figures.display import describe_figure, render_png

X = np.array([1.0, 2.0, 3.0, 4.0])
Y = np.array([12.345, -2.0, 7.5, 0.5])
GRID = np.meshgrid(X, X)
PLOTS = {
    "line": lambda ax, y: ax.plot(X, y),
    "scatter": lambda ax, y: ax.scatter(X, y),
    "colours": lambda ax, y: ax.scatter(X, X, c=y),
    "bars": lambda ax, y: ax.bar(X, y),
    "segments": lambda ax, y: ax.vlines(X, 0, y),
    "area": lambda ax, y: ax.fill_between(X, y),
    "polygon": lambda ax, y: ax.fill(X, y),
    "arrows": lambda ax, y: ax.quiver(X, X, X, y),
    "image": lambda ax, y: ax.imshow(y.reshape(2, 2)),
    "mesh": lambda ax, y: ax.pcolormesh(y.reshape(2, 2)),
    "contours": lambda ax, y: ax.contour(*GRID, np.outer(X, y), levels=[1.1, 5.3]),
    "3d line": lambda ax, y: ax.plot(X, X**2, y),
    "3d scatter": lambda ax, y: ax.scatter(X, X**2, y),
    "3d surface": lambda ax, y: ax.plot_surface(*GRID, np.outer(X, y)),
}


def draw_figure(kind, y, title="title"):
    figure = Figure()
    ax = figure.add_subplot(projection="3d" if kind.startswith("3d") else None)
    PLOTS[kind](ax, y)
    ax.set_title(title)
    if kind.startswith("3d"):
        ax.set_zlim(-60, 60)
    return figure


@pytest.mark.parametrize("kind", PLOTS)
def test_text_and_data_change_the_description_but_noise_does_not(kind):
    text = describe_figure(draw_figure(kind, Y))
    assert describe_figure(draw_figure(kind, Y + 1e-13)) == text
    for changed in Y * 1.05, -Y, Y[[0, 2, 1, 3]]:
        assert describe_figure(draw_figure(kind, changed)) != text
    assert describe_figure(draw_figure(kind, Y, "other")) != text


@given(st.integers(0, 2**32 - 1))
def test_swapping_two_of_many_y_values_changes_the_description(seed):
    def describe_scatter(x, y):
        figure = Figure()
        figure.add_subplot().scatter(x, y)
        return describe_figure(figure)

    rng = np.random.default_rng(seed)
    x, y = rng.permutation(400), rng.permutation(400)
    order = rng.permutation(400)
    assert describe_scatter(x[order], y[order]) == describe_scatter(x, y)
    assert describe_scatter(x, y[[1, 0, *range(2, 400)]]) != describe_scatter(x, y)


def test_a_label_outside_the_canvas_is_not_cut_off():
    def measure_width(title):
        png, _ = render_png(draw_figure("line", Y, title))
        return Image.open(io.BytesIO(png)).width

    assert measure_width("long " * 60) > 2 * measure_width("short")


def test_the_users_savefig_settings_do_not_change_the_image():
    expected = render_png(draw_figure("line", Y))
    with matplotlib.rc_context({"savefig.format": "pdf", "savefig.dpi": 600}):
        assert render_png(draw_figure("line", Y)) == expected
