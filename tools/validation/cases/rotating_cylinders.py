"""Flow between two cylinders, against Couette's solution."""

import math

from model import Case, Figure, Panel, Run, percent_error
from series import Curve, rms

POINTS = 19
VISCOSITY = 0.05


def compare(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    radii = [given["inner"] + 0.025 * (k + 1) for k in range(POINTS)]
    columns = (run.curve("profile", f"velocity_y_{k}") for k in range(POINTS))
    profile = Curve(radii, [one.between(3, 5).mean() for one in columns])
    exact = Curve.of(lambda r: given["A"] * r + given["B"] / r, radii)
    error = rms(profile.differences(exact)) / (given["spin"] * given["inner"])
    torque = run.curve("load", "torque").between(3, 5).mean()
    return [
        Figure("Velocity, rms", 100 * error, "%", limit=2, order=1),
        percent_error("Torque", torque, 4 * math.pi * VISCOSITY * given["B"]),
        Panel("Across the gap", "r (m)", "m/s", profile, {"Theory": exact}),
    ]


CASES = [
    Case(
        "rotating_cylinders",
        "validation/rotating_cylinders.yaml",
        (0.05, 0.025, 0.0125),
        compare,
        summary={"Velocity": "Velocity*"},
        summary_at=0.025,
    )
]
