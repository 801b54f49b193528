"""Measures a study's runs, as their folders are now."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .._native import InputError
from .._runs.folder import RECORD_NAME, RunFolder
from .._runs.record import read_record
from .convergence import Convergence, analysed
from .measures import Measure
from .plan import Case
from .results import Study, StudyRun


def check_measures(measures: Sequence[Measure], folder: Path) -> None:
    """Raises for a formula that does not fit the tables, while there is time to mend it."""
    run = RunFolder(folder)
    for measure in measures:
        measure.of(run)


def measured(case: Case, cause: str | None, measures: Sequence[Measure]) -> StudyRun:
    """`cause` is that of its failure, "" if it is done, and None if it has not ended."""
    values = {name: _number_or_text(text) for name, text in case.values.items()}
    status = "unfinished" if cause is None else "failed" if cause else "done"
    row = StudyRun(case.folder, values, status, cause or "", {}, None, None, [])
    if status == "failed":
        # One that was refused has no record, or only that of an earlier run.
        with suppress(InputError, OSError):
            record = read_record(case.folder / RECORD_NAME)
            if record.error and record.error.splitlines()[0] in row.cause:
                return replace(row, warnings=record.warnings or [])
    if status != "done":
        return row
    run = RunFolder(case.folder)
    record = run.record
    numbers, remarks = {}, []
    for measure in measures:
        try:
            value, notes = measure.of(run)
        except InputError as error:
            remarks.append(str(error))
            continue
        if math.isfinite(value):
            numbers[measure.label] = value
        elif not notes:
            notes = [f"it comes to {value}"]
        remarks += [f"{measure.label}: {note}" for note in dict.fromkeys(notes)]
    return replace(
        row,
        values={
            name: record.parameters.get(name, value) for name, value in values.items()
        },
        cause="; ".join(remarks + run.problems),
        measures=numbers,
        spacing=record.spacing,
        particles=sum(group.count for group in record.groups.values()),
        warnings=record.warnings or [],
    )


def with_convergence(study: Study) -> Study:
    found = [
        series
        for name in study.runs[0].values
        for others, runs in study.series(name)
        for series in _convergence_along(name, others, runs, study.formulas)
    ]
    return replace(study, convergence=found)


def _convergence_along(
    name: str,
    others: dict[str, float | str],
    runs: list[StudyRun],
    formulas: Mapping[str, str],
) -> Iterator[Convergence]:
    by_spacing = {run.spacing: run for run in runs if run.spacing}
    if len(by_spacing) < 2:
        return
    doubts = []
    if len({run.particles for run in by_spacing.values()}) == 1:
        doubts.append(
            f"All runs have the same number of particles, so '{name}' may scale the scene and not refine it."
        )
    if missing := sum(run.status != "done" for run in runs):
        doubts.append(f"It lacks {missing} of the {len(runs)} runs.")
    if any(run.warnings for run in runs):
        doubts.append("Read the runs' warnings too.")
    for label in formulas:
        spacings = sorted(h for h, run in by_spacing.items() if label in run.measures)
        values = [by_spacing[spacing].measures[label] for spacing in spacings]
        series = analysed(Convergence(label, name, others, spacings, values))
        yield replace(series, sentences=series.sentences + doubts)


def _number_or_text(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
