"""The colours (red, green, blue) and the fonts that every view shares.

The fonts ship with the code, so that text looks the same everywhere.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from PIL import ImageFont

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
LETTER: Colour = (0, 70, 190)
WARNING: Colour = (255, 176, 46)
ODD: Colour = (104, 58, 190)
SHADE: Colour = (120, 225, 255)

_RISKS = (0, 20, 50, 100)
_RISK_COLOURS = ((250, 250, 235), (252, 236, 140), (255, 196, 120), (255, 140, 130))
COST_BANDS: tuple[tuple[float, Colour], ...] = (
    (0.5, (70, 215, 110)),
    (1, (255, 235, 80)),
    (2, (255, 145, 30)),
    (np.inf, (225, 25, 60)),
)
"""The cost of a miss, in mines, below which each colour is used."""

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def cost_band(cost: float) -> int:
    return sum(cost >= limit for limit, _ in COST_BANDS)


def risk_percent(chance: float, mines_wanted: bool) -> int:
    """Where mines are wanted, an even chance is already as good as it usually gets."""
    return round(max(80 - 160 * chance, 0) if mines_wanted else 100 * chance)


@cache
def risk_colour(percent: int) -> Colour:
    """A pale ground for dark text, from white through yellow to red. Green means only safe."""
    red, green, blue = (
        round(np.interp(percent, _RISKS, channel)) for channel in zip(*_RISK_COLOURS, strict=True)
    )
    return red, green, blue


def hexadecimal(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


@cache
def font(size: int) -> Font:
    """Pillow's own typeface, which covers ASCII."""
    return ImageFont.load_default(size)


@cache
def pixel_font() -> Font:
    """Bold, with digits of 5x7 pixels. An outline font turns to mud at that size."""
    return ImageFont.load_default_imagefont()


def advance(word: str, face: Font) -> int:
    """A word's width with the space after it. The typeface's own space is too narrow to read."""
    return round(face.getlength(word) + 0.55 * face.getlength("n"))


def wrap(text: str, face: Font, width: int) -> list[str]:
    lines: list[str] = []
    used = 0
    for word in text.split():
        if lines and used + face.getlength(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
            used = 0
        used += advance(word, face)
    return lines
