"""Every sprite of the built-in game. The shipped skins are learnt from these very pixels."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Literal

from minebot.board import Tile
from minebot.core.geometry import Pixels
from minebot.core.status import State
from minebot.game.pen import Colour, Pen, Place, arc
from minebot.rules import Player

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

BombLook = Literal["spent", "held", "ready", "armed"]
LampLook = Literal["off", "turn", "winner"]

_sprite = lru_cache(maxsize=256)


@_sprite
def classic_tile(cell: int, tile: int, stressed: bool) -> Pixels:
    """`stressed` is a covered cell that is being pressed, or the mine that went off."""
    pen = Pen(cell, BACKGROUND)
    if tile <= 8:
        _flat(pen, PAPER, tile)
    elif tile == Tile.MINE:
        _flat(pen, "#f2493f" if stressed else "#f3c9b8")
        _mine(pen)
    elif tile == Tile.WRONG_FLAG:
        _flat(pen, "#f3c9b8")
        _pennant(pen, "#8d8f9b", "#8d8f9b")
        for side in (-0.27, 0.27):
            pen.stroke([(side, -0.27), (-side, 0.27)], 0.11, _RED)
    elif stressed:
        _flat(pen, "#2a8078")
    else:
        _raised(pen, "#35a79c", "#62c9bd", "#217a73")
        if tile == Tile.FLAG:
            _pennant(pen, _GOLD, _INK)
    return pen.pixels()


@_sprite
def flags_tile(cell: int, tile: int, framed_by: Player | None, aimed_at: bool) -> Pixels:
    """`framed_by` marks a player's last move, and `aimed_at` the cells under an armed bomb."""
    pen = Pen(cell, BACKGROUND)
    if tile <= 8:
        _flat(pen, "#ffe9a0", tile)
    elif tile == Tile.COVERED:
        _raised(pen, *(("#f0954a", "#ffbe85", "#c46e28") if aimed_at else _WATER))
        for x, y in ((-0.1, -0.13), (0.1, 0.11)):
            ripple = [(x + step / 50, y + 0.03 * math.sin(step / 2.5)) for step in range(-8, 9)]
            pen.stroke(ripple, 0.045, "#ffbe85" if aimed_at else _WATER[1])
    else:
        _flat(pen, "#b5e2fb")
        _player_flag(pen, "red" if tile == Tile.RED else "blue")
    if framed_by:
        pen.outline((0.94, 0.94), 0.12, 0.11, _FRAME_INKS[framed_by])
    return pen.pixels()


@_sprite
def readout(cell: int, text: str, ink: Colour = _GOLD) -> Pixels:
    """Up to five symbols in a dark well."""
    pen = Pen(cell, BACKGROUND, READOUT_SIZE)
    pen.slab((0, 0), READOUT_SIZE, 0.25, WELL)
    _write(pen, text, ink)
    return pen.pixels()


@_sprite
def face(cell: int, state: State) -> Pixels:
    pen = _button(cell, BUTTON)
    pen.disc((0, 0), 0.46, "#ff8f6b" if state == "lost" else _GOLD)
    for x in (-0.17, 0.17):
        if state == "won":
            pen.slab((x, -0.08), (0.29, 0.21), 0.08, _INK)
            pen.stroke([(0, -0.15), (2.3 * x, -0.15)], 0.06, _INK)
        elif state == "lost":
            for tilt in (-0.07, 0.07):
                pen.stroke([(x - tilt, -0.18), (x + tilt, -0.04)], 0.055, _INK)
        else:
            pen.disc((x, -0.11), 0.065, _INK)
    frown, smile = arc((0, 0.32), (0.2, 0.18), 215, 325), arc((0, 0.05), (0.24, 0.22), 30, 150)
    pen.stroke(frown if state == "lost" else smile, 0.065, _INK)
    return pen.pixels()


@_sprite
def flag_switch(cell: int, on: bool) -> Pixels:
    pen = _button(cell, _GOLD if on else BUTTON)
    _pennant(pen, *((_RED, _INK) if on else ("#aab4cf", "#aab4cf")), scale=1.25)
    return pen.pixels()


