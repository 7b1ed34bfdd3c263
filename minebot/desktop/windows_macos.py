"""Whose window is where, on macOS."""

from __future__ import annotations

import time
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import AppKit
import Quartz

from minebot.core.geometry import Box, Point
from minebot.desktop.displays_macos import displays
from minebot.desktop.ports import Button, Pointer, Window

_BUTTON_NUMBERS: dict[Button, int] = {"left": 0, "right": 1}
# Quartz's window levels. Ordinary windows are at 0, and the pointer is a window above them all.
_MODAL_PANEL, _DOCK, _MENU, _ASSISTIVE = 8, 20, 101, 1500
_TALLEST_BAR = 100
"""In points. The toolbar of a full-screen browser is a window of its own, 81 high."""
_WIDEST_BORDER = 24
_FRESH_SECONDS = 0.005
"""A list is slow to make, and one check asks about some twenty points."""


class _Listed(NamedTuple):
    window: Window
    process: int
    layer: int


class MacWindows:
    """Quartz counts in points, and `scale` turns those into captured pixels.

    It does not say whose dialog a window is. Only a menu or a modal panel is taken for one.
    """

    def __init__(self, scale: float) -> None:
        self._scale = scale
        self._last: tuple[float, list[_Listed]] = -1, []

    def at(self, point: Point) -> Window | None:
        return next((e.window for e in self._shown() if e.window.box.contains(point)), None)

    def focused(self) -> Window | None:
        """The front window of the front program, not counting that program's bars."""
        ordinary = [each for each in self._shown() if each.layer == 0]
        own = [each.window for each in ordinary if each.process == ordinary[0].process]
        tall = (window for window in own if window.box.height > _TALLEST_BAR * self._scale)
        return next(tall, own[0] if own else None)

    def state_of(self, window: Window) -> Literal["shown", "hidden", "closed"]:
        if any(each.window.id == window.id for each in self._shown()):
            return "shown"
        return "closed" if self._process_of(window) is None else "hidden"

    def activate(self, window: Window) -> None:
        process = self._process_of(window)
        if program := process and _program(process):
            program.activateWithOptions_(AppKit.NSApplicationActivateIgnoringOtherApps)

    def pointer(self) -> Pointer:
        place = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        held = frozenset(
            button
            for button, number in _BUTTON_NUMBERS.items()
            if Quartz.CGEventSourceButtonState(Quartz.kCGEventSourceStateHIDSystemState, number)
        )
        return Pointer((round(place.x * self._scale), round(place.y * self._scale)), held)

    def _shown(self) -> list[_Listed]:
        """The windows that take clicks, from front to back."""
        if time.monotonic() > self._last[0] + _FRESH_SECONDS:
            listed = [
                self._describe(facts)
                for facts in _window_list(Quartz.kCGWindowListOptionOnScreenOnly)
                if 0 <= facts["kCGWindowLayer"] < _ASSISTIVE and facts.get("kCGWindowAlpha", 1)
            ]
            solid = [each for each in listed if not self._lets_clicks_by(each, listed)]
            owned = [_with_owner(each, solid) for each in solid]
            self._last = time.monotonic(), owned
        return self._last[1]

    def _lets_clicks_by(self, one: _Listed, listed: list[_Listed]) -> bool:
        """The system's layers that span a screen do, and the borders that tiling tools draw."""
        box = one.window.box
        if one.layer >= _DOCK:
            screens = (self._in_pixels(*bounds) for bounds in displays().values())
            return any(box & screen == screen for screen in screens)
        reach = round(_WIDEST_BORDER * self._scale)
        framed = (other.window.box for other in listed if other.process != one.process)
        if not any(box & inner == inner and box & inner.grown(reach) == box for inner in framed):
            return False
        program = _program(one.process)
        regular = AppKit.NSApplicationActivationPolicyRegular
        return program is None or program.activationPolicy() != regular

    def _process_of(self, window: Window) -> int | None:
        for facts in _window_list(Quartz.kCGWindowListOptionAll):
            if facts["kCGWindowNumber"] == window.id:
                return int(facts["kCGWindowOwnerPID"])
        return None

    def _describe(self, facts: Any) -> _Listed:
        bounds, number = facts["kCGWindowBounds"], int(facts["kCGWindowNumber"])
        box = self._in_pixels(*(bounds[side] for side in ("X", "Y", "Width", "Height")))
        process = int(facts["kCGWindowOwnerPID"])
        name = _name_of(process, str(facts.get("kCGWindowOwnerName", "")))
        return _Listed(Window(number, number, box, name), process, int(facts["kCGWindowLayer"]))

    def _in_pixels(self, *sides: float) -> Box:
        return Box(*(round(side * self._scale) for side in sides))


def _with_owner(one: _Listed, listed: list[_Listed]) -> _Listed:
    if one.layer in (_MODAL_PANEL, _MENU):
        own = [each.window for each in listed if (each.process, each.layer) == (one.process, 0)]
        if under := [window for window in own if window.box.contains(one.window.box.centre)]:
            return one._replace(window=one.window._replace(owner=under[0].id))
    return one


def _window_list(option: int) -> Any:
    return Quartz.CGWindowListCopyWindowInfo(option, Quartz.kCGNullWindowID) or []


@lru_cache(maxsize=256)
def _name_of(process: int, shown_name: str) -> str:
    """With its bundle identifier, since the name that is shown is translated."""
    program = _program(process)
    return f"{shown_name} {(program and program.bundleIdentifier()) or ''}".strip().lower()


def _program(process: int) -> Any:
    """None for a process that is no application."""
    return AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(process)
