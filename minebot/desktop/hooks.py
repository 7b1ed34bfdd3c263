"""Hearing keys and the mouse on Windows and macOS, by pynput."""

from __future__ import annotations

import contextlib
import ctypes
import logging
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from minebot.core.settings import usual_name

if TYPE_CHECKING:
    from minebot.desktop.inputs import Ears

_MAC_KEYS = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm"
"""What a US keyboard has at each of macOS's key codes."""
_MAC_SYSTEM_DEFINED = 14
_START_SECONDS = 10
_WINDOWS_F1 = 0x70
_WINDOWS_KEY_UP = (0x101, 0x105)


@contextlib.contextmanager
def hooked(ears: Ears) -> Iterator[Callable[[], bool]]:
    """Tell `ears` of every event. Yields, once they are heard, a test of whether they still are."""
    with contextlib.ExitStack() as stack:
        if sys.platform == "darwin":
            from minebot.desktop.permissions_macos import require_listening

            require_listening()
            hooks = _lasting_hooks()
        else:
            hooks = stack.enter_context(contextlib.closing(_Hooks(ears.needs_mouse)))
        hooks.audience = [*hooks.audience, ears]
        try:
            yield hooks.is_alive
        finally:
            hooks.audience = [other for other in hooks.audience if other is not ears]


@cache
def _lasting_hooks() -> _Hooks:
    """macOS may kill a process that starts a key listener after Tk, so the first one is kept."""
    return _Hooks(needs_mouse=True)


class _Hooks:
    def __init__(self, needs_mouse: bool) -> None:
        from pynput import keyboard, mouse

        # pynput logs a listener's death with a traceback. The brake says it in one line.
        logging.getLogger("pynput").addHandler(logging.NullHandler())
        self.audience: list[Ears] = []
        self._keys = keyboard.Listener(
            on_press=lambda key: self._key(pynput_name(key, sys.platform), True),
            on_release=lambda key: self._key(pynput_name(key, sys.platform), False),
            win32_event_filter=self._keep_from_the_game,
        )
        if sys.platform == "darwin":
            # For Caps Lock, pynput makes an NSEvent on its own thread, which can crash Python.
            self._keys._EVENTS &= ~(1 << _MAC_SYSTEM_DEFINED)
        self._listeners = [self._keys]
        if needs_mouse:
            self._listeners.append(mouse.Listener(on_move=self._move, on_click=self._button))
        for listener in self._listeners:
            _start(listener)
        if not self.is_alive():
            self.close()
            raise RuntimeError("the desktop does not report key presses")

    def is_alive(self) -> bool:
        return all(listener.is_alive() for listener in self._listeners)

    def close(self) -> None:
        for listener in self._listeners:
            listener.stop()

    def _key(self, name: str, is_down: bool) -> None:
        for ears in self.audience:
            ears.key(name, is_down)

    def _move(self, x: float, y: float) -> None:
        for ears in self.audience:
            ears.move(x, y)

    def _button(self, x: float, y: float, button: Any, is_down: bool) -> None:
        for ears in self.audience:
            ears.button(x, y, button.name, is_down)

    def _keep_from_the_game(self, message: int, event: Any) -> None:
        """On Windows, F9 would also open Firefox's Reader View over the board."""
        name = f"f{event.vkCode - _WINDOWS_F1 + 1}"
        if re.fullmatch(r"f[1-9]\d?", name) and any(name in e.own_keys() for e in self.audience):
            self._key(name, message not in _WINDOWS_KEY_UP)
            self._keys.suppress_event()


def _start(listener: Any) -> None:
    listener.start()
    # Its `wait` never returns if it fails early.
    waiter = threading.Thread(target=listener.wait, daemon=True)
    waiter.start()
    deadline = time.monotonic() + _START_SECONDS
    while waiter.is_alive() and listener.is_alive():
        if time.monotonic() > deadline:
            raise RuntimeError("the listener does not start")
        waiter.join(0.02)
    listener.join(0.1)  # it calls itself ready just before it sets its hook, or gives up


def is_key_down(name: str) -> bool:
    """Asks the system, which may drop a listener that answers late, and tell nobody."""
    from pynput.keyboard import Key

    named = Key[name].value.vk if len(name) > 1 else None
    if sys.platform == "win32":
        return bool(ctypes.windll.user32.GetAsyncKeyState(named or ord(name.upper())) & 0x8000)
    else:  # noqa: RET505 (mypy skips only whole branches)
        import Quartz

        # A letter's code depends on the layout, and one taken for another would stop us wrongly.
        state = Quartz.kCGEventSourceStateHIDSystemState
        return named is not None and bool(Quartz.CGEventSourceKeyState(state, named))


def pynput_name(key: Any, platform: str) -> str:
    """On a layout without Latin letters, a key goes by the letter that shortcuts give it."""
    if name := getattr(key, "name", None):
        name = usual_name(name)
        return "win" if name == "cmd" and platform == "win32" else name
    character, code = getattr(key, "char", None) or "", getattr(key, "vk", None)
    if code is not None:
        if platform == "win32" and (ord("0") <= code <= ord("9") or ord("A") <= code <= ord("Z")):
            return chr(code).lower()
        if platform == "darwin" and not " " < character <= "~":
            return _MAC_KEYS[code : code + 1].strip()
    return character.lower()
