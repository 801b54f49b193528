"""Soils that collapse, stand and slide."""

import math

from model import Case, Figure, Panel, Run
from series import Curve, rms

SURFACE = "granular_bui_2008_surface.csv"


def compare_column(run: Run) -> list[Figure | Panel]:
    data, table = run.data(SURFACE), run.table("surface")
    measured = Curve([*data["x_m"], 0.5], [*data["y_m"], 0])
    places = [0.01 + 0.02 * k for k in range(25)]
    heights = [run.curve("surface", f"height_{k}").at(1) for k in range(len(places))]
    computed = Curve(places, heights)
    error = rms(measured.differences(computed.between(0.01, 0.45)))
    moved = run.table("stillness")["farthest"][-1] / run.spacing
    return [
        Figure("Surface at 1 s, rms", 1e3 * error, "mm", 5),
        Figure("Farthest move in the next 5 s", moved, "spacings", 0.1),
        Figure("Height at the wall", 1e3 * table["height_0"][-1], "mm"),
        Panel("Surface", "x (m)", "y (m)", computed, points={"Bui et al.": measured}),
    ]


def compare_standing(run: Run) -> list[Figure | Panel]:
    moved = run.curve("totals", "displacement_max").map(lambda d: d / run.spacing)
    return [
        Figure("Farthest move in 10 s", max(moved.y), "spacings", 0.1),
        Panel("Farthest move", "t (s)", "spacings", moved),
    ]


def compare_sliding(run: Run) -> list[Figure | Panel]:
    speed = run.curve("totals", "velocity_x_mean")
    incline = math.radians(run.report()["parameters"]["incline"])
    end = speed.x[-1]
    acceleration = (speed.y[-1] - speed.at(end / 2)) / (end / 2)
    # That which a block would need on this incline for the same acceleration.
    friction = math.atan(math.tan(incline) - acceleration / (9.81 * math.cos(incline)))
    return [
        Figure("Friction while sliding, from 20°", math.degrees(friction) - 20, "°", 2),
        Panel("Mean speed", "t (s)", "m/s", speed),
    ]


SLOPE = "validation/long_slope.yaml"
CASES = [
    Case(
        "granular_column",
        "validation/granular_column.yaml",
        (0.004, 0.002),
        compare_column,
        data=[SURFACE],
    ),
    Case("standing_slope", SLOPE, (0.1, 0.05), compare_standing),
    Case(
        "sliding_slope",
        SLOPE,
        (0.1, 0.05),
        compare_sliding,
        {"incline": 23, "duration": 3},
    ),
]
