"""Choosing what to count: the whole board or, if it is large or tangled, a piece of it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minebot.board import Board, Cell, Mask
from minebot.solver.estimates import window
from minebot.solver.flags.glance import Floats
from minebot.solver.flags.position import Position

_MOST_CELLS = 900
_MARGIN = 3
_CORE_REACHES = (5, 2)


class Focus(NamedTuple):
    position: Position
    corner: Cell
    """Where the piece lies on the board."""
    moves: Mask
    """Its covered cells, but for those near a cut, whose chances are distorted."""


def whole_position(board: Board, chances: Floats, total: int) -> Position | None:
    if board.tiles.size > _MOST_CELLS:
        return None
    return Position.of(board, [total] if board.mine_count else [total, *_likely_totals(chances)])


def focus_near(board: Board, chances: Floats, cell: Cell) -> Focus | None:
    """None if even a small piece is too hard to count."""
    for reach in _CORE_REACHES:
        rows, columns = (slice(max(middle - reach, 0), middle + reach) for middle in cell)
        tiles, (top, left) = window(board.tiles, (rows, columns), _MARGIN)
        piece = np.s_[top : top + tiles.shape[0], left : left + tiles.shape[1]]
        if position := Position.of(Board(tiles), _likely_totals(chances[piece])):
            core = np.zeros(board.tiles.shape, np.bool_)
            core[rows, columns] = True
            return Focus(position, (top, left), (core & board.covered)[piece])
    return None


def _likely_totals(chances: Floats) -> list[int]:
    mean = round(float(chances.sum()))
    return [mean, mean + 1, mean - 1]
