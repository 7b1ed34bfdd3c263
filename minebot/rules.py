"""The games that minebot plays, and their sizes. Free of numpy: the command line imports it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from numbers import Integral
from typing import ClassVar, Literal, NamedTuple, get_args

from minebot.errors import BoardError

MAX_SIDE = 200
SHORTEST_SIDE_SEEN, FEWEST_CELLS_SEEN = 3, 12
"""The eyes take nothing smaller for a board."""
SMALLEST_CELL_DRAWN = 12
"""In pixels, in the built-in game."""

FirstClick = Literal["safe", "opening", "any"]
Player = Literal["red", "blue"]
BombRule = Literal["behind", "always", "off"]
RulesName = Literal["classic", "flags"]


@dataclass(frozen=True)
class Classic:
    """Open every cell without a mine. The first click is `safe`, an `opening`, or `any` cell."""

    name: ClassVar[RulesName] = "classic"
    first_click: FirstClick = "safe"

    def __post_init__(self) -> None:
        _check_choice("first_click", self.first_click, get_args(FirstClick))


@dataclass(frozen=True)
class Flags:
    """Two players take turns to find mines. `bomb` says when a player may drop their one bomb."""

    name: ClassVar[RulesName] = "flags"
    me: Player = "red"
    my_bomb: bool = True
    their_bomb: bool = True
    bomb: BombRule = "behind"

    def __post_init__(self) -> None:
        _check_choice("me", self.me, get_args(Player))
        _check_choice("bomb", self.bomb, get_args(BombRule))
        _check_choice("my_bomb", self.my_bomb, (True, False))
        _check_choice("their_bomb", self.their_bomb, (True, False))


Rules = Classic | Flags


def opponent_of(player: Player) -> Player:
    return "blue" if player == "red" else "red"


class Level(NamedTuple):
    width: int
    height: int
    mines: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}x{self.mines}"

    @classmethod
    def parse(cls, text: str) -> Level:
        """A level from its name, or from WIDTHxHEIGHTxMINES."""
        wanted = text.strip().lower()
        if wanted in LEVELS:
            return LEVELS[wanted]
        match = re.fullmatch(r"([0-9]{1,9})x([0-9]{1,9})x([0-9]{1,9})", wanted)
        if not match:
            raise BoardError(f"{text!r} is no level: use {', '.join(LEVELS)} or WxHxM (20x12x35).")
        level = cls(*map(int, match.groups()))
        check_size(*level)
        if level.mines == level.width * level.height:
            raise BoardError(f"{level} leaves no cell to open: use fewer mines.")
        return level


LEVELS = {
    "beginner": Level(9, 9, 10),
    "intermediate": Level(16, 16, 40),
    "expert": Level(30, 16, 99),
}
FLAGS_LEVEL = Level(16, 16, 51)
DRILLS = ("1-1", "1-2", "1-2-1", "1-2-2-1", "hole", "reduction", "counting")


def check_size(width: int, height: int, mines: int | None = None) -> None:
    if not all(isinstance(each, Integral) for each in (width, height, mines or 0)):
        raise BoardError(f"A size and a mine total are whole numbers, not {width, height, mines}.")
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise BoardError(
            f"A board of {width}x{height} is not supported: use 1 to {MAX_SIDE} cells a side."
        )
    if mines is not None and not 0 <= mines <= width * height:
        raise BoardError(f"{mines} mines do not fit a board of {width}x{height}: check the total.")


def _check_choice(option: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{option} must be one of {', '.join(map(str, choices))}, not {value!r}")
