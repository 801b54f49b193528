"""two_fluids.py COMMAND DP STEPS [ROUNDS]: what a particle costs in a scene with air.

A block collapses in a 3-D tank. It is water alone, or water under as much air.
"""

import statistics
import sys

from feature_costs import step_seconds

SCENE = """
parameters: {{dp: 0.01}}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: 1
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0, 0], max: [0.8, 0.6, {depth}]}}]}}
  {air}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0, 0], max: [1.2, 0.6, 0.8]}}]}}
stages: [flow: {{speed: 3}}]
"""
AIR = "air: {kind: fluid, density: 1.2, fill: [box: {min: [0, 0, 0], max: [1.2, 0.6, 0.4]}]}"


def main(program: str, spacing: str, steps: str, rounds: str = "3") -> None:
    command = [program, "run", "--quiet", f"--set=dp={spacing}", f"--steps={steps}"]
    # Both have the same number of particles.
    alone, with_air = SCENE.format(depth=0.6, air=""), SCENE.format(depth=0.3, air=AIR)
    pairs = [
        (step_seconds(command, alone), step_seconds(command, with_air))
        for _ in range(int(rounds))
    ]
    ratio = statistics.median(second / first for first, second in pairs)
    print(f"{pairs[-1][0]:.3g} s alone, {pairs[-1][1]:.3g} s with air: {ratio:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
