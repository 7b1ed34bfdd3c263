"""Planting and lifting flags, and finding out which of a skin's ways to do so this game takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from minebot.board import Board, Cell, Tile
from minebot.controls import Action, FlagMethod

if TYPE_CHECKING:
    from minebot.brain import Analysis

_TRIES_PER_METHOD = 2


class Marker:
    """A way that uses the left button opens the cell if the game does not know it.

    So until a way has worked, it is tried on one cell at a time, and such a way only on a safe one.
    """

    def __init__(self, methods: Sequence[FlagMethod], flag_mines: bool) -> None:
        self._methods = list(methods)
        self._flag_mines = flag_mines
        self._has_worked = False
        self._failures = 0

    @property
    def method(self) -> FlagMethod | None:
        return self._methods[0] if self._methods else None

    def amend(self, plan: list[Action], analysis: Analysis) -> list[Action]:
        """The plan with its marks. With nothing left to open, only flags can still win the game."""
        board = analysis.board
        # A flag blocks a click, and in some games so does a question mark.
        blocked = [cell for kind, cell in plan if kind == "open" and _is_marked(board, cell)]
        rest = [action for action in plan if action.cell not in blocked]
        if self.method is None:
            return rest
        to_flag = analysis.mines if self._flag_mines or analysis.move is None else []
        unflagged = [cell for cell in to_flag if board.tiles[cell] != Tile.FLAG]
        if self._has_worked or not (blocked or unflagged):
            return [Action("mark", cell) for cell in blocked + unflagged] + rest
        is_harmless = self.method == "right-click" or not (rest or self._has_alternatives)
        trial = blocked or (unflagged if is_harmless else analysis.safe)
        return [Action("mark", trial[0])] if trial else rest

    def review(self, before: Board, now: Board, sent: Sequence[Action]) -> None:
        marked = [cell for kind, cell in sent if kind == "mark"]
        if self._has_worked or not marked:
            return
        cell = marked[0]
        if now.covered[cell] and now.tiles[cell] != before.tiles[cell]:
            self._has_worked = True
            return
        self._failures += 1
        if self._failures == _TRIES_PER_METHOD:
            self._failures = 0
            del self._methods[0]

    @property
    def _has_alternatives(self) -> bool:
        return len(self._methods) > 1


def _is_marked(board: Board, cell: Cell) -> bool:
    return board.tiles[cell] in (Tile.FLAG, Tile.QUESTION)
