"""Planting and lifting flags, and finding out which of a skin's ways to do so this game takes."""

from __future__ import annotations

from collections.abc import Sequence

from minebot.board import Board, Cell, Tile
from minebot.brain import Analysis
from minebot.core.controls import Action, FlagMethod
from minebot.hands import Hands

_TRIES_IN_A_ROW = 2
_ROUNDS = 3


class Flagger:
    """A way that uses the left button opens the cell if the game does not know it.

    So until a way has worked, it is tried on one cell at a time, and such a way only on a safe one.
    A mode switch has to prove itself each time that it is thrown, as that click may be lost.
    """

    def __init__(self, methods: Sequence[FlagMethod], flag_mines: bool) -> None:
        self._methods = methods
        self.flags_mines = flag_mines
        self.has_worked = False
        self._turn = 0
        self._failures = 0

    @property
    def method(self) -> FlagMethod | None:
        """None once every way has failed again and again."""
        if self._failures >= _ROUNDS * _TRIES_IN_A_ROW * len(self._methods):
            return None
        return self._methods[self._turn % len(self._methods)]

    def amend(self, plan: list[Action], analysis: Analysis) -> list[Action]:
        """The plan with its marks. With nothing left to open, only flags can still win the game."""
        board = analysis.board
        # A flag blocks a click, and in some games so does a question mark.
        blocked = [cell for kind, cell in plan if kind == "open" and _is_marked(board, cell)]
        wanted = [cell for kind, cell in plan if kind == "mark"]
        rest = [action for action in plan if action.cell not in blocked + wanted]
        if self.method is None:
            return rest
        to_flag = analysis.mines if self.flags_mines or analysis.move is None else wanted
        unflagged = [cell for cell in to_flag if board.tiles[cell] != Tile.FLAG]
        if self.has_worked or not (blocked or unflagged):
            return [Action("mark", cell) for cell in blocked + unflagged] + rest
        is_last_resort = not (rest or wanted) and len(self._methods) == 1
        may_use_mine = self.method == "right-click" or is_last_resort
        trial = blocked or (unflagged if may_use_mine else analysis.safe)
        if not (trial or rest):
            self._fail()
        return [Action("mark", trial[0])] if trial else rest

    def review(self, before: Board, now: Board, sent: Sequence[Action], hands: Hands) -> None:
        """Learn from what the input did, which also tells which mode the game is really in."""
        marked = [cell for kind, cell in sent if kind == "mark"]
        opened = [cell for kind, cell in sent if kind == "open"]
        if marked and not self.has_worked:
            cell = marked[0]
            self.has_worked = now.covered[cell] and now.tiles[cell] != before.tiles[cell]
            if self.has_worked:
                self._failures = 0
            else:
                hands.note_flag_mode(False)
                self._fail()
        if opened and self.method == "mode-switch":
            self.has_worked = False
        if any(now.tiles[cell] == Tile.FLAG for cell in opened):
            hands.note_flag_mode(True)

    def give_up_method(self) -> None:
        method = self.method
        self._methods = [each for each in self._methods if each != method]

    def _fail(self) -> None:
        self._failures += 1
        self._turn += self._failures % _TRIES_IN_A_ROW == 0


def _is_marked(board: Board, cell: Cell) -> bool:
    return board.tiles[cell] in (Tile.FLAG, Tile.QUESTION)
