"""The mine total, from a game's counter. A wrong total is worse than none."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from minebot.board import Board, Mask, Side, Tile
from minebot.core.flags_rules import has_found_mines
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.rulebook import RULEBOOKS, implied_rules
from minebot.rules import Level
from minebot.skins.model import Area, Counter, CounterShows
from minebot.vision.cells import cut
from minebot.vision.consistency import evident_mines
from minebot.vision.numbers import Number, are_level, gap_between, numbers_among
from minebot.vision.text import find_lines, read_lines, read_text

_REACH_CELLS = 6
_REACH_PIXELS = 320
"""A window's own text keeps its size when the cells shrink."""
_MAX_LINES = 70
_CROWD = 6
_READS_BETWEEN_SEARCHES = 50
_LEGIBLE, _SURE = 0.8, 0.9

# Points of evidence, which choose among the numbers around a board. They make none of them sure.
_ENOUGH, _USUAL_LEVEL = 2, 0.9
_DENSITIES = (0.04, 0.36)


class Total(NamedTuple):
    mines: int
    is_certain: bool
    counter: Counter
    """What would read it again."""


class Shown(NamedTuple):
    """A number near a board, and the `Counter` that would read it again."""

    counter: Counter
    number: int
    total: int | None


class _Guess(NamedTuple):
    points: float
    mines: int
    shows: CounterShows
    number: Number


def find_total(
    frame: Frame, grid: Grid, board: Board, levels: Sequence[Level] = ()
) -> Total | None:
    """The total that an unknown game shows. It is certain only by a second witness."""
    numbers = _numbers_around(frame, grid)
    guesses = [
        guess._replace(points=guess.points + _USUAL_LEVEL * is_usual_here)
        for number in numbers
        for guess in _guesses(number, numbers, board, grid.box)
        for is_usual_here in [is_usual(guess.mines, board, levels)]
        if (guess.points >= _ENOUGH or (is_usual_here and guess.points > -_ENOUGH))
        and (
            _is_plausible(guess.mines, board)
            or (number.label and guess.mines and _is_possible(guess.mines, board))
        )
    ]
    if not guesses:
        return None
    # A farther number may be another board's: it loses a point for each doubling of its distance.
    distances = [gap_between(guess.number.box, grid.box) + 2 * grid.cell_size for guess in guesses]
    best = max(
        guess._replace(points=guess.points - math.log2(distance / min(distances)))
        for guess, distance in zip(guesses, distances, strict=True)
    )
    is_ratio = best.shows == "flags/total" and _agrees(best.number, board)
    is_certain = (is_usual(best.mines, board, levels) and best.points >= _ENOUGH) or (
        is_ratio and best.points >= 2 * _ENOUGH and best.number.word.confidence > _SURE
    )
    # Until a flag is planted, nothing tells whether the number counts down or stands still.
    shows = "total-at-start" if best.shows == "mines-left" and not _flags(board) else best.shows
    return Total(best.mines, is_certain, _counter(shows, best.number, numbers, grid))


def find_counters(frame: Frame, grid: Grid) -> list[Shown]:
    """Every number near a board that is not plainly a clock, for play to choose from."""
    numbers = _numbers_around(frame, grid)
    return [
        Shown(
            _counter("flags/total" if each.total else "mines-left", each, numbers, grid), *each[:2]
        )
        for each in numbers
        if each.label != "clock" and not _is_full(each)
    ]


def read_numbers(frame: Frame, box: Box, room: float = 0) -> list[Number]:
    """The numbers in `box` that could be a counter's, and are read beyond doubt."""
    numbers = numbers_among(read_text(frame, box), frame.crop(box), room)
    return [
        each
        for each in numbers
        if each.label != "clock" and each.word.confidence > _LEGIBLE and not _is_full(each)
    ]


def _guesses(number: Number, numbers: list[Number], board: Board, box: Box) -> Iterator[_Guess]:
    """The totals that a number may stand for, with points for what stands around it."""
    flags, label, shown = _flags(board), number.label, number.number
    if label in ("clock", "other") or _is_full(number):
        return
    if number.total is not None:
        agreement = 2 + 2 * (flags > 1) if _agrees(number, board) else 0
        yield _Guess(agreement + 2 * (label is not None), number.total, "flags/total", number)
        return
    # Off the board's corner, it may well belong to the window beside it.
    both = number.box | box
    aside = (
        both.width >= box.width + number.box.width and both.height >= box.height + number.box.height
    )
    if label is None:
        points = _points_without_label(number, numbers, board) - 2 * aside
        yield _Guess(points, shown + flags, "mines-left", number)
    elif label == "flags" and shown == flags:
        yield _Guess(1.5, shown + flags, "mines-left", number)  # more likely, the flags planted
    elif not flags or label in ("left", "flags"):
        yield _Guess(4 - aside / 2, shown + flags, "mines-left", number)
    else:
        # "Mines" may count down or stand still. It stands still if the flags are counted apart.
        apart = any(
            each.label in ("flags", "left") and each.number in (flags, shown - flags)
            for each in numbers
        )
        points = 2 if apart else 4 if label == "mine-icon" else 2.5
        yield _Guess(points - aside / 2, shown + flags, "mines-left", number)
        if apart or is_usual(shown, board):
            yield _Guess(4 if apart else 1, shown, "total", number)


