"""Holds a case's figures against their limits, and sets them out as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from model import Case, Figure, Panel, Run


@dataclass(frozen=True)
class Outcome:
    run: Run
    figures: dict[str, Figure]
    panels: list[Panel]


def outcome_of(case: Case, run: Run) -> Outcome:
    if not (run.folder / "run.json").is_file():
        raise ValueError(f"there is no run in {run.folder}")
    report = run.report()
    if report["status"] != "done":
        raise ValueError(report.get("error", f"its status is '{report['status']}'"))
    results = case.compare(run)
    return Outcome(
        run,
        {item.name: item for item in results if isinstance(item, Figure)},
        [item for item in results if isinstance(item, Panel)],
    )


def misses(case: Case, outcomes: Sequence[Outcome]) -> list[tuple[str, float]]:
    """The name and the spacing of each figure that fails. One that is NaN does."""
    found = []
    for k, outcome in enumerate(outcomes):
        spacing = outcome.run.spacing
        for name, figure in outcome.figures.items():
            size = abs(figure.value)
            holds = True
            if figure.limit is not None and spacing <= case.limits_from:
                holds = size <= figure.limit
            if figure.falls and k > 0:
                holds = holds and size < abs(outcomes[k - 1].figures[name].value)
            if not holds:
                found.append((name, spacing))
    return found


def limit_text(name: str, case: Case, outcomes: Sequence[Outcome]) -> str:
    judged = [one for one in outcomes if one.run.spacing <= case.limits_from]
    figures = [one.figures[name] for one in judged or outcomes]
    limits = dict.fromkeys(f"{one.limit:.3g}" for one in figures if one.limit)
    text = ", ".join(limits)
    if limits and len(judged) < len(outcomes):
        text += f" from {case.limits_from:.4g} m"
    return "; ".join(filter(None, [text, "falls" if figures[0].falls else ""]))


def device_text(report: Mapping[str, Any]) -> str:
    split = f" ({report['ranks']['count']} ranks)" if "ranks" in report else ""
    return f"{report['device']}{split}"


def markdown_table(case: Case, outcomes: Sequence[Outcome]) -> str:
    missed = misses(case, outcomes)
    reports = [outcome.run.report() for outcome in outcomes]
    counts = [sum(group["count"] for group in r["groups"].values()) for r in reports]
    rows = [
        ["Spacing (m)", *(f"{one.run.spacing:.4g}" for one in outcomes), "Limit"],
        ["Particles, with walls", *(f"{count:,}" for count in counts), ""],
    ]
    for name, figure in outcomes[0].figures.items():
        cells = [f"{name} ({figure.unit})" if figure.unit else name]
        for one in outcomes:
            value = f"{one.figures[name].value:.3g}"
            cells.append(
                f"**{value}, missed**" if (name, one.run.spacing) in missed else value
            )
        rows.append([*cells, limit_text(name, case, outcomes)])
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    table = "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in rows)
    devices = " and ".join(dict.fromkeys(map(device_text, reports)))
    return f"{table}\nRun on {devices}.\n"
