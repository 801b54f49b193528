"""Solids that bend or yield, by themselves and in a flow."""

import math
from itertools import pairwise
from statistics import fmean

from model import Case, Figure, Panel, Run, percent_error
from series import Curve

TUREK_HRON = "beam_turek_hron_2006_summary.csv"
CSM3_SERIES = "beam_turek_hron_2006_csm3.csv"
# The summary's rows.
CSM1_X, CSM1_Y, CSM3_X, CSM3_Y, FSI2_X, FSI2_Y = range(6)


def period_of(curve: Curve) -> float:
    middle = (max(curve.y) + min(curve.y)) / 2
    return fmean(b - a for a, b in pairwise(curve.rises_through(middle)))


def compare_plate(run: Run) -> list[Figure | Panel]:
    angle = math.radians(run.report()["parameters"]["angle"])
    tip, totals = run.table("tip"), run.table("totals")
    parts = zip(tip["displacement_x"], tip["displacement_y"])
    sideways = [y * math.cos(angle) - x * math.sin(angle) for x, y in parts]
    swing = Curve(tip["time"], sideways)
    energies = zip(totals["kinetic_energy"], totals["internal_energy"])
    energy = [kinetic + strain for kinetic, strain in energies]
    # Euler and Bernoulli's, in plane strain.
    stiffness = 2e6 * 0.02**2 / (12 * (1 - 0.3975**2) * 1000)
    exact = 2 * math.pi / ((1.875 / 0.2) ** 2 * math.sqrt(stiffness))
    worst = max(energy, key=lambda value: abs(value - energy[0]))
    return [
        percent_error("Period", period_of(swing), exact, 4),
        percent_error("Energy", worst, energy[0], 1),
        Panel("Tip", "t (s)", "m", swing.between(0, 0.8)),
    ]


def compare_rest(run: Run) -> list[Figure | Panel]:
    exact = run.data(TUREK_HRON)["mean"]
    tip = run.table("tip")
    return [
        percent_error("Tip, x", tip["displacement_x"][-1], exact[CSM1_X], 3),
        percent_error("Tip, y", tip["displacement_y"][-1], exact[CSM1_Y], 3),
        Panel("Tip, y", "t (s)", "m", run.curve("tip", "displacement_y")),
    ]


def compare_swing(run: Run) -> list[Figure | Panel]:
    exact = run.data(TUREK_HRON)
    results: list[Figure | Panel] = []
    for axis, row in (("x", CSM3_X), ("y", CSM3_Y)):
        tip = run.curve("tip", f"displacement_{axis}")
        high, low = max(tip.y), min(tip.y)
        lowest = min(run.data(CSM3_SERIES)[f"u{axis}_m"])
        results += [
            percent_error(f"Mean, {axis}", (high + low) / 2, exact["mean"][row], 3),
            percent_error(
                f"Amplitude, {axis}", (high - low) / 2, exact["amplitude"][row], 3
            ),
            percent_error(f"Extreme of the series, {axis}", low, lowest, 3),
        ]
    frequency = exact["frequency_Hz"][CSM3_Y]
    return [
        *results,
        percent_error("Frequency", 1 / period_of(tip), frequency, 3),
        Panel("Tip, y", "t (s)", "m", tip),
    ]


def compare_flapping(run: Run) -> list[Figure | Panel]:
    exact = run.data(TUREK_HRON)
    tip = run.curve("tip", "displacement_y")
    last = tip.between(tip.x[-1] - 2, tip.x[-1])
    amplitude = (max(last.y) - min(last.y)) / 2
    frequency = exact["frequency_Hz"][FSI2_Y]
    return [
        percent_error("Amplitude", amplitude, exact["amplitude"][FSI2_Y], 10),
        percent_error("Frequency", 1 / period_of(last), frequency, 5),
        Panel("Tip, y", "t (s)", "m", tip),
    ]


def compare_loaded_plate(run: Run) -> list[Figure | Panel]:
    sag = run.curve("middle", "displacement_y").map(lambda y: -1e6 * y)
    theory = Curve([0, sag.x[-1]], [68.6, 68.6])
    return [
        percent_error("Sag", sag.between(0.25, 0.5).mean(), 68.6, 7),
        Panel("Sag of the middle", "t (s)", "µm", sag, {"thin plate": theory}),
    ]


