"""What a counted position offers the player to move, in the few numbers that the judge reads."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.core.flags_rules import BOMB_SIDE
from minebot.solver.counting import MINE, SAFE, UNKNOWN, Work, cell_at, chance_of
from minebot.solver.flags.glance import Floats, gain, glance, take_as_known
from minebot.solver.jit import inner

(
    SURE,  # mines that are proved and not yet taken
    UNPROVED,  # the other mines
    BOMB_YIELD,  # the unproved mines that the best bomb can expect
    BEST_GAIN,  # of the cells glanced at; see `gain`
    SECOND_GAIN,
    TOP_CHANCE,
    FOURTH_CHANCE,
    LIKELIEST_BY_HIT,  # what the likeliest cells prove, and what they gain
    LIKELIEST_BY_MISS,
    LIKELIEST_GAIN,
    QUIET_GAIN,  # the mean gain of the likely cells that cannot easily flood
    UNKNOWN_CELLS,
    FRONTIER_CELLS,
    SAFE_CELLS,
    PASSES,  # safe cells that would tell nothing
    QUIET_CELLS,  # unknown cells that are hardly ever zeros
    ZEROS,  # the expected number of covered zeros
    RICHNESS,  # how far the chances rise above the usual, summed
    EVEN_BETS,  # the cells at about one half or better
    SIGHT_SIZE,
) = range(20)

_LOOKED_AT = 4
_TIE_WIDTH = 0.03
_ZERO_PENALTY = 3.0


class Scratch(NamedTuple):
    """The first two have a place for each of the workspace's cells."""

    chances: Floats
    sums: Floats
    spread: Floats
    ranks: Floats
    ranked: NDArray[np.int64]


def new_scratch(height: int, width: int) -> Scratch:
    cells = (height + 2) * (width + 2)
    ranking = (2, _LOOKED_AT)
    return Scratch(
        np.zeros(cells),
        np.zeros(cells),
        np.zeros(9),
        np.zeros(ranking),
        np.zeros(ranking, np.int64),
    )


@inner
def note_chances(work: Work, chances: Floats) -> None:
    """Copy out the result of a count, and add its proofs to the position."""
    for row in range(work.height):
        for cell in range(cell_at(work, row, 0), cell_at(work, row, work.width)):
            unknown = work.state[cell] == UNKNOWN
            chances[cell] = chance_of(work, cell) if unknown else work.state[cell] == MINE
    take_as_known(work, chances)


@inner
def describe(work: Work, scratch: Scratch, hidden: int, sight: Floats) -> None:
    """Fill `sight`, which starts as zeros, after `note_chances`. `hidden` mines are not taken."""
    sight[SURE] = hidden - work.mines_left
    sight[UNPROVED] = work.mines_left
    sight[BOMB_YIELD] = _best_bomb(work, scratch.chances, scratch.sums)
    _survey(work, scratch, sight)
    _glance_at_the_best(work, scratch, sight)


@inner
def _survey(work: Work, scratch: Scratch, sight: Floats) -> None:
    """Count the kinds of cell, and rank the cells in two ways: likeliest, and likeliest quiet."""
    chances, ranks, ranked = scratch.chances, scratch.ranks, scratch.ranked
    for place in range(_LOOKED_AT):
        ranks[0, place] = ranks[1, place] = -_ZERO_PENALTY - 1
        ranked[0, place] = ranked[1, place] = 0
    usual = work.mines_left / max(work.unknown, 1)
    sight[UNKNOWN_CELLS] = work.unknown
    for cell in range((work.height + 2) * work.stride):
        state, chance = work.state[cell], chances[cell]
        if state > SAFE:
            continue
        zero = _zero_chance(work, chances, cell)
        sight[ZEROS] += zero
        if state == SAFE:
            sight[SAFE_CELLS] += 1
            sight[PASSES] += work.free[cell] == 0 and zero == 0
        else:
            sight[FRONTIER_CELLS] += work.clues[cell] != 0
            sight[QUIET_CELLS] += zero < 0.01
            sight[RICHNESS] += max(chance - usual, 0.0)
            sight[EVEN_BETS] += chance > 0.45
            _rank(ranks, ranked, 0, cell, chance)
        _rank(ranks, ranked, 1, cell, chance - _ZERO_PENALTY * zero)


@inner
def _zero_chance(work: Work, chances: Floats, cell: int) -> float:
    if work.need[cell]:
        return 0.0
    zero: float = 1 - chances[cell]
    for index in range(8):
        zero *= 1 - chances[cell + work.around[index]]
    return zero


@inner
def _rank(ranks: Floats, ranked: NDArray[np.int64], way: int, cell: int, merit: float) -> None:
    place = _LOOKED_AT
    while place and merit > ranks[way, place - 1]:
        place -= 1
        if place + 1 < _LOOKED_AT:
            ranks[way, place + 1], ranked[way, place + 1] = ranks[way, place], ranked[way, place]
        ranks[way, place], ranked[way, place] = merit, cell


@inner
def _glance_at_the_best(work: Work, scratch: Scratch, sight: Floats) -> None:
    chances, ranked = scratch.chances, scratch.ranked
    top = sight[TOP_CHANCE] = chances[ranked[0, 0]]
    sight[FOURTH_CHANCE] = chances[ranked[0, _LOOKED_AT - 1]]
    best = second = -1.0
    likeliest = 1e-12
    for way in range(2):
        for place in range(_LOOKED_AT):
            cell = ranked[way, place]
            if not cell:
                break
            by_hit, by_miss, _ = glance(work, chances, cell, scratch.spread)
            worth = gain(chances[cell], by_hit, by_miss)
            if worth != best:
                best, second = max(best, worth), max(second, min(best, worth))
            if way:
                sight[QUIET_GAIN] += worth / _LOOKED_AT
            else:
                weight = max(1 - (top - chances[cell]) / _TIE_WIDTH, 0.0)
                likeliest += weight
                sight[LIKELIEST_BY_HIT] += weight * by_hit
                sight[LIKELIEST_BY_MISS] += weight * by_miss
                sight[LIKELIEST_GAIN] += weight * worth
    sight[BEST_GAIN], sight[SECOND_GAIN] = best, second
    for index in range(LIKELIEST_BY_HIT, LIKELIEST_GAIN + 1):
        sight[index] /= likeliest


@inner
def _best_bomb(work: Work, chances: Floats, sums: Floats) -> float:
    """`sums` becomes a table of the chances above and to the left of each cell."""
    stride = work.stride
    down, across = min(BOMB_SIDE, work.height), min(BOMB_SIDE, work.width)
    best = 0.0
    for row in range(work.height):
        along = 0.0
        for column in range(work.width):
            cell = cell_at(work, row, column)
            along += chances[cell] if work.state[cell] == UNKNOWN else 0.0
            sums[cell] = sums[cell - stride] + along
            if row + 1 >= down and column + 1 >= across:
                above = cell - down * stride
                area = sums[cell] - sums[cell - across] - sums[above] + sums[above - across]
                best = max(best, area)
    return best
