"""SPHERIC test 2 against MARIN's measurements (Kleefsman et al. 2005)."""

from model import Case, Figure, Panel, Run, percent_error
from series import Curve, rms

HEIGHTS = "spheric02_height.csv"
PRESSURES = "spheric02_pressure.csv"
GAUGES = {"H1": "0496", "H2": "0992", "H3": "1488", "H4": "2638"}
# The water has arrived when P1 passes a tenth of its measured peak, in Pa.
ARRIVED = 1124
FINEST = 0.55 / 62


def compare(run: Run) -> list[Figure | Panel]:
    results: list[Figure | Panel] = []
    heights = run.data(HEIGHTS)
    for name, x in GAUGES.items():
        measured = Curve(heights["t_s"], heights[f"{name}_x{x}_m"]).between(0, 6)
        height = run.curve("height", f"height_{name}")
        # The samples are evenly spaced in time.
        error = rms(height.differences(measured))
        results.append(Figure(f"{name}, rms", error, "m", limit=0.05))
        results.append(Panel(name, "t (s)", "m", height, {"Measured": measured}))
    pressures = run.data(PRESSURES)
    for k in range(1, 9):
        name = f"P{k}"
        measured = Curve(pressures["t_s"], pressures[f"{name}_Pa"]).between(0, 2)
        pressure = run.curve("pressure", f"pressure_{name}").between(0, 2)
        if k == 1:
            late = pressure.rises_through(ARRIVED)[0]
            late -= measured.rises_through(ARRIVED)[0]
            results.append(Figure("Arrival at P1", late, "s", limit=0.04))
        impulses = pressure.integral(), measured.integral()
        limit = 15 if k <= 3 else 25 if k <= 7 else None
        results.append(percent_error(f"Impulse at {name}", *impulses, limit))
        if k in (1, 2, 3, 5, 7):
            lines = {"Measured": measured}
            view = (-1000, 16000) if k <= 3 else (-500, 5000)
            results.append(Panel(name, "t (s)", "Pa", pressure, lines, y_range=view))
    return results


CASES = [
    Case(
        "dam_break_on_box",
        "validation/dam_break_on_box.yaml",
        (0.55 / 31, FINEST),
        compare,
        data=(HEIGHTS, PRESSURES),
        limits_from=FINEST,
        summary={
            "Heights": "H?, rms",
            "Impulses at P1 to P3": "Impulse at P[123]",
            "Impulses at P4 to P7": "Impulse at P[4-7]",
        },
    )
]
