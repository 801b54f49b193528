"""The `sphagnum` command."""

import os
import signal
import sys

from ._installed import COMMAND


def main() -> None:
    # Python ignores this signal, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # The command prints its own name in what to type next.
    is_on_path = os.path.basename(sys.argv[0]) == "sphagnum"
    # The command comes back to Python for view, study, report and movie.
    os.environ["SPHAGNUM_PYTHON"] = sys.executable
    os.execv(COMMAND, [sys.argv[0] if is_on_path else COMMAND, *sys.argv[1:]])


if __name__ == "__main__":
    main()
