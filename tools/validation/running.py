"""Runs the command on the cases, several at once if asked."""

import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from model import Case, Run


def run_all(
    command: Sequence[str | Path],
    scenes: Path,
    runs: Sequence[tuple[Case, Run]],
    jobs: int,
) -> bool:
    """Whether all ran to their end. `command` is `sphagnum run` with its options."""

    def run_one(case: Case, run: Run) -> bool:
        # A refused scene writes nothing, and must not pass on its earlier output.
        (run.folder / "run.json").unlink(missing_ok=True)
        parameters = {**case.parameters, **case.spaced(run.spacing)}
        settings = [f"--set={name}={value!r}" for name, value in parameters.items()]
        began = time.monotonic()
        result = subprocess.run(
            [
                *command,
                scenes / case.scene,
                "--out",
                run.folder,
                "--overwrite",
                *settings,
            ],
            capture_output=True,
            text=True,
        )
        status = f"status {result.returncode}\n{result.stderr}"
        status = status if result.returncode else "done"
        seconds = time.monotonic() - began
        print(f"{case.name} at {run.spacing:g}, {seconds:.0f} s: {status}", flush=True)
        return result.returncode == 0

    pool = ThreadPoolExecutor(jobs)
    try:
        return all(list(pool.map(lambda pair: run_one(*pair), runs)))
    finally:
        pool.shutdown(cancel_futures=True)
