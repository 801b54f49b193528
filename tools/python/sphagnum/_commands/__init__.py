"""The commands that the `sphagnum` program hands to Python."""

import logging
import signal
import sys

from .._native import Error, InputError
from .options import make_parser


def main(words: list[str]) -> int:
    """Returns the exit status, as the program's other commands do."""
    parser = make_parser()
    options, unknown = parser.parse_known_args(words)
    if unknown:
        hint = "; part values by commas alone, and put a formula in quotes" * (
            words[0] == "study"
        )
        parser.error(f"'{words[0]}' does not take: {' '.join(unknown)}{hint}")
    logging.basicConfig(format="warning: %(message)s")
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        return int(options.act(options))
    except ModuleNotFoundError as error:
        print(
            f"'{words[0]}' needs the extra 'view' of the Python package, and {error.name} is missing. "
            f"Install it with:\n  {sys.executable} -m pip install 'sphagnum[view]'\n"
            "In a checkout, tools/view does that.",
            file=sys.stderr,
        )
        return 1
    except (InputError, Error, OSError) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
