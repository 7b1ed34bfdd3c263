"""Dynamic programming over one part of the frontier: the forward-backward algorithm.

A weight is zero only where there is no layout: `rescale` lifts whatever might underflow to a floor.
So proofs never depend on rounding, and where the floor could distort a chance, that is noticed.
"""

import math

from minebot.solver.counting.workspace import (
    COUNTED,
    IMPOSSIBLE,
    MAX_BOXES,
    MAX_OPEN_CLUES,
    MAX_STATES,
    MAX_STEPS,
    OPEN,
    TOO_HARD,
    UNKNOWN,
    Work,
)
from minebot.solver.jit import inner

FLOOR = 1e-80
LEAST_PRECISE_TOTAL = 1e-60
ALMOST_ONE = 1 - 2.0**-53
_MOST_DRIFT = 55.0  # how far, as a logarithm, weights may grow or shrink before a rescale
_HASH = 0x2545F4914F6CDD1D


@inner
def build_part(work: Work, seed: int) -> int:
    """Add the part that holds a frontier cell to the live ones, and sweep forward over it."""
    if work.weight_count >= work.weight_limit:
        return TOO_HARD
    part = work.parts[work.part_count]
    part.first_box, part.first_member = work.box_count, work.member_count
    part.log_scale, part.has_chances = 0.0, False
    work.open_count = work.used_slots = work.layer = 0
    work.layer_size = 1
    state = work.states[0]
    state.key = state.fewest = state.most = 0
    state.weights = work.weight_count
    work.forward[work.weight_count] = 1.0
    work.weight_count += 1

    clue, drift = _clue_beside(work, seed), 0.0
    while clue:
        for index in range(8):
            cell = clue + work.around[index]
            if work.state[cell] != UNKNOWN or work.visited[cell] == work.visit:
                continue
            if work.member_count + 8 >= MAX_BOXES:
                return TOO_HARD
            box = _gather_box(work, clue, index)
            status = _add_steps(work, box, cell)
            if status != COUNTED:
                work.clash = clue
                return status
            if not _spread_weights(work, box):
                return TOO_HARD
            drift += box.cells * (abs(work.log_odds) + 0.7)
            box.rescaled = drift > _MOST_DRIFT or work.open_count == 0
            if box.rescaled:
                part.log_scale += math.log(rescale(work.forward, box.first_weight, box.end_weight))
                drift = 0.0
        clue = _next_clue(work)

    state = work.states[work.layer]
    part.fewest, part.span, part.weights = (
        state.fewest,
        state.most - state.fewest + 1,
        state.weights,
    )
    part.end_box, part.end_member = work.box_count, work.member_count
    part.checksum = checksum(work, part)
    work.live[work.end_live] = work.part_count
    work.end_live += 1
    work.part_count += 1
    return COUNTED


@inner
def checksum(work: Work, part: Work) -> int:
    """Grows whenever a cell of the part becomes known or gains a clue."""
    total = 0
    for member in range(part.first_member, part.end_member):
        cell = work.members[member]
        total += work.clues[cell] + work.state[cell]
    return total


@inner
def _clue_beside(work: Work, cell: int) -> int:
    clue = 0
    for index in range(8):
        if work.state[cell + work.around[index]] == OPEN:
            clue = cell + work.around[index]
            break
    return clue


@inner
def _next_clue(work: Work) -> int:
    """The half-filled clue to finish next, or 0: the one that starts the fewest others."""
    best, least = 0, 1 << 30
    for place in range(work.open_count):
        clue = work.open_clues[place]
        cost = work.left[clue] + (_clues_started_by(work, clue) if work.open_count > 3 else 0)
        if cost < least:
            best, least = clue, cost
    return best


@inner
def _clues_started_by(work: Work, clue: int) -> int:
    started = bits = 0
    for index in range(8):
        cell = clue + work.around[index]
        if work.state[cell] == UNKNOWN and work.visited[cell] != work.visit:
            for other_index in range(8):
                other = cell + work.around[other_index]
                is_new = work.state[other] == OPEN and work.visited[other] != work.visit
                if is_new and not bits & work.clue_bit[other]:
                    bits |= work.clue_bit[other]
                    started += 1
    return 4 * started


@inner
def _gather_box(work: Work, clue: int, first_index: int) -> Work:
    box = work.boxes[work.box_count]
    work.box_count += 1
    box.first_member = work.member_count
    clues = work.clues[clue + work.around[first_index]]
    for index in range(first_index, 8):
        cell = clue + work.around[index]
        if work.state[cell] == UNKNOWN and work.clues[cell] == clues:
            work.visited[cell] = work.visit
            work.members[work.member_count] = cell
            work.member_count += 1
    box.cells = work.member_count - box.first_member
    return box


@inner
def _enter_clues(work: Work, cell: int, cells: int) -> tuple[int, int, int]:
    """Charge a box to its clues.

    Gives their number (0 if too many are half-filled), what the new ones add to a key, and what
    one mine in the box takes from it.
    """
    touched = added = per_mine = finished = 0
    for index in range(8):
        clue = cell + work.around[index]
        if work.state[clue] != OPEN:
            continue
        if work.visited[clue] != work.visit:
            if work.open_count == MAX_OPEN_CLUES:
                return 0, 0, 0
            slot = 0
            while work.used_slots >> slot & 1:
                slot += 1
            work.used_slots |= 1 << slot
            work.visited[clue], work.slot[clue], work.left[clue] = work.visit, slot, work.free[clue]
            work.open_clues[work.open_count] = clue
            work.open_count += 1
            added += work.need[clue] << 3 * slot
        work.left[clue] -= cells
        if work.left[clue] == 0:
            finished |= 1 << work.slot[clue]
        work.box_shifts[touched], work.box_lefts[touched] = 3 * work.slot[clue], work.left[clue]
        per_mine += 1 << 3 * work.slot[clue]
        touched += 1
    if finished:
        work.used_slots ^= finished
        kept = 0
        for place in range(work.open_count):
            work.open_clues[kept] = work.open_clues[place]
            kept += work.left[work.open_clues[place]] > 0
        work.open_count = kept
    return touched, added, per_mine


