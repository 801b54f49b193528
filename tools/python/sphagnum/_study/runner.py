"""Runs a study's cases as processes of the command, as many at a time as the device bears."""

import ctypes
import functools
import logging
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tqdm import tqdm

from .._devices import DeviceChoice, choice_text
from .._estimates import estimate_scene
from .._installed import COMMAND
from .._native import Error, InputError
from .._runs.folder import RECORD_NAME, RunFolder
from .._runs.record import Record, read_record
from .plan import Case
from .room import Room

_PR_SET_PDEATHSIG = 1
_BAD_INPUT = 2
_LOGGED_LINE = re.compile(r"^\d\d:\d\d:\d\d (warning|info) .*\n?", re.MULTILINE)


@dataclass(frozen=True)
class _Cost:
    #: Of the device, from 0 to 1.
    share: float
    #: Particles times steps, for the progress bar.
    work: float
    #: Why the scene cannot be loaded with these values, or empty.
    refusal: str = ""


@dataclass(frozen=True)
class _Job:
    case: Case
    process: subprocess.Popen[bytes]
    messages: IO[bytes]
    is_resuming: bool
    #: When it began, by the clock of files.
    began: float


class Runner:
    def __init__(
        self,
        scene: Path,
        cases: list[Case],
        fixed: dict[str, str],
        device: DeviceChoice,
        jobs: int | None,
        overwrite: bool,
    ) -> None:
        """Loads each case. It raises if none can be, since the fault is then the scene's."""
        self._scene, self._fixed, self._device = scene, fixed, device
        self._overwrite = overwrite
        self._room = Room(device, jobs)
        self._costs = {case: self._cost_of(case) for case in cases}
        if all(cost.refusal for cost in self._costs.values()):
            raise InputError(self._costs[cases[0]].refusal)

    def _cost_of(self, case: Case) -> _Cost:
        try:
            with _without_notices():
                estimate = estimate_scene(
                    self._scene,
                    parameters=self._fixed | case.values,
                    device=self._device,
                    trial=False,
                )
        except (InputError, Error) as error:
            return _Cost(0, 0, str(error))
        particles = sum(estimate.particles.values())
        share = self._room.share_of(particles, estimate.memory_bytes)
        return _Cost(share, max(particles, 1) * max(estimate.steps, 1))

    def run(
        self, lock: int, shows_progress: bool, check_tables: Callable[[Path], None]
    ) -> Generator[tuple[Case, str], None, None]:
        """Yields each case as it ends, with the cause of its failure or "".

        `check_tables` is called once, with the first folder that has them. If it raises,
        or the generator is closed, the runs stop with a checkpoint.
        """
        costs = self._costs
        # The cheapest first, so that results and mistakes show early.
        waiting = sorted(costs, key=lambda case: costs[case].work)
        jobs: list[_Job] = []
        ended: list[Case] = []
        has_checked = False
        bar = tqdm(
            total=sum(cost.work for cost in costs.values()),
            bar_format="{percentage:3.0f} % |{bar:24}| {remaining} left{postfix}",
            disable=not shows_progress,
            leave=False,
        )
        try:
            while waiting or jobs:
                endings = []
                while waiting and self._has_room(waiting[0], jobs):
                    case = waiting.pop(0)
                    if costs[case].refusal:
                        endings.append((case, costs[case].refusal))
                    else:
                        jobs.append(self._start(case, lock, not self._overwrite))
                time.sleep(0.1)
                for job in [job for job in jobs if job.process.poll() is not None]:
                    jobs.remove(job)
                    cause = _cause_of(job)
                    # The checkpoint is of other physics, so the run starts anew.
                    if job.is_resuming and job.process.returncode == _BAD_INPUT:
                        _set_aside_if_unfinished(job.case.folder)
                        jobs.append(self._start(job.case, lock, False))
                    else:
                        endings.append((job.case, cause))
                records = {job.case: _fresh_record(job) for job in jobs}
                with_tables = [case for case, cause in endings if not cause]
                with_tables += [
                    case for case, record in records.items() if record.steps > 0
                ]
                if with_tables and not has_checked:
                    check_tables(with_tables[0].folder)
                    has_checked = True
                yield from endings
                ended += [case for case, _ in endings]
                done = sum(costs[case].work for case in ended) + sum(
                    costs[case].work * (record.fraction_done or 0)
                    for case, record in records.items()
                )
                if shows_progress:
                    _show(
                        bar,
                        done,
                        f"{len(ended)} of {len(costs)} runs ended, {len(jobs)} going",
                    )
        finally:
            bar.close()
            for job in jobs:
                job.process.terminate()
            for job in jobs:
                job.process.wait()
                job.messages.close()

    def _has_room(self, case: Case, jobs: list[_Job]) -> bool:
        taken = sum(self._costs[job.case].share for job in jobs)
        return not jobs or taken + self._costs[case].share <= 1 + 1e-9

    def _start(self, case: Case, lock: int, is_resuming: bool) -> _Job:
        line = [COMMAND, "run", "--quiet", f"--out={case.folder}"]
        line += [
            f"--set={name}={value}"
            for name, value in (self._fixed | case.values).items()
        ]
        line += [f"--device={choice_text(self._device)}"] * (self._device is not None)
        line += (
            [str(self._scene)]
            + ["--resume"] * is_resuming
            + ["--overwrite"] * self._overwrite
        )
        messages = tempfile.TemporaryFile()
        # In a session of its own, a run gets Ctrl-C only through the study: a second signal
        # would cost its checkpoint. If the study is killed, Linux signals the run once for each
        # of the study's threads; SIGUSR1 bears that, and is not ignored under nohup.
        stop_with_parent = functools.partial(
            ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, signal.SIGUSR1
        )
        began = time.time()
        process = subprocess.Popen(
            line,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=messages,
            pass_fds=[lock],
            start_new_session=True,
            preexec_fn=stop_with_parent,
        )
        return _Job(case, process, messages, is_resuming, began)


def _cause_of(job: _Job) -> str:
    with job.messages as messages:
        messages.seek(0)
        text = _LOGGED_LINE.sub("", messages.read().decode(errors="replace")).strip()
    status = job.process.returncode
    if status < 0 or status > 128:
        number = -status if status < 0 else status - 128
        return f"the run was ended by signal {number} ({signal.strsignal(number)})"
    return "" if status == 0 else text or f"the run ended with status {status}"


def _set_aside_if_unfinished(folder: Path) -> None:
    """A new run keeps a finished one in its own previous/, but refuses an unfinished one."""
    with suppress(InputError):
        if RunFolder(folder).record.status in ("interrupted", "failed", "killed"):
            aside = folder.parent / "previous" / folder.name
            shutil.rmtree(aside, ignore_errors=True)
            aside.parent.mkdir(exist_ok=True)
            folder.rename(aside)


def _fresh_record(job: _Job) -> Record:
    """An empty one until the job has written its own."""
    path = job.case.folder / RECORD_NAME
    try:
        return read_record(path) if path.stat().st_mtime > job.began else Record()
    except (OSError, InputError):
        return Record()


def _show(bar: "tqdm[None]", done: float, text: str) -> None:
    """On a terminal at once; in a log only when a run starts or ends, or at each tenth."""
    is_news = text != bar.postfix
    if sys.stderr.isatty() or is_news or done - bar.n > bar.total / 10:
        bar.n = done
        bar.set_postfix_str(text)


@contextmanager
def _without_notices() -> Iterator[None]:
    """The runs themselves give the warnings of their scenes."""
    logger = logging.getLogger("sphagnum")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
