"""A concluded position, described for the network: linked rows, and numbers for the whole.

There is a row for each safe cell that may tell something, each frontier cell, each inland cell that
is near them or otherwise special, and each unfinished clue.
"""

import math

from minebot.solver.counting import OPEN, SAFE, UNKNOWN, Work, cell_at
from minebot.solver.guessing.mind import (
    CLUE_ROWS,
    FRONTIER_ROWS,
    INLAND_ROWS,
    KINDS,
    SAFE_ROWS,
    Mind,
)
from minebot.solver.guessing.rows import NO_GUESS, add_cell, add_clue, add_part, doubt_of_total
from minebot.solver.jit import inner


@inner
def describe(work: Work, mind: Mind, trail_start: int) -> None:
    """Fill `mind.rows` and `mind.whole`. No safe cell lies on the trail before `trail_start`."""
    for place in range(work.first_live, work.end_live):
        part = work.parts[work.live[place]]
        for member in range(part.first_member, part.end_member):
            mind.part_of[work.members[member]] = place
    mind.starts[SAFE_ROWS] = mind.row_count = 1
    _add_safe_cells(work, mind, trail_start)
    mind.starts[FRONTIER_ROWS] = mind.row_count
    for place in range(work.first_live, work.end_live):
        add_part(work, mind, work.parts[work.live[place]])
    mind.starts[INLAND_ROWS] = mind.row_count
    if work.inland:
        _add_inland(work, mind)
    mind.starts[CLUE_ROWS] = mind.row_count
    _add_clues(work, mind)
    mind.starts[KINDS] = mind.row_count
    _link_rows(work, mind)
    _describe_totals(work, mind.whole)
    _describe_inland(work, mind.whole)
    _describe_prospects(mind)
    work.effort += 100 + 25 * mind.row_count + work.height * work.width // 8


@inner
def _add_safe_cells(work: Work, mind: Mind, trail_start: int) -> None:
    for position in range(trail_start, work.trail_end):
        cell = work.trail[position]
        if cell > 0 and work.state[cell] == SAFE and work.free[cell]:
            tells_nothing = not add_cell(work, mind, cell, 0.0).promise
            if tells_nothing:
                mind.row_of[cell], mind.row_count = 0, mind.row_count - 1


@inner
def _add_inland(work: Work, mind: Mind) -> None:
    """Those beside a row, beside a mine or in a corner. With no corner left, one far cell too."""
    for row in range(1, mind.starts[INLAND_ROWS]):
        for index in range(8):
            cell = mind.row_cells[row] + work.around[index]
            if (work.state[cell] == UNKNOWN) & (mind.row_of[cell] == 0):
                add_cell(work, mind, cell, work.inland_chance)
    far_cell, least_free = 0, 9
    for cell in range(cell_at(work, work.height, 0)):
        is_special = (work.need[cell] != 0) | (work.free[cell] <= 3)
        is_left = (work.state[cell] == UNKNOWN) & (mind.row_of[cell] == 0)
        if is_left & (is_special | (work.free[cell] < least_free)):
            if is_special:
                add_cell(work, mind, cell, work.inland_chance)
            if not work.need[cell]:
                far_cell, least_free = 0 if is_special else cell, work.free[cell]
    if far_cell:
        add_cell(work, mind, far_cell, work.inland_chance)


@inner
def _add_clues(work: Work, mind: Mind) -> None:
    for row in range(mind.starts[FRONTIER_ROWS], mind.starts[INLAND_ROWS]):
        for index in range(8):
            cell = mind.row_cells[row] + work.around[index]
            if (work.state[cell] == OPEN) & (mind.row_of[cell] == 0):
                add_clue(work, mind, cell)


@inner
def _link_rows(work: Work, mind: Mind) -> None:
    """Link neighbours of which at least one is in doubt, and leave `row_of` empty again."""
    for row in range(1, mind.row_count):
        cell = mind.row_cells[row]
        for index in range(8):
            other = cell + work.around[index]
            in_doubt = (work.state[cell] == UNKNOWN) | (work.state[other] == UNKNOWN)
            mind.links[row, index] = mind.row_of[other] * in_doubt
    for row in range(1, mind.row_count):
        mind.row_of[mind.row_cells[row]] = 0


@inner
def _describe_totals(work: Work, whole: Mind) -> None:
    density = work.inland_chance
    whole.density, whole.overall_density = 4 * density, 4 * work.mines_left / work.unknown
    whole.inland, whole.few_inland = work.inland / 200, min(work.inland, 8) / 8
    whole.log_inland = math.log(1 + work.inland) / 2
    whole.hazard = work.inland * min(density, 0.5) ** 3 / 2
    whole.steep_hazard = 8 * work.inland * min(density, 0.35) ** 5
    whole.log_mines = math.log(1 + work.mines_left) / 2
    whole.few_mines, whole.log_unknown = min(work.mines_left, 8) / 4, math.log(work.unknown) / 2
    whole.log_inland_mines = math.log(1 + work.inland * density) / 2
    whole.inland_clear = math.exp(-min(work.inland * density, 20.0))
    whole.inland_doubt = 2 * doubt_of_total(work, work.joint, work.joint_span)
    whole.log_parts = math.log(1 + work.end_live - work.first_live)
    whole.log_log_layouts = math.log(1 + max(work.log_layouts, 0.0)) / 2
    whole.few_layouts = min(work.log_layouts, 12.0) / 6


@inner
def _describe_inland(work: Work, whole: Mind) -> None:
    """Cells with few unknown neighbours are where openings are likely, and coin flips too."""
    nooks = corners = notches = edges = dents = 0
    for cell in range(cell_at(work, work.height, 0) if work.inland else 0):
        is_inland = (work.state[cell] == UNKNOWN) & (work.clues[cell] == 0)
        free = work.free[cell]
        nooks += is_inland & (free <= 2)
        corners += is_inland & (free == 3)
        notches += is_inland & (free == 4)
        edges += is_inland & (free == 5)
        dents += is_inland & (free > 5) & (free < 8)
    danger = 10 * min(work.inland_chance, 0.4) ** 2
    whole.nooks, whole.corners, whole.notches = nooks * danger, corners * danger, notches * danger
    whole.edges, whole.dents = edges * danger / 20, dents * danger / 5
    whole.any_corner, whole.any_edge = corners + nooks > 0, notches + edges > 0


@inner
def _describe_prospects(mind: Mind) -> None:
    whole, safe_cells = mind.whole, mind.starts[FRONTIER_ROWS] - 1
    none_clear, none_proves, promises = 1.0, 1.0, 0.0
    for index in range(1, mind.starts[FRONTIER_ROWS]):
        row = mind.rows[index]
        none_clear, none_proves = none_clear * (1 - row.clear), none_proves * (1 - row.promise)
        promises += row.promise
    flips, least_risk, best_cost = 0.0, NO_GUESS, NO_GUESS
    for index in range(mind.starts[FRONTIER_ROWS], mind.starts[CLUE_ROWS]):
        row = mind.rows[index]
        flips += row.flip
        least_risk, best_cost = min(least_risk, row.risk), min(best_cost, row.cost)
    whole.one_safe, whole.two_safe, whole.promises = safe_cells > 0, safe_cells > 1, promises / 4
    whole.none_clear, whole.none_proves, whole.flips = none_clear, none_proves, flips
    whole.least_risk, whole.best_cost = 4 * least_risk, 4 * best_cost
    whole.next_cost = 6 * best_cost * none_proves
