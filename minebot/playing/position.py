"""What the loop senses, and how one reading relates to the one before."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minebot.board import Board, Mask, Tile
from minebot.events import Outcome
from minebot.eyes import View
from minebot.geometry import Frame
from minebot.reading import Reading


class Sight(NamedTuple):
    """One look at the board."""

    view: View
    frame: Frame
    reading: Reading

    @property
    def board(self) -> Board:
        return self.reading.board

    def shows_same(self, other: Sight | None) -> bool:
        return (
            other is not None
            and self.board == other.board
            and self.reading.panel == other.reading.panel
        )


class Position(NamedTuple):
    """A sight that has settled, and its place in the game."""

    sight: Sight
    starts_game: bool = False
    outcome: Outcome | None = None
    needs_move: bool = True


def is_new_game(now: Reading, before: Reading | None) -> bool:
    if before is None or now.board.tiles.shape != before.board.tiles.shape:
        return True
    if now.state == "fresh":
        return before.state != "fresh" and _revealed(before.board).any().item()
    return is_another_board(now.board, before.board)


def is_another_board(now: Board, before: Board) -> bool:
    """A few open cells that change are a misreading. Many are another board."""
    comparable = _revealed(before) & ~now.showing(Tile.UNREADABLE)
    changed = comparable & (now.tiles != before.tiles)
    return bool(changed.sum() > max(comparable.sum() / 4, 1))


def newly_unreadable(now: Board, before: Board | None) -> Mask:
    unreadable = now.showing(Tile.UNREADABLE)
    if before is None or before.tiles.shape != now.tiles.shape:
        return unreadable
    return unreadable & ~before.showing(Tile.UNREADABLE)


def _revealed(board: Board) -> Mask:
    return np.asarray(board.opened | board.shown_mines)
