"""Whose window is where, on macOS, and the two permissions that it asks for."""

from __future__ import annotations

from typing import Any, Literal

import AppKit
import Quartz

from minebot.core.geometry import Box, Point
from minebot.desktop.ports import Button, Pointer, Window
from minebot.errors import MinebotError

_BUTTON_NUMBERS: dict[Button, int] = {"left": 0, "right": 1}
_DOCK_LAYER = 20
"""From here up lie the system's own layers, some of which span the screen and let clicks by."""


def require_screen_recording() -> None:
    # Without the permission a capture succeeds, but shows only the wallpaper.
    if not Quartz.CGPreflightScreenCaptureAccess():
        Quartz.CGRequestScreenCaptureAccess()
        raise MinebotError(
            "macOS hides the screen from minebot: allow your terminal under System Settings >"
            " Privacy & Security > Screen Recording, then restart the terminal."
        )


class MacWindows:
    """Quartz counts in points, and `scale` turns those into captured pixels.

    It does not say whose dialog a window is, so no dialog is ever dismissed here.
    """

    def __init__(self, scale: float) -> None:
        self._scale = scale

    def at(self, point: Point) -> Window | None:
        return next((window for window in self._shown() if window.box.contains(point)), None)

    def focused(self) -> Window | None:
        return next(iter(self._shown(highest_layer=0)), None)

    def state_of(self, window: Window) -> Literal["shown", "hidden", "closed"]:
        facts = self._facts_about(window)
        if facts is None:
            return "closed"
        return "shown" if facts.get("kCGWindowIsOnscreen") else "hidden"

    def activate(self, window: Window) -> None:
        if facts := self._facts_about(window):
            programs = AppKit.NSRunningApplication
            program = programs.runningApplicationWithProcessIdentifier_(facts["kCGWindowOwnerPID"])
            program.activateWithOptions_(AppKit.NSApplicationActivateIgnoringOtherApps)

    def pointer(self) -> Pointer:
        place = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        held = frozenset(
            button
            for button, number in _BUTTON_NUMBERS.items()
            if Quartz.CGEventSourceButtonState(Quartz.kCGEventSourceStateHIDSystemState, number)
        )
        return Pointer((round(place.x * self._scale), round(place.y * self._scale)), held)

    def _shown(self, highest_layer: int = _DOCK_LAYER - 1) -> list[Window]:
        """From front to back."""
        listed = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, 0)
        return [
            self._describe(facts)
            for facts in listed
            if 0 <= facts["kCGWindowLayer"] <= highest_layer and facts.get("kCGWindowAlpha", 1)
        ]

    def _facts_about(self, window: Window) -> Any:
        listed = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionAll, 0)
        return next((facts for facts in listed if facts["kCGWindowNumber"] == window.id), None)

    def _describe(self, facts: Any) -> Window:
        bounds, number = facts["kCGWindowBounds"], int(facts["kCGWindowNumber"])
        sides = (round(bounds[side] * self._scale) for side in ("X", "Y", "Width", "Height"))
        return Window(number, number, Box(*sides), str(facts.get("kCGWindowOwnerName", "")).lower())
