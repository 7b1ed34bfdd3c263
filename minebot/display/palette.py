"""The colours that the terminal, the overlay and the picture share, as red, green and blue."""

from __future__ import annotations

from functools import cache

import numpy as np

Colour = tuple[int, int, int]

INK: Colour = (17, 21, 28)
WHITE: Colour = (255, 255, 255)
PANEL: Colour = (24, 29, 39)
TEXT: Colour = (226, 232, 240)
QUIET: Colour = (148, 160, 178)
SLATE: Colour = (66, 78, 98)
SAFE: Colour = (110, 250, 110)
MINE: Colour = (208, 28, 44)
PRIZE: Colour = (255, 205, 40)
MOVE: Colour = (255, 80, 225)
CLUE: Colour = (30, 140, 255)
WARNING: Colour = (255, 176, 46)
COST: Colour = (104, 58, 190)

_RISKS = (0, 20, 50, 100)
_RISK_COLOURS = ((190, 244, 180), (252, 240, 150), (255, 196, 120), (255, 140, 130))


def chance_colour(chance: float, mines_wanted: bool) -> Colour:
    """Where mines are wanted, an even chance is already as good as it usually gets."""
    return risk_colour(round(max(80 - 160 * chance, 0) if mines_wanted else 100 * chance))


@cache
def risk_colour(percent: int) -> Colour:
    """A pale ground for dark text, from green through yellow to red."""
    red, green, blue = (
        round(np.interp(percent, _RISKS, channel)) for channel in zip(*_RISK_COLOURS, strict=True)
    )
    return red, green, blue


def hexadecimal(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)
