"""Text in pictures, in fonts that ship with the code, so that it looks the same everywhere."""

from __future__ import annotations

from functools import cache

import numpy as np
from PIL import Image, ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# An outline font turns to mud below about nine pixels, so small cells get these 3x5 glyphs.
_TINY_SYMBOLS = "0123456789<>.?!*FXRB-"
_TINY_ROWS = (
    "### .#. ### ### #.# ### ### ### ### ### ..# #.. . ### # #.# ### #.# ##. ##. ...",
    "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# .#. .#. . ..# # .#. #.. #.# #.# #.# ...",
    "#.# .#. ### .## ### ### ### .#. ### ### #.. ..# . .#. # ### ##. .#. ##. ##. ###",
    "#.# .#. #.. ..# ..# ..# #.# .#. #.# ..# .#. .#. . ... . .#. #.. #.# #.# #.# ...",
    "### ### ### ### ..# ### ### .#. ### ### ..# #.. # .#. # #.# #.. #.# #.# ##. ...",
)


@cache
def font(size: int) -> Font:
    """Pillow's own typeface, which covers ASCII."""
    return ImageFont.load_default(size)


def tiny_text(text: str) -> Image.Image:
    """A mask of text in the pixel font."""
    places = [_TINY_SYMBOLS.index(symbol) for symbol in text]
    rows = [".".join(row.split()[place] for place in places) for row in _TINY_ROWS]
    ink = np.array([[255 * (dot == "#") for dot in row] for row in rows], np.uint8)
    return Image.fromarray(ink)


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
