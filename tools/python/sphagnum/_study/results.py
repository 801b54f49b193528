"""What a study finds."""

from dataclasses import dataclass
from pathlib import Path

from .convergence import Convergence, digits_for


@dataclass(frozen=True)
class StudyRun:
    """One row of `study.csv`."""

    folder: Path
    #: Of the varied parameters. A formula stays text until its run has evaluated it.
    values: dict[str, float | str]
    #: "done", "failed", or "unfinished" while the study has not come to its end.
    status: str
    #: Why it failed, or why a measure is missing or has left rows out.
    cause: str
    #: By label. Only a run that is done has them.
    measures: dict[str, float]
    spacing: float | None
    particles: int | None
    warnings: list[str]


@dataclass(frozen=True)
class Study:
    scene: Path
    folder: Path
    #: By label.
    formulas: dict[str, str]
    from_time: float | None
    runs: list[StudyRun]
    #: For each measure, and each series of runs in which the spacing varies.
    convergence: list[Convergence]

    def series(self, name: str) -> list[tuple[dict[str, float | str], list[StudyRun]]]:
        """The runs that differ only in this parameter, with the values of the others."""
        groups: dict[tuple[tuple[str, float | str], ...], list[StudyRun]] = {}
        for run in self.runs:
            others = tuple(item for item in run.values.items() if item[0] != name)
            groups.setdefault(others, []).append(run)
        return [(dict(others), runs) for others, runs in groups.items()]


def value_text(value: float | str | None, digits: int = 6) -> str:
    return (
        ""
        if value is None
        else value
        if isinstance(value, str)
        else f"{value:.{digits}g}"
    )


def row_texts(study: Study, run: StudyRun) -> list[str]:
    """Its varied values and its measures, for a table that people read."""
    texts = [value_text(value, 10) for value in run.values.values()]
    for label in study.formulas:
        column = [each.measures[label] for each in study.runs if label in each.measures]
        texts.append(value_text(run.measures.get(label), digits_for(column)))
    return texts


def values_text(values: dict[str, float | str]) -> str:
    return ", ".join(
        f"{name} = {value_text(value, 10)}" for name, value in values.items()
    )
