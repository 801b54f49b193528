"""Runs a scene with several values of its parameters, and compares the results."""

import functools
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from .._devices import DeviceChoice
from .._native import InputError
from .._results import PathLike
from .._scene_text import parameter_texts
from .convergence import Convergence
from .results import Study, StudyRun

__all__ = ["Convergence", "Study", "StudyRun", "study"]


def study(
    scene: PathLike,
    vary: Mapping[str, Iterable[float | str]],
    measure: Mapping[str, str] | None = None,
    *,
    output_folder: PathLike | None = None,
    parameters: Mapping[str, float | str] | None = None,
    from_time: float | None = None,
    device: DeviceChoice = None,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Study:
    """Runs a scene file with each combination of the values in `vary`, as `sphagnum study`.

    `measure` has a formula for each label, such as {"front": "max(totals.max_x)"}; rows
    before `from_time` do not count. `parameters` hold for all runs. `jobs` is how many
    run at a time; by default, as many as the device has room for. Runs that the folder
    holds finished are not repeated, unless `overwrite`. A failed run raises nothing, but
    has its `cause` in the result.
    """
    # These import matplotlib and SciPy, which only those who study should wait for.
    from .._runs.folder import is_study
    from .evaluation import check_measures, measured, with_convergence
    from .files import claiming_folder, write_study
    from .measures import Measure
    from .plan import plan_cases
    from .plots import write_plots
    from .runner import Runner

    if isinstance(scene, Mapping):
        raise InputError(
            "a study takes a scene's file, since each run is a process of its own"
        )
    if jobs is not None and jobs < 1:
        raise InputError(f"at least 1 run must go at a time, not {jobs}")
    scene = Path(scene)
    folder = Path(output_folder or f"out/{scene.stem}_study")
    fixed = parameter_texts(parameters)
    measures = [Measure(*item, from_time) for item in (measure or {}).items()]
    cases = plan_cases(vary, fixed, [each.label for each in measures], folder)
    runner = Runner(scene, cases, fixed, device, jobs, overwrite)

    rows = {case: measured(case, None, measures) for case in cases}
    formulas = {each.label: each.formula for each in measures}

    def save() -> Study:
        found = with_convergence(
            Study(scene, folder, formulas, from_time, list(rows.values()), [])
        )
        write_study(found)
        return found

    check_tables = functools.partial(check_measures, measures)
    with (
        claiming_folder(folder, scene, overwrite) as lock,
        closing(runner.run(lock, progress, check_tables)) as endings,
    ):
        if overwrite or not is_study(folder):
            save()
        for case, cause in endings:
            rows[case] = measured(case, cause, measures)
            found = save()
        write_plots(found)
    return found
