"""Hearing what the person does, so that they can show how a game is worked. Sends no input."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from minebot.desktop.hooks import Callbacks, hooked
from minebot.geometry import Point

_DEAF = (
    "The keys and the mouse cannot be heard ({cause}): run `minebot doctor`, or calibrate from"
    " screenshots with --image."
)
_MODIFIERS = ("ctrl", "shift", "alt")
_KEY_NAMES = {"esc": "escape"}


class Input(NamedTuple):
    """A key, or "left" or "right" with the `point` clicked. `held` is how long the button was."""

    name: str
    modifiers: tuple[str, ...] = ()
    point: Point | None = None
    held: float = 0


@contextlib.contextmanager
def overhear(scale: float = 1) -> Iterator[list[Input]]:
    """A list that grows with each key and click. `scale` is captured pixels per mouse unit."""
    ears = _Ears(scale)
    keys: Callbacks = {"on_press": ears.pressed, "on_release": ears.released}
    with hooked(keys, {"on_click": ears.clicked}, _DEAF):
        yield ears.heard


class _Ears:
    def __init__(self, scale: float) -> None:
        self.heard: list[Input] = []
        self._scale = scale
        self._down: set[str] = set()
        self._pressed_at = 0.0

    def pressed(self, key: Any) -> None:
        name = _name_of(key)
        if name in _MODIFIERS:
            self._down.add(name)
        elif name:
            self.heard.append(Input(name, self._modifiers()))

    def released(self, key: Any) -> None:
        self._down.discard(_name_of(key))

    def clicked(self, x: int, y: int, button: Any, is_down: bool) -> None:
        if is_down:
            self._pressed_at = time.monotonic()
        elif button.name in ("left", "right"):
            point = round(x * self._scale), round(y * self._scale)
            held = time.monotonic() - self._pressed_at
            self.heard.append(Input(button.name, self._modifiers(), point, held))

    def _modifiers(self) -> tuple[str, ...]:
        return tuple(name for name in _MODIFIERS if name in self._down)


def _name_of(key: Any) -> str:
    if character := getattr(key, "char", None):
        # Windows reports Ctrl+N as the control character 14.
        return chr(ord(character) + 96) if character < " " else str(character).lower()
    name = str(getattr(key, "name", "")).removesuffix("_l").removesuffix("_r").replace("_", "")
    return _KEY_NAMES.get(name, name)
