"""Renews the pictures and run times in docs/gallery.md. tools/gallery starts it."""

import re
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from sphagnum._pictures.painter import Painter, look_for_file
from sphagnum._pictures.survey import outline_of
from sphagnum._runs.folder import RunFolder

PAGE = Path("docs/gallery.md")
# A page's entry says what to show, as in <!-- dike velocity 18 -->: the scene, the field and the time.
ENTRY = re.compile(r"(<!-- (\w+) (\w+) ([\d.]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def timed_run(scene: str, folder: Path) -> float:
    line = [
        "build/bin/sphagnum",
        "run",
        scene,
        "--quiet",
        "--overwrite",
        "--out",
        str(folder),
    ]
    # The first run of a scene compiles its kernels, and later ones find them cached.
    subprocess.run([*line, "--steps", "100"], check=True)
    began = time.perf_counter()
    subprocess.run(line, check=True)
    return time.perf_counter() - began


def renewed(name: str, color: str, moment: float, painter: Painter) -> str:
    scene, folder = f"scenes/{name}.yaml", Path("out/gallery") / name
    seconds = timed_run(scene, folder)
    run = RunFolder(folder)
    outline = outline_of(run)
    width = 900 if run.dimensions == 2 else 720
    look = replace(look_for_file(run, outline, width, color), time=moment)
    picture = f"gallery/{name}.jpg"
    painter.paint(run, outline, look).image.reduce(2).save(
        PAGE.parent / picture, quality=88, subsampling=0
    )
    particles = sum(group.count for group in run.record.groups.values())
    return (
        f"![{name}, coloured by {color}]({picture})\n\n"
        f"    sphagnum run {scene}\n\n"
        f"[The scene](../{scene}) has {particles:,} particles, and runs in {float(f'{seconds:.2g}'):g} s.\n"
    )


def main(names: list[str]) -> None:
    page = PAGE.read_text(encoding="utf-8")
    known = [entry[2] for entry in ENTRY.finditer(page)]
    if unknown := set(names) - set(known):
        sys.exit(f"{PAGE} has no {', '.join(unknown)}; choose from: {', '.join(known)}")
    painter = Painter()

    def renew(entry: re.Match[str]) -> str:
        head, name, color, moment, end = entry.groups()
        if names and name not in names:
            return entry[0]
        return head + renewed(name, color, float(moment), painter) + end

    PAGE.write_text(ENTRY.sub(renew, page), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
