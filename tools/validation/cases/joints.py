"""Hinges against statics and the balance of energy."""

import math

from model import Case, Figure, Panel, Run, percent_error
from series import Curve


def energy_of(run: Run, *bodies: str) -> Curve:
    tables = [run.table(body) for body in bodies]
    columns = [
        table[name]
        for table in tables
        for name in ("kinetic_energy", "potential_energy")
    ]
    return Curve(tables[0]["time"], [sum(row) for row in zip(*columns)])


def compare_held_flap(run: Run) -> list[Figure | Panel]:
    angle = run.curve("hinge", "angle").map(math.degrees)
    late = (0.75 * angle.x[-1], angle.x[-1])
    # Its buoyancy less its weight, which the hinge holds down.
    lift = (1000 - 500) * 9.81 * 0.4 * 0.04
    force = run.curve("hinge", "force_y").between(*late).mean()
    return [
        Figure("Angle, from 30°", angle.between(*late).mean() - 30, "°", limit=1),
        percent_error("Force on the hinge", -force, lift, limit=1),
        Panel("Angle", "t (s)", "°", angle),
    ]


def compare_pendulum(run: Run) -> list[Figure | Panel]:
    energy = energy_of(run, "upper", "lower")
    # What the two bars gain in falling from level to hanging.
    scale = 9.81 * (20 * 0.25 + 32 * 0.7)
    drift = energy.map(lambda value: 100 * (value - energy.y[0]) / scale)
    upper, lower = run.table("upper"), run.table("lower")
    gaps = (
        math.hypot(
            x0 + 0.25 * math.cos(a0) - x1 + 0.2 * math.cos(a1),
            y0 + 0.25 * math.sin(a0) - y1 + 0.2 * math.sin(a1),
        )
        for x0, y0, a0, x1, y1, a1 in zip(
            *(
                table[name]
                for table in (upper, lower)
                for name in ("center_x", "center_y", "angle")
            )
        )
    )
    return [
        Figure("Swings", len(run.curve("upper", "center_x").rises_through(0))),
        Figure("Energy, at worst", max(drift.y, key=abs), "%", limit=0.5),
        Figure("Gap at the elbow, at worst", 1e6 * max(gaps), "µm"),
        Panel("Energy", "t (s)", "%", drift),
    ]


def compare_damped_flap(run: Run) -> list[Figure | Panel]:
    torque = run.curve("load", "torque")
    spin = run.table("flap")["angular_velocity"]
    work = Curve(torque.x, [a * b for a, b in zip(torque.y, spin)]).integral()
    power = run.curve("hinge", "power")
    energy = energy_of(run, "flap").y
    return [
        Figure("The fluid's work", work, "J/m"),
        percent_error(
            "Absorbed and stored",
            power.integral() + energy[-1] - energy[0],
            work,
            limit=2,
        ),
        Panel("Power in the damper", "t (s)", "W/m", power),
    ]


CASES = [
    Case("held_flap", "validation/hinged_flap.yaml", (0.01, 0.005), compare_held_flap),
    Case(
        "double_pendulum", "validation/double_pendulum.yaml", (0.02,), compare_pendulum
    ),
    Case(
        "damped_flap",
        "wave_energy_flap.yaml",
        (0.02, 0.01),
        compare_damped_flap,
        {"rows": 0.002},
    ),
]
