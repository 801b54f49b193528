"""Turns frames into the shapes that a canvas draws. Positions count from `outline.center`."""

import functools
from dataclasses import dataclass

import matplotlib
import numpy as np
import pyvista
from matplotlib.colors import Colormap, Normalize

from .._arrays import Array
from .._runs.frames import Quantity, RunFile, read_fields
from .canvas import Shape
from .look import Clip
from .survey import Outline
from .thinning import thin
from .walls import wall_surfaces


@dataclass(frozen=True)
class Coloring:
    #: For a layer that lacks the quantity, or is not to be coloured.
    plain: str
    quantity: Quantity | None
    limits: tuple[float, float]


def colormap_for(limits: tuple[float, float]) -> Colormap:
    name = "coolwarm" if limits[0] == -limits[1] else "viridis"
    return matplotlib.colormaps[name].with_extremes(bad="magenta")


def clip_plane(outline: Outline, clip: Clip) -> tuple[Array, Array]:
    """A point of it, and its normal towards what is kept."""
    axis = np.eye(3)[clip.axis]
    return axis * outline.extent * (
        clip.place - 0.5
    ), axis if clip.keeps_above else -axis


@functools.lru_cache(maxsize=8)
def _points_and_values(
    frame: RunFile, quantity: Quantity | None, outline: Outline
) -> tuple[Array, Array | None, Array | None]:
    """And the cells, if it has any."""
    read = read_fields(frame, quantity.field if quantity else "", "particle_count")
    points = np.empty(read["position"].shape, np.float32)
    # Map coordinates need double precision until the middle is taken off.
    np.subtract(read["position"], outline.center, out=points, casting="same_kind")
    values = quantity.of(read) if quantity else None
    if "particle_count" in read and "id" not in read:
        is_wet = read["particle_count"] > 0
        return points[is_wet], None if values is None else values[is_wet], None
    return points, values, read.get("cells")


def _colors(values: Array | None, coloring: Coloring) -> str | Array:
    if values is None:
        return coloring.plain
    shares = Normalize(*coloring.limits)(values)
    return np.ascontiguousarray(
        colormap_for(coloring.limits)(shares, bytes=True)[:, :3]
    )


@functools.lru_cache(maxsize=32)
def particle_shape(
    frame: RunFile,
    coloring: Coloring,
    outline: Outline,
    spacing: float,
    clip: Clip | None,
    window: tuple[tuple[float, ...], tuple[float, ...]] | None,
    most: int,
) -> tuple[Shape, int]:
    """Also counts the particles that it stands for. `window` is the part of a 2-D scene in view."""
    points, values, _ = _points_and_values(frame, coloring.quantity, outline)
    axes = outline.dimensions
    low, high = np.array(
        window or (-outline.extent[:axes] / 2, outline.extent[:axes] / 2)
    )
    is_kept = np.isfinite(points[:, 0] + points[:, 1] + points[:, 2])
    for axis in range(2 if window else 0):
        is_kept &= (points[:, axis] >= low[axis]) & (points[:, axis] <= high[axis])
    if clip:
        point, normal = clip_plane(outline, clip)
        is_kept &= normal[clip.axis] * (points[:, clip.axis] - point[clip.axis]) >= 0
    if not is_kept.all():
        points, values = points[is_kept], None if values is None else values[is_kept]
    rows, distance = thin(points, low, high, spacing, most)
    # Those that are kept lie anywhere in their cells, so they must be wider to close the gaps.
    diameter = distance * (
        1.9 if len(rows) < len(points) else 1.45 if axes == 3 else 1.25
    )
    colors = _colors(None if values is None else values[rows], coloring)
    return Shape(pyvista.PolyData(points[rows]), colors, diameter), len(points)


@functools.lru_cache(maxsize=16)
def mesh_shape(frame: RunFile, coloring: Coloring, outline: Outline) -> Shape:
    points, values, cells = _points_and_values(frame, coloring.quantity, outline)
    if cells is None:
        return Shape(pyvista.PolyData(), coloring.plain)
    packed = np.insert(cells, 0, cells.shape[1], axis=1)
    is_lines = cells.shape[1] == 2
    mesh = (
        pyvista.PolyData(points, lines=packed)
        if is_lines
        else pyvista.PolyData(points, packed)
    )
    return Shape(mesh, _colors(values, coloring))


class WallShapes:
    """Keeps their surface for as long as the walls stay in place."""

    def __init__(self) -> None:
        self._key: object = None
        self._shapes: list[Shape] = []

    def of(self, frames: list[RunFile], outline: Outline, color: str) -> list[Shape]:
        parts = [_points_and_values(frame, None, outline)[0] for frame in frames]
        points = np.concatenate(parts)
        # A sum of integers, since the order of particles changes from frame to frame.
        key = (
            outline,
            len(points),
            *points.view(np.uint32).sum(axis=0, dtype=np.uint64),
        )
        if key != self._key and len(points):
            solid, glass = wall_surfaces(points, outline.spacing, outline.up)
            self._shapes = [
                Shape(solid, color, is_one_sided=True),
                Shape(glass, color, opacity=0.14, is_one_sided=True),
            ]
            self._key = key
        return self._shapes if len(points) else []
