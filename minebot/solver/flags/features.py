"""What a counted position offers the player to move: the features that the value network reads.

Some rest on `quick_estimate`, which judges a move by the single-clue rules alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.core.flags_rules import BOMB_SIDE
from minebot.solver import Floats
from minebot.solver.counting.totals import chance_of
from minebot.solver.counting.workspace import (
    MINE,
    OPEN,
    SAFE,
    UNKNOWN,
    Work,
    cell_at,
    checkpoint,
    open_cell,
    propagate,
    rollback,
    set_cell,
)
from minebot.solver.jit import inner

(
    SURE,  # mines that are proved and not yet taken
    UNPROVED,  # the other mines
    BOMB_YIELD,  # the unproved mines that the best bomb can expect
    BEST_GAIN,  # of the cells estimated; see `gain`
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
    FEATURE_COUNT,
) = range(20)

_ESTIMATED = 4
_TIE_WIDTH = 0.03
_ZERO_PENALTY = 3.0

_RARE = 0.01
_FLOOD_PER_UNKNOWN, _FLOOD_PER_COVERED = 0.67, 0.13
"""The mines that a flood goes on to prove, for each such neighbour of its first zero."""


class Scratch(NamedTuple):
    """The first two have a place for each of the workspace's cells."""

    chances: Floats
    sums: Floats
    distribution: Floats
    ranks: Floats
    ranked: NDArray[np.int64]


def new_scratch(height: int, width: int) -> Scratch:
    cells = (height + 2) * (width + 2)
    ranking = (2, _ESTIMATED)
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
def extract_features(work: Work, scratch: Scratch, hidden: int, features: Floats) -> None:
    """Fill `features`, at first all zeros, after `note_chances`. `hidden` mines are not taken."""
    features[SURE] = hidden - work.mines_left
    features[UNPROVED] = work.mines_left
    features[BOMB_YIELD] = _best_bomb(work, scratch.chances, scratch.sums)
    _survey(work, scratch, features)
    _estimate_the_best(work, scratch, features)


@inner
def _survey(work: Work, scratch: Scratch, features: Floats) -> None:
    """Count the kinds of cell, and rank the cells in two ways: likeliest, and likeliest quiet."""
    chances, ranks, ranked = scratch.chances, scratch.ranks, scratch.ranked
    for place in range(_ESTIMATED):
        ranks[0, place] = ranks[1, place] = -_ZERO_PENALTY - 1
        ranked[0, place] = ranked[1, place] = 0
    usual = work.mines_left / max(work.unknown, 1)
    features[UNKNOWN_CELLS] = work.unknown
    for cell in range((work.height + 2) * work.stride):
        state, chance = work.state[cell], chances[cell]
        if state > SAFE:
            continue
        zero = _zero_chance(work, chances, cell)
        features[ZEROS] += zero
        if state == SAFE:
            features[SAFE_CELLS] += 1
            features[PASSES] += work.free[cell] == 0 and zero == 0
        else:
            features[FRONTIER_CELLS] += work.clues[cell] != 0
            features[QUIET_CELLS] += zero < 0.01
            features[RICHNESS] += max(chance - usual, 0.0)
            features[EVEN_BETS] += chance > 0.45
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
def _rank(ranks: Floats, ranked: NDArray[np.int64], way: int, cell: int, score: float) -> None:
    place = _ESTIMATED
    while place and score > ranks[way, place - 1]:
        place -= 1
        if place + 1 < _ESTIMATED:
            ranks[way, place + 1], ranked[way, place + 1] = ranks[way, place], ranked[way, place]
        ranks[way, place], ranked[way, place] = score, cell


