"""Waves over a submerged bar, against the measurements of Dingemans (1994)."""

import math

from model import Case, Figure, Panel, Run
from series import Curve

MEASURED = "wave_bar_dingemans_1994.csv"
GAUGES = 6
END = 69.9


def harmonics(record: Curve, period: float, order: int) -> float:
    """The amplitude over the last seven periods."""
    late = record.between(END - 7 * period, END)
    return abs(late.phasor(2 * math.pi * order / period))


def compare(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    table = run.data(MEASURED)
    measured = [Curve(table["t_s"], table[f"eta{k + 1}_m"]) for k in range(GAUGES)]
    computed = [run.curve("gauges", f"height_{k}") for k in range(GAUGES)]
    results: list[Figure | Panel] = []
    for order, name in enumerate(("First", "Second", "Third"), start=1):
        ours, theirs = (
            Curve(
                range(1, GAUGES + 1),
                [1000 * harmonics(one, given["period"], order) for one in records],
            )
            for records in (computed, measured)
        )
        # Of the incident amplitude, which the source gives as 20 mm.
        worst = 100 * max(ours.differences(theirs), key=abs) / 20
        results += [
            Figure(f"{name} harmonic, at worst", worst, "%", 15 if order < 3 else None),
            Panel(f"{name} harmonic", "Gauge", "mm", ours, points={"Measured": theirs}),
        ]
    return results


CASES = [
    Case(
        "wave_bar",
        "validation/wave_bar.yaml",
        (0.02, 0.01),
        compare,
        data=(MEASURED,),
        limits_from=0.01,
        summary={"First two harmonics": "[FS]* harmonic*"},
        summary_at=0.02,
    )
]
