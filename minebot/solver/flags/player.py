"""The Flags player: which cell to take, or where to bomb."""

from __future__ import annotations

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from minebot.board import Board, Cell, Tile, cells_of
from minebot.core import flags_rules
from minebot.rules import Flags
from minebot.solver.flags.bombs import expected_yields, net_yields
from minebot.solver.flags.endgame import MAX_CELLS, Ending, solve_endgame
from minebot.solver.flags.focus import Focus, focus_near, whole_position
from minebot.solver.flags.glance import Floats
from minebot.solver.flags.judge import Judge
from minebot.solver.flags.lookahead import Lookahead, promise
from minebot.solver.flags.position import Position, glance_at
from minebot.solver.flags.standing import Standing

BREADTH = 20
"""How many cells the lookahead weighs."""


class Choice(NamedTuple):
    why: Literal["sure", "likeliest", "endgame", "lookahead"]
    cell: Cell
    bomb: bool = False


class FlagsPlayer:
    """One position. `chances` are 0 on open cells, and 1 on found and proved mines."""

    def __init__(
        self, board: Board, rules: Flags, chances: Floats, judge: Judge, breadth: int = BREADTH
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
        self._judge = judge
        self._breadth = breadth
        self._sure = cells_of(board.covered & (chances == 1))

    def position(self) -> Position | None:
        """The whole board, freshly loaded for counting, unless it is too large or tangled."""
        return whole_position(self.board, self.chances, self.total)

    def likeliest(self) -> Choice:
        cell = _best_cell(np.where(self.board.covered, self.chances, -1))
        return Choice("sure" if self._sure else "likeliest", cell)

    def choose(self) -> Choice:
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
        position = Position.of(board, [self.total])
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
            lookahead = Lookahead(position, standing, self._judge)
            taking = lookahead.after_taking(mine).win_chance
            bomb = lookahead.best_bomb(taking)
            if bomb and bomb.win_chance > taking:
                return Choice("lookahead", bomb.cell, bomb=True)
        return Choice("sure", mine)

    def _look_ahead(self) -> Choice:
        board = self.board
        if position := self.position():
            return self._best_in(Focus(position, (0, 0), board.covered))
        cell = _best_cell(promise(board.covered, self.chances, glance_at(board, self.chances)))
        if self.standing.may_bomb:
            yields = expected_yields(board, self.chances, self.standing.rule)
            if yields.max() >= min(self.standing.my_need, self.standing.their_need):
                cell = _best_cell(yields)
        focus = focus_near(board, self.chances, cell)
        return self._best_in(focus) if focus and focus.moves.any() else self.likeliest()

    def _best_in(self, focus: Focus) -> Choice:
        if (focus.position.chances[focus.position.board.covered] == 1).any():
            return self.likeliest()  # sure by an assumed total only
        lookahead = Lookahead(focus.position, self.standing, self._judge)
        best = lookahead.best_cell(lookahead.shortlist(self._breadth, focus.moves))
        bomb = lookahead.best_bomb(best.win_chance)
        if bomb and bomb.win_chance > best.win_chance:
            best = bomb
        cell = best.cell[0] + focus.corner[0], best.cell[1] + focus.corner[1]
        return Choice("lookahead", cell, best.bomb)


def _best_cell(merit: Floats) -> Cell:
    row, column = divmod(int(merit.argmax()), merit.shape[1])
    return row, column
