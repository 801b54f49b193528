"""A cylinder's entry into water, against a boundary-element solution and an experiment."""

from model import Case, Figure, Panel, Run, Table
from series import Curve, rms

COMPUTED = "cylinder_entry_bem.csv"
MEASURED = "cylinder_entry_greenhow_lin_1983.csv"


def depths(table: Table, density: float) -> Curve:
    """Without the points that lie deeper than a free fall allows."""
    rows = [
        k
        for k, value in enumerate(table["body_density_kg_m3"])
        if value == density and not ("suspect" in table and table["suspect"][k])
    ]
    return Curve([table["t_s"][k] for k in rows], [table["depth_m"][k] for k in rows])


def compare(run: Run) -> list[Figure | Panel]:
    given = run.report()["parameters"]
    center = run.curve("cylinder", "center_y")
    depth = center.map(lambda y: center.y[0] - y)
    computed = depths(run.data(COMPUTED), given["density"])
    measured = depths(run.data(MEASURED), given["density"])
    errors = [
        rms(depth.differences(c)) / given["diameter"] for c in (computed, measured)
    ]
    return [
        Figure("From the boundary elements, rms", errors[0], "D", limit=0.1),
        Figure("From the experiment, rms", errors[1], "D"),
        Panel(
            f"A cylinder of {given['density']:g} kg/m³",
            "t (s)",
            "Depth (m)",
            depth,
            lines={"Boundary elements": computed},
            points={"Measured": measured},
        ),
    ]


CASES = [
    Case(
        f"cylinder_entry_{name}",
        "validation/cylinder_entry.yaml",
        (0.005, 0.0025, 0.00125),
        compare,
        parameters={"density": density},
        data=(COMPUTED, MEASURED),
        summary={"Depth": "From the boundary*"},
    )
    for name, density in (("light", 500), ("heavy", 1000))
]
