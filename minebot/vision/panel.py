"""Whose turn it is in Flags, and who still has a bomb, from the colours of the game's panel."""

from __future__ import annotations

import numpy as np

from minebot.core.geometry import Frame, Grid
from minebot.core.status import Panel
from minebot.skins.model import Area, Colour, Indicator, Signal
from minebot.vision.cells import cut

_SAME_COLOUR = 20


def read_panel(frame: Frame, grid: Grid, indicators: tuple[Indicator, ...]) -> Panel:
    lit = {each.means for each in indicators if _is_lit(frame, grid, each)}

    def either(yes: Signal, no: Signal) -> bool | None:
        return None if (yes in lit) == (no in lit) else yes in lit

    red_to_move = either("red-turn", "blue-turn")
    return Panel(
        None if red_to_move is None else "red" if red_to_move else "blue",
        either("red-bomb", "red-bomb-used"),
        either("blue-bomb", "blue-bomb-used"),
    )


def colour_of(frame: Frame, grid: Grid, area: Area) -> Colour | None:
    """The mean colour of a patch of the panel. None if much of it is out of sight."""
    pixels, hidden = cut(frame, area.on(grid))
    if not pixels.size or (hidden is not None and hidden.mean() > 0.2):
        return None
    shown = pixels.reshape(-1, 3) if hidden is None else pixels[~hidden]
    blue, green, red = shown.mean(axis=0).round().astype(int).tolist()
    return blue, green, red


def _is_lit(frame: Frame, grid: Grid, indicator: Indicator) -> bool:
    colour = colour_of(frame, grid, indicator.area)
    return colour is not None and np.abs(np.subtract(colour, indicator.colour)).max() < _SAME_COLOUR
