"""Draws particles and meshes with VTK, off the screen."""

import subprocess
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyvista
from vtkmodules.vtkCommonCore import vtkObject
from vtkmodules.vtkCommonDataModel import vtkPlane

from .._arrays import Array
from .._native import Error
from .camera import Camera

_TRY_OPENGL = """
import pyvista
raise SystemExit(not pyvista.Plotter(off_screen=True).render_window.SupportsOpenGL())
"""


@dataclass(frozen=True)
class Shape:
    mesh: pyvista.PolyData
    #: One for all; or red, green and blue for each point.
    color: str | Array
    #: Of particles, in metres. None for lines and triangles.
    diameter: float | None = None
    opacity: float = 1
    is_one_sided: bool = False


class Canvas:
    """It belongs to the thread that made it."""

    def __init__(self) -> None:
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
                actor.prop.point_size = np.clip(np.ceil(pixels), 2, 255)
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
        return self._plotter.add_mesh(
            shape.mesh,
            **(
                {"color": shape.color}
                if is_plain
                else {"scalars": shape.color, "rgb": True}
            ),
            opacity=shape.opacity,
            culling="back" if shape.is_one_sided else False,
            lighting=not is_flat and shape.mesh.n_lines == 0,
            interpolate_before_map=False,
            ambient=0.3,
            diffuse=0.75,
            show_scalar_bar=False,
            reset_camera=False,
            render=False,
        )
