"""two_fluids.py COMMAND DP STEPS [ROUNDS]: what a particle costs in a scene with air.

Fluid sloshes in a 3-D tank. It is all water, or its upper half is air.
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
  water:
    kind: fluid
    density: 1000
    fill: [box: {{min: [0, 0, 0], max: [1.2, 0.6, {depth}]}}]
    initial: &swing {{velocity: [0.5 * sin(pi * x / 1.2), 0, -0.5 * pi / 1.2 * z * cos(pi * x / 1.2)]}}
  {air}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0, 0], max: [1.2, 0.6, 0.72]}}]}}
stages: [flow: {{speed: 3}}]
"""
AIR = """air:
    kind: fluid
    density: 1.2
    fill: [box: {min: [0, 0, 0.24], max: [1.2, 0.6, 0.48]}]
    initial: *swing"""


def main(program: str, spacing: str, steps: str, rounds: str = "3") -> None:
    command = [program, "run", "--quiet", f"--set=dp={spacing}", f"--steps={steps}"]
    # Both have the same number of particles.
    alone, with_air = (
        SCENE.format(depth=0.48, air=""),
        SCENE.format(depth=0.24, air=AIR),
    )
    pairs = [
        (step_seconds(command, alone), step_seconds(command, with_air))
        for _ in range(int(rounds))
    ]
    ratio = statistics.median(second / first for first, second in pairs)
    print(
        f"{pairs[-1][0]:.3g} s alone, {pairs[-1][1]:.3g} s with air: {ratio:.2f} times"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
