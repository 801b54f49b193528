"""These tests use the command as its users do, and read only what it writes or serves."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

# A block slides along x at 1 m/s, above a floor. Its `heat` is the height at which it started.
SLIDING = """
parameters: {dp: 0.1, duration: 4, interval: 1, step: 0.25}
dimensions: 2
spacing: dp
end_time: duration
groups:
  block:
    kind: points
    fill: [box: {min: [0, 0], max: [1, 1]}]
    initial: {velocity: [1, 0], heat: y}
  floor: {kind: wall, fill: [box: {min: [0, -0.5], max: [5, -0.2]}]}
stages:
  - integrate: {time_step: step, groups: block}
  - totals: {of: block, fields: heat, every: interval}
  - vtk: {every: interval}
"""

# Water at rest in a tank of 0.2 m by 0.1 m, to a depth of 0.1 m, around a pier.
TANK = """
dimensions: 3
spacing: 0.0125
gravity: [0, 0, -9.81]
end_time: 0.004
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0, 0], max: [0.2, 0.1, 0.1]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0, 0], max: [0.2, 0.1, 0.15]}]}
  pier: {kind: wall, fill: [box: {min: [0.125, 0.025, 0], max: [0.175, 0.075, 0.175]}]}
stages: [vtk: {every: 0.002}]
"""

ODD_NAME = "=<img src=x onerror=\"document.title='hacked'\">$x^$"


class Project:
    """A folder to run the command in."""

    odd_name = ODD_NAME

    def __init__(self, folder):
        self.folder = folder
        (folder / "sliding.yaml").write_text(SLIDING)
        (folder / "tank.yaml").write_text(TANK)

    def __truediv__(self, name):
        return self.folder / name

    def start(self, *words, **options):
        device = os.environ.get("SPHAGNUM_TEST_DEVICE")
        choice = ["--device", device] if device and words[0] in ("run", "study") else []
        return subprocess.Popen(
            [sys.executable, "-m", "sphagnum", *words, *choice],
            cwd=self.folder,
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options},
        )

    def expect(self, status, *words, **options):
        """Returns what the command printed."""
        with self.start(*words, **options) as process:
            output = process.communicate()[0]
        assert process.returncode == status, output
        assert "Traceback" not in output
        return output

    def run_with_odd_names(self):
        """A group, a table, the folder and a comment of the scene all have the odd name."""
        quoted = json.dumps(ODD_NAME)
        scene = SLIDING.replace("floor:", f"{quoted}:").replace(
            "{of:", f"{{name: {quoted}, of:"
        )
        (self / "odd.yaml").write_text(f"{scene}# </pre>{ODD_NAME}\n")
        self.expect(0, "run", "odd.yaml", "--out", ODD_NAME)
        (self / ODD_NAME / "own.csv").write_text(
            "time,<b>bold</b>,other\n0,1,2\n1,2,3\n"
        )
        return ODD_NAME


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished"))
    for scene in ("sliding", "tank"):
        project.expect(0, "run", f"{scene}.yaml")
    return project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def with_runs(project, finished):
    """With copies of out/sliding and out/tank."""
    shutil.copytree(finished / "out", project / "out")
    return project


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.add_argument("--headless=new")
    options.add_argument("--window-size=1300,800")
    # CI runs as root in a container. No name but the loopback's resolves, as with no internet.
    options.add_argument("--no-sandbox")
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = shutil.which("chromedriver")
    assert driver, "these tests need chromium and chromium-driver"
    with webdriver.Chrome(service=Service(driver), options=options) as opened:
        yield opened
