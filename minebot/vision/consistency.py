"""What the rules say about a reading: its plain mines, and the cells that cannot be right."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Mask, Tile, count_around

_CHORD = 3
"""The side of the block of cells that a held chord presses."""


def broken_clues(board: Board) -> Mask:
    """The digits that have too few cells around them to hold their mines, or too many mines."""
    if board.open_sides:
        return board.narrowed(broken_clues(board.widened))
    mines = board.shown_mines
    room = count_around(mines | board.covered | board.showing(Tile.UNREADABLE))
    return np.asarray(board.opened & ((room < board.tiles) | (count_around(mines) > board.tiles)))


def propagate(clues: NDArray[np.int8], may_be_mine: Mask) -> tuple[Mask, Mask, Mask]:
    """The mines, the safe cells and the clues that clash, from one clue at a time.

    `clues` holds each cell's digit, and anything above 8 where there is none.
    """
    is_clue, mines, safe = clues <= 8, np.zeros_like(may_be_mine), ~may_be_mine
    while True:
        undecided = ~mines & ~safe
        missing, room = clues - count_around(mines), count_around(undecided)
        clashing = is_clue & ((missing < 0) | (missing > room))
        more_mines = undecided & (count_around(is_clue & (missing == room)) > 0)
        more_safe = undecided & ~more_mines & (count_around(is_clue & (missing == 0)) > 0)
        if clashing.any() or not (more_mines | more_safe).any():
            return mines, safe, clashing
        mines |= more_mines
        safe |= more_safe


def evident_mines(board: Board) -> Mask:
    """The mines that are shown, or that one digit alone gives away."""
    closed = ~board.opened
    needy = board.opened & (board.tiles > 0) & (count_around(closed) <= board.tiles)
    return np.asarray(board.shown_mines | (closed & (count_around(needy) > 0)))


def pressed_cells(board: Board, before: Board | None = None) -> Mask:
    """The 0s that may be covered cells held down, which most games draw exactly like a 0.

    A true 0 opens all around it. So a small patch of them is suspect if it touches a covered cell
    or a mine, or robs a digit. A 0 that passed in the reading `before`, of the same game, stays.
    """
    zeros: Mask = board.tiles == 0
    if before is not None and np.array_equal(
        before.tiles[before.opened], board.tiles[before.opened]
    ):
        zeros &= before.tiles != 0
    if not zeros.any():
        return zeros
    conflicts = board.showing(Tile.COVERED) | broken_clues(board) | evident_mines(board)
    suspect: Mask = zeros & (count_around(conflicts) > 0)
    if not suspect.any():
        return suspect
    _, patches, stats, _ = cv2.connectedComponentsWithStats(zeros.view(np.uint8))
    small = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) <= _CHORD
    return np.asarray(np.isin(patches, patches[suspect]) & small[patches])
