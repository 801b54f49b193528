"""Writes line_by_moordyn.csv: MoorDyn's answer to scenes/validation/driven_line.yaml.

It needs the package `moordyn`. The table in the repository is from its version 2.7.2.
"""

import math
import shutil
import tempfile
from pathlib import Path

import moordyn

HERE = Path(__file__).resolve().parent
LINES = HERE.parents[1] / "scenes/validation/driven_line.txt"
SURGE, HEAVE, PERIOD = 2, 1, 8
STEP, STEPS_IN_ROW = 0.002, 50


def fairlead(time: float) -> list[float]:
    share = min(time / PERIOD, 1)
    ramp = share * share * (3 - 2 * share)
    angle = 2 * math.pi * time / PERIOD
    return [SURGE * ramp * math.sin(angle), 0, HEAVE * ramp * math.cos(angle) - 5]


def main() -> None:
    # MoorDyn writes its own output beside its input.
    with tempfile.TemporaryDirectory() as folder:
        system = moordyn.Create(shutil.copy(LINES, folder))
        moordyn.Init(system, fairlead(0), [0, 0, 0])
        rows = ["time,tension"]
        for step in range(round(5 * PERIOD / STEP)):
            start, end = fairlead(step * STEP), fairlead((step + 1) * STEP)
            velocity = [(last - first) / STEP for first, last in zip(start, end)]
            force = moordyn.Step(system, start, velocity, step * STEP, STEP)
            if step == 0 or (step + 1) % STEPS_IN_ROW == 0:
                rows.append(f"{(step + 1) * STEP:.3f},{math.hypot(*force):.0f}")
        moordyn.Close(system)
    (HERE / "line_by_moordyn.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
