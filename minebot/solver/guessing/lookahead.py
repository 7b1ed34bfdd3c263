"""Weighing guesses by every digit that they may show, and the chance to win after each.

All candidates are weighed one move deep. While several stay close, they are weighed again, each
time following less likely lines further.
"""

import math

from minebot.solver.counting import (
    COUNTED,
    UNKNOWN,
    Work,
    cell_at,
    checkpoint,
    conclude,
    open_cell,
    rollback,
)
from minebot.solver.guessing.features import cost_of, describe, describe_cell
from minebot.solver.guessing.mind import MAX_DEPTH, Mind
from minebot.solver.guessing.value import judge, set_scale
from minebot.solver.jit import inner

_SLACK = 0.11  # how much more than the least a candidate may cost
_FOLLOW_UPS, _FOLLOW_UP_SLACK = 3, 0.08
_FIRST_REACH, _REACH_GROWTH = 5.0, 4.0
_FIRST_MARGIN, _MARGIN_DECAY = 0.025, 0.7  # how far behind the best a candidate is still close
_NEGLIGIBLE = 0.003
_TIE = 1e-6


@inner
def look_ahead(work: Work, mind: Mind) -> None:
    """Give the likeliest candidates their merits, best first."""
    budget, started, log_layouts = mind.budget, work.effort, work.log_layouts
    mind.trail_start = work.trail_end
    describe(work, mind, mind.trail_start)
    set_scale(mind)
    count = list_moves(work, mind, 0, budget.candidates, _SLACK)
    reach, margin = 0.0, _FIRST_MARGIN
    for stage in range(1 + budget.stages):
        bar, weighed = 0.0, 0
        while weighed < count and work.effort - started <= budget.lookahead_effort:
            move = mind.candidates[0, weighed]
            move.merit = merit_of(work, mind, move, log_layouts, 0, reach, bar)
            bar = max(bar, move.merit * (1 - (margin if stage < budget.stages else 0)))
            weighed += 1
        _sort_by_merit(mind, weighed)
        mind.weighed, count = max(mind.weighed, weighed), 1
        most = min(weighed, max(2, budget.candidates // 3 - stage))
        while count < most and mind.candidates[0, count].merit > bar:
            count += 1
        if count == 1 or work.effort - started > budget.lookahead_effort // 4:
            break
        reach, margin = max(reach * _REACH_GROWTH, _FIRST_REACH), margin * _MARGIN_DECAY


@inner
def merit_of(
    work: Work, mind: Mind, move: Mind, log_layouts: float, level: int, reach: float, bar: float
) -> float:
    """The chance to win by a move, or only a hopeful figure if it is clearly below the `bar`.

    A line is followed for as long as its chance times `reach` exceeds 1.
    """
    cell, safety = move.cell, 1 - move.risk
    merit = seen = 0.0
    for digit in range(-work.need[cell], work.free[cell] - work.need[cell] + 1):
        mark = checkpoint(work)
        open_cell(work, cell, digit)
        if conclude(work) == COUNTED:
            log_after = work.log_layouts
            chance = math.exp(log_after - log_layouts)
            onward, deeper = reach * chance, level + 1
            value, count = _appraise(work, mind, deeper, onward)
            best = mind.candidates[deeper, 0]
            for rank in range(count if count > 1 else 0):
                follow_up = mind.candidates[deeper, rank]
                shallow = merit_of(work, mind, follow_up, log_after, deeper, 0.0, value)
                if shallow > value:
                    best, value = follow_up, shallow
            if count == 1 or (count and onward > 2):
                value = merit_of(work, mind, best, log_after, deeper, onward, 0.0)
            merit, seen = merit + chance * value, seen + chance
        rollback(work, mark)
        rest = safety - seen
        if rest < _NEGLIGIBLE * safety:
            return float(merit * safety / seen)
        hope = merit + rest * min(1.0, 1.1 * bar / safety)  # higher digits are seldom better
        if hope < bar:
            return float(hope)
    return merit


@inner
def _appraise(work: Work, mind: Mind, level: int, reach: float) -> tuple[float, int]:
    """Either the position's value and 0, or 0 and the number of moves listed to follow from it."""
    if not work.unknown:
        return 1.0, 0
    describe(work, mind, mind.trail_start)
    # A safe cell is cheap to follow, but tells little if progress is all but sure.
    interest = 8 * (mind.whole.none_proves + 0.05) if mind.whole.one_safe else 1.0
    if reach * interest > 1 and level + 1 < MAX_DEPTH:
        return 0.0, list_moves(work, mind, level, _FOLLOW_UPS, _FOLLOW_UP_SLACK)
    return judge(mind), 0


@inner
def list_moves(work: Work, mind: Mind, level: int, most: int, slack: float) -> int:
    """In a position just described: the most telling safe cell, or the guesses of least cost."""
    count = 0
    for index in range(mind.row_count):
        row, cell = mind.rows[index], mind.row_cells[index]
        if row.is_safe:
            count = _enlist(mind, level, count, 1, cell, -row.promise, 0.0)
        elif mind.whole.one_safe:
            break
        else:
            count = _enlist(mind, level, count, most, cell, cost_of(row), work.chance[cell])
    if not mind.whole.one_safe and work.inland:
        least = mind.candidates[level, 0].cost if count else 1.0
        if work.inland_chance < least + slack:
            count = _enlist_inland(work, mind, level, count, most)
    while mind.candidates[level, count - 1].cost > mind.candidates[level, 0].cost + slack:
        count -= 1
    return count


@inner
def _enlist_inland(work: Work, mind: Mind, level: int, count: int, most: int) -> int:
    kinds_seen = 0
    for cell in range(cell_at(work, work.height, 0)):
        if work.state[cell] != UNKNOWN or work.clues[cell]:
            continue
        if not _is_beside_frontier(work, cell):
            # Far from all clues, cells differ only in their number of neighbours: fewer is better.
            kind = 1 << work.free[cell]
            if kinds_seen & (kind | kind - 1 >> 1 & ~7):
                continue
            kinds_seen |= kind
        cost = cost_of(describe_cell(work, mind, cell, work.inland_chance))
        count = _enlist(mind, level, count, most, cell, cost, work.inland_chance)
    work.effort += work.inland
    return count


@inner
def _is_beside_frontier(work: Work, cell: int) -> bool:
    beside = False
    for index in range(8):
        other = cell + work.around[index]
        beside |= (work.state[other] == UNKNOWN) & (work.clues[other] != 0)
    return beside


@inner
def _enlist(
    mind: Mind, level: int, count: int, most: int, cell: int, cost: float, risk: float
) -> int:
    place = count
    while place and mind.candidates[level, place - 1].cost > cost + _TIE:
        mind.candidates[level, place] = mind.candidates[level, place - 1]
        place -= 1
    candidate = mind.candidates[level, place]
    candidate.cell, candidate.cost, candidate.risk = cell, cost, risk
    return min(count + 1, most)


@inner
def _sort_by_merit(mind: Mind, count: int) -> None:
    held = mind.candidates[1, 0]
    for rank in range(1, count):
        mind.candidates[1, 0] = mind.candidates[0, rank]
        place = rank
        while place and mind.candidates[0, place - 1].merit * (1 + _TIE) < held.merit:
            mind.candidates[0, place] = mind.candidates[0, place - 1]
            place -= 1
        mind.candidates[0, place] = held
