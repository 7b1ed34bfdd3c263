"""Expectimax over every digit that a guess may show, with the network's value at the leaves.

It deepens iteratively. All candidates are weighed one move deep, and while several stay close, they
are weighed again, each time following less likely lines further.
"""

import math

from minebot.solver.counting.totals import chance_of, deduce
from minebot.solver.counting.workspace import COUNTED, Work, checkpoint, open_cell, rollback
from minebot.solver.guessing.features import extract_features
from minebot.solver.guessing.network import choose_network, evaluate, note_excess, policy
from minebot.solver.guessing.search_state import (
    CLUE_NODES,
    ENDING,
    FRONTIER_NODES,
    MAX_DEPTH,
    Search,
)
from minebot.solver.jit import inner

_SLACK = 0.08  # how much more than the least a candidate may cost
_FOLLOW_UPS, _FOLLOW_UP_SLACK = 3, 0.015
_FIRST_REACH, _REACH_GROWTH = 5.0, 4.0
_FIRST_MARGIN, _MARGIN_DECAY = 0.025, 0.7  # how far behind the best a candidate is still close
_ENDING_BREADTH = 2  # there the network errs most, and a line is cheap to follow
_NEGLIGIBLE = 0.003
_TIE = 1e-6


@inner
def look_ahead(work: Work, search: Search) -> None:
    """Give the likeliest candidates their scores, best first."""
    budget, started, log_layouts = search.budget, work.effort, work.log_layouts
    search.trail_start = work.trail_end
    search.breadth = _ENDING_BREADTH if log_layouts < ENDING else 1
    choose_network(search, log_layouts < ENDING)
    extract_features(work, search, search.trail_start)
    note_excess(search)
    candidates = budget.candidates * search.breadth
    count = list_moves(work, search, 0, candidates, _SLACK * search.breadth)
    reach, margin = 0.0, _FIRST_MARGIN * search.breadth
    for stage in range(1 + budget.stages):
        bar, weighed = 0.0, 0
        while weighed < count and work.effort - started <= budget.lookahead_effort:
            move = search.candidates[0, weighed]
            move.score = score_of(work, search, move, log_layouts, 0, reach, bar)
            bar = max(bar, move.score * (1 - (margin if stage < budget.stages else 0)))
            weighed += 1
        _sort_by_score(search, weighed)
        search.weighed, count = max(search.weighed, weighed), 1
        most = min(weighed, max(2, candidates // 3 - stage))
        while count < most and search.candidates[0, count].score > bar:
            count += 1
        if count == 1 or work.effort - started > budget.lookahead_effort // 4:
            break
        reach, margin = max(reach * _REACH_GROWTH, _FIRST_REACH), margin * _MARGIN_DECAY


@inner
def score_of(
    work: Work,
    search: Search,
    move: Search,
    log_layouts: float,
    level: int,
    reach: float,
    bar: float,
) -> float:
    """The chance to win by a move, or only a hopeful figure if it is clearly below the `bar`.

    A line is followed for as long as its chance multiply `reach` exceeds 1.
    """
    cell, safety = move.cell, 1 - move.risk
    score = seen = 0.0
    for digit in range(-work.need[cell], work.free[cell] - work.need[cell] + 1):
        mark = checkpoint(work)
        open_cell(work, cell, digit)
        if deduce(work) == COUNTED:
            log_after = work.log_layouts
            chance = math.exp(log_after - log_layouts)
            onward, deeper = reach * chance, level + 1
            value, count = _evaluate_or_expand(work, search, deeper, onward)
            best = search.candidates[deeper, 0]
            for rank in range(count if count > 1 else 0):
                follow_up = search.candidates[deeper, rank]
                shallow = score_of(work, search, follow_up, log_after, deeper, 0.0, value)
                if shallow > value:
                    best, value = follow_up, shallow
            if count == 1 or (count and onward > 2):
                value = score_of(work, search, best, log_after, deeper, onward, 0.0)
            score, seen = score + chance * value, seen + chance
        rollback(work, mark)
        rest = safety - seen
        if rest < _NEGLIGIBLE * safety:
            return float(score * safety / seen)
        hope = score + rest * min(1.0, 1.1 * bar / safety)  # higher digits are seldom better
        if hope < bar:
            return float(hope)
    return score


@inner
def _evaluate_or_expand(work: Work, search: Search, level: int, reach: float) -> tuple[float, int]:
    """Either the position's value and 0, or 0 and the number of moves listed to follow from it."""
    if not work.unknown:
        return 1.0, 0
    extract_features(work, search, search.trail_start)
    # A safe cell is cheap to follow, but tells little if progress is all but sure.
    interest = 8 * (search.graph.none_proves + 0.05) if search.graph.one_safe else 1.0
    if reach * interest > 1 and level + 1 < MAX_DEPTH:
        return 0.0, list_moves(work, search, level, _FOLLOW_UPS, _FOLLOW_UP_SLACK * search.breadth)
    return evaluate(search), 0


@inner
def list_moves(work: Work, search: Search, level: int, most: int, slack: float) -> int:
    """After `extract_features`: the most telling safe cell, or the guesses of least cost."""
    count = 0
    if search.graph.one_safe:
        for node in range(1, search.starts[FRONTIER_NODES]):
            count = _insert_candidate(
                work, search, level, count, 1, node, -search.nodes[node].promise
            )
        return count
    evaluate(search)
    for node in range(1, search.starts[CLUE_NODES]):
        count = _insert_candidate(
            work, search, level, count, most, node, search.nodes[node].cost - policy(search, node)
        )
    while search.candidates[level, count - 1].cost > search.candidates[level, 0].cost + slack:
        count -= 1
    return count


@inner
def _insert_candidate(
    work: Work, search: Search, level: int, count: int, most: int, node: int, cost: float
) -> int:
    place = count
    while place and search.candidates[level, place - 1].cost > cost + _TIE:
        search.candidates[level, place] = search.candidates[level, place - 1]
        place -= 1
    candidate = search.candidates[level, place]
    candidate.cell, candidate.node, candidate.cost = search.node_cells[node], node, cost
    candidate.risk = chance_of(work, candidate.cell)
    return min(count + 1, most)


@inner
def _sort_by_score(search: Search, count: int) -> None:
    held = search.candidates[1, 0]
    for rank in range(1, count):
        search.candidates[1, 0] = search.candidates[0, rank]
        place = rank
        while place and search.candidates[0, place - 1].score * (1 + _TIE) < held.score:
            search.candidates[0, place] = search.candidates[0, place - 1]
            place -= 1
        search.candidates[0, place] = held
