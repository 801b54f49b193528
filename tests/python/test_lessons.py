"""Follows the manual's lessons, and checks the figures that they promise."""

import logging
import re
from pathlib import Path

import numpy as np
import pytest

import sphagnum

DOCS = Path(__file__).parents[2] / "docs"


def number(text):
    return float(text.replace("−", "-"))


def listings(page):
    return re.findall("```yaml\n(.*?)```", page, re.DOTALL)


def test_the_first_run_gives_the_table_of_its_lesson(tmp_path, device):
    page = (DOCS / "first_run.md").read_text(encoding="utf-8")
    lines = re.search(r"^\| `time` .*?\n\n", page, re.DOTALL | re.MULTILINE)[0]
    header, _, *rows = (
        re.findall(r"[^|` ]+", line) for line in lines.strip().split("\n")
    )
    scene = sphagnum.examples() / "dam_break_2d.yaml"
    with sphagnum.Simulation(
        scene, device=device, output_folder=tmp_path
    ) as simulation:
        simulation.advance_to(number(rows[-1][0]))
    totals = sphagnum.read_table(tmp_path / "totals.csv")
    for row in rows:
        for column, promised in zip(header, row):
            found = np.interp(number(row[0]), totals["time"], totals[column])
            assert found == pytest.approx(number(promised), rel=0.01), (row[0], column)


def test_the_first_scene_leaks_until_it_has_its_gate(tmp_path, device, caplog):
    steps = listings((DOCS / "first_scene.md").read_text(encoding="utf-8"))
    scene = tmp_path / "gate.yaml"
    with caplog.at_level(logging.WARNING, "sphagnum"):
        scene.write_text("".join(steps[:3]))
        with sphagnum.Simulation(scene, device=device) as simulation:
            assert simulation.count("water") == 1250
        assert "gate.yaml:7:3: 'water' can leave through a gap" in caplog.text
        caplog.clear()
        scene.write_text("".join(steps[:4]))
        sphagnum.Simulation(scene, device=device).close()
        assert not caplog.text


def test_the_first_scene_agrees_with_hydrostatics(tmp_path, command):
    page = (DOCS / "first_scene.md").read_text(encoding="utf-8")
    (tmp_path / "gate.yaml").write_text("".join(listings(page)))
    command(tmp_path, "run", "gate.yaml")
    found = sphagnum.read_table(tmp_path / "out/gate/sensor.csv")
    found |= sphagnum.read_table(tmp_path / "out/gate/load.csv")
    weight, depth = 1000 * 9.81, 0.5
    exact = {
        "pressure": weight * (depth - 0.1),
        "force_x": weight * depth**2 / 2,
        "torque": -weight * depth**3 / 6,
    }
    for column, value in exact.items():
        row = re.search(rf"^\| `{column}` .* \| (\S+) \| (\S+) \|$", page, re.MULTILINE)
        assert number(row[1]) == pytest.approx(value, rel=5e-4)
        assert found[column][-1] == pytest.approx(number(row[2]), rel=1e-3)
        assert found[column][-1] == pytest.approx(value, rel=2e-3)
    corner_load = number(re.search(r"`force_y` is (\S+) N/m", page)[1])
    assert found["force_y"][-1] == pytest.approx(corner_load, abs=1)


def test_the_dike_of_lesson_3_loads_with_no_warning_at_each_spacing(
    tmp_path, device, caplog
):
    page = (DOCS / "dike_lesson.md").read_text(encoding="utf-8")
    (tmp_path / "dike.yaml").write_text(listings(page)[0])
    for spacing in re.search(r"--vary dp=(\S+)", page)[1].split(","):
        with sphagnum.Simulation(
            tmp_path / "dike.yaml", parameters={"dp": spacing}, device=device
        ) as simulation:
            # 3 m of level bed, and a slope of 1:2, under 0.4 m of water.
            mass = simulation.read("water", "mass").sum()
            assert mass == pytest.approx(1000 * (3 * 0.4 + 0.4**2), rel=0.01)
    assert not [
        record for record in caplog.records if record.levelno >= logging.WARNING
    ]


def test_the_gallery_has_each_example_that_writes_frames():
    page = (DOCS / "gallery.md").read_text(encoding="utf-8")
    scenes = [
        path
        for path in sphagnum.examples().glob("*.yaml")
        if "- vtk" in path.read_text()
    ]
    assert sorted(re.findall(r"sphagnum run scenes/(\S+)", page)) == sorted(
        path.name for path in scenes
    )
