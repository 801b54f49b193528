"""many_bodies.py COMMAND SECONDS: a step with 2000 loose cubes, against one with fixed ones."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SCENE = Path(__file__).resolve().parents[2] / "scenes/validation/armour.yaml"


def main(program: str, seconds: str) -> None:
    loose = SCENE.read_text(encoding="utf-8")
    fixed = re.sub(r"(?m)^ +(density: 2300|friction:|- poses:).*\n", "", loose)
    for name, scene in ("loose", loose), ("fixed", fixed.replace("body", "wall")):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(SCENE.with_suffix(".csv"), folder)
            Path(folder, "scene.yaml").write_text(scene, encoding="utf-8")
            options = ["--quiet", f"--set=duration={seconds}", "--out", f"{folder}/out"]
            subprocess.run(
                [program, "run", f"{folder}/scene.yaml", *options], check=True
            )
            report = json.loads(
                Path(folder, "out/run.json").read_text(encoding="utf-8")
            )
        steps = report["steps"]
        print(
            f"{name}: {steps} steps of {1000 * report['step_seconds'] / steps:.3f} ms"
        )
        print(f"  seconds by stage: {report['stages']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
