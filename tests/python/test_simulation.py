"""Drives grains that fall freely, so that their paths are known."""

import gc
import logging
import os
import re
import signal
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
import sphagnum
from numpy.testing import assert_allclose, assert_array_equal

STEP = 1 / 64
GRAINS = {
    "parameters": {"rows": 1},
    "dimensions": np.int64(2),
    "spacing": 1,
    "gravity": np.array([0, -8]),
    "end_time": 1e9,
    "groups": {
        "grains": {
            "kind": "points",
            "fill": [{"box": {"min": (0, 0), "max": (3, "max(rows, 1)")}}],
            "initial": {"heat": "x"},
        },
        "gate": {"kind": "wall", "fill": [{"box": {"min": [10, 0], "max": [12, 2]}}]},
    },
    "stages": [
        {"integrate": {"time_step": STEP, "groups": ["grains"]}},
        {"totals": {"name": "totals", "of": "grains", "every": 1}},
    ],
}


@pytest.fixture
def grains(device):
    return sphagnum.Simulation(GRAINS, parameters={"rows": 2}, device=device)


def test_a_parameter_changes_between_steps(grains):
    grains.advance_to(0.5)
    grains.set_parameter("integrate", "time_step", 0.25)
    grains.advance_to(1)
    assert (grains.steps, grains.parameter("integrate", "time_step")) == (34, 0.25)
    with pytest.raises(sphagnum.InputError, match="time_step"):
        grains.set_parameter("integrate", "time_step", -1)


def test_fields_follow_their_ids(grains):
    start = grains.read("grains", "position")
    assert start.shape == (6, 2) and grains.groups == ("grains", "gate")
    assert_array_equal(grains.read("grains", "heat"), start[:, 0])

    # Whole numbers, in columns.
    grains.write("grains", "velocity", np.array([[1, 2], [0, 0]]).T, ids=[4, 1])
    grains.remove_particles("grains", np.array([0, 9, 2, 9], np.uint8)[::2])
    assert_array_equal(
        grains.add_particles("grains", [[7, 0]], {"velocity": [3, 0]}), [6]
    )
    assert grains.advance_to(1) and (grains.time, grains.steps) == (1, 64)

    assert_array_equal(grains.ids("grains"), [1, 3, 4, 5, 6])
    assert grains.read("grains", "id").dtype == np.int64
    assert_allclose(grains.read("grains", "velocity", ids=[6, 4]), [[3, -8], [1, -8]])
    # Semi-implicit Euler falls g t (t + dt) / 2.
    assert_allclose(
        grains.read("grains", "position", ids=1), start[1] + [2, -4 * (1 + STEP)]
    )
    assert grains.read("grains", "heat", ids=6) == 7


def test_a_wall_moves_as_it_is_told(grains):
    pose = grains.pose("gate")
    assert_allclose(pose.center, [11, 1, 0])
    pose.velocity[0] = 2
    pose.angular_velocity[2] = np.pi
    grains.set_motion("gate", pose)
    grains.advance_to(0.5)
    assert_allclose(grains.pose("gate").rotation[:2, :2], [[0, -1], [1, 0]], atol=1e-6)
    assert_allclose(grains.read("gate", "position", ids=0), [12.5, 0.5], atol=1e-5)
    grains.set_motion("gate", sphagnum.Pose(center=[5, 0, 0]))
    assert_allclose(grains.pose("gate").center, [16, 1, 0])
    pose.velocity = [1, 0]
    with pytest.raises(sphagnum.InputError, match="pose.velocity must have the shape"):
        grains.set_motion("gate", pose)


def test_the_floor_carries_still_water(device):
    box = {"min": [0, 0], "max": [1, 0.5]}
    scene = {
        "dimensions": 2,
        "spacing": 0.05,
        "gravity": [0, -9.81],
        "end_time": 1,
        "groups": {
            "water": {"kind": "fluid", "density": 1000, "fill": [{"box": box}]},
            "tank": {"kind": "wall", "fill": [{"tank": {**box, "max": [1, 1]}}]},
        },
        "stages": [
            {"wcsph": {"sound_speed": 40}},
            {"artificial_viscosity": {"alpha": 0.5}},
        ],
    }
    simulation = sphagnum.Simulation(scene, device=device)
    assert simulation.run() and not simulation.step()
    assert_allclose(simulation.force("tank").force, [0, -4905, 0], atol=0.02 * 4905)


def test_snapshots_and_checkpoints(tmp_path, device):
    first = sphagnum.Simulation(GRAINS, output_folder=tmp_path, device=device)
    first.advance_to(1)
    snapshot = first.snapshot()
    first.advance_to(3)
    first.restore(snapshot)
    first.checkpoint()
    first.finish("interrupted")
    del first
    with pytest.raises(sphagnum.InputError, match="overwrite=True"):
        sphagnum.Simulation(GRAINS, output_folder=tmp_path, device=device).start()
    second = sphagnum.Simulation(
        GRAINS, output_folder=tmp_path, resume=True, device=device
    )
    second.advance_to(2)
    second.finish()
    assert second.steps == 128
    assert_array_equal(sphagnum.read_table(tmp_path / "totals.csv")["time"], [0, 1, 2])


