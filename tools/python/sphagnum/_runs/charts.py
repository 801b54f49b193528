"""The look of the plots in reports and studies."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .panels import MOST_LEGEND_ENTRIES, Panel

_STYLE: Any = {
    # Names are the user's own, and a dollar sign in one starts no formula.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.edgecolor": "#9aa5b1",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-4, 7),
    "axes.formatter.useoffset": False,
    "axes.labelcolor": "#52606d",
    "axes.xmargin": 0.02,
    "grid.color": "#e4e7eb",
    "legend.fontsize": 8,
    "legend.edgecolor": "none",
    "lines.linewidth": 1.2,
    "text.color": "#1f2933",
    "xtick.color": "#52606d",
    "ytick.color": "#52606d",
}


@contextmanager
def chart_style() -> Iterator[None]:
    """Figures are made and saved within it."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # Such a letter shows as a box in a PNG. In an SVG, the browser draws it.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def label_axes(ax: Axes, title: str, across: str = "time (s)") -> None:
    """Call it after drawing: it also keeps the rounding of a constant mass from filling the plot."""
    ax.set(title=title, xlabel=across)
    ax.locator_params("x", nbins=7)
    low, high = ax.get_ylim()
    if title.startswith("mass") and high - low < 1e-6 * abs(high):
        ax.set_ylim(low - abs(low) / 100, high + abs(high) / 100)


def grid_of_axes(count: int) -> tuple[Figure, list[Axes]]:
    columns = min(count, 2)
    rows = -(-count // columns)
    figure = Figure(figsize=(10, 2.7 * rows + 0.2), layout="constrained")
    axes = [figure.add_subplot(rows, columns, k + 1) for k in range(count)]
    for ax in axes:
        ax.grid(True)
    return figure, axes


def chart_of(panels: Sequence[Panel]) -> Figure:
    figure, axes = grid_of_axes(len(panels))
    for ax, panel in zip(axes, panels):
        lines = [
            ax.plot(
                curve.time, curve.values, marker="." if len(curve.time) < 4 else ""
            )[0]
            for curve in panel.curves
        ]
        names = [curve.name for curve in panel.curves]
        title = panel.title
        if len(names) > MOST_LEGEND_ENTRIES:
            title += f"\n{names[0]} in purple to {names[-1]} in yellow"
            for k, line in enumerate(lines):
                line.set_color(matplotlib.colormaps["viridis"](k / (len(lines) - 1)))
        elif len(names) > 1 or not title.startswith(tuple(names)):
            ax.legend(lines, names, ncols=1 + len(names) // 5)
        label_axes(ax, title)
    return figure
