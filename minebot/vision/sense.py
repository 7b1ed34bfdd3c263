"""What the rules of the game say about a reading: its state, and the cells that cannot be right."""

from __future__ import annotations

import cv2
import numpy as np

from minebot.board import Board, Mask, Tile, count_around
from minebot.reading import State
from minebot.rules import FLAGS_LEVEL
from minebot.vision.skin import Skin

_CHORD = 3
"""The side of the block of cells that a held chord presses."""


def broken_clues(board: Board) -> Mask:
    """The digits that have too few cells around them to hold their mines, or too many mines."""
    mines = board.shown_mines
    room = count_around(mines | board.covered | board.showing(Tile.UNREADABLE))
    return board.opened & ((room < board.tiles) | (count_around(mines) > board.tiles))


def pressed_cells(board: Board, trusted: Mask) -> Mask:
    """The 0s that may be covered cells held down, which most games draw exactly like a 0.

    A true 0 opens all around it. So a small patch of them is suspect if it touches a covered cell,
    or leaves a digit short of mines. `trusted` are the 0s that were seen without such a sign.
    """
    zeros = (board.tiles == 0) & ~trusted
    if not zeros.any():
        return zeros
    blank = board.showing(Tile.COVERED)
    room = count_around(~board.opened)
    needed = board.opened & (room <= board.tiles) & (board.tiles > 0)
    starved = needed & (room < board.tiles)
    certain = board.shown_mines | (~board.opened & (count_around(needed) > 0))
    suspect = zeros & (count_around(blank | starved | certain) > 0)
    if not suspect.any():
        return suspect
    _, patches, stats, _ = cv2.connectedComponentsWithStats(zeros.view(np.uint8))
    small = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) <= _CHORD
    return np.asarray(np.isin(patches, patches[suspect]) & small[patches])


def state_of(board: Board, skin: Skin) -> State:
    """In Flags, won and lost are as red sees them."""
    if board.covered.all():
        return "fresh"
    if skin.rules == "flags":
        half = (board.mine_count or board.assumed_mines or FLAGS_LEVEL.mines) // 2
        if board.count(Tile.RED) > half:
            return "won"
        return "lost" if board.count(Tile.BLUE) > half else "playing"
    if board.count(Tile.MINE) or board.count(Tile.WRONG_FLAG):
        return "won" if _shows_mines_for_a_win(board) else "lost"
    unflagged = board.covered & ~board.showing(Tile.FLAG)
    if board.count(Tile.UNREADABLE) or (skin.controls.win_needs_flags and unflagged.any()):
        return "playing"
    return "won" if _only_mines_are_left(board, unflagged) else "playing"


def _shows_mines_for_a_win(board: Board) -> bool:
    """Some games uncover the mines on a win too. A loss leaves a safe cell unopened."""
    mines, flags = board.showing(Tile.MINE), board.showing(Tile.FLAG)
    if not (board.opened | mines | flags).all():
        return False
    if board.mine_count is None:
        return not flags.any()
    return np.count_nonzero(mines | flags) == board.mine_count


def _only_mines_are_left(board: Board, unflagged: Mask) -> bool:
    covered, opened = board.covered, board.opened
    left = np.count_nonzero(covered)
    if board.mine_count not in (None, left):
        return False
    if (count_around(covered) != board.tiles)[opened].any():
        return False
    out_of_sight = unflagged & (count_around(opened) == 0)
    return left in (board.mine_count, board.assumed_mines) or not out_of_sight.any()
