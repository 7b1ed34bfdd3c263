"""All that differs between the classic game and Flags to one who only looks at the board."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minebot.board import Board, Tile, count_around
from minebot.core import flags_rules
from minebot.core.status import State
from minebot.rules import FLAGS_LEVEL, LEVELS, Level, RulesName


class Rulebook(NamedTuple):
    marks: tuple[Tile, ...]
    """What a cell that is neither open nor bare may show. Every game has the first two."""
    levels: tuple[Level, ...]
    """The usual sizes and totals."""
    ending: Callable[[Board], State]
    """Whether a game that has begun is over."""

    @property
    def tiles(self) -> tuple[int, ...]:
        return (*range(9), Tile.COVERED, *self.marks)

    def state_of(self, board: Board, win_needs_flags: bool = False) -> State:
        """In Flags, won and lost are as red sees them."""
        state = "fresh" if board.covered.all() else self.ending(board)
        lacks_flags = win_needs_flags and (board.covered & ~board.showing(Tile.FLAG)).any()
        return "playing" if state == "won" and lacks_flags else state


def implied_rules(board: Board) -> RulesName:
    return "flags" if flags_rules.has_found_mines(board) else "classic"


def _classic_ending(board: Board) -> State:
    if board.count(Tile.MINE) or board.count(Tile.WRONG_FLAG):
        return "won" if _shows_mines_for_a_win(board) else "lost"
    is_won = not board.count(Tile.UNREADABLE) and is_cleared(board)
    return "won" if is_won else "playing"


def _shows_mines_for_a_win(board: Board) -> bool:
    """Some games uncover the mines on a win too. Most losses leave a safe cell unopened."""
    mines, flags = board.showing(Tile.MINE), board.showing(Tile.FLAG)
    if board.open_sides or not (board.opened | mines | flags).all():
        return False
    if board.mine_count is None:
        return not flags.any()
    return int(np.count_nonzero(mines | flags)) == board.mine_count


def may_be_cleared(board: Board) -> bool:
    """Whether every covered cell may be a mine."""
    covered = board.covered
    if board.mine_count not in (None, np.count_nonzero(covered)) or covered.all():
        return False
    if board.open_sides:
        return False
    return not (count_around(covered) != board.tiles)[board.opened].any()


def is_cleared(board: Board) -> bool:
    """Whether no safe cell is left. Of a cell that touches no digit, only the total can tell."""
    out_of_sight = board.covered & ~board.showing(Tile.FLAG) & (count_around(board.opened) == 0)
    is_counted = np.count_nonzero(board.covered) in board.totals or not out_of_sight.any()
    return is_counted and may_be_cleared(board)


def _flags_ending(board: Board) -> State:
    if not flags_rules.is_over(board):
        return "playing"
    return "won" if flags_rules.winner(board) == "red" else "lost"


RULEBOOKS: dict[RulesName, Rulebook] = {
    "classic": Rulebook(
        (Tile.FLAG, Tile.MINE, Tile.QUESTION, Tile.WRONG_FLAG),
        (*LEVELS.values(), Level(8, 8, 10)),
        _classic_ending,
    ),
    "flags": Rulebook((Tile.RED, Tile.BLUE), (FLAGS_LEVEL,), _flags_ending),
}
