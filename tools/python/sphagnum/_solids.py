"""Walls and bodies. Vectors have three components; in 2-D, turns are about z."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ._arrays import Array, reals
from ._native import InputError


@dataclass(slots=True, eq=False)
class Pose:
    """Where a rigid group is, and how it moves."""

    #: The point that it turns about: where that was in its shapes, and where it is now.
    pivot: Array
    center: Array
    #: The matrix from the shapes to now.
    rotation: Array
    velocity: Array
    acceleration: Array
    angular_velocity: Array
    angular_acceleration: Array


class Load(NamedTuple):
    """What the particles do to a solid. The torque is about its centre of mass."""

    force: Array
    torque: Array
    center: Array


def pose_from(vectors: list[list[float]]) -> Pose:
    rows = np.array(vectors)
    return Pose(rows[0], rows[1], rows[2:5], *rows[5:])


def vectors_of(pose: Pose) -> list[list[float]]:
    vectors = []
    for name in Pose.__slots__:
        member = reals(getattr(pose, name), f"pose.{name}")
        shape = (3, 3) if name == "rotation" else (3,)
        if member.shape != shape:
            raise InputError(
                f"pose.{name} must have the shape {shape}, in 2-D too, not {member.shape}"
            )
        vectors += member.reshape(-1, 3).tolist()
    return vectors
