"""The runs of a study."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from .._native import InputError

#: The last columns of `study.csv`.
OWN_COLUMNS = ("status", "cause", "folder")


@dataclass(frozen=True, eq=False)
class Case:
    #: Of the varied parameters, as `--set` takes them.
    values: dict[str, str]
    folder: Path


def plan_cases(
    vary: Mapping[str, Iterable[float | str]],
    fixed: Mapping[str, str],
    labels: Sequence[str],
    folder: Path,
) -> list[Case]:
    """Each combination, with the last parameter changing fastest."""
    if not vary:
        raise InputError("a study needs a parameter to vary, such as dp=0.04,0.02,0.01")
    for label in labels:
        if label in (*vary, *OWN_COLUMNS):
            raise InputError(
                f"the label '{label}' is already a column of study.csv; choose another"
            )
    choices = [_texts_of(name, values, fixed) for name, values in vary.items()]
    combinations = [dict(zip(vary, chosen)) for chosen in itertools.product(*choices)]
    return [Case(values, folder / _folder_name(values)) for values in combinations]


def _texts_of(
    name: str, values: Iterable[float | str], fixed: Mapping[str, str]
) -> list[str]:
    if name in fixed:
        raise InputError(f"'{name}' is both set and varied; leave one out")
    if name in OWN_COLUMNS:
        raise InputError(
            f"'{name}' is already a column of study.csv; rename that parameter"
        )
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"the values of '{name}' must be a list, not {values!r}")
    texts = [_plain(str(value).strip()) for value in values]
    if not texts or "" in texts:
        raise InputError(
            f"a value of '{name}' is empty; write them as {name}=0.04,0.02,0.01"
        )
    for text in texts:
        if texts.count(text) > 1:
            raise InputError(
                f"'{name}' has the value {text} twice. Commas part the values, so a number "
                "takes a decimal point"
            )
    return texts


def _plain(text: str) -> str:
    """One spelling for a number, so that 0.020 finds the run of 0.02."""
    try:
        return repr(float(text)).removesuffix(".0")
    except ValueError:
        return text


def _folder_name(values: dict[str, str]) -> str:
    # Sorted, so that the order of the options does not matter to a study that goes on.
    return ",".join(
        f"{quote(name, '')}={quote(values[name], '+')}" for name in sorted(values)
    )
