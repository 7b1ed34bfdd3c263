"""Weighing guesses by every digit that they may show, and the chance to win after each.

All candidates are weighed one move deep. While several stay close, they are weighed again, each
time following less likely lines further.
"""

import math

from minebot.solver.counting import (
    COUNTED,
    Work,
    chance_of,
    checkpoint,
    conclude,
    open_cell,
    rollback,
)
from minebot.solver.guessing.features import describe
from minebot.solver.guessing.mind import CLUE_ROWS, ENDING, FRONTIER_ROWS, MAX_DEPTH, Mind
from minebot.solver.guessing.network import appeal, choose_network, judge, set_scale
from minebot.solver.jit import inner

_SLACK = 0.08  # how much more than the least a candidate may cost
_FOLLOW_UPS, _FOLLOW_UP_SLACK = 3, 0.015
_FIRST_REACH, _REACH_GROWTH = 5.0, 4.0
_FIRST_MARGIN, _MARGIN_DECAY = 0.025, 0.7  # how far behind the best a candidate is still close
_ENDING_BREADTH = 2  # there the network errs most, and a line is cheap to follow
_NEGLIGIBLE = 0.003
_TIE = 1e-6


@inner
def look_ahead(work: Work, mind: Mind) -> None:
    """Give the likeliest candidates their merits, best first."""
    budget, started, log_layouts = mind.budget, work.effort, work.log_layouts
    mind.trail_start = work.trail_end
    mind.breadth = _ENDING_BREADTH if log_layouts < ENDING else 1
    choose_network(mind, log_layouts < ENDING)
    describe(work, mind, mind.trail_start)
    set_scale(mind)
    candidates = budget.candidates * mind.breadth
    count = list_moves(work, mind, 0, candidates, _SLACK * mind.breadth)
    reach, margin = 0.0, _FIRST_MARGIN * mind.breadth
    for stage in range(1 + budget.stages):
        bar, weighed = 0.0, 0
        while weighed < count and work.effort - started <= budget.lookahead_effort:
            move = mind.candidates[0, weighed]
            move.merit = merit_of(work, mind, move, log_layouts, 0, reach, bar)
            bar = max(bar, move.merit * (1 - (margin if stage < budget.stages else 0)))
            weighed += 1
        _sort_by_merit(mind, weighed)
        mind.weighed, count = max(mind.weighed, weighed), 1
        most = min(weighed, max(2, candidates // 3 - stage))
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
        return 0.0, list_moves(work, mind, level, _FOLLOW_UPS, _FOLLOW_UP_SLACK * mind.breadth)
    return judge(mind), 0


@inner
def list_moves(work: Work, mind: Mind, level: int, most: int, slack: float) -> int:
    """In a position just described: the most telling safe cell, or the guesses of least cost."""
    count = 0
    if mind.whole.one_safe:
        for row in range(1, mind.starts[FRONTIER_ROWS]):
            count = _enlist(work, mind, level, count, 1, row, -mind.rows[row].promise)
        return count
    judge(mind)
    for row in range(1, mind.starts[CLUE_ROWS]):
        count = _enlist(
            work, mind, level, count, most, row, mind.rows[row].cost - appeal(mind, row)
        )
    while mind.candidates[level, count - 1].cost > mind.candidates[level, 0].cost + slack:
        count -= 1
    return count


@inner
def _enlist(
    work: Work, mind: Mind, level: int, count: int, most: int, row: int, cost: float
) -> int:
    place = count
    while place and mind.candidates[level, place - 1].cost > cost + _TIE:
        mind.candidates[level, place] = mind.candidates[level, place - 1]
        place -= 1
    candidate = mind.candidates[level, place]
    candidate.cell, candidate.row, candidate.cost = mind.row_cells[row], row, cost
    candidate.risk = chance_of(work, candidate.cell)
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
