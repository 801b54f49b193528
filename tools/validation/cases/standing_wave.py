"""A small standing wave against linear theory."""

import math
from itertools import pairwise
from statistics import linear_regression

from model import Case, Figure, Panel, Run, percent_error
from series import Curve, rms

WAVE_NUMBER = math.pi
DEPTH = 1.0
FREQUENCY = math.sqrt(9.81 * WAVE_NUMBER * math.tanh(WAVE_NUMBER * DEPTH))


def compare(run: Run) -> list[Figure | Panel]:
    # The water's centre follows this mode alone: harmonics and sound do not shift it.
    sway = run.curve("water", "center_x").map(lambda x: 1000 * (0.5 - x))
    crossings = sway.rises_through(0)
    periods = [sway.between(first, last) for first, last in pairwise(crossings)]
    period = (crossings[-1] - crossings[0]) / len(periods)
    sizes = [math.log(rms(one.y)) for one in periods]
    decrement = -linear_regression(range(len(sizes)), sizes).slope
    # The first moment of the elevation a cos(k x), over the area.
    reach = 1000 * 2 * run.report()["parameters"]["amplitude"] / WAVE_NUMBER**2 / DEPTH
    theory = Curve.of(lambda t: reach * math.sin(FREQUENCY * t), sway.x)
    loss = 100 * -math.expm1(-decrement)
    limit = 0.5 if run.spacing <= 1 / 64 else 1 if run.spacing <= 1 / 32 else None
    growth = max(size - min(sizes[:k]) for k, size in enumerate(sizes) if k > 0)
    return [
        percent_error("Period", period, 2 * math.pi / FREQUENCY, limit=2),
        Figure("Height lost a period", loss, "%", limit, falls=True, order=0),
        Figure("Greatest growth", 100 * max(math.expm1(growth), 0), "%", limit=1),
        Panel("Centre of the water", "t (s)", "mm", sway, {"Linear theory": theory}),
    ]


SCENE = "validation/standing_wave.yaml"
LOSS = {"Height lost a period": "Height lost*"}
CASES = [
    Case(
        "standing_wave",
        SCENE,
        (1 / 20, 1 / 32, 1 / 64),
        compare,
        summary=LOSS,
        summary_at=1 / 32,
    ),
    Case(
        "standing_wave_long", SCENE, (1 / 32,), compare, {"periods": 50}, summary=LOSS
    ),
]
