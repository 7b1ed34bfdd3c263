"""Every sprite of the built-in game. The shipped skins are learnt from these very pixels.

Shapes are measured in cells, so that one drawing serves every cell size.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw

from minebot.board import Tile
from minebot.core.geometry import Pixels
from minebot.core.status import State
from minebot.rules import Player

Colour = str
Offset = tuple[float, float]

_OVERSAMPLE = 6
BACKGROUND = "#1b2233"
PAPER = "#f6f2e8"
WELL = "#0c101a"
_INK = "#20242e"
_GOLD = "#ffcb45"
_RED = "#e0312f"
BUTTON = "#36415e"
_WATER = ("#3f9fe3", "#74c0f2", "#2a78b8")
_DIGIT_INKS = ("#1f62d6", "#1e8a3c", "#d92b2b", "#5b2a9e", "#96480d", "#0b8c94", _INK, "#7c8291")
_PLAYER_INKS: dict[Player, Colour] = {"red": _RED, "blue": "#1238c4"}
_FRAME_INKS: dict[Player, Colour] = {"red": "#f5222d", "blue": "#2148ff"}
_CARD_COLOURS: dict[Player, Colour] = {"red": "#c22f35", "blue": "#2b5be0"}
READOUT_SIZE = (2.875, 1.25)
BUTTON_SIZE = (1.25, 1.25)
BombState = Literal["spent", "held", "ready", "armed"]
LampState = Literal["off", "turn", "winner"]
_sprite = lru_cache(maxsize=256)


def arc(centre: Offset, radii: Offset, start: float, end: float) -> list[Offset]:
    """Points along an ellipse. Angles are in degrees, clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 33)).tolist()
    return [
        (centre[0] + radii[0] * math.cos(a), centre[1] + radii[1] * math.sin(a)) for a in angles
    ]


