"""What a scene will cost, as `sphagnum check` prints it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._devices import DeviceChoice, choice_text
from ._messages import reporting
from ._results import PathLike
from ._scene_text import SceneText, parameter_texts


@dataclass(frozen=True)
class SceneEstimate:
    """`steps` and `seconds` are lower bounds, since the step shortens as a flow speeds up.

    The bytes have three digits. `time_step` and `steps` are 0 for a scene with no
    duration. The times on the wall clock are None unless a trial took steps, and
    `is_scaled` tells that the trial was at a wider spacing than the scene's.
    """

    particles: dict[str, int]
    memory_bytes: int
    disk_bytes: int
    time_step: float
    steps: int
    seconds: float | None = None
    seconds_per_step: float | None = None
    is_scaled: bool = False


def estimate_scene(
    scene: PathLike | Mapping[str, Any],
    *,
    parameters: Mapping[str, float | str] | None = None,
    device: DeviceChoice = None,
    trial: bool = True,
) -> SceneEstimate:
    """Loads a scene as Simulation does, and with `trial` times a few of its steps.

    Nothing is written. A trial that fails is logged as a warning.
    """
    text = None
    if isinstance(scene, Mapping):
        text = SceneText(scene)
        scene = SceneText.NAME
    messages = _native.Messages()
    with reporting(messages.take, text):
        counts, (memory, disk, time_step, steps), timing = _native.estimate_scene(
            messages,
            os.fsencode(scene),
            text.text if text else None,
            parameter_texts(parameters),
            choice_text(device),
            trial,
        )
    return SceneEstimate(
        dict(counts), int(memory), int(disk), time_step, int(steps), *(timing or ())
    )
