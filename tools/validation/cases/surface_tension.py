"""Drops that rest, swing and wet a wall, against closed forms."""

import math
from collections.abc import Mapping, Sequence

from model import Case, Figure, Panel, Run, percent_error


def laplace_case(name: str, dimensions: int, spacings: Sequence[float]) -> Case:
    is_free = name.startswith("free_")

    def compare(run: Run) -> list[Figure | Panel]:
        given = run.report()["parameters"]
        end = given["duration"]

        def pressure(group: str) -> float:
            return run.curve(group, "pressure_mean").between(end / 2, end).mean()

        jump = pressure("drop") - (0 if is_free else pressure("outer"))
        stray = max(run.curve("fastest", "speed").between(end / 2, end).y)
        drop = run.table("drop")
        drift = math.hypot(*(drop[f"center_{a}"][-1] for a in "xyz"[:dimensions]))
        return [
            percent_error("Pressure", jump, (dimensions - 1) / given["size"], 3),
            Figure("Stray speed", stray, "m/s"),
            Figure("Drift", drift / run.spacing, "spacings"),
        ]

    given = {"half_box": 0.3} if name == "drop_3d" else {}
    scene = f"validation/{name}.yaml"
    return Case(f"laplace_{name}", scene, spacings, compare, given)


def swinging_case(name: str, dimensions: int, spacings: Sequence[float]) -> Case:
    outer = 0 if name.startswith("free_") else 0.001
    # Rayleigh's and Lamb's, for a density and a tension of 1.
    squared = 6 / (1 + outer) if dimensions == 2 else 24 / (3 + 2 * outer)
    frequency = math.sqrt(squared / 0.1**3)

    def compare(run: Run) -> list[Figure | Panel]:
        elongation = run.curve("stretch", "elongation")
        falls = elongation.map(lambda value: -value).rises_through(0)
        period = (falls[-1] - falls[0]) / (len(falls) - 1)
        return [
            percent_error("Period", period, 2 * math.pi / frequency, 3),
            Panel("Elongation", "t (s)", "", elongation),
        ]

    # The radius swings by 5 %.
    given = {"size": 0.1, "kinematic": 0, "rate": 0.05 * frequency, "duration": 0.25}
    if outer:
        given |= {"outer_density": outer, "half_box": 0.15}
    scene = f"validation/{name}.yaml"
    return Case(f"swinging_{name}", scene, spacings, compare, given)


def angle_of_cap(height_of_center: float, area: float) -> float:
    """In degrees, of the circular segment that has this area and this centre."""
    from scipy.optimize import brentq

    def surplus(angle: float) -> float:
        share = angle - math.sin(angle) * math.cos(angle)
        radius = math.sqrt(area / share)
        center = radius * (2 * math.sin(angle) ** 3 / (3 * share) - math.cos(angle))
        return center - height_of_center

    return math.degrees(brentq(surplus, 0.01, math.pi))


def compare_wetting(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    drop = run.table("drop")
    centers = list(zip(drop["center_x"], drop["center_y"]))
    cosine, sine = given["c"], given["s"]
    angles = [angle_of_cap(cosine * y - sine * x, drop["mass"][0]) for x, y in centers]
    slide = cosine * centers[-1][0] + sine * centers[-1][1]
    return [
        Figure(f"Angle, for {given['angle']:g}°", angles[-1] - given["angle"], "°", 5),
        Figure("Slide", slide / run.spacing, "spacings"),
        Figure("Stray speed", run.table("fastest")["speed"][-1], "m/s"),
    ]


def wetting_case(name: str, scene: str, given: Mapping[str, float]) -> Case:
    return Case(name, f"validation/{scene}.yaml", (0.04, 0.02), compare_wetting, given)


CASES = [
    laplace_case("drop_2d", 2, (0.02, 0.01)),
    laplace_case("free_drop_2d", 2, (0.02, 0.01)),
    laplace_case("drop_3d", 3, (0.02, 0.01)),
    laplace_case("free_drop_3d", 3, (0.02, 0.01)),
    swinging_case("drop_2d", 2, (0.005, 0.0025)),
    swinging_case("free_drop_2d", 2, (0.005, 0.0025)),
    swinging_case("drop_3d", 3, (0.005, 0.004)),
    swinging_case("free_drop_3d", 3, (0.005, 0.004)),
    *(
        wetting_case(f"wetting_{kind}_{angle}", scene, {"angle": angle, "slant": slant})
        for kind, scene, slant in (
            ("level", "sessile_drop", 0),
            ("slanted", "sessile_drop", 20),
            ("free", "free_sessile_drop", 20),
        )
        for angle in (45, 90, 135)
    ),
]
