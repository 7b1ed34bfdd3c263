"""The last check before a click: whether the screen still shows the cell that it is aimed at."""

from __future__ import annotations

import time
from functools import reduce
from operator import or_

import numpy as np

from minebot.board import Cell
from minebot.core.geometry import Box, Frame
from minebot.desktop.ports import Screen
from minebot.playing.account import Position
from minebot.vision.changes import REDRAWN, cell_changes, has_other_margins, share_changed
from minebot.vision.extent import hides_clues
from minebot.vision.network import Floats

_FRESH_SECONDS = 0.006
"""For so long one capture serves the next click too. A screen is no newer."""
_TOOLTIP = 80, 50
"""The pixels to the right of the pointer and below it where a change is put down to a tooltip."""


class CellTarget:
    """A cell of a position, checked against the screen around its click.

    In a window that `is_steady`, two of its clues are enough to show that the board is in place.
    """

    def __init__(
        self,
        screen: Screen,
        position: Position,
        cells: tuple[Cell, ...],
        hold_seconds: float,
        is_steady: bool,
        last: CellTarget | None = None,
    ) -> None:
        """`cells` are the target, and the one before it if that may still be answering."""
        self.hold_seconds, self._is_steady = hold_seconds, is_steady
        self.is_displaced = self.was_pressed = False
        self._screen, self._position, self._cells = screen, position, cells
        self._unpressed = self._now = position.seen.frame
        self._changes, self._captured_at = np.zeros(position.seen.grid.shape, np.float32), -1.0
        if last:
            self._now, self._changes, self._captured_at = (
                last._now,
                last._changes,
                last._captured_at,
            )

    def is_there(self, pressed: bool = False) -> bool:
        cell = self._cells[0]
        if self._is_steady and not pressed and self._is_unchanged():
            return True
        self.was_pressed = pressed
        if pressed or time.monotonic() > self._captured_at + _FRESH_SECONDS:
            self._capture()
        if pressed or self.is_displaced:
            return not self.is_displaced
        self._unpressed = self._now
        return bool(self._changes[cell] < REDRAWN or self._reads_the_same(self._now))

    def shows_press(self) -> bool:
        """The last click's digit, painted since this press, also shows that the picture is as new.

        That cell's being held down does not: the page may have changed as it was let go.
        """
        position = self._position
        for cell in self._cells:
            now = self._screen.grab(box := position.seen.grid.cell_box(cell))
            if share_changed(now, self._unpressed, box) and (
                cell == self._cells[0] or 0 < position.reader.peek(now, [cell])[0] <= 8
            ):
                return True
        return False

    def _capture(self) -> None:
        seen, self._captured_at = self._position.seen, time.monotonic()
        now = self._now = self._screen.grab(seen.frame.box)
        self._changes = cell_changes(now, seen.frame, seen.grid)
        self.is_displaced = self._differs(now, self._changes)
        if self.is_displaced:  # a tooltip may hang from the pointer, over clues or the board's edge
            tooltip = Box(*seen.grid.cell_box(self._cells[0]).centre, *_TOOLTIP) & now.box
            patched = Frame(now.pixels.copy(), now.left, now.top)
            patched.crop(tooltip).pixels[:] = seen.frame.crop(tooltip).pixels
            self.is_displaced = self._differs(patched, cell_changes(patched, seen.frame, seen.grid))

    def _differs(self, now: Frame, changes: Floats) -> bool:
        seen = self._position.seen
        clues = seen.board.opened & (seen.board.tiles > 0)
        lost = clues & (changes > 0.25)
        return hides_clues(lost, clues) or has_other_margins(now, seen.frame, seen.grid)

    def _reads_the_same(self, now: Frame) -> bool:
        """The pointer may have lit it up."""
        cell, position = self._cells[0], self._position
        return position.reader.read_cell(now, cell) == int(position.seen.board.tiles[cell])

    def _is_unchanged(self) -> bool:
        seen, cell = self._position.seen, self._cells[0]
        clues = [each for each in seen.board.neighbours(cell) if seen.board.tiles[each] <= 8]
        boxes = [seen.grid.cell_box(each) for each in (cell, *clues[:2])]
        now = self._screen.grab(reduce(or_, boxes))
        return bool(clues) and all(
            np.array_equal(now.crop(box).pixels, seen.frame.crop(box).pixels) for box in boxes
        )
