"""Formulas that make one number of a run's tables, such as `max(abs(force.force_x))`."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from .._arrays import Array
from .._native import InputError
from .._runs.folder import RunFolder


def _mean(time: Array, values: Array, holds_means: bool) -> Any:
    """Over time, since rows need not be evenly spaced. Gaps do not count.

    A row that `holds_means` stands for the time since the last. Others take the trapezoid rule.
    """
    middles = values[1:] if holds_means else (values[1:] + values[:-1]) / 2
    spans = np.where(np.isnan(middles), 0, np.diff(time))
    return (
        np.nansum(middles * spans) / spans.sum() if spans.any() else np.nanmean(values)
    )


def _reduce(name: str, time: Array, values: Array, holds_means: bool) -> Any:
    if name in ("min", "max"):
        return np.nanmin(values) if name == "min" else np.nanmax(values)
    # The table of `poses` has a row for each body at each time.
    time, moments = np.unique(time, return_inverse=True)
    values = np.bincount(moments, values**2 if name == "rms" else values) / np.bincount(
        moments
    )
    if name == "last":
        return values[-1]
    mean = _mean(time, values, holds_means)
    return np.sqrt(mean) if name == "rms" else mean


_REDUCTIONS = ("mean", "min", "max", "last", "rms")
_FUNCTIONS: dict[str, np.ufunc] = {
    "min": np.minimum,
    "max": np.maximum,
    "pow": np.power,
    "atan2": np.arctan2,
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan")},
    **{
        name: getattr(np, name)
        for name in "abs sqrt cbrt exp log log10 sin cos tan sinh cosh tanh hypot radians degrees".split()
    },
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Measure:
    def __init__(self, label: str, formula: str, from_time: float | None) -> None:
        self.label, self.formula, self.from_time = label, formula, from_time
        if not label.strip() or not formula.strip():
            self.refuse("it needs a label and a formula, as in front=max(totals.max_x)")
        if formula.count("(") != formula.count(")"):
            self.refuse("its parentheses do not match")

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(f"the measure '{self.label}={self.formula}': {cause}")

    def of(self, run: RunFolder) -> tuple[float, list[str]]:
        """The value, which may be NaN, and remarks on rows that did not count."""
        start, end = self.from_time, run.record.end_time
        if start is not None and end is not None and start > end:
            self.refuse(
                f"it counts from t = {start:g} s, but the scene ends at {end:g} s"
            )
        evaluation = _Evaluation(self, run)
        with np.errstate(all="ignore"):
            return evaluation.number(), evaluation.remarks


class _Evaluation:
    """Python parses the formula, but nothing of it is executed."""

    def __init__(self, measure: Measure, run: RunFolder) -> None:
        self._measure = measure
        self._refuse = measure.refuse
        self._tables = run.tables()
        self._constants = {"pi": np.pi, **run.record.parameters}
        self._names: list[str] = []
        #: The tables and columns that the present reduction reads; None outside one.
        self._in_use: set[tuple[str, str]] | None = None
        self._columns = {
            f"{table}.{column}": (table, column)
            for table, columns in self._tables.items()
            for column in columns
        }
        self.remarks: list[str] = []

    def number(self) -> float:
        # A name may hold any character, or be a word of Python's, so it gets a stand-in.
        names = sorted([*self._columns, *self._constants], key=len, reverse=True)
        pattern = rf"(?<![\w.])({'|'.join(map(re.escape, names))})(?![\w.]|\s*\()"
        text = re.sub(pattern, self._stand_in, self._measure.formula.strip())
        if unknown := re.search(r"(?<![\w.])([^\W\d]\w*)\.(\w*)", text):
            table, column = unknown.groups()
            if table in self._tables:
                choices = ", ".join(self._tables[table])
                self._refuse(
                    f"'{table}' has no column '{column}'; choose from: {choices}"
                )
            choices = ", ".join(self._tables) or "none; add a stage such as 'totals'"
            self._refuse(f"the run has no table '{table}'; it has: {choices}")
        try:
            tree = ast.parse(text.replace("^", "**"), mode="eval")
        except (SyntaxError, ValueError):
            self._refuse("this is no formula; write one such as max(totals.max_x) / 2")
        return float(self._value(tree.body))

    def _stand_in(self, found: re.Match[str]) -> str:
        self._names.append(found[0])
        return f"__{len(self._names) - 1}"

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number):
                return np.float64(number)
            case ast.Name(id=name):
                return self._named(name)
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self._value(operand))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self._value(left), self._value(right))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, arguments)
        self._refuse("it may hold only numbers, names, calls, and + - * / ^")

    def _named(self, stand_in: str) -> Any:
        names = {f"__{k}": name for k, name in enumerate(self._names)}
        if stand_in not in names:
            self._refuse(
                f"'{stand_in}' is none of the scene's parameters; write a column as TABLE.COLUMN"
            )
        name = names[stand_in]
        if name in self._constants:
            return np.float64(self._constants[name])
        table, column = self._columns[name]
        if self._in_use is None:
            self._refuse(
                f"'{name}' is a whole column; take its {', '.join(_REDUCTIONS)}, as in max({name})"
            )
        self._in_use.add((table, column))
        if len(tables := {used for used, _ in self._in_use}) > 1:
            both = " and ".join(sorted(tables))
            self._refuse(
                f"{both} have rows of their own; reduce each by itself, and combine the numbers"
            )
        return self._tables[table][column]

    def _call(self, name: str, arguments: list[ast.expr]) -> Any:
        if name in _REDUCTIONS and len(arguments) == 1:
            return self._reduced(name, arguments[0])
        if name not in _FUNCTIONS and name not in _REDUCTIONS:
            choices = ", ".join(dict.fromkeys([*_REDUCTIONS, *_FUNCTIONS]))
            self._refuse(f"there is no function '{name}'; choose from: {choices}")
        needed = _FUNCTIONS[name].nin if name in _FUNCTIONS else 1
        if len(arguments) != needed:
            self._refuse(f"'{name}' takes {needed} and not {len(arguments)} arguments")
        return _FUNCTIONS[name](*map(self._value, arguments))

    def _reduced(self, name: str, argument: ast.expr) -> Any:
        used: set[tuple[str, str]] = set()
        outer, self._in_use = self._in_use, used
        values = self._value(argument)
        self._in_use = outer
        if not used:
            self._refuse(f"'{name}' needs a column, written as TABLE.COLUMN")
        table = next(iter(used))[0]
        time = self._tables[table]["time"]
        start = self._measure.from_time
        if start is not None:
            time, values = time[time >= start], values[time >= start]
        gaps = np.count_nonzero(np.isnan(values))
        if gaps == len(values):
            since = "" if start is None else f" from t = {start:g} s on"
            self.remarks.append(f"'{table}' has no number for it{since}")
            return np.float64("nan")
        if gaps and name != "last":
            self.remarks.append(
                f"{gaps} of {len(values)} rows of '{table}' have no number, and do not count"
            )
        if len(np.unique(self._tables[table].get("body", []))) > 1:
            self.remarks.append(f"the {name} is over all bodies of '{table}'")
        holds_means = (table, "discharge") in used and "volume" in self._tables[table]
        return _reduce(name, time, values, holds_means)
