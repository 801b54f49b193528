"""What `run.json` says. Release 0.1 wrote fewer keys, so most have defaults."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._native import InputError


@dataclass(frozen=True)
class GroupRecord:
    count: int
    lost: int
    kind: str | None
    rest_density: float | None
    #: The table that sums the whole group.
    totals: str | None
    #: The greatest in any step, if it passed 5 %.
    density_error: float | None


@dataclass(frozen=True)
class Record:
    status: str = "unknown"
    error: str = ""
    version: str = ""
    device: str = ""
    ranks: int = 1
    steps: int = 0
    time: float = 0
    step_seconds: float = 0
    peak_device_bytes: int = 0
    parameters: dict[str, float] = field(default_factory=dict)
    groups: dict[str, GroupRecord] = field(default_factory=dict)
    #: None if the run did not keep them.
    warnings: list[str] | None = None
    scene_file: str = ""
    scene_text: str = ""
    dimensions: int | None = None
    spacing: float | None = None
    gravity: tuple[float, ...] | None = None
    start_time: float = 0
    end_time: float | None = None

    @property
    def fraction_done(self) -> float | None:
        if self.end_time is None or self.end_time <= self.start_time:
            return 1 if self.status == "done" else None
        return (self.time - self.start_time) / (self.end_time - self.start_time)


def read_record(path: Path) -> Record:
    try:
        report = json.loads(path.read_bytes())
        scene = report.get("scene", {})
        return Record(
            status=str(report["status"]),
            error=report.get("error", ""),
            version=report["version"],
            device=report["device"],
            ranks=report.get("ranks", {}).get("count", 1),
            steps=int(report["steps"]),
            time=float(report["time"]),
            step_seconds=float(report["step_seconds"]),
            peak_device_bytes=int(report["peak_device_bytes"]),
            parameters=dict(report["parameters"]),
            groups={name: _group_in(report, name) for name in report["groups"]},
            warnings=report.get("warnings"),
            scene_file=scene.get("file", ""),
            scene_text=scene.get("text", ""),
            dimensions=scene.get("dimensions"),
            spacing=scene.get("spacing"),
            gravity=tuple(scene["gravity"]) if "gravity" in scene else None,
            start_time=scene.get("start_time", 0),
            end_time=scene.get("end_time"),
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: this is no whole report of a run: {cause}") from None


def _group_in(report: dict[str, Any], name: str) -> GroupRecord:
    facts = report.get("scene", {}).get("groups", {}).get(name, {})
    return GroupRecord(
        count=int(report["groups"][name]["count"]),
        lost=int(report["groups"][name]["lost"]),
        kind=facts.get("kind"),
        rest_density=facts.get("rest_density"),
        totals=facts.get("totals"),
        density_error=report.get("density_errors", {}).get(name),
    )
