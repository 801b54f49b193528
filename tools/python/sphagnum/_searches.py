"""Exact searches among points, with the conventions of scipy.spatial.KDTree."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import (
    Array,
    check_radius,
    half_period,
    numbers,
    period_of,
    queries_for,
    reals,
    rows,
    spatial_points,
)
from ._devices import DeviceChoice, claim_driver, toolkit
from ._native import InputError


class NeighborLists(NamedTuple):
    """The neighbours of query q are indices[offsets[q]:offsets[q + 1]]."""

    offsets: Array
    indices: Array


def _lists(found: tuple[_native.Rows, _native.Rows]) -> NeighborLists:
    return NeighborLists(*(np.asarray(part).ravel() for part in found))


def _owners(offsets: Array) -> Array:
    """The query of each entry."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def _ranks(k: int | Sequence[int]) -> tuple[int, Any]:
    """How many neighbours to find, and which of their columns to return."""
    ranks = np.asarray(k)
    if ranks.dtype.kind not in "iu" or ranks.ndim > 1 or ranks.size == 0:
        raise InputError(f"k must be a whole number or a list of them, not {k!r}")
    if ranks.min() < 1 or ranks.max() >= 2**31:
        raise InputError(f"k must be from 1 to {2**31 - 1}, not {k}")
    if ranks.ndim == 1:
        return int(ranks.max()), ranks - 1
    return int(ranks), 0 if ranks == 1 else slice(None)


def _answer(
    distances: Array, found: _native.Rows, columns: Any, queries: Array, absent: int
) -> tuple[Any, Any]:
    indices = np.asarray(found).astype(np.intp)
    indices[np.isinf(distances)] = absent
    shape = (*queries.shape[:-1], distances.shape[1])
    # The last subscript turns an array of no dimensions into a number.
    return (
        distances.reshape(shape)[..., columns][()],
        indices.reshape(shape)[..., columns][()],
    )