@inner
def _add_steps(work: Work, box: Work, cell: int) -> int:
    """Find the states after a box, and the steps that lead to them."""
    touched, added, per_mine = _enter_clues(work, cell, box.cells)
    most_steps = work.layer_size * (box.cells + 1)
    if not touched or most_steps > MAX_STATES or work.step_count + most_steps > MAX_STEPS:
        return TOO_HARD
    table_size = 8
    while table_size < 2 * most_steps:
        table_size *= 2
    for place in range(table_size):
        work.table[place] = -1

    sources, targets = work.layer, MAX_STATES - work.layer
    end_target = targets
    box.first_step = step_count = work.step_count
    box.source_weights = work.states[sources].weights
    for source_index in range(sources, sources + work.layer_size):
        source = work.states[source_index]
        fewest, most = 0, box.cells
        for index in range(touched):
            need = (source.key + added) >> work.box_shifts[index] & 7
            fewest, most = max(fewest, need - work.box_lefts[index]), min(most, need)
        for mines in range(fewest, most + 1):
            key = source.key + added - mines * per_mine
            place = (key ^ key >> 31) * _HASH >> 40 & table_size - 1
            while work.table[place] >= 0 and work.states[work.table[place]].key != key:
                place = place + 1 & table_size - 1
            if work.table[place] < 0:
                work.table[place] = end_target
                target = work.states[end_target]
                target.key, target.fewest, target.most = key, MAX_BOXES, 0
                end_target += 1
            target = work.states[work.table[place]]
            target.fewest = min(target.fewest, source.fewest + mines)
            target.most = max(target.most, source.most + mines)
            step = work.steps[step_count]
            step.source, step.target, step.mines = source_index, work.table[place], mines
            step_count += 1
    box.end_step = work.step_count = step_count
    work.layer, work.layer_size = targets, end_target - targets
    return COUNTED if work.layer_size else IMPOSSIBLE


@inner
def _spread_weights(work: Work, box: Work) -> bool:
    """Carry the weights along a box's steps, which from here on point at weights, not states."""
    box.first_weight = end = work.weight_count
    for index in range(work.layer, work.layer + work.layer_size):
        state = work.states[index]
        state.weights = end
        end += state.most - state.fewest + 1
        if end > work.weight_limit:
            return False
    box.end_weight = work.weight_count = end
    for index in range(box.first_weight, end):
        work.forward[index] = 0.0
    for index in range(box.first_step, box.end_step):
        step = work.steps[index]
        source, target = work.states[step.source], work.states[step.target]
        start, goal = source.weights, target.weights + source.fewest + step.mines - target.fewest
        step.source, step.target, step.span = start, goal, source.most - source.fewest + 1
        ways = work.ways[box.cells, step.mines]
        for offset in range(step.span):
            work.forward[goal + offset] += ways * work.forward[start + offset]
    work.effort += 8 + 2 * (box.end_step - box.first_step) + (end - box.first_weight) // 2
    return True


@inner
def sweep_back(work: Work, part: Work) -> None:
    """Give each box its chance. `backward` holds the outside weight of each total of the part."""
    for box_index in range(part.end_box - 1, part.first_box - 1, -1):
        box = work.boxes[box_index]
        if box.rescaled:
            rescale(work.backward, box.first_weight, box.end_weight)
            check_precision(work, box.first_weight, box.end_weight)
        for index in range(box.source_weights, box.first_weight):
            work.backward[index] = 0.0
        mined = empty = mixed = 0.0
        for index in range(box.first_step, box.end_step):
            step = work.steps[index]
            ways, through = work.ways[box.cells, step.mines], 0.0
            for offset in range(step.span):
                onward = ways * work.backward[step.target + offset]
                work.backward[step.source + offset] += onward
                through += onward * work.forward[step.source + offset]
            mined += through * step.mines
            empty += through * (box.cells - step.mines)
            mixed += through * step.mines * (box.cells - step.mines)
        box.chance = share(mined, empty)
        box.swap_chance = mixed / ((mined + empty) * max(box.cells - 1, 1))
        work.effort += 1 + (box.end_step - box.first_step + box.end_weight - box.first_weight) // 3
    part.has_chances = True


@inner
def share(mined: float, empty: float) -> float:
    """A chance that is 0 or 1 only if one of the two weights is zero."""
    if empty == 0 or mined == 0:
        return 0.0 if mined == 0 else 1.0
    return min(max(mined / (mined + empty), FLOOR), ALMOST_ONE)


@inner
def rescale(weights: Work, start: int, end: int) -> float:
    """Divide by the largest weight, which is returned."""
    largest = 0.0
    for index in range(start, end):
        largest = max(largest, weights[index])
    factor = 1 / largest
    for index in range(start, end):
        if weights[index] > 0:
            weights[index] = max(weights[index] * factor, FLOOR)
    return largest


@inner
def check_precision(work: Work, start: int, end: int) -> float:
    """The total over freshly rescaled weights. If it is near the floor, the floor has a say."""
    total = 0.0
    for index in range(start, end):
        total += work.forward[index] * work.backward[index]
    if total < LEAST_PRECISE_TOTAL:
        work.precise = False
    return total
