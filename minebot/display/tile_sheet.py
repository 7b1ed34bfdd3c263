"""The sheet of a skin's tiles and their meanings, as a picture and in words."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw

from minebot.board import Tile
from minebot.core.geometry import Box, Pixels, Point
from minebot.display.theme import font
from minebot.skins.model import Skin

_TILE = 56
_CARD = (88, 104)
_COLUMNS = 10
_MARGIN = 14
_HEADER = 40
_PAPER, _INK, _FAINT, _DOUBT = "#20242b", "#f2f4f7", "#9aa3b0", "#ffb454"


def meaning(tile: int) -> str:
    names = {
        Tile.QUESTION: "question",
        Tile.UNREADABLE: "unknown",
        Tile.RED: "red flag",
        Tile.BLUE: "blue flag",
    }
    return (
        str(tile) if tile <= 8 else names.get(Tile(tile), Tile(tile).name.lower().replace("_", " "))
    )


def describe(skin: Skin) -> list[str]:
    """Each meaning with its numbers on the sheet, then what is missing."""
    numbers: dict[int, list[str]] = {}
    for number, template in enumerate(skin.templates, 1):
        numbers.setdefault(template.tile, []).append(f"#{number}")
    lines = [f"  {meaning(tile):>10}  {' '.join(numbers[tile])}" for tile in sorted(numbers)]
    return [*lines, _still_unknown(skin)]


def draw_sheet(skin: Skin) -> Pixels:
    footer = _card(len(skin.templates) - 1).bottom + 6
    image = Image.new("RGB", (_card(_COLUMNS - 1).right + _MARGIN, footer + 30), _PAPER)
    draw = ImageDraw.Draw(image)
    draw.text((_MARGIN + 8, _MARGIN), f"The tiles of {skin.name}", _INK, font(18))
    for index, template in enumerate(skin.templates):
        card = _card(index)
        middle = card.centre[0]
        tile = Image.fromarray(template.pixels[..., ::-1]).resize(
            (_TILE, _TILE), Image.Resampling.BOX
        )
        image.paste(tile, (middle - _TILE // 2, card.top + 20))
        colour = _DOUBT if template.tile == Tile.UNREADABLE else _INK
        draw.text((middle, card.top + 10), f"#{index + 1}", _FAINT, font(12), "mm")
        draw.text((middle, card.top + _TILE + 32), meaning(template.tile), colour, font(15), "mm")
    draw.text((_MARGIN + 8, footer), _still_unknown(skin), _FAINT, font(14))
    return np.ascontiguousarray(np.asarray(image)[..., ::-1])


def number_at(skin: Skin, point: Point) -> int | None:
    """The number of the tile at a point of the sheet."""
    cards = range(len(skin.templates))
    return next((index + 1 for index in cards if _card(index).contains(point)), None)


def _card(index: int) -> Box:
    row, column = divmod(max(index, 0), _COLUMNS)
    return Box(_MARGIN + column * _CARD[0], _HEADER + row * _CARD[1], *_CARD)


def _still_unknown(skin: Skin) -> str:
    missing = [meaning(tile) for tile in skin.rulebook.tiles if tile not in skin.tiles]
    return f"Not known yet: {', '.join(missing)}." if missing else "Every tile is known."
