"""The hidden mines and the cells opened so far, and mine layouts as .mbf files."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, count_around, name_cell
from minebot.core.controls import Action
from minebot.errors import BoardError, MinebotError
from minebot.rules import FirstClick, Level, Player, Rules, check_size

_HEADER = struct.Struct(">BBH")
_LONGEST = _HEADER.size + 2 * 0xFFFF


@dataclass(frozen=True, eq=False)
class ClickLog:
    """A game as its mines and every click, with its time. In Flags, `rules.me` moves first."""

    mines: Mask
    rules: Rules
    clicks: Sequence[tuple[float, Action]]
    is_practice: bool = False
    is_resumed: bool = False
    """Whether it goes on from a loss that was undone, and so takes that game's place."""
    player: Player | None = None
    """In Flags, the colour of the person who played against the computer."""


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


class Minefield:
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


def encode_mbf(mines: Mask) -> bytes:
    """Width, height, a two-byte mine count, then x and y for each mine."""
    height, width = mines.shape
    check_size(width, height)
    places = np.argwhere(mines)[:, ::-1].astype(np.uint8)
    return _HEADER.pack(width, height, len(places)) + places.tobytes()


def decode_mbf(data: bytes) -> Mask:
    if len(data) < _HEADER.size:
        raise BoardError("It is too short to hold a board's size.")
    width, height, count = _HEADER.unpack_from(data)
    length = _HEADER.size + 2 * count
    if len(data) != length:
        raise BoardError(f"Its header calls for {length} bytes, but it has another length.")
    check_size(width, height, count)
    if count == width * height:
        raise BoardError("It leaves no cell to open.")
    mines = np.zeros((height, width), np.bool_)
    for column, row in struct.iter_unpack("BB", data[_HEADER.size :]):
        if row >= height or column >= width:
            raise BoardError(f"Its mine at {name_cell((row, column))} is off the board.")
        if mines[row, column]:
            raise BoardError(f"It has two mines at {name_cell((row, column))}.")
        mines[row, column] = True
    return mines


def read_mbf(path: Path) -> Mask:
    try:
        with path.open("rb") as file:
            return decode_mbf(file.read(_LONGEST + 1))
    except OSError as error:
        raise MinebotError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except BoardError as error:
        raise BoardError(f"{path} is no usable .mbf layout. {error} Export it again.") from None
