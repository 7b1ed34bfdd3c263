"""Whose window is where, on Windows."""

from __future__ import annotations

import ctypes
import sys
from ctypes import wintypes
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import Literal

from minebot.core.geometry import Box, Point
from minebot.desktop.ports import Button, Pointer, Window

assert sys.platform == "win32"

_GA_ROOT, _GA_ROOTOWNER = 2, 3
_BUTTON_KEYS: dict[Button, int] = {"left": 0x01, "right": 0x02}
_KEY_IS_DOWN = 0x8000
_QUERY_LIMITED_INFORMATION = 0x1000


class Win32Windows:
    def __init__(self) -> None:
        # Our own copy: the prototypes of `ctypes.windll` are shared with pyautogui and mss.
        user32 = self._user32 = ctypes.WinDLL("user32")
        user32.WindowFromPoint.argtypes = [wintypes.POINT]
        user32.GetAncestor.argtypes = [wintypes.HWND, wintypes.UINT]
        for function in (user32.WindowFromPoint, user32.GetAncestor, user32.GetForegroundWindow):
            function.restype = wintypes.HWND

    def at(self, point: Point) -> Window | None:
        return self._describe(self._user32.WindowFromPoint(wintypes.POINT(*point)))

    def focused(self) -> Window | None:
        return self._describe(self._user32.GetForegroundWindow())

    def state_of(self, window: Window) -> Literal["shown", "hidden", "closed"]:
        handle = wintypes.HWND(window.id)
        if not self._user32.IsWindow(handle):
            return "closed"
        shown = self._user32.IsWindowVisible(handle) and not self._user32.IsIconic(handle)
        return "shown" if shown else "hidden"

    def activate(self, window: Window) -> None:
        self._user32.SetForegroundWindow(wintypes.HWND(window.id))

    def pointer(self) -> Pointer:
        place = wintypes.POINT()
        self._user32.GetCursorPos(ctypes.byref(place))
        held = frozenset(
            button
            for button, key in _BUTTON_KEYS.items()
            if self._user32.GetAsyncKeyState(key) & _KEY_IS_DOWN
        )
        return Pointer((place.x, place.y), held)

    def _describe(self, handle: int | None) -> Window | None:
        top = self._user32.GetAncestor(handle, _GA_ROOT) if handle else None
        edges = wintypes.RECT()
        if not top or not self._user32.GetWindowRect(wintypes.HWND(top), ctypes.byref(edges)):
            return None
        owner = self._user32.GetAncestor(top, _GA_ROOTOWNER) or top
        box = Box.between(edges.left, edges.top, edges.right, edges.bottom)
        process = wintypes.DWORD()
        self._user32.GetWindowThreadProcessId(wintypes.HWND(top), ctypes.byref(process))
        return Window(top, owner, box, _program_of(process.value))


@lru_cache(maxsize=32)
def _program_of(process: int) -> str:
    kernel32 = ctypes.WinDLL("kernel32")
    kernel32.OpenProcess.restype = wintypes.HANDLE
    handle = wintypes.HANDLE(kernel32.OpenProcess(_QUERY_LIMITED_INFORMATION, False, process))
    path, length = ctypes.create_unicode_buffer(1024), wintypes.DWORD(1024)
    kernel32.QueryFullProcessImageNameW(handle, 0, path, ctypes.byref(length))
    kernel32.CloseHandle(handle)
    return PureWindowsPath(path.value).name.lower()
