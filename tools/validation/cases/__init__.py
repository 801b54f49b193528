"""Each module here is one family of cases, and lists them in CASES."""

import importlib
import pkgutil

from model import Case


def all_cases() -> list[Case]:
    return [
        case
        for module in pkgutil.iter_modules(__path__)
        for case in importlib.import_module(f"{__name__}.{module.name}").CASES
    ]
