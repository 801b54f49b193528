"""Quick plots. Each returns its matplotlib axes, to go on with."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import Array
from ._native import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _new_axes(projection: str | None = None) -> "Axes":
    # Importing this takes a second, which only those who plot should pay.
    from matplotlib import pyplot

    return pyplot.figure(layout="constrained").add_subplot(projection=projection)


def _named(arrays: Mapping[str, Array], name: str) -> Array:
    if name not in arrays:
        raise InputError(f"there is no '{name}'; choose from: {', '.join(arrays)}")
    return np.asarray(arrays[name])


def plot_frame(
    frame: Mapping[str, Array],
    color: str | None = None,
    *,
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Draws a frame's points, coloured by a field or by its length.

    Points in one plane of the axes are drawn in 2-D, and others in 3-D. Further
    options go to matplotlib's scatter().
    """
    position = _named(frame, "position")
    points = position.reshape(-1, position.shape[-1])
    flat = [axis for axis, x in enumerate(points.T) if (x == x[:1]).all()]
    shown = list(range(points.shape[1]))
    if len(shown) == 3 and flat:
        shown.remove(flat[-1])
    if ax is None:
        ax = _new_axes("3d" if len(shown) == 3 else None)
    if ax.name == "3d":
        shown = list(range(points.shape[1]))
    elif len(shown) == 3:
        raise InputError("these points need axes with projection='3d'")

    label = color
    if color is not None:
        values = _named(frame, color)
        if values.ndim == position.ndim:
            values, label = np.linalg.norm(values, axis=-1), f"|{color}|"
        options["c"] = values.ravel()
    area = np.clip(20_000 / max(len(points), 1), 1, 30)
    dots = ax.scatter(*points.T[shown], **{"s": area, "linewidths": 0, **options})
    if label is not None:
        ax.figure.colorbar(dots, ax=ax, label=label)
    ax.set(**{f"{side}label": f"{'xyz'[axis]} (m)" for side, axis in zip("xyz", shown)})
    ax.set_aspect("equal")
    if (time := getattr(frame, "time", None)) is not None:
        ax.set_title(f"t = {time:g} s")
    return ax


def plot_table(
    table: Mapping[str, Array], *columns: str, ax: "Axes | None" = None, **options: Any
) -> "Axes":
    """Draws columns against time; by default all. Further options go to plot()."""
    time = _named(table, "time")
    names = columns or [name for name in table if name != "time"]
    curves = {name: _named(table, name) for name in names}
    if ax is None:
        ax = _new_axes()
    for name, values in curves.items():
        ax.plot(time, values, **{"label": name, **options})
    ax.set_xlabel("time (s)")
    if len(curves) == 1:
        ax.set_ylabel(names[0])
    ax.legend()
    return ax
