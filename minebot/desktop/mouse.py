"""Real mouse and key input, by pyautogui."""

from __future__ import annotations

import sys
import warnings
from typing import Any

from minebot.desktop.ports import Button
from minebot.desktop.system import ON_X11, quiet_xlib, reporting_lost_display
from minebot.errors import MinebotError
from minebot.geometry import Point

# Windows swaps injected buttons too for a left-handed person; these names allow for that.
_BUTTONS = {"left": "primary", "right": "secondary"} if sys.platform == "win32" else {}


class RealMouse:
    def __init__(self, scale: float = 1) -> None:
        self._scale = scale
        self._gui = _import_pyautogui()

    def move(self, point: Point) -> None:
        self._send(self._gui.moveTo, *self._in_units(point))

    def click(self, point: Point, button: Button) -> None:
        if ON_X11:
            self._click_in_one_write(point, button)
        else:
            self._send(self._gui.click, *self._in_units(point), button=_BUTTONS.get(button, button))

    def button_down(self, point: Point, button: Button) -> None:
        self._send(self._gui.mouseDown, *self._in_units(point), _BUTTONS.get(button, button))

    def button_up(self, point: Point, button: Button) -> None:
        self._send(self._gui.mouseUp, *self._in_units(point), _BUTTONS.get(button, button))

    def key_down(self, key: str) -> None:
        if not self._gui.isValidKey(key):
            raise MinebotError(f"The skin names a key, {key!r}, that this computer lacks: edit it.")
        self._send(self._gui.keyDown, key)

    def key_up(self, key: str) -> None:
        self._send(self._gui.keyUp, key)

    def _click_in_one_write(self, point: Point, button: Button) -> None:
        """pyautogui waits for the server after each part of a click. We wait once, at the end.

        Then no move of the person's can come between our move and our press, nor a kill between
        press and release.
        """
        backend = self._gui.platformModule
        backend._display.sync = lambda: None
        try:
            backend._click(*self._in_units(point), button)
        finally:
            del backend._display.sync
        with reporting_lost_display():
            backend._display.sync()

    def _in_units(self, point: Point) -> Point:
        return round(point[0] / self._scale), round(point[1] / self._scale)

    @staticmethod
    def _send(function: Any, *arguments: object, **options: object) -> None:
        with reporting_lost_display():
            function(*arguments, **options, _pause=False)


def _import_pyautogui() -> Any:
    # Its helper mouseinfo ends the process where Tk is missing, and we have no use for it.
    sys.modules.setdefault("mouseinfo", None)  # type: ignore[arg-type]
    # Where an installer leaves no bytecode, Python warns of the library's own source.
    with quiet_xlib(), warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        import pyautogui

    # The corner fail-safe can be missed, and when it fires it leaves the button held.
    # Moving the mouse anywhere stops us instead.
    pyautogui.FAILSAFE = False
    return pyautogui
