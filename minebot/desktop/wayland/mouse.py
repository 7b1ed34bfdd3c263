"""Input through the RemoteDesktop portal, which does not confine it to the shared window.

The window's stream reports the cursor only while a click would reach that window. So each press
waits for this echo of its own move.
"""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable
from typing import NamedTuple

from minebot.core.geometry import Box, Point
from minebot.desktop.brake import Brake
from minebot.desktop.ports import Button
from minebot.desktop.wayland.keys import keysym
from minebot.desktop.wayland.portal import PortalError
from minebot.desktop.wayland.share import Share
from minebot.errors import Interrupted, MinebotError

_BUTTONS = {"left": 0x110, "right": 0x111}
_SPARE_BUTTON = 0x117
"""BTN_TASK. Any button gives a window the focus, and programs have no use for this one."""
_ECHO_SECONDS = 1.5
_COVERED_SECONDS = 5
_MEASUREMENTS = 3
_SAME_RATIO = 0.05
_INSIDE, _OUTSIDE = 8, 24
"""How far from a window's edge it is probed. Its shadow takes clicks too, for resizing."""
_COVERED = "The game is covered by another window or by its own dialog, or is out of sight."

Aim = tuple[float, float]
"""A point in the units of moves."""


class Scale(NamedTuple):
    """What one unit of a move comes to."""

    pixels: float
    echo: float


