"""What tells whether a run can be trusted: its mass, its energy and its density error."""

import functools
from dataclasses import dataclass

import numpy as np

from .._arrays import Array
from .._runs.folder import Layer, RunFolder, Table
from .._runs.frames import RunFile, read_fields
from .._runs.panels import Curve, Panel, curve, with_unit

_ENERGIES = ("kinetic_energy", "potential_energy", "internal_energy")


@dataclass(frozen=True)
class Account:
    """The sums over one group in time."""

    group: str
    kind: str
    #: The file of its table, or "frames".
    source: str
    #: `time`, `mass`, and those of the energies that are known.
    sums: Table

    @property
    def energy(self) -> Array:
        return np.asarray(
            sum(self.sums[name] for name in _ENERGIES if name in self.sums)
        )


@dataclass(frozen=True)
class MassBalance:
    """Of all fluids together, since an opening counts them so."""

    groups: list[str]
    start: float
    came_in: float
    went_out: float
    end: float

    @property
    def missing(self) -> float:
        return self.start + self.came_in - self.went_out - self.end


@dataclass(frozen=True)
class DensityError:
    """As shares of the rest density, for each frame."""

    group: str
    time: Array
    greatest: Array
    #: What 99 % of the particles stay below.
    usual: Array
    #: The greatest of any step, which is known if it passed 5 %.
    in_steps: float | None


def accounts_of(run: RunFolder) -> list[Account]:
    """From a group's `totals`, which has more rows and the internal energy; else from its frames."""
    tables = run.tables()
    layers = {layer.name: layer for layer in run.layers}
    accounts = []
    for name in run.record.groups or layers:
        group, layer = run.record.groups.get(name), layers.get(name)
        kind = (group and group.kind) or (layer and layer.kind) or ""
        file = (group and group.totals) or ""
        sums = tables.get(file.removesuffix(".csv"), {})
        # In frames, a solid's particles have the mass of the fluid that they displace.
        if kind == "wall" or (kind == "body" and not sums):
            continue
        if not sums and layer and "mass" in layer.contents.fields:
            file, sums = "frames", _over_frames(run, layer)
        if "kinetic_energy" in sums and sums["mass"].any():
            accounts.append(Account(name, kind, file, sums))
    return accounts


def mass_balance(run: RunFolder, accounts: list[Account]) -> MassBalance | None:
    known = {
        account.group: account.sums for account in accounts if account.kind == "fluid"
    }
    fluids = [
        name for name, group in run.record.groups.items() if group.kind == "fluid"
    ]
    if not known or not set(fluids) <= set(known):
        return None
    openings = [
        table
        for table in run.tables().values()
        if "mass_out" in table and len(table["time"])
    ]
    # In a run that has not ended, the tables end at different times.
    end = min(table["time"][-1] for table in (*known.values(), *openings))

    def total(tables: list[Table], column: str, time: float) -> float:
        return float(
            sum(np.interp(time, table["time"], table[column]) for table in tables)
        )

    sums = list(known.values())
    start = max(table["time"][0] for table in sums)
    return MassBalance(
        list(known),
        total(sums, "mass", start),
        total(openings, "mass_in", end) - total(openings, "mass_in", start),
        total(openings, "mass_out", end) - total(openings, "mass_out", start),
        total(sums, "mass", end),
    )


def density_errors(run: RunFolder) -> list[DensityError]:
    layers = {layer.name: layer for layer in run.layers}
    errors = []
    for name, group in run.record.groups.items():
        if group.kind == "fluid":
            rows = _over_frames(run, layers[name]) if name in layers else {}
            columns = ("time", "greatest_error", "usual_error")
            time, greatest, usual = (
                rows[key] if columns[1] in rows else np.empty(0) for key in columns
            )
            errors.append(
                DensityError(name, time, greatest, usual, group.density_error)
            )
    return errors


def balance_panels(
    run: RunFolder, accounts: list[Account], errors: list[DensityError]
) -> list[Panel]:
    def change(name: str, account: Account, values: Array) -> Curve:
        return curve(name, account.sums["time"], values - values[0])

    panels = [
        Panel(
            with_unit(f"{account.group}: change of energy", "energy", run.dimensions),
            [
                *(
                    change(name.removesuffix("_energy"), account, account.sums[name])
                    for name in _ENERGIES
                    if name in account.sums
                ),
                change("sum", account, account.energy),
            ],
        )
        for account in accounts
    ]
    return panels + [
        Panel(
            f"{error.group}: density error (%)",
            [
                curve("worst particle", error.time, 100 * error.greatest),
                curve("99 % are below", error.time, 100 * error.usual),
            ],
        )
        for error in errors
        if len(error.time)
    ]


def _over_frames(run: RunFolder, layer: Layer) -> Table:
    group = run.record.groups.get(layer.name)
    rows = []
    for index, time in enumerate(layer.times):
        with run.noting_problems():
            sums = _sums_of(
                layer.frame(index), run.record.gravity, group and group.rest_density
            )
            rows.append({"time": time, **sums})
    return (
        {name: np.array([row[name] for row in rows]) for name in rows[0]}
        if rows
        else {}
    )


@functools.lru_cache(maxsize=100_000)
def _sums_of(
    file: RunFile, gravity: tuple[float, ...] | None, rest_density: float | None
) -> dict[str, float]:
    frame = read_fields(file, "mass", "velocity", "density")
    sums = {}
    if "mass" in frame and "velocity" in frame:
        mass = frame["mass"].astype(float)
        sums["mass"] = mass.sum()
        sums["kinetic_energy"] = mass @ np.square(frame["velocity"]).sum(axis=1) / 2
        if gravity is not None:
            sums["potential_energy"] = -mass @ (frame["position"] @ np.array(gravity))
    if "density" in frame and rest_density:
        error = (
            abs(frame["density"] / rest_density - 1)
            if len(frame["density"])
            else np.zeros(1)
        )
        sums["greatest_error"], sums["usual_error"] = np.percentile(error, [100, 99])
    return sums
