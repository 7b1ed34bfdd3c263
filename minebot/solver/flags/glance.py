"""A quick estimate of what opening a cell would prove, from the single-clue rules alone."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting import (
    MINE,
    OPEN,
    SAFE,
    UNKNOWN,
    Work,
    checkpoint,
    open_cell,
    rollback,
    set_cell,
    settle,
)
from minebot.solver.jit import inner

Floats = NDArray[np.float64]

_RARE = 0.01
_FLOOD_PER_UNKNOWN, _FLOOD_PER_COVERED = 0.67, 0.13
"""The mines that a flood goes on to prove, for each such neighbour of its first zero."""


@inner
def take_as_known(work: Work, chances: Floats) -> None:
    """Tell the single-clue rules of every cell that the chances prove."""
    for cell in range((work.height + 2) * work.stride):
        if work.state[cell] == UNKNOWN and (chances[cell] == 0 or chances[cell] == 1):
            set_cell(work, cell, MINE if chances[cell] == 1 else SAFE)
    settle(work)


@inner
def glance(work: Work, chances: Floats, cell: int, spread: Floats) -> tuple[float, float, float]:
    """The mines proved by a hit, those proved by a miss, and the chance that a miss then offers.

    That last is the chance of a mine beside the new digit. `spread` is scratch space for nine.
    """
    left, mark = work.mines_left, checkpoint(work)
    by_hit = 0
    if work.state[cell] == UNKNOWN:
        set_cell(work, cell, MINE)
        settle(work)
        by_hit = left - work.mines_left - 1
        rollback(work, mark)
        set_cell(work, cell, SAFE)
        settle(work)
    by_miss, offered = _weigh_digits(work, chances, cell, spread)
    by_miss += left - work.mines_left
    rollback(work, mark)
    return float(by_hit), by_miss, offered


@inner
def gain(chance: float, by_hit: float, by_miss: float) -> float:
    """The mines that a move wins, less those that it hands over."""
    return chance * (1 + by_hit) - (1 - chance) * by_miss


@inner
def _weigh_digits(work: Work, chances: Floats, cell: int, spread: Floats) -> tuple[float, float]:
    known, free = -work.need[cell], work.free[cell]
    _spread_of_mines(work, chances, cell, spread)
    left, mark = work.mines_left, checkpoint(work)
    weight, proved, offered = 1e-12, 0.0, 0.0
    for mines in range(free + 1):
        if spread[mines] > _RARE:
            open_cell(work, cell, known + mines)
            if settle(work):
                flood = _flood_size(work, cell, free) if known + mines == 0 else 0.0
                weight += spread[mines]
                proved += spread[mines] * (left - work.mines_left + flood)
                offered += spread[mines] * mines / free if mines < free else 0.0
            rollback(work, mark)
    return proved / weight, offered / weight


@inner
def _flood_size(work: Work, cell: int, free: int) -> float:
    covered = 0
    for index in range(8):
        covered += work.state[cell + work.around[index]] < OPEN
    return _FLOOD_PER_UNKNOWN * free + _FLOOD_PER_COVERED * covered


@inner
def _spread_of_mines(work: Work, chances: Floats, cell: int, spread: Floats) -> None:
    """How likely each number of mines is among the unknown neighbours, were they independent."""
    spread[0], seen = 1.0, 0
    for index in range(8):
        neighbour = cell + work.around[index]
        if work.state[neighbour] == UNKNOWN:
            chance = chances[neighbour]
            seen += 1
            spread[seen] = 0.0
            for mines in range(seen, 0, -1):
                spread[mines] = spread[mines] * (1 - chance) + spread[mines - 1] * chance
            spread[0] *= 1 - chance
