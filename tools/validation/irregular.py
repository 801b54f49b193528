"""The incident sea at a row of gauges, by the package's own measures. They need SciPy."""

import importlib.util
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from model import Run

SOURCE = Path(__file__).resolve().parents[1] / "python/sphagnum/waves.py"


@cache
def waves() -> Any:
    """The module sphagnum.waves, which needs nothing of the package to be built."""
    specification = importlib.util.spec_from_file_location("waves", SOURCE)
    assert specification and specification.loader
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def separated(run: Run, positions: Sequence[float], depth: float, start: float) -> Any:
    """The two trains in the table `gauges`, from the time `start` on."""
    table = run.table("gauges")
    first = sum(time < start for time in table["time"])
    records = [table[f"height_{k}"][first:] for k in range(len(positions))]
    return waves().separate(table["time"][first:], records, positions, depth)
