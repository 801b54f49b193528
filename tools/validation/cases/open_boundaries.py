"""Flows between an inlet and an outlet: past a cylinder, and along an open channel."""

import cmath
import math
from statistics import fmean

from model import Case, Figure, Panel, Run, percent_error
from series import Curve

DIAMETER = 0.1


def coefficient(run: Run, axis: str) -> Curve:
    """Of the force on the cylinder, by the mean speed of the inflow."""
    speed = 2 / 3 * run.report()["parameters"]["peak"]
    return run.curve("force", f"force_{axis}").map(
        lambda force: force / (speed**2 * DIAMETER / 2)
    )


def smoothed(curve: Curve, width: float) -> Curve:
    """The running mean, without the noise of single particles."""
    half = round(width / 2 * (len(curve.x) - 1) / (curve.x[-1] - curve.x[0]))
    inner = range(half, len(curve.x) - half)
    means = [fmean(curve.y[k - half : k + half + 1]) for k in inner]
    return Curve([curve.x[k] for k in inner], means)


def fine(run: Run, limit: float) -> float | None:
    """A limit that holds with 20 particles across the cylinder, or more."""
    return limit if run.spacing <= DIAMETER / 20 else None


def last_part(curve: Curve) -> Curve:
    return curve.between(0.6 * curve.x[-1], curve.x[-1])


def drag_panel(drag: Curve, label: str, value: float) -> Panel:
    line = {label: Curve([drag.x[0], drag.x[-1]], [value, value])}
    span = (0.7 * value, 1.3 * value)
    return Panel("Drag", "t (s)", "Cd", drag, line, y_range=span)


def compare_steady(run: Run) -> list[Figure | Panel]:
    # The middles of the intervals of Schaefer and Turek (1996), here and below.
    exact = 5.58
    drag = coefficient(run, "x")
    front, back = (
        last_part(run.curve("pressure", f"pressure_{side}")).mean()
        for side in ("front", "back")
    )
    return [
        percent_error("Drag", last_part(drag).mean(), exact, limit=8),
        percent_error("Pressure drop", front - back, 0.1174, fine(run, 3)),
        drag_panel(smoothed(drag, 0.15), "Schäfer and Turek", exact),
    ]


def amplitude(curve: Curve, frequency: float) -> float:
    """Of one harmonic, through Hann's window."""
    mean = curve.mean()
    start, span = curve.x[0], curve.x[-1] - curve.x[0]
    terms = (
        (y - mean)
        * math.sin(math.pi * (t - start) / span) ** 2
        * cmath.exp(2j * math.pi * frequency * t)
        for t, y in zip(curve.x, curve.y)
    )
    return 4 * abs(sum(terms)) / len(curve.x)


def shedding(run: Run) -> tuple[float, float, float]:
    """The greatest drag, the Strouhal number and the greatest lift."""
    late_drag, late_lift = (last_part(coefficient(run, axis)) for axis in "xy")
    # Harmonics, since the peaks of the curves themselves are those of their noise.
    greatest_lift, frequency = max(
        (amplitude(late_lift, k / 200), k / 200) for k in range(200, 1200)
    )
    greatest_drag = late_drag.mean() + amplitude(late_drag, 2 * frequency)
    return greatest_drag, frequency * DIAMETER, greatest_lift


def compare_shedding(run: Run) -> list[Figure | Panel]:
    exact = 3.23
    greatest_drag, strouhal, greatest_lift = shedding(run)
    drag, lift = (smoothed(coefficient(run, axis), 0.04) for axis in "xy")
    return [
        percent_error("Greatest drag", greatest_drag, exact, limit=8),
        percent_error("Strouhal number", strouhal, 0.3, limit=5),
        percent_error("Greatest lift", greatest_lift, 1.0, fine(run, 8)),
        drag_panel(drag, "Schäfer and Turek, greatest", exact),
        Panel("Lift", "t (s)", "Cl", lift, y_range=(-1.5, 1.5)),
    ]


def compare_channel(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    depth = given["depth"]
    gauges = run.table("level")
    heights = [gauges[name] for name in gauges if name.startswith("height")]
    departures = [max(abs(one - depth) for one in row) for row in zip(*heights)]
    inlet, outlet, water = (run.table(name) for name in ("inlet", "outlet", "water"))
    unaccounted = max(
        abs(
            sum(end["count_in"][k] - end["count_out"][k] for end in (inlet, outlet))
            - (count - water["count"][0])
        )
        for k, count in enumerate(water["count"])
    )
    ordered = 1000 * given["speed"] * given["width"] * depth * inlet["time"][-1]
    return [
        Figure("Level", max(departures) / run.spacing, "spacings", limit=1),
        Figure("Unaccounted for", unaccounted, "particles", limit=0),
        percent_error("Inflow", inlet["mass_in"][-1] - inlet["mass_out"][-1], ordered),
        Panel(
            "Greatest departure of the level",
            "t (s)",
            "mm",
            Curve(gauges["time"], [1000 * one for one in departures]),
        ),
    ]


CYLINDER = "validation/cylinder_channel.yaml"
SPACINGS = (0.01, 0.005)
CASES = [
    Case(
        "cylinder_channel_re20",
        CYLINDER,
        SPACINGS,
        compare_steady,
        {"peak": 0.3},
        summary={"Drag": "Drag", "Pressure drop": "Pressure drop"},
        summary_at=0.005,
    ),
    Case(
        "cylinder_channel_re100",
        CYLINDER,
        SPACINGS,
        compare_shedding,
        summary={"Greatest lift": "Greatest lift"},
        summary_at=0.005,
    ),
    Case(
        "open_channel_3d",
        "validation/open_channel_3d.yaml",
        (0.02, 0.01),
        compare_channel,
        summary={"Level": "Level"},
    ),
]
