"""Runs on several ranks, and what it means for two runs to agree."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import sphagnum

ROOT = Path(__file__).parents[2]
COMMAND = os.environ["SPHAGNUM_COMMAND"]
# Open MPI would refuse root, and more ranks than cores.
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


def launch(ranks, *line, status=0):
    """Returns standard output and standard error. A hang is a failure."""
    launcher = [os.environ["SPHAGNUM_LAUNCHER"], "-n", ranks] if ranks > 1 else []
    words = [str(word) for word in (*launcher, *line)]
    done = subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, timeout=900)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def run(ranks, scene, folder, *options, status=0):
    device = os.environ.get("SPHAGNUM_TEST_DEVICE", "")
    return launch(ranks, COMMAND, "run", scene, "--out", folder, "--device", device, *options, status=status)


def report(folder):
    return json.loads((folder / "run.json").read_text())


def last_frame(folder, group):
    return sphagnum.read_series(folder / f"{group}.pvd")[-1]


def assert_agree(one, other, spacing, sound_speed, fields=()):
    """The same particles, to 1e-3 spacings, 1e-4 of the sound speed, and 1e-3 of another field's range."""
    assert report(other)["groups"] == report(one)["groups"]
    for group in report(one)["groups"]:
        expected, found = last_frame(one, group), last_frame(other, group)
        np.testing.assert_array_equal(found["id"], expected["id"])
        limits = {"position": 1e-3 * spacing, "velocity": 1e-4 * sound_speed}
        limits.update({name: 1e-3 * np.ptp(expected[name]) for name in fields if name in expected})
        for name in limits.keys() & expected.keys():
            np.testing.assert_allclose(found[name], expected[name], rtol=0, atol=limits[name], err_msg=name)


def assert_tables_agree(one, other):
    """To a thousandth of the greatest value of its kind. A torque, which may cancel, counts as a force at 1 m."""
    assert sorted(path.name for path in other.glob("*.csv")) == sorted(path.name for path in one.glob("*.csv"))
    for path in one.glob("*.csv"):
        expected, found = sphagnum.read_table(path), sphagnum.read_table(other / path.name)
        for name, values in expected.items():
            kind = name.replace("torque", "force")[:3]
            scale = max(np.abs(kin).max() for key, kin in expected.items() if key.startswith(kind))
            np.testing.assert_allclose(found[name], values, rtol=0, atol=1e-3 * scale + 1e-5, err_msg=name)


def results(folder):
    """The bytes of all frames and tables."""
    kinds = {".pvd", ".pvtp", ".vtp", ".csv"}
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.suffix in kinds}
