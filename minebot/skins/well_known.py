"""The games that most people play, known by their colours and sizes: their artwork is not ours.

Each is a skin with no templates, which are learnt at sight like any other game's.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minebot.board import Tile
from minebot.core.controls import Controls
from minebot.core.geometry import Grid, Spot
from minebot.rules import FLAGS_LEVEL, LEVELS, Level
from minebot.skins.model import Area, Colour, Counter, Indicator, Signal, Skin

_TOLERANCE = 9
"""In each channel, beyond the range that a game's tiles span."""
_USUAL = tuple(LEVELS.values())
_FACE = Spot((0.5, 0), (0, -1.65))
_RED_DISPLAY = Counter(
    "mines-left", "segments", Area(Spot((0, 0), (-0.2, -2.9)), Spot((0, 0), (3.3, -0.6)))
)


class _Game(NamedTuple):
    """Each colour is the least and the most that the middle of such a tile shows."""

    skin: Skin
    covered: tuple[str, str]
    zero: tuple[str, str]
    has_custom_sizes: bool = True


def _on_the_left(means: Signal, box: tuple[float, float, float, float], colour: str) -> Indicator:
    area = Area(Spot((0, 0), box[:2]), Spot((0, 0), box[2:]))
    return Indicator(means, area, _colour(colour))


def _colour(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text[1:])
    return blue, green, red


# An arrow points at the player to move, so it is one's turn while the other's corner is bare.
_MSN_PANEL = (
    _on_the_left("red-turn", (-3.9, 0.35, -3.1, 0.95), "#75bbe7"),
    _on_the_left("blue-turn", (-3.85, 8.4, -3.05, 9.2), "#fd7c21"),
    _on_the_left("blue-bomb", (-1.9, 5.75, -1.3, 6.35), "#647277"),
    _on_the_left("blue-bomb-used", (-1.9, 5.75, -1.3, 6.35), "#95acba"),
    _on_the_left("red-bomb", (-1.9, 14.05, -1.3, 14.65), "#87703a"),
    _on_the_left("red-bomb-used", (-1.9, 14.05, -1.3, 14.65), "#b68e68"),
)

_GAMES = (
    _Game(
        Skin(
            "msn-flags",
            (),
            "flags",
            Controls(red_bomb=Spot((0, 0), (-1.6, 14.35)), blue_bomb=Spot((0, 0), (-1.6, 6.05))),
            levels=(FLAGS_LEVEL,),
            indicators=_MSN_PANEL,
            about="MSN Messenger's Minesweeper Flags",
        ),
        ("#3cb4f0", "#50c8ff"),
        ("#fcc400", "#ffd008"),
        has_custom_sizes=False,
    ),
    _Game(
        Skin(
            "google",
            (),
            controls=Controls("opening", buttons=("tryagain", "playagain"), settle_ms=150),
            levels=(Level(10, 8, 10), Level(18, 14, 40), Level(24, 20, 99)),
            about="Google's Minesweeper",
        ),
        ("#a2d149", "#aad751"),
        ("#d7b899", "#e5c29f"),
        has_custom_sizes=False,
    ),
    _Game(
        Skin(
            "minesweeper-online-dark",
            (),
            controls=Controls("safe", restart=("f2", _FACE)),
            levels=_USUAL,
            counters=(_RED_DISPLAY,),
            about="minesweeper.online in its dark theme",
        ),
        ("#4c545c", "#4c545c"),
        ("#384048", "#384048"),
    ),
    _Game(
        Skin(
            "minesweeperonline-night",
            (),
            controls=Controls("opening", restart=("f2", _FACE)),
            levels=_USUAL,
            counters=(_RED_DISPLAY,),
            about="minesweeperonline.com in night mode",
        ),
        ("#808080", "#808080"),
        ("#808080", "#808080"),
    ),
    _Game(
        Skin(
            "microsoft",
            (),
            controls=Controls("opening", buttons=("playagain", "newgame"), settle_ms=200),
            levels=(*_USUAL, Level(16, 30, 99)),
            about="Microsoft Minesweeper, from the Store",
        ),
        ("#70c4fc", "#7cd0ff"),
        ("#f4f4f4", "#ffffff"),
    ),
    _Game(
        Skin(
            "windows-7",
            (),
            controls=Controls("opening", restart=("f2",), buttons=("playagain",), settle_ms=150),
            levels=_USUAL,
            about="The Minesweeper of Windows Vista and 7",
        ),
        ("#3c48c8", "#6484e8"),
        ("#a8b0d0", "#dce4fa"),
    ),
)


def well_known_skins(colours: Mapping[int, ArrayLike], grid: Grid) -> Iterator[Skin]:
    """`colours` holds, for each tile on the board, the blue, green and red of its usual middle."""
    if abs(grid.cell_width / grid.cell_height - 1) > 0.06:
        return
    for game in _GAMES:
        spans = {Tile.COVERED: game.covered, 0: game.zero}
        fits = [_is_within(colours[tile], *span) for tile, span in spans.items() if tile in colours]
        is_sized = any(level[1::-1] == grid.shape for level in game.skin.levels)
        # One colour alone is too little to go by, unless the size agrees.
        if fits and all(fits) and (is_sized or (game.has_custom_sizes and len(fits) > 1)):
            yield game.skin


def _is_within(colour: ArrayLike, *span: str) -> bool:
    least, most = map(_colour, span)
    return bool(np.abs(np.clip(colour, least, most) - colour).max() <= _TOLERANCE)
