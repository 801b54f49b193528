#!/usr/bin/env python3
"""Records what a change to the core must not alter: kernels, launches and bits.

    tools/fingerprint.py build/bin/sphagnum before/     # at the old commit
    tools/fingerprint.py build/bin/sphagnum after/      # at the new one
    diff -r before after

For each example and regression scene, and each form of code, it writes the printed kernels, and a list of the
launches and of the hash of each output file after a few steps.
"""

import argparse
import hashlib
import json
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("scenes", "scenes/validation", "tests/regression", "examples/toolkit")


def scenes() -> list[Path]:
    files = [
        path for folder in FOLDERS for path in sorted((ROOT / folder).glob("*.yaml"))
    ]
    return [path for path in files if "\ndimensions:" in path.read_text()]


def bits_of(command: list[str], steps: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [*command, "--steps", str(steps), "--out", folder, "--quiet"], check=True
        )
        report = json.loads((Path(folder) / "run.json").read_text())
        lines = [
            f"{key} {report[key]}"
            for key in ("steps", "time", "launches", "list_builds")
        ]
        for path in sorted(Path(folder).rglob("*")):
            if path.suffix in (".vtp", ".vti", ".csv"):
                lines.append(
                    f"{path.relative_to(folder)} {hashlib.sha256(path.read_bytes()).hexdigest()[:16]}"
                )
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", help="the sphagnum to run")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=150)
    parser.add_argument("--forms", nargs="+", default=["vector", "scalar"])
    parser.add_argument("--only", default="", help="a part of the scenes' paths")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for scene in scenes():
        name = scene.relative_to(ROOT).with_suffix("").as_posix()
        for form in options.forms if options.only in name else []:
            stem = options.folder / f"{name.replace('/', '-')}-{form}"
            arguments = [str(scene), "--form", form]
            check = [options.command, "check", *arguments, "--print-code"]
            stem.with_suffix(".cl").write_bytes(
                subprocess.run(check, check=True, capture_output=True).stdout
            )
            stem.with_suffix(".txt").write_text(
                bits_of([options.command, "run", *arguments], options.steps)
            )


if __name__ == "__main__":
    main()
