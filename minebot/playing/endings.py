"""Telling how a game ended when its last picture cannot be wholly read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from minebot.board import Board, Mask, Tile, count_around
from minebot.controls import Action
from minebot.events import Outcome
from minebot.playing.position import newly_unreadable
from minebot.rules import Classic

if TYPE_CHECKING:
    from minebot.brain import Analysis


def infer_ending(analysis: Analysis, sent: Sequence[Action], now: Board) -> Outcome | None:
    """What the clicks imply, given the analysis that they came from and the board after them.

    A banner may hide a win, and a skin may never have seen a mine or one of the digits.
    """
    before = analysis.board
    clicked = np.zeros(before.tiles.shape, np.bool_)
    for kind, cell in sent:
        clicked[cell] = kind == "open"
    if not isinstance(analysis.rules, Classic) or not clicked.any():
        return None
    if _has_flagged_the_rest(before, now, sent):
        return "won"
    strange = newly_unreadable(now, before)
    if not analysis.safe and (strange & clicked).any():
        return "lost" if _shows_strange_mines(before, now, strange, clicked) else None
    if analysis.safe and not (strange & clicked).any() and _is_complete(now):
        return "won"
    just_opened = clicked | (count_around(now.tiles == 0) > 0)
    is_cleared = now.covered.sum() == now.mine_count and not (strange & ~just_opened).any()
    return "won" if is_cleared or _was_last_click(analysis, now, clicked) else None


def only_mines_are_left(analysis: Analysis) -> bool:
    is_all_read = not analysis.board.count(Tile.UNREADABLE)
    return isinstance(analysis.rules, Classic) and is_all_read and analysis.move is None


def _has_flagged_the_rest(before: Board, now: Board, sent: Sequence[Action]) -> bool:
    """Only a win makes a game plant flags of its own, and leave no cell bare."""
    planted = now.showing(Tile.FLAG) & before.showing(Tile.COVERED)
    for _, cell in sent:
        planted[cell] = False
    return bool(planted.any()) and not now.count(Tile.COVERED)


def _is_complete(board: Board) -> bool:
    """Whether no cell is bare, and the digits show every cell that is not open to be a mine."""
    opened = board.opened
    is_counted = (count_around(~opened) == board.tiles)[opened].all()
    return bool(
        is_counted and not board.count(Tile.COVERED) and count_around(opened)[~opened].all()
    )


def _shows_strange_mines(before: Board, now: Board, strange: Mask, clicked: Mask) -> bool:
    """An unknown digit changes one cell, and an opening shows zeros. A loss shows other mines."""
    far_off = strange & before.covered & ~clicked & (count_around(clicked) == 0)
    has_opened = (now.opened & ~before.opened).any()
    return bool(before.opened.any() and not has_opened and far_off.sum() > 1)


def _was_last_click(analysis: Analysis, now: Board, clicked: Mask) -> bool:
    """Whether every cell but the proved mines is now open, or was clicked and is out of sight."""
    left = analysis.board.covered & (analysis.probabilities < 1)
    done = now.opened | (clicked & now.showing(Tile.UNREADABLE))
    return not (left & ((analysis.probabilities > 0) | ~done)).any()
