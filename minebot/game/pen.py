"""Smooth shapes and digits, measured in cells, so that one drawing serves every cell size."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from minebot.core.geometry import Pixels

Colour = str
Place = tuple[float, float]

_OVERSAMPLE = 6


def arc(centre: Place, radii: Place, start: float, end: float) -> list[Place]:
    """Points along an ellipse. Angles are in degrees, clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 33)).tolist()
    return [
        (centre[0] + radii[0] * math.cos(a), centre[1] + radii[1] * math.sin(a)) for a in angles
    ]


# Each glyph is a list of strokes about its centre, one unit high and 0.6 wide.
_SIX = [arc((0, 0.2), (0.3, 0.3), 0, 360), arc((0.2, 0.15), (0.5, 0.65), 175, 268)]
_GLYPHS: dict[str, list[list[Place]]] = {
    "0": [[*arc((0, -0.18), (0.3, 0.32), 180, 360), *arc((0, 0.18), (0.3, 0.32), 0, 180)]],
    "1": [[(-0.22, -0.3), (0.04, -0.5), (0.04, 0.5)], [(-0.22, 0.5), (0.28, 0.5)]],
    "2": [[*arc((0, -0.23), (0.28, 0.27), 190, 400), (-0.29, 0.5), (0.3, 0.5)]],
    "3": [arc((-0.02, -0.27), (0.27, 0.23), 205, 450), arc((-0.02, 0.23), (0.31, 0.27), 270, 515)],
    "4": [[(0.16, 0.5), (0.16, -0.5), (-0.32, 0.22), (0.32, 0.22)]],
    "5": [[(0.25, -0.5), (-0.2, -0.5), *arc((-0.03, 0.19), (0.32, 0.31), 230, 505)]],
    "6": _SIX,
    "7": [[(-0.3, -0.5), (0.3, -0.5), (-0.1, 0.5)]],
    "8": [arc((0, -0.27), (0.25, 0.23), 0, 360), arc((0, 0.23), (0.3, 0.27), 0, 360)],
    "9": [[(-x, -y) for x, y in stroke] for stroke in _SIX],
    "-": [[(-0.22, 0), (0.22, 0)]],
    ":": [[(0, -0.22), (0, -0.18)], [(0, 0.26), (0, 0.3)]],
}
_GLYPHS["0"][0].append(_GLYPHS["0"][0][0])


class Pen:
    """Draws one sprite of `size` cells. The origin is its centre."""

    def __init__(self, cell: int, background: Colour, size: Place = (1, 1)) -> None:
        width, height = (round(side * cell) * _OVERSAMPLE for side in size)
        self._scale = cell * _OVERSAMPLE
        self._image = Image.new("RGB", (width, height), background)
        self._draw = ImageDraw.Draw(self._image)

    def slab(self, centre: Place, size: Place, radius: float, colour: Colour) -> None:
        """A rectangle with round corners."""
        self._draw.rounded_rectangle(
            self._bounds(centre, size), round(radius * self._scale), colour
        )

    def outline(self, size: Place, radius: float, width: float, colour: Colour) -> None:
        self._draw.rounded_rectangle(
            self._bounds((0, 0), size),
            round(radius * self._scale),
            outline=colour,
            width=round(width * self._scale),
        )

    def disc(self, centre: Place, radius: float, colour: Colour) -> None:
        self._draw.ellipse(self._bounds(centre, (2 * radius, 2 * radius)), colour)

    def shape(self, corners: Sequence[Place], colour: Colour) -> None:
        self._draw.polygon([self._pixel(corner) for corner in corners], colour)

    def stroke(self, places: Sequence[Place], width: float, colour: Colour) -> None:
        """A line with round ends and joints."""
        self._draw.line([self._pixel(p) for p in places], colour, round(width * self._scale))
        for place in places:
            self.disc(place, width / 2, colour)

    def glyph(self, symbol: str, centre: Place, height: float, width: float, ink: Colour) -> None:
        for stroke in _GLYPHS[symbol]:
            places = [(centre[0] + x * height, centre[1] + y * height) for x, y in stroke]
            self.stroke(places, width, ink)

    def pixels(self) -> Pixels:
        return np.ascontiguousarray(np.asarray(self._image.reduce(_OVERSAMPLE))[:, :, ::-1])

    def _pixel(self, place: Place) -> Place:
        return (
            self._image.width / 2 + place[0] * self._scale - 0.5,
            self._image.height / 2 + place[1] * self._scale - 0.5,
        )

    def _bounds(self, centre: Place, size: Place) -> tuple[int, int, int, int]:
        left, top = self._pixel((centre[0] - size[0] / 2, centre[1] - size[1] / 2))
        right, bottom = self._pixel((centre[0] + size[0] / 2, centre[1] + size[1] / 2))
        return math.ceil(left), math.ceil(top), math.floor(right), math.floor(bottom)
