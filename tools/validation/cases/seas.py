"""Absorbing paddles before a wall, and a sea that runs over a dike."""

import cmath
import math
from statistics import fmean

from irregular import separated, waves
from model import Case, Figure, Panel, Run, percent_error
from series import Curve

GRAVITY = 9.81
# The first waves are back at the paddle after some eight periods.
SETTLING_PERIODS = 10


def compare_wall(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    period, height = given["period"], given["height"]
    # They are an eighth of a wavelength apart, over which the two trains are orthogonal.
    records = [run.curve("gauges", f"height_{k}") for k in range(8)]
    wall = run.curve("wall", "height")
    periods = range(SETTLING_PERIODS, round(given["periods"]))

    def amplitude(record: Curve, number: int) -> complex:
        wave = record.between(number * period, (number + 1) * period)
        return wave.phasor(2 * math.pi / period)

    def incident_height(number: int) -> float:
        turned = (
            amplitude(record, number) * cmath.exp(-1j * k * math.pi / 4)
            for k, record in enumerate(records)
        )
        return 2 * abs(sum(turned)) / len(records)

    heights = [incident_height(number) for number in periods]
    worst = max(heights, key=lambda value: abs(value - height))
    at_wall = fmean(abs(amplitude(wall, number)) for number in periods)
    return [
        percent_error("Incident height, in the worst period", worst, height, limit=5),
        percent_error("Mean height at the wall", at_wall, height),
        Panel(
            "Incident height",
            "Period",
            "mm",
            Curve(periods, [1000 * value for value in heights]),
            y_range=(0, 1500 * height),
        ),
    ]


def compare_sea(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    places = [given["wavelength"] * k for k in (4.8, 4.93, 5, 5.04, 5.2)]
    trains = separated(run, places, given["depth"], start=20)
    sea = waves().statistics(trains.time, trains.incident)
    frequency, density = waves().spectrum(trains.time, trains.incident)
    shown = frequency < 3 / given["period"]
    return [
        percent_error("Incident Hm0", sea.hm0, given["height"], limit=5),
        percent_error("Peak period", sea.peak_period, given["period"]),
        Figure("Waves", sea.wave_count),
        Figure("Reflection by the wall", 100 * trains.reflection, "%"),
        Panel(
            "Incident spectrum", "Hz", "m²/Hz", Curve(frequency[shown], density[shown])
        ),
    ]


def eurotop_discharge(
    height: float, period: float, slope: float, freeboard: float
) -> float:
    """The mean of EurOtop (2018), its equations 5.10 and 5.11. `period` is Tm-1,0."""
    breaker = slope / math.sqrt(2 * math.pi * height / (GRAVITY * period**2))
    breaking = (
        0.023
        / math.sqrt(slope)
        * breaker
        * math.exp(-((2.7 * freeboard / (breaker * height)) ** 1.3))
    )
    greatest = 0.09 * math.exp(-((1.5 * freeboard / height) ** 1.3))
    return math.sqrt(GRAVITY * height**3) * min(breaking, greatest)


def compare_dike(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    start, end = 10, given["duration"]
    # The flume loses what runs over, so the freeboard is taken from its mean level.
    depth = fmean(
        run.curve("gauges", f"height_{k}").between(start, end).mean() for k in range(5)
    )
    trains = separated(run, (-4, -2, -1.6, -1.35, -0.7), depth, start)
    sea = waves().statistics(trains.time, trains.incident)
    freeboard = given["depth"] + given["freeboard"] - depth
    expected = eurotop_discharge(sea.hm0, sea.energy_period, 1 / 3, freeboard)
    volume = run.curve("overtopping", "volume")
    discharge = (volume.at(end) - volume.at(start)) / (end - start)
    caught = run.table("caught")["mass"][-1] / 1000
    return [
        percent_error("Incident Hm0", sea.hm0, given["height"]),
        Figure("Freeboard over the incident Hm0", freeboard / sea.hm0),
        Figure("Discharge", 1000 * discharge, "l/s/m"),
        Figure("EurOtop's mean", 1000 * expected, "l/s/m"),
        Figure(
            "Their ratio, or its inverse",
            max(discharge / expected, expected / max(discharge, 1e-9)),
            limit=2,
        ),
        percent_error(
            "Section against the water caught", volume.y[-1], caught, limit=1
        ),
        Panel(
            "Volume over the crest",
            "t (s)",
            "m²",
            volume,
            lines={"EurOtop": Curve((start, end), (0, expected * (end - start)))},
        ),
    ]


CASES = [
    *(
        Case(
            name,
            "validation/waves_before_wall.yaml",
            (0.01,),
            compare_wall,
            {"wavelengths": wavelengths},
        )
        for name, wavelengths in (("wall_at_node", 2.25), ("wall_at_antinode", 2))
    ),
    Case("irregular_sea", "validation/irregular_sea.yaml", (0.0125,), compare_sea),
    *(
        Case(
            name,
            "dike.yaml",
            (0.01,),
            compare_dike,
            {"freeboard": freeboard, "duration": 200},
        )
        for name, freeboard in (("dike_low", 0.17), ("dike_high", 0.24))
    ),
]
