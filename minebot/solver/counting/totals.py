"""The whole count: the parts, convolved and joined with the interior through the mine total.

A finished count also gives uniform random layouts, by backward sampling.
"""

import math

import numpy as np
from numpy.typing import NDArray

from minebot.solver import Floats
from minebot.solver.counting.sweep import (
    FLOOR,
    build_part,
    check_precision,
    checksum,
    rescale,
    share,
    sweep_back,
)
from minebot.solver.counting.workspace import (
    COUNTED,
    IMPOSSIBLE,
    MAX_BOXES,
    MAX_CELLS,
    MINE,
    SAFE,
    TOO_HARD,
    UNKNOWN,
    Work,
    cell_at,
    propagate,
    set_cell,
)
from minebot.solver.jit import inner


@inner
def count(work: Work) -> int:
    """Work out `log_layouts` and every cell's chance."""
    status = weigh(work)
    if status == COUNTED:
        find_chances(work)
    return status


@inner
def weigh(work: Work) -> int:
    """Work out `log_layouts` alone, which is also all that `draw_layout` needs."""
    if not propagate(work):
        return IMPOSSIBLE
    work.precise = True
    work.effort += 20
    if work.counted < work.trail_end:
        status = _renew_parts(work)
        if status != COUNTED:
            return status
    if not _join_parts(work):
        return TOO_HARD
    if work.has_total and not _weigh_interior(work):
        work.clash = 0
        return IMPOSSIBLE
    return COUNTED


@inner
def chance_of(work: Work, cell: int) -> float:
    if work.state[cell] != UNKNOWN:
        return 1.0 if work.state[cell] == MINE else 0.0
    chance: float = work.chance[cell] if work.clues[cell] else work.interior_chance
    return chance


@inner
def write_chances(work: Work, chances: Floats) -> None:
    """Fill an array of the board's shape: 0 on open cells, 1 on shown mines."""
    for row in range(work.height):
        for column in range(work.width):
            chances[row, column] = chance_of(work, cell_at(work, row, column))


@inner
def adopt_proofs(work: Work) -> bool:
    """Checkpoint what the last count proved as SAFE or MINE. True if there was anything."""
    trail_end = work.trail_end
    for place in range(work.first_live, work.end_live):
        part = work.parts[work.live[place]]
        for member in range(part.first_member, part.end_member):
            cell = work.members[member]
            if work.chance[cell] == 0 or work.chance[cell] == 1:
                set_cell(work, cell, MINE if work.chance[cell] else SAFE)
    if work.interior and (work.interior_chance == 0 or work.interior_chance == 1):
        for cell in range(cell_at(work, work.height, 0)):
            if work.state[cell] == UNKNOWN and not work.clues[cell]:
                set_cell(work, cell, MINE if work.interior_chance else SAFE)
    return bool(work.trail_end > trail_end)


@inner
def deduce(work: Work) -> int:
    """Count, with every proved cell marked as such: each UNKNOWN cell is then truly in doubt."""
    while True:
        status = count(work)
        if status != COUNTED or not adopt_proofs(work):
            return status


@inner
def _renew_parts(work: Work) -> int:
    """Keep the parts that nothing has touched since the last count, and build the others."""
    first, end = work.first_live, work.end_live
    if end + MAX_CELLS > MAX_BOXES:
        return TOO_HARD
    work.first_live = end
    work.visit += 1
    for place in range(first, end):
        part = work.parts[work.live[place]]
        work.effort += 1 + (part.end_member - part.first_member) // 4
        if checksum(work, part) == part.checksum:
            work.live[work.end_live] = work.live[place]
            work.end_live += 1
            continue
        for member in range(part.first_member, part.end_member):
            cell = work.members[member]
            if work.state[cell] == UNKNOWN and work.visited[cell] != work.visit:
                status = build_part(work, cell)
                if status != COUNTED:
                    return status
    for position in range(work.counted, work.trail_end):
        clue = -work.trail[position]
        if clue > 0 and work.free[clue] and work.visited[clue] != work.visit:
            index = 0
            while work.state[clue + work.around[index]] != UNKNOWN:
                index += 1
            status = build_part(work, clue + work.around[index])
            if status != COUNTED:
                return status
    work.counted = work.trail_end
    return COUNTED


@inner
def _join_parts(work: Work) -> bool:
    """Convolve the parts' weights, keeping each partial product for the way back."""
    start, span, fewest = work.weight_count, 1, 0
    if start >= work.weight_limit:
        return False
    work.forward[start] = 1.0
    work.interior, work.log_layouts = work.unknown, 0.0
    for place in range(work.first_live, work.end_live):
        part = work.parts[work.live[place]]
        part.before, part.before_span = start, span
        fewest += part.fewest
        work.interior -= part.end_member - part.first_member
        work.log_layouts += part.log_scale
        if part.span == 1 or not work.has_total:
            continue
        goal, end = start + span, start + 2 * span + part.span - 1
        if end > work.weight_limit:
            return False
        for index in range(goal, end):
            work.forward[index] = 0.0
        for mines in range(part.span):
            weight = work.forward[part.weights + mines]
            for offset in range(span):
                work.forward[goal + mines + offset] += weight * work.forward[start + offset]
        work.log_layouts += math.log(rescale(work.forward, goal, end))
        work.effort += 2 + span * part.span // 4
        start, span = goal, end - goal
    work.joint, work.joint_span, work.joint_fewest = start, span, fewest
    return True


