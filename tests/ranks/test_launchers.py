"""What a launch leaves to the user."""

import os
import subprocess

import pytest
from launching import COMMAND, ROOT, launch, report

SCENE = ROOT / "tests/formats/flume.yaml"


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    """A library that prints PoCL's thread count and the rank's cores at each build."""
    library = tmp_path_factory.mktemp("driver") / "driver.so"
    source = ROOT / "tests/tools/machines/driver/other_driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


@pytest.mark.parametrize(
    ("variable", "threads"),
    [("POCL_MAX_PTHREAD_COUNT", "{}"), ("POCL_CPU_MAX_CU_COUNT", "unset")],
)
def test_a_users_thread_count_wins(driver, tmp_path, variable, threads):
    cores = len(os.sched_getaffinity(0))
    settings = (f"LD_PRELOAD={driver}", f"{variable}={cores}")
    line = (COMMAND, "run", SCENE, "--steps", 0, "--out", tmp_path)
    printed = launch(2, "--bind-to", "none", "env", *settings, *line)
    builds = {row for row in printed.splitlines() if row.startswith("driver builds")}
    assert builds == {f"driver builds: threads {threads.format(cores)}, cores {cores}"}


def test_independent_runs_are_each_whole(tmp_path):
    script = 'SPHAGNUM_INDEPENDENT=1 exec "$0" run "$1" --steps 1 --out "$2/$$"'
    launch(2, "sh", "-c", script, COMMAND, SCENE, tmp_path)
    reports = [report(folder) for folder in tmp_path.iterdir()]
    assert [(each["steps"], "ranks" in each) for each in reports] == [(1, False)] * 2
