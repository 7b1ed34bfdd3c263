"""A position as a player sees it: all that the brain is ever given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from minebot.core.boardtext import parse_board_text, sides_said_open
from minebot.errors import BoardError
from minebot.rules import check_size

Cell = tuple[int, int]
"""Row and column, from 0."""

Mask = NDArray[np.bool_]

Side = Literal["left", "top", "right", "bottom"]
SIDES: tuple[Side, ...] = ("left", "top", "right", "bottom")
_Value = TypeVar("_Value", bound=np.generic)


class Tile(IntEnum):
    """What a cell shows. The values 0 to 8 are open cells with that digit."""

    COVERED = 9
    FLAG = 10
    QUESTION = 11
    MINE = 12
    WRONG_FLAG = 13
    RED = 14
    BLUE = 15
    UNREADABLE = 16


SYMBOLS = "012345678.F?*XRB!"
"""Each tile's character in board text, indexed by its value."""

_SYMBOL_BYTES = np.frombuffer(SYMBOLS.encode(), np.uint8)


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """An immutable grid of tiles.

    `mine_count` is the total where it is known, shown and found mines included. `assumed_mines`
    is a guess at it: that may weight the odds, but proves nothing. Beyond its `open_sides` the
    board may go on, so it then has no total.
    """

    tiles: NDArray[np.int8]
    mine_count: int | None = None
    assumed_mines: int | None = None
    open_sides: tuple[Side, ...] = ()

    def __post_init__(self) -> None:
        given = np.asarray(self.tiles)
        for total in ("mine_count", "assumed_mines") if self.open_sides else ():
            object.__setattr__(self, total, None)
        if given.ndim != 2:
            raise BoardError("A board needs rows and columns: give a two-dimensional array.")
        check_size(given.shape[1], given.shape[0], self.mine_count)
        if given.min() < 0 or given.max() > Tile.UNREADABLE:
            raise BoardError("A board holds an unknown tile: build it with Board.from_text.")
        tiles = np.array(given, np.int8, order="C")
        tiles.flags.writeable = False
        object.__setattr__(self, "tiles", tiles)

    @classmethod
    def from_text(cls, text: str | bytes, mine_count: int | None = None) -> Board:
        """Read board text, such as "3x2x1\\n01.\\n01.". `mine_count` overrides the header's."""
        if not isinstance(text, str | bytes):
            raise TypeError('Give the board as one text, such as "\\n".join(rows).')
        rows, header_count = parse_board_text(text)
        board = cls.from_rows(rows, header_count if mine_count is None else mine_count)
        said = sides_said_open(text)
        return replace(board, open_sides=tuple(side for side in SIDES if side in said))

    @classmethod
    def from_rows(cls, rows: Sequence[str], mine_count: int | None = None) -> Board:
        """The inverse of `rows`: clean rows of `SYMBOLS`, all of one length."""
        try:
            tiles = np.array([[SYMBOLS.index(symbol) for symbol in row] for row in rows], np.int8)
        except ValueError:
            raise BoardError(f"Rows must be equally long and hold only {SYMBOLS}") from None
        return cls(tiles, mine_count)

    @classmethod
    def fresh(cls, width: int, height: int, mine_count: int | None = None) -> Board:
        check_size(width, height, mine_count)
        return cls(np.full((height, width), Tile.COVERED, np.int8), mine_count)

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @property
    def totals(self) -> tuple[int | None, int | None]:
        return self.mine_count, self.assumed_mines

    @property
    def rows(self) -> list[str]:
        return [row.tobytes().decode() for row in _SYMBOL_BYTES[self.tiles]]

    @property
    def opened(self) -> Mask:
        """The cells that show a digit."""
        return self.tiles <= 8

    @property
    def covered(self) -> Mask:
        """The cells still to be opened, whatever the player has marked on them."""
        return (self.tiles >= Tile.COVERED) & (self.tiles <= Tile.QUESTION)

    @property
    def shown_mines(self) -> Mask:
        """The mines that the game itself shows: after a loss, or found in Flags."""
        tiles = self.tiles
        return np.asarray((tiles == Tile.MINE) | (tiles == Tile.RED) | (tiles == Tile.BLUE))

    @property
    def widened(self) -> Board:
        """The same position with no open side: a line of unreadable cells lies beyond each."""
        if not self.open_sides:
            return self
        return Board(np.pad(self.tiles, margins(self.open_sides), constant_values=Tile.UNREADABLE))

    def narrowed(self, values: NDArray[_Value]) -> NDArray[_Value]:
        """Values for the cells of `widened`, cut down to this board's."""
        (top, _), (left, _) = margins(self.open_sides)
        return values[top : top + self.height, left : left + self.width]

    def showing(self, tile: Tile) -> Mask:
        return np.asarray(self.tiles == tile)

    def count(self, tile: Tile) -> int:
        return int(np.count_nonzero(self.tiles == tile))

    def neighbours(self, cell: Cell) -> Iterator[Cell]:
        for row in range(max(cell[0] - 1, 0), min(cell[0] + 2, self.height)):
            for column in range(max(cell[1] - 1, 0), min(cell[1] + 2, self.width)):
                if (row, column) != cell:
                    yield row, column

    def to_text(self) -> str:
        """Board text, with the header only where the mine total is known. See `widened`."""
        known = self.mine_count is not None
        header = [f"{self.width}x{self.height}x{self.mine_count}"] if known else []
        return "\n".join(header + self.widened.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"Board.from_text({self.to_text()!r})"

    def _key(self) -> tuple[object, ...]:
        return self.width, self.tiles.tobytes(), self.totals, self.open_sides


def margins(sides: Sequence[Side]) -> tuple[tuple[int, int], tuple[int, int]]:
    """For `np.pad`: one more line on each of these sides."""
    left, top, right, bottom = (int(side in sides) for side in SIDES)
    return (top, bottom), (left, right)


def cells_of(mask: Mask) -> list[Cell]:
    """The cells that a mask selects, in reading order."""
    rows, columns = np.nonzero(mask)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def count_around(mask: Mask) -> NDArray[np.int8]:
    """For each cell, how many of its neighbours the mask selects."""
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), np.int8)
    padded[1:-1, 1:-1] = mask
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    return np.asarray(across[:-2] + across[1:-1] + across[2:] - padded[1:-1, 1:-1])


def with_floods(struck: Mask, zeros: Mask) -> Mask:
    """The cells that were struck, and all that opens by itself from the zeros among them."""
    shown = struck
    while (spreading := ~shown & (count_around(shown & zeros) > 0)).any():
        shown = shown | spreading
    return shown


def name_cell(cell: Cell) -> str:
    """A cell as people are told of it, counting from 1."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"
