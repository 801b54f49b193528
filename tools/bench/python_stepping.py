"""python_stepping.py [STEPS [ROUNDS]]: Python's CPU time for steps, over the command's."""

import os
import statistics
import subprocess
import sys
import tempfile

import sphagnum

SCENE = str(sphagnum.examples() / "bench_dam_break_3d.yaml")
COMMAND = ["-m", "sphagnum", "run", SCENE, "--quiet", "--out", "command", "--steps"]
# The dearest way to step: one call each, with a callback.
LOOP = f"""
import sys, sphagnum
simulation = sphagnum.Simulation({SCENE!r}, output_folder="python")
simulation.on_step(lambda _: None)
for _ in range(int(sys.argv[1])):
    simulation.step()
simulation.finish()
"""


def seconds(arguments: list[str], steps: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        before = os.times()
        subprocess.run([sys.executable, *arguments, str(steps)], cwd=folder, check=True)
        return sum(os.times()[2:4]) - sum(before[2:4])


def stepping_seconds(arguments: list[str], steps: int) -> float:
    return seconds(arguments, steps + 1) - seconds(arguments, 1)


def main(steps: int = 200, rounds: int = 7) -> None:
    # Fills the driver's cache of kernels.
    seconds(COMMAND, 30)
    ratios = [
        stepping_seconds(["-c", LOOP], steps) / stepping_seconds(COMMAND, steps)
        for _ in range(rounds)
    ]
    print(f"{statistics.median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
