"""Real mouse and key input: by XTEST on X11, and by pyautogui elsewhere."""

from __future__ import annotations

import sys
import warnings
from typing import Any, Protocol

from minebot.core.geometry import Point
from minebot.core.settings import MODIFIERS, usual_name
from minebot.desktop.ports import Button, Desktop, Mouse
from minebot.desktop.system import ON_X11, UnknownKey

# Windows swaps injected buttons too for a left-handed person; these names allow for that.
_BUTTONS = {"left": "primary", "right": "secondary"} if sys.platform == "win32" else {}


class RealMouse(Mouse, Protocol):
    def release_all(self) -> None:
        """Let go of every button and key. It may be called while another thread hangs in here."""

    def close(self) -> None: ...


def open_mouse(desktop: Desktop) -> RealMouse:
    if ON_X11:
        from minebot.desktop.input_x11 import X11Mouse

        return X11Mouse()
    return PyAutoGuiMouse(desktop)


class PyAutoGuiMouse:
    def __init__(self, desktop: Desktop) -> None:
        self._scale, self._windows = desktop.abilities.scale, desktop.windows
        self._gui = _import_pyautogui()
        self._keys_down: set[str] = set()

    def move(self, point: Point) -> None:
        self._gui.moveTo(*self._in_units(point), _pause=False)

    def click(self, point: Point, button: Button) -> None:
        if sys.platform == "win32":
            # pyautogui's click is one event for both. Under Wine that often leaves the button down.
            self.button_down(point, button)
            self.button_up(point, button)
        else:
            self._gui.click(*self._in_units(point), button=button, _pause=False)

    def button_down(self, point: Point, button: Button) -> None:
        self._gui.mouseDown(*self._in_units(point), _BUTTONS.get(button, button), _pause=False)

    def button_up(self, point: Point, button: Button) -> None:
        self._gui.mouseUp(*self._in_units(point), _BUTTONS.get(button, button), _pause=False)

    def scroll_down(self, point: Point) -> None:
        self.move(point)
        # pyautogui counts in 120ths of a notch on Windows, and in lines on a Mac.
        self._gui.scroll(-120 if sys.platform == "win32" else -3, _pause=False)

    def key_down(self, key: str) -> None:
        self._keys_down.add(key)
        self._send_key(key, is_down=True)

    def key_up(self, key: str) -> None:
        self._send_key(key, is_down=False)
        self._keys_down.discard(key)

    def release_all(self) -> None:
        pointer = self._windows.pointer()
        # Only those that are held: on Windows a stray release of the right button opens a menu.
        for button in pointer.held:
            self.button_up(pointer.point, button)
        for key in self._keys_down.union(MODIFIERS):
            self.key_up(key)

    def close(self) -> None:
        pass

    def _send_key(self, key: str, is_down: bool) -> None:
        name = key if self._gui.isValidKey(key) else usual_name(key).replace("_", "")
        if name == "cmd":
            name = "command" if sys.platform == "darwin" else "ctrl"
        if sys.platform == "win32" and len(name) == 1 and name.isascii() and name.isalnum():
            # pyautogui seeks the letter in the layout, which may lack it. Its key code is fixed.
            from pynput.keyboard import Controller, KeyCode

            Controller().touch(KeyCode.from_vk(ord(name.upper())), is_down)
        elif self._gui.isValidKey(name):
            (self._gui.keyDown if is_down else self._gui.keyUp)(name, _pause=False)
        else:
            raise UnknownKey(key)

    def _in_units(self, point: Point) -> Point:
        return round(point[0] / self._scale), round(point[1] / self._scale)


def _import_pyautogui() -> Any:
    # Its helper mouseinfo ends the process where Tk is missing, and we have no use for it.
    sys.modules.setdefault("mouseinfo", None)  # type: ignore[arg-type]
    # Where an installer leaves no bytecode, Python warns of the library's own source.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        import pyautogui

    # The corner fail-safe can be missed, and when it fires it leaves the button held.
    # Moving the mouse anywhere stops us instead.
    pyautogui.FAILSAFE = False
    return pyautogui
