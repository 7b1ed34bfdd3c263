"""Keeping the focus, and with it the keys, off minebot's own windows."""

from __future__ import annotations

import contextlib
import ctypes
import sys
import tkinter as tk
from collections.abc import Iterator
from ctypes import c_void_p

# Window styles that Tk does not offer on Windows.
_EXTENDED_STYLE = -20
_ROOT = 2
_TRANSPARENT, _TOOL_WINDOW, _LAYERED, _NO_ACTIVATE = 0x20, 0x80, 0x80000, 0x8000000


def refuse_focus(root: tk.Tk) -> None:
    # "active" tells a window manager that we take the focus ourselves, which we never do.
    root.focusmodel("active")
    root.update_idletasks()
    _add_styles(root.winfo_id(), _NO_ACTIVATE)
    if sys.platform == "darwin":
        with contextlib.suppress(tk.TclError):
            style = "utility", "noActivates closeBox"
            root.tk.call("::tk::unsupported::MacWindowStyle", "style", ".", *style)


def make_click_through(widget_id: int) -> None:
    """On Windows, let the mouse through the top-level window around a Tk widget."""
    _add_styles(widget_id, _LAYERED | _TRANSPARENT | _TOOL_WINDOW | _NO_ACTIVATE)


@contextlib.contextmanager
def giving_focus_back() -> Iterator[None]:
    """Tk activates its program with the first window, whatever the style."""
    if sys.platform == "win32":
        user32 = ctypes.windll.user32
        handle = user32.GetForegroundWindow()
        yield
        if handle != user32.GetForegroundWindow():
            user32.SetForegroundWindow(c_void_p(handle))
    elif sys.platform == "darwin":
        from minebot.desktop.windows_macos import MacWindows

        window = MacWindows(1).focused()
        yield
        if window:
            MacWindows(1).activate(window)
    else:
        yield


def _add_styles(widget_id: int, styles: int) -> None:
    if sys.platform == "win32":
        user32 = ctypes.windll.user32
        window = c_void_p(user32.GetAncestor(c_void_p(widget_id), _ROOT))
        styles |= user32.GetWindowLongW(window, _EXTENDED_STYLE)
        user32.SetWindowLongW(window, _EXTENDED_STYLE, styles)
