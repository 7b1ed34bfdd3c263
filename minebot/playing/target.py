"""The last look before a click: whether the screen still shows the cell that it is aimed at."""

from __future__ import annotations

from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from minebot.board import Cell
from minebot.eyes import Observation
from minebot.playing.changes import is_displaced
from minebot.playing.tracker import BoardTracker


class ClickPolicy(NamedTuple):
    """How much care the game's window calls for."""

    in_bursts: bool
    """If not, each click waits for the answer to the last."""
    hold_seconds: float
    """How long to watch for a shift of the page before letting go of the button."""
    is_steady: bool
    """If so, only the cell and two of its clues are checked, and not the whole board."""


class CellTarget:
    """A cell of the board as it was `seen`, checked against the screen around its click."""

    def __init__(
        self, tracker: BoardTracker, seen: Observation, cell: Cell, policy: ClickPolicy
    ) -> None:
        self.hold_seconds, self._is_steady = policy.hold_seconds, policy.is_steady
        self._tracker, self._seen, self._cell = tracker, seen, cell
        self._unpressed = self._now = seen

    def is_there(self, pressed: bool = False) -> bool:
        if self._is_steady and not pressed and self._is_unchanged():
            return True
        now = self._now = self._tracker.look()
        if not pressed:
            self._unpressed = now
        is_same = pressed or now.board.tiles[self._cell] == self._seen.board.tiles[self._cell]
        return is_same and not is_displaced(now, self._seen)

    def shows_press(self) -> bool:
        box = self._seen.grid.cell_box(self._cell)
        before, now = (seen.frame.crop(box).pixels for seen in (self._unpressed, self._now))
        return not np.array_equal(before, now)

    def _is_unchanged(self) -> bool:
        seen = self._seen
        clues = [each for each in seen.board.neighbours(self._cell) if seen.board.tiles[each] <= 8]
        boxes = [seen.grid.cell_box(each) for each in (self._cell, *clues[:2])]
        now = self._tracker.desktop.screen.grab(reduce(or_, boxes))
        return bool(clues) and all(
            np.array_equal(now.crop(box).pixels, seen.frame.crop(box).pixels) for box in boxes
        )
