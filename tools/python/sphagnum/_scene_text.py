"""A scene that is given as a dict."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._native import InputError


class SceneText:
    """JSON, which is YAML too, with one line for each key or item."""

    #: It has no folder, so paths in the scene count from the working directory.
    NAME = "<dict>"

    def __init__(self, scene: Mapping[str, Any]) -> None:
        self._lines: list[tuple[str, str]] = []
        self._add("", scene, "scene", "")
        self.text = "\n".join(line for line, _ in self._lines)

    def with_keys(self, message: str) -> str:
        """Names places by their keys, since the caller has never seen the lines."""
        return re.sub(
            re.escape(self.NAME) + r"(?::(\d+):\d+)?",
            lambda place: self._lines[int(place[1] or 1) - 1][1],
            message,
        )

    def _add(self, key: str, value: Any, place: str, comma: str) -> None:
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if isinstance(value, Mapping):
            self._lines.append((key + "{", place))
            for name, item in value.items():
                self._add(f"{_json(str(name))}: ", item, f"{place}[{name!r}]", ",")
            self._lines.append(("}" + comma, place))
        elif isinstance(value, list | tuple):
            self._lines.append((key + "[", place))
            for index, item in enumerate(value):
                self._add("", item, f"{place}[{index}]", ",")
            self._lines.append(("]" + comma, place))
        else:
            try:
                self._lines.append((key + _json(value) + comma, place))
            except (TypeError, ValueError):
                raise InputError(
                    f"{place}: {value!r} is no finite number, text, list or dict"
                ) from None


def parameter_texts(parameters: Mapping[str, float | str] | None) -> dict[str, str]:
    return {name: str(value) for name, value in (parameters or {}).items()}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
