"""Makes the picture of one moment."""

import itertools
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from .._runs.folder import RunFolder
from .._runs.frames import contents_of
from .._runs.panels import with_unit
from .camera import camera_for, fitting_size
from .canvas import Canvas, Shape
from .captions import captioned
from .look import Look, checked_color, clip_at_middle, default_layers
from .shapes import (
    WALL_COLOR,
    Coloring,
    WallShapes,
    clip_plane,
    mesh_shape,
    particle_shape,
)
from .survey import Outline, limits_of

# Of one layer, so that drawing stays quick without a GPU.
_MOST_PARTICLES = 300_000
_MOST_IN_DRAFT = 30_000

_COLORS_OF_KINDS = {
    "body": "#d98032",
    "mesh": "#d98032",
    "lines": "#323f4b",
}
_WALL_COLORS = (WALL_COLOR, "#b9a58a", "#7b8794", "#8a6f52", "#9db4a5")
_OTHER_COLORS = ("#2b7bba", "#e0a82e", "#3f9c6b", "#b5508f", "#5bc0d0", "#c4482f")


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    #: Says that the frame was thinned, or is empty.
    remark: str


def look_for_file(
    run: RunFolder,
    outline: Outline,
    width: int,
    color: str | None,
    clip: str | None = None,
    shown: dict[str, bool] | None = None,
    limits: tuple[float, float] | None = None,
) -> Look:
    """For pictures that are saved, of which only the time differs. None takes the default."""
    color, shown = checked_color(run, color), shown or default_layers(run)
    return Look(
        time=0,
        color=color,
        limits=limits or limits_of(run, color, shown),
        shown=shown,
        size=fitting_size(outline, width),
        clip=clip_at_middle(clip),
        sharpness=2,
    )


class Painter:
    """It belongs to the thread that made it."""

    def __init__(self) -> None:
        self._canvas = Canvas()
        self._walls = WallShapes()

    def paint(self, run: RunFolder, outline: Outline, look: Look) -> Picture:
        """Raises an InputError if one of the frames cannot be read."""
        camera = camera_for(outline, look)
        most = _MOST_IN_DRAFT if look.is_draft else _MOST_PARTICLES
        quantity = run.quantities[look.color] if look.color else None
        window = None
        if outline.dimensions == 2 and not look.is_draft:
            # Zooming in then brings back the particles that thinning leaves out.
            reach = camera.half_extent + outline.spacing
            window = tuple(camera.focus[:2] - reach), tuple(camera.focus[:2] + reach)

        shapes: dict[Hashable, Shape] = {}
        legend, walls = {}, []
        drawn = present = 0
        plain_colors = _plain_colors(run)
        uses_scale = False
        # In 2-D, what comes later lies on top.
        for layer in sorted(
            run.layers, key=lambda layer: layer.contents.form != "particles"
        ):
            plain = plain_colors[layer.name]
            frame = layer.frame_at(look.time) if layer.name in look.shown else None
            if frame is None:
                continue
            legend[layer.name] = plain
            fields = ("position", *layer.contents.fields)
            is_colored = bool(
                look.shown[layer.name] and quantity and quantity.field in fields
            )
            uses_scale |= is_colored
            coloring = Coloring(
                plain, *((quantity, look.limits) if is_colored else (None, (0, 1)))
            )
            if layer.contents.form in ("lines", "triangles"):
                shapes[layer.name] = mesh_shape(frame, coloring, outline)
            elif layer.kind == "wall" and outline.dimensions == 3 and not is_colored:
                walls.append(frame)
            else:
                spacing = layer.contents.spacing or outline.spacing
                in_view = window if contents_of(frame).count > most else None
                shape, count = particle_shape(
                    frame, coloring, outline, spacing, look.clip, in_view, most
                )
                shapes[layer.name] = shape
                drawn, present = drawn + shape.mesh.n_points, present + count
        shapes.update(self._walls.of(walls, outline))

        pixels = self._canvas.draw(
            shapes,
            camera,
            reach=2
            * float(np.linalg.norm(outline.extent) + np.linalg.norm(camera.focus)),
            plane=clip_plane(outline, look.clip) if look.clip else None,
            sharpness=look.sharpness,
            is_flat=outline.dimensions == 2,
        )
        remark = (
            f"thinned to {drawn:,} of {present:,} particles" if drawn < present else ""
        )
        scale: str | dict[str, str] = legend
        if quantity and uses_scale:
            is_length = quantity.component is None and run.fields[quantity.field] > 1
            name = f"|{look.color}|" if is_length else look.color
            scale = with_unit(name, quantity.field, outline.dimensions)
        return Picture(captioned(pixels, outline, camera, look, scale, remark), remark)


def _plain_colors(run: RunFolder) -> dict[str, str]:
    """By layer. The wall with the most particles is the palest."""
    walls, others = itertools.cycle(_WALL_COLORS), itertools.cycle(_OTHER_COLORS)
    layers = sorted(
        run.layers,
        key=lambda layer: (layer.contents.form != "particles", -layer.contents.count),
    )
    return {
        layer.name: _COLORS_OF_KINDS.get(layer.kind)
        or next(walls if layer.kind == "wall" else others)
        for layer in layers
    }
