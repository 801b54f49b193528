"""Walls and bodies. Vectors have three components; in 2-D, turns are about z."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, reals
from ._native import InputError


def _shaped(values: ArrayLike, name: str, shape: tuple[int, ...] = (3,)) -> Array:
    array = reals(values, f"pose.{name}", np.float64).copy()
    if array.shape != shape:
        raise InputError(
            f"pose.{name} must have the shape {shape}, in 2-D too, not {array.shape}"
        )
    return array


@dataclass(init=False, slots=True, eq=False)
class Pose:
    """Where a rigid group is, and how it moves. By default it rests as it was filled."""

    #: The point that it turns about: where that was in its shapes, and where it is now.
    pivot: Array
    center: Array
    #: The matrix from the shapes to now.
    rotation: Array
    velocity: Array
    acceleration: Array
    angular_velocity: Array
    angular_acceleration: Array

    def __init__(
        self,
        pivot: ArrayLike = (0, 0, 0),
        center: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
        velocity: ArrayLike = (0, 0, 0),
        acceleration: ArrayLike = (0, 0, 0),
        angular_velocity: ArrayLike = (0, 0, 0),
        angular_acceleration: ArrayLike = (0, 0, 0),
    ) -> None:
        self.pivot = _shaped(pivot, "pivot")
        self.center = _shaped(center, "center")
        self.rotation = _shaped(rotation, "rotation", (3, 3))
        self.velocity = _shaped(velocity, "velocity")
        self.acceleration = _shaped(acceleration, "acceleration")
        self.angular_velocity = _shaped(angular_velocity, "angular_velocity")
        self.angular_acceleration = _shaped(
            angular_acceleration, "angular_acceleration"
        )


class Load(NamedTuple):
    """What the particles do to a solid. The torque is about its centre of mass."""

    force: Array
    torque: Array
    center: Array


def pose_from(vectors: list[list[float]]) -> Pose:
    return Pose(vectors[0], vectors[1], vectors[2:5], *vectors[5:])


def vectors_of(pose: Pose) -> list[list[float]]:
    # Its members may have been assigned since they were checked.
    checked = replace(pose)
    rows = np.vstack([getattr(checked, name) for name in Pose.__slots__])
    return [list(row) for row in rows]
