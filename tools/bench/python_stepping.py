"""python_stepping.py [STEPS [ROUNDS]]: Python's time for steps, over the command's."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sphagnum

SCENE = sphagnum.examples() / "bench_dam_break_3d.yaml"


def command_seconds(steps: int, folder: str) -> float:
    options = ["--quiet", "--steps", str(steps), "--out", folder]
    subprocess.run(
        [sys.executable, "-m", "sphagnum", "run", SCENE, *options], check=True
    )
    return float(json.loads(Path(folder, "run.json").read_text())["step_seconds"])


def python_seconds(steps: int, folder: str) -> tuple[float, float]:
    """The library's own clock, and what the loop and a callback add to it."""
    simulation = sphagnum.Simulation(SCENE, output_folder=folder)
    simulation.on_step(lambda _: None)
    # These compile the kernels, which the library's clock leaves out.
    for _ in range(steps // 2):
        simulation.step()
    before, begin = simulation.statistics()["step_seconds"], time.perf_counter()
    while simulation.steps < steps:
        simulation.step()
    wall = time.perf_counter() - begin
    inside = simulation.statistics()["step_seconds"]
    simulation.finish()
    return inside, wall / (inside - before)


def main(steps: int = 100, rounds: int = 9) -> None:
    ratios, loops = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            command = command_seconds(steps, folder)
            inside, loop = python_seconds(steps, folder)
        ratios.append(inside * loop / command)
        loops.append(loop)
    for name, values in (("over the command", ratios), ("over its own steps", loops)):
        middle = statistics.median(values)
        print(f"Python {name}: {middle:.3f} ({min(values):.3f} to {max(values):.3f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
