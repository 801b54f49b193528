"""What holds for all pictures of a run: the box around it, and a colour scale."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from .._arrays import Array
from .._runs.folder import Layer, RunFolder
from .._runs.frames import Quantity, RunFile, read_fields

_SAMPLED_PARTICLES = 200_000


@dataclass(frozen=True)
class Outline:
    low: tuple[float, ...]
    high: tuple[float, ...]
    spacing: float
    dimensions: int
    #: The axis along which gravity mostly points, and the sign of the way up.
    up: tuple[int, int]

    @property
    def center(self) -> Array:
        return np.asarray(np.add(self.low, self.high) / 2)

    @property
    def extent(self) -> Array:
        return np.asarray(np.subtract(self.high, self.low))


def outline_of(run: RunFolder) -> Outline:
    """Around the solids, the start, and the bulk of later frames: spray does not widen it."""
    boxes = []
    for layer in run.layers:
        for index in _sampled_indices(layer):
            with run.noting_problems():
                is_whole = index == 0 or layer.kind not in ("fluid", "surface")
                boxes += _box_of(layer.frame(index), 0 if is_whole else 0.5)
    corners: Array = np.array(boxes or [np.zeros(3)], np.float64)
    spacing = run.record.spacing or _measured_spacing(run)
    pad = spacing / 2 * (np.arange(3) < run.dimensions)
    gravity = np.array(run.record.gravity or (0, 0, 0))
    axis = int(np.argmax(abs(gravity))) if gravity.any() else run.dimensions - 1
    return Outline(
        tuple(corners.min(axis=0) - pad),
        tuple(corners.max(axis=0) + pad),
        spacing,
        run.dimensions,
        (axis, -1 if gravity[axis] > 0 else 1),
    )


def limits_of(
    run: RunFolder, color: str, shown: dict[str, bool]
) -> tuple[float, float]:
    """They hold all but the outermost 1 % of the particles at each end, in each frame."""
    ends = []
    for layer in run.layers:
        if not color or not shown.get(layer.name):
            continue
        for index in _sampled_indices(layer):
            with run.noting_problems():
                ends += _ends_of(layer.frame(index), run.quantities[color])
    low, high = (min(ends), max(ends)) if ends else (0, 1)
    if low < 0 < high and min(-low, high) > max(-low, high) / 3:
        return -max(-low, high), max(-low, high)
    if high - low > 1e-6 * abs(high):
        return low, high
    return (0, 1) if high == 0 else (low - abs(low) / 10, high + abs(high) / 10)


def _sampled_indices(layer: Layer) -> list[int]:
    """Up to 64, and fewer of large frames. Most stay the same as a run goes on."""
    most = np.clip(10_000_000 // max(layer.contents.count, 1), 2, 64)
    stride = 2 ** int(np.ceil(np.log2(max(len(layer.paths) / most, 1))))
    return sorted({*range(0, len(layer.paths), stride), len(layer.paths) - 1})


def _sample(rows: Array) -> Array:
    if len(rows) <= _SAMPLED_PARTICLES:
        return rows
    # Not a stride, which could fall into step with the lattice.
    chosen = np.random.default_rng(0).integers(len(rows), size=_SAMPLED_PARTICLES)
    return np.asarray(rows[chosen])


@functools.lru_cache(maxsize=4096)
def _box_of(frame: RunFile, outer_percent: float) -> list[Array]:
    points = _sample(read_fields(frame)["position"])
    points = points[np.isfinite(points).all(axis=1)]
    shares = [outer_percent, 100 - outer_percent]
    return list(np.percentile(points, shares, axis=0)) if len(points) else []


@functools.lru_cache(maxsize=4096)
def _ends_of(frame: RunFile, quantity: Quantity) -> list[float]:
    found = quantity.of(read_fields(frame, quantity.field))
    if found is None:
        return []
    values = _sample(found)
    values = values[np.isfinite(values)]
    if not len(values):
        return []
    low, high = np.percentile(values, [1, 99])
    # A thin streak of dye is all in the outermost part.
    return (
        [float(low), float(high)]
        if low < high
        else [float(values.min()), float(values.max())]
    )


def _measured_spacing(run: RunFolder) -> float:
    for layer in run.layers:
        with run.noting_problems():
            if layer.contents.form == "particles" and layer.contents.count > 1:
                return _nearest_distance(layer.frame(0)) or 1
    return 1


@functools.lru_cache(maxsize=16)
def _nearest_distance(frame: RunFile) -> float:
    points = read_fields(frame)["position"]
    tree = KDTree(points, balanced_tree=False)
    return float(np.median(tree.query(_sample(points), k=2)[0][:, 1]))
