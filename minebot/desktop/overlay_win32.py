"""Window styles that Tk does not offer on Windows."""

from __future__ import annotations

import ctypes
import sys
from ctypes import c_void_p

_EXTENDED_STYLE = -20
_ROOT = 2
_TRANSPARENT, _TOOL_WINDOW, _LAYERED, _NO_ACTIVATE = 0x20, 0x80, 0x80000, 0x8000000


def make_click_through(widget_id: int) -> None:
    """Let the mouse through the top-level window around a Tk widget, and keep the focus off it."""
    _add_styles(widget_id, _LAYERED | _TRANSPARENT | _TOOL_WINDOW | _NO_ACTIVATE)


def refuse_focus(widget_id: int) -> None:
    _add_styles(widget_id, _NO_ACTIVATE)


def foreground_window() -> int:
    if sys.platform == "win32":
        return int(ctypes.windll.user32.GetForegroundWindow())
    return 0


def restore_foreground(window: int) -> None:
    """Tk activates a program's first window whatever its style, so the focus is handed back."""
    if sys.platform == "win32" and window and window != foreground_window():
        ctypes.windll.user32.SetForegroundWindow(c_void_p(window))


def _add_styles(widget_id: int, styles: int) -> None:
    if sys.platform == "win32":
        user32 = ctypes.windll.user32
        window = c_void_p(user32.GetAncestor(c_void_p(widget_id), _ROOT))
        styles |= user32.GetWindowLongW(window, _EXTENDED_STYLE)
        user32.SetWindowLongW(window, _EXTENDED_STYLE, styles)
