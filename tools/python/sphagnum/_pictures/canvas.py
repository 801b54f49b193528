"""Draws particles and meshes with VTK, off the screen."""

import os
import subprocess
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyvista
from vtkmodules.vtkCommonCore import vtkObject
from vtkmodules.vtkCommonDataModel import vtkPlane

from .._arrays import Array
from .._native import Error
from .camera import Camera
from .thinning import foremost

# In pixels; the limit of Mesa's software renderer.
_WIDEST_POINT = 255
_TRY_OPENGL = "import pyvista; pyvista.Plotter(off_screen=True).screenshot()"


@dataclass(frozen=True)
class Shape:
    mesh: pyvista.PolyData
    #: One for all; or red, green, blue and perhaps opacity for each point.
    color: str | Array
    #: Of particles, in metres. None for lines and triangles.
    diameter: float | None = None
    is_one_sided: bool = False


class Canvas:
    """It belongs to the thread that made it."""

    def __init__(self) -> None:
        # EGL needs no display, and a display that SSH forwards would be slow.
        os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")
        # With no OpenGL at all VTK crashes, so another process tries first.
        if subprocess.run(
            [sys.executable, "-c", _TRY_OPENGL], capture_output=True, cwd="/"
        ).returncode:
            raise Error(
                "pictures need OpenGL, though no display or GPU. On Debian and Ubuntu: "
                "sudo apt-get install libegl1 libgl1-mesa-dri"
            )
        # VTK warns of each way to OpenGL that it tries in vain.
        vtkObject.GlobalWarningDisplayOff()
        self._plotter: Any = pyvista.Plotter(off_screen=True)
        self._plotter.set_background("white")
        self._plotter.disable_anti_aliasing()
        self._plotter.enable_parallel_projection()
        self._plotter.show(auto_close=False)
        self._actors: dict[Hashable, tuple[Shape, Any]] = {}

    def draw(
        self,
        shapes: Mapping[Hashable, Shape],
        camera: Camera,
        reach: float,
        plane: tuple[Array, Array] | None,
        sharpness: float,
        is_flat: bool,
    ) -> Array:
        """Returns the pixels. All shapes lie within `reach` of the origin.

        `plane` is a point and a normal; meshes are cut off behind it.
        """
        if not is_flat:
            shapes = {
                key: _without_hidden(shape, camera, sharpness)
                for key, shape in shapes.items()
            }
        shapes = {key: shape for key, shape in shapes.items() if shape.mesh.n_cells}
        for key, (shape, actor) in list(self._actors.items()):
            if shapes.get(key) is not shape:
                self._plotter.remove_actor(actor, render=False)
                del self._actors[key]
        for key, shape in shapes.items():
            if key not in self._actors:
                self._actors[key] = shape, self._add(shape, is_flat)
            actor = self._actors[key][1]
            actor.mapper.RemoveAllClippingPlanes()
            actor.prop.line_width = 2 * sharpness
            if shape.diameter is not None:
                pixels = shape.diameter * camera.pixels_per_metre * sharpness
                # Small discs leave gaps, which beat against the pixels; squares do not.
                actor.prop.render_points_as_spheres = pixels > (6 if is_flat else 2)
                actor.prop.point_size = np.clip(np.ceil(pixels), 2, _WIDEST_POINT)
            elif plane is not None:
                cut = vtkPlane()
                cut.SetOrigin(*plane[0])
                cut.SetNormal(*plane[1])
                actor.mapper.AddClippingPlane(cut)
        self._plotter.window_size = [round(side * sharpness) for side in camera.size]
        lens = self._plotter.camera
        lens.position = camera.focus + 2 * reach * camera.axes[2]
        lens.focal_point = camera.focus
        lens.up = camera.axes[1]
        lens.parallel_scale = camera.half_extent[1]
        lens.clipping_range = (0, 4 * reach)
        self._plotter.render()
        return np.asarray(self._plotter.image)

    def _add(self, shape: Shape, is_flat: bool) -> Any:
        is_plain = isinstance(shape.color, str)
        is_lit = not is_flat and shape.mesh.n_lines == 0
        return self._plotter.add_mesh(
            shape.mesh,
            color=shape.color if is_plain else None,
            scalars=None if is_plain else shape.color,
            rgb=not is_plain,
            culling="back" if shape.is_one_sided else False,
            lighting=is_lit,
            interpolate_before_map=False,
            ambient=0.4 if is_lit else 0,
            diffuse=0.68 if is_lit else 1,
            show_scalar_bar=False,
            reset_camera=False,
            render=False,
        )


def _without_hidden(shape: Shape, camera: Camera, sharpness: float) -> Shape:
    """Without a GPU, a close view would take many seconds to paint spheres over spheres."""
    if shape.diameter is None or shape.diameter * camera.pixels_per_metre < 8:
        return shape
    diameter = min(
        shape.diameter, _WIDEST_POINT / (sharpness * camera.pixels_per_metre)
    )
    points = np.asarray(shape.mesh.points)
    is_seen = foremost(
        (points - camera.focus) @ camera.axes.T, camera.half_extent, diameter
    )
    color = shape.color if isinstance(shape.color, str) else shape.color[is_seen]
    return replace(shape, mesh=pyvista.PolyData(points[is_seen]), color=color)
