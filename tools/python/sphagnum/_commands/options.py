"""What each command takes."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from . import actions


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="sphagnum")
    commands = parser.add_subparsers(required=True)
    for name, add_options, act in (
        ("view", _add_view_options, actions.view),
        ("study", _add_study_options, actions.study),
        ("report", _add_report_options, actions.report),
        ("movie", _add_movie_options, actions.movie),
    ):
        command = commands.add_parser(name, description=act.__doc__, allow_abbrev=False)
        add_options(command)
        command.set_defaults(act=act)
    return parser


def _within(
    kind: type[int] | type[float], low: float, high: float
) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = kind(text)
        if not low <= value <= high or not math.isfinite(value):
            raise ArgumentTypeError(f"{text} is not between {low:g} and {high:g}")
        return value

    return number


_finite = _within(float, -math.inf, math.inf)


def _add_scene_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="replace one of the scene's parameters",
    )
    add("--device", metavar="cpu|gpu|INDEX", help="default: a GPU if there is one")


def _add_view_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "place",
        type=Path,
        metavar="DIR|SCENE",
        help="a run's folder, or a scene that has not run",
    )
    add(
        "--port",
        type=_within(int, 0, 65535),
        metavar="N",
        help="default: 8642, or the next that is free",
    )
    add("--no-browser", action="store_true", help="only print the address")
    _add_scene_options(command)


def _add_study_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("scene", type=Path, metavar="SCENE", help="a YAML file")
    add(
        "--vary",
        action="append",
        required=True,
        metavar="NAME=A,B,C",
        help="a parameter and its values; several give each combination",
    )
    add(
        "--measure",
        action="append",
        default=[],
        metavar="LABEL=FORMULA",
        help="mean, min, max, last or rms of TABLE.COLUMN, or a formula of such",
    )
    add(
        "--from-time",
        type=_finite,
        metavar="T",
        help="measure only the rows from this time on",
    )
    add("--out", type=Path, metavar="DIR", help="default: out/<scene name>_study")
    _add_scene_options(command)
    add(
        "--jobs",
        type=_within(int, 1, 1024),
        metavar="N",
        help="runs at a time; default: as many as the device has room for",
    )
    add("--overwrite", action="store_true", help="repeat finished runs too")
    add("--quiet", action="store_true", help="show no progress")


def _add_picture_options(command: ArgumentParser, what: str, file: str) -> None:
    add = command.add_argument
    add("folder", type=Path, metavar="DIR", help=f"the folder of {what}")
    add("--out", type=Path, metavar="FILE", help=f"default: DIR/{file}")
    add(
        "--color",
        metavar="FIELD",
        help="such as pressure or velocity_x, or '' for a colour for each group; default: velocity",
    )

    add(
        "--clip",
        choices=["x", "y", "z"],
        help="cut the scene open at its middle, across this axis",
    )


def _add_report_options(command: ArgumentParser) -> None:
    _add_picture_options(command, "a run or a study", "report.html")


def _add_movie_options(command: ArgumentParser) -> None:
    _add_picture_options(
        command, "a run", "movie.mp4; a name that ends in .gif makes a GIF"
    )
    add = command.add_argument
    add(
        "--range",
        nargs=2,
        type=_finite,
        metavar=("LOW", "HIGH"),
        help="of the colour scale; default: that of the whole run",
    )
    add(
        "--show",
        action="append",
        default=[],
        metavar="NAME",
        help="draw only these groups, surfaces or grids",
    )
    add(
        "--camera",
        nargs=2,
        type=_finite,
        metavar=("AZIMUTH", "ELEVATION"),
        help="in degrees, for 3-D; default: 30 25",
    )
    add(
        "--width",
        type=_within(int, 400, 4096),
        default=1280,
        metavar="PIXELS",
        help="default: 1280",
    )
    add(
        "--fps",
        type=_within(float, 0.1, 120),
        default=20,
        metavar="N",
        help="frames a second; default: 20",
    )
