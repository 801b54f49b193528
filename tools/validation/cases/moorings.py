"""Mooring lines against the exact catenary, and against MoorDyn."""

from pathlib import Path

from model import Case, Figure, Panel, Run, percent_error, read_table
from series import Curve, rms

EXACT = "catenary_exact.csv"
# line_by_moordyn.py has written it.
BY_MOORDYN = Path(__file__).resolve().parents[1] / "line_by_moordyn.csv"


def compare_catenary(run: Run) -> list[Figure | Panel]:
    exact = run.data(EXACT)
    figures: list[Figure | Panel] = []
    for span in (1.2, 1.25, 1.325, 1.4, 1.45):
        row = exact["span_m"].index(span)
        table = run.table(f"span_{round(1000 * span)}")
        errors = (
            100 * (abs(force) / exact[name][row] - 1)
            for column, name in (
                ("force_x", "horizontal_N"),
                ("force_y", "vertical_N"),
                ("tension", "tension_N"),
            )
            for force in table[column]
        )
        figures.append(
            Figure(f"Worst force, span {span} m", max(errors, key=abs), "%", limit=1)
        )
    return figures


def compare_driven(run: Run) -> list[Figure | Panel]:
    table = read_table(BY_MOORDYN)
    theirs = Curve(table["time"], table["tension"])
    ours = run.curve("mooring", "tension")
    return [
        percent_error("Tension at rest", ours.y[0], theirs.y[0]),
        percent_error("Peak tension", max(ours.y), max(theirs.y), limit=5),
        Figure(
            "Difference, rms, of the peak",
            100 * rms(ours.differences(theirs)) / max(theirs.y),
            "%",
        ),
        Panel("Tension at the fairlead", "t (s)", "N", ours, lines={"MoorDyn": theirs}),
    ]


CASES = [
    Case(
        "catenary", "validation/catenary.yaml", (0.02,), compare_catenary, data=(EXACT,)
    ),
    Case("driven_line", "validation/driven_line.yaml", (0.5,), compare_driven),
]
