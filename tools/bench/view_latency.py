"""Times the pictures of `view` on three frames of the 3-D dam break.

Usage: view_latency.py SPHAGNUM SPACING
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

SCENE = Path(__file__).parents[2] / "scenes/bench_dam_break_3d.yaml"


def print_times(address: str) -> None:
    times = json.load(urlopen(f"{address}state"))["times"]
    for what, query in {
        "the first picture": "sharpness=2",
        "the first draft": "draft=1&azimuth=40",
        "a draft while turning": "draft=1&azimuth=50",
        "the full picture after it": "sharpness=2&azimuth=50",
        "another frame": f"sharpness=2&time={times[1]}",
        "a clip plane": f"sharpness=2&time={times[1]}&clip=y",
    }.items():
        began = time.perf_counter()
        with urlopen(f"{address}picture?width=950&height=550&{query}") as answer:
            remark = json.loads(answer.headers["Picture-Facts"])["remark"]
        print(f"{what}: {time.perf_counter() - began:.2f} s; {remark or 'whole'}")


def main(command: str, spacing: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scene, out = Path(folder) / "scene.yaml", f"{folder}/out"
        scene.write_text(SCENE.read_text() + "  - vtk: {every: step}\n")
        options = ["--set", f"dp={spacing}", "--steps", "2", "--out", out]
        subprocess.run([command, "run", scene, *options], check=True)
        line = [command, "view", out, "--no-browser"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as viewer:
            try:
                assert viewer.stdout
                print_times(re.findall(r"http\S+", viewer.stdout.readline())[0])
                print(
                    re.findall(
                        "VmHWM.*", Path(f"/proc/{viewer.pid}/status").read_text()
                    )[0]
                )
            finally:
                viewer.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
