"""The rules of classic Minesweeper, with no picture and no window."""

from __future__ import annotations

import numpy as np

from minebot.board import Board, Cell, Mask, Tile
from minebot.core.status import State
from minebot.game.field import Minefield, deal
from minebot.rules import FirstClick, Level


class ClassicGame:
    """One game. The mines are dealt at the first click, unless `layout` fixes them."""

    def __init__(
        self,
        level: Level,
        first_click: FirstClick = "safe",
        rng: np.random.Generator | None = None,
        layout: Mask | None = None,
    ) -> None:
        self.state: State = "fresh"
        self.exploded: list[Cell] = []
        self._first_click = first_click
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

    def open(self, cell: Cell) -> None:
        if self.over or not self.field.is_covered(cell):
            return
        if self.state == "fresh" and self._deals_at_first_click:
            self.field.lay(deal(self.field.level, self._rng, self._first_click, cell))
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

    def _open_all(self, cells: list[Cell]) -> None:
        field = self.field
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