# Each glyph is a list of strokes about its centre, one unit high and 0.6 wide.
_SIX = [arc((0, 0.2), (0.3, 0.3), 0, 360), arc((0.2, 0.15), (0.5, 0.65), 175, 268)]
_GLYPHS: dict[str, list[list[Offset]]] = {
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


class Painter:
    """Draws one sprite of `size` cells. The origin is its centre."""

    def __init__(self, cell: int, background: Colour, size: Offset = (1, 1)) -> None:
        width, height = (round(side * cell) * _OVERSAMPLE for side in size)
        self._scale = cell * _OVERSAMPLE
        self._image = Image.new("RGB", (width, height), background)
        self._draw = ImageDraw.Draw(self._image)

    def rectangle(self, centre: Offset, size: Offset, radius: float, colour: Colour) -> None:
        """A rectangle with round corners."""
        self._draw.rounded_rectangle(
            self._bounds(centre, size), round(radius * self._scale), colour
        )

    def outline(self, size: Offset, radius: float, width: float, colour: Colour) -> None:
        self._draw.rounded_rectangle(
            self._bounds((0, 0), size),
            round(radius * self._scale),
            outline=colour,
            width=round(width * self._scale),
        )

    def circle(self, centre: Offset, radius: float, colour: Colour) -> None:
        self._draw.ellipse(self._bounds(centre, (2 * radius, 2 * radius)), colour)

    def polygon(self, corners: Sequence[Offset], colour: Colour) -> None:
        self._draw.polygon([self._pixel(corner) for corner in corners], colour)

    def stroke(self, places: Sequence[Offset], width: float, colour: Colour) -> None:
        """A line with round ends and joints."""
        self._draw.line([self._pixel(p) for p in places], colour, round(width * self._scale))
        for place in places:
            self.circle(place, width / 2, colour)

    def glyph(self, symbol: str, centre: Offset, height: float, width: float, ink: Colour) -> None:
        for stroke in _GLYPHS[symbol]:
            places = [(centre[0] + x * height, centre[1] + y * height) for x, y in stroke]
            self.stroke(places, width, ink)

    def pixels(self) -> Pixels:
        return np.ascontiguousarray(np.asarray(self._image.reduce(_OVERSAMPLE))[:, :, ::-1])

    def _pixel(self, place: Offset) -> Offset:
        return (
            self._image.width / 2 + place[0] * self._scale - 0.5,
            self._image.height / 2 + place[1] * self._scale - 0.5,
        )

    def _bounds(self, centre: Offset, size: Offset) -> tuple[int, int, int, int]:
        left, top = self._pixel((centre[0] - size[0] / 2, centre[1] - size[1] / 2))
        right, bottom = self._pixel((centre[0] + size[0] / 2, centre[1] + size[1] / 2))
        return math.ceil(left), math.ceil(top), math.floor(right), math.floor(bottom)


@_sprite
def classic_tile(cell: int, tile: int, stressed: bool) -> Pixels:
    """`stressed` is a covered cell that is being pressed, or the mine that went off."""
    painter = Painter(cell, BACKGROUND)
    if tile <= 8:
        _flat(painter, PAPER, tile)
    elif tile == Tile.MINE:
        _flat(painter, "#f2493f" if stressed else "#f3c9b8")
        _mine(painter)
    elif tile == Tile.WRONG_FLAG:
        _flat(painter, "#f3c9b8")
        _pennant(painter, "#8d8f9b", "#8d8f9b")
        for side in (-0.27, 0.27):
            painter.stroke([(side, -0.27), (-side, 0.27)], 0.11, _RED)
    elif stressed:
        _flat(painter, "#2a8078")
    else:
        _raised(painter, "#35a79c", "#62c9bd", "#217a73")
        if tile == Tile.FLAG:
            _pennant(painter, _GOLD, _INK)
    return painter.pixels()


@_sprite
def flags_tile(cell: int, tile: int, framed_by: Player | None, aimed_at: bool) -> Pixels:
    """`framed_by` marks a player's last move, and `aimed_at` the cells under an armed bomb."""
    painter = Painter(cell, BACKGROUND)
    if tile <= 8:
        _flat(painter, "#ffe9a0", tile)
    elif tile == Tile.COVERED:
        _raised(painter, *(("#f0954a", "#ffbe85", "#c46e28") if aimed_at else _WATER))
        for x, y in ((-0.1, -0.13), (0.1, 0.11)):
            ripple = [(x + step / 50, y + 0.03 * math.sin(step / 2.5)) for step in range(-8, 9)]
            painter.stroke(ripple, 0.045, "#ffbe85" if aimed_at else _WATER[1])
    else:
        _flat(painter, "#b5e2fb")
        _player_flag(painter, "red" if tile == Tile.RED else "blue")
    if framed_by:
        painter.outline((0.94, 0.94), 0.12, 0.11, _FRAME_INKS[framed_by])
    return painter.pixels()


@_sprite
def readout(cell: int, text: str, ink: Colour = _GOLD) -> Pixels:
    """Up to five symbols in a dark well."""
    painter = Painter(cell, BACKGROUND, READOUT_SIZE)
    painter.rectangle((0, 0), READOUT_SIZE, 0.25, WELL)
    _write(painter, text, ink)
    return painter.pixels()


@_sprite
def face(cell: int, state: State) -> Pixels:
    painter = _button(cell, BUTTON)
    painter.circle((0, 0), 0.46, "#ff8f6b" if state == "lost" else _GOLD)
    for x in (-0.17, 0.17):
        if state == "won":
            painter.rectangle((x, -0.08), (0.29, 0.21), 0.08, _INK)
            painter.stroke([(0, -0.15), (2.3 * x, -0.15)], 0.06, _INK)
        elif state == "lost":
            for tilt in (-0.07, 0.07):
                painter.stroke([(x - tilt, -0.18), (x + tilt, -0.04)], 0.055, _INK)
        else:
            painter.circle((x, -0.11), 0.065, _INK)
    frown, smile = arc((0, 0.32), (0.2, 0.18), 215, 325), arc((0, 0.05), (0.24, 0.22), 30, 150)
    painter.stroke(frown if state == "lost" else smile, 0.065, _INK)
    return painter.pixels()


@_sprite
def flag_switch(cell: int, on: bool) -> Pixels:
    painter = _button(cell, _GOLD if on else BUTTON)
    _pennant(painter, *((_RED, _INK) if on else ("#aab4cf", "#aab4cf")), scale=1.25)
    return painter.pixels()


@_sprite
def turn_lamp(cell: int, player: Player, state: LampState) -> Pixels:
    painter = _button(cell, PAPER if state == "turn" else WELL)
    if state == "winner":
        points = [(-0.4, -0.22), (-0.19, 0), (0, -0.33), (0.19, 0), (0.4, -0.22)]
        painter.polygon([*points, (0.31, 0.3), (-0.31, 0.3)], _GOLD)
    elif state == "turn":
        _player_flag(painter, player, 1.3)
    return painter.pixels()


@_sprite
def score_card(cell: int, player: Player, score: int) -> Pixels:
    painter = Painter(cell, BACKGROUND, READOUT_SIZE)
    painter.rectangle((0, 0), READOUT_SIZE, 0.25, _CARD_COLOURS[player])
    _write(painter, str(score), "#ffffff")
    return painter.pixels()


@_sprite
def bomb_button(cell: int, state: BombState) -> Pixels:
    """Only the rim tells a bomb that is held from one that is ready or armed."""
    if state == "spent":
        return _button(cell, WELL).pixels()
    painter = _button(cell, "#c3cbe0")
    painter.stroke([(0, 0.05), (0.2, -0.2)], 0.17, _INK)
    painter.circle((-0.04, 0.08), 0.29, _INK)
    painter.circle((-0.14, -0.02), 0.06, "#c3cbe0")
    painter.circle((0.3, -0.31), 0.085, "#f2622e")
    if state != "held":
        painter.outline(BUTTON_SIZE, 0.25, 0.12, "#f2622e" if state == "armed" else "#3ecf72")
    return painter.pixels()


def _button(cell: int, colour: Colour) -> Painter:
    painter = Painter(cell, BACKGROUND, BUTTON_SIZE)
    painter.rectangle((0, 0), BUTTON_SIZE, 0.25, colour)
    return painter


def _write(painter: Painter, text: str, ink: Colour) -> None:
    height, pitch = (0.62, 0.625) if len(text) <= 4 else (0.52, 0.53)
    for place, symbol in enumerate(text):
        painter.glyph(symbol, ((place - (len(text) - 1) / 2) * pitch, 0), height, height / 6, ink)


def _flat(painter: Painter, colour: Colour, digit: int = 0) -> None:
    painter.rectangle((0, 0), (0.94, 0.94), 0.12, colour)
    if digit:
        painter.glyph(str(digit), (0, 0), 0.48, 0.125, _DIGIT_INKS[digit - 1])


def _raised(painter: Painter, colour: Colour, light: Colour, shade: Colour) -> None:
    painter.rectangle((0, 0), (0.94, 0.94), 0.12, shade)
    painter.rectangle((0, -0.035), (0.94, 0.87), 0.12, light)
    painter.rectangle((0, -0.01), (0.94, 0.82), 0.12, colour)


def _mine(painter: Painter) -> None:
    for x, y in ((0.31, 0), (0, 0.31), (0.22, 0.22), (0.22, -0.22)):
        painter.stroke([(x, y), (-x, -y)], 0.075, _INK)
    painter.circle((0, 0), 0.235, _INK)
    painter.circle((-0.08, -0.08), 0.06, PAPER)


def _pennant(painter: Painter, cloth: Colour, pole: Colour, scale: float = 1) -> None:
    _flag(painter, [(-0.16, -0.33), (0.33, -0.12), (-0.16, 0.09)], cloth, pole, scale)


def _player_flag(painter: Painter, player: Player, scale: float = 1) -> None:
    """The two flags differ in shape too, for people who cannot tell the colours apart."""
    if player == "blue":
        _pennant(painter, _PLAYER_INKS[player], _INK, scale)
    else:
        _flag(painter, [(-0.16, -0.3), (0.3, -0.3), (0.3, 0.06), (-0.16, 0.06)], _RED, _INK, scale)


def _flag(
    painter: Painter, corners: list[Offset], cloth: Colour, pole: Colour, scale: float
) -> None:
    def scaled(*places: Offset) -> list[Offset]:
        return [(x * scale, y * scale) for x, y in places]

    painter.polygon(scaled(*corners), cloth)
    painter.stroke(scaled((-0.17, -0.3), (-0.17, 0.27)), 0.075 * scale, pole)
    painter.stroke(scaled((-0.28, 0.27), (-0.02, 0.27)), 0.075 * scale, pole)
