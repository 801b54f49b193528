"""Holds a case's figures against their limits, and sets them out as a table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from model import Case, Figure, Panel, Run

# What the tables of a run that went wrong can raise.
UNREADABLE = (OSError, ValueError, LookupError, ArithmeticError)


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


def orders(outcomes: Sequence[Outcome]) -> dict[str, tuple[float, float]]:
    """The measured and the least order of the figures that have one, by their rows."""
    first, last = outcomes[0], outcomes[-1]
    refinement = math.log(first.run.spacing / last.run.spacing)
    return {
        f"{name}, order": (
            math.log(abs(figure.value / last.figures[name].value)) / refinement,
            figure.order,
        )
        for name, figure in first.figures.items()
        if figure.order is not None and refinement > 0
    }


def misses(case: Case, outcomes: Sequence[Outcome]) -> list[tuple[str, float]]:
    """The name and the spacing of each figure that fails. One that is NaN does."""
    found = []
    for k, outcome in enumerate(outcomes):
        spacing = outcome.run.spacing
        for name, figure in outcome.figures.items():
            size = abs(figure.value)
            holds = figure.is_within_limit() or spacing > case.limits_from
            if figure.falls and k > 0:
                holds = holds and size < abs(outcomes[k - 1].figures[name].value)
            if not holds:
                found.append((name, spacing))
    for name, (order, least) in (orders(outcomes) if outcomes else {}).items():
        if not order >= least:
            found.append((name, outcomes[-1].run.spacing))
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


def aligned(rows: list[list[str]]) -> str:
    """As a table in Markdown. The first row is the head."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in rows)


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
    for name, (order, least) in orders(outcomes).items():
        value = f"{order:.2f}" if order >= least else f"**{order:.2f}, missed**"
        limit = f"{least:g} or more" if least else ""
        rows.append([name, *[""] * (len(outcomes) - 1), value, limit])
    devices = " and ".join(dict.fromkeys(map(device_text, reports)))
    return f"{aligned(rows)}\nRun on {devices}.\n"
