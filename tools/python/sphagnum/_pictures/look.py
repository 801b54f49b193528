"""The choices that make one picture."""

from dataclasses import dataclass, field

from .._native import InputError
from .._runs.folder import Layer, RunFolder

#: In pixels, around the area that shows the frame: left, top, right, bottom.
MARGINS = {2: (84, 38, 124, 50), 3: (10, 38, 124, 10)}


@dataclass(frozen=True)
class Clip:
    """Keeps what lies on one side of a plane across an axis."""

    axis: int
    #: From 0 to 1, across the scene.
    place: float
    keeps_above: bool


def clip_at_middle(axis: str | None) -> Clip | None:
    """It keeps the half whose cut faces the usual camera."""
    return Clip("xyz".index(axis), 0.5, axis == "y") if axis else None


@dataclass(frozen=True)
class Look:
    time: float
    #: A key of `RunFolder.quantities`, or "" to give each group one colour.
    color: str
    #: The ends of the colour scale.
    limits: tuple[float, float]
    #: For each layer that is shown, whether it is coloured by `color`.
    shown: dict[str, bool] = field(default_factory=dict)
    size: tuple[int, int] = (1280, 720)
    #: In degrees: around the vertical, from looking along +y; and above the horizontal.
    azimuth: float = 30
    elevation: float = 25
    zoom: float = 1
    #: Of the middle of the picture, right and up, in its heights at a zoom of 1.
    pan: tuple[float, float] = (0, 0)
    clip: Clip | None = None
    #: Pixels that are drawn for each of `size`, along one side.
    sharpness: float = 1
    #: Fewer particles, for speed while the camera or the time moves.
    is_draft: bool = False


def is_colored(layer: Layer) -> bool:
    """By default."""
    return layer.kind not in ("wall", "body", "mesh", "lines")


def default_layers(run: RunFolder) -> dict[str, bool]:
    """Each thing once: a grid or a surface only where no particles show the same."""
    kinds = {layer.name: layer.kind for layer in run.layers}
    has_particles = any(
        is_colored(layer) and layer.contents.form == "particles" for layer in run.layers
    )

    def is_shown(name: str, kind: str) -> bool:
        if kind == "mesh":
            return kinds.get(name.removesuffix("_surface")) not in ("wall", "elastic")
        if kind == "body":
            return run.dimensions == 2 or kinds.get(f"{name}_surface") != "mesh"
        return kind not in ("grid", "surface") or not has_particles

    return {
        layer.name: is_colored(layer)
        for layer in run.layers
        if is_shown(layer.name, layer.kind)
    }


def default_color(run: RunFolder) -> str:
    # At the start, most scenes are at rest.
    is_start = run.record.status == "checked"
    usual = ("pressure", "velocity") if is_start else ("velocity", "pressure")
    known = [
        name
        for layer in run.layers
        if is_colored(layer)
        for name in layer.contents.fields
        if name != "id"
    ]
    return next((name for name in (*usual, *known) if name in known), "")


def checked_color(run: RunFolder, color: str | None) -> str:
    if color is None:
        return default_color(run)
    if color and color not in run.quantities:
        choices = ", ".join(run.quantities)
        raise InputError(
            f"{run.path}: its frames have no '{color}'; choose from: {choices}"
        )
    return color
