"""A parallel projection, in which lengths can be read off anywhere in the picture."""

from dataclasses import dataclass

import numpy as np

from .._arrays import Array
from .look import MARGINS, Look
from .survey import Outline


@dataclass(frozen=True)
class Camera:
    #: Unit vectors: right and up in the picture, and towards the viewer.
    axes: Array
    #: The middle of the picture, from the middle of the scene.
    focus: Array
    #: The area within the margins, in pixels.
    size: tuple[int, int]
    pixels_per_metre: float

    @property
    def half_extent(self) -> Array:
        """Of that area, in metres."""
        return np.array(self.size) / (2 * self.pixels_per_metre)


def camera_for(outline: Outline, look: Look) -> Camera:
    left, top, right, bottom = MARGINS[outline.dimensions]
    width, height = look.size[0] - left - right, look.size[1] - top - bottom
    # The fit is that of the usual direction, so the scale stays while the camera turns.
    usual = _projected_extent(outline, Look.azimuth, Look.elevation)
    fit = 0.96 * min(width / usual[0], height / usual[1])
    axes = _axes_of(outline, look.azimuth, look.elevation)
    focus = np.array(look.pan) @ axes[:2] * height / fit
    return Camera(axes, focus, (width, height), fit * look.zoom)


def fitting_size(outline: Outline, width: int) -> tuple[int, int]:
    """The size of a picture that the scene fills, in the even numbers that video needs."""
    left, top, right, bottom = MARGINS[outline.dimensions]
    across, upright = _projected_extent(outline, Look.azimuth, Look.elevation)
    share = np.clip(upright / across, 0.14, 0.62)
    height = int((width - left - right) * share) + top + bottom
    return width // 2 * 2, height // 2 * 2


def _axes_of(outline: Outline, azimuth: float, elevation: float) -> Array:
    if outline.dimensions == 2:
        return np.eye(3)
    axis, sign = outline.up
    vertical = sign * np.eye(3)[axis]
    along = np.eye(3)[1 if axis == 0 else 0]
    around, above = np.radians([azimuth, elevation])
    right = np.cos(around) * along + np.sin(around) * np.cross(vertical, along)
    back = np.cos(above) * np.cross(right, vertical) + np.sin(above) * vertical
    return np.array([right, np.cross(back, right), back])


def _projected_extent(outline: Outline, azimuth: float, elevation: float) -> Array:
    return np.asarray(abs(_axes_of(outline, azimuth, elevation)[:2]) @ outline.extent)
