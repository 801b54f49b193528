"""What a module of cases/ is written with."""

import csv
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from series import Curve

Table = dict[str, list[float]]


def read_table(path: Path) -> Table:
    """A CSV file's columns of numbers, by name. Columns of words are left out."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        columns = list(zip(*(row for row in csv.reader(file) if row)))
    table = {}
    for name, *cells in columns:
        try:
            table[name] = [float(cell) for cell in cells]
        except ValueError:
            continue
    return table


@dataclass(frozen=True)
class Figure:
    """One number of the table, such as an error."""

    name: str
    value: float
    unit: str = ""
    # Its size may not be greater. Without a limit it is only reported.
    limit: float | None = None
    # Its size must be less than at the last, coarser spacing.
    falls: bool = False
    # Its order of convergence, from the coarsest spacing to the finest, is reported, and
    # may not be less.
    order: float | None = None

    def is_within_limit(self) -> bool:
        return self.limit is None or abs(self.value) <= self.limit


def percent_error(
    name: str, value: float, exact: float, limit: float | None = None
) -> Figure:
    return Figure(name, 100 * (value / exact - 1), "%", limit)


@dataclass(frozen=True)
class Panel:
    """One graph. The computed curves of all spacings are drawn over each other."""

    title: str
    x_label: str
    y_label: str
    computed: Curve
    # What it is compared with, by label: drawn as lines, and as points.
    lines: Mapping[str, Curve] = field(default_factory=dict)
    points: Mapping[str, Curve] = field(default_factory=dict)
    y_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Run:
    """The output of a case at one spacing."""

    spacing: float
    folder: Path
    data_folder: Path

    def table(self, name: str) -> Table:
        return read_table(self.folder / f"{name}.csv")

    def curve(self, name: str, column: str) -> Curve:
        """A column of a table, against time."""
        table = self.table(name)
        return Curve(table["time"], table[column])

    def data(self, file: str) -> Table:
        """One of the files that the case lists in `data`."""
        return read_table(self.data_folder / file)

    def report(self) -> Any:
        """The contents of run.json, such as its `parameters`."""
        return json.loads((self.folder / "run.json").read_text(encoding="utf-8"))

    def twin(self) -> "Run":
        """For a refined case, the run with one spacing."""
        return replace(self, folder=self.folder.with_name(f"{self.folder.name}_twin"))


@dataclass(frozen=True)
class Refinement:
    """What a case adds to its scene."""

    # The entries of `refine`.
    boxes: str
    # If it is compared with the scene without that: how many times finer that twin is.
    twin_ratio: int | None = None
    # For both.
    stages: Sequence[str] = ()


@dataclass(frozen=True)
class Case:
    name: str
    # Below scenes/.
    scene: str
    # From coarse to fine.
    spacings: Sequence[float]
    # It reads only tables. It imports SciPy when it is called, since --run-only needs none.
    compare: Callable[[Run], Sequence[Figure | Panel]]
    parameters: Mapping[str, float] = field(default_factory=dict)
    # The files of measured data that it needs.
    data: Sequence[str] = ()
    # The limits hold at this spacing and finer. Coarser runs show the convergence.
    limits_from: float = float("inf")
    # The parameters that give the scene a spacing.
    spaced: Callable[[float], Mapping[str, float]] = lambda spacing: {"dp": spacing}
    # The rows of the summary: a label, and a pattern for the figures whose worst it shows.
    summary: Mapping[str, str] = field(default_factory=dict)
    # The spacing of those rows. Default: the coarsest at which the limits hold.
    summary_at: float | None = None
    refinement: Refinement | None = None

    def summary_spacing(self) -> float:
        judged = (spacing for spacing in self.spacings if spacing <= self.limits_from)
        return self.summary_at or max(judged)
