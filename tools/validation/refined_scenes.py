"""The scenes of cases that are refined, and of their twins with one spacing."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from model import Case, Run


def with_twins(
    runs: Sequence[tuple[Case, Run]], scenes: Path, folder: Path
) -> list[tuple[Case, Run]]:
    """Writes their scenes into a copy of `scenes`, and adds the twins' runs."""
    if any(case.refinement for case, _ in runs):
        shutil.copytree(scenes, folder, dirs_exist_ok=True)

    def written(case: Case, name: str, ending: str) -> Case:
        path = (folder / case.scene).with_stem(name)
        text = (scenes / case.scene).read_text(encoding="utf-8")
        path.write_text(text + ending, encoding="utf-8")
        return replace(case, name=name, scene=str(path.resolve()))

    found = []
    for case, run in runs:
        if not case.refinement:
            found.append((case, run))
            continue
        # A scene's last key is `stages`.
        stages = "".join(f"  - {stage}\n" for stage in case.refinement.stages)
        refine = f"refine: [{case.refinement.boxes}]\n"
        found.append((written(case, case.name, stages + refine), run))
        if ratio := case.refinement.twin_ratio:
            twin = replace(run.twin(), spacing=run.spacing / ratio)
            found.append((written(case, f"{case.name}_twin", stages), twin))
    return found
