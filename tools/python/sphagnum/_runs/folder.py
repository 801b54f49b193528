"""A run's folder at one moment. The run may be going on, or may have been cut off."""

import fcntl
import functools
import io
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._arrays import Array
from .._native import InputError
from .._results import parse_table, read_series, reading
from .frames import (
    Contents,
    Quantity,
    RunFile,
    contents_of,
    fingerprint_of,
    quantities_of,
    read_fields,
)
from .record import Record, read_record

RECORD_NAME = "run.json"
STUDY_NAME = "study.json"
Table = dict[str, Array]


@dataclass(frozen=True, eq=False)
class Layer:
    """One series of frames: a group, a grid, a surface, or a mooring's lines."""

    name: str
    #: A group's kind; or "grid", "surface" of a fluid, "mesh" of a solid, or "lines".
    kind: str
    times: Array
    paths: list[Path]
    folder: Path
    #: Of its first frame.
    contents: Contents

    def frame(self, index: int) -> RunFile:
        return RunFile.at(self.folder, self.paths[index])

    def frame_at(self, time: float) -> RunFile | None:
        """The latest up to then."""
        index = int(np.searchsorted(self.times, time + 1e-12 * abs(time), "right")) - 1
        return self.frame(index) if index >= 0 else None


class RunFolder:
    """What cannot be read is left out, and named in `problems`."""

    def __init__(self, path: Path) -> None:
        _refuse_other_folders(path)
        self.path = path
        self.name = path.resolve().name
        #: What `check` has printed, for a scene that has not run.
        self.summary = ""
        self.problems: list[str] = []
        self.record = Record()
        with self.noting_problems():
            file = RunFile.at(path, path / RECORD_NAME)
            self.record = read_record(file.path)
            if self.record.status == "running" and _is_abandoned(file):
                self.record = replace(self.record, status="killed")
        self.layers: list[Layer] = []
        for series in sorted(path.glob("*.pvd")):
            with self.noting_problems():
                self._add_layer(series)
        self.table_files: dict[str, RunFile] = {}
        for table in sorted(path.glob("*.csv")):
            with self.noting_problems():
                self.table_files[table.stem] = RunFile.at(path, table)

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self._note(str(error))

    def _note(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def refuse_if_unreadable(self) -> None:
        if self.record.status == "unknown" and not self.layers and not self.tables():
            causes = "".join(f"\n  {problem}" for problem in self.problems)
            raise InputError(
                f"{self.path}: nothing of the run here can be read:{causes}"
            )

    def _add_layer(self, path: Path) -> None:
        series = read_series(RunFile.at(self.path, path).path)
        for file in series.files:
            with self.noting_problems():
                contents = contents_of(RunFile.at(self.path, file))
                kind = self._kind_of(path.stem, contents, series.files)
                self.layers.append(
                    Layer(
                        path.stem,
                        kind,
                        series.times,
                        list(series.files),
                        self.path,
                        contents,
                    )
                )
                return

    def _kind_of(self, name: str, contents: Contents, files: Sequence[Path]) -> str:
        group = self.record.groups.get(name)
        if group and group.kind:
            return group.kind
        if contents.form == "grid":
            return "grid"
        if contents.form == "particles":
            if "density" not in contents.fields:
                return "points"
            # Release 0.1 did not note the kind. What has not moved is taken for a wall.
            with suppress(InputError):
                first, last = (RunFile.at(self.path, files[k]) for k in (0, -1))
                if len(files) > 1 and _fingerprint(first) == _fingerprint(last):
                    return "wall"
            return "fluid"
        if name.endswith("_surface") and name[: -len("_surface")] in self.record.groups:
            return "mesh"
        return "lines" if "tension" in contents.fields else "surface"

    @functools.cached_property
    def times(self) -> Array:
        """Those of the frames of any layer."""
        return np.array(sorted({time for layer in self.layers for time in layer.times}))

    @functools.cached_property
    def dimensions(self) -> int:
        if self.record.dimensions:
            return self.record.dimensions
        for layer in self.layers:
            with self.noting_problems():
                if _fingerprint(layer.frame(0))[2]:
                    return 3
        return 2

    @functools.cached_property
    def fields(self) -> dict[str, int]:
        layers = sorted(self.layers, key=lambda layer: layer.kind in ("wall", "body"))
        return {
            name: n for layer in layers for name, n in layer.contents.fields.items()
        }

    @functools.cached_property
    def quantities(self) -> dict[str, Quantity]:
        return quantities_of(self.fields, self.dimensions)

    def table(self, name: str) -> Table:
        table, is_cut = _read_table(self.table_files[name])
        if is_cut and self.record.status != "running":
            self._note(f"{self.table_files[name].path}: its last row is cut short")
        return table

    def tables(self) -> dict[str, Table]:
        tables = {}
        for name in self.table_files:
            with self.noting_problems():
                tables[name] = self.table(name)
        return tables


def is_study(path: Path) -> bool:
    return (path / STUDY_NAME).is_file()


def _refuse_other_folders(path: Path) -> None:
    if not path.exists():
        raise InputError(
            f"{path}: there is no such folder. A run makes out/<scene name>, or the "
            "folder that --out names, once it has loaded its scene"
        )
    if not path.is_dir():
        raise InputError(f"{path}: this is a file; name the folder of a run")
    if (path / RECORD_NAME).exists() or any(path.glob("*.pvd")):
        return
    runs = sorted(str(file.parent) for file in path.glob(f"*/{RECORD_NAME}"))
    if not runs and not is_study(path) and any(path.glob("*.csv")):
        return
    if not any(path.iterdir()):
        raise InputError(f"{path}: this folder is empty; name the folder of a run")
    what = "holds a study" if is_study(path) else "holds no run.json, frames or tables"
    choice = "".join(f"\n  {run}" for run in runs)
    remedy = (
        f"name one of the runs in it:{choice}" if runs else "name the folder of a run"
    )
    raise InputError(f"{path}: this folder {what}; {remedy}")


def _is_abandoned(record: RunFile) -> bool:
    """A run renews its record every second or step, and holds a lock on its listing."""
    if time.time() - record.modified / 1e9 < 3:
        return False
    try:
        with (record.folder / ".sphagnum-files").open("rb") as listing:
            fcntl.flock(listing, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return True


@functools.lru_cache(maxsize=256)
def _fingerprint(frame: RunFile) -> tuple[int, ...]:
    return fingerprint_of(read_fields(frame)["position"])


@functools.lru_cache(maxsize=64)
def _read_table(file: RunFile) -> tuple[Table, bool]:
    """Its whole rows, and whether a part of another follows."""
    with reading(file.path, "table"):
        rows, end, rest = file.path.read_text(encoding="utf-8-sig").rpartition("\n")
    return parse_table(io.StringIO(rows + end), file.path), bool(rest)
