"""What scenes can say, as `sphagnum stages` and `sphagnum schema` print it."""

import json
import os
from collections.abc import Iterable
from typing import Any

from . import _native
from ._messages import reporting, reworded
from ._results import PathLike


def scene_schema(*, plugins: PathLike | Iterable[PathLike] = ()) -> dict[str, Any]:
    """The JSON Schema of scenes, in draft 7.

    Each of `plugins` is a plugin's file, or a scene that loads some.
    """
    messages = _native.Messages()
    with reporting(messages.take):
        return dict(json.loads(_native.schema_text(messages, _file_names(plugins))))


def scene_reference(
    name: str | None = None,
    *,
    plugins: PathLike | Iterable[PathLike] = (),
    markdown: bool = False,
) -> str:
    """The keys of a stage or shape, or of "scene", "group" or "test".

    With no name it lists them all, and with `markdown` it gives the whole reference page.
    `plugins` are as for scene_schema().
    """
    if markdown and name is not None:
        raise _native.InputError(
            "markdown=True gives the whole page; leave the name out"
        )
    messages = _native.Messages()
    with reporting(messages.take):
        data = _native.reference_text(messages, _file_names(plugins), name, markdown)
    text = data.decode(errors="replace")
    # The page is the manual's, which speaks of the command.
    return text if markdown else reworded(text)


def _file_names(plugins: PathLike | Iterable[PathLike]) -> list[bytes]:
    files = [plugins] if isinstance(plugins, str | os.PathLike) else plugins
    return [os.fsencode(file) for file in files]
