"""Refined scenes, against theory and against the same scenes with one spacing."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from model import Case, Figure, Panel, Refinement, Run, percent_error
from series import Curve, rms

from . import heaving_sphere, open_boundaries, still_water, waves

Results = Sequence[Figure | Panel]


def compare_rest(run: Run) -> Results:
    limits = {"Pressure": 0.5, "Greatest speed at the end": 0.005}
    return [
        replace(item, limit=limit)
        for item in still_water.compare_rest(run)
        for start, limit in limits.items()
        if isinstance(item, Figure) and item.name.startswith(start)
    ]


def compare_waves(run: Run) -> Results:
    def phasors(of: Run, table: str) -> list[complex]:
        given = of.report()["parameters"]
        period, end = given["period"], given["periods"] * given["period"]
        return [
            of.curve(table, column)
            .between(end - waves.PERIODS * period, end)
            .phasor(2 * math.pi / period)
            for column in list(of.table(table))[1:]
        ]

    def part(of: Run, way: complex) -> complex:
        """As in waves.py, from eight gauges in one wavelength."""
        before = enumerate(phasors(of, "before"))
        return sum(a * cmath.exp(way * k * math.pi / 4) for k, a in before) / 8

    heights = [fmean(map(abs, phasors(of, "after"))) for of in (run, run.twin())]
    incident = abs(part(run, -1j))
    added = part(run, 1j) - part(run.twin(), 1j)
    return [
        percent_error("Height behind the zone", heights[0], heights[1], limit=2),
        Figure("Reflection by the zone", 100 * abs(added) / incident, "%", limit=3),
        Figure("With the absorber's", 100 * abs(part(run, 1j)) / incident, "%"),
    ]


def compare_vortices(run: Run) -> Results:
    decay = 8 * math.pi**2 / run.report()["parameters"]["reynolds"]

    def errors(of: Run) -> tuple[float, float]:
        table = of.table("vortex_error")
        exact = [math.exp(-decay * t) / math.sqrt(2) for t in table["time"]]
        ratios = (value / one for value, one in zip(table["strength"], exact))
        strength = max(abs(ratio - 1) for ratio in ratios)
        return 100 * strength, 100 * max(table["error"]) / exact[0]

    (strength, velocity), coarse = errors(run), errors(run.twin())
    fluid = run.table("fluid")
    dye = [mean * mass for mean, mass in zip(fluid["dye_mean"], fluid["mass"])]
    return [
        Figure("Root of the energy", strength, "%", limit=coarse[0]),
        Figure("Velocity, rms", velocity, "% of the first", limit=coarse[1]),
        percent_error("Dye", max(dye, key=lambda d: abs(d - dye[0])), dye[0], 0.5),
    ]


def compare_cylinder(run: Run) -> Results:
    names = ("Greatest drag", "Strouhal number", "Greatest lift")
    refined, fine = (open_boundaries.shedding(of) for of in (run, run.twin()))
    return [percent_error(*row, limit=2) for row in zip(names, refined, fine)]


def compare_entry(run: Run) -> Results:
    refined, fine = (of.curve("cylinder", "center_y") for of in (run, run.twin()))
    error = rms(refined.differences(fine)) / run.report()["parameters"]["diameter"]
    return [Figure("Depth, rms", error, "D", limit=0.02)]


def compare_sphere(run: Run) -> Results:
    refined, fine = (heaving_sphere.heave_of(of) for of in (run, run.twin()))
    periods = [heaving_sphere.period_of(heave) for heave in (refined, fine)]
    return [
        percent_error("Period", periods[0], periods[1], limit=1),
        percent_error("First trough", min(refined.y), min(fine.y), limit=3),
    ]


def compare_impulses(run: Run) -> Results:
    def pressure(of: Run, name: str) -> Curve:
        return of.curve("pressure", f"pressure_{name}").between(0, 2)

    results: list[Figure | Panel] = []
    for name in ("P1", "P2", "P3"):
        refined, fine = pressure(run, name), pressure(run.twin(), name)
        impulses = refined.integral(), fine.integral()
        results.append(percent_error(f"Impulse at {name}", *impulses, limit=10))
        lines = {"Fine everywhere": fine}
        results.append(
            Panel(name, "t (s)", "Pa", refined, lines, y_range=(-1000, 16000))
        )
    return results


def with_mass_and_time(
    compare: Callable[[Run], Results], refinement: Refinement, run: Run
) -> Results:
    masses = run.table("mass")["mass"]
    if (run.folder / "inlet.csv").is_file():
        for end in (run.table("inlet"), run.table("outlet")):
            for k, (came, left) in enumerate(zip(end["mass_in"], end["mass_out"])):
                masses[k] -= came - left
    worst = max(masses, key=lambda mass: abs(mass - masses[0]))
    results = [*compare(run), percent_error("Mass", worst, masses[0], limit=0.2)]
    if (refinement.twin_ratio or 1) > 1:
        refined, fine = run.report(), run.twin().report()
        if refined["device"] == fine["device"]:
            gain = fine["step_seconds"] / refined["step_seconds"]
            results.append(Figure("Sooner than fine everywhere", gain, "times"))
    return results


def refined(
    name: str,
    scene: str,
    spacing: float,
    compare: Callable[[Run], Results],
    refinement: Refinement,
    **parameters: float,
) -> Case:
    # Openings write their tallies at the start and the end.
    every = "" if "channel" in scene else ", every: 0.05"
    stages = (*refinement.stages, f"totals: {{name: mass{every}}}")
    return Case(
        f"refined_{name}",
        f"validation/{scene}.yaml",
        (spacing,),
        partial(with_mass_and_time, compare, refinement),
        parameters,
        refinement=replace(refinement, stages=stages),
    )


WAVE_GAUGES = (
    "gauge: {name: before, at: [0.4 * wavelength, 0], to: [1.275 * wavelength, 0], "
    "count: 8, every: period / 50}",
    "gauge: {name: after, at: [5.7, 0], to: [5.7 + 0.375 * wavelength, 0], "
    "count: 4, every: period / 50}",
)
AMID_VORTICES = Refinement("box: {min: [0.35, 0.3], max: [0.7, 0.65]}", 1)
CASES = [
    refined(
        "still_water",
        "still_water_2d_sloped",
        0.02,
        compare_rest,
        Refinement("box: {min: [0.9, 0.2], max: [1.5, 0.7]}"),
    ),
    refined(
        "waves",
        "waves_piston",
        0.025,
        compare_waves,
        Refinement(
            "{box: {min: [4.6, 0.3], max: [5.1, 0.7]}, levels: 2}", 1, WAVE_GAUGES
        ),
    ),
    refined("vortices", "dyed_vortices", 0.02, compare_vortices, AMID_VORTICES),
    refined(
        "drifting_vortices",
        "dyed_vortices",
        0.02,
        compare_vortices,
        AMID_VORTICES,
        drift=1,
    ),
    refined(
        "cylinder_channel",
        "cylinder_channel",
        0.02,
        compare_cylinder,
        Refinement("{box: {min: [0.11, 0.11], max: [0.38, 0.29]}, levels: 3}", 8),
    ),
    refined(
        "cylinder_entry",
        "cylinder_entry",
        0.01,
        compare_entry,
        Refinement(
            "{box: {min: [0.4, 0.25], max: [0.6, 0.43]}, levels: 2, follow: cylinder}",
            4,
        ),
    ),
    refined(
        "sphere",
        "heaving_sphere",
        0.04,
        compare_sphere,
        Refinement(
            "{box: {min: [-0.3, -0.3, -0.22], max: [0.3, 0.3, 0.1]}, levels: 2}", 4
        ),
    ),
    refined(
        "dam_break_on_box",
        "dam_break_on_box",
        0.55 / 31,
        compare_impulses,
        Refinement("box: {min: [0.68, 0.3, 0], max: [0.89, 0.7, 0.16]}", 2),
    ),
]
