import os
import subprocess
import sys

import matplotlib
import pytest

matplotlib.use("Agg")


@pytest.fixture(scope="session")
def device():
    return os.environ.get("SPHAGNUM_TEST_DEVICE") or None


@pytest.fixture(scope="session")
def command(device):
    """Runs the package's command in a folder, and returns what it prints."""

    def run(folder, *arguments):
        options = ["--device", device] if device and arguments[0] == "run" else []
        line = [sys.executable, "-m", "sphagnum", *arguments, *options]
        return subprocess.check_output(line, cwd=folder, text=True)

    return run
