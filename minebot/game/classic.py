"""The rules of classic Minesweeper, with no picture and no window."""

from __future__ import annotations

import numpy as np

from minebot.board import Board, Cell, Mask, Tile
from minebot.core.controls import Action
from minebot.core.status import State
from minebot.game.field import Minefield, deal
from minebot.rules import Classic, FirstClick, Level


class ClassicGame:
    """One game. The mines are dealt at the first click, unless `layout` fixes them.

    With `no_guess`, that click may raise MinebotError, if no such board is found.
    """

    def __init__(
        self,
        level: Level,
        first_click: FirstClick = "safe",
        rng: np.random.Generator | None = None,
        layout: Mask | None = None,
        no_guess: bool = False,
    ) -> None:
        self.state: State = "fresh"
        self.exploded: list[Cell] = []
        self.before_loss: Board | None = None
        self.rules = Classic(first_click)
        self._no_guess = no_guess
        self._rng = rng or np.random.default_rng()
        self._deals_at_first_click = layout is None
        self.field = Minefield(deal(level, self._rng) if layout is None else layout)

    @property
    def board(self) -> Board:
        return self.field.board

    @property
    def over(self) -> bool:
        return self.state in ("won", "lost")

    @property
    def mines_left(self) -> int:
        """The counter: the total less the flags, right or wrong."""
        tiles = self.field.tiles
        flags = np.count_nonzero((tiles == Tile.FLAG) | (tiles == Tile.WRONG_FLAG))
        return self.field.level.mines - int(flags)

    def play(self, action: Action) -> None:
        {"mark": self.toggle_flag, "chord": self.chord}.get(action.kind, self.open)(action.cell)

    def open(self, cell: Cell) -> None:
        if self.over or not self.field.is_covered(cell):
            return
        if self.state == "fresh" and self._deals_at_first_click:
            self.field.lay(self._deal(cell))
        self._open_all([cell])

    def toggle_flag(self, cell: Cell) -> None:
        tiles = self.field.tiles
        if not self.over and tiles[cell] in (Tile.COVERED, Tile.FLAG):
            tiles[cell] = Tile.FLAG if tiles[cell] == Tile.COVERED else Tile.COVERED

    def chord(self, cell: Cell) -> None:
        """Open the unflagged neighbours of a digit that has as many flags around it."""
        field = self.field
        around = field.around(cell)
        flags = sum(field.tiles[near] == Tile.FLAG for near in around)
        if not self.over and field.tiles[cell] == flags and flags <= 8:
            self._open_all([near for near in around if field.is_covered(near)])

    def undo(self) -> None:
        """Take back the move that lost."""
        if self.before_loss:
            self.field.tiles[:] = self.before_loss.tiles
            self.state, self.exploded, self.before_loss = "playing", [], None

    def _deal(self, first: Cell) -> Mask:
        if not self._no_guess:
            return deal(self.field.level, self._rng, self.rules.first_click, first)
        from minebot.game import dealing  # only here, as it loads numba

        digits = dealing.deal_no_guess(self.field.level, int(self._rng.integers(2**62)), first)
        return np.asarray(digits == dealing.MINED)

    def _open_all(self, cells: list[Cell]) -> None:
        field = self.field
        if any(field.mines[cell] for cell in cells):
            self.before_loss = self.board
        for cell in cells:
            if field.mines[cell]:
                self.exploded.append(cell)
            else:
                field.reveal(cell)
        if self.exploded:
            self.state = "lost"
            flagged = field.tiles == Tile.FLAG
            field.tiles[field.mines & ~flagged] = Tile.MINE
            field.tiles[flagged & ~field.mines] = Tile.WRONG_FLAG
        elif np.count_nonzero(field.tiles > 8) == field.level.mines:
            self.state = "won"
            field.tiles[field.mines] = Tile.FLAG
        else:
            self.state = "playing"


class Drill(ClassicGame):
    """One position whose easiest deduction is `pattern`. Only a proved safe cell wins, not luck."""

    def __init__(self, level: Level, pattern: str, rng: np.random.Generator) -> None:
        from minebot.game.dealing import deal_drill

        mines, position, self._safe = deal_drill(level, pattern, rng)
        super().__init__(level, layout=mines)
        self.field.tiles[:], self.state = position.tiles, "playing"
        self.lesson = self._safe[0]
        """The cell that the pattern proves."""
        self.answer: Cell | None = None

    def _open_all(self, cells: list[Cell]) -> None:
        if cells:
            self.answer = min(cells, key=self._safe.__contains__)
            self.state = "won" if self.answer in self._safe else "lost"
