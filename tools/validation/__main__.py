"""Runs the validation cases, compares them with theory and measurements, and plots.

The status is 1 if a run fails or a limit is missed.
"""

import argparse
import importlib.util
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from cases import all_cases
from model import Case, Run
from refined_scenes import with_twins
from running import run_all
from summary import summary_table
from under_wcsph import write_scenes
from verdict import UNREADABLE, markdown_table, misses, outcome_of

ROOT = Path(__file__).resolve().parents[2]
MANUAL = ROOT / "docs/validation.md"


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tools/validate", description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", metavar="CASE", help="names or their starts (default: all)")
    add("--data", type=Path, metavar="DIR", help="the folder of measured data")
    add("--out", type=Path, metavar="DIR", default=Path("out/validation"))
    add("--device", help="cpu, gpu or an index (default: a GPU if there is one)")
    add("--jobs", type=int, default=1, metavar="N", help="runs at once")
    add("--launcher", type=shlex.split, default=[], help='such as "mpirun -n 4"')
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="as for run")
    add("--command", type=Path, metavar="FILE", default=ROOT / "build/bin/sphagnum")
    add(
        "--summary", action="store_true", help="set the results under wcsph beside them"
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--spacing", type=float, action="append", metavar="DP", help="repeatable")
    add("--coarsest", type=int, metavar="N", help="only the N coarsest spacings")
    add("--docs", action="store_true", help="renew the results in docs/validation.md")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--list", action="store_true", help="only list the cases")
    add("--run-only", action="store_true", help="needs no data and no matplotlib")
    add("--compare-only", action="store_true", help="use the tables in --out")
    return parser


def chosen_cases(parser: argparse.ArgumentParser, names: Sequence[str]) -> list[Case]:
    cases = {case.name: case for case in all_cases()}
    chosen = {}
    for name in names or ["*"]:
        pattern = name if name in cases else name + "*"
        matches = {key: case for key, case in cases.items() if fnmatch(key, pattern)}
        if not matches:
            parser.error(f"there is no case '{name}'; choose from {', '.join(cases)}")
        chosen.update(matches)
    return list(chosen.values())


def renew_manual(name: str, table: str, picture: Path | None = None) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- end -->`."""
    if picture:
        (MANUAL.parent / "validation").mkdir(exist_ok=True)
        shutil.copyfile(picture, MANUAL.parent / "validation" / picture.name)
        table += f"\n![Plots of {name}](validation/{picture.name})\n"
    mark = f"<!-- {name} -->\n"
    text, count = re.subn(
        re.escape(mark) + ".*?(?=<!-- end -->)",
        lambda _: mark + table,
        MANUAL.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    if count == 0:
        sys.exit(f"{MANUAL} lacks the lines {mark.strip()} and <!-- end -->; add them")
    MANUAL.write_text(text, encoding="utf-8")


def judge(case: Case, runs: Sequence[Run], out: Path, renews_manual: bool) -> str:
    """Prints the case's table, draws its picture, and returns the verdict."""
    outcomes = []
    failures = []
    for run in runs:
        try:
            outcomes.append(outcome_of(case, run))
        except UNREADABLE as error:
            failures.append(f"at {run.spacing:g}, {type(error).__name__}: {error}")
    if outcomes:
        table = markdown_table(case, outcomes)
        print(f"\n{case.name}\n\n{table}", end="")
        picture = None
        if outcomes[0].panels and importlib.util.find_spec("matplotlib"):
            from plotting import plot

            picture = out / f"{case.name}.png"
            plot(outcomes, picture)
        if renews_manual and not failures:
            renew_manual(case.name, table, picture)
    failures += [f"{name} at {spacing:g}" for name, spacing in misses(case, outcomes)]
    if failures:
        return "FAILED: " + "; ".join(failures)
    if all(run.spacing > case.limits_from for run in runs):
        return f"not judged: its limits hold from a spacing of {case.limits_from:g}"
    return "passed"


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    cases = chosen_cases(parser, options.cases)
    if options.list:
        for case in cases:
            spacings = ", ".join(f"{spacing:g}" for spacing in case.spacings)
            print(f"{case.name}: scenes/{case.scene} at {spacings}", *case.data)
        return 0
    if options.data and not options.data.is_dir():
        parser.error(f"--data: {options.data} is not a folder")
    if options.jobs < 1 or (options.coarsest is not None and options.coarsest < 1):
        parser.error("--jobs and --coarsest must be 1 or more")
    if not options.compare_only and not options.command.is_file():
        parser.error(f"there is no {options.command}; build it, or give --command")
    if options.launcher and not shutil.which(options.launcher[0]):
        parser.error(f"--launcher: there is no program '{options.launcher[0]}'")
    if not options.run_only and not importlib.util.find_spec("matplotlib"):
        if options.docs:
            parser.error("--docs needs matplotlib; install it")
        print("There will be no plots, since matplotlib is not installed.")

    data = options.data or Path()
    verdicts = {}
    planned = []
    for case in cases:
        absent = [f for f in case.data if not (options.data and (data / f).is_file())]
        if absent and not options.run_only:
            verdicts[case.name] = f"skipped: needs --data with {', '.join(absent)}"
            continue
        for dp in sorted({*(options.spacing or case.spacings[: options.coarsest])})[
            ::-1
        ]:
            planned.append((case, Run(dp, options.out / case.name / f"{dp:g}", data)))

    pairs = [
        (case, run, Run(run.spacing, options.out / "wcsph" / case.name, data))
        for case, run in planned
        if options.summary and case.summary and run.spacing == case.summary_spacing()
    ]

    if not options.compare_only:
        command = [*options.launcher, options.command.resolve()]
        command += ["run", "--quiet", "--overwrite"]
        command += [f"--device={options.device}"] if options.device else []
        command += [f"--set={setting}" for setting in options.set]
        every_run = with_twins(planned, ROOT / "scenes", options.out / "refined_scenes")
        all_ran = run_all(command, ROOT / "scenes", every_run, options.jobs)
        if pairs:
            scenes = write_scenes(ROOT / "scenes", options.out / "wcsph/scenes")
            others = [(case, other) for case, _, other in pairs]
            run_all(command, scenes, others, options.jobs)
        if options.run_only:
            return 0 if all_ran else 1

    for case in cases:
        if runs := [run for owner, run in planned if owner is case]:
            verdicts[case.name] = judge(case, runs, options.out, options.docs)
    if pairs:
        try:
            table = summary_table(pairs)
        except UNREADABLE as error:
            verdicts["summary"] = f"FAILED: {error}"
        else:
            print(f"\n{table}", end="")
            if options.docs and len(pairs) == sum(bool(c.summary) for c in all_cases()):
                renew_manual("summary", table)
    print("", *(f"{name}: {verdict}" for name, verdict in verdicts.items()), sep="\n")
    return int(any(verdict.startswith("FAILED") for verdict in verdicts.values()))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
