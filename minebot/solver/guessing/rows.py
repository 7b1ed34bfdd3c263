"""What the network is told of one cell: a row of numbers between 0 and 1."""

from minebot.solver.counting import BORDER, OPEN, SAFE, UNKNOWN, Work
from minebot.solver.guessing.coin_flips import touches
from minebot.solver.guessing.lanes import spread, store
from minebot.solver.guessing.mind import Mind
from minebot.solver.jit import inner

NO_GUESS = 0.6
"""The risk and the cost that stand for having nothing to guess."""

_ROUNDING = 1e-9
_BOXES_COMPARED = 12


@inner
def add_cell(work: Work, mind: Mind, cell: int, risk: float) -> Mind:
    """Add a row for a covered cell, with what lies around it."""
    row = _add_row(mind, cell)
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
    row.risk, row.doubt = risk, 4 * risk * (1 - risk)
    row.is_even, row.density = abs(risk - 0.5) < _ROUNDING, work.inland_chance
    row.inland, row.no_inland, row.frontier = inland / 8, inland == 0, frontier / 8
    row.foreign = foreign / 8 if risk and clues else 0  # only then is the cell in a part
    row.kin, row.helpers = kin / 8, min(helpers, 2) / 2
    row.clues, row.walls, row.tightness = clues / 8, walls / 8, 1 - room / 8
    row.links, row.forcing = (min(links, 2) / 2, min(forcing, 2) / 2) if risk else (0.0, 0.0)
    row.clear, row.is_fixed, row.is_dead = clear * inland_clear, is_fixed, is_fixed and not inland
    row.expected, row.doubt_around, row.least_around = expected / 8, doubt / 2, least
    row.cost = _cost_of(row)
    return row


@inner
def add_clue(work: Work, mind: Mind, clue: int) -> None:
    row, need, free = _add_row(mind, clue), work.need[clue], work.free[clue]
    row.expected, row.frontier, row.risk = need / 8, free / 8, need / free
    row.alone, row.forcing, row.links = need == 1, free == need + 1, free == 2


@inner
def _add_row(mind: Mind, cell: int) -> Mind:
    index = mind.row_count
    mind.row_cells[index], mind.row_of[cell], mind.row_count = cell, index, index + 1
    store(mind.rows, index, spread(0))
    return mind.rows[index]


@inner
def _is_whole(number: float) -> bool:
    return abs(number - int(number + 0.5)) < _ROUNDING


@inner
def add_part(work: Work, mind: Mind, part: Work) -> None:
    first_row, exposure, least_risk = mind.row_count, 0.0, NO_GUESS
    for box_index in range(part.first_box, part.end_box):
        box = work.boxes[box_index]
        twins, opposites = _count_echoes(work, part, box_index)
        end = box.first_member + box.cells
        for member in range(box.first_member, end):
            cell, flip = work.members[member], 0.0
            for other in range(box.first_member, end):
                if other != member:
                    flip += _flip_chance(work, box, cell, work.members[other])
            row = add_cell(work, mind, cell, box.chance)
            row.alone, row.swap, row.flip = 1 / box.cells, box.swap_chance, min(flip, box.chance)
            row.twins, row.opposites = min(twins, 2) / 2, min(opposites, 2) / 2
            row.cost = _cost_of(row)
            exposure += 8 * (row.inland + row.foreign) + 24 * row.helpers
        least_risk = min(least_risk, box.chance)
    doubt = doubt_of_total(work, part.weights, part.span)
    for index in range(first_row, mind.row_count):
        row = mind.rows[index]
        row.part_share = 2 / (1 + mind.row_count - first_row)
        row.part_enclosure, row.part_doubt, row.part_risk = 3 / (3 + exposure), doubt, least_risk


@inner
def doubt_of_total(work: Work, weights: int, span: int) -> float:
    """The chance that two layouts differ in the number of mines that these weights count."""
    if span == 1:
        return 0.0
    largest = weight = squares = 0.0
    for index in range(weights, weights + span):
        largest = max(largest, work.forward[index] * work.backward[index])
    for index in range(weights, weights + span):
        share = work.forward[index] * work.backward[index] / largest
        weight, squares = weight + share, squares + share**2
    return 1 - squares / weight**2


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
def _cost_of(row: Mind) -> float:
    """A first impression of a guess: its risk, less what a coin flip would claim anyway."""
    promise = 1.0 if row.twins else row.promise
    return float(row.risk - row.flip + (0.1 * (1 - promise) if promise else 0.25))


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
