"""Telling a game's mine counter from its clock and its score, by how it answers flags."""

from __future__ import annotations

import math
from collections.abc import Sequence

from minebot.board import Tile
from minebot.core.geometry import Frame, Grid
from minebot.eyes import Observation
from minebot.skins.model import Counter
from minebot.vision.counter import Shown, find_counters


def counter_from_flag(without: Frame, with_flags: Frame, grid: Grid, flags: int) -> Counter | None:
    """The number that tells one total before and after these flags were planted."""
    return _steady(
        [(find_counters(without, grid), 0), (find_counters(with_flags, grid), flags)], grid
    )


def counter_from_game(looks: Sequence[Observation]) -> Counter | None:
    """The number that tells one total all through a game, however many flags are planted."""
    by_flags = list({seen.board.count(Tile.FLAG): seen for seen in looks}.items())[-4:]
    told = [(find_counters(seen.frame, seen.grid), flags) for flags, seen in by_flags]
    return _steady(told, looks[0].grid) if len(told) > 1 else None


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
