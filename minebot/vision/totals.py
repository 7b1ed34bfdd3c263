"""The mine total, from a game's counter. A wrong total is worse than none."""

from __future__ import annotations

import numpy as np

from minebot.board import Board, Tile
from minebot.core.geometry import Box, Frame, Grid
from minebot.skins.model import Counter
from minebot.vision.cells import cut
from minebot.vision.consistency import evident_mines
from minebot.vision.counter import Number, read_numbers, room_for, surroundings

_READS_BETWEEN_SEARCHES = 50


class CounterWatcher:
    """Follows a skin's counters through a game. They are alternatives: the first to read counts."""

    def __init__(self, counters: tuple[Counter, ...], grid: Grid) -> None:
        self._dials = [_Dial(counter, grid) for counter in counters]
        self._total: int | None = None
        self._proposed: int | None = None
        self._was_fresh = False

    @property
    def boxes(self) -> list[Box]:
        """Where the counters were found."""
        return [dial.place for dial in self._dials if dial.place]

    @property
    def search_boxes(self) -> list[Box]:
        return [dial.place or dial.range for dial in self._dials]

    def total(self, frame: Frame, board: Board) -> int | None:
        """The total of the game in hand, remembered while the counter or a cell is unreadable."""
        fresh = bool(board.covered.all())
        if fresh and not self._was_fresh:
            self._total = None
        self._was_fresh = fresh
        ended = board.count(Tile.MINE) or board.count(Tile.WRONG_FLAG)
        if board.count(Tile.UNREADABLE) or (ended and self._total is not None):
            return self._total
        totals = (dial.total(frame, board, fresh) for dial in self._dials)
        counted = next((total for total in totals if total and _is_possible(total, board)), None)
        if counted is None or counted == self._total:
            self._proposed = None
            return self._total
        # The counter and the flags are not redrawn at one instant, so a change must be seen twice.
        if self._total is None or counted == self._proposed:
            self._total = counted
            return counted
        self._proposed = counted
        return None


class _Dial:
    """One counter: where it is, and what it last showed."""

    def __init__(self, counter: Counter, grid: Grid) -> None:
        self._counter = counter
        self._board = grid.box
        area = counter.area
        self.range = area.on(grid) if area else surroundings(grid, counter.side or "top")
        self.place = self.range if area else None
        self._seen: object = None
        self._numbers: list[Number] = []
        self._reads_to_search = 0

    def total(self, frame: Frame, board: Board, fresh: bool) -> int | None:
        flags = board.count(Tile.FLAG) + board.count(Tile.WRONG_FLAG)
        flags += board.count(Tile.RED) + board.count(Tile.BLUE)
        if self._counter.shows == "flags/total":
            return self._total_beside(frame, (flags, flags + board.count(Tile.QUESTION)), fresh)
        numbers = self._read(frame, self.range)
        if len(numbers) != 1 or numbers[0].total is not None:
            return None
        return numbers[0].number + (flags if self._counter.shows == "mines-left" else 0)

    def _total_beside(self, frame: Frame, flags: tuple[int, int], fresh: bool) -> int | None:
        numbers = self._read(frame, self.place) if self.place else []
        if not any(each.total for each in numbers) and self._counter.area is None:
            self._reads_to_search -= 1
            if self._reads_to_search < 0 or (fresh and not self.place):
                self._reads_to_search = _READS_BETWEEN_SEARCHES
                numbers = self._read(frame, self.range)
        fitting = [each for each in numbers if each.total and each.number in flags]
        if not fitting:
            return None
        nearest = min(fitting, key=self._distance)
        doubt = 1.5 * self._distance(nearest)
        if any(each.total != nearest.total and self._distance(each) < doubt for each in fitting):
            return None
        if self._counter.area is None and (not self.place or self._reads_to_search > 0):
            self.place, self._reads_to_search = room_for(nearest.box, 4), 0
        return nearest.total

    def _distance(self, number: Number) -> int:
        """From the board. A farther number may be another window's."""
        both = number.box | self._board
        return both.width - self._board.width + both.height - self._board.height

    def _read(self, frame: Frame, box: Box) -> list[Number]:
        visible = box & frame.box
        seen = visible, cut(frame, visible).key if visible.area else None
        if seen != self._seen:
            self._seen, self._numbers = seen, read_numbers(frame, box, self._counter.lettering)
        return self._numbers


def _is_possible(total: int, board: Board) -> bool:
    """Some games zero their counter on a win, or count a loss's mines as flags."""
    most = min(int(np.count_nonzero(~board.opened)), board.tiles.size - 1)
    return int(np.count_nonzero(evident_mines(board))) <= total <= most
