"""Whose window is where, on Windows."""

from __future__ import annotations

import ctypes
import os
import sys
from ctypes import wintypes
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import Literal, get_args

from minebot.core.geometry import Box, Point
from minebot.desktop.ports import Button, Pointer, Window
from minebot.errors import MinebotError

assert sys.platform == "win32"

_GA_ROOT, _GW_OWNER, _SM_SWAPBUTTON = 2, 4, 23
_GW_NEXT, _GW_CHILD, _FRAME_HOST = 2, 5, "applicationframehost.exe"
_KEY_IS_DOWN = 0x8000
_QUERY_LIMITED_INFORMATION = 0x1000
_TOKEN_QUERY, _TOKEN_ELEVATION = 8, 20


class Win32Windows:
    def __init__(self) -> None:
        # Our own copy: the prototypes of `ctypes.windll` are shared with pyautogui and mss.
        user32 = self._user32 = ctypes.WinDLL("user32")
        user32.WindowFromPoint.argtypes = [wintypes.POINT]
        user32.GetAncestor.argtypes = [wintypes.HWND, wintypes.UINT]
        user32.GetWindow.argtypes = [wintypes.HWND, wintypes.UINT]
        for name in ("WindowFromPoint", "GetAncestor", "GetWindow", "GetForegroundWindow"):
            getattr(user32, name).restype = wintypes.HWND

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
        if _is_elevated(self._process_of(window.id)) and not _is_elevated(os.getpid()):
            raise MinebotError(
                "The game runs as administrator, so Windows would keep minebot's clicks from it,"
                " and the panic key from minebot: start the game in the ordinary way."
            )
        self._user32.SetForegroundWindow(wintypes.HWND(window.id))

    def pointer(self) -> Pointer:
        place = wintypes.POINT()
        self._user32.GetCursorPos(ctypes.byref(place))
        # These keys are the physical buttons, whichever of them is the primary.
        keys = (2, 1) if self._user32.GetSystemMetrics(_SM_SWAPBUTTON) else (1, 2)
        held = frozenset(
            button
            for button, key in zip(get_args(Button), keys, strict=True)
            if self._user32.GetAsyncKeyState(key) & _KEY_IS_DOWN
        )
        return Pointer((place.x, place.y), held)

    def _process_of(self, handle: int) -> int:
        process = wintypes.DWORD()
        self._user32.GetWindowThreadProcessId(wintypes.HWND(handle), ctypes.byref(process))
        return process.value

    def _describe(self, handle: int | None) -> Window | None:
        top = self._user32.GetAncestor(handle, _GA_ROOT) if handle else None
        edges = wintypes.RECT()
        if not top or not self._user32.GetWindowRect(wintypes.HWND(top), ctypes.byref(edges)):
            return None
        owner = top
        while above := self._user32.GetWindow(owner, _GW_OWNER):  # GA_ROOTOWNER knows only pop-ups
            owner = above
        box = Box.between(edges.left, edges.top, edges.right, edges.bottom)
        corner = wintypes.POINT()
        self._user32.ClientToScreen(wintypes.HWND(top), ctypes.byref(corner))
        return Window(top, owner, box, self._program_in(top), corner.y - box.top)

    def _program_in(self, top: int) -> str:
        """One host draws the frames of all Store apps. The app's own window is a child of it."""
        name, child = _program_of(self._process_of(top)), self._user32.GetWindow(top, _GW_CHILD)
        while name == _FRAME_HOST and child:
            name = _program_of(self._process_of(child))
            child = self._user32.GetWindow(child, _GW_NEXT)
        return "" if name == _FRAME_HOST else name


@lru_cache(maxsize=32)
def _program_of(process: int) -> str:
    kernel32 = ctypes.WinDLL("kernel32")
    kernel32.OpenProcess.restype = wintypes.HANDLE
    handle = wintypes.HANDLE(kernel32.OpenProcess(_QUERY_LIMITED_INFORMATION, False, process))
    path, length = ctypes.create_unicode_buffer(1024), wintypes.DWORD(1024)
    kernel32.QueryFullProcessImageNameW(handle, 0, path, ctypes.byref(length))
    kernel32.CloseHandle(handle)
    return PureWindowsPath(path.value).name.lower()


def _is_elevated(process: int) -> bool:
    """False also where Windows will not tell."""
    kernel32, advapi32 = ctypes.WinDLL("kernel32"), ctypes.WinDLL("advapi32")
    kernel32.OpenProcess.restype = wintypes.HANDLE
    handle = wintypes.HANDLE(kernel32.OpenProcess(_QUERY_LIMITED_INFORMATION, False, process))
    token, elevated, size = wintypes.HANDLE(), wintypes.DWORD(), wintypes.DWORD()
    if advapi32.OpenProcessToken(handle, _TOKEN_QUERY, ctypes.byref(token)):
        answer = ctypes.byref(elevated), ctypes.sizeof(elevated), ctypes.byref(size)
        advapi32.GetTokenInformation(token, _TOKEN_ELEVATION, *answer)
        kernel32.CloseHandle(token)
    kernel32.CloseHandle(handle)
    return bool(elevated.value)