@inner
def _estimate_the_best(work: Work, scratch: Scratch, features: Floats) -> None:
    chances, ranked = scratch.chances, scratch.ranked
    top = features[TOP_CHANCE] = chances[ranked[0, 0]]
    features[FOURTH_CHANCE] = chances[ranked[0, _ESTIMATED - 1]]
    best = second = -1.0
    likeliest = 1e-12
    for way in range(2):
        for place in range(_ESTIMATED):
            cell = ranked[way, place]
            if not cell:
                break
            by_hit, by_miss, _ = quick_estimate(work, chances, cell, scratch.distribution)
            worth = gain(chances[cell], by_hit, by_miss)
            if worth != best:
                best, second = max(best, worth), max(second, min(best, worth))
            if way:
                features[QUIET_GAIN] += worth / _ESTIMATED
            else:
                weight = max(1 - (top - chances[cell]) / _TIE_WIDTH, 0.0)
                likeliest += weight
                features[LIKELIEST_BY_HIT] += weight * by_hit
                features[LIKELIEST_BY_MISS] += weight * by_miss
                features[LIKELIEST_GAIN] += weight * worth
    features[BEST_GAIN], features[SECOND_GAIN] = best, second
    for index in range(LIKELIEST_BY_HIT, LIKELIEST_GAIN + 1):
        features[index] /= likeliest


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


@inner
def take_as_known(work: Work, chances: Floats) -> None:
    """Tell the single-clue rules of every cell that the chances prove."""
    for cell in range((work.height + 2) * work.stride):
        if work.state[cell] == UNKNOWN and (chances[cell] == 0 or chances[cell] == 1):
            set_cell(work, cell, MINE if chances[cell] == 1 else SAFE)
    propagate(work)


@inner
def quick_estimate(
    work: Work, chances: Floats, cell: int, distribution: Floats
) -> tuple[float, float, float]:
    """The mines proved by a hit, those proved by a miss, and the chance that a miss then offers.

    That last is the chance of a mine beside the new digit. `distribution` is scratch space.
    """
    left, mark = work.mines_left, checkpoint(work)
    by_hit = 0
    if work.state[cell] == UNKNOWN:
        set_cell(work, cell, MINE)
        propagate(work)
        by_hit = left - work.mines_left - 1
        rollback(work, mark)
        set_cell(work, cell, SAFE)
        propagate(work)
    by_miss, offered = _weigh_digits(work, chances, cell, distribution)
    by_miss += left - work.mines_left
    rollback(work, mark)
    return float(by_hit), by_miss, offered


@inner
def gain(chance: float, by_hit: float, by_miss: float) -> float:
    """The mines that a move wins, less those that it hands over."""
    return chance * (1 + by_hit) - (1 - chance) * by_miss


@inner
def _weigh_digits(
    work: Work, chances: Floats, cell: int, distribution: Floats
) -> tuple[float, float]:
    known, free = -work.need[cell], work.free[cell]
    _mine_distribution(work, chances, cell, distribution)
    left, mark = work.mines_left, checkpoint(work)
    weight, proved, offered = 1e-12, 0.0, 0.0
    for mines in range(free + 1):
        if distribution[mines] > _RARE:
            open_cell(work, cell, known + mines)
            if propagate(work):
                flood = _flood_size(work, cell, free) if known + mines == 0 else 0.0
                weight += distribution[mines]
                proved += distribution[mines] * (left - work.mines_left + flood)
                offered += distribution[mines] * mines / free if mines < free else 0.0
            rollback(work, mark)
    return proved / weight, offered / weight


@inner
def _flood_size(work: Work, cell: int, free: int) -> float:
    covered = 0
    for index in range(8):
        covered += work.state[cell + work.around[index]] < OPEN
    return _FLOOD_PER_UNKNOWN * free + _FLOOD_PER_COVERED * covered


@inner
def _mine_distribution(work: Work, chances: Floats, cell: int, distribution: Floats) -> None:
    """How likely each number of mines is among the unknown neighbours, were they independent."""
    distribution[0], seen = 1.0, 0
    for index in range(8):
        neighbour = cell + work.around[index]
        if work.state[neighbour] == UNKNOWN:
            chance = chances[neighbour]
            seen += 1
            distribution[seen] = 0.0
            for mines in range(seen, 0, -1):
                distribution[mines] = (
                    distribution[mines] * (1 - chance) + distribution[mines - 1] * chance
                )
            distribution[0] *= 1 - chance
