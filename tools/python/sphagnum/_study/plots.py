"""A study's figures: each measure against what varies, and the runs' tables overlaid."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._runs.charts import chart_style, grid_of_axes, label_axes
from .._runs.folder import RunFolder, Table
from .._runs.panels import (
    MOST_LEGEND_ENTRIES,
    curve,
    is_seldom_changed,
    quantity_of,
    with_unit,
)
from .convergence import Convergence
from .files import open_finished_runs
from .results import Study, values_text

_MOST_COLUMNS = 24


def write_plots(study: Study) -> None:
    folder = study.folder / "plots"
    folder.mkdir(exist_ok=True)
    for outdated in (*folder.glob("measures.png"), *folder.glob("table_*.png")):
        outdated.unlink()
    runs, _ = open_finished_runs(study)
    with chart_style():
        figures = {
            f"table_{quote(name, '')}": figure for name, figure in overlays(study, runs)
        }
        if figure := measures_figure(study):
            figures["measures"] = figure
        for name, figure in figures.items():
            figure.savefig(folder / f"{name}.png", dpi=130)


def measures_figure(study: Study) -> Figure | None:
    pairs = [(label, name) for label in study.formulas for name in study.runs[0].values]
    if not pairs:
        return None
    figure, axes = grid_of_axes(len(pairs))
    for ax, (label, name) in zip(axes, pairs):
        refined = [
            each
            for each in study.convergence
            if (each.label, each.parameter) == (label, name)
        ]
        for series in refined:
            _draw_convergence(ax, series)
        for others, runs in [] if refined else study.series(name):
            points = sorted(
                (run.values[name], run.measures[label])
                for run in runs
                if label in run.measures
            )
            ax.plot(*np.reshape(points, (-1, 2)).T, "o-", label=values_text(others))
        names = ax.get_legend_handles_labels()[1]
        title = f"{label}: {names[0]}" if len(names) == 1 else label
        label_axes(ax, title, "spacing (m)" if refined else name)
        if 1 < len(names) <= MOST_LEGEND_ENTRIES:
            ax.legend(edgecolor="#9aa5b1")
    return figure


def _draw_convergence(ax: Axes, series: Convergence) -> None:
    verdict = {
        "converges": f"order {series.order or 0:.2f}",
        "unchanged": "unchanged",
        "too few": "too few runs",
    }.get(series.verdict, "does not converge")
    name = ": ".join(filter(None, [values_text(series.others), verdict]))
    color = ax.plot(series.spacings, series.values, "o", label=name)[0].get_color()
    if series.order is None or series.extrapolated is None:
        ax.plot(series.spacings, series.values, ":", color=color)
        return
    finest, value = series.spacings[0], series.values[0]
    spacings = np.linspace(0, series.spacings[2], 100)
    fit = (
        series.extrapolated
        + (value - series.extrapolated) * (spacings / finest) ** series.order
    )
    ax.plot(spacings, fit, "--", color=color)
    ax.plot(0, series.extrapolated, "*", color=color, markersize=10)
    ax.errorbar(finest, value, series.error_band, color=color, capsize=4)


def overlays(study: Study, runs: dict[Path, RunFolder]) -> Iterator[tuple[str, Figure]]:
    """For each table a figure, with a panel for each column and a curve for each run."""
    tables = {
        values_text(row.values): runs[row.folder].tables()
        for row in study.runs
        if row.folder in runs
    }
    names = dict.fromkeys(name for each in tables.values() for name in each)
    # What the user has set up to be measured comes first.
    for table in sorted(names, key=lambda name: name == "totals"):
        versions = {name: each[table] for name, each in tables.items() if table in each}
        if figure := _overlay(versions, next(iter(runs.values()))):
            yield table, figure


def _of_first_body(table: Table) -> Table:
    chosen = table["body"] == table["body"][:1]
    return {
        name if name == "time" else f"{name}, first body": rows[chosen]
        for name, rows in table.items()
        if name != "body"
    }


def _overlay(versions: dict[str, Table], example: RunFolder) -> Figure | None:
    versions = {
        name: _of_first_body(table) if "body" in table else table
        for name, table in versions.items()
    }
    columns = list(
        dict.fromkeys(name for table in versions.values() for name in table)
    )[1:]
    columns.sort(key=is_seldom_changed)
    if not columns:
        return None
    # Of many columns, such as those of a line of probes, an even choice.
    shown = columns[:: -(-len(columns) // _MOST_COLUMNS)]
    colors = matplotlib.colormaps["viridis"](np.linspace(0.85, 0, len(versions)))
    figure, axes = grid_of_axes(len(shown))
    lines = {}
    for ax, column in zip(axes, shown):
        for (name, table), color in zip(versions.items(), colors):
            if column in table:
                drawn = curve(name, table["time"], table[column])
                (lines[name],) = ax.plot(drawn.time, drawn.values, color=color)
        title = with_unit(
            column,
            quantity_of(column.split(",")[0], example.fields),
            example.dimensions,
        )
        label_axes(ax, title)
    axes[0].legend(list(lines.values()), list(lines), ncols=1 + len(lines) // 8)
    if len(shown) < len(columns):
        figure.suptitle(f"{len(shown)} of the table's {len(columns)} columns")
    return figure
