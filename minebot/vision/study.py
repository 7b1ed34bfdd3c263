"""The one mechanism behind every way of learning: evidence in, sure meanings out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from minebot.board import Board, Tile
from minebot.rules import RulesName
from minebot.vision.evidence import Shot
from minebot.vision.groups import Sorting, sort_cells
from minebot.vision.marks import name_marks
from minebot.vision.naming import name_groups

_MOST_LOOKS = 600


@dataclass(frozen=True, eq=False)
class Lesson:
    """What the shots show. `tiles` has each group's tile, unreadable where that is not sure."""

    shots: Sequence[Shot]
    sorting: Sorting
    tiles: Sequence[int]

    @property
    def boards(self) -> list[Board]:
        tiles = np.array(self.tiles, np.int8)
        return [Board(tiles[labels]) for labels in self.sorting.maps]

    @property
    def share_named(self) -> float:
        boards = self.boards
        unnamed = sum(board.count(Tile.UNREADABLE) for board in boards)
        return 1 - unnamed / sum(board.tiles.size for board in boards)


def study(
    shots: Sequence[Shot],
    rules: RulesName = "classic",
    quick: bool = False,
    digits_by_logic: bool = False,
) -> Lesson | None:
    """Name what can be named. None if the cells are too unlike each other to be a game's.

    With `digits_by_logic`, shape may say that a glyph is a digit, but not which.
    """
    sorting = sort_cells(shots, most=_MOST_LOOKS * len(shots))
    if sorting is None:
        return None
    names = name_groups(sorting, 0.6 if quick else 4, digits_by_logic)
    return Lesson(shots, sorting, name_marks(sorting, names, rules))
