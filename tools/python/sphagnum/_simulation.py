"""A simulation whose loop the caller owns."""

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Array, numbers, reals
from ._devices import DeviceChoice, choice_text, claim_driver
from ._messages import log_messages, reporting
from ._native import Error, InputError, Snapshot
from ._results import PathLike
from ._scene_text import SceneText, parameter_texts
from ._solids import Load, Pose, pose_from, vectors_of


def _id_array(ids: ArrayLike) -> Array:
    array = numbers(ids, "ids")
    if array.size and array.dtype.kind not in "iu":
        raise InputError(
            f"ids must be whole numbers, not {array.dtype}; "
            "for a mask, give simulation.ids(group)[mask]"
        )
    return array.astype(np.int64)


class Simulation:
    """One scene, loaded and ready to step.

    `scene` is a YAML file, or a dict of the same keys. `parameters` replace the scene's.
    Nothing is written without an `output_folder`. `resume` is a checkpoint, or True for
    the newest in that folder. Messages go to the logger "sphagnum". In a `with`
    statement, it is closed at the end.
    """

    def __init__(
        self,
        scene: PathLike | Mapping[str, Any],
        *,
        parameters: Mapping[str, float | str] | None = None,
        device: DeviceChoice = None,
        output_folder: PathLike | None = None,
        overwrite: bool = False,
        resume: PathLike | bool = False,
        accept_changes: bool = False,
    ) -> None:
        self._host = _native.Host()
        self._callbacks: list[Callable[[Simulation], object]] = []
        self._dict: SceneText | None = None
        if isinstance(scene, Mapping):
            self._dict = SceneText(scene)
            scene = SceneText.NAME
        checkpoint = "" if isinstance(resume, bool) else resume
        with self._use() as host:
            host.open(
                os.fsencode(scene),
                self._dict.text if self._dict else None,
                parameter_texts(parameters),
                choice_text(device),
                os.fsencode(output_folder or ""),
                overwrite,
                os.fsencode(checkpoint) if resume else None,
                accept_changes,
            )
            dimensions, end_time, groups = host.world()
        self.dimensions: int = dimensions
        self.end_time: float = end_time
        self.groups: tuple[str, ...] = tuple(groups)

    def close(self) -> None:
        """Frees the device's memory and the output folder. A run that has written there is
        finished first, as "interrupted" if it is not at its end."""
        with self._use() as host:
            host.close()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Time

    def start(self) -> None:
        """Evaluates the initial state and writes the first output, if not yet done."""
        with self._use() as host:
            host.start()

    def step(self) -> bool:
        """Takes one step. False instead at the scene's end, or if cancelled."""
        with self._use() as host:
            return host.step(self._after_step)

    def advance_to(self, time: float) -> bool:
        """Steps to exactly that time. False if cancelled."""
        with self._use() as host:
            return host.advance_to(time, self._after_step)

    def run(self) -> bool:
        """All steps, and the finish. False if cancelled, and then it has not finished."""
        with self._use() as host:
            return host.run(self._after_step)

    def finish(self, status: str = "done") -> None:
        """Writes the output for the end, and run.json with that status."""
        with self._use() as host:
            host.finish(status)

    def cancel(self) -> None:
        """Stops the present or next step(), advance_to() or run(), from any thread."""
        self._host.cancel()

    def on_step(self, callback: Callable[["Simulation"], object]) -> None:
        """Adds a function to call after each step. It may do anything but step."""
        if not callable(callback):
            raise InputError(f"the callback must be a function, not {callback!r}")
        self._host.hear_each_step()
        self._callbacks.append(callback)

    @property
    def time(self) -> float:
        return self._host.time()

    @property
    def steps(self) -> int:
        return self._host.steps()

    @property
    def time_step(self) -> float:
        """The longest next step that is stable. Before the start, an estimate."""
        with self._use() as host:
            return host.time_step()

    # Particles

    def count(self, group: str) -> int:
        with self._use() as host:
            return host.count(group)

    def ids(self, group: str) -> Array:
        """The particles' permanent numbers, ascending."""
        with self._use() as host:
            return np.asarray(host.ids(group)).ravel()

    def fields(self, group: str) -> list[str]:
        return self._host.fields(group)

    def read(self, group: str, field: str, *, ids: ArrayLike | None = None) -> Array:
        """A copy, with a row for each of `ids`, or else for each of ids(group)."""
        chosen = None if ids is None else _id_array(ids)
        with self._use() as host:
            is_whole, shape = host.layout(group, field)
            rows = host.read(group, field, None if chosen is None else chosen.tobytes())
        places = (-1,) if chosen is None else chosen.shape
        values = np.asarray(rows).reshape((*places, *shape))
        return values.astype(np.int64) if is_whole else values

    def write(
        self, group: str, field: str, values: ArrayLike, *, ids: ArrayLike | None = None
    ) -> None:
        """`values` has the shape that read() gives, or that of one row for all."""
        chosen = None if ids is None else _id_array(ids)
        places = (self.count(group),) if chosen is None else chosen.shape
        rows = self._rows(group, field, values, places)
        with self._use() as host:
            host.write(group, field, None if chosen is None else chosen.tobytes(), rows)

    def add_particles(
        self,
        group: str,
        positions: ArrayLike,
        values: Mapping[str, ArrayLike] | None = None,
    ) -> Array:
        """Returns the new ids. Fields that `values` lacks start as the scene says."""
        places = reals(positions, "positions", np.float64)
        if places.shape[-1:] != (self.dimensions,):
            raise InputError(
                f"positions must have the shape (n, {self.dimensions}), not {places.shape}"
            )
        rows = {
            field: self._rows(group, field, given, places.shape[:-1])
            for field, given in (values or {}).items()
        }
        with self._use() as host:
            return np.asarray(host.add_particles(group, places.tobytes(), rows)).ravel()

    def remove_particles(self, group: str, ids: ArrayLike) -> None:
        with self._use() as host:
            host.remove_particles(group, _id_array(ids).tobytes())

    # Walls and bodies

    def pose(self, solid: str) -> Pose:
        """A copy, about the solid's centre of mass."""
        with self._use() as host:
            return pose_from(host.pose(solid))

    def set_motion(self, solid: str, pose: Pose) -> None:
        """Puts it there now. A wall goes on with this motion, and a body freely."""
        with self._use() as host:
            host.set_motion(solid, vectors_of(pose))

    def force(self, solid: str) -> Load:
        with self._use() as host:
            return Load(*np.array(host.force(solid)))

    # Measurements

    def latest_row(self, table: str) -> dict[str, float]:
        """Of the table NAME.csv, by column. With no output folder it is measured now."""
        with self._use() as host:
            return dict(host.latest_row(table))

    # Parameters

    def parameter(self, stage: str, name: str) -> float | Array:
        """A stage is known by its type, or by its `name`. A matrix comes row after row."""
        with self._use() as host:
            values = host.parameter(stage, name)
        return values[0] if len(values) == 1 else np.array(values)

    def set_parameter(self, stage: str, name: str, value: ArrayLike) -> None:
        """Gives a stage's parameter this value from now on."""
        values = [float(number) for number in numbers(value, name).ravel()]
        with self._use() as host:
            host.set_parameter(stage, name, values)

    # State

    def snapshot(self) -> Snapshot:
        with self._use() as host:
            return host.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back to a snapshot of this scene, and drops the output since."""
        with self._use() as host:
            host.restore(snapshot)

    def checkpoint(self) -> None:
        """Writes a snapshot to the output folder, for `resume`."""
        with self._use() as host:
            host.checkpoint()

    def statistics(self) -> dict[str, Any]:
        """The work done so far, under the names that run.json has for it."""
        names = "rate_evaluations list_builds launches step_seconds peak_device_bytes stages"
        with self._use() as host:
            return dict(zip(names.split(), host.statistics()))

    def summary(self) -> str:
        """The counts, the memory, the disk space, the time step and the pipeline."""
        with self._use() as host:
            return host.summary()

    def _rows(
        self, group: str, field: str, values: ArrayLike, places: tuple[int, ...]
    ) -> bytes:
        row = tuple(self._host.layout(group, field)[1])
        array = reals(values, field, np.float64)
        if array.shape not in ((), row, places + row):
            raise InputError(
                f"the '{field}' of '{group}' must have the shape {places + row}, "
                f"or {row} for all alike, not {array.shape}"
            )
        return np.broadcast_to(array, places + row).tobytes()

    @contextmanager
    def _use(self) -> Iterator[_native.Host]:
        claim_driver()
        if threading.current_thread().daemon:
            _used_by_daemons.add(self)
        with reporting(self._host.take_messages, self._dict):
            yield self._host

    def _after_step(self) -> None:
        log_messages(self._host.take_messages, self._dict)
        for callback in tuple(self._callbacks):
            callback(self)


_used_by_daemons: weakref.WeakSet[Simulation] = weakref.WeakSet()


@atexit.register
def _close_at_exit() -> None:
    """A daemon thread never gets to end its simulation, which may still be writing."""
    try:
        claim_driver()
    except Error:
        # A forked process has none of those threads.
        return
    simulations = tuple(_used_by_daemons)
    _native.send_threads_out()
    for simulation in simulations:
        # One whose callback never returned is still in use.
        with suppress(Error):
            simulation.close()