def _points_without_label(number: Number, numbers: list[Number], board: Board) -> float:
    box, others = number.box, [each for each in numbers if each is not number]
    if has_found_mines(board):
        scores = {board.count(Tile.RED), board.count(Tile.BLUE)}
        return 1.5 * (scores <= {each.number for each in others})
    twins = [
        each
        for each in others
        if are_level(each.box, box) and abs(each.box.height - box.height) < 0.35 * box.height
    ]
    if len(number.word.text) == 1 and len(twins) > 1:
        return -_ENOUGH  # a row of another board
    displays = [each for each in twins if len(each.word.text) == len(number.word.text) > 2]
    if not displays:
        return 2 * any(each.label == "clock" for each in others) - 0.5 * (
            len(number.word.text) == 1
        )
    # Of two like displays one is the clock, and that is nearly always the right one.
    twin = min(displays, key=lambda each: gap_between(each.box, box))
    if twin.label == "clock" or not _is_plausible(twin.number + _flags(board), board):
        return 4 if box.left < twin.box.left else 2
    return 2 if box.left < twin.box.left else 1


def _numbers_around(frame: Frame, grid: Grid) -> list[Number]:
    board, reach = grid.box, _reach(grid)
    # A status bar starts at the window's edge, however far that is from a centred board.
    part = frame.crop(
        board.grown(reach) | Box(board.left - 2 * reach, board.top, board.width + 4 * reach, 1)
    )
    lines = sorted(find_lines(part, ignore=board), key=lambda line: gap_between(line, board))
    words = read_lines(part, lines[:_MAX_LINES])
    marks = [word.box for word in words if len(word.text) == 1 or word.text.isdigit()]
    # A short number in a crowd of digits and icons is a cell of another board.
    return [
        each
        for each in numbers_among(words, part)
        if len(each.word.text) > 2
        or sum(gap_between(each.box, mark) < 2 * grid.cell_size for mark in marks) <= _CROWD
    ]


def _reach(grid: Grid) -> int:
    return round(max(_REACH_CELLS * grid.cell_size, _REACH_PIXELS))


def _surroundings(grid: Grid, side: Side) -> Box:
    """Where a window may put its text on one side of the board."""
    box, reach = grid.box, _reach(grid)
    if side in ("left", "right"):
        left = box.right if side == "right" else box.left - reach
        return Box(left, box.top - reach, reach, box.height + 2 * reach)
    top = box.bottom if side == "bottom" else box.top - reach
    return Box(box.left - 2 * reach, top, box.width + 4 * reach, reach)


def _counter(shows: CounterShows, number: Number, numbers: list[Number], grid: Grid) -> Counter:
    box, board = number.box, grid.box
    if shows == "flags/total":
        x, y = box.centre
        side: Side = "left" if x < board.left else "right"
        side = "top" if y < board.top else "bottom" if y > board.bottom else side
        return Counter(shows, "print", side=side)
    gaps = [
        gap_between(each.box, box)
        for each in numbers
        if each is not number and are_level(each.box, box)
    ]
    digits = min([1.8, *(gap / box.height for gap in gaps)])
    return Counter(shows, "print", Area.of(_room_for(box, digits), grid))


def _room_for(box: Box, digits: float) -> Box:
    """`box` with room for a number that grows by this many digits at either end."""
    across, down = digits * box.height, 0.4 * box.height + 1
    return Box.between(box.left - across, box.top - down, box.right + across, box.bottom + down)


def _flags(board: Board) -> int:
    return sum(map(board.count, (Tile.FLAG, Tile.WRONG_FLAG, Tile.RED, Tile.BLUE)))


def _agrees(ratio: Number, board: Board) -> bool:
    """Whether it is the flags, or the mines left, over a total. Some count question marks too."""
    marks = _flags(board), _flags(board) + board.count(Tile.QUESTION)
    return ratio.total is not None and (
        ratio.number in marks or ratio.total - ratio.number in marks
    )


def _is_full(number: Number) -> bool:
    """A display that is full of nines may have run out of digits."""
    return number.number in (-99, 999, 9999)


def is_usual(total: int, board: Board, levels: Sequence[Level] = ()) -> bool:
    """Whether it is the standard total of this size, or that of one of the game's `levels`."""
    usual = {*RULEBOOKS[implied_rules(board)].levels, *levels}
    return bool(usual & {(board.width, board.height, total), (board.height, board.width, total)})


