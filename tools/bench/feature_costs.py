"""feature_costs.py COMMAND DP STEPS [ROUNDS]: what features add to a step of the benchmark."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SCENES = Path(__file__).resolve().parents[2] / "scenes"
BOX = "fill: [box: {min: [0.1, 0.25, 0.25], max: [0.3, 0.45, 0.35]}]"
POINTS = [[0.04 * k, 0.3, 0.02] for k in range(1, 9)]


def variants() -> dict[str, str]:
    plain = (SCENES / "bench_dam_break_3d.yaml").read_text(encoding="utf-8")
    heat = f"plugins: [{json.dumps(str(SCENES / 'heat_conduction.yaml'))}]\n"
    sensors = f"  - probe: {{at: {POINTS}, every: 0.001}}\n"
    sensors += f"  - gauge: {{at: {POINTS[::2]}, every: 0.005}}\n"
    body = f"  box: {{kind: body, density: 500, {BOX}}}\n  tank:\n"
    return {
        "plain": plain,
        "extrapolated walls": plain.replace("walls: dynamic", "walls: extrapolated"),
        "heat": plain + "  - heat_conduction: {diffusivity: 1e-4}\n" + heat,
        "a floating box": plain.replace("  tank:\n", body),
        "probes and gauges": plain + sensors,
        "frames": plain + "  - vtk: {every: 0.01}\n",
    }


def step_seconds(command: list[str], scene: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.yaml").write_text(scene, encoding="utf-8")
        subprocess.run(
            [*command, f"{folder}/scene.yaml", "--out", f"{folder}/out"], check=True
        )
        report = json.loads(Path(folder, "out/run.json").read_text(encoding="utf-8"))
    return float(report["step_seconds"])


def main(program: str, spacing: str, steps: str, rounds: str = "3") -> None:
    command = [program, "run", "--quiet", f"--set=dp={spacing}", f"--steps={steps}"]
    scenes = variants()
    # The variants take turns, so that a busy spell hits all alike.
    times = [
        {name: step_seconds(command, scene) for name, scene in scenes.items()}
        for _ in range(int(rounds))
    ]
    for name in list(scenes)[1:]:
        ratio = statistics.median(each[name] / each["plain"] for each in times)
        print(f"{name}: {ratio - 1:+.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
