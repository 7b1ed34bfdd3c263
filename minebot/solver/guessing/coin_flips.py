"""Risks that no clue can ever remove. They are best run at once, for the digit that they earn."""

import math

from minebot.solver.counting.totals import chance_of, weigh
from minebot.solver.counting.workspace import (
    COUNTED,
    MINE,
    OPEN,
    SAFE,
    UNKNOWN,
    Work,
    checkpoint,
    rollback,
    set_cell,
)
from minebot.solver.guessing.search_state import Search
from minebot.solver.jit import inner

ROUNDING = 1e-9
_EFFORT = 2_000_000


@inner
def find_coin_flip(work: Work, search: Search) -> int:
    """A cell that can be opened at no cost to the chance of winning, or 0. Spoils the count."""
    cell = _find_chain(work, search)
    return cell if cell else _find_pair(work)


@inner
def _find_chain(work: Work, search: Search) -> int:
    """Cells that alternate, mine and no mine, where nothing around can tell which way."""
    found = end = 0
    for place in range(work.first_live, work.end_live):
        part = work.parts[work.live[place]]
        for member in range(part.first_member, part.end_member):
            cell = work.members[member]
            if not found and not search.side[cell] and abs(work.chance[cell] - 0.5) < ROUNDING:
                start, end = end, _follow_chain(work, search, cell, end)
                found = cell if _is_balanced(work, search, start, end) else 0
                for link in range(start, end):
                    search.side[search.chain[link]] = (
                        2  # seen, and on neither side of the next chain
                    )
    for link in range(end):
        search.side[search.chain[link]] = 0
    return found


@inner
def _follow_chain(work: Work, search: Search, first: int, start: int) -> int:
    """Collect the cells joined by clues that need one mine in two cells, on sides 1 and -1."""
    search.chain[start], search.side[first] = first, 1
    link, end = start, start + 1
    while link < end:
        cell = search.chain[link]
        link += 1
        for index in range(8):
            clue = cell + work.around[index]
            if work.state[clue] == OPEN and work.free[clue] == 2:
                for other_index in range(8):
                    other = clue + work.around[other_index]
                    if work.state[other] == UNKNOWN and not search.side[other]:
                        search.chain[end], search.side[other] = other, -search.side[cell]
                        end += 1
    return end


@inner
def _is_balanced(work: Work, search: Search, start: int, end: int) -> bool:
    """Whether the total, and every cell that is or may become a clue, sees both sides alike."""
    total = 0
    for link in range(start, end):
        total += search.side[search.chain[link]]
        for index in range(8):
            watcher = search.chain[link] + work.around[index]
            may_tell = work.state[watcher] == OPEN or work.state[watcher] == UNKNOWN
            if may_tell and abs(search.side[watcher]) != 1:
                seen = 0
                for other_index in range(8):
                    side = search.side[watcher + work.around[other_index]]
                    seen += side if side != 2 else 0
                if seen:
                    return False
    return total == 0


@inner
def _find_pair(work: Work) -> int:
    """A cell that, whenever it is a mine, could swap with a partner and nobody could tell."""
    log_layouts, effort_limit = work.log_layouts, work.effort + _EFFORT
    for place in range(work.first_live, work.end_live):
        part = work.parts[work.live[place]]
        for box_index in range(part.first_box, part.end_box):
            box = work.boxes[box_index]
            if box.swap_chance < box.chance * (1 - ROUNDING) or work.effort > effort_limit:
                continue
            for member in range(box.first_member, box.first_member + box.cells):
                for other in range(box.first_member, box.first_member + box.cells):
                    cell, partner = work.members[member], work.members[other]
                    if cell != partner and _always_swaps(work, cell, partner, log_layouts):
                        return int(cell)
    return 0


@inner
def _always_swaps(work: Work, cell: int, partner: int, log_layouts: float) -> bool:
    """Whether the layouts in which the pair is sealed in are all those that mine the cell."""
    chance, mark, swaps = work.chance[cell], checkpoint(work), False
    if _seal(work, cell, partner, chance) and _seal(work, partner, cell, chance):
        set_cell(work, cell, MINE)
        set_cell(work, partner, SAFE)
        if weigh(work) == COUNTED:
            swaps = math.exp(work.log_layouts - log_layouts) > chance * (1 - ROUNDING)
    rollback(work, mark)
    return swaps


@inner
def _seal(work: Work, cell: int, partner: int, least_chance: float) -> bool:
    """Put mines on the cells that touch `cell` but not `partner`, if all are likely enough."""
    for index in range(8):
        watcher = cell + work.around[index]
        if work.state[watcher] == UNKNOWN and not touches(work, watcher, partner):
            if chance_of(work, watcher) < least_chance * (1 - ROUNDING):
                return False
            set_cell(work, watcher, MINE)
    return True


@inner
def touches(work: Work, cell: int, other: int) -> bool:
    """Whether two cells of the board are neighbours, or the same."""
    gap = abs(cell - other)
    return bool(gap <= 1 or abs(gap - work.stride) <= 1)


@inner
def is_sealed(work: Work, part: Work) -> bool:
    """Whether a part has a fixed total and no unknown cell beside it: a game of its own."""
    if part.span > 1 or part.end_member - part.first_member > 64:
        return False
    for member in range(part.first_member, part.end_member):
        cell, inside = work.members[member], -1
        for other in range(part.first_member, part.end_member):
            inside += touches(work, cell, work.members[other])
        if inside < work.free[cell]:
            return False
    return True
