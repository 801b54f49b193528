"""A solitary wave that breaks on a beach, against Synolakis's (1987) measurements."""

import math

from model import Case, Figure, Panel, Run, percent_error
from series import Curve, rms

MEASURED = "runup_synolakis_1987_profiles.csv"
GAUGES = 121
# The fit to the measured run-ups of breaking waves, at a height of 0.3 depths.
RUNUP = 0.544


def compare(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    depth, slope = given["depth"], given["slope"]
    # The source's time is zero when the crest passes this gauge.
    toe = run.curve("toe", "height")
    level = (max(toe.y) + depth) / 2
    falls = toe.map(lambda height: -height).rises_through(-level)
    start = (toe.rises_through(level)[0] + falls[0]) / 2
    profiles = run.table("profile")
    records = [Curve(profiles["time"], profiles[f"height_{k}"]) for k in range(GAUGES)]
    table = run.data(MEASURED)
    rows = list(
        zip(*(table[name] for name in ("H_over_d", "T", "x_over_d", "eta_over_d")))
    )
    runup = run.curve("runup", "height").map(lambda height: height / depth)
    results: list[Figure | Panel] = [
        percent_error("Height before the beach", max(toe.y) - depth, given["height"]),
        percent_error("Run-up", max(runup.y), RUNUP, limit=15),
        Panel("Run-up", "t (s)", "R/d", runup),
    ]
    # In depths, and seawards as in the source.
    places = [slope - (slope + 10) * k / (GAUGES - 1) for k in range(GAUGES)]

    def computed(time: float) -> Curve:
        moment = start + time * math.sqrt(depth / 9.81)
        heights = (record.at(moment) for record in records)
        surface = [height / depth - x / slope for height, x in zip(heights, places)]
        return Curve(places[::-1], surface[::-1])

    def measured(time: float) -> Curve:
        points = (
            (x, eta) for height, when, x, eta in rows if (height, when) == (0.3, time)
        )
        return Curve(*zip(*sorted((x, eta) for x, eta in points if -10 < x < slope)))

    def error(time: float, lead: float) -> float:
        return rms(computed(time - lead).differences(measured(time)))

    times = sorted({time for height, time, _, _ in rows if height == 0.3})
    # The first profile sets the clock for all four.
    lead = min((k / 20 for k in range(-40, 41)), key=lambda lead: error(times[0], lead))
    results += [
        Figure("Lead over the source's clock", lead, "√(d/g)"),
        Figure(
            "Worst profile by that clock, rms",
            max(error(time, 0) for time in times),
            "d",
        ),
    ]
    for time in times:
        results += [
            Figure(f"Profile at T = {time:g}, rms", error(time, lead), "d", limit=0.03),
            Panel(
                f"T = {time:g}",
                "x/d",
                "η/d",
                computed(time - lead),
                points={"Measured": measured(time)},
            ),
        ]
    return results


CASES = [
    Case(
        "solitary_runup",
        "validation/solitary_runup.yaml",
        (0.005, 0.0025),
        compare,
        data=(MEASURED,),
    )
]
