"""A concluded position, described by the numbers from which its chance to win is judged.

There is a row for each frontier cell and each safe cell that may tell something. Its numbers lie
between 0 and 1.
"""

import math

from minebot.solver.counting import BORDER, OPEN, SAFE, UNKNOWN, Work, cell_at
from minebot.solver.guessing.coin_flips import touches
from minebot.solver.guessing.mind import Mind
from minebot.solver.jit import inner

_ROUNDING = 1e-9
_NO_GUESS = 0.6
_BOXES_COMPARED = 12


@inner
def describe(work: Work, mind: Mind, trail_start: int) -> None:
    """Fill `mind.rows` and `mind.whole`. No safe cell lies on the trail before `trail_start`."""
    for place in range(work.first_live, work.end_live):
        part = work.parts[work.live[place]]
        for member in range(part.first_member, part.end_member):
            mind.part_of[work.members[member]] = place
    mind.row_count = 0
    for position in range(trail_start, work.trail_end):
        cell = work.trail[position]
        if cell > 0 and work.state[cell] == SAFE and work.free[cell]:
            row = describe_cell(work, mind, cell, 0.0)
            mind.row_count += row.promise > 0
    for place in range(work.first_live, work.end_live):
        _describe_part(work, mind, work.parts[work.live[place]])
    _describe_totals(work, mind.whole)
    _describe_inland(work, mind.whole)
    _describe_prospects(mind)
    work.effort += 100 + 20 * mind.row_count + work.height * work.width // 32


@inner
def describe_cell(work: Work, mind: Mind, cell: int, risk: float) -> Mind:
    """Start the next row, with what lies around the cell."""
    row = mind.rows[mind.row_count]
    mind.row_cells[mind.row_count] = cell
    inland = frontier = foreign = kin = helpers = clues = walls = links = forcing = 0
    common_clues, room = -1, 8
    expected, doubt, least, clear, inland_clear = 0.0, 0.0, 1.0, 1.0, 1.0
    for index in range(8):
        other = cell + work.around[index]
        state = work.state[other]
        if state != UNKNOWN:
            helpers += state == SAFE
            walls += state == BORDER
            clues += state == OPEN
            links += (state == OPEN) & (work.free[other] == 2)
            forcing += (state == OPEN) & (work.free[other] == work.need[other] + 1)
        elif work.clues[other]:
            chance = work.chance[other]
            frontier += 1
            foreign += mind.part_of[other] != mind.part_of[cell]
            kin += work.clues[other] & work.clues[cell] != 0
            common_clues &= work.clues[other]
            expected, doubt = expected + chance, doubt + chance * (1 - chance)
            least, clear = min(least, chance), clear * (1 - chance)
        else:
            inland += 1
            inland_clear *= 1 - work.inland_chance
            room = min(room, work.free[other])
    # Neighbours that hold the same number of mines in every layout, as far as a glance can tell.
    is_fixed = common_clues != 0 and (_is_whole(expected) or _is_whole(expected + risk))
    # Roughly the chance that the cell's digit proves something.
    if is_fixed:
        row.promise = inland_clear if inland else 0.0
    else:
        row.promise = inland_clear * (0.5 + 0.5 * clear if inland else 0.6 + 0.4 * clear)
    row.is_safe, row.risk, row.doubt = risk == 0, risk, 4 * risk * (1 - risk)
    row.is_even, row.density = abs(risk - 0.5) < _ROUNDING, work.inland_chance
    row.inland, row.no_inland, row.frontier = inland / 8, inland == 0, frontier / 8
    row.foreign, row.kin, row.helpers = foreign / 8 if risk else 0, kin / 8, min(helpers, 2) / 2
    row.clues, row.walls, row.tightness = clues / 8, walls / 8, 1 - room / 8
    row.links, row.forcing = (min(links, 2) / 2, min(forcing, 2) / 2) if risk else (0.0, 0.0)
    row.clear, row.is_fixed, row.is_dead = clear * inland_clear, is_fixed, is_fixed and not inland
    row.expected, row.doubt_around, row.least_around = expected / 8, doubt / 2, least
    row.alone = row.swap = row.flip = row.twins = row.opposites = 0
    row.part_share = row.part_enclosure = row.part_varies = row.part_risk = 0
    return row


@inner
def _is_whole(number: float) -> bool:
    return abs(number - int(number + 0.5)) < _ROUNDING


