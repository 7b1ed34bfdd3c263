"""A position as the page holds it. The page sends all of it each time: the server keeps none."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

from minebot.board import SYMBOLS, Board, Cell, Mask, Tile
from minebot.core.flags_rules import FLAG_OF
from minebot.core.text import counted
from minebot.errors import BoardError
from minebot.rules import MAX_SIDE, Classic, Flags, Rules, opponent_of
from minebot.web.marks import Data

_BOMBS = "my_bomb", "their_bomb"
_TO_MINE_FILE = str.maketrans(".?X*RB", "HHHFFF")


@dataclass(frozen=True)
class Position:
    board: Board
    rules: Rules

    @classmethod
    def from_data(cls, data: Any) -> Position:
        with _checking("position"):
            rules = dict(data["rules"])
            kind = {"classic": Classic, "flags": Flags}[rules.pop("name")]
            if not all(isinstance(rules.get(bomb, True), bool) for bomb in _BOMBS):
                raise TypeError
            total, assumed = (_count(data.get(name)) for name in ("total", "assumed"))
            board = Board.from_rows(_rows(data["rows"]), total)
            return cls(replace(board, assumed_mines=assumed), kind(**rules))

    def as_data(self) -> Data:
        return {"rows": self.board.rows, **self.settings()}

    def settings(self) -> Data:
        """All but the tiles."""
        return {
            "total": self.board.mine_count,
            "assumed": self.board.assumed_mines,
            "rules": {"name": self.rules.name, **asdict(self.rules)},
        }

    def cell(self, data: Any) -> Cell:
        with _checking("cell"):
            row, column = data
            if row not in range(self.board.height) or column not in range(self.board.width):
                raise ValueError
            return int(row), int(column)

    def supposing(self, data: Any) -> Position:
        """With each [row, column, symbol] in its cell. In Flags, a miss passes the turn."""
        tiles, rules = self.board.tiles.copy(), self.rules
        with _checking("supposition"):
            for *cell, symbol in data:
                tile = list(SYMBOLS).index(symbol)
                if isinstance(rules, Flags) and tile > 8:
                    tile = FLAG_OF[rules.me]
                elif isinstance(rules, Flags):
                    rules = Flags(
                        opponent_of(rules.me), rules.their_bomb, rules.my_bomb, rules.bomb
                    )
                tiles[self.cell(cell)] = tile
        return Position(replace(self.board, tiles=tiles), rules)

    def layout(self, data: Any) -> Mask:
        """The inverse of `layout_data`, for this position's board."""
        with _checking("layout"):
            mines = Board.from_rows(_rows(data)).shown_mines
            if mines.shape != self.board.tiles.shape:
                raise ValueError
            return mines

    def as_mine_file(self) -> Data:
        """JSMinesweeper's format, with only digits, covered cells and flags, and its losses."""
        board = self.board
        if board.mine_count is None:
            raise BoardError("A .mine file needs the mine total: set it first.")
        if unreadable := board.count(Tile.UNREADABLE):
            raise BoardError(
                f"A .mine file would turn {counted(unreadable, 'unreadable cell')} into covered"
                " ones, and give false proofs: set each first, or export the board text."
            )
        losses = {
            "the rules of Flags, the turn and the bombs": isinstance(self.rules, Flags),
            "shown mines, which became flags": board.shown_mines.any(),
            "question marks and wrong flags": board.count(Tile.QUESTION)
            + board.count(Tile.WRONG_FLAG),
        }
        text = board.to_text().translate(_TO_MINE_FILE) + "\n"
        return {"text": text, "losses": [what for what, is_lost in losses.items() if is_lost]}


def layout_data(mines: Mask) -> list[str]:
    return ["".join(".*"[mine] for mine in row) for row in mines.tolist()]


def _rows(data: Any) -> list[str]:
    if not isinstance(data, list) or not all(isinstance(row, str) for row in data):
        raise TypeError
    if max(len(data), *map(len, data)) > MAX_SIDE:
        raise BoardError(f"This board is too large: use 1 to {MAX_SIDE} cells a side.")
    return data


def _count(value: Any) -> int | None:
    if value is not None and type(value) is not int:
        raise TypeError
    return value


@contextmanager
def _checking(what: str) -> Iterator[None]:
    try:
        yield
    except BoardError:
        raise
    except (LookupError, TypeError, ValueError):
        raise BoardError(f"The page sent a malformed {what}: reload it.") from None
