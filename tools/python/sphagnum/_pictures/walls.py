"""The surface of 3-D walls, made clear where it would hide the flow."""

import itertools

import numpy as np
import pyvista
from scipy.ndimage import gaussian_filter, map_coordinates

from .._arrays import Array

_MOST_CELLS = 2_000_000


def wall_surface(
    points: Array, spacing: float, up: tuple[int, int], is_small: bool
) -> tuple[pyvista.PolyData, Array]:
    """The mesh, and how solid each of its points is to look, from 0 to 1.

    A face is solid if it looks at another wall, as the inside of a tank and the sides of
    a pier do, or if it is the lowest floor. The rest is glass. Faces are to be drawn from
    their front alone, so that a tank's near wall hides nothing. A wall that is small
    in the scene is solid all over, unless it is hollow.
    """
    extent = np.ptp(points, axis=0) + 6 * spacing
    width = max(spacing, (np.prod(extent) / _MOST_CELLS) ** (1 / 3))
    origin = points.min(axis=0) - 3 * width
    filling = _filling(points, origin, width) * (spacing / width) ** 3
    # Wide cells smear a thin wall, which then nowhere reaches a half.
    level = 0.45 * spacing / width
    grid = pyvista.ImageData(
        dimensions=filling.shape, spacing=[width] * 3, origin=origin
    )
    surface = grid.contour(
        [level], filling.ravel("F"), method="flying_edges", compute_normals=True
    )
    if surface.n_cells == 0:
        return surface, np.empty(0)
    places = (surface.points - origin) / width
    facing, floor = _outlooks(
        filling > level, places, surface.point_data["Normals"], up
    )
    is_obstacle = is_small and facing.mean() < 0.1
    return surface, np.ones_like(floor) if is_obstacle else np.maximum(facing, floor)


def _filling(points: Array, origin: Array, width: float) -> Array:
    """Particles for each node, shared among a cell's corners so that no lattice shows."""
    places = (points - origin) / width
    corners = places.astype(int)
    shares = np.array([1 - (places - corners).T, (places - corners).T], np.float32)
    shape = corners.max(axis=0) + 5
    first = np.ravel_multi_index(tuple(corners.T), shape)
    counts = np.zeros(np.prod(shape))
    for x, y, z in np.ndindex(2, 2, 2):
        nodes = first + np.ravel_multi_index((x, y, z), shape)
        counts += np.bincount(
            nodes, shares[x, 0] * shares[y, 1] * shares[z, 2], len(counts)
        )
    return np.asarray(
        gaussian_filter(counts.reshape(shape).astype(np.float32), 0.6, truncate=3)
    )


def _outlooks(
    is_wall: Array, places: Array, normals: Array, up: tuple[int, int]
) -> tuple[Array, Array]:
    """How far each point faces another wall, and how far it is the lowest floor.

    It looks from just off the point along the axes, weighted by the parts of its normal.
    """

    def just_outside(nodes: Array) -> Array:
        return np.asarray(
            map_coordinates(
                nodes.astype(np.float32),
                (places + 1.5 * normals).T,
                order=1,
                mode="nearest",
            )
        )

    def walls_ahead(axis: int, sign: int) -> Array:
        """For each node, how many walls lie from there on in that direction."""
        backwards = np.flip(is_wall, axis) if sign > 0 else is_wall
        entries = np.diff(backwards, axis=axis, prepend=False) & backwards
        counts = np.cumsum(entries, axis=axis, dtype=np.int16)
        return np.flip(counts, axis) if sign > 0 else counts

    facing = np.zeros(len(places))
    for axis, sign in itertools.product(range(3), (1, -1)):
        sees_wall = just_outside(walls_ahead(axis, sign) > 0)
        facing += np.maximum(sign * normals[:, axis], 0) ** 2 * sees_wall
    axis, sign = up
    heights = sign * places[:, axis]
    floor = np.clip(3 * sign * normals[:, axis] - 0.3, 0, 1) * just_outside(
        walls_ahead(axis, -sign) <= 1
    )
    # The shoulder of a pipe is no floor: it has a hollow behind it.
    floor[floor > 0] *= ~_has_hollow_behind(
        is_wall, places[floor > 0], normals[floor > 0]
    )
    if np.ptp(heights) > 8:
        # Nor is the rim of a tank, which would lie across the picture.
        floor *= np.clip(heights.max() - heights - 1.5, 0, 1)
    return facing, floor


def _has_hollow_behind(is_wall: Array, places: Array, normals: Array) -> Array:
    """Whether a ray into the wall comes out of it, and meets a wall again within 60 cells."""
    has_left, has_met = np.zeros((2, len(places)), bool)
    for depth in np.arange(1.5, 60, 1.5):
        nodes = np.rint(places - depth * normals).astype(int).T
        is_inside = is_wall.ravel()[
            np.ravel_multi_index(tuple(nodes), is_wall.shape, "clip")
        ]
        has_met |= has_left & is_inside
        has_left |= ~is_inside
    return np.asarray(has_met)