def compare_gate(run: Run) -> list[Figure | Panel]:
    data = run.data("elastic_gate_antoci_2007.csv")
    results: list[Figure | Panel] = []
    for axis, limit in (("x", 15), ("y", None)):
        tip = run.curve("tip", f"displacement_{axis}")
        measured = Curve(data["t_s"], data[f"d{axis}_m"])
        results += [
            percent_error(f"Peak, {axis}", max(tip.y), max(measured.y), limit),
            Panel(f"Tip, {axis}", "t (s)", "m", tip, points={"Antoci": measured}),
        ]
    return [*results, Figure("Leak", max(run.table("behind")["count"]), "particles", 0)]


def compare_taylor_bar(run: Run) -> list[Figure | Panel]:
    bar = run.table("bar")
    results: list[Figure | Panel] = []
    for place in ("side", "diagonal"):
        points = zip(bar[f"position_x_{place}"], bar[f"position_y_{place}"])
        radius = Curve(bar["time"], [1e3 * math.hypot(x, y) for x, y in points])
        results.append(percent_error(f"Foot, {place}", radius.y[-1], 7.05, 5))
    return [
        *results,
        percent_error("Length", 1e3 * bar["position_z_top"][-1], 21.4),
        Panel("Radius of the foot", "t (s)", "mm", radius),
    ]


def compare_spin(run: Run) -> list[Figure | Panel]:
    momentum = run.table("angular_momentum")["total"]
    stress = run.curve("middle", "stress_xx")
    # In plane strain, at the centre of a disc (Timoshenko and Goodier).
    exact = (3 - 2 * 0.3) / (8 * (1 - 0.3)) * 1000 * 20**2 * 0.1**2
    turn = stress.x[-1] / 10
    greatest = run.curve("totals", "von_mises_max")
    first, last = (
        greatest.between(k * turn, (k + 1) * turn).mean() for k in (0, 8.999)
    )
    worst = max(momentum, key=lambda value: abs(value - momentum[0]))
    return [
        percent_error("Angular momentum", worst, momentum[0], 0.1),
        percent_error("Mean stress at the centre", stress.mean(), exact, 3),
        percent_error("Greatest stress, last turn to first", last, first, 10),
    ]


PLATE = "validation/oscillating_plate.yaml"
BEAM = "validation/hanging_beam.yaml"
ACROSS = (0.02 / 5, 0.02 / 10, 0.02 / 20, 0.02 / 30)
CASES = [
    Case("oscillating_plate", PLATE, ACROSS, compare_plate),
    Case(
        "slanted_plate",
        PLATE,
        ACROSS[:3],
        compare_plate,
        {"angle": 25},
        limits_from=0.002,
    ),
    Case(
        "beam_at_rest",
        BEAM,
        ACROSS[:3],
        compare_rest,
        {"damping": 14, "duration": 2},
        [TUREK_HRON],
        limits_from=0.002,
    ),
    Case(
        "swinging_beam",
        BEAM,
        ACROSS[:3],
        compare_swing,
        data=[TUREK_HRON, CSM3_SERIES],
        limits_from=0.002,
    ),
    Case(
        "flapping_beam",
        "validation/flapping_beam.yaml",
        (0.005, 0.0025),
        compare_flapping,
        data=[TUREK_HRON],
        limits_from=0.0025,
    ),
    Case(
        "water_on_plate",
        "validation/water_on_plate.yaml",
        (0.025, 0.0125),
        compare_loaded_plate,
    ),
    Case(
        "elastic_gate",
        "validation/elastic_gate.yaml",
        (0.0025, 0.00125),
        compare_gate,
        data=["elastic_gate_antoci_2007.csv"],
    ),
    Case(
        "taylor_bar",
        "validation/taylor_bar.yaml",
        (0.0008, 0.0004, 0.0002),
        compare_taylor_bar,
        limits_from=0.0004,
    ),
    Case("spinning_disc", "validation/spinning_disc.yaml", (0.01, 0.005), compare_spin),
]