@_sprite
def turn_lamp(cell: int, player: Player, look: LampLook) -> Pixels:
    pen = _button(cell, PAPER if look == "turn" else WELL)
    if look == "winner":
        points = [(-0.4, -0.22), (-0.19, 0), (0, -0.33), (0.19, 0), (0.4, -0.22)]
        pen.shape([*points, (0.31, 0.3), (-0.31, 0.3)], _GOLD)
    elif look == "turn":
        _player_flag(pen, player, 1.3)
    return pen.pixels()


@_sprite
def score_card(cell: int, player: Player, score: int) -> Pixels:
    pen = Pen(cell, BACKGROUND, READOUT_SIZE)
    pen.slab((0, 0), READOUT_SIZE, 0.25, _CARD_COLOURS[player])
    _write(pen, str(score), "#ffffff")
    return pen.pixels()


@_sprite
def bomb_button(cell: int, look: BombLook) -> Pixels:
    """Only the rim tells a bomb that is held from one that is ready or armed."""
    if look == "spent":
        return _button(cell, WELL).pixels()
    pen = _button(cell, "#c3cbe0")
    pen.stroke([(0, 0.05), (0.2, -0.2)], 0.17, _INK)
    pen.disc((-0.04, 0.08), 0.29, _INK)
    pen.disc((-0.14, -0.02), 0.06, "#c3cbe0")
    pen.disc((0.3, -0.31), 0.085, "#f2622e")
    if look != "held":
        pen.outline(BUTTON_SIZE, 0.25, 0.12, "#f2622e" if look == "armed" else "#3ecf72")
    return pen.pixels()


def _button(cell: int, colour: Colour) -> Pen:
    pen = Pen(cell, BACKGROUND, BUTTON_SIZE)
    pen.slab((0, 0), BUTTON_SIZE, 0.25, colour)
    return pen


def _write(pen: Pen, text: str, ink: Colour) -> None:
    height, pitch = (0.62, 0.625) if len(text) <= 4 else (0.52, 0.53)
    for place, symbol in enumerate(text):
        pen.glyph(symbol, ((place - (len(text) - 1) / 2) * pitch, 0), height, height / 6, ink)


def _flat(pen: Pen, colour: Colour, digit: int = 0) -> None:
    pen.slab((0, 0), (0.94, 0.94), 0.12, colour)
    if digit:
        pen.glyph(str(digit), (0, 0), 0.48, 0.125, _DIGIT_INKS[digit - 1])


def _raised(pen: Pen, colour: Colour, light: Colour, shade: Colour) -> None:
    pen.slab((0, 0), (0.94, 0.94), 0.12, shade)
    pen.slab((0, -0.035), (0.94, 0.87), 0.12, light)
    pen.slab((0, -0.01), (0.94, 0.82), 0.12, colour)


def _mine(pen: Pen) -> None:
    for x, y in ((0.31, 0), (0, 0.31), (0.22, 0.22), (0.22, -0.22)):
        pen.stroke([(x, y), (-x, -y)], 0.075, _INK)
    pen.disc((0, 0), 0.235, _INK)
    pen.disc((-0.08, -0.08), 0.06, PAPER)


def _pennant(pen: Pen, cloth: Colour, pole: Colour, scale: float = 1) -> None:
    _flag(pen, [(-0.16, -0.33), (0.33, -0.12), (-0.16, 0.09)], cloth, pole, scale)


def _player_flag(pen: Pen, player: Player, scale: float = 1) -> None:
    """The two flags differ in shape too, for people who cannot tell the colours apart."""
    if player == "blue":
        _pennant(pen, _PLAYER_INKS[player], _INK, scale)
    else:
        _flag(pen, [(-0.16, -0.3), (0.3, -0.3), (0.3, 0.06), (-0.16, 0.06)], _RED, _INK, scale)


def _flag(pen: Pen, corners: list[Place], cloth: Colour, pole: Colour, scale: float) -> None:
    def scaled(*places: Place) -> list[Place]:
        return [(x * scale, y * scale) for x, y in places]

    pen.shape(scaled(*corners), cloth)
    pen.stroke(scaled((-0.17, -0.3), (-0.17, 0.27)), 0.075 * scale, pole)
    pen.stroke(scaled((-0.28, 0.27), (-0.02, 0.27)), 0.075 * scale, pole)
