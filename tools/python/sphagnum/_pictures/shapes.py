"""Turns frames into the shapes that a canvas draws. Positions count from `outline.center`."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass

import matplotlib
import numpy as np
import pyvista
from matplotlib.colors import (
    Colormap,
    LinearSegmentedColormap,
    Normalize,
    to_rgba,
)

from .._arrays import Array
from .._runs.frames import Quantity, RunFile, fingerprint_of, read_fields
from .canvas import Shape
from .look import Clip
from .survey import Outline
from .thinning import thin
from .walls import wall_surface

WALL_COLOR = "#c3c9d1"
_OBSTACLE_COLOR = "#b9a58a"
# It grows lighter throughout, as viridis does, but water at rest is blue.
_RISING = LinearSegmentedColormap.from_list(
    "rising", ["#1c3f94", "#1f72b8", "#22a3b3", "#5fc88c", "#c2e05c", "#ffec5c"]
)


@dataclass(frozen=True)
class Coloring:
    #: For a layer that lacks the quantity, or is not to be coloured.
    plain: str
    quantity: Quantity | None
    limits: tuple[float, float]


def colormap_for(limits: tuple[float, float]) -> Colormap:
    colors = matplotlib.colormaps["coolwarm"] if limits[0] == -limits[1] else _RISING
    return colors.with_extremes(bad="magenta")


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
    # Discs of 1.42 spacings close a square lattice. Thinned ones lie anywhere in their cells.
    diameter = distance * (1.9 if len(rows) < len(points) else 1.45)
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
    """Keeps the surfaces of 3-D walls for as long as they stay in place."""

    def __init__(self) -> None:
        self._shapes: dict[Hashable, Shape] = {}

    def of(self, frames: list[RunFile], outline: Outline) -> dict[Hashable, Shape]:
        """One for each wall that is small in the scene, as a pier is, and one for the rest."""
        small: list[Array] = []
        large: list[Array] = []
        for frame in frames:
            points = _points_and_values(frame, None, outline)[0]
            if len(points):
                is_small = np.median(np.ptp(points, axis=0) / outline.extent) < 0.5
                (small if is_small else large).append(points)
        parts = [(points, True) for points in small]
        parts += [(np.concatenate(large), False)] if large else []
        shapes = {}
        for points, is_small in parts:
            key: Hashable = (outline, fingerprint_of(points))
            shapes[key] = self._shapes.get(key) or _wall_shape(
                points, outline, is_small
            )
        self._shapes = shapes
        return shapes


def _wall_shape(points: Array, outline: Outline, is_small: bool) -> Shape:
    mesh, solidity = wall_surface(points, outline.spacing, outline.up, is_small)
    colors = np.tile(
        to_rgba(_OBSTACLE_COLOR if is_small else WALL_COLOR), (len(solidity), 1)
    )
    colors[:, 3] = np.interp(solidity, [0, 1], [0.16, 1 if is_small else 0.85])
    return Shape(
        mesh, (255 * colors).astype(np.uint8), is_one_sided=not (solidity == 1).all()
    )
