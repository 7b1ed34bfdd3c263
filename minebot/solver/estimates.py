"""Chances for a position that is too tangled to count, from small windows counted one by one.

A window leaves out clues and the total, so it allows every real layout and more. Whatever it
proves therefore holds on the whole board.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from minebot.board import Tile
from minebot.solver.counting import COUNTED, IMPOSSIBLE, NO_TOTAL
from minebot.solver.counting.tally import tally

Area = tuple[slice, slice]

_CORE = 6
_MARGINS = (4, 3, 2, 1)
_WINDOW_WEIGHTS = 400_000
_EFFORT = 50_000_000


def estimate(tiles: NDArray[np.int8], odds: float) -> NDArray[np.float64] | None:
    """None if some window has no layout."""
    chances = np.full(tiles.shape, odds / (1 + odds))
    chances[(tiles <= 8) | (tiles == Tile.WRONG_FLAG)] = 0
    chances[np.isin(tiles, [Tile.MINE, Tile.RED, Tile.BLUE])] = 1
    all_cores = list(cores(tiles))
    credit = 0
    for core in all_cores:
        credit += _EFFORT // len(all_cores)
        for margin in _MARGINS if credit > 0 else _MARGINS[-2:]:
            part, (top, left) = window(tiles, core, margin)
            counted = tally(part, NO_TOTAL, odds, _WINDOW_WEIGHTS)
            credit -= counted.effort
            if counted.status == IMPOSSIBLE:
                return None
            if counted.status == COUNTED:
                height, width = chances[core].shape
                row, column = core[0].start - top, core[1].start - left
                chances[core] = counted.chances[row : row + height, column : column + width]
                break
    return chances


def cores(tiles: NDArray[np.int8]) -> Iterator[Area]:
    for top in range(0, tiles.shape[0], _CORE):
        for left in range(0, tiles.shape[1], _CORE):
            yield slice(top, top + _CORE), slice(left, left + _CORE)


def window(
    tiles: NDArray[np.int8], core: Area, margin: int
) -> tuple[NDArray[np.int8], tuple[int, int]]:
    """The tiles around a core, and their top left cell. Clues on a cut edge lose their digits."""
    top, left = max(core[0].start - margin, 0), max(core[1].start - margin, 0)
    bottom, right = core[0].stop + margin, core[1].stop + margin
    part = tiles[top:bottom, left:right].copy()
    is_cut = top > 0, bottom < tiles.shape[0], left > 0, right < tiles.shape[1]
    for edge, cut in zip((part[0], part[-1], part[:, 0], part[:, -1]), is_cut, strict=True):
        if cut:
            edge[edge <= 8] = Tile.WRONG_FLAG
    return part, (top, left)
