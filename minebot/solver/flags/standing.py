"""The score and the bombs as one player sees them, and what a bomb would cover."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, cells_of
from minebot.core import flags_rules
from minebot.rules import BombRule, Flags, opponent_of
from minebot.solver import Floats

_COST_PER_SAFE_CELL = 0.12


class Standing(NamedTuple):
    my_need: int
    """The mines still needed to win."""
    their_need: int
    hidden: int
    """The mines that nobody has taken."""
    my_bomb: bool
    their_bomb: bool
    rule: BombRule

    @classmethod
    def of(cls, board: Board, rules: Flags, total: int) -> Standing:
        goal, bombs = flags_rules.mines_to_win(total), rules.bomb != "off"
        return cls(
            goal - flags_rules.score(board, rules.me),
            goal - flags_rules.score(board, opponent_of(rules.me)),
            total - int(board.shown_mines.sum()),
            bombs and rules.my_bomb,
            bombs and rules.their_bomb,
            rules.bomb,
        )

    @property
    def lead(self) -> int:
        return self.their_need - self.my_need

    @property
    def may_bomb(self) -> bool:
        return self.my_bomb and flags_rules.bomb_allowed(self.rule, self.lead)

    @property
    def over(self) -> bool:
        return min(self.my_need, self.their_need, self.hidden) <= 0


def area_sums(values: NDArray[Any], rule: BombRule) -> Floats:
    """For each centre, the sum of the values that a bomb covers. Leading axes are kept."""
    height, width = values.shape[-2:]
    return np.asarray(_reach(height, rule) @ values @ _reach(width, rule).T)


@lru_cache(maxsize=16)
def _reach(length: int, rule: BombRule) -> Floats:
    reach = np.zeros((length, length))
    for centre in range(length):
        reach[centre, flags_rules.bomb_span(centre, length, rule)] = 1
    return reach


def expected_yields(board: Board, chances: Floats, rule: BombRule) -> Floats:
    return area_sums(np.where(board.covered, chances, 0), rule)


def bomb_cells(board: Board, centre: Cell, rule: BombRule) -> list[Cell]:
    rows, columns = flags_rules.bomb_area(board, centre, rule)
    inside = cells_of(board.covered[rows, columns])
    return [(rows.start + row, columns.start + column) for row, column in inside]


def aim(board: Board, centre: Cell, rule: BombRule) -> Cell:
    """Of the centres that bomb the same cells, the one in the true middle of the area."""
    if rule == "always":
        return centre
    rows, columns = flags_rules.bomb_area(board, centre, rule)
    return (rows.start + rows.stop) // 2, (columns.start + columns.stop) // 2


def net_yields(board: Board, chances: Floats, rule: BombRule) -> Floats:
    """The expected mines, less a rough price for the digits that the other cells give away."""
    return expected_yields(board, chances - _COST_PER_SAFE_CELL * (1 - chances), rule)
