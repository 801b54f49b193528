"""Regression tests, the reference and the estimates, on stones whose fall is known."""

import gzip
import json
import os
import re
import signal
import threading
from pathlib import Path

import pytest
import sphagnum
from numpy.testing import assert_allclose

ROOT = Path(__file__).parents[2]
STEP = 1 / 64
FALL = {
    "parameters": {"g": 8, "rows": 1, "end": 1},
    "dimensions": 2,
    "spacing": 1,
    "gravity": [0, "-g"],
    "end_time": "end",
    "groups": {
        "stones": {
            "kind": "points",
            "fill": [{"box": {"min": [0, 0], "max": [4, "rows"]}}],
        }
    },
    "stages": [{"integrate": {"time_step": STEP}}],
}
DRAG = """name: slow_down
doc: Drags each particle.
parameters:
  rate: {unit: 1/s, min: 0, doc: How fast the speed decays.}
after: i.acceleration -= rate * i.velocity
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(**changes):
    path = Path("fall.yaml")
    path.write_text(json.dumps(FALL | changes))
    return path


def with_stages(*stages):
    return {"stages": [*FALL["stages"], *stages]}


def baseline():
    return json.loads(
        gzip.decompress(Path("fall.baseline/values.json.gz").read_bytes())
    )


def test_a_baseline_holds_the_fall_and_notices_other_gravity(device, command, capfd):
    scene = saved()
    verdict = sphagnum.run_regression_test(scene, device=device)
    assert not verdict and verdict.status == "failed"
    assert "there is no baseline" in verdict.lines[0]

    assert sphagnum.run_regression_test(scene, update=True, device=device)
    last = baseline()["series"]["stones"][-1]
    # Semi-implicit Euler falls g t (t + dt) / 2.
    assert_allclose(last["fields"]["position"]["values"][1::3], 0.5 - 4 * (1 + STEP))
    verdict = sphagnum.run_regression_test(scene, device=device)
    assert (verdict.scene, verdict.status, verdict.lines) == (
        scene,
        "passed",
        ("identical",),
    )
    assert verdict.seconds > 0
    assert "1 of 1 passed" in command(".", "test", "fall.yaml")

    heavier = {"parameters": {"g": 9}, "device": device}
    assert sphagnum.run_regression_test(scene, **heavier).status == "failed"
    assert sorted(os.listdir()) == ["fall.baseline", "fall.yaml"]
    assert not sphagnum.run_regression_test(scene, differences="off.vtp", **heavier)
    assert_allclose(
        sphagnum.read_frame("off.vtp")["acceleration_difference"], [[0, -1, 0]] * 4
    )
    assert capfd.readouterr() == ("", "")


def test_a_released_baseline_passes(device):
    scene = ROOT / "tests/regression/drifting_drop_2d.yaml"
    assert sphagnum.run_regression_test(scene, device=device)


def test_a_table_of_thousands_of_columns_is_compared(device):
    line = {"at": [0, 0], "to": [2499, 0], "count": 2500, "fields": ["position"]}
    scene = saved(**with_stages({"probe": line}), test={"steps": 0})
    assert sphagnum.run_regression_test(scene, update=True, device=device)
    table = baseline()["tables"]["probe"]
    assert_allclose(
        [table[f"position_x_{k}"][0] for k in range(2500)], range(2500), atol=1e-3
    )
    assert sphagnum.run_regression_test(scene, device=device).lines == ("identical",)


def test_bad_input_is_a_verdict_and_records_nothing(device):
    def refusal(scene, **options):
        verdict = sphagnum.run_regression_test(scene, device=device, **options)
        assert not verdict and verdict.status == "bad_input"
        return verdict.lines[0]

    assert "absent.yaml" in refusal("absent.yaml")
    assert "'test' has no key 'step'" in refusal(saved(test={"step": 1}), update=True)
    assert "under 'set'" in refusal(saved(), update=True, parameters={"g": 1})
    assert os.listdir() == ["fall.yaml"]
    os.mkdir("fall.baseline")
    Path("fall.baseline/baseline.json").write_text("{")
    assert "record it anew with update=True" in refusal("fall.yaml")
    with pytest.raises(sphagnum.InputError, match="save the dict"):
        sphagnum.run_regression_test(FALL)


def test_ctrl_c_ends_a_test_and_records_nothing(device):
    timer = threading.Timer(1, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        sphagnum.run_regression_test(saved(end_time=1e9), update=True, device=device)
    timer.join()
    assert os.listdir() == ["fall.yaml"]


def test_the_schema_and_the_reference_describe_a_plugin():
    Path("drag.yaml").write_text(DRAG)
    assert "slow_down" not in json.dumps(sphagnum.scene_schema())
    for plugins in ("drag.yaml", [saved(plugins=["drag.yaml"])]):
        schema = sphagnum.scene_schema(plugins=plugins)
        stage = schema["definitions"]["stage"]["properties"]["slow_down"]
        assert stage["required"] == ["rate"]
        assert stage["properties"]["rate"]["minimum"] == 0
        entry = sphagnum.scene_reference("slow_down", plugins=plugins)
        assert "rate: number in 1/s, at least 0; required" in entry
        assert "Drags each particle." in sphagnum.scene_reference(plugins=plugins)
    with pytest.raises(
        sphagnum.InputError, match="^there is no stage .*'wcsph'.*plugins="
    ):
        sphagnum.scene_reference("wcshp")
    with pytest.raises(sphagnum.InputError, match="absent.yaml"):
        sphagnum.scene_schema(plugins="absent.yaml")


def test_the_schema_and_the_reference_are_the_published_ones(command):
    assert sphagnum.scene_schema() == json.loads(command(".", "schema"))
    page = (ROOT / "docs/reference.md").read_text()
    assert sphagnum.scene_reference(markdown=True) == page
    with pytest.raises(sphagnum.InputError, match="leave the name out"):
        sphagnum.scene_reference("wcsph", markdown=True)


def test_estimates_foretell_a_run(device):
    scene = FALL | with_stages({"vtk": {"every": 0.25}})
    options = {"parameters": {"rows": 2500}, "device": device}
    estimate = sphagnum.estimate_scene(scene, **options)
    assert os.listdir() == []
    assert estimate.particles == {"stones": 10_000}
    assert (estimate.time_step, estimate.steps, estimate.is_scaled) == (STEP, 64, False)
    assert estimate.seconds == 64 * estimate.seconds_per_step > 0

    with sphagnum.Simulation(scene, output_folder="out", **options) as simulation:
        simulation.run()
        assert simulation.steps == estimate.steps
        peak = simulation.statistics()["peak_device_bytes"]
    # Position, velocity and acceleration alone are six floats.
    assert 10_000 * 6 * 4 <= estimate.memory_bytes <= peak
    written = sum(path.stat().st_size for path in Path("out").rglob("*.vtp"))
    assert estimate.disk_bytes == pytest.approx(written, rel=0.25)


def test_estimates_without_a_trial_are_what_check_prints(device, command):
    scene = sphagnum.examples() / "dam_break_2d.yaml"
    estimate = sphagnum.estimate_scene(
        scene, parameters={"across": 8}, device=device, trial=False
    )
    assert estimate.seconds is None and estimate.seconds_per_step is None
    options = ["--device", device] if device else []
    text = command(".", "check", scene, "--set", "across=8", *options)
    sizes = [1e6 * float(size) for size in re.findall(r"about (\S+) MB", text)]
    assert_allclose([estimate.memory_bytes, estimate.disk_bytes], sizes)
    assert f"at most {estimate.time_step:.4g} s, so {estimate.steps} steps" in text


def test_estimates_of_scenes_that_cannot_step(device, caplog):
    still = sphagnum.estimate_scene(FALL, parameters={"end": 0}, device=device)
    assert (still.steps, still.seconds) == (0, None)
    with pytest.raises(sphagnum.InputError, match=r"scene\['gravty'\]"):
        sphagnum.estimate_scene(FALL | {"gravty": [0, 1]}, device=device)

    Path("drag.yaml").write_text(DRAG)
    unstable = (
        FALL | with_stages({"slow_down": {"rate": 1e30}}) | {"plugins": ["drag.yaml"]}
    )
    assert sphagnum.estimate_scene(unstable, device=device).seconds is None
    assert "a trial of the first steps failed" in caplog.text
