"""OpenCL devices."""

import functools
import os
from typing import NamedTuple

from . import _native

#: "cpu", "gpu", an index into devices(), or None for a GPU if there is one.
DeviceChoice = str | int | None


class DeviceInfo(NamedTuple):
    name: str
    platform: str
    driver: str
    is_cpu: bool
    is_gpu: bool
    has_double: bool
    compute_units: int
    memory_bytes: int


def devices() -> list[DeviceInfo]:
    """Every OpenCL device, in the order of their indices."""
    claim_driver()
    return [DeviceInfo(*device) for device in _native.devices()]


@functools.cache
def _first_process() -> int:
    return os.getpid()


def claim_driver() -> None:
    """Refuses a forked process, which would wait for ever on the driver's threads."""
    if _first_process() != os.getpid():
        raise _native.Error(
            "OpenCL does not work in a process that was forked after its first use; "
            "use threads, or multiprocessing.get_context('spawn')"
        )


def choice_text(device: DeviceChoice) -> str:
    claim_driver()
    return "" if device is None else str(device)


_open_toolkit = functools.cache(_native.Toolkit)


def toolkit(device: DeviceChoice) -> _native.Toolkit:
    """Calls share their device, so that each kernel is compiled once."""
    return _open_toolkit(choice_text(device))
