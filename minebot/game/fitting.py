"""How large the game's window may be on a screen. The demo asks too, so this needs no Tk."""

from __future__ import annotations

from minebot.core.geometry import Point
from minebot.game.table import CELL_SIZE
from minebot.rules import Level

SMALLEST_FITTED_CELL = 16
_SCREEN_MARGINS = (60, 190)
"""Room for the title bar, the toolbar, the scroll bars and the desktop's own panels."""


def room_on(screen: Point) -> Point:
    return screen[0] - _SCREEN_MARGINS[0], screen[1] - _SCREEN_MARGINS[1]


def fitted_cell_size(level: Level, screen: Point) -> int | None:
    """The cell size at which the whole board shows, or None if it has to scroll."""
    width, height = room_on(screen)
    size = min(CELL_SIZE, width // (level.width + 1), height // (level.height + 3))
    return size if size >= SMALLEST_FITTED_CELL else None
