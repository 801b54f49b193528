"""Water at rest against hydrostatics, and a floating box against Archimedes."""

import math

from model import Case, Figure, Panel, Run, percent_error
from series import Curve

WEIGHT_OF_WATER = 9810


def settled(curve: Curve, seconds: float = 2) -> float:
    return curve.between(curve.x[-1] - seconds, curve.x[-1]).mean()


def history(title: str, unit: str, curve: Curve, exact: float) -> Panel:
    line = Curve([curve.x[0], curve.x[-1]], [exact, exact])
    return Panel(title, "t (s)", unit, curve, {"Exact": line})


def compare_rest(run: Run) -> list[Figure | Panel]:
    """What holds in a tank of any shape."""
    given = run.report()["parameters"]
    depth = given["depth"]
    limit = 0.2 if run.spacing <= 0.02 and "chamfer" not in given else 2
    level = run.curve("level", "height")
    speed = run.curve("fastest", "speed").map(lambda v: v / math.sqrt(9.81 * depth))
    deep = WEIGHT_OF_WATER * (depth - 0.1)
    pressures = [
        percent_error(name, settled(run.curve("pressure", column)), exact, limit)
        for name, column, exact in (
            ("Pressure at a depth of 0.4 m", "pressure_water", deep),
            ("Pressure on the end", "pressure_end", deep),
            ("Pressure on the floor", "pressure_floor", WEIGHT_OF_WATER * depth),
        )
    ]
    return [
        *pressures,
        Figure("Level", (settled(level) - depth) / run.spacing, "spacings", limit=0.5),
        Figure("Greatest speed at the end", speed.y[-1], "√(g·depth)", limit=0.002),
        Figure("Greatest speed at any time", max(speed.y), "√(g·depth)"),
        history("Pressure", "Pa", run.curve("pressure", "pressure_water"), deep),
        Panel("Greatest speed", "t (s)", "√(g·depth)", speed),
    ]


def compare_tank(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    depth = given["depth"]
    up = "force_z" if "width" in given else "force_y"
    weight = WEIGHT_OF_WATER * given.get("width", 1)
    area = given["length"] * depth - given.get("chamfer", 0) ** 2 / 2
    thrust = run.curve("tank", "force_x")
    load = sum(settled(run.curve(group, up)) for group in ("tank", "end_wall"))
    return [
        *compare_rest(run),
        percent_error("Force on the end", settled(thrust), weight * depth**2 / 2, 2),
        percent_error("Force downwards", -load, weight * area, limit=2),
    ]


def compare_beach(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    depth = given["depth"]
    volume = (given["toe"] + 1.5 * depth) * depth * given.get("width", 1)
    load = settled(run.curve("tank", "force_z" if "width" in given else "force_y"))
    shore = settled(run.curve("shore", "height")) / math.sqrt(10)
    return [
        *compare_rest(run),
        Figure(
            "Level along the beach", (shore - depth) / run.spacing, "spacings", 0.25
        ),
        percent_error("Force downwards", -load, WEIGHT_OF_WATER * volume, limit=2),
    ]


def compare_box(run: Run) -> list[Figure | Panel]:
    center = run.curve("raft", "center_y")
    load = run.curve("load", "force_y").map(lambda force: -force)
    level = run.curve("level", "height")
    return [
        Figure("Centre", 1000 * (settled(center) - 0.522), "mm", limit=5),
        percent_error("Load on the tank", settled(load), 5121, limit=2),
        Figure("Level", 1000 * (settled(level) - 0.522), "mm"),
        history("Centre of the box", "m", center, 0.522),
        history("Load on the tank", "N/m", load, 5121),
    ]


AT_REST = {"Pressure": "Pressure*", "Speed after 10 s": "*speed at the end"}
CASES = [
    *(
        Case(
            name,
            f"validation/{name}.yaml",
            spacings,
            compare_tank,
            summary=AT_REST,
            summary_at=0.02,
        )
        for name, spacings in (
            ("still_water_2d", (0.02, 0.01)),
            ("still_water_2d_chamfered", (0.02, 0.01)),
            ("still_water_3d", (0.05, 0.02)),
            ("still_water_3d_chamfered", (0.05, 0.02)),
        )
    ),
    *(
        Case(
            name,
            f"validation/{name}.yaml",
            spacings,
            compare_beach,
            summary=AT_REST,
            summary_at=0.02,
        )
        for name, spacings in (
            ("still_water_2d_sloped", (0.02, 0.01)),
            ("still_water_3d_sloped", (0.05, 0.02)),
        )
    ),
    Case(
        "floating_box",
        "floating_box.yaml",
        (0.01, 0.005),
        compare_box,
        summary={"Centre": "Centre"},
    ),
]
