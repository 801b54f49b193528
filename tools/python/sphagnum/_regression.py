"""A scene's regression test, as `sphagnum test` runs it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import _native
from ._devices import DeviceChoice, choice_text
from ._messages import log_messages, reporting, reworded
from ._results import PathLike
from ._scene_text import parameter_texts

_Status = Literal["passed", "failed", "bad_input"]
#: In the order of the library's statuses.
_STATUSES: tuple[_Status, ...] = ("passed", "failed", "bad_input")


@dataclass(frozen=True)
class RegressionVerdict:
    """True if the test passed. `lines` then has one remark, and else each failure."""

    scene: Path
    status: _Status
    lines: tuple[str, ...]
    seconds: float

    def __bool__(self) -> bool:
        return self.status == "passed"


def run_regression_test(
    scene: PathLike,
    *,
    update: bool = False,
    parameters: Mapping[str, float | str] | None = None,
    device: DeviceChoice = None,
    differences: PathLike | None = None,
) -> RegressionVerdict:
    """Runs a scene file in a temporary folder, and compares it with its baseline.

    `update` records the baseline instead. `parameters` replace the scene's, to see whether
    the test would notice. A failure writes the points that differ to the .vtp file
    `differences`. A wrong scene or a failed run is told in the verdict, and not raised.
    """
    if isinstance(scene, Mapping):
        raise _native.InputError(
            "a baseline lies beside its scene's file; save the dict with json.dump, "
            "and give that path"
        )
    messages = _native.Messages()
    with reporting(messages.take):
        status, lines, seconds = _native.test_scene(
            messages,
            os.fsencode(scene),
            parameter_texts(parameters),
            choice_text(device),
            update,
            os.fsencode(differences or ""),
            # Running any Python code also lets the interpreter act on Ctrl-C.
            lambda: log_messages(messages.take),
        )
    texts = tuple(reworded(line.decode(errors="replace")) for line in lines)
    return RegressionVerdict(Path(scene), _STATUSES[status], texts, seconds)
