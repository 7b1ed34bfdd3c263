"""The score and the bombs, as one player sees them."""

from __future__ import annotations

from typing import NamedTuple

from minebot.board import Board
from minebot.core import flags_rules
from minebot.rules import BombRule, Flags, opponent_of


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
