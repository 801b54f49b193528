"""Regular waves in a flume, against the height that was ordered."""

import cmath
import math
from statistics import fmean

from model import Case, Figure, Panel, Run, percent_error

# They are an eighth of a wavelength apart, and the middle one is two from the paddle.
GAUGES = 9
PERIODS = 4


def compare(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    period, height = given["period"], given["height"]
    ends = [(given["periods"] - k) * period for k in range(PERIODS, -1, -1)]
    records = [
        run.curve("gauges", f"height_{k}").between(ends[0], ends[-1])
        for k in range(GAUGES)
    ]
    middle = records[GAUGES // 2]
    waves = [middle.between(first, last).y for first, last in zip(ends, ends[1:])]
    # Mansard and Funke's least squares. Over one whole wavelength, the two waves are
    # orthogonal, and the fit is a projection.
    phasors = [record.phasor(2 * math.pi / period) for record in records[:-1]]
    incident, reflected = (
        abs(sum(a * cmath.exp(way * k * math.pi / 4) for k, a in enumerate(phasors)))
        / len(phasors)
        for way in (-1j, 1j)
    )
    elevation = middle.map(lambda y: 1000 * (y - given["depth"]))
    return [
        percent_error("Height", fmean(max(y) - min(y) for y in waves), height, limit=5),
        percent_error("Incident first harmonic", 2 * incident, height),
        Figure("Reflection", 100 * reflected / incident, "%", limit=10),
        Panel("Two wavelengths from the paddle", "t (s)", "mm", elevation),
    ]


CASES = [
    Case(
        name,
        f"validation/{name}.yaml",
        (0.025, 0.0125, 0.00625),
        compare,
        summary={"Height": "Height"},
    )
    for name in ("waves_piston", "waves_flap")
]
