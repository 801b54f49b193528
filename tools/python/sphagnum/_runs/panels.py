"""Sorts a table's columns into panels, each of one quantity, for plotting."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from .._arrays import Array
from .folder import RunFolder, Table

# The unit in 3-D, and in 2-D, where results are per metre of span.
_UNITS = {
    name: units
    for names, units in {
        "position center bounds height travel length displacement": ("m", "m"),
        "velocity no_slip_velocity": ("m/s", "m/s"),
        "acceleration": ("m/s²", "m/s²"),
        "pressure stress stress_across von_mises": ("Pa", "Pa"),
        "density rest_density": ("kg/m³", "kg/m³"),
        "density_rate": ("kg/m³/s", "kg/m³/s"),
        "vorticity": ("1/s", "1/s"),
        "angle": ("rad", "rad"),
        "angular_velocity": ("rad/s", "rad/s"),
        "mass": ("kg", "kg/m"),
        "momentum": ("kg m/s", "kg/s"),
        "energy": ("J", "J/m"),
        "force tension": ("N", "N/m"),
        "torque": ("N m", "N m/m"),
        "power": ("W", "W/m"),
        "volume": ("m³", "m³/m"),
        "discharge": ("m³/s", "m³/s/m"),
        "count wet": ("", ""),
    }.items()
    for name in names.split()
}
_FAMILIES = {
    "bounds": re.compile(r"(min|max)_[xyz]"),
    "energy": re.compile(r"(kinetic|potential|internal)_energy"),
    "angle": re.compile(r"roll|pitch|yaw"),
    "tension": re.compile(r"anchor_tension"),
}
MOST_LEGEND_ENTRIES = 12
_MOST_BODIES = 10
_MOST_POINTS = 4000


@dataclass(frozen=True)
class Curve:
    name: str
    time: Array
    values: Array


@dataclass
class Panel:
    title: str
    curves: list[Curve] = field(default_factory=list)


def with_unit(name: str, quantity: str, dimensions: int) -> str:
    unit = _UNITS.get(quantity, ("", ""))[dimensions == 2]
    return f"{name} ({unit})" if unit else name


def quantity_of(column: str, fields: Iterable[str] = ()) -> str:
    """The longest known name that it starts with; else itself, less an axis or number."""
    for family, pattern in _FAMILIES.items():
        if pattern.fullmatch(column):
            return family
    known = [name for name in (*_UNITS, *fields) if f"{column}_".startswith(f"{name}_")]
    bare = re.sub(r"(_([xyz]{1,2}|\d+|mean|min|max))+$", "", column)
    return max(known, key=len, default=bare)


def panels_of(run: RunFolder, table: Table) -> list[Panel]:
    rows: dict[str, slice | Array] = {"": slice(None)}
    remark = ""
    if list(table)[1:2] == ["body"]:
        # The table of `poses` has a row for each body at each time.
        bodies = np.unique(table["body"])
        rows = {
            f", body {body:g}": table["body"] == body for body in bodies[:_MOST_BODIES]
        }
        if len(bodies) > _MOST_BODIES:
            remark = f", the first {_MOST_BODIES} of {len(bodies)} bodies"
    panels: dict[str, Panel] = {}
    for column in list(table)[1 if "" in rows else 2 :]:
        quantity = quantity_of(column, run.fields) if "" in rows else column
        title = (
            with_unit(quantity, quantity_of(column, run.fields), run.dimensions)
            + remark
        )
        panels.setdefault(quantity, Panel(title)).curves += [
            curve(column + ending, table["time"][chosen], table[column][chosen])
            for ending, chosen in rows.items()
        ]
    names = sorted(panels, key=is_seldom_changed)
    return [part for name in names for part in _by_component(panels[name])]


def is_seldom_changed(name: str) -> bool:
    return name in ("count", "mass", "wet")


def _by_component(panel: Panel) -> list[Panel]:
    """Parts the components of a line of probes, and map coordinates, whose motion would not show."""
    numbers = [each.values[np.isfinite(each.values)] for each in panel.curves]
    ends = np.reshape(
        [(rows.min(), rows.max()) for rows in numbers if len(rows)], (-1, 2)
    )
    is_far = len(ends) > 1 and np.ptp(ends) > 100 * np.ptp(ends, axis=1).max() > 0
    if len(panel.curves) <= MOST_LEGEND_ENTRIES and not is_far:
        return [panel]
    parts: dict[str, Panel] = {}
    for each in panel.curves:
        found = re.search(r"_([xyz]{1,2})(_|$)", each.name)
        title = f"{panel.title}, {found[1]}" if found else panel.title
        parts.setdefault(title, Panel(title)).curves.append(each)
    return list(parts.values())


def curve(name: str, time: Array, values: Array) -> Curve:
    """Of a long record it keeps the least and greatest of each stretch, so peaks stay."""
    if len(time) <= _MOST_POINTS:
        return Curve(name, time, values)
    kept = [0, len(time) - 1]
    for stretch in np.array_split(np.arange(len(time)), _MOST_POINTS // 2):
        # NaN sorts last, and so leaves its gap in the curve.
        order = np.argsort(values[stretch])
        last_number = max(np.count_nonzero(~np.isnan(values[stretch])) - 1, 0)
        kept += list(stretch[order[[0, last_number, -1]]])
    rows = np.unique(kept)
    return Curve(name, time[rows], values[rows])
