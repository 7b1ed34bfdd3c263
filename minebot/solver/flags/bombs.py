"""Where a bomb might go, and what it would lead to."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, cells_of
from minebot.core import flags_rules
from minebot.rules import BombRule
from minebot.solver.flags.glance import Floats
from minebot.solver.flags.position import Outcomes, Position
from minebot.solver.flags.standing import Standing

_DRAWS = 256
_FINISH_BONUS = 3.0
_COST_PER_SAFE_CELL = 0.12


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


class Targets:
    """Tries bombs on one sample of layouts, so that their luck is alike."""

    def __init__(self, position: Position, standing: Standing) -> None:
        self._position = position
        self._standing = standing
        self._layouts = position.draw(_DRAWS)
        mines = position.as_boards(self._layouts) * position.board.covered
        self._hits = area_sums(mines.astype(np.float64), standing.rule)

    def best(self, count: int) -> list[Cell]:
        """The most promising centres, no two of which hit the same cells."""
        board, rule = self._position.board, self._standing.rule
        finishes = (self._hits >= self._standing.my_need).mean(axis=0)
        merit = net_yields(board, self._position.chances, rule) + _FINISH_BONUS * finishes
        merit[area_sums(board.covered, rule) == 0] = -np.inf
        _, firsts = np.unique(-merit.round(9), return_index=True)
        centres = [divmod(int(index), board.width) for index in firsts[:count]]
        return [aim(board, centre, rule) for centre in centres if merit[centre] > -np.inf]

    def outcomes(self, centre: Cell, samples: int) -> Outcomes:
        """One case for all the layouts that it wins, and samples of the rest, evenly by hits."""
        hits = self._hits[:, centre[0], centre[1]]
        order = np.argsort(hits, kind="stable")
        undecided = int(np.count_nonzero(hits < self._standing.my_need))
        samples = min(samples, undecided)
        picks = ((np.arange(samples) + 0.5) * undecided / max(samples, 1)).astype(int)
        cells = bomb_cells(self._position.board, centre, self._standing.rule)
        tried = self._position.uncovering(cells, self._layouts[order[[*picks, -1]]])
        shares = [*[undecided / max(samples, 1)] * samples, _DRAWS - undecided]
        return tried._replace(weights=np.array(shares) / _DRAWS)
