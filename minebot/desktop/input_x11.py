"""Keys and the mouse on X11: sent by the XTEST extension, and heard by RECORD."""

from __future__ import annotations

import contextlib
import os
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from Xlib import XK, X, Xatom, display, error
from Xlib.ext import record

from minebot.core.geometry import Point
from minebot.core.settings import usual_name
from minebot.desktop.ports import Button
from minebot.desktop.system import UnknownKey, quiet_xlib, reporting_lost_display
from minebot.errors import MinebotError

if TYPE_CHECKING:
    from minebot.desktop.inputs import Ears

_BUTTONS = {"left": 1, "right": 3}
_WHEEL_DOWN = 5
_FIRST_NAMED, _KEYPAD = 0xFF00, range(0xFF80, 0xFFBE)
_NAMED: list[tuple[str, int]] = [
    (usual_name(name.removeprefix("XK_").removeprefix("KP_")), keysym)
    for name, keysym in vars(XK).items()
    if name.startswith("XK_") and (keysym >= _FIRST_NAMED or keysym == XK.XK_space)
]
_NAMES = {keysym: name for name, keysym in reversed(_NAMED)}
_US_KEYS = {
    code: letter
    for first, letters in ((24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for code, letter in enumerate(letters, first)
}
_EVENT = struct.Struct("=BB18xhh4xH2x")
"""Of a device's event: type, detail, x and y on the screen, and state."""
_LOOKUP_SECONDS = 0.3
_BROWSER_ROLES = (b"browser", b"browser-window", b"pop-up")


class X11Mouse:
    def __init__(self) -> None:
        self._display = _connect("XTEST")
        self._keys_down: dict[str, int] = {}
        self._borrowed: dict[int, int] = {}
        """Spare keycodes, each with the keysym that we bound to it."""
        self._last_key_at = 0.0

    def move(self, point: Point) -> None:
        self._point(point, "left")

    def click(self, point: Point, button: Button) -> None:
        self._point(point, button, X.ButtonPress, X.ButtonRelease)

    def button_down(self, point: Point, button: Button) -> None:
        self._point(point, button, X.ButtonPress)

    def button_up(self, point: Point, button: Button) -> None:
        self._point(point, button, X.ButtonRelease)

    def scroll_down(self, point: Point) -> None:
        self.move(point)
        with reporting_lost_display():
            number = self._display.get_pointer_mapping().index(_WHEEL_DOWN) + 1
            for event in X.ButtonPress, X.ButtonRelease:
                self._display.xtest_fake_input(event, number)
            self._display.sync()

    def key_down(self, key: str) -> None:
        with reporting_lost_display():
            self._keys_down[key] = self._keycode(key)
            self._display.xtest_fake_input(X.KeyPress, self._keys_down[key])
            self._display.sync()

    def key_up(self, key: str) -> None:
        if code := self._keys_down.pop(key, None):
            with reporting_lost_display():
                self._display.xtest_fake_input(X.KeyRelease, code)
                self._display.sync()
            self._last_key_at = time.monotonic()

    def release_all(self) -> None:
        """Over a connection of its own, since ours may be the one that hangs."""
        with reporting_lost_display(), contextlib.closing(_connect("XTEST")) as fresh:
            state = fresh.screen().root.query_pointer().mask
            for button, number in _BUTTONS.items():
                if state & X.Button1Mask << number - 1:
                    fresh.xtest_fake_input(X.ButtonRelease, _physical(fresh, button))
            held = int.from_bytes(bytes(fresh.query_keymap()), "little")
            for code in range(held.bit_length()):
                if held >> code & 1:
                    fresh.xtest_fake_input(X.KeyRelease, code)
            self._unbind(fresh)

    def close(self) -> None:
        if self._borrowed:
            # A program looks a key up when it comes to the event, not when that was sent.
            time.sleep(max(0, self._last_key_at + _LOOKUP_SECONDS - time.monotonic()))
        with contextlib.suppress(MinebotError), reporting_lost_display():
            self._unbind(self._display)
            self._display.close()

    def _point(self, point: Point, button: Button, *events: int) -> None:
        """In one write, so that neither the person's move nor a kill can split a click."""
        with reporting_lost_display():
            number = _physical(self._display, button) if events else 0
            self._display.xtest_fake_input(X.MotionNotify, x=point[0], y=point[1])
            for event in events:
                self._display.xtest_fake_input(event, number)
            self._display.sync()

    def _keycode(self, key: str) -> int:
        """The key that gives this now. If the layout has none, a spare one is bound to it."""
        name = "ctrl" if usual_name(key) == "cmd" else usual_name(key)
        keysyms = [keysym for each, keysym in _NAMED if each == name and keysym not in _KEYPAD]
        if len(name) == 1 and name.isprintable():
            keysyms = [ord(name) if ord(name) < 0x100 else 0x1000000 + ord(name)]
        if not keysyms:
            raise UnknownKey(key)
        keymap = _keymap(self._display)
        state = self._display.screen().root.query_pointer().mask
        for code, row in keymap.items():
            if row[0] in keysyms and (
                _group(state) == 0 or len(name) > 1 or code in self._borrowed
            ):
                return code
        # Chromium never reads a new binding, but it knows a shortcut by the key's place.
        if self._is_browser_focused():
            for code, row in keymap.items():
                if _name_of(code, row, state) == name:
                    return code
        spare = max((code for code, row in keymap.items() if not any(row)), default=None)
        if spare is None:
            raise MinebotError(
                f"The keyboard's layout has no {key!r}, and no spare key to give it: switch to a"
                " Latin layout."
            )
        self._borrowed[spare] = keysyms[0]
        self._display.change_keyboard_mapping(spare, [keysyms[:1]])
        return spare

    def _is_browser_focused(self) -> bool:
        focus = self._display.get_input_focus().focus
        if isinstance(focus, int):
            return False
        with contextlib.suppress(error.XError):
            role = focus.get_full_property(self._display.get_atom("WM_WINDOW_ROLE"), Xatom.STRING)
            return bool(role) and os.fsencode(role.value) in _BROWSER_ROLES
        return False

    def _unbind(self, connection: Any) -> None:
        keymap = _keymap(connection)
        for code, keysym in list(self._borrowed.items()):
            if keymap[code][0] == keysym:  # else the person has changed the layout since
                connection.change_keyboard_mapping(code, [[X.NoSymbol]])
        connection.sync()


@contextlib.contextmanager
def recording(ears: Ears) -> Iterator[Callable[[], bool]]:
    """Tell `ears` of every event. Yields, once they are heard, a test of whether they still are."""
    # A connection that records can do nothing else.
    stream, queries = _connect("RECORD"), _connect("RECORD")
    has_begun = threading.Event()
    names: dict[int, str] = {}

    def hear(reply: Any) -> None:
        has_begun.set()
        for kind, code, x, y, state in _EVENT.iter_unpack(reply.data or b""):
            if kind == X.MotionNotify:
                ears.move(x, y)
            elif kind == X.KeyPress:
                row = queries.get_keyboard_mapping(code, 1)[0]
                ears.key(names.setdefault(code, _name_of(code, row, state)), True)
            elif kind == X.KeyRelease:
                ears.key(names.pop(code, ""), False)
            else:
                buttons = {_physical(queries, name): name for name in _BUTTONS}
                ears.button(x, y, buttons.get(code, ""), kind == X.ButtonPress)

    def run() -> None:
        wanted: dict[str, object] = {
            **dict.fromkeys(("core_requests", "core_replies", "delivered_events"), (0, 0)),
            **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
            **dict.fromkeys(("client_started", "client_died"), False),
            "errors": (0, 0),
            "device_events": (X.KeyPress, X.MotionNotify),
        }
        # The brake notices a dead listener, and says so in one line.
        with contextlib.suppress(Exception), contextlib.closing(queries):
            context = stream.record_create_context(0, [record.AllClients], [wanted])
            stream.record_enable_context(context, hear)

    thread = threading.Thread(target=run, name="listener", daemon=True)
    with socket.socket(fileno=os.dup(stream.fileno())) as line:
        try:
            thread.start()
            if not has_begun.wait(10):
                raise RuntimeError("the display does not report key presses")
            yield thread.is_alive
        finally:
            # Hanging up ends the thread, and needs no answer from the server.
            with contextlib.suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)


def _name_of(code: int, row: Sequence[int], state: int) -> str:
    """By the layout in use, else by another that is Latin, else by the key's place."""
    plain, shifted, second, second_shifted = (*row, 0, 0, 0)[:4]
    if plain in _KEYPAD and shifted and state & X.Mod2Mask:  # Num Lock
        plain = shifted
    if plain in _NAMES:
        return _NAMES[plain]
    layouts = [(plain, shifted), (second, second_shifted)]
    for keysyms in reversed(layouts) if _group(state) == 1 else layouts:
        if latin := [chr(keysym).lower() for keysym in keysyms if ord("!") <= keysym <= ord("~")]:
            # A French keyboard has its digits on the shifted level.
            return next(filter(str.isalnum, latin), latin[0])
    return _US_KEYS.get(code, "")


def _group(state: int) -> int:
    """Which of the person's layouts is in use."""
    return state >> 13 & 3


def _keymap(connection: Any) -> dict[int, Sequence[int]]:
    first, last = connection.display.info.min_keycode, connection.display.info.max_keycode
    return dict(enumerate(connection.get_keyboard_mapping(first, last - first + 1), first))


def _physical(connection: Any, button: str) -> int:
    """XTEST and RECORD number the buttons before the person's mapping, which may swap them."""
    mapping = list(connection.get_pointer_mapping())
    return mapping.index(_BUTTONS[button]) + 1 if _BUTTONS[button] in mapping else _BUTTONS[button]


def _connect(extension: str) -> Any:
    with quiet_xlib(), reporting_lost_display():
        connection = display.Display()
    if not connection.has_extension(extension):
        connection.close()
        raise MinebotError(f"The X server lacks its {extension} extension: start it with that on.")
    return connection
