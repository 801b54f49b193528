"""The library's errors and notices, in a Python caller's terms."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ._native import Error
from ._scene_text import SceneText

_logger = logging.getLogger("sphagnum")
_KEYWORDS = {
    " --accept-changes": " accept_changes=True",
    " --out": " output_folder=",
    " --overwrite": " overwrite=True",
    " --plugins FILE": " plugins=",
    " --resume": " resume=True",
    " with --update": " with update=True",
    "'sphagnum stages NAME'": "scene_reference(name)",
    "sphagnum stages: ": "",
}

#: Hands over the messages so far: whether each is a warning, and its text.
TakeMessages = Callable[[], list[tuple[bool, bytes]]]


def reworded(message: str, scene: SceneText | None = None) -> str:
    """Puts keywords for the command's flags, and a dict's keys for its lines."""
    for flag, keyword in _KEYWORDS.items():
        message = message.replace(flag, keyword)
    return scene.with_keys(message) if scene else message


def log_messages(take: TakeMessages, scene: SceneText | None = None) -> None:
    for is_warning, text in take():
        level = logging.WARNING if is_warning else logging.INFO
        _logger.log(level, reworded(text.decode(errors="replace"), scene))


@contextmanager
def reporting(take: TakeMessages, scene: SceneText | None = None) -> Iterator[None]:
    """Rewords the library's errors, and logs its messages at the end."""
    try:
        yield
    except Error as error:
        error.args = tuple(reworded(str(text), scene) for text in error.args)
        raise
    finally:
        log_messages(take, scene)
