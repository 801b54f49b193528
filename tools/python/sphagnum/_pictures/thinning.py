"""Chooses the particles that stand for a frame which is too large to draw whole."""

import numpy as np

from .._arrays import Array

_MOST_CELLS = 40_000_000


def thin(
    points: Array, low: Array, high: Array, spacing: float, most: int
) -> tuple[Array, float]:
    """The rows of at most `most` points, and the distance between them.

    One point is kept in each cell of a grid over the box from `low` to `high`. Unlike a
    random choice, that leaves no holes and keeps the spray. In 3-D, cells that are hidden
    by their neighbours are left out, so that the surface can be finer.
    """
    rows = np.arange(len(points), dtype=np.int32)
    if len(points) <= most:
        return rows, spacing
    dimensions = len(low)
    # A narrower cell would often be empty within the fluid.
    width = max(1.5 * spacing, (np.prod(high - low) / _MOST_CELLS) ** (1 / dimensions))
    while True:
        shape = np.ceil((high - low) / width).astype(int) + 2
        cells = np.zeros(len(rows), np.int32)
        for axis in range(dimensions):
            place = (points[rows, axis] - np.float32(low[axis])) / np.float32(width) + 1
            cells *= shape[axis]
            cells += np.clip(place, 0, shape[axis] - 1).astype(np.int32)
        owners = np.full(shape, -1, np.int32)
        owners.ravel()[cells] = rows
        is_filled = owners >= 0
        visible = owners[
            is_filled & ~_is_covered(is_filled) if dimensions == 3 else is_filled
        ]
        if len(visible) <= most:
            return visible, float(width)
        rows = owners[is_filled]
        width *= max(1.1 * (len(visible) / most) ** 0.5, 1.3)


def _is_covered(is_filled: Array) -> Array:
    """Whether all 26 neighbours are filled. SciPy's erosion takes ten times as long."""
    covered = is_filled
    for axis in range(3):
        padded = np.pad(covered.swapaxes(0, axis), [(1, 1), (0, 0), (0, 0)])
        covered = (padded[:-2] & padded[1:-1] & padded[2:]).swapaxes(0, axis)
    return covered


def foremost(places: Array, half_extent: Array, diameter: float) -> Array:
    """Whether each sphere is in the picture, and near enough the front to show.

    `places` are right, up and towards the viewer, from the picture's middle.
    """
    is_inside = (abs(places[:, :2]) < half_extent + diameter).all(axis=1)
    inside = places[is_inside]
    # The nearest sphere in such a cell hides most of it.
    column, row = (
        ((inside[:, :2] + half_extent + diameter) / (diameter / 2)).astype(int).T
    )
    fronts = np.full((column.max(initial=0) + 1, row.max(initial=0) + 1), -np.inf)
    np.maximum.at(fronts, (column, row), inside[:, 2])
    is_inside[is_inside] = inside[:, 2] > fronts[column, row] - diameter
    return np.asarray(is_inside)
