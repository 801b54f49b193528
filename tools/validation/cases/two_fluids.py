"""Air and water, layers and bubbles: flows in which two fluids meet."""

import math
from statistics import fmean

from model import Case, Figure, Panel, Run, percent_error
from series import Curve

GRAVITY = 9.81


def compare_still(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    table = run.table("pressure")
    pairs = zip(table["pressure_floor"], table["pressure_lid"])
    difference = Curve(table["time"], [floor - lid for floor, lid in pairs])
    exact = 0.5 * GRAVITY * (1000 + given["air_density"])
    end = given["duration"]
    speed = run.curve("fastest", "speed").map(lambda u: u / math.sqrt(0.5 * GRAVITY))
    water, air = run.table("water"), run.table("air")
    depths = [run.table(f"{name}_depth")["height"][-1] for name in ("water", "air")]
    overlap = max(top - bottom for top, bottom in zip(water["max_y"], air["min_y"]))
    outside = max(
        max(-min(fluid[f"min_{axis}"]), max(fluid[f"max_{axis}"]) - 1, 0)
        for fluid in (water, air)
        for axis in "xy"
    )
    return [
        percent_error("Pressure", difference.between(end / 2, end).mean(), exact, 0.5),
        Figure("Greatest speed", max(speed.y), "√(g·depth)", 0.01),
        Figure("Level", (depths[0] - 0.5) / run.spacing, "spacings", 0.25),
        Figure("Gap", (1 - sum(depths)) / run.spacing, "spacings", 0.25),
        Figure("Water above air", max(overlap, 0) / run.spacing, "spacings", 0.5),
        Figure("Leak", outside / run.spacing, "spacings", 0),
        Panel("Greatest speed", "t (s)", "√(g·depth)", speed),
    ]


def bubble_case(number: int, spacings: tuple[float, ...], **given: float) -> Case:
    file = f"bubble_hysing_2009_case{number}.csv"

    def compare(run: Run) -> list[Figure | Panel]:
        data = run.data(file)
        times = data["t_s"]
        bubble, outline = run.table("bubble"), run.table("outline")
        height = run.curve("bubble", "center_y")
        speeds = [p / m for p, m in zip(bubble["momentum_y"], bubble["mass"])]
        # Over its value at the start, since the kernel smooths the outline.
        ratios = [math.sqrt(v) / a for v, a in zip(outline["volume"], outline["area"])]
        circularity = Curve(outline["time"], [ratio / ratios[0] for ratio in ratios])
        volumes = outline["volume"]

        def panel(title: str, unit: str, computed: Curve, column: str) -> Panel:
            reference = {"Hysing et al.": Curve(times, data[column])}
            return Panel(title, "t (s)", unit, computed, reference)

        least = percent_error(
            "Least circularity", min(circularity.y), min(data["circularity"]), 2
        )
        return [
            percent_error(
                "Centre at 3 s", height.y[-1], data["centre_y_m"][-1], number
            ),
            percent_error(
                "Greatest speed", max(speeds), max(data["rise_velocity_m_s"]), 3
            ),
            *([least] if number == 1 else []),
            percent_error("Volume at 3 s", volumes[-1], volumes[0]),
            panel("Centre", "m", height, "centre_y_m"),
            panel("Speed", "m/s", Curve(height.x, speeds), "rise_velocity_m_s"),
            panel("Circularity", "", circularity, "circularity"),
        ]

    name = f"rising_bubble_{number}"
    return Case(name, "validation/rising_bubble.yaml", spacings, compare, given, [file])


def compare_channel(run: Run) -> list[Figure | Panel]:
    ratio: float = run.report()["parameters"]["ratio"]

    def exact(height: float) -> float:
        local = ratio if height < 0 else 1
        slope = (ratio - 1) / (ratio + 1)
        return (2 * local / (ratio + 1) + height * slope - height**2) / (2 * local)

    table = run.table("profile")
    heights = [-0.975 + 0.05 * k for k in range(40)]
    computed = Curve(heights, [table[f"velocity_x_{k}"][-1] for k in range(40)])
    theory = Curve.of(exact, heights)
    worst = max(computed.differences(theory), key=abs)
    return [
        Figure("Greatest error", 100 * worst / max(theory.y), "% of the peak", 3),
        Panel("Profile", "y (m)", "m/s", computed, {"exact": theory}),
    ]


def compare_rayleigh_taylor(run: Run) -> list[Figure | Panel]:
    data = run.data("rayleigh_taylor_he_1999.csv")
    results: list[Figure | Panel] = []
    for name, group, column, sign in (
        ("Bubble", "light", "max_y", 1),
        ("Spike", "heavy", "min_y", -1),
    ):
        curve = run.curve(group, column)
        # The interface lies half a spacing beyond the last particle.
        tip = Curve(
            [t * math.sqrt(GRAVITY / 0.25) for t in curve.x],
            [y + sign * run.spacing / 2 for y in curve.y],
        )
        reference = Curve(data["T"], data[f"{name.lower()}_y_m"]).between(0.01, 2.999)
        worst = max(tip.differences(reference), key=abs)
        results.append(Figure(f"{name}, greatest error", worst, "m", 0.02))
        results.append(Panel(name, "T", "y (m)", tip, {"He et al.": reference}))
    return results


def compare_spring(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    # The adiabatic modulus, under the slug's weight.
    modulus = 1.2 * 343**2 + 1.4 * 1000 * GRAVITY * given["slug"]
    period = 2 * math.pi * math.sqrt(1000 * given["slug"] * given["pocket"] / modulus)
    water = run.table("water")
    speed = Curve(water["time"], [p / water["mass"][0] for p in water["momentum_y"]])
    rises = speed.rises_through(0)
    exact = Curve.of(lambda t: 0.2 * math.cos(2 * math.pi * t / period), speed.x)
    return [
        percent_error("Period", (rises[-1] - rises[0]) / (len(rises) - 1), period, 5),
        Panel("Speed of the slug", "t (s)", "m/s", speed, {"air spring": exact}),
    ]


def compare_floating(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    height = run.curve("plank", "center_y")
    # As it sinks into place, the plank lifts the water's level.
    draft = given["share"] * 0.16
    level = 0.4 + 0.32 * (draft - (0.4 - given["bottom"]))
    exact = level - draft + 0.08
    late = height.between(given["duration"] / 2, given["duration"])
    return [
        Figure("Centre", (fmean(late.y) - exact) / run.spacing, "spacings", 0.25),
        Panel(
            "Centre",
            "t (s)",
            "m",
            height,
            {"Archimedes": Curve.of(lambda _: exact, height.x)},
        ),
    ]


STILL = "validation/air_over_water.yaml"
CHANNEL = "validation/layered_channel.yaml"
FLOATING = "validation/between_layers.yaml"
CASES = [
    Case("air_over_water", STILL, (0.025, 0.0125), compare_still),
    Case("air_over_beach", STILL, (0.025, 0.0125), compare_still, {"rise": 0.7}),
    bubble_case(1, (0.0125, 0.00625)),
    bubble_case(2, (0.0125, 0.00625), gas_density=1, gas_viscosity=0.1, tension=1.96),
    Case("layered_channel_10", CHANNEL, (0.05, 0.025), compare_channel),
    Case(
        "layered_channel_100", CHANNEL, (0.05, 0.025), compare_channel, {"ratio": 100}
    ),
    Case(
        "rayleigh_taylor",
        "validation/rayleigh_taylor.yaml",
        (0.005, 0.0025),
        compare_rayleigh_taylor,
        data=["rayleigh_taylor_he_1999.csv"],
    ),
    Case("air_spring", "validation/air_spring.yaml", (0.02, 0.01), compare_spring),
    Case("between_oil_and_water", FLOATING, (0.02, 0.01), compare_floating),
    Case(
        "between_air_and_water",
        FLOATING,
        (0.02, 0.01),
        compare_floating,
        {"upper_density": 1.2},
    ),
]