@inner
def _weigh_interior(work: Work) -> bool:
    """Weight each frontier total by the ways to put the other mines interior."""
    start, end = work.joint, work.joint + work.joint_span
    spare = work.mines_left - work.joint_fewest
    largest, likeliest = -math.inf, 0
    for offset in range(work.joint_span):
        log_ways = -math.inf
        if 0 <= spare - offset <= work.interior and work.forward[start + offset] > 0:
            log_ways = -work.log_factorial[spare - offset] - offset * work.log_odds
            log_ways -= work.log_factorial[work.interior - spare + offset]
        work.backward[start + offset] = log_ways
        largest = max(largest, log_ways)
        if work.forward[start + offset] > work.forward[start + likeliest]:
            likeliest = offset
    if largest == -math.inf:
        return False
    for index in range(start, end):
        log_ways = work.backward[index] - largest
        work.backward[index] = 0.0 if log_ways == -math.inf else max(math.exp(log_ways), FLOOR)
    work.surplus = likeliest + work.interior * work.odds / (1 + work.odds) - spare
    work.log_layouts += math.log(check_precision(work, start, end)) + largest
    work.log_layouts += work.log_factorial[work.interior] - work.joint_fewest * work.log_odds
    return True


@inner
def find_chances(work: Work) -> None:
    """The second half of `count`, straight after `weigh`."""
    work.interior_chance = _interior_chance(work)
    for place in range(work.end_live - 1, work.first_live - 1, -1):
        part = work.parts[work.live[place]]
        if part.span > 1 and work.has_total:
            _weigh_outside(work, part)
            sweep_back(work, part)
        elif not part.has_chances:
            for index in range(part.weights, part.weights + part.span):
                work.backward[index] = 1.0
            sweep_back(work, part)
        for box_index in range(part.first_box, part.end_box):
            box = work.boxes[box_index]
            for member in range(box.first_member, box.first_member + box.cells):
                work.chance[work.members[member]] = box.chance


@inner
def _interior_chance(work: Work) -> float:
    if not work.has_total:
        return share(work.odds, 1.0)
    mined = empty = 0.0
    for offset in range(work.joint_span):
        weight = work.forward[work.joint + offset] * work.backward[work.joint + offset]
        mines = work.mines_left - work.joint_fewest - offset
        mined += weight * mines
        empty += weight * (work.interior - mines)
    return share(mined, empty)


@inner
def _weigh_outside(work: Work, part: Work) -> None:
    """Undo one convolution: what all the rest makes of each of this part's totals."""
    before, after = part.before, part.before + part.before_span
    for index in range(before, after):
        work.backward[index] = 0.0
    for mines in range(part.span):
        weight, outside = work.forward[part.weights + mines], 0.0
        for offset in range(part.before_span):
            onward = work.backward[after + mines + offset]
            outside += onward * work.forward[before + offset]
            work.backward[before + offset] += onward * weight
        work.backward[part.weights + mines] = outside
    rescale(work.backward, before, after)
    check_precision(work, before, after)


@inner
def random_fraction(work: Work) -> float:
    """SplitMix64, in [0, 1). Seed it by setting `work.random`."""
    work.random += np.uint64(0x9E3779B97F4A7C15)
    bits = work.random
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@inner
def random_below(work: Work, limit: int) -> int:
    return int(random_fraction(work) * limit)


@inner
def draw_layout(work: Work, mined: NDArray[np.int8]) -> None:
    """Set `mined[cell]` to 0 or 1 for every cell. Needs a total, and a fresh `weigh` or `count`."""
    extra = _draw_term(work, work.backward, work.joint, work.joint, 1, work.joint_span)
    interior, interior_mines = work.interior, work.mines_left - work.joint_fewest - extra
    for row in range(work.height):
        for cell in range(cell_at(work, row, 0), cell_at(work, row, work.width)):
            mined[cell] = work.state[cell] == MINE
            if work.state[cell] == UNKNOWN and not work.clues[cell]:
                mined[cell] = random_below(work, interior) < interior_mines
                interior_mines -= mined[cell]
                interior -= 1
    for place in range(work.end_live - 1, work.first_live - 1, -1):
        part = work.parts[work.live[place]]
        own = max(0, extra - part.before_span + 1)
        choices = min(part.span - 1, extra) - own + 1
        rest = part.before + extra - own
        own += _draw_term(work, work.forward, part.weights + own, rest, -1, choices)
        extra -= own
        _draw_part(work, part, part.weights + own, mined)


@inner
def _draw_term(work: Work, others: Work, start: int, other: int, stride: int, terms: int) -> int:
    """An i below `terms`, in proportion to forward[start + i] * others[other + stride * i]."""
    total, chosen = 0.0, 0
    for term in range(terms):
        weight = work.forward[start + term] * others[other + stride * term]
        total += weight
        if weight > 0 and (weight == total or random_fraction(work) * total < weight):
            chosen = term
    return chosen


@inner
def _draw_part(work: Work, part: Work, weight_index: int, mined: NDArray[np.int8]) -> None:
    for box_index in range(part.end_box - 1, part.first_box - 1, -1):
        box = work.boxes[box_index]
        total, mines, source = 0.0, 0, 0
        for index in range(box.first_step, box.end_step):
            step = work.steps[index]
            offset = weight_index - step.target
            if 0 <= offset < step.span:
                weight = work.forward[step.source + offset] * work.ways[box.cells, step.mines]
                total += weight
                if weight > 0 and (weight == total or random_fraction(work) * total < weight):
                    mines, source = step.mines, step.source + offset
        weight_index = source
        for member in range(box.cells):
            cell = work.members[box.first_member + member]
            mined[cell] = mines > 0 and random_below(work, box.cells - member) < mines
            mines -= mined[cell]
