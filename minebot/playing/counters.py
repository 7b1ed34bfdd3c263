"""Telling a game's mine counter from its clock and its score, by how it answers flags."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from minebot.board import Tile
from minebot.core.geometry import Frame, Grid
from minebot.eyes import Observation
from minebot.skins.model import Counter
from minebot.vision.counter import Shown, find_counters

_MOST_TRIES = 3


class CounterSearch:
    """Watches the flags of one run, until a number near the board has answered one."""

    def __init__(self) -> None:
        self._before: tuple[Frame, Grid, int] | None = None
        self._told: list[Shown] | None = None
        self._tries, self._has_asked = 0, False

    def is_wanted(self, seen: Observation) -> bool:
        is_proved = seen.total_source == "counter" and seen.skin.has_proved_counter
        is_unsure = not is_proved and seen.total_source != "given" and not seen.board.open_sides
        return is_unsure and seen.skin.rules == "classic" and self._tries < _MOST_TRIES

    def wants_a_flag(self, seen: Observation) -> bool:
        """True at most once: if there is a number that a flag could prove to be the counter."""
        if not (self._before and self.is_wanted(seen)) or self._tries or self._has_asked:
            return False
        if seen.board.mine_count is not None:
            return False
        self._has_asked = True
        return any(shown.number or shown.total for shown in self._first_numbers())

    def note_window(self, window: Frame, seen: Observation) -> None:
        self._before, self._told = (window, seen.grid, seen.board.count(Tile.FLAG)), None

    def counter_in(self, seen: Observation, window: Callable[[], Frame]) -> Counter | None:
        """The number that tells one total before and after the flags have changed."""
        if not (self._before and self.is_wanted(seen)) or seen.board.count(Tile.UNREADABLE):
            return None
        (_, grid, before), flags = self._before, seen.board.count(Tile.FLAG)
        if flags == before or grid != seen.grid:
            return None
        told, now = self._first_numbers(), window()
        self._tries += 1
        self.note_window(now, seen)
        return _steady([(told, before), (self._first_numbers(), flags)], grid)

    def _first_numbers(self) -> list[Shown]:
        assert self._before
        if self._told is None:
            self._told = find_counters(*self._before[:2])
        return self._told


def counter_from_game(readings: Sequence[Observation]) -> Counter | None:
    """The number that tells one total all through a game, however many flags are planted."""
    by_flags = list({seen.board.count(Tile.FLAG): seen for seen in readings}.items())[-4:]
    told = [(find_counters(seen.frame, seen.grid), flags) for flags, seen in by_flags]
    return _steady(told, readings[0].grid) if len(told) > 1 else None


def _steady(told: Sequence[tuple[list[Shown], int]], grid: Grid) -> Counter | None:
    (first, first_flags), *rest = told
    for shown in first:
        total = _total(shown, first_flags)
        if total and all(
            any(_total(other, flags) == total and _same_place(shown, other, grid) for other in each)
            for each, flags in rest
        ):
            return shown.counter
    return None


def _total(shown: Shown, flags: int) -> int | None:
    if shown.total is None:
        return shown.number + flags
    return shown.total if flags in (shown.number, shown.total - shown.number) else None


def _same_place(one: Shown, other: Shown, grid: Grid) -> bool:
    first, second = one.counter, other.counter
    if first.area is None or second.area is None:
        return first == second
    return math.dist(first.area.on(grid).centre, second.area.on(grid).centre) < grid.cell_width
