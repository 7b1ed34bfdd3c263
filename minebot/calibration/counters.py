"""Telling a game's mine counter from its clock and its score."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain

from minebot.board import Board, Tile
from minebot.core.geometry import Frame, Grid
from minebot.skins.model import Counter, Skin
from minebot.vision.counter import Shown, find_counters
from minebot.vision.evidence import Shot


def counter_from_flag(
    without: Frame, with_flag: Frame, grid: Grid, flags: int
) -> tuple[Counter, int] | None:
    """The counter that answers one more flag than `flags`, and the total that it tells."""
    after = find_counters(with_flag, grid)
    for old in find_counters(without, grid):
        for new in (new for new in after if _same_place(old, new, grid)):
            if old.total is None and new.total is None and new.number == old.number - 1:
                return old.counter, old.number + flags
            if old.total and (old.number, new.number, new.total) == (flags, flags + 1, old.total):
                return old.counter, old.total
    return None


def counter_from_shots(
    skin: Skin, shots: Sequence[Shot], boards: Sequence[Board]
) -> Counter | None:
    """The number that agrees with the flags on two boards, where one of them has some."""
    agreeing = [
        (shown, shot.grid, flags)
        for shot, board in zip(shots, boards, strict=True)
        for flags in [board.count(Tile.FLAG) + board.count(Tile.WRONG_FLAG)]
        for shown in find_counters(shot.frame, shot.grid)
        if _agrees(shown, flags, board, skin)
    ]
    for shown, _, flags in agreeing:
        for other, grid, other_flags in agreeing:
            if flags < other_flags and _same_place(shown, other, grid):
                return shown.counter
    return None


def counter_from_game(shots: Sequence[Shot], boards: Sequence[Board]) -> Counter | None:
    """The number that tells one total all through a game, however many flags are planted."""
    by_flags = {
        board.count(Tile.FLAG): shot
        for shot, board in zip(shots, boards, strict=True)
        if not board.count(Tile.UNREADABLE)
    }
    told = [
        [(shown, _total(shown, flags)) for shown in find_counters(shot.frame, shot.grid)]
        for flags, shot in list(by_flags.items())[-4:]
    ]
    for shown, total in chain.from_iterable(told):
        times = sum(
            any(same == total and _same_place(shown, other, shots[0].grid) for other, same in each)
            for each in told
        )
        # Any number may fall by one by chance, but "flags/total" is more particular.
        if total and times >= (2 if shown.total else 3):
            return shown.counter
    return None


def _total(shown: Shown, flags: int) -> int | None:
    if shown.total is None:
        return shown.number + flags
    return shown.total if shown.number == flags else None


def _agrees(shown: Shown, flags: int, board: Board, skin: Skin) -> bool:
    if shown.total is not None:
        return shown.number == flags
    return (board.width, board.height, shown.number + flags) in (*skin.levels, *skin.totals)


def _same_place(one: Shown, other: Shown, grid: Grid) -> bool:
    first, second = one.counter, other.counter
    if first.area is None or second.area is None:
        return first == second
    gap = math.dist(first.area.on(grid).centre, second.area.on(grid).centre)
    return first.lettering == second.lettering and gap < grid.cell_size
