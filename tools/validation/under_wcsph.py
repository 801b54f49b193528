"""The same scenes under wcsph, each with the settings that suit it."""

import re
import shutil
from fnmatch import fnmatch
from pathlib import Path


def damped(sound_speed: str, viscosity: str = "alpha: 0.01") -> list[str]:
    return [
        f"wcsph: {{sound_speed: {sound_speed}}}",
        f"artificial_viscosity: {{{viscosity}}}",
        "density_diffusion",
    ]


def shifted(sound_speed: str) -> list[str]:
    return [f"wcsph: {{sound_speed: {sound_speed}}}", "shifting", "density_diffusion"]


# By the scene's name. The first pattern that matches counts.
STAGES = {
    "still_water*": damped("20 * sqrt(9.81 * depth)"),
    "floating_box": damped("40", "alpha: 0.05"),
    "standing_wave": damped("20 * sqrt(9.81)"),
    "closed_box": damped("10 * sqrt(2 * 9.81 * 0.6)"),
    "dam_break_2d": damped("20 * sqrt(9.81 * 2 * a)", "alpha: 0.02"),
    "dam_break_on_box": damped("20 * sqrt(9.81 * 0.55)"),
    "cylinder_entry": damped("20 * speed"),
    "open_channel_3d": damped("20", "alpha: 0.02, from: water"),
    "wave*": damped(
        "10 * sqrt(9.81 * depth), smoothing_ratio: 2", "alpha: 0.01, from: water"
    ),
    "cylinder_channel": shifted("14 * peak"),
    "moving_square": shifted("20"),
    "*": shifted("10"),
}


def write_scenes(scenes: Path, folder: Path) -> Path:
    """Copies a folder of scenes, with wcsph in place of flow."""
    shutil.copytree(scenes, folder, dirs_exist_ok=True)
    for path in folder.rglob("*.yaml"):
        stages = next(STAGES[key] for key in STAGES if fnmatch(path.stem, key))
        lines = "\n".join(f"  - {stage}" for stage in stages)
        text = re.sub(r"(?m)^  - flow\b.*", lines, path.read_text(encoding="utf-8"))
        # Without it, the wake of a cylinder tears open.
        text = text.replace("outflow_pressure: 0", "outflow_pressure: peak^2")
        path.write_text(text, encoding="utf-8")
    return folder
