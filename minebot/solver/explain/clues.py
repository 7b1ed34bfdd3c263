"""A board's digits as constraints, built only as far as an argument reaches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from minebot.board import Board, Cell, Tile, cells_of, count_around, name_cell

_UNKNOWN = frozenset(map(int, (Tile.COVERED, Tile.FLAG, Tile.QUESTION, Tile.UNREADABLE)))
_SHOWN_MINE = frozenset(map(int, (Tile.MINE, Tile.RED, Tile.BLUE)))


class Clue(NamedTuple):
    """Exactly `need` of `cells` are mines. Mines that the game shows are already taken off."""

    place: Cell
    digit: int
    need: int
    cells: frozenset[Cell]

    def __str__(self) -> str:
        return f"the {self.digit} at {name_cell(self.place)}"


class Clues:
    def __init__(self, board: Board) -> None:
        self.board = board
        self._width = board.width
        self._tiles = board.tiles.tobytes()
        self._built: dict[Cell, Clue] = {}
        self._touching: dict[Cell, list[Clue]] = {}

    def touching(self, cell: Cell) -> list[Clue]:
        if cell not in self._touching:
            places = self.board.neighbours(cell)
            self._touching[cell] = [self._at(place) for place in places if self._tile(place) <= 8]
        return self._touching[cell]

    def overlapping(self, clue: Clue) -> list[Clue]:
        others = (other for cell in sorted(clue.cells) for other in self.touching(cell))
        return list({other.place: other for other in others if other is not clue}.values())

    def outwards_from(self, cell: Cell) -> Iterator[Clue]:
        """Every clue that is linked to a cell through shared neighbours, the nearest first."""
        queue = list(self.touching(cell))
        seen = {clue.place for clue in queue}
        for clue in queue:
            yield clue
            fresh = [other for other in self.overlapping(clue) if other.place not in seen]
            seen.update(other.place for other in fresh)
            queue.extend(fresh)

    def all_places(self) -> tuple[Cell, ...]:
        board = self.board
        unknown = board.covered | board.showing(Tile.UNREADABLE)
        return tuple(cells_of(board.opened & (count_around(unknown) > 0)))

    def _tile(self, cell: Cell) -> int:
        return self._tiles[cell[0] * self._width + cell[1]]

    def _at(self, place: Cell) -> Clue:
        if place not in self._built:
            around = {cell: self._tile(cell) for cell in self.board.neighbours(place)}
            digit = self._tile(place)
            shown = sum(tile in _SHOWN_MINE for tile in around.values())
            unknown = frozenset(cell for cell, tile in around.items() if tile in _UNKNOWN)
            self._built[place] = Clue(place, digit, digit - shown, unknown)
        return self._built[place]
