"""The person's keys and clicks, put together from a back end's raw events."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from minebot.core.geometry import Point
from minebot.core.settings import MODIFIERS


class Input(NamedTuple):
    """A key, or "left" or "right" with the `point` clicked. `held` is how long the button was.

    A modifier is an input of its own only if it is tapped alone.
    """

    name: str
    modifiers: tuple[str, ...] = ()
    point: Point | None = None
    held: float = 0


@dataclass
class Ears:
    """Turns a back end's events into inputs. `scale` is captured pixels per unit of the mouse."""

    scale: float
    on_input: Callable[[Input], None]
    on_release: Callable[[str], None] = lambda _: None
    on_move: Callable[[Point], None] = lambda _: None
    own_keys: Callable[[], Collection[str]] = tuple
    """The keys that are meant for minebot. Windows keeps these function keys from the game."""
    needs_mouse: bool = True
    """On Windows a hook makes every move of the pointer wait for our interpreter."""
    keys_down: set[str] = field(default_factory=set)
    _alone: str | None = None
    _pressed_at: float = 0

    def key(self, name: str, is_down: bool) -> None:
        """`name` is empty for a key that has none."""
        if is_down:
            if name not in self.keys_down:
                self._alone = None if self.keys_down else name
            self.keys_down.add(name)
            if name and name not in MODIFIERS:
                self.on_input(Input(name, self._modifiers()))
        else:
            self.keys_down.discard(name)
            if name == self._alone and name in MODIFIERS:
                self._alone = None
                self.on_input(Input(name))
            self.on_release(name)

    def button(self, x: float, y: float, name: str, is_down: bool) -> None:
        self._alone = None
        if is_down:
            self._pressed_at = time.monotonic()
        elif name in ("left", "right"):
            held = time.monotonic() - self._pressed_at
            self.on_input(Input(name, self._modifiers(), self._in_pixels(x, y), held))

    def move(self, x: float, y: float) -> None:
        self.on_move(self._in_pixels(x, y))

    def _in_pixels(self, x: float, y: float) -> Point:
        return round(x * self.scale), round(y * self.scale)

    def _modifiers(self) -> tuple[str, ...]:
        return tuple(name for name in MODIFIERS if name in self.keys_down)
