"""The hidden mines and the cells opened so far: what both games are played on."""

from __future__ import annotations

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, count_around
from minebot.rules import FirstClick, Level


def deal(
    level: Level, rng: np.random.Generator, promise: FirstClick = "any", first: Cell = (0, 0)
) -> Mask:
    """Uniformly random mines that keep the promise about the first click, as far as they fit."""
    turn = rng.random((level.height, level.width))
    row, column = first
    if promise == "opening":
        turn[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] += 1
    if promise != "any":
        turn[first] += 2
    mines = np.zeros(turn.size, np.bool_)
    mines[np.argsort(turn, axis=None)[: level.mines]] = True
    return mines.reshape(turn.shape)


def level_of(mines: Mask) -> Level:
    return Level(mines.shape[1], mines.shape[0], int(mines.sum()))


class Field:
    def __init__(self, mines: Mask) -> None:
        self.tiles = np.full(mines.shape, Tile.COVERED, np.int8)
        self.lay(mines)

    def lay(self, mines: Mask) -> None:
        self.mines = mines
        self.level = level_of(mines)
        self._digits = count_around(mines)

    @property
    def board(self) -> Board:
        return Board(self.tiles, self.level.mines)

    def is_covered(self, cell: Cell) -> bool:
        return bool(self.tiles[cell] == Tile.COVERED)

    def around(self, cell: Cell) -> list[Cell]:
        """The cell and its neighbours."""
        rows = range(max(cell[0] - 1, 0), min(cell[0] + 2, self.level.height))
        columns = range(max(cell[1] - 1, 0), min(cell[1] + 2, self.level.width))
        return [(row, column) for row in rows for column in columns]

    def reveal(self, cell: Cell) -> None:
        """Open a cell without a mine, and flood on from every zero. Flags stay where they are."""
        tiles, digits, covered = self.tiles, self._digits, int(Tile.COVERED)
        tiles[cell] = digits[cell]
        zeros = [cell] if digits[cell] == 0 else []
        while zeros:
            for near in self.around(zeros.pop()):
                if tiles[near] == covered:
                    tiles[near] = digits[near]
                    if digits[near] == 0:
                        zeros.append(near)
