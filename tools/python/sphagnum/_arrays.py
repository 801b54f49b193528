"""Turns what callers give into the arrays that the library takes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._native import InputError

Array = NDArray[Any]


def numbers(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} is no array: {error}") from None
    if array.dtype.kind not in "biuf":
        found = "text" if array.dtype.kind in "SU" else array.dtype
        raise InputError(f"{name} must hold real numbers, not {found}")
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call, unused-ignore]
        raise InputError(f"{name} has masked values; fill them or leave them out")
    return array


def reals(values: ArrayLike, name: str, dtype: DTypeLike | None = None) -> Array:
    """Finite, contiguous reals. By default float32 stays so, and all else is float64."""
    given = numbers(values, name)
    if dtype is None:
        dtype = np.float32 if given.dtype.type is np.float32 else np.float64
    with np.errstate(over="ignore"):
        array = np.require(given, dtype, ["C_CONTIGUOUS", "ALIGNED"])
    finite = np.isfinite(array)
    if not finite.all():
        place = np.unravel_index(finite.argmin(), array.shape)
        name += str([int(index) for index in place] or "")
        raise InputError(f"{name} is {given[place]}, which is no finite {array.dtype}")
    return array


def spatial_points(values: ArrayLike, name: str) -> Array:
    points = reals(values, name)
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise InputError(
            f"{name} must have the shape (n, 2) or (n, 3), not {points.shape}; "
            "only sphagnum.nearest() takes other dimensions"
        )
    return points


def queries_for(points: Array, values: ArrayLike, name: str) -> Array:
    """Of any shape that ends in the points' dimension, and in their type."""
    queries = reals(values, name, points.dtype)
    if queries.shape[-1:] != points.shape[1:]:
        raise InputError(
            f"{name} must have the shape (..., {points.shape[1]}) to match the points, "
            f"not {queries.shape}"
        )
    return queries


def rows(array: Array) -> Array:
    return array.reshape(-1, array.shape[-1])


def for_each_axis(values: ArrayLike, name: str, axes: int) -> list[float]:
    array = reals(values, name, np.float64)
    if array.shape not in ((), (axes,)):
        raise InputError(f"{name} must be one number or {axes}, not {array.tolist()}")
    return [float(value) for value in np.broadcast_to(array, axes)]


def check_radius(radius: float, period: list[float]) -> None:
    if not 0 < radius < half_period(period):
        raise InputError(
            f"radius must be above 0, finite and less than half a period, not {radius}"
        )


def half_period(period: list[float]) -> float:
    return min((length / 2 for length in period if length), default=np.inf)


def period_of(boxsize: ArrayLike | None, points: Array) -> list[float]:
    lengths = for_each_axis(
        0 if boxsize is None else boxsize, "boxsize", points.shape[1]
    )
    if min(lengths) < 0:
        raise InputError(f"boxsize must be lengths, or 0 for no period, not {lengths}")
    return (lengths + [0.0])[:3]
