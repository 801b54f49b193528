"""Where the page's run comes from: a folder, or a scene that has not run."""

import multiprocessing
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from .._installed import COMMAND
from .._native import InputError
from .._runs.folder import RunFolder


class Source(Protocol):
    def read(self) -> RunFolder:
        """As it is now. Raises an InputError if there is nothing to show."""


class FolderSource:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self) -> RunFolder:
        run = RunFolder(self._folder)
        run.refuse_if_unreadable()
        return run


class SceneSource:
    """Writes the first frame with `check`, and again whenever the scene is saved."""

    def __init__(
        self, scene: Path, parameters: dict[str, str], device: str | None, folder: Path
    ) -> None:
        self._scene, self._parameters, self._device = scene, parameters, device
        self._folder = folder
        self._lock = threading.Lock()
        self._saved_at: int | None = None
        self._summary = self._refusal = ""

    def read(self) -> RunFolder:
        with self._lock:
            if not self._scene.is_file():
                raise InputError(f"{self._scene}: there is no such file")
            if self._saved_at != (saved_at := self._scene.stat().st_mtime_ns):
                self._saved_at = saved_at
                self._check()
            if self._refusal:
                raise InputError(self._refusal)
            run = RunFolder(self._folder)
            run.name, run.summary = self._scene.name, self._summary
            return run

    def _check(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        line = [
            COMMAND,
            "check",
            str(self._scene),
            f"--out={self._folder}",
        ]
        line += [f"--set={name}={value}" for name, value in self._parameters.items()]
        line += [f"--device={self._device}"] if self._device else []
        done = subprocess.run(line, capture_output=True, text=True, errors="replace")
        self._summary = _summary_of(done)
        self._refusal = (
            (done.stderr.strip() or "'check' failed") if done.returncode else ""
        )
        if self._refusal or any(self._folder.glob("*.pvd")):
            return
        from .first_frame import write_first_frame

        # In a process of its own: the drivers of OpenCL and OpenGL may each bring an LLVM.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            arguments = self._scene, self._parameters, self._device, self._folder
            pool.submit(write_first_frame, *arguments).result()
        self._summary = (
            f"A run would write no frames; add the stage 'vtk'.\n\n{self._summary}"
        )


def _summary_of(check: subprocess.CompletedProcess[str]) -> str:
    """What it has printed, with the costs and the notices in front of the long pipeline."""
    lines = check.stdout.splitlines()
    costs = [
        line
        for line in lines
        if line.startswith(("Run time", "Memory", "Disk", "Time step"))
    ]
    notices = re.findall(
        r"^[\d:]+ info (?!the first frame)(.*)", check.stderr, re.MULTILINE
    )
    parts = costs, notices, [line for line in lines if line not in costs]
    return "\n\n".join("\n".join(part) for part in parts if part)


@contextmanager
def source_for(
    place: Path, parameters: dict[str, str], device: str | None
) -> Iterator[Source]:
    """Raises at once if there is nothing to show."""
    is_scene = place.suffix.lower() in (".yaml", ".yml") and not place.is_dir()
    if (parameters or device) and not is_scene:
        raise InputError(
            f"{place}: --set and --device are for a scene, and this is not one"
        )
    with tempfile.TemporaryDirectory(prefix="sphagnum-view-") as scratch:
        source = (
            SceneSource(place, parameters, device, Path(scratch) / "start")
            if is_scene
            else FolderSource(place)
        )
        source.read()
        yield source
