"""The files that travel with the package."""

from pathlib import Path

from . import _native

PREFIX = Path(_native.__file__).parent
COMMAND = str(PREFIX / "bin/sphagnum")


def examples() -> Path:
    """The folder of the example scenes."""
    return (PREFIX / "share/sphagnum/scenes").resolve()
