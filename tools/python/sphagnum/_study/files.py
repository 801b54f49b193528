"""A study's folder and tables."""

import csv
import dataclasses
import fcntl
import json
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .._native import InputError
from .._runs.folder import RECORD_NAME, STUDY_NAME, RunFolder, is_study
from .._runs.frames import RunFile
from .._runs.saving import replacing
from .convergence import Convergence
from .plan import OWN_COLUMNS
from .results import Study, StudyRun

_Cell = str | float | None
_ANALYSIS = ("verdict", "order", "extrapolated", "gci", "error_band")


@contextmanager
def claiming_folder(folder: Path, scene: Path, overwrite: bool) -> Iterator[int]:
    """Gives a locked descriptor. Runs inherit it, so the lock outlasts a killed study."""
    if folder.exists() and not folder.is_dir():
        raise InputError(
            f"{folder}: this is a file; name a folder, or a new one to make"
        )
    for name in (RECORD_NAME, "study.csv", "convergence.csv", "plots"):
        if (folder / name).exists() and not is_study(folder):
            raise InputError(
                f"{folder}: this holds a {name} that no study made; choose another folder"
            )
    if not overwrite:
        _refuse_other_scene(folder, scene)
    folder.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder / ".sphagnum-study", os.O_CREAT | os.O_RDWR, 0o666)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            logging.getLogger("sphagnum").warning(
                "waiting for the study that is using %s", folder
            )
            fcntl.flock(lock, fcntl.LOCK_EX)
        except OSError:
            # Some network file systems have no locks, which is no reason to refuse them.
            pass
        yield lock
    finally:
        os.close(lock)


def _refuse_other_scene(folder: Path, scene: Path) -> None:
    try:
        earlier = read_study(folder).scene
    except InputError:
        return
    if earlier.resolve() != scene.resolve():
        raise InputError(
            f"{folder}: this holds a study of another scene ({earlier}); choose another "
            "folder with --out, or replace it with --overwrite"
        )


def write_study(study: Study) -> None:
    record = dataclasses.asdict(study)
    del record["folder"]
    record["scene"] = os.path.relpath(study.scene.resolve(), study.folder.resolve())
    for run in record["runs"]:
        run["folder"] = run["folder"].name
    with replacing(study.folder / STUDY_NAME) as path:
        path.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    varied = list(study.runs[0].values)
    _write_csv(
        study.folder / "study.csv",
        [*varied, *study.formulas, *OWN_COLUMNS],
        [
            [
                *run.values.values(),
                *map(run.measures.get, study.formulas),
                run.status,
                run.cause,
                run.folder.name,
            ]
            for run in study.runs
        ],
    )
    if not study.convergence:
        (study.folder / "convergence.csv").unlink(missing_ok=True)
        return
    _write_csv(
        study.folder / "convergence.csv",
        ["measure", *varied, *_ANALYSIS, "finest", "remarks"],
        [
            [
                series.label,
                *(series.others.get(name, "refined") for name in varied),
                *(getattr(series, name) for name in _ANALYSIS),
                next(iter(series.values), None),
                " ".join(series.sentences),
            ]
            for series in study.convergence
        ],
    )


def read_study(folder: Path) -> Study:
    path = RunFile.at(folder, folder / STUDY_NAME).path
    try:
        record = json.loads(path.read_bytes())
        return Study(
            (folder / record["scene"]).resolve(),
            folder,
            record["formulas"],
            record["from_time"],
            [
                StudyRun(**{**run, "folder": folder / Path(run["folder"]).name})
                for run in record["runs"]
            ],
            [Convergence(**series) for series in record["convergence"]],
        )
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path}: this is no whole record of a study ({error}); run the study again, "
            "which repeats no finished run"
        ) from None


def open_finished_runs(study: Study) -> tuple[dict[Path, RunFolder], list[str]]:
    """By their folders; and what is wrong with any that has been deleted or emptied since."""
    runs, problems = {}, []
    for run in study.runs:
        try:
            if run.status == "done":
                runs[run.folder] = RunFolder(run.folder)
        except InputError as error:
            problems.append(str(error))
    return runs, problems


def _write_csv(
    path: Path, header: Sequence[str], rows: Sequence[Sequence[_Cell]]
) -> None:
    with (
        replacing(path) as unfinished,
        unfinished.open("w", newline="", encoding="utf-8") as file,
    ):
        csv.writer(file, lineterminator="\n").writerows(
            map(_cell, row) for row in (header, *rows)
        )


def _cell(value: _Cell) -> str:
    if not isinstance(value, str):
        return "" if value is None else repr(value).removesuffix(".0")
    # A spreadsheet would run such a cell as a formula; the apostrophe marks it as text.
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return "'" * is_formula + " ".join(value.splitlines())
