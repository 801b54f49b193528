"""Particle simulation (SPH) on CPUs and GPUs."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from . import _native
from ._devices import DeviceInfo, devices
from ._estimates import SceneEstimate, estimate_scene
from ._gradients import cloud_gradient, volume_gradient
from ._installed import examples
from ._native import Error, InputError, Snapshot
from ._plots import plot_frame, plot_table
from ._reference import scene_reference, scene_schema
from ._regression import RegressionVerdict, run_regression_test
from ._results import Frame, Series, read_frame, read_series, read_table
from ._searches import KDTree, NeighborLists, nearest, neighbor_lists
from ._simulation import Simulation
from ._solids import Load, Pose
from ._study import Convergence, Study, StudyRun, study

if TYPE_CHECKING:
    from . import waves

__version__: str = _native.version

__all__ = [
    "Convergence",
    "DeviceInfo",
    "Error",
    "Frame",
    "InputError",
    "KDTree",
    "Load",
    "NeighborLists",
    "Pose",
    "RegressionVerdict",
    "SceneEstimate",
    "Series",
    "Simulation",
    "Snapshot",
    "Study",
    "StudyRun",
    "cloud_gradient",
    "devices",
    "estimate_scene",
    "examples",
    "nearest",
    "neighbor_lists",
    "plot_frame",
    "plot_table",
    "read_frame",
    "read_series",
    "read_table",
    "run_regression_test",
    "scene_reference",
    "scene_schema",
    "study",
    "volume_gradient",
    "waves",
]


def __getattr__(name: str) -> ModuleType:
    # SciPy takes half a second to import, so it waits until it is needed.
    if name == "waves":
        return importlib.import_module(".waves", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
