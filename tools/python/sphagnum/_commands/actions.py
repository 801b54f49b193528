"""Carries the commands out. Each imports only the libraries that it needs."""

import re
import sys
import textwrap
from argparse import Namespace
from collections.abc import Iterable

from .. import _study
from .._native import InputError
from .._runs.folder import RunFolder
from .._study.results import Study, row_texts, values_text


def view(options: Namespace) -> int:
    """Shows a run, finished or not, or a scene before it runs, in the browser."""
    from .._view.sources import source_for

    parameters = _pairs("--set", options.set, "dp=0.01")
    with source_for(options.place, parameters, options.device) as source:
        from .._view.server import serve

        serve(source, options.port, not options.no_browser)
    return 0


def study(options: Namespace) -> int:
    """Runs a scene with several values of its parameters, and compares the results."""
    varied = _pairs("--vary", options.vary, "dp=0.04,0.02,0.01")
    found = _study.study(
        options.scene,
        {name: _values_in(text) for name, text in varied.items()},
        _pairs("--measure", options.measure, "front=max(totals.max_x)"),
        output_folder=options.out,
        parameters=_pairs("--set", options.set, "dp=0.01"),
        from_time=options.from_time,
        device=options.device,
        jobs=options.jobs,
        overwrite=options.overwrite,
        progress=not options.quiet,
    )
    _print_study(found)
    return int(any(run.status != "done" for run in found.runs))


def report(options: Namespace) -> int:
    """Writes a run or a study as one HTML file that needs no network."""
    from .._report import write_report

    path = options.out or options.folder / "report.html"
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report's name must end in .html")
    _warn_of(write_report(options.folder, path, options.color, options.clip))
    print(f"the report is {path}")
    return 0


def movie(options: Namespace) -> int:
    """Writes a run's frames as an MP4 or a GIF, with one colour scale throughout."""
    run = RunFolder(options.folder)
    if options.range and options.range[0] >= options.range[1]:
        raise InputError("--range: LOW must be less than HIGH")
    from .._pictures.look import Look
    from .._pictures.movie import write_movie

    path = options.out or options.folder / "movie.mp4"
    count = write_movie(
        run,
        path,
        color=options.color,
        clip=options.clip,
        limits=options.range and tuple(options.range),
        layers=options.show,
        direction=options.camera or (Look.azimuth, Look.elevation),
        width=options.width,
        rate=options.fps,
    )
    _warn_of(run.problems)
    if run.record.status != "done":
        print(
            f"warning: the run is not finished; its status is '{run.record.status}'",
            file=sys.stderr,
        )
    print(f"the movie is {path}, with {count} frames")
    return 0


def _pairs(option: str, words: list[str], example: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words:
        # A label may hold an equals sign, and a parameter's formula may.
        name, sign, value = (
            word.rpartition("=") if option == "--measure" else word.partition("=")
        )
        if not sign or not name.strip():
            raise InputError(
                f"{option} {word}: write it with a name in front, such as {example}"
            )
        if name.strip() in pairs:
            raise InputError(f"{option} {word}: '{name.strip()}' is given twice")
        pairs[name.strip()] = value.strip()
    return pairs


def _values_in(text: str) -> list[str]:
    """Parts them at the commas outside parentheses."""
    values = [""]
    for part in re.split("(,)", text):
        if part == "," and values[-1].count("(") == values[-1].count(")"):
            values.append("")
        else:
            values[-1] += part
    return values


def _warn_of(problems: Iterable[str]) -> None:
    for problem in problems:
        print(f"warning: left out: {problem}", file=sys.stderr)


def _print_study(found: Study) -> None:
    rows = [[*found.runs[0].values, *found.formulas, "status"]]
    rows += [[*row_texts(found, run), run.status] for run in found.runs]
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    for run in found.runs:
        for remark in filter(
            None, [run.cause, *(f"warning: {text}" for text in run.warnings)]
        ):
            print(f"\n{values_text(run.values)}: {remark}")
    for series in found.convergence:
        print(
            f"\n{series.label}"
            + (f", at {values_text(series.others)}" if series.others else "")
        )
        for sentence in series.sentences:
            print(
                textwrap.fill(
                    sentence, 100, initial_indent="  ", subsequent_indent="  "
                )
            )
    print(f"\nthe results are in {found.folder}")