def _is_possible(total: int, board: Board) -> bool:
    """Some games zero their counter on a win, or count a loss's mines as flags."""
    most = min(int(np.count_nonzero(~board.opened)), board.tiles.size - 1)
    return int(np.count_nonzero(evident_mines(board))) <= total <= most


def _is_plausible(total: int, board: Board) -> bool:
    return _DENSITIES[0] <= total / board.tiles.size <= _DENSITIES[1] and _is_possible(total, board)


class CounterReader:
    """Follows a skin's counters through a game. They are alternatives: the first to read counts."""

    def __init__(self, counters: tuple[Counter, ...], grid: Grid) -> None:
        self._dials = [_Dial(counter, grid) for counter in counters]
        self._total: int | None = None
        self._proposed: int | None = None
        self._was_fresh = False
        self._is_confirmed = False
        """Whether the total has been read since the game began."""
        self._digits: Mask | None = None

    @property
    def boxes(self) -> list[Box]:
        """Where the counters were found."""
        return [dial.place for dial in self._dials if dial.place]

    @property
    def search_boxes(self) -> list[Box]:
        return [dial.place or dial.range for dial in self._dials]

    def go_on_from(self, other: CounterReader) -> None:
        self._total, self._was_fresh = other._total, other._was_fresh
        self._is_confirmed = other._is_confirmed
        for dial, old in zip(self._dials, other._dials, strict=False):
            dial.go_on_from(old)

    def total(self, frame: Frame, board: Board) -> int | None:
        """The total of the game in hand, remembered while the counter or a cell is unreadable."""
        fresh = bool(board.covered.all())
        digits = self._digits
        is_another = digits is not None and (digits & board.showing(Tile.COVERED)).any()
        if is_another or (fresh and not self._was_fresh):
            self._total, self._is_confirmed = None, False
        self._was_fresh, self._digits = fresh, board.opened & (board.tiles > 0)
        ended = board.count(Tile.MINE) or board.count(Tile.WRONG_FLAG)
        if board.count(Tile.UNREADABLE) or (ended and self._total is not None):
            return self._total
        totals = (dial.total(frame, board, fresh) for dial in self._dials)
        counted = next((total for total in totals if total and _is_possible(total, board)), None)
        if not (fresh or self._is_confirmed or _flags(board)):
            # A new game's counter may have been caught half drawn: 2, on its way to 200.
            self._total, self._is_confirmed = counted, counted is not None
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
        self.range = area.on(grid) if area else _surroundings(grid, counter.side or "top")
        self.place = self.range if area else None
        self._seen: object = None
        self._numbers: list[Number] = []
        self._reads_to_search = 0

    def go_on_from(self, old: _Dial) -> None:
        """A counter that was found stays where it is, beside a board that has at most moved."""
        is_same = old._counter == self._counter and old._board[2:] == self._board[2:]
        if is_same and old.place and not self.place:
            dx, dy = self._board.left - old._board.left, self._board.top - old._board.top
            self.place = Box(old.place.left + dx, old.place.top + dy, *old.place[2:])

    def total(self, frame: Frame, board: Board, fresh: bool) -> int | None:
        if self._counter.shows == "flags/total":
            return self._total_beside(frame, board, fresh)
        if self._counter.shows == "total-at-start" and _flags(board):
            return None
        numbers = self._read(frame, self.range)
        if len(numbers) != 1 or numbers[0].total is not None:
            return None
        return numbers[0].number + (_flags(board) if self._counter.shows == "mines-left" else 0)

    def _total_beside(self, frame: Frame, board: Board, fresh: bool) -> int | None:
        numbers = self._read(frame, self.place) if self.place else []
        if not any(each.total for each in numbers) and self._counter.area is None:
            self._reads_to_search -= 1
            if self._reads_to_search < 0 or (fresh and not self.place):
                self._reads_to_search = _READS_BETWEEN_SEARCHES
                numbers = self._read(frame, self.range)
        fitting = [each for each in numbers if _agrees(each, board)]
        if not fitting:
            return None
        nearest = min(fitting, key=self._distance)
        doubt = 1.5 * self._distance(nearest)
        if any(each.total != nearest.total and self._distance(each) < doubt for each in fitting):
            return None
        if self._counter.area is None and (not self.place or self._reads_to_search > 0):
            self.place, self._reads_to_search = _room_for(nearest.box, 4), 0
        return nearest.total

    def _distance(self, number: Number) -> int:
        """From the board. A farther number may be another window's."""
        both = number.box | self._board
        return both.width - self._board.width + both.height - self._board.height

    def _read(self, frame: Frame, box: Box) -> list[Number]:
        visible = box & frame.box
        seen = visible, cut(frame, visible).key if visible.area else None
        if seen != self._seen:
            # Segments fill a display of fixed size, whereas print may run on past the area.
            room = 0.4 if self._counter.lettering == "print" else 0
            self._seen, self._numbers = seen, read_numbers(frame, box, room)
        return self._numbers
