"""What each operating system needs before its desktop is touched."""

from __future__ import annotations

import contextlib
import ctypes
import io
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from minebot.errors import MinebotError

ON_X11 = sys.platform not in ("win32", "darwin")


class NoDisplay(MinebotError):
    """There is no screen that we can capture."""


class DisplayLost(MinebotError):
    def __init__(self) -> None:
        super().__init__(
            "The display stopped answering: it was closed, locked or disconnected."
            " Start again once it is back."
        )


class UnknownKey(MinebotError):
    def __init__(self, key: str) -> None:
        super().__init__(f"The skin names a key, {key!r}, that this computer lacks: edit it.")


def on_wayland() -> bool:
    session = os.environ.get("XDG_SESSION_TYPE")
    return ON_X11 and (bool(os.environ.get("WAYLAND_DISPLAY")) or session == "wayland")


def ui_scale() -> float:
    """How much larger Windows wants things drawn. Elsewhere the system does the enlarging."""
    if sys.platform == "win32":
        become_dpi_aware()
        return float(ctypes.windll.user32.GetDpiForSystem() / 96)
    return 1


def require_control() -> None:
    """Raises unless the system lets us send input and hear the panic key."""
    if sys.platform == "darwin":
        from minebot.desktop import permissions_macos

        permissions_macos.require_control()


def prepare() -> None:
    """Call this before any library, Tk included, touches the desktop."""
    if sys.platform == "win32":
        become_dpi_aware()
    elif ON_X11:
        if not on_wayland():
            _require_x11()
        _allow_missing_xauthority()


def require_tk() -> None:
    if on_wayland() and not os.environ.get("DISPLAY"):
        raise NoDisplay("This desktop has no Xwayland for minebot's own windows: install it.")
    try:
        import tkinter  # noqa: F401
    except ImportError as error:
        raise NoDisplay(
            "This Python has no Tk to make windows with: install it (on Debian, python3-tk;"
            " on macOS, python-tk; on Windows, the installer's tcl/tk option)."
        ) from error


@contextlib.contextmanager
def quiet_xlib() -> Iterator[None]:
    """Xlib prints warnings on standard output as it connects, which would corrupt our JSON."""
    with contextlib.redirect_stdout(io.StringIO()):
        yield


@contextlib.contextmanager
def reporting_lost_display() -> Iterator[None]:
    closed: tuple[type[Exception], ...] = ()
    if ON_X11:
        from Xlib.error import ConnectionClosedError

        closed = (ConnectionClosedError,)
    try:
        yield
    except closed as error:
        raise DisplayLost from error


def _require_x11() -> None:
    if not os.environ.get("DISPLAY"):
        raise NoDisplay(
            "There is no display (DISPLAY is not set): run this from a desktop session,"
            " or give `read` or `advise` a screenshot."
        )


def _allow_missing_xauthority() -> None:
    # Installing pyautogui puts an older Xlib over ours, and that one fails without this file.
    authority = os.environ.get("XAUTHORITY") or Path.home() / ".Xauthority"
    if not Path(authority).exists():
        os.environ["XAUTHORITY"] = os.devnull


def become_dpi_aware() -> None:
    """Make captures, windows and clicks all count real pixels, on every monitor.

    The first such call wins, and importing pyautogui makes a weaker one.
    """
    if sys.platform == "win32":
        per_monitor_v2, per_monitor = ctypes.c_void_p(-4), 2
        with contextlib.suppress(AttributeError):  # before Windows 10
            if ctypes.windll.user32.SetProcessDpiAwarenessContext(per_monitor_v2):
                return
        with contextlib.suppress(AttributeError, OSError):
            ctypes.windll.shcore.SetProcessDpiAwareness(per_monitor)
