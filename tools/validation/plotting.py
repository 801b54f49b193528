"""Draws a case's panels as one small picture. Only this module needs matplotlib."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL import Image
from verdict import Outcome

# From the finest spacing to the coarsest; those of Okabe and Ito suit all eyes.
COLORS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9")


def plot(outcomes: Sequence[Outcome], path: Path) -> None:
    with rc_context({"font.size": 9, "lines.linewidth": 1.1, "axes.titlesize": 9}):
        draw(outcomes, path)


def draw(outcomes: Sequence[Outcome], path: Path) -> None:
    panels = outcomes[-1].panels
    columns = 3 if len(panels) % 3 == 0 else min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    picture = Figure(figsize=(9, 0.4 + 2.5 * rows), layout="constrained")
    legend: dict[str, Artist] = {}
    for k, panel in enumerate(panels):
        axes = picture.add_subplot(rows, columns, k + 1)
        axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
        for level, outcome in enumerate(outcomes):
            curve = outcome.panels[k].computed
            color = COLORS[(len(outcomes) - 1 - level) % len(COLORS)]
            axes.plot(curve.x, curve.y, color, label=f"{outcome.run.spacing:.4g} m")
        for style, (label, curve) in zip(("-", "--", ":"), panel.lines.items()):
            axes.plot(curve.x, curve.y, "k" + style, linewidth=0.8, label=label)
        for style, (label, curve) in zip("os^xv+", panel.points.items()):
            axes.plot(curve.x, curve.y, "k" + style, ms=4, mfc="none", label=label)
        if panel.y_range:
            axes.set_ylim(panel.y_range)
        handles, labels = axes.get_legend_handles_labels()
        legend.update(zip(labels, handles))
    # Older versions of matplotlib leave no room for a legend outside the axes.
    picture.legend(
        handles=list(legend.values()),
        labels=list(legend),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=min(len(legend), 6),
        frameon=False,
    )
    full_color = io.BytesIO()
    picture.savefig(full_color, format="png", dpi=100, bbox_inches="tight")
    # A palette makes the file a third of the size.
    image = Image.open(full_color).convert("RGB")
    image.quantize(48, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
