"""Hearing every key and mouse event of the desktop. Sends no input."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from minebot.core.geometry import Point
from minebot.core.settings import MODIFIERS
from minebot.desktop.system import ON_X11, on_wayland
from minebot.desktop.terminal import muted_terminal
from minebot.errors import MinebotError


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


@contextlib.contextmanager
def listening(ears: Ears, failure: str) -> Iterator[Callable[[], bool]]:
    """Yields a test of whether events still come.

    `failure` is the message if they cannot be heard, with a place for the {cause}.
    """
    with contextlib.ExitStack() as stack:
        try:
            if ON_X11:
                from minebot.desktop.input_x11 import recording

                is_alive = stack.enter_context(recording(ears))
            else:
                from minebot.desktop.hooks import hooked

                is_alive = stack.enter_context(hooked(ears))
        except Exception as error:  # each back end fails in a way of its own
            cause = (str(error).splitlines() or [type(error).__name__])[0]
            raise MinebotError(failure.format(cause=cause)) from error
        yield is_alive


@contextlib.contextmanager
def overhear(scale: float = 1) -> Iterator[list[Input]]:
    """A list that grows with each key and click, so that the person can show how a game works."""
    heard: list[Input] = []
    if on_wayland():  # where only our own terminal's keys can be heard
        from minebot.desktop.wayland.keys import terminal_keys

        with terminal_keys(lambda key: heard.append(Input(key))):
            yield heard
        return
    ears = Ears(scale, heard.append)
    failure = (
        "The keys and the mouse cannot be heard ({cause}): run `minebot doctor`, or calibrate from"
        " screenshots with --image."
    )
    with listening(ears, failure), muted_terminal(ears.keys_down):
        yield heard