@inner
def _describe_part(work: Work, mind: Mind, part: Work) -> None:
    first_row, exposure, least_risk = mind.row_count, 0.0, _NO_GUESS
    for box_index in range(part.first_box, part.end_box):
        box = work.boxes[box_index]
        twins, opposites = _count_echoes(work, part, box_index)
        end = box.first_member + box.cells
        for member in range(box.first_member, end):
            cell, flip = work.members[member], 0.0
            for other in range(box.first_member, end):
                if other != member:
                    flip += _flip_chance(work, box, cell, work.members[other])
            row = describe_cell(work, mind, cell, box.chance)
            row.alone, row.swap, row.flip = 1 / box.cells, box.swap_chance, min(flip, box.chance)
            row.twins, row.opposites = min(twins, 2) / 2, min(opposites, 2) / 2
            exposure += 8 * (row.inland + row.foreign) + 24 * row.helpers
            mind.row_count += 1
        least_risk = min(least_risk, box.chance)
    for index in range(first_row, mind.row_count):
        row = mind.rows[index]
        row.part_share, row.part_enclosure = (
            2 / (1 + mind.row_count - first_row),
            3 / (3 + exposure),
        )
        row.part_varies, row.part_risk = part.span > 1, least_risk


@inner
def _count_echoes(work: Work, part: Work, box_index: int) -> tuple[int, int]:
    """Cells with this box's chance, or its complement: most likely they are tied to it."""
    box, twins, opposites = work.boxes[box_index], 0, 0
    first = max(part.first_box, box_index - _BOXES_COMPARED)
    for index in range(first, min(part.end_box, box_index + _BOXES_COMPARED)):
        other = work.boxes[index]
        is_tied = (index != box_index) & (box.cells == 1)
        twins += is_tied & (other.cells == 1) & (abs(other.chance - box.chance) < _ROUNDING)
        opposites += is_tied & (abs(other.chance * other.cells + box.chance - 1) < _ROUNDING)
    return twins, opposites


@inner
def _describe_totals(work: Work, whole: Mind) -> None:
    density = work.inland_chance
    whole.density, whole.overall_density = 4 * density, 4 * work.mines_left / work.unknown
    whole.inland, whole.few_inland = work.inland / 200, min(work.inland, 8) / 8
    whole.log_inland = math.log(1 + work.inland) / 2
    whole.hazard = work.inland * min(density, 0.5) ** 3 / 2
    whole.steep_hazard = 8 * work.inland * min(density, 0.35) ** 5
    whole.log_mines = math.log(1 + work.mines_left) / 2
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
    whole.any_corner = corners + nooks > 0


@inner
def cost_of(row: Mind) -> float:
    """A first impression of a guess: its risk, less what a coin flip would claim anyway."""
    promise = 1.0 if row.twins else row.promise
    return float(row.risk - row.flip + (0.1 * (1 - promise) if promise else 0.25))


@inner
def _describe_prospects(mind: Mind) -> None:
    whole, safe_cells = mind.whole, 0
    none_clear, none_proves, flips, least_risk, best_cost = 1.0, 1.0, 0.0, _NO_GUESS, _NO_GUESS
    for index in range(mind.row_count):
        row = mind.rows[index]
        if row.is_safe:
            safe_cells += 1
            none_clear, none_proves = none_clear * (1 - row.clear), none_proves * (1 - row.promise)
        else:
            flips += row.flip
            least_risk, best_cost = min(least_risk, row.risk), min(best_cost, cost_of(row))
    inland_cost = whole.density / 4 + 0.07 - 0.02 * whole.any_corner if whole.inland else _NO_GUESS
    whole.one_safe, whole.two_safe, whole.flips = safe_cells > 0, safe_cells > 1, flips
    whole.none_clear, whole.none_proves = none_clear, none_proves
    whole.least_risk, whole.best_cost = 4 * least_risk, 4 * best_cost
    whole.next_cost = 6 * min(best_cost, inland_cost) * none_proves


@inner
def _flip_chance(work: Work, box: Work, cell: int, partner: int) -> float:
    """Roughly the chance that a cell is the mine of a coin flip with another of its box."""
    chance: float = box.swap_chance
    for one, other in ((cell, partner), (partner, cell)):
        for index in range(8):
            watcher = one + work.around[index]
            if work.state[watcher] > SAFE or touches(work, watcher, other):
                continue
            if work.state[watcher] == SAFE:
                return 0.0
            if not work.clues[watcher]:
                chance *= work.inland_chance
            elif _share_last_mine(work, watcher, one):
                return 0.0
            else:
                chance *= work.chance[watcher]
            if chance < 0.002:
                return 0.0
    return chance


@inner
def _share_last_mine(work: Work, cell: int, other: int) -> bool:
    """Whether a clue beside both cells needs just one mine."""
    shared = work.clues[cell] & work.clues[other]
    for index in range(8 if shared else 0):
        clue = cell + work.around[index]
        if work.clue_bit[clue] & shared and work.state[clue] == OPEN and work.need[clue] == 1:
            return True
    return False
