"""What the rules of the game say about a reading: its state, and the cells that cannot be right."""

from __future__ import annotations

import cv2
import numpy as np

from minebot.board import Board, Mask, Tile, count_around

_CHORD = 3
"""The side of the block of cells that a held chord presses."""


def broken_clues(board: Board) -> Mask:
    """The digits that have too few cells around them to hold their mines, or too many mines."""
    mines = board.shown_mines
    room = count_around(mines | board.covered | board.showing(Tile.UNREADABLE))
    return np.asarray(board.opened & ((room < board.tiles) | (count_around(mines) > board.tiles)))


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
    signs = board.showing(Tile.COVERED) | broken_clues(board) | evident_mines(board)
    suspect: Mask = zeros & (count_around(signs) > 0)
    if not suspect.any():
        return suspect
    _, patches, stats, _ = cv2.connectedComponentsWithStats(zeros.view(np.uint8))
    small = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) <= _CHORD
    return np.asarray(np.isin(patches, patches[suspect]) & small[patches])
