"""A checksum of a figure's data that floating-point noise does not change."""

import zlib
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from matplotlib.quiver import Quiver
from mpl_toolkits.mplot3d.art3d import Line3D
from numpy.typing import ArrayLike

RESOLUTION = 1000  # steps across the range of a coordinate: about one for each pixel
# An irregular offset keeps round values such as 0.5 off the rounding boundaries.
OFFSET = 0.1371237


def compute_checksum(figure: Figure) -> int:
    """CRC-32 of the points, lines, bars, areas, contours, images and 3-D shapes."""
    if any(ax.name == "3d" for ax in figure.axes):
        figure.draw_without_rendering()  # 3-D collections expose only their projection
    parts = [_quantise_rows(rows) for ax in figure.axes for rows in _iterate_shapes(ax)]
    return zlib.crc32(b"|".join(parts))


def _iterate_shapes(ax: Axes) -> Iterator[ArrayLike]:
    """For each artist, a table with one row for each vertex."""
    for line in ax.lines:
        is_3d = isinstance(line, Line3D)
        yield np.transpose(line.get_data_3d()) if is_3d else line.get_xydata()  # type: ignore[attr-defined]
    for collection in ax.collections:
        offsets = np.ma.filled(collection.get_offsets(), np.nan)
        if isinstance(collection, QuadMesh):
            yield _index_values(collection.get_array())
        elif isinstance(collection, Quiver):
            yield np.column_stack([offsets, collection.U, collection.V])
        elif isinstance(collection, PathCollection):
            colours = np.asarray(collection.get_facecolor())
            if collection.get_array() is not None:
                colours = np.reshape(collection.get_array(), (-1, 1))  # type: ignore[arg-type]
            has_own_colours = ax.name != "3d" and len(colours) == len(offsets)
            yield np.hstack([offsets, colours]) if has_own_colours else offsets
        elif paths := collection.get_paths():
            yield np.concatenate([path.vertices for path in paths])
    yield from (_index_values(image.get_array()) for image in ax.images)
    yield from (patch.get_xy() for patch in ax.patches if isinstance(patch, Polygon))
    yield [bar.get_bbox().extents for bar in ax.patches if isinstance(bar, Rectangle)]


def _index_values(grid: ArrayLike | None) -> ArrayLike:
    values = np.ma.filled(np.ma.asarray(grid, dtype=float), np.nan).ravel()
    return np.column_stack([np.arange(values.size), values])


def _quantise_rows(rows: ArrayLike) -> bytes:
    """The range of each column, and the set of rows on a grid over that range."""
    table = np.array(rows, dtype=float, ndmin=2)
    table = table[(np.abs(table) < 1e100).all(axis=1)]  # also drops NaN
    if not table.size:
        return b""
    lowest = table.min(axis=0)
    # The lower bounds keep a column that is constant, up to noise, on one grid point.
    min_scale = np.maximum(1e-3 * abs(lowest), 1e-6)
    scale = np.maximum(np.ptp(table, axis=0), min_scale)
    grid = np.floor(table / scale * RESOLUTION + OFFSET).astype("<i8")
    scales = " ".join(f"{value * (1 + OFFSET * 1e-4):.4g}" for value in scale)
    # Sorted, because the drawing order of equal values differs between processors.
    return scales.encode() + np.unique(grid, axis=0).tobytes()