def test_a_callback_raises_as_itself_and_the_run_goes_on(grains):
    mine, seen = ZeroDivisionError("mine"), []

    def watch(simulation):
        seen.append(simulation.steps)
        with pytest.raises(sphagnum.Error, match="callback"):
            simulation.step()
        if simulation.steps == 2:
            raise mine
        if simulation.steps == 4:
            simulation.cancel()

    grains.on_step(watch)
    with pytest.raises(ZeroDivisionError) as raised:
        grains.run()
    assert raised.value is mine
    assert not grains.run() and seen == [1, 2, 3, 4]


def test_a_callback_that_holds_its_simulation_does_not_keep_it(device):
    simulation = sphagnum.Simulation(GRAINS, device=device)
    simulation.on_step(lambda _, held=simulation: None)
    watcher = weakref.ref(simulation)
    del simulation
    gc.collect()
    assert watcher() is None


@pytest.mark.parametrize("stop", ["ctrl-c", "cancel"])
def test_another_thread_runs_and_can_stop_the_steps(grains, stop):
    grains.step()

    def interrupt():
        time.sleep(0.1)
        if stop == "cancel":
            grains.cancel()
        else:
            os.kill(os.getpid(), signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    # A shell starts its background jobs with this signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The thread then gets the GIL only if the steps release it.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        assert not grains.advance_to(1e4) and stop == "cancel"
    except KeyboardInterrupt:
        assert stop == "ctrl-c"
    finally:
        sys.setswitchinterval(interval)
    thread.join()
    signal.signal(signal.SIGINT, before)
    assert grains.step()
    assert_allclose(
        grains.read("grains", "velocity")[:, 1], -8 * grains.time, rtol=1e-6
    )


def test_a_second_thread_is_refused(grains):
    def intrude():
        with pytest.raises(sphagnum.Error, match="another thread"):
            grains.read("grains", "heat")
        grains.cancel()

    def start_intruder(_):
        thread = threading.Thread(target=intrude)
        thread.start()
        thread.join()

    grains.on_step(start_intruder)
    assert not grains.advance_to(1)


def test_bad_input_is_named_and_changes_nothing(grains):
    for field, values, ids, message in [
        ("velocity", np.ones((2, 6)), None, r"shape \(6, 2\), .* not \(2, 6\)"),
        ("velocity", [[1, 1], [1, np.nan]], [0, 1], r"velocity\[1, 1\] is nan"),
        ("velocity", "fast", None, "real numbers"),
        ("velocity", 1, [0.5], "whole numbers"),
        ("velocity", 1, [True] * 6, "for a mask"),
        ("velocity", 1, [0, 77], "77"),
        ("velocty", 1, None, "did you mean 'velocity'"),
    ]:
        with pytest.raises(sphagnum.InputError, match=message):
            grains.write("grains", field, values, ids=ids)
    assert_array_equal(grains.read("grains", "velocity"), 0)


def test_messages_about_a_dict_name_its_keys(device, caplog):
    def load(**changes):
        sphagnum.Simulation(GRAINS | changes, device=device)

    with pytest.raises(
        ValueError, match=r"^scene\['stages'\]\[0\]\['integrate'\]\['step'\]: "
    ):
        load(stages=[{"integrate": {"step": 1}}])
    with pytest.raises(ValueError, match=r"^scene\['gravity'\]\[1\]: nan"):
        load(gravity=[0, np.nan])
    with caplog.at_level(logging.WARNING, "sphagnum"):
        load()
    assert caplog.messages[0].startswith(
        "scene['groups']['grains']['initial']['heat']: "
    )


def test_the_sweep_finds_that_dams_of_any_size_break_alike(tmp_path):
    script = Path(__file__).parents[2] / "examples/python/sweep.py"
    lines = subprocess.check_output(
        [sys.executable, script, "0.05715", "0.3"], cwd=tmp_path
    )
    small, large = (float(line.split()[-2]) for line in lines.splitlines())
    # Martin and Moyce measured 3.64 widths at this time.
    assert small == pytest.approx(large, rel=0.01) == pytest.approx(3.64, rel=0.15)
    assert (tmp_path / "sweep.png").stat().st_size > 0


def test_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names = {}
    exec("".join(re.findall("```python(.*?)```", page, re.DOTALL)), names)
    assert names["water"].times[-1] == names["totals"]["time"][-1] == 0.45
    assert_allclose(names["slopes"], [[1, 2, 3]] * 1000)
