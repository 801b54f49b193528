"""How a simulation ends: by close(), in `with`, or with the interpreter."""

import json
import subprocess
import sys

import pytest
import sphagnum

DROP = {
    "dimensions": 2,
    "spacing": 0.1,
    "end_time": 1e6,
    "groups": {
        "water": {
            "kind": "fluid",
            "density": 1000,
            "fill": [{"box": {"min": [0, 0], "max": [0.4, 0.4]}}],
        }
    },
    "stages": [
        {"wcsph": {"sound_speed": 10}},
        {"totals": {"every": 100}},
        {"vtk": {"every": 1}},
    ],
}


def status(folder):
    return json.loads((folder / "run.json").read_text())["status"]


def test_with_finishes_the_output_and_frees_the_folder(device, tmp_path):
    with sphagnum.Simulation(DROP, device=device, output_folder=tmp_path) as drop:
        drop.advance_to(0.01)
        assert status(tmp_path) == "running"
    assert status(tmp_path) == "interrupted"
    assert list(sphagnum.read_table(tmp_path / "totals.csv")["time"]) == [0, 0.01]
    with pytest.raises(sphagnum.Error, match="closed"):
        drop.step()
    drop.close()

    short = {**DROP, "end_time": 0.02}
    with sphagnum.Simulation(short, device=device, output_folder=tmp_path) as reader:
        assert reader.count("water") == 16
    assert not (tmp_path / "previous").exists()
    with sphagnum.Simulation(short, device=device, output_folder=tmp_path) as second:
        second.advance_to(0.02)
    assert (status(tmp_path), status(tmp_path / "previous")) == ("done", "interrupted")


def test_a_callback_cannot_close_its_simulation(device):
    drop = sphagnum.Simulation(DROP, device=device)
    drop.on_step(sphagnum.Simulation.close)
    with pytest.raises(sphagnum.Error, match="callback cannot close"):
        drop.step()
    assert drop.steps == 1


@pytest.mark.parametrize("field", ["density", "mass"])
@pytest.mark.parametrize("value", [0, -1])
def test_a_density_or_mass_must_be_above_zero(device, field, value):
    drop = sphagnum.Simulation(DROP, device=device)
    before = drop.read("water", field)
    with pytest.raises(
        sphagnum.InputError, match=f"'{field}' of 'water' must be above zero"
    ):
        drop.write("water", field, value, ids=[3])
    with pytest.raises(sphagnum.InputError, match="must be above zero"):
        drop.add_particles("water", [[1, 1]], {field: value})
    assert (drop.read("water", field) == before).all()


@pytest.mark.parametrize(
    "work",
    [
        "drop.run()",
        "while True: drop.step()",
        "drop.on_step(lambda _: time.sleep(0.001)); drop.run()",
        "drop.on_step(lambda _: time.sleep(1000)); drop.run()",
        "while True: sphagnum.KDTree([[0, 0], [1, 1]]).query([0, 1])",
    ],
)
def test_the_interpreter_exits_in_good_order_while_a_daemon_thread_works(
    work, tmp_path
):
    script = f"""
import threading, time, sphagnum
def work():
    drop = sphagnum.Simulation({DROP}, output_folder="out")
    drop.step()
    ready.set()
    {work}
ready = threading.Event()
threading.Thread(target=work, daemon=True).start()
ready.wait()
time.sleep(0.3)
"""
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert status(tmp_path / "out") == ("running" if "1000" in work else "interrupted")
