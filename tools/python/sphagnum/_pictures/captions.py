"""Puts the time, the colour scale and the lengths around a drawn frame."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from PIL import Image

from .._arrays import Array
from .._runs.charts import chart_style
from .camera import Camera
from .look import MARGINS, Look
from .shapes import colormap_for
from .survey import Outline

_DOTS_PER_INCH = 110
_INK = "#52606d"


def captioned(
    pixels: Array,
    outline: Outline,
    camera: Camera,
    look: Look,
    scale: str | dict[str, str],
    remark: str,
) -> Image.Image:
    """`scale` is the colour bar's label, or else each group's colour."""
    width, height = look.size
    left, top, right, bottom = MARGINS[outline.dimensions]
    with chart_style():
        figure = Figure(
            np.divide(look.size, _DOTS_PER_INCH) + 1e-6,
            dpi=_DOTS_PER_INCH * look.sharpness,
        )
        figure.patch.set_alpha(0)

        def add_axes(x: float, y: float, across: float, upright: float) -> Axes:
            box = (x / width, y / height, across / width, upright / height)
            return figure.add_axes(box, facecolor="none")

        ax = add_axes(left, bottom, *camera.size)
        if outline.dimensions == 2:
            _add_coordinates(ax, outline, camera)
        else:
            _add_compass_and_ruler(ax, camera)
        line = 1 - 0.65 * top / height
        figure.text(
            left / width, line, f"t = {look.time:.6g} s", size=11, weight="bold"
        )
        figure.text(1 - right / width, line, remark, ha="right", color="#b44d12")
        if isinstance(scale, str):
            length = min(camera.size[1], 340)
            bar = add_axes(
                width - right + 14, bottom + (camera.size[1] - length) / 2, 13, length
            )
            colors = ScalarMappable(Normalize(*look.limits), colormap_for(look.limits))
            figure.colorbar(
                colors, cax=bar, label=scale, extend="both"
            ).outline.set_visible(False)
            bar.ticklabel_format(axis="y", scilimits=(-3, 5))
        elif scale:
            swatches = [Patch(color=color) for color in scale.values()]
            figure.legend(swatches, list(scale), loc="center right")
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    captions = Image.fromarray(np.asarray(canvas.buffer_rgba()))
    picture = Image.new("RGB", captions.size, "white")
    corner = round(left * look.sharpness), round(top * look.sharpness)
    picture.paste(Image.fromarray(pixels), corner)
    picture.paste(captions, mask=captions)
    return picture


def _add_coordinates(ax: Axes, outline: Outline, camera: Camera) -> None:
    middle = (outline.center + camera.focus)[:2]
    low: Array = middle - camera.half_extent
    high: Array = middle + camera.half_extent
    ax.set(
        xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="x (m)", ylabel="y (m)"
    )
    # Map coordinates would not fit into the margin.
    ax.ticklabel_format(axis="y", useOffset=True, scilimits=(-3, 5))


def _add_compass_and_ruler(ax: Axes, camera: Camera) -> None:
    width, height = camera.size
    ax.set(xlim=(0, width), ylim=(0, height))
    ax.set_axis_off()
    hub = np.array([40, 40])
    for name, direction in zip("xyz", camera.axes[:2].T):
        ax.plot(*np.transpose([hub, hub + 26 * direction]), color=_INK)
        ax.text(*(hub + 35 * direction), name, ha="center", va="center", color=_INK)
    round_numbers = MaxNLocator(8, steps=[1, 2, 5, 10])
    length = round_numbers.tick_values(0, width / camera.pixels_per_metre)[1]
    ends = 100 + np.array([0, length * camera.pixels_per_metre])
    ax.plot(ends, [12, 12], color=_INK, marker="|")
    ax.text(ends.mean(), 18, f"{length:g} m", ha="center", color=_INK)
