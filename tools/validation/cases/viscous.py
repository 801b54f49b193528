"""Channels and the Taylor-Green vortex against theory, and the cavity against Ghia et al."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from model import Case, Figure, Panel, Run, Table
from series import Curve, rms

Parameters = Mapping[str, float]


def along_line(table: Table, column: str, row: int, margin: float = 0) -> Curve:
    """One row of a probe whose points go from `margin` to 1 - `margin`."""
    count = sum(name.startswith(column + "_") for name in table)
    return Curve(
        [margin + (1 - 2 * margin) * k / (count - 1) for k in range(count)],
        [table[f"{column}_{k}"][row] for k in range(count)],
    )


def newtonian(given: Parameters, time: float, y: float) -> float:
    """The steady profile, less its sine series, each term of which dies away."""
    plate, curvature = given["plate_speed"], given["force"] / given["kinematic"]
    speed = plate * y + curvature * y * (1 - y) / 2
    for n in range(1, 100):
        k = n * math.pi
        size = -2 * plate * (-1) ** n / k + 4 * curvature * (n % 2) / k**3
        speed -= size * math.sin(k * y) * math.exp(-given["kinematic"] * k**2 * time)
    return speed


def steady(given: Parameters, _time: float, y: float) -> float:
    """Of a Herschel-Bulkley fluid of 1000 kg/m3. Its plug is rigid."""
    plug = given["yield_stress"] / 1000 / given["force"]
    power = 1 + 1 / given["flow_index"]
    scale = math.pow(given["force"] / given["kinematic"], power - 1) / power
    beyond = max(abs(y - 0.5) - plug, 0)
    return scale * (math.pow(0.5 - plug, power) - math.pow(beyond, power))


def compare_channel(
    theory: Callable[[Parameters, float, float], float], run: Run
) -> list[Figure | Panel]:
    table = run.table("profile")
    given = run.report()["parameters"]
    last = len(table["time"]) - 1
    profiles = {}
    for row in range(1, last + 1) if theory is newtonian else [last]:
        computed = along_line(table, "velocity_x", row, margin=0.025)
        exact = Curve.of(partial(theory, given, table["time"][row]), computed.x)
        profiles[row] = (computed, exact)
    peak = max(profiles[last][1].y)
    errors = [e for ours, exact in profiles.values() for e in ours.differences(exact)]
    limit = 2 if theory is newtonian else 5
    return [
        Figure("Greatest error", 100 * max(errors, key=abs) / peak, "%", limit),
        *(
            Panel(
                f"t = {table['time'][row]:.2g} s",
                "y (m)",
                "m/s",
                ours,
                {"Theory": exact},
            )
            for row, (ours, exact) in profiles.items()
            if row in (1, 4, last)
        ),
    ]


def compare_vortex(run: Run) -> list[Figure | Panel]:
    table = run.table("line")
    rate = 8 * math.pi**2 / run.report()["parameters"]["reynolds"]
    theory = Curve.of(lambda t: math.exp(-rate * t), table["time"])
    peaks = [
        max(map(math.hypot, *(along_line(table, f"velocity_{a}", row).y for a in "xy")))
        for row in range(len(theory.x))
    ]
    # The mean square of the speed is half the square of its peak, and the mass is 1.
    from_energy = [2 * math.sqrt(e) for e in run.table("totals")["kinetic_energy"]]

    def worst(speeds: list[float]) -> float:
        return max(
            (100 * (v / exact - 1) for v, exact in zip(speeds, theory.y)), key=abs
        )

    return [
        Figure("Peak speed", worst(peaks), "%", limit=5),
        Figure("Root of the energy", worst(from_energy), "%", limit=5, order=1.5),
        Panel("Peak speed", "t (s)", "m/s", Curve(theory.x, peaks), {"Theory": theory}),
    ]


def compare_cavity(reynolds: int, limit: float, run: Run) -> list[Figure | Panel]:
    results: list[Figure | Panel] = []
    for name, probe, along, part in (
        ("u", "upright", "y", "x"),
        ("v", "across", "x", "y"),
    ):
        data = run.data(f"cavity_ghia_1982_{name}.csv")
        # The two ends are on the walls, where the velocity is given.
        inner = sorted(zip(data[along], data[f"{name}_Re{reynolds}"]))[1:-1]
        ghia = Curve(*zip(*inner))
        computed = along_line(run.table(probe), f"velocity_{part}", -1)
        results += [
            Figure(f"Rms error of {name}", rms(computed.differences(ghia)), "U", limit),
            Panel(
                f"{name} through the middle",
                along,
                "U",
                computed,
                points={"Ghia et al.": ghia},
            ),
        ]
    return results


def channel(
    name: str, theory: Callable[[Parameters, float, float], float], **given: float
) -> Case:
    compare = partial(compare_channel, theory)
    return Case(
        name,
        "validation/channel.yaml",
        (1 / 20, 1 / 32),
        compare,
        given,
        summary={"Velocity": "Greatest error"},
    )


def cavity(reynolds: int, limit: float) -> Case:
    return Case(
        f"cavity_{reynolds}",
        "validation/cavity.yaml",
        (0.02, 0.01),
        partial(compare_cavity, reynolds, limit),
        {"reynolds": reynolds},
        data=("cavity_ghia_1982_u.csv", "cavity_ghia_1982_v.csv"),
        summary={"Velocity": "Rms*"},
    )


CASES = [
    channel("poiseuille", newtonian),
    channel("couette", newtonian, force=0, plate_speed=1),
    channel(
        "power_law", steady, force=0.75, kinematic=0.15, flow_index=0.5, duration=20
    ),
    channel("bingham", steady, force=2, yield_stress=400),
    Case(
        "taylor_green",
        "validation/taylor_green.yaml",
        (0.04, 0.02, 0.01),
        compare_vortex,
        summary={"Root of the energy": "Root*"},
        summary_at=0.02,
    ),
    cavity(100, limit=0.02),
    cavity(1000, limit=0.03),
]
