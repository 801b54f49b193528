"""Uniform flow on a rough slope, against the logarithmic law."""

import math

from model import Case, Figure, Panel, Run, percent_error
from series import Curve

KARMAN = 0.41


def compare(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    depth, slope, roughness = given["depth"], given["slope"], given["roughness"]

    def speed_at(height: float, whole_depth: float) -> float:
        friction_velocity = math.sqrt(9.81 * slope * whole_depth)
        return friction_velocity / KARMAN * math.log(30 * height / roughness)

    history = run.curve("section", "discharge")
    discharge = history.between(0.8 * history.x[-1], history.x[-1]).mean()
    # The depth at which the law carries this discharge. Its mean speed is that at depth / e.
    normal_depth = depth
    for _ in range(30):
        carried = normal_depth * speed_at(normal_depth / math.e, normal_depth)
        normal_depth *= math.sqrt(discharge / carried)
    profile = run.table("profile")
    heights = [depth * (k + 0.5) / 10 for k in range(10)]
    speeds = Curve(heights, [profile[f"velocity_x_{k}"][-1] for k in range(10)])
    law = Curve.of(lambda height: speed_at(height, depth), heights)
    return [
        percent_error("Depth", depth, normal_depth, limit=10),
        Panel("Discharge", "t (s)", "m²/s", history),
        Panel("Profile", "Height (m)", "m/s", speeds, lines={"Logarithmic law": law}),
    ]


CASES = [
    Case(
        name,
        "validation/rough_slope.yaml",
        (0.03, 0.015),
        compare,
        {"roughness": roughness, "duration": duration},
    )
    for name, roughness, duration in (
        ("sandy_slope", 0.002, 200),
        ("stony_slope", 0.03, 120),
    )
]
