"""The rules of two-player Flags, with no picture and no window."""

from __future__ import annotations

from minebot.board import Board, Cell, Mask
from minebot.core import flags_rules
from minebot.core.controls import Action
from minebot.game.field import Minefield
from minebot.rules import BombRule, Flags, Player, opponent_of


class FlagsGame:
    """One match on the given mines. A move that the rules forbid does nothing."""

    def __init__(self, mines: Mask, bomb: BombRule = "behind", first: Player = "red") -> None:
        self.field = Minefield(mines)
        self.bomb_rule = bomb
        self.turn = first
        self.scores: dict[Player, int] = {"red": 0, "blue": 0}
        self.has_bomb: dict[Player, bool] = {"red": bomb != "off", "blue": bomb != "off"}
        self.last_moves: dict[Player, Cell] = {}

    @property
    def board(self) -> Board:
        return self.field.board

    @property
    def rules(self) -> Flags:
        """The rules as the player to move sees them."""
        me, them = self.turn, opponent_of(self.turn)
        return Flags(me, self.has_bomb[me], self.has_bomb[them], self.bomb_rule)

    @property
    def mines_left(self) -> int:
        return self.field.level.mines - sum(self.scores.values())

    @property
    def winner(self) -> Player | None:
        goal = flags_rules.mines_to_win(self.field.level.mines)
        return next((player for player, score in self.scores.items() if score >= goal), None)

    @property
    def over(self) -> bool:
        return self.winner is not None or self.mines_left == 0

    @property
    def may_bomb(self) -> bool:
        """Whether the player to move may drop a bomb."""
        return not self.over and flags_rules.may_bomb(self.board, self.rules)

    def play(self, action: Action) -> None:
        (self.drop_bomb if action.kind == "bomb" else self.open)(action.cell)

    def open(self, cell: Cell) -> None:
        """A mine scores and keeps the turn. Anything else passes it."""
        if self.over or not self.field.is_covered(cell):
            return
        self.last_moves[self.turn] = cell
        self._uncover(cell)
        if not self.field.mines[cell]:
            self.turn = opponent_of(self.turn)

    def drop_bomb(self, centre: Cell) -> None:
        """Take every mine in the area and open the rest. The turn passes, hit or not."""
        cells = self.bomb_cells(centre)
        if not self.may_bomb or not cells:
            return
        for cell in cells:
            self._uncover(cell)
        self.last_moves[self.turn] = centre
        self.has_bomb[self.turn] = False
        self.turn = opponent_of(self.turn)

    def bomb_cells(self, centre: Cell) -> list[Cell]:
        """The covered cells that a bomb aimed at `centre` would hit."""
        rows, columns = flags_rules.bomb_area(self.board, centre, self.bomb_rule)
        return [
            (row, column)
            for row in range(rows.start, rows.stop)
            for column in range(columns.start, columns.stop)
            if self.field.is_covered((row, column))
        ]

    def _uncover(self, cell: Cell) -> None:
        if self.field.mines[cell]:
            self.field.tiles[cell] = flags_rules.FLAG_OF[self.turn]
            self.scores[self.turn] += 1
        else:
            self.field.reveal(cell)
