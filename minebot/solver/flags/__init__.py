"""The player of two-player Flags: which cell to take, or where to bomb."""

from __future__ import annotations

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, cells_of
from minebot.core import flags_rules
from minebot.rules import Flags
from minebot.solver import Floats
from minebot.solver.flags.endgame import MAX_CELLS, Ending, solve_endgame
from minebot.solver.flags.lookahead import Lookahead, promise
from minebot.solver.flags.outcomes import FlagsPosition, quick_estimates
from minebot.solver.flags.standing import Standing, expected_yields, net_yields
from minebot.solver.flags.value_network import ValueNetwork
from minebot.solver.odds import window

BREADTH = 20
"""How many cells the lookahead weighs."""

_MOST_CELLS = 900
_MARGIN = 3
_CORE_REACHES = (5, 2)


class Choice(NamedTuple):
    why: Literal["sure", "likeliest", "endgame", "lookahead"]
    cell: Cell
    bomb: bool = False


class FlagsPlayer:
    """One position. `chances` are 0 on open cells, and 1 on found and proved mines."""

    def __init__(
        self,
        board: Board,
        rules: Flags,
        chances: Floats,
        network: ValueNetwork,
        breadth: int = BREADTH,
    ) -> None:
        self.board = board
        self.chances = chances
        self.total = flags_rules.total_mines(board)
        self.standing = Standing.of(board, rules, self.total)
        if self.standing.over and board.mine_count is None:
            # The game goes on, so the assumed total was too low.
            leader = max(flags_rules.score(board, player) for player in flags_rules.FLAG_OF)
            self.total = max(
                round(float(chances.sum())), 2 * leader, self.total - self.standing.hidden + 1
            )
            self.standing = Standing.of(board, rules, self.total)
        self._network = network
        self._breadth = breadth
        self._sure = cells_of(board.covered & (chances == 1))

    @property
    def is_over(self) -> bool:
        return self.standing.over or not self.board.covered.any()

    def position(self) -> FlagsPosition | None:
        """The whole board, freshly loaded for counting, unless it is too large or tangled."""
        if self.board.tiles.size > _MOST_CELLS or self.board.open_sides:
            return None
        others = [] if self.board.mine_count else _likely_totals(self.chances)
        return FlagsPosition.of(self.board.tiles, [self.total, *others])

    def likeliest(self) -> Choice:
        cell = _best_cell(np.where(self.board.covered, self.chances, -1))
        return Choice("sure" if self._sure else "likeliest", cell)

    def choose(self) -> Choice:
        if self.board.open_sides:
            return self.likeliest()
        standing = self.standing
        bombs_are_left = standing.my_bomb or standing.their_bomb
        if self._sure and (len(self._sure) >= standing.my_need or not bombs_are_left):
            return Choice("sure", self._sure[0])
        if self.ending:
            is_sure = self.ending.cell in self._sure and not self.ending.bomb
            return Choice("sure" if is_sure else "endgame", self.ending.cell, self.ending.bomb)
        if self._sure:
            return self._take_a_sure_mine()
        return self._look_ahead()

    @cached_property
    def ending(self) -> Ending | None:
        board = self.board
        if np.count_nonzero(board.covered) > MAX_CELLS or board.count(Tile.UNREADABLE):
            return None
        position = FlagsPosition.of(board.tiles, [self.total])
        return solve_endgame(position, self.standing) if position else None

    def _take_a_sure_mine(self) -> Choice:
        """The mine that levels the score also locks a bomb that is only for the player behind."""
        standing, board = self.standing, self.board
        if standing.rule != "behind" or not standing.may_bomb:
            return Choice("sure", self._sure[0])
        # Those in the bomb's best area go last, since the bomb would take them anyway.
        target = _best_cell(net_yields(board, self.chances, standing.rule))
        mine = max(self._sure, key=lambda at: max(abs(at[0] - target[0]), abs(at[1] - target[1])))
        if standing.lead == -1 and (position := self.position()):
            lookahead = Lookahead(position, standing, self._network)
            taking = lookahead.after_taking(mine).win_chance
            bomb = lookahead.best_bomb(taking)
            if bomb and bomb.win_chance > taking:
                return Choice("lookahead", bomb.cell, bomb=True)
        return Choice("sure", mine)

    def _look_ahead(self) -> Choice:
        board = self.board
        if position := self.position():
            return self._best_in(Focus(position, (0, 0), board.covered))
        cell = _best_cell(
            promise(board.covered, self.chances, quick_estimates(board.tiles, self.chances))
        )
        if self.standing.may_bomb:
            yields = expected_yields(board, self.chances, self.standing.rule)
            if yields.max() >= min(self.standing.my_need, self.standing.their_need):
                cell = _best_cell(yields)
        focus = _focus_near(board, self.chances, cell)
        return self._best_in(focus) if focus and focus.moves.any() else self.likeliest()

    def _best_in(self, focus: Focus) -> Choice:
        if (focus.position.chances[focus.position.board.covered] == 1).any():
            return self.likeliest()  # sure by an assumed total only
        lookahead = Lookahead(focus.position, self.standing, self._network)
        best = lookahead.best_cell(lookahead.shortlist(self._breadth, focus.moves))
        bomb = lookahead.best_bomb(best.win_chance)
        if bomb and bomb.win_chance > best.win_chance:
            best = bomb
        cell = best.cell[0] + focus.corner[0], best.cell[1] + focus.corner[1]
        return Choice("lookahead", cell, best.bomb)


def _best_cell(score: Floats) -> Cell:
    row, column = divmod(int(score.argmax()), score.shape[1])
    return row, column


class Focus(NamedTuple):
    """What is counted: the whole board or, if it is large or tangled, a piece of it."""

    position: FlagsPosition
    corner: Cell
    """Where the piece lies on the board."""
    moves: Mask
    """Its covered cells, but for those near a cut, whose chances are distorted."""


def _focus_near(board: Board, chances: Floats, cell: Cell) -> Focus | None:
    """None if even a small piece is too hard to count."""
    for reach in _CORE_REACHES:
        rows, columns = (slice(max(middle - reach, 0), middle + reach) for middle in cell)
        tiles, (top, left) = window(board.tiles, (rows, columns), _MARGIN)
        piece = np.s_[top : top + tiles.shape[0], left : left + tiles.shape[1]]
        if position := FlagsPosition.of(tiles, _likely_totals(chances[piece])):
            core = np.zeros(board.tiles.shape, np.bool_)
            core[rows, columns] = True
            return Focus(position, (top, left), (core & board.covered)[piece])
    return None


def _likely_totals(chances: Floats) -> list[int]:
    mean = round(float(chances.sum()))
    return [mean, mean + 1, mean - 1]