class PortalMouse:
    def __init__(self, share: Share, brake: Brake) -> None:
        self._share, self._brake = share, brake
        self._scale: Scale | None = None
        self._measured_on: Box | None = None
        self._held: set[tuple[str, int]] = set()
        self._covered_since = math.inf
        share.on_cursor = self._hear_cursor

    def move(self, point: Point) -> None:
        self._go(self._aim_at(point))

    def click(self, point: Point, button: Button) -> None:
        self._tap(point, _BUTTONS[button])

    def button_down(self, point: Point, button: Button) -> None:
        self._reach(point)
        self._set("PointerButton", _BUTTONS[button], True)

    def button_up(self, point: Point, button: Button) -> None:
        try:
            if scale := self._scale:  # no time to measure, with a button down
                self._go((point[0] / scale.pixels, point[1] / scale.pixels))
        finally:
            self._set("PointerButton", _BUTTONS[button], False)

    def scroll_down(self, point: Point) -> None:
        self._reach(point)
        with contextlib.suppress(PortalError):  # the next click reports a session that has ended
            self._notify("PointerAxisDiscrete", "ui", 0, 1)

    def key_down(self, key: str) -> None:
        code = keysym(key)
        if not self._held:
            # Keys go to whatever has the focus. This gives it to the game, or to its modal dialog.
            # A dialog covers the middle of a window, and a corner last.
            margin = round(_INSIDE * self._measured().pixels)
            self._tap(self._share.picture.solid.grown(-margin)[:2], _SPARE_BUTTON)
        self._set("KeyboardKeysym", code, True)

    def key_up(self, key: str) -> None:
        self._set("KeyboardKeysym", keysym(key), False)

    def release_all(self) -> None:
        """The compositor lets go of a killed run's buttons and keys by itself."""
        for kind, code in list(self._held):
            self._set(kind, code, False)

    def close(self) -> None:
        self._share.on_cursor = self._share.note_pointer

    def _tap(self, point: Point, button: int) -> None:
        self._reach(point)
        try:
            self._set("PointerButton", button, True)
        finally:
            self._set("PointerButton", button, False)

    def _reach(self, point: Point) -> None:
        """Move there, and return only if a press would reach the game."""
        (x, y), scale = self._aim_at(point), self._measured()
        if _is_echo(self._share.cursor, (x, y), scale.echo):
            x += 3 / scale.echo  # or an old report would pass for the answer
        self._go((x, y))
        with contextlib.suppress(TimeoutError):
            self._await(lambda cursor: _is_echo(cursor, (x, y), scale.echo))
            self._covered_since = math.inf
            return
        self._covered_since = min(self._covered_since, time.monotonic())
        if time.monotonic() > self._covered_since + _COVERED_SECONDS:
            raise MinebotError(f"{_COVERED} Play has stopped: bring it back and start again.")
        raise Interrupted(_COVERED)

    def _await(self, is_answer: Callable[[Point | None], bool]) -> Point | None:
        """The cursor, once a report answers our move. Raises TimeoutError if none does."""
        deadline = time.monotonic() + _ECHO_SECONDS
        while True:
            self._share.check()
            if self._brake.is_pulled:
                self._brake.check()
            if is_answer(cursor := self._share.cursor):
                return cursor
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.0005)

    def _aim_at(self, point: Point) -> Aim:
        scale = self._measured()
        return point[0] / scale.pixels, point[1] / scale.pixels

    def _measured(self) -> Scale:
        """A picture of another size may be on a monitor of another scale."""
        size = self._share.grab().box
        if self._scale and size == self._measured_on:
            return self._scale
        self._scale = None
        self._brake.release_mouse()
        for _ in range(_MEASUREMENTS):
            self._measured_on = self._share.grab().box
            with contextlib.suppress(TimeoutError):  # silence proves nothing
                self._scale = self._measure(self._share.picture.solid)
            if self._scale:
                return self._scale
        raise MinebotError(
            "The display's scale is in doubt, so minebot will not click: uncover the game's whole"
            " window, keep it on one monitor and the mouse still, and start again."
        )

    def _measure(self, window: Box) -> Scale | None:
        """Find the scale under which the cursor leaves the window just where its picture ends.

        No portal tells it, and an echo counts either pixels or the units of moves.
        """
        home = window.left + _INSIDE, window.top + 100  # within the window under any scale
        self._go(home)
        at_home = self._await(lambda cursor: _ratio(cursor, home) > 0)
        rough = _ratio(at_home, home)

        def probe(aim: Aim) -> float:
            """The echo's ratio, or 0 for a point that is off the window."""
            if not self._go(aim):
                return 0
            ratio = _ratio(self._await(lambda cursor: cursor != at_home), aim)
            self._go(home)
            self._await(lambda cursor: cursor == at_home)
            return ratio if abs(ratio - rough) < _SAME_RATIO else 0

        for pixels in (1, 2, 3, 4) if abs(rough - 1) < _SAME_RATIO else (rough,):
            right, bottom = window.right / pixels, window.bottom / pixels
            x, y = right - _INSIDE, bottom - _INSIDE
            if echo := probe((x, y)):
                if probe((right + _OUTSIDE, y)) or probe((x, bottom + _OUTSIDE)):
                    return None
                echo = round(echo) if abs(echo - round(echo)) < 0.01 else echo
                return Scale(pixels if echo == 1 else echo, echo)
        return None

    def _go(self, aim: Aim) -> bool:
        """False for a point that the portal refuses, which lies beyond the monitor."""
        if scale := self._scale:
            point = round(aim[0] * scale.pixels), round(aim[1] * scale.pixels)
            self._brake.expect_pointer(point)
            self._share.note_pointer(point)
        try:
            self._notify("PointerMotionAbsolute", "udd", self._share.node, *aim)
        except PortalError:
            return False
        return True

    def _set(self, kind: str, code: int, is_down: bool) -> None:
        (self._held.add if is_down else self._held.discard)((kind, code))
        try:
            self._notify(kind, "iu", code, is_down)
        except PortalError as error:
            self._share.check(patience=2)
            raise MinebotError(f"The desktop refused input ({error}): start again.") from error

    def _notify(self, kind: str, signature: str, *arguments: float) -> None:
        method, share = f"RemoteDesktop.Notify{kind}", self._share
        share.portal.call(method, f"oa{{sv}}{signature}", share.session, {}, *arguments)

    def _hear_cursor(self, cursor: Point) -> None:
        if scale := self._scale:
            x, y = (round(value * scale.pixels / scale.echo) for value in cursor)
            self._brake.pointer_seen((x, y))


def _is_echo(cursor: Point | None, aim: Aim, ratio: float) -> bool:
    return cursor is not None and math.dist(cursor, (aim[0] * ratio, aim[1] * ratio)) < 1.5


def _ratio(cursor: Point | None, aim: Aim) -> float:
    """The ratio under which the cursor is the echo of a move. 0 if there is none."""
    ratio = max(cursor) / max(aim) if cursor else 0
    return ratio if _is_echo(cursor, aim, ratio) else 0
