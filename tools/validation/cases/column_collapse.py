"""A column of water collapses on a dry floor, against Martin and Moyce (1952)."""

import math
from statistics import fmean

from model import Case, Figure, Panel, Run
from series import Curve

MEASURED = "dambreak2d_martin_moyce_1952_a57mm.csv"
# Of the column, in metres.
WIDTH = 0.05715


def compare(run: Run) -> list[Figure | Panel]:
    totals = run.table("totals")
    front = Curve(
        [time * math.sqrt(2 * 9.81 / WIDTH) for time in totals["time"]],
        [reach / WIDTH for reach in totals["max_x"]],
    )
    table = run.data(MEASURED)
    rows = sum(time <= front.x[-1] for time in table["T"])
    measured = Curve(table["T"][:rows], table["Z"][:rows])
    errors = [100 * (front.at(t) / z - 1) for t, z in zip(measured.x, measured.y)]
    behind = max(0, -min(totals["min_x"]), -min(totals["min_y"])) / run.spacing
    return [
        Figure("Front, mean size", fmean(map(abs, errors)), "%", limit=15),
        Figure("Front, greatest lead", max(errors), "%"),
        Figure("Front, at the last point", errors[-1], "%"),
        Figure("Deepest centre in a wall", behind, "spacings", limit=1),
        Panel("Front", "t √(2g / a)", "x / a", front, points={"Measured": measured}),
    ]


CASES = [
    Case(
        "column_collapse",
        "dam_break_2d.yaml",
        (WIDTH / 30, WIDTH / 60),
        compare,
        data=(MEASURED,),
        spaced=lambda spacing: {"across": WIDTH / spacing},
        summary={"Front": "Front, mean*"},
    )
]
