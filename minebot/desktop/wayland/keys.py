"""The keys that a program may hear on Wayland: its global shortcuts, and its own terminal's."""

from __future__ import annotations

import contextlib
import os
import queue
import re
import select
import sys
import termios
import threading
import time
import tty
from collections.abc import Callable, Iterator, Mapping

from jeepney import HeaderFields
from Xlib import XK

from minebot.core.files import write_atomically
from minebot.core.folders import data_folder
from minebot.core.settings import usual_name
from minebot.core.text import printable
from minebot.desktop.system import UnknownKey
from minebot.desktop.terminal import is_in_terminal
from minebot.desktop.wayland.portal import Portal, PortalError

_XKB_NAMES = {
    usual_name(name[3:]): name[3:] for name in sorted(vars(XK), reverse=True) if name[:3] == "XK_"
}
_TYPED = {"\n": "enter", " ": "space", "\x1b[2~": "insert"} | {
    f"\x1b[{code}~": f"f{number}"
    for number, code in enumerate((15, 17, 18, 19, 20, 21, 23, 24), start=5)
}
_REGISTRY, _APP_ID = "org.freedesktop.host.portal.Registry", "org.minebot.Minebot"
_POLL_SECONDS = 0.05


def keysym(key: str) -> int:
    name = "ctrl" if usual_name(key) == "cmd" else usual_name(key)
    code = ord(name) if len(name) == 1 else XK.string_to_keysym(_XKB_NAMES.get(name, ""))
    if not code or (len(name) == 1 and not name.isascii()):
        raise UnknownKey(key)
    return int(code)


@contextlib.contextmanager
def shortcuts(
    purposes: Mapping[str, str],
    on_key: Callable[[str], None],
    say: Callable[[str], None],
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[dict[str, str]]:
    """Ask for a key for each purpose. Yields those that were bound, as the desktop names them.

    The person may bind other keys than we ask for, or none. `on_key` hears those that we asked for.
    """
    with contextlib.ExitStack() as stack:
        bound: dict[str, str] = {}
        with contextlib.suppress(PortalError):
            # A connection of its own, since it must name its program before any other call.
            portal = stack.enter_context(contextlib.closing(Portal()))
            portal.sleep = sleep
            bound = _bind(portal, purposes, say)
        if bound:
            signals = portal.signals("GlobalShortcuts")

            def poll() -> None:
                with contextlib.suppress(queue.Empty):
                    signal = signals.get(timeout=_POLL_SECONDS)
                    is_press = signal.header.fields[HeaderFields.member] == "Activated"
                    if is_press and signal.body[1] in purposes:
                        on_key(purposes[signal.body[1]])

            stack.enter_context(_repeating(poll))
        yield bound


@contextlib.contextmanager
def terminal_keys(on_key: Callable[[str], None]) -> Iterator[Callable[[], None] | None]:
    """Hear what is typed into our terminal. Yields a way to restore it, or None if we have none."""
    if sys.platform == "win32" or not is_in_terminal():
        yield None
        return

    def poll() -> None:
        with contextlib.suppress(OSError):
            if select.select([0], [], [], _POLL_SECONDS)[0] and (typed := os.read(0, 256)):
                for key in re.findall(r"\x1b[\[O][0-9;]*.|.", typed.decode(errors="ignore"), re.S):
                    on_key(_TYPED.get(key, key.lower()))
                return
        time.sleep(0.01)

    def restore() -> None:
        with contextlib.suppress(termios.error):  # the terminal was closed
            termios.tcsetattr(0, termios.TCSAFLUSH, before)

    before = termios.tcgetattr(0)
    tty.setcbreak(0)
    try:
        with _repeating(poll):
            yield restore
    finally:
        restore()


def _bind(
    portal: Portal, purposes: Mapping[str, str], say: Callable[[str], None]
) -> dict[str, str]:
    _register(portal)
    if not portal.property("GlobalShortcuts"):
        return {}
    asked = ", ".join(f"{key.upper()} for {purpose}" for purpose, key in purposes.items())
    say(f"The desktop may ask you to allow minebot's shortcuts: {asked}.")
    session = portal.create_session("GlobalShortcuts")
    wishes = [
        (
            purpose,
            {
                "description": ("s", f"minebot: {purpose}"),
                "preferred_trigger": ("s", _trigger(key)),
            },
        )
        for purpose, key in purposes.items()
    ]
    results = portal.request("GlobalShortcuts.BindShortcuts", "oa(sa{sv})s", session, wishes, "")
    return {
        purpose: printable(trigger).removeprefix("Press ")
        for purpose, facts in results.get("shortcuts", ())
        if (trigger := facts.get("trigger_description", ("s", ""))[1])
    }


def _trigger(key: str) -> str:
    return key if len(key) == 1 else _XKB_NAMES[key]


def _register(portal: Portal) -> None:
    """Newer portals keep shortcuts by program, and know a program only by its desktop entry."""
    if not portal.property(_REGISTRY):
        return
    entry = data_folder().parent / "applications" / f"{_APP_ID}.desktop"
    text = "[Desktop Entry]\nType=Application\nName=minebot\nExec=true\nNoDisplay=true\n"
    with contextlib.suppress(OSError, PortalError):
        if not entry.exists():
            entry.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(entry, text.encode())
        portal.call(f"{_REGISTRY}.Register", "sa{sv}", _APP_ID, {})


@contextlib.contextmanager
def _repeating(poll: Callable[[], None]) -> Iterator[None]:
    has_left = threading.Event()

    def run() -> None:
        while not has_left.is_set():
            poll()

    thread = threading.Thread(target=run, name="keys", daemon=True)
    thread.start()
    try:
        yield
    finally:
        has_left.set()
        thread.join()
