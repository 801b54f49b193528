"""What the page asks for: the run's state, a table's curves, and a picture."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._arrays import Array
from .._native import InputError
from .._pictures.look import (
    MARGINS,
    Clip,
    Look,
    checked_color,
    default_color,
    default_layers,
    is_colored,
)
from .._pictures.painter import Painter
from .._pictures.survey import limits_of, outline_of
from .._runs.folder import RunFolder
from .._runs.panels import panels_of


def state_of(run: RunFolder) -> dict[str, Any]:
    record, shown = run.record, default_layers(run)
    # A run that is started anew has the same times, but other files.
    versions = []
    for layer in run.layers:
        with run.noting_problems():
            versions.append(str(layer.frame(0).modified))
    return {
        "name": run.name,
        "status": record.status,
        "time": record.time,
        "endTime": record.end_time,
        "fractionDone": record.fraction_done,
        "steps": record.steps,
        "seconds": record.step_seconds,
        "device": record.device,
        "particles": sum(group.count for group in record.groups.values()),
        "lost": sum(group.lost for group in record.groups.values()),
        "error": record.error,
        "summary": run.summary,
        "dimensions": run.dimensions,
        "margins": MARGINS[run.dimensions],
        "direction": [Look.azimuth, Look.elevation],
        "times": run.times.tolist(),
        "version": " ".join(versions),
        "layers": [
            {
                "name": layer.name,
                "isShown": layer.name in shown,
                "isColored": is_colored(layer),
            }
            for layer in run.layers
        ],
        "colors": list(run.quantities),
        "defaultColor": default_color(run),
        "tables": [
            {"name": name, "version": str(file.modified)}
            for name, file in run.table_files.items()
        ],
        "warnings": [*(record.warnings or []), *run.problems],
    }


def curves_of(run: RunFolder, name: str) -> dict[str, Any]:
    if name not in run.table_files:
        raise InputError(f"the run has no table '{name}'")
    panels = [
        {
            "title": panel.title,
            "curves": [
                {
                    "name": curve.name,
                    "time": _listed(curve.time),
                    "values": _listed(curve.values),
                }
                for curve in panel.curves
            ],
        }
        for panel in panels_of(run, run.table(name))
    ]
    return {
        "panels": panels,
        "problems": [text for text in run.problems if f"{name}.csv" in text],
    }


def picture_of(
    painter: Painter, run: RunFolder, query: Mapping[str, str]
) -> tuple[bytes, dict[str, Any]]:
    """A JPEG, and what the page says beside it."""
    look = _look_from(run, query)
    picture = painter.paint(run, outline_of(run), look)
    file = io.BytesIO()
    picture.image.save(file, "JPEG", quality=92, subsampling=0)
    return file.getvalue(), {"remark": picture.remark, "limits": look.limits}


def _look_from(run: RunFolder, query: Mapping[str, str]) -> Look:
    def number(
        name: str, default: float, low: float = -1e300, high: float = 1e300
    ) -> float:
        value = float(query.get(name) or default)
        if not np.isfinite(value):
            raise ValueError(f"'{name}' is {value}")
        return min(max(value, low), high)

    try:
        color = checked_color(run, query.get("color"))
        shown = (
            dict(json.loads(query["layers"]))
            if "layers" in query
            else default_layers(run)
        )
        low, high = limits_of(run, color, shown)
        limits = number("low", low), number("high", high)
        if limits[0] >= limits[1]:
            raise InputError(
                f"the colour scale must rise, and not go from {limits[0]:g} to {limits[1]:g}"
            )
        clip = None
        if axis := query.get("clip"):
            clip = Clip(
                "xyz".index(axis), number("place", 0.5, 0, 1), number("above", 1) > 0
            )
        return Look(
            time=number("time", 0),
            color=color,
            limits=limits,
            shown=shown,
            size=(
                int(number("width", 1280, 300, 4096)),
                int(number("height", 720, 160, 4096)),
            ),
            azimuth=number("azimuth", Look.azimuth),
            elevation=number("elevation", Look.elevation),
            zoom=number("zoom", 1, 0.1, 1e4),
            pan=(number("right", 0, -100, 100), number("up", 0, -100, 100)),
            clip=clip,
            sharpness=number("sharpness", 1, 1, 2),
            is_draft=number("draft", 0) > 0,
        )
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        raise InputError(f"this request is not understood: {error}") from None


def _listed(values: Array) -> list[float | None]:
    """JSON has no NaN; null leaves a gap in the curve."""
    return [value if np.isfinite(value) else None for value in values.tolist()]
