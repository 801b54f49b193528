"""One table of all cases, under flow and under wcsph."""

from collections.abc import Sequence
from fnmatch import fnmatch

from model import Case, Figure, Run
from verdict import UNREADABLE, aligned, outcome_of


def worst(case: Case, run: Run, pattern: str) -> Figure:
    figures = outcome_of(case, run).figures
    matches = (figures[name] for name in figures if fnmatch(name, pattern))
    return max(matches, key=lambda figure: abs(figure.value))


def summary_table(pairs: Sequence[tuple[Case, Run, Run]]) -> str:
    """Each case comes with its run under flow, and that under wcsph."""
    rows = [["Case", "Spacing (m)", "Figure", "`flow`", "`wcsph`", "Limit"]]
    for case, run, other_run in pairs:
        for label, pattern in case.summary.items():
            figure = worst(case, run, pattern)
            try:
                other = f"{worst(case, other_run, pattern).value:.2g}"
            except UNREADABLE:
                other = "no result"
            value = f"{figure.value:.2g}"
            rows.append(
                [
                    f"`{case.name}`",
                    f"{run.spacing:.4g}",
                    f"{label} ({figure.unit})",
                    value if figure.is_within_limit() else f"**{value}, missed**",
                    other,
                    "" if figure.limit is None else f"{figure.limit:g}",
                ]
            )
    return aligned(rows)
