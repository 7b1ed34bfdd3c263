"""The small marks that go on cells. Each pixel is solid or absent, as an X11 shape demands."""

from __future__ import annotations

from functools import lru_cache
from math import cos, pi, sin
from typing import Literal

from PIL import Image, ImageDraw

from minebot.display import palette
from minebot.display.fonts import font, tiny_text
from minebot.display.palette import Colour

Symbol = Literal["tick", "mine", "prize", "cross", "alarm"]

_SMALLEST_SMOOTH_PITCH = 26
_OVERSAMPLE = 4
_COLOURS: dict[Symbol, tuple[Colour, Colour]] = {
    "tick": (palette.INK, palette.SAFE),
    "mine": (palette.WHITE, palette.MINE),
    "prize": (palette.INK, palette.PRIZE),
    "cross": (palette.INK, palette.QUIET),
    "alarm": (palette.INK, palette.WARNING),
}
_TINY_MINE = "...#... .#####. .#####. ####### .#####. .#####. ...#..."
_TINY_SYMBOLS: dict[Symbol, str] = {
    "tick": "....... ......# .....## #...##. ##.##.. .###... ..#....",
    "mine": _TINY_MINE,
    "prize": _TINY_MINE,
    "cross": "....... .#...#. ..#.#.. ...#... ..#.#.. .#...#. .......",
    "alarm": "..###.. ..###.. ..###.. ..###.. ....... ..###.. ..###..",
}


@lru_cache(maxsize=1024)
def label(text: str, ink: Colour, ground: Colour, pitch: int) -> Image.Image:
    """A few characters on a plate, sized for a corner of a cell."""
    if pitch < _SMALLEST_SMOOTH_PITCH:
        letters, pad = tiny_text(text), 1
    else:
        letters, pad = _smooth_text(text, round(0.36 * pitch)), max(round(pitch / 20), 2)
    plate = Image.new("RGBA", (letters.width + 2 * pad, letters.height + 2 * pad))
    corners = 0, 0, plate.width - 1, plate.height - 1
    ImageDraw.Draw(plate).rounded_rectangle(corners, pad if pad > 1 else 0, ground)
    plate.paste(ink, (pad, pad), letters)
    return plate


@lru_cache(maxsize=64)
def symbol(name: Symbol, pitch: int) -> Image.Image:
    """A sign on a plate. The signs differ in shape, so that colour is not needed to tell them."""
    ink, ground = _COLOURS[name]
    is_tiny = pitch < _SMALLEST_SMOOTH_PITCH
    side = 9 if is_tiny else round(0.48 * pitch)
    plate = Image.new("RGBA", (side, side))
    corners, edge = (0, 0, side - 1, side - 1), ground if is_tiny else palette.INK
    ImageDraw.Draw(plate).rounded_rectangle(corners, side // 4, ground, edge)
    if is_tiny:
        dots = bytes(255 * (dot == "#") for dot in _TINY_SYMBOLS[name].replace(" ", ""))
        plate.paste(ink, (1, 1), Image.frombytes("L", (7, 7), dots))
    else:
        plate.paste(ink, (0, 0), _smooth_symbol(name, side))
    return plate


def _smooth_text(text: str, size: int) -> Image.Image:
    face, weight = font(size * _OVERSAMPLE), size * _OVERSAMPLE // 28
    _, top, _, bottom = map(round, face.getbbox("0", stroke_width=weight))
    if text == ".":
        top = (top + 2 * bottom) // 3
    width = round(face.getlength(text)) + weight
    large = Image.new("L", (width, bottom - top))
    ImageDraw.Draw(large).text((weight / 2, -top), text, 255, face, stroke_width=weight)
    size_here = round(width / _OVERSAMPLE), round(large.height / _OVERSAMPLE)
    return large.resize(size_here, Image.Resampling.LANCZOS)


def _smooth_symbol(name: Symbol, side: int) -> Image.Image:
    unit = side * _OVERSAMPLE
    large = Image.new("L", (unit, unit))
    draw = ImageDraw.Draw(large)

    def stroke(*points: float, weight: float = 0.14) -> None:
        draw.line([point * unit for point in points], 255, round(weight * unit), joint="curve")

    if name == "tick":
        stroke(0.2, 0.52, 0.42, 0.73, 0.8, 0.27)
    elif name == "cross":
        stroke(0.25, 0.25, 0.75, 0.75, weight=0.11)
        stroke(0.25, 0.75, 0.75, 0.25, weight=0.11)
    elif name == "alarm":
        stroke(0.5, 0.16, 0.5, 0.6, weight=0.17)
        stroke(0.5, 0.69, 0.5, 0.85, weight=0.17)
    else:
        draw.ellipse([edge * unit for edge in (0.25, 0.25, 0.75, 0.75)], 255)
        for spike in range(4):
            x, y = 0.38 * cos(spike * pi / 4), 0.38 * sin(spike * pi / 4)
            stroke(0.5 - x, 0.5 - y, 0.5 + x, 0.5 + y, weight=0.09)
    return large.resize((side, side), Image.Resampling.LANCZOS)
