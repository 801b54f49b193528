"""Gradients. A result has the shape of the values, and a last axis of directions."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import (
    Array,
    check_radius,
    for_each_axis,
    period_of,
    reals,
    spatial_points,
)
from ._devices import DeviceChoice, toolkit
from ._native import InputError


def _components(values: Array, axes: int) -> Array:
    """A row for each place, whose position takes the first `axes` subscripts."""
    components = math.prod(values.shape[axes:])
    if components == 0:
        raise InputError(f"values of shape {values.shape} have no components")
    return values.reshape(-1, components)


def cloud_gradient(
    points: ArrayLike,
    values: ArrayLike,
    radius: float,
    *,
    boxsize: ArrayLike | None = None,
    device: DeviceChoice = None,
) -> Array:
    """At each point, by least squares over its neighbours within `radius`.

    It is exact for linear values, and zero along a direction with no neighbours.
    """
    cloud = spatial_points(points, "points")
    field = reals(values, "values", cloud.dtype)
    if field.shape[:1] != cloud.shape[:1]:
        raise InputError(
            f"values must have a row for each of the {len(cloud)} points, "
            f"not the shape {field.shape}"
        )
    period = period_of(boxsize, cloud)
    check_radius(radius, period)
    gradient = toolkit(device).cloud_gradient(
        cloud, _components(field, 1), radius, period
    )
    return np.asarray(gradient).reshape(*field.shape, cloud.shape[1])


def volume_gradient(
    values: ArrayLike, spacing: ArrayLike = 1.0, *, device: DeviceChoice = None
) -> Array:
    """At each node of a regular 2-D or 3-D volume, as numpy.gradient(edge_order=2).

    `spacing` is one number, or one for each axis in space: further axes of `values` are
    then components.
    """
    field = reals(values, "values")
    axes = np.size(spacing) if np.ndim(spacing) else field.ndim
    if axes not in (2, 3) or axes > field.ndim:
        raise InputError(
            f"a volume has 2 or 3 axes in space, but values of shape {field.shape} with "
            f"the spacing {spacing!r} have not; give one spacing for each such axis"
        )
    steps = for_each_axis(spacing, "spacing", axes)
    if min(steps) <= 0:
        raise InputError(f"spacing must be above 0, not {steps}")
    # The library's first direction is the one that runs fastest in memory.
    gradient = toolkit(device).volume_gradient(
        _components(field, axes), field.shape[:axes][::-1], steps[::-1]
    )
    return np.asarray(gradient).reshape(*field.shape, axes)[..., ::-1].copy()
