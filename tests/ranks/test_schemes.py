"""Methods that are written with no C++ give the same results on any threads and ranks, and through a stop."""

import re
import shutil

import pytest
from launching import (
    COMMAND,
    ENVIRONMENT,
    ROOT,
    assert_agree,
    assert_tables_agree,
    launch,
    results,
    run,
)

# A cloud on orbits, whose particles attract their neighbours, so that halos take part in each of the four stages.
ORBITS = """
version: 1
dimensions: 2
spacing: 0.02
end_time: 1
plugins: [kutta/kutta.yaml, clump.yaml]
groups:
  moons:
    kind: points
    fill: [box: {min: [0.8, -0.2], max: [1.2, 0.2]}]
    initial: {velocity: [-y, x]}
stages:
  - kutta: {time_step: 0.02}
  - body_force: {potential: -1 / sqrt(x^2 + y^2)}
  - clump: {radius: 0.07, every: 0.1}
  - vtk: {every: 0.5}
"""
CLUMP = """
name: clump
globals: {center: mean(i.position)}
before: i.acceleration += 0.1 * (center - i.position)
pair: i.acceleration -= 1e-3 * w * r
"""


def orbits(folder):
    launch(1, "env", "-C", folder, COMMAND, "new", "scheme", "kutta")
    (folder / "clump.yaml").write_text(CLUMP)
    return ORBITS, 0.02, 1, []


def floating_box(folder):
    shutil.copy(ROOT / "examples/schemes/variational_pressure.yaml", folder)
    text = (ROOT / "scenes/floating_box.yaml").read_text()
    text = text.replace("end_time: 8", "end_time: 0.05").replace("dp: 0.01", "dp: 0.02")
    text += "  - variational_pressure\nplugins: [variational_pressure.yaml]\n"
    return text, 0.02, 40, ["pressure"]


def cooling_bar(folder):
    shutil.copy(ROOT / "examples/schemes/implicit_heat.yaml", folder)
    text = (ROOT / "examples/schemes/cooling_bar.yaml").read_text()
    return text, 0.02, 1, ["temperature"]


def shipped(name, spacing, speed, fields, **changes):
    """A scene of the project's, which writes frames, with the term files that it lists."""

    def case(folder):
        text = (ROOT / name).read_text()
        for key, value in changes.items():
            text = re.sub(rf"\b{key}: [^,}}\n]*", f"{key}: {value}", text, count=1)
        text = re.sub(r"(?ms)^test:.*", "", text)
        text = re.sub(
            r"(?<=[\[ ])([\w./]+\.yaml)(?=[\],])", rf"{(ROOT / name).parent}/\1", text
        )
        frames = "" if "- vtk" in text else "  - vtk\n"
        return text.replace("stages:\n", f"stages:\n{frames}"), spacing, speed, fields

    return pytest.param(case, id=name)


# Dust that is shaken, splits, decays and settles. Its radii differ, and its frozen pairs stretch across the ranks.
DUST = """
version: 1
dimensions: 2
spacing: 0.02
end_time: 1
seed: 5
precision: double
periodic: {x: [0, 1]}
plugins: [life.yaml, threads.yaml]
groups:
  dust:
    kind: points
    fill: [box: {min: [0, 0], max: [1, 0.4]}]
    initial: {velocity: ["y + 0.1 * normal()", 0]}
  ash: {kind: points}
stages:
  - integrate: {time_step: 0.05}
  - life: {groups: dust, from: [dust, ash]}
  - threads: {groups: dust}
  - vtk: {every: 0.5}
"""
LIFE = """
name: life
fields: {crowd: {}, near: {scratch: true}}
radius: "i.position.y > 0.35 ? 0.2 : 0.031"
pair: i.acceleration += 0.01 * normal() * r
step: {pair: i.near += 1, after: i.crowd = i.near}
remove: random() < 0.01
transfer: {when: random() < 0.01, to: ash}
split: {when: random() < 0.02, then: i.position.y += 0.01 * random()}
"""
THREADS = """
name: threads
neighbors: frozen
radius: 0.05
fields: {torn: {}, count: {scratch: true}}
pair_fields: {is_torn: {type: integer}}
pair: i.acceleration -= 0.1 * !pair.is_torn * (r - r0)
step:
  pair: |
    pair.is_torn max= distance > 0.1
    i.count += pair.is_torn
  after: i.torn = i.count
"""


def dust(folder):
    (folder / "life.yaml").write_text(LIFE)
    (folder / "threads.yaml").write_text(THREADS)
    return DUST, 0.02, 1, ["crowd", "torn"]


@pytest.mark.parametrize(
    "case",
    [
        orbits,
        floating_box,
        cooling_bar,
        dust,
        shipped("tests/regression/blast_2d.yaml", 0.05, 1, ["pressure"]),
        shipped("tests/regression/isph_2d.yaml", 0.02, 1, ["pressure"]),
        shipped("scenes/flume_with_air.yaml", 0.02, 2.4, ["pressure"], end_time=0.2),
        shipped("tests/regression/plate_on_float_2d.yaml", 0.025, 3, ["pressure"]),
        shipped("tests/regression/refined_river_2d.yaml", 0.01, 2, ["pressure", "dye"]),
        shipped("tests/regression/wetting_2d.yaml", 0.0002, 0.4, ["pressure"]),
        shipped("tests/regression/melting_2d.yaml", 0.01, 10, ["enthalpy"]),
        shipped("tests/regression/bonds_3d.yaml", 0.001, 15, ["damage"], duration=3e-7),
    ],
)
def test_threads_a_stop_and_ranks_change_nothing(case, tmp_path, monkeypatch):
    text, spacing, speed, fields = case(tmp_path)
    scene = tmp_path / "scene.yaml"
    scene.write_text(text.replace("stages:\n", "stages:\n  - checkpoint: {every: 1}\n"))
    for threads in "12":
        monkeypatch.setitem(ENVIRONMENT, "POCL_MAX_PTHREAD_COUNT", threads)
        run(1, scene, tmp_path / threads)
    assert results(tmp_path / "1") == results(tmp_path / "2")
    assert results(tmp_path / "1")

    run(1, scene, tmp_path / "stopped", "--steps", 7)
    assert "after step 7" in run(1, scene, tmp_path / "stopped", "--resume")
    assert results(tmp_path / "stopped") == results(tmp_path / "1")

    run(3, scene, tmp_path / "split")
    assert_agree(tmp_path / "1", tmp_path / "split", spacing, speed, fields)
    assert_tables_agree(tmp_path / "1", tmp_path / "split")
