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
    table = run.data(MEASURED)
    rows = list(zip(*(table[name] for name in ("H_over_d", "T", "x_over_d", "eta_over_d"))))
    runup = run.curve("runup", "height").map(lambda height: height / depth)
    results: list[Figure | Panel] = [
        percent_error("Height before the beach", max(toe.y) - depth, given["height"]),
        percent_error("Run-up", max(runup.y), RUNUP, limit=15),
        Panel("Run-up", "t (s)", "R/d", runup),
    ]
    # In depths, and seawards as in the source.
    places = [20 - 30 * k / (GAUGES - 1) for k in range(GAUGES)]
    for time in sorted({time for height, time, _, _ in rows if height == 0.3}):
        moment = start + time * math.sqrt(depth / 9.81)
        heights = [Curve(profiles["time"], profiles[f"height_{k}"]).at(moment) for k in range(GAUGES)]
        # A gauge reads nothing where the beach is dry.
        surface = [max(height / depth - 1, -x / slope) for height, x in zip(heights, places)]
        computed = Curve(places[::-1], surface[::-1])
        points = sorted((x, eta) for height, when, x, eta in rows if (height, when) == (0.3, time) and -10 < x < 20)
        measured = Curve(*zip(*points))
        results += [
            Figure(f"Profile at T = {time:g}, rms", rms(computed.differences(measured)), "d", limit=0.03),
            Panel(f"T = {time:g}", "x/d", "η/d", computed, points={"Measured": measured}),
        ]
    return results


CASES = [Case("solitary_runup", "validation/solitary_runup.yaml", (0.005, 0.0025), compare, data=(MEASURED,))]
