"""A violent flow that nothing drives, whose energy may only fall."""

from itertools import accumulate

from model import Case, Figure, Panel, Run
from series import Curve

LEVEL = 0.45 * 0.6 / 1.2
WEIGHT = 9810 * 0.45 * 0.6


def compare(run: Run) -> list[Figure | Panel]:
    table = run.table("water")
    parts = [table[name] for name in table if name.endswith("_energy")]
    energy = [100 * sum(row) / sum(part[0] for part in parts) for row in zip(*parts)]
    rise = max(now - least for now, least in zip(energy, accumulate(energy, min)))
    # It still sloshes. A wave holds as much potential energy as kinetic, on average.
    lift = run.curve("water", "kinetic_energy").between(15, 20).mean() / WEIGHT
    center = run.curve("water", "center_y").between(15, 20).mean() - lift
    return [
        Figure("Greatest rise of the energy", rise, "%", limit=0.1),
        Figure("Level at rest", (2 * center - LEVEL) / run.spacing, "spacings", 0.5),
        Panel("Energy", "t (s)", "% of the first", Curve(table["time"], energy)),
    ]


CASES = [
    Case(
        "closed_box",
        "validation/closed_box.yaml",
        (0.015, 0.0075),
        compare,
        summary={"Greatest rise of the energy": "Greatest rise*"},
    )
]
