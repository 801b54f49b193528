"""The heave decay of a sphere, against the measurements of Kramer et al. (2021)."""

from model import Case, Figure, Panel, Run, percent_error
from series import Curve

MEASURED = "sphere_heave_kramer_2021.csv"
# The centre of mass lies this far below the sphere's centre.
BALLAST = 0.0348


def heave_of(run: Run) -> Curve:
    lift = run.report()["parameters"]["lift"]
    return run.curve("sphere", "center_z").map(lambda z: (z + BALLAST) / lift)


def period_of(heave: Curve) -> float:
    down = heave.map(lambda z: -z).rises_through(0)[0]
    return 2 * (heave.rises_through(0)[0] - down)


def compare(run: Run) -> list[Figure | Panel]:
    lift = run.report()["parameters"]["lift"]
    table = run.data(MEASURED)
    row = table["nominal_drop_m"].index(lift)
    heave = heave_of(run)
    trough = table["first_trough_m"][row] / table["measured_drop_m"][row]
    return [
        percent_error(
            "Period", period_of(heave), table["first_period_s"][row], limit=2
        ),
        percent_error("First trough", -min(heave.y), trough, limit=10),
        Panel("Heave", "t (s)", "Share of the lift", heave),
    ]


CASES = [
    Case(
        name,
        "validation/heaving_sphere.yaml",
        spacings,
        compare,
        {"lift": lift},
        data=(MEASURED,),
        limits_from=judged,
    )
    for name, lift, spacings, judged in (
        ("sphere_low", 0.03, (0.02, 0.0125), 0.02),
        ("sphere_high", 0.15, (0.02, 0.01), 0.01),
    )
]
