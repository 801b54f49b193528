"""The surface of 3-D walls, cut open so that one can look into a tank or a pipe."""

import numpy as np
import pyvista
from scipy.ndimage import gaussian_filter

from .._arrays import Array

_MOST_CELLS = 3_000_000


def wall_surfaces(
    points: Array, spacing: float, up: tuple[int, int]
) -> tuple[pyvista.PolyData, pyvista.PolyData]:
    """The faces to draw solid, and those to draw as glass.

    A face is solid if it looks at another wall, as the inside of a tank and the sides of
    a pier do, or if it is the lowest floor. Solid faces are drawn from their front alone,
    so a tank's near wall hides nothing.
    """
    extent = np.ptp(points, axis=0) + 6 * spacing
    width = max(spacing, (np.prod(extent) / _MOST_CELLS) ** (1 / 3))
    origin = points.min(axis=0) - 3 * width
    filling = _filling(points, origin, width) * (spacing / width) ** 3
    # Wide cells smear a thin wall, which then nowhere reaches a half.
    level = min(0.5, 0.6 * spacing / width)
    grid = pyvista.ImageData(
        dimensions=filling.shape, spacing=[width] * 3, origin=origin
    )
    surface = grid.contour(
        [level], filling.ravel("F"), method="flying_edges", compute_normals=True
    )
    if surface.n_cells == 0:
        return surface, surface
    faces = surface.regular_faces
    normals = surface.point_data["Normals"][faces].sum(axis=1)
    places = (surface.points[faces].mean(axis=1) - origin) / width
    is_solid = _is_solid(filling > level, places, normals, up)

    def part(chosen: Array) -> pyvista.PolyData:
        mesh = pyvista.PolyData.from_regular_faces(surface.points, faces[chosen])
        mesh.point_data.active_normals = surface.point_data["Normals"]
        return mesh

    return part(is_solid), part(~is_solid)


def _filling(points: Array, origin: Array, width: float) -> Array:
    """Particles for each node, shared among a cell's corners so that no lattice shows."""
    places = (points - origin) / width
    corners = places.astype(int)
    shares = places - corners
    shape = corners.max(axis=0) + 5
    counts = np.zeros(np.prod(shape))
    for step in np.ndindex(2, 2, 2):
        weights = np.where(step, shares, 1 - shares).prod(axis=1)
        nodes = np.ravel_multi_index(tuple((corners + step).T), shape)
        counts += np.bincount(nodes, weights, len(counts))
    return np.asarray(
        gaussian_filter(counts.reshape(shape).astype(np.float32), 0.7, truncate=3)
    )


def _is_solid(
    is_wall: Array, places: Array, normals: Array, up: tuple[int, int]
) -> Array:
    """Looks from each face along the axis that is nearest to its normal."""
    is_solid = np.zeros(len(places), bool)
    main_axis = abs(normals).argmax(axis=1)
    for axis in range(3):
        for sign in (1, -1):
            ahead = np.flip(is_wall, axis) if sign < 0 else is_wall
            entries = np.diff(ahead, axis=axis, prepend=False) & ahead
            passed = np.cumsum(entries, axis=axis, dtype=np.int16)
            passed = np.flip(passed, axis) if sign < 0 else passed
            chosen = (main_axis == axis) & (sign * normals[:, axis] > 0)
            nodes = np.rint(places[chosen] + 0.5 * sign * np.eye(3)[axis]).astype(int)
            behind = passed[tuple(nodes.T)]
            nodes[:, axis] = -1 if sign > 0 else 0
            is_solid[chosen] = passed[tuple(nodes.T)] > behind
            if (axis, sign) == up:
                is_solid[chosen] |= behind <= 1
    return is_solid
