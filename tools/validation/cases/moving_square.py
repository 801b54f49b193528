"""SPHERIC test 6, against INSEAN's finite differences and our own finite volumes."""

from model import Case, Figure, Panel, Run, percent_error
from series import Curve, rms

DRAG = "moving_square_spheric06_drag_re100.csv"
# In seconds. The reference has a fine ripple, so both curves are averaged alike.
WINDOW = 0.1
# From square_by_finite_volumes.py, with 80 cells across.
GREATEST_DRAG = 10.1
STEADY_DRAG = 2.00


def compare(run: Run) -> list[Figure | Panel]:
    table = run.data(DRAG)
    total = [a + b for a, b in zip(table["Cd_pressure"], table["Cd_viscous"])]
    drag = run.curve("force", "force_x").map(lambda force: -2 * force)
    times = [0.1 + k * WINDOW / 2 for k in range(157)]
    computed, reference = (
        Curve(
            times, [one.between(t - WINDOW / 2, t + WINDOW / 2).mean() for t in times]
        )
        for one in (drag, Curve(table["t_s"], total))
    )
    error = rms(computed.differences(reference)) / rms(reference.y)
    wake = run.table("wake")
    wet = min(min(wake[name]) for name in wake if name.startswith("wet"))
    return [
        Figure("Drag against INSEAN, rms", 100 * error, "%", limit=5),
        percent_error(
            "Greatest drag against finite volumes", max(drag.y), GREATEST_DRAG
        ),
        percent_error(
            "Drag at 4 s against finite volumes", drag.between(3, 5).mean(), STEADY_DRAG
        ),
        Figure("Driest place behind it", 100 * (1 - wet), "%", limit=10),
        Panel("Drag", "t (s)", "Cd", computed, {"INSEAN": reference}),
    ]


CASES = [
    Case(
        "moving_square",
        "validation/moving_square.yaml",
        (0.04, 0.02),
        compare,
        data=(DRAG,),
        summary={
            "Drag against INSEAN": "*INSEAN*",
            "Drag against finite volumes": "*volumes",
        },
    )
]
