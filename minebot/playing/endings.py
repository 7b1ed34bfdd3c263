"""Telling how a game ended when its last picture cannot be read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, count_around
from minebot.controls import Action
from minebot.events import Outcome
from minebot.playing.position import newly_unreadable
from minebot.rules import Classic

if TYPE_CHECKING:
    from minebot.brain import Analysis


def infer_ending(analysis: Analysis, sent: Sequence[Action], now: Board) -> Outcome | None:
    """What the clicks imply, given the analysis that they came from and the board after them.

    A banner may hide a win, and a skin may never have seen a mine.
    """
    before, chances = analysis.board, analysis.probabilities
    opened = [cell for kind, cell in sent if kind == "open"]
    if not isinstance(analysis.rules, Classic) or not opened:
        return None
    strange = newly_unreadable(now, before)
    is_guess = not analysis.safe and before.opened.any()
    if is_guess and strange[opened[0]]:
        # An unknown digit changes one cell, and an opening shows zeros. A loss shows other mines.
        no_opening = not (now.opened & ~before.opened).any()
        far_off = strange & before.covered & (count_around(strange & _only(before, opened)) == 0)
        if no_opening and far_off.sum() > 1:
            return "lost"
    mine_free = before.covered & (chances < 1)
    is_decided = not (mine_free & (chances > 0)).any()
    is_hidden = now.showing(Tile.UNREADABLE)
    all_opened = not (mine_free & ~now.opened & ~(is_hidden & _only(before, opened))).any()
    return "won" if is_decided and all_opened else None


def _only(board: Board, cells: Sequence[Cell]) -> Mask:
    mask = np.zeros(board.tiles.shape, np.bool_)
    mask[tuple(zip(*cells, strict=True))] = True
    return mask