class KDTree:
    """A tree of 2-D or 3-D points, built and searched on an OpenCL device.

    Distances are Euclidean, in float32 if `data` is, and otherwise in float64.
    `boxsize` is the period of all axes or of each, and 0 where there is none.
    """

    def __init__(
        self,
        data: ArrayLike,
        *,
        boxsize: ArrayLike | None = None,
        device: DeviceChoice = None,
    ) -> None:
        self.data: Array = spatial_points(data, "data").copy()
        self.data.flags.writeable = False
        self.n: int = len(self.data)
        self.m: int = self.data.shape[1]
        self._period = period_of(boxsize, self.data)
        self.boxsize: Array | None = (
            None if boxsize is None else np.array(self._period[: self.m])
        )
        self._tree = _native.Tree(toolkit(device), self.data, self._period)

    def query(
        self,
        x: ArrayLike,
        k: int | Sequence[int] = 1,
        *,
        distance_upper_bound: float = math.inf,
    ) -> tuple[Any, Any]:
        """The distances and indices of the k points nearest to each of `x`.

        They have the shape of `x` with k in its last place, which is dropped if k is 1.
        A list of k chooses ranks, counted from 1. Ties go to the lowest index. Where
        points run out, the distance is infinity and the index is `n`.
        """
        claim_driver()
        queries = queries_for(self.data, x, "x")
        count, columns = _ranks(k)
        if math.isnan(distance_upper_bound):
            raise InputError("distance_upper_bound is nan")
        lengths, found = self._tree.nearest(rows(queries), count)
        distances = np.asarray(lengths)
        distances[distances >= distance_upper_bound] = np.inf
        return _answer(distances, found, columns, queries, self.n)

    def query_ball_point(
        self,
        x: ArrayLike,
        r: ArrayLike,
        *,
        return_sorted: bool | None = None,
        return_length: bool = False,
    ) -> Any:
        """The indices of the points at most `r` from each of `x`.

        One point gets a list, and several get an array of lists. Those rise if
        `return_sorted`, which is the default for several points; else they are nearest
        first. `r` may have a value for each point, and be up to half a period.
        """
        queries = queries_for(self.data, x, "x")
        shape = queries.shape[:-1]
        offsets, indices = self._within(queries, r)
        if return_length:
            return np.diff(offsets).astype(np.intp).reshape(shape)[()]
        if return_sorted or (return_sorted is None and shape):
            indices = indices[np.lexsort((indices, _owners(offsets)))]
        lists = np.empty(len(offsets) - 1, object)
        for query in range(len(lists)):
            lists[query] = indices[offsets[query] : offsets[query + 1]].tolist()
        return lists.reshape(shape)[()]

    def query_ball_tree(self, other: "KDTree", r: float) -> list[list[int]]:
        """For each point of this tree, the indices of those of `other` within `r`."""
        if other._period != self._period:
            raise InputError("the two trees must have the same boxsize")
        return list(other.query_ball_point(self.data, r))

    @overload
    def query_pairs(
        self, r: float, *, output_type: Literal["set"] = "set"
    ) -> set[tuple[int, int]]: ...
    @overload
    def query_pairs(self, r: float, *, output_type: Literal["ndarray"]) -> Array: ...
    def query_pairs(
        self, r: float, *, output_type: str = "set"
    ) -> set[tuple[int, int]] | Array:
        """The pairs (i, j) with i < j that are at most `r` apart."""
        if output_type not in ("set", "ndarray"):
            raise InputError(f"output_type is 'set' or 'ndarray', not {output_type!r}")
        offsets, indices = self._within(self.data, r)
        owners = _owners(offsets)
        rising = owners < indices
        pairs = np.column_stack((owners[rising], indices[rising]))
        return pairs if output_type == "ndarray" else set(map(tuple, pairs.tolist()))

    def _within(self, queries: Array, r: ArrayLike) -> NeighborLists:
        claim_driver()
        radii = numbers(r, "r").astype(np.float64)
        half = half_period(self._period)
        if (wrong := radii[~((radii >= 0) & (radii <= half))]).size:
            limit = (
                f"from 0 to half the period, {half}" if half < math.inf else "0 or more"
            )
            raise InputError(f"r must be {limit}, not {wrong[0]}")
        try:
            radii = np.broadcast_to(radii, queries.shape[:-1]).ravel()
        except ValueError:
            raise InputError(
                f"r of shape {radii.shape} does not suit x of shape {queries.shape}"
            ) from None
        # The library leaves out the ball's surface, and SciPy counts it in.
        real = np.finfo(self.data.dtype)
        radii = radii * (1 + 2 * float(real.eps)) + float(real.tiny)
        widest = radii.max(initial=0)
        lists = _lists(self._tree.within(rows(queries), min(widest, half)))
        if (radii == widest).all():
            return lists
        owners = _owners(lists.offsets)
        gaps = rows(queries)[owners].astype(np.float64) - self.data[lists.indices]
        for axis in np.flatnonzero(self._period):
            gaps[:, axis] -= self._period[axis] * np.round(
                gaps[:, axis] / self._period[axis]
            )
        kept = np.linalg.norm(gaps, axis=1) <= radii[owners]
        return NeighborLists(
            np.append(0, kept.cumsum())[lists.offsets], lists.indices[kept]
        )


def nearest(
    points: ArrayLike,
    queries: ArrayLike,
    k: int | Sequence[int] = 1,
    *,
    device: DeviceChoice = None,
) -> tuple[Any, Any]:
    """As KDTree(points).query(queries, k), by brute force and in any dimension."""
    cloud = reals(points, "points")
    if cloud.ndim != 2 or cloud.shape[1] == 0:
        raise InputError(f"points must have the shape (n, m), not {cloud.shape}")
    places = queries_for(cloud, queries, "queries")
    count, columns = _ranks(k)
    squares, found = toolkit(device).nearest(cloud, rows(places), count)
    return _answer(np.sqrt(np.asarray(squares)), found, columns, places, len(cloud))


def neighbor_lists(
    points: ArrayLike,
    radius: float,
    *,
    queries: ArrayLike | None = None,
    boxsize: ArrayLike | None = None,
    device: DeviceChoice = None,
) -> NeighborLists:
    """For each point, the others that are strictly nearer than `radius`, unsorted.

    With `queries`, the points near each of those. This is far faster than a KDTree.
    """
    cloud = spatial_points(points, "points")
    period = period_of(boxsize, cloud)
    check_radius(radius, period)
    if queries is None:
        return _lists(toolkit(device).own_lists(cloud, radius, period))
    places = rows(queries_for(cloud, queries, "queries"))
    return _lists(toolkit(device).query_lists(cloud, places, radius, period))
