"""The games that most people play, known by their colours and sizes: their artwork is not ours.

Each is a skin with no looks, which are learnt at sight like any other game's.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minebot.board import Tile
from minebot.core.controls import Controls
from minebot.core.geometry import Grid, Spot
from minebot.rules import LEVELS, Level
from minebot.skins.model import Area, Counter, Skin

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


_GAMES = (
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

SKINS = tuple(game.skin for game in _GAMES)


def well_known_skin(colours: Mapping[int, ArrayLike], grid: Grid) -> Skin | None:
    """`colours` holds, for each tile on the board, the blue, green and red of its usual middle."""
    if abs(grid.cell_width / grid.cell_height - 1) > 0.06:
        return None
    for game in _GAMES:
        spans = {Tile.COVERED: game.covered, 0: game.zero}
        fits = [_is_within(colours[tile], *span) for tile, span in spans.items() if tile in colours]
        is_sized = any(level[1::-1] == grid.shape for level in game.skin.levels)
        # One colour alone is too little to go by, unless the size agrees.
        if fits and all(fits) and (is_sized or (game.has_custom_sizes and len(fits) > 1)):
            return game.skin
    return None


def _is_within(colour: ArrayLike, *span: str) -> bool:
    least, most = (np.array(list(bytes.fromhex(end[1:])))[::-1] for end in span)
    return bool(np.abs(np.clip(colour, least, most) - colour).max() <= _TOLERANCE)
