"""The network's input: a position as a graph, with features for each node and for the graph.

There is a node for each safe cell that may tell something, each frontier cell, each interior cell
that is near them or otherwise special, and each unfinished clue. Its features lie between 0 and 1.
"""

import math

from minebot.solver.counting.workspace import BORDER, OPEN, SAFE, UNKNOWN, Work, cell_at
from minebot.solver.guessing.coin_flips import ROUNDING, touches
from minebot.solver.guessing.search_state import (
    CLUE_NODES,
    FRONTIER_NODES,
    INTERIOR_NODES,
    KINDS,
    SAFE_NODES,
    Search,
)
from minebot.solver.guessing.simd import broadcast, write
from minebot.solver.jit import inner

NO_GUESS = 0.6
"""The risk and the cost that stand for having nothing to guess."""

_BOXES_COMPARED = 12


@inner
def extract_features(work: Work, search: Search, trail_start: int) -> None:
    """Fill `nodes` and `graph`. No safe cell is on the trail before `trail_start`."""
    for place in range(work.first_live, work.end_live):
        part = work.parts[work.live[place]]
        for member in range(part.first_member, part.end_member):
            search.part_of[work.members[member]] = place
    search.starts[SAFE_NODES] = search.node_count = 1
    _add_safe_cells(work, search, trail_start)
    search.starts[FRONTIER_NODES] = search.node_count
    for place in range(work.first_live, work.end_live):
        _add_part(work, search, work.parts[work.live[place]])
    search.starts[INTERIOR_NODES] = search.node_count
    if work.interior:
        _add_interior(work, search)
    search.starts[CLUE_NODES] = search.node_count
    _add_clues(work, search)
    search.starts[KINDS] = search.node_count
    _link_nodes(work, search)
    _add_totals(work, search.graph)
    _add_interior_shape(work, search.graph)
    _add_prospects(search)
    work.effort += 100 + 25 * search.node_count + work.height * work.width // 8


@inner
def _add_safe_cells(work: Work, search: Search, trail_start: int) -> None:
    for position in range(trail_start, work.trail_end):
        cell = work.trail[position]
        if cell > 0 and work.state[cell] == SAFE and work.free[cell]:
            tells_nothing = not _add_cell(work, search, cell, 0.0).promise
            if tells_nothing:
                search.node_of[cell], search.node_count = 0, search.node_count - 1


@inner
def _add_interior(work: Work, search: Search) -> None:
    """Those beside a node, beside a mine or in a corner. With no corner left, one far cell too."""
    for node in range(1, search.starts[INTERIOR_NODES]):
        for index in range(8):
            cell = search.node_cells[node] + work.around[index]
            if (work.state[cell] == UNKNOWN) & (search.node_of[cell] == 0):
                _add_cell(work, search, cell, work.interior_chance)
    far_cell, least_free = 0, 9
    for cell in range(cell_at(work, work.height, 0)):
        is_special = (work.need[cell] != 0) | (work.free[cell] <= 3)
        is_left = (work.state[cell] == UNKNOWN) & (search.node_of[cell] == 0)
        if is_left & (is_special | (work.free[cell] < least_free)):
            if is_special:
                _add_cell(work, search, cell, work.interior_chance)
            if not work.need[cell]:
                far_cell, least_free = 0 if is_special else cell, work.free[cell]
    if far_cell:
        _add_cell(work, search, far_cell, work.interior_chance)


@inner
def _add_clues(work: Work, search: Search) -> None:
    for node in range(search.starts[FRONTIER_NODES], search.starts[INTERIOR_NODES]):
        for index in range(8):
            cell = search.node_cells[node] + work.around[index]
            if (work.state[cell] == OPEN) & (search.node_of[cell] == 0):
                _add_clue(work, search, cell)


@inner
def _link_nodes(work: Work, search: Search) -> None:
    """Link neighbours of which at least one is in doubt, and leave `node_of` empty again."""
    for node in range(1, search.node_count):
        cell = search.node_cells[node]
        for index in range(8):
            other = cell + work.around[index]
            in_doubt = (work.state[cell] == UNKNOWN) | (work.state[other] == UNKNOWN)
            search.links[node, index] = search.node_of[other] * in_doubt
    for node in range(1, search.node_count):
        search.node_of[search.node_cells[node]] = 0


@inner
def _add_totals(work: Work, graph: Search) -> None:
    density = work.interior_chance
    graph.density, graph.overall_density = 4 * density, 4 * work.mines_left / work.unknown
    graph.interior, graph.few_interior = work.interior / 200, min(work.interior, 8) / 8
    graph.log_interior = math.log(1 + work.interior) / 2
    graph.hazard = work.interior * min(density, 0.5) ** 3 / 2
    graph.steep_hazard = 8 * work.interior * min(density, 0.35) ** 5
    graph.log_mines = math.log(1 + work.mines_left) / 2
    graph.few_mines, graph.log_unknown = min(work.mines_left, 8) / 4, math.log(work.unknown) / 2
    graph.log_interior_mines = math.log(1 + work.interior * density) / 2
    graph.interior_clear = math.exp(-min(work.interior * density, 20.0))
    graph.interior_doubt = 2 * _doubt_of_total(work, work.joint, work.joint_span)
    graph.log_parts = math.log(1 + work.end_live - work.first_live)
    graph.log_log_layouts = math.log(1 + max(work.log_layouts, 0.0)) / 2
    graph.few_layouts = min(work.log_layouts, 12.0) / 6


@inner
def _add_interior_shape(work: Work, graph: Search) -> None:
    """Cells with few unknown neighbours are where openings are likely, and coin flips too."""
    nooks = corners = notches = edges = dents = 0
    for cell in range(cell_at(work, work.height, 0) if work.interior else 0):
        is_interior = (work.state[cell] == UNKNOWN) & (work.clues[cell] == 0)
        free = work.free[cell]
        nooks += is_interior & (free <= 2)
        corners += is_interior & (free == 3)
        notches += is_interior & (free == 4)
        edges += is_interior & (free == 5)
        dents += is_interior & (free > 5) & (free < 8)
    danger = 10 * min(work.interior_chance, 0.4) ** 2
    graph.nooks, graph.corners, graph.notches = nooks * danger, corners * danger, notches * danger
    graph.edges, graph.dents = edges * danger / 20, dents * danger / 5
    graph.any_corner, graph.any_edge = corners + nooks > 0, notches + edges > 0


@inner
def _add_prospects(search: Search) -> None:
    graph, safe_cells = search.graph, search.starts[FRONTIER_NODES] - 1
    none_clear, none_proves, promises = 1.0, 1.0, 0.0
    for index in range(1, search.starts[FRONTIER_NODES]):
        node = search.nodes[index]
        none_clear, none_proves = none_clear * (1 - node.clear), none_proves * (1 - node.promise)
        promises += node.promise
    flips, least_risk, best_cost = 0.0, NO_GUESS, NO_GUESS
    for index in range(search.starts[FRONTIER_NODES], search.starts[CLUE_NODES]):
        node = search.nodes[index]
        flips += node.flip
        least_risk, best_cost = min(least_risk, node.risk), min(best_cost, node.cost)
    graph.one_safe, graph.two_safe, graph.promises = safe_cells > 0, safe_cells > 1, promises / 4
    graph.none_clear, graph.none_proves, graph.flips = none_clear, none_proves, flips
    graph.least_risk, graph.best_cost = 4 * least_risk, 4 * best_cost
    graph.next_cost = 6 * best_cost * none_proves


@inner
def _add_cell(work: Work, search: Search, cell: int, risk: float) -> Search:
    """Add a node for a covered cell, with what lies around it."""
    node = _add_node(search, cell)
    interior = frontier = foreign = kin = helpers = clues = walls = links = forcing = 0
    common_clues, room = -1, 8
    expected, doubt, least, clear, interior_clear = 0.0, 0.0, 1.0, 1.0, 1.0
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
            foreign += search.part_of[other] != search.part_of[cell]
            kin += work.clues[other] & work.clues[cell] != 0
            common_clues &= work.clues[other]
            expected, doubt = expected + chance, doubt + chance * (1 - chance)
            least, clear = min(least, chance), clear * (1 - chance)
        else:
            interior += 1
            interior_clear *= 1 - work.interior_chance
            room = min(room, work.free[other])
    # Neighbours that hold the same number of mines in every layout, by a quick test.
    is_fixed = common_clues != 0 and (_is_whole(expected) or _is_whole(expected + risk))
    # Roughly the chance that the cell's digit proves something.
    if is_fixed:
        node.promise = interior_clear if interior else 0.0
    else:
        node.promise = interior_clear * (0.5 + 0.5 * clear if interior else 0.6 + 0.4 * clear)
    node.risk, node.doubt = risk, 4 * risk * (1 - risk)
    node.is_even, node.density = abs(risk - 0.5) < ROUNDING, work.interior_chance
    node.interior, node.no_interior, node.frontier = interior / 8, interior == 0, frontier / 8
    node.foreign = foreign / 8 if risk and clues else 0  # only then is the cell in a part
    node.kin, node.helpers = kin / 8, min(helpers, 2) / 2
    node.clues, node.walls, node.tightness = clues / 8, walls / 8, 1 - room / 8
    node.links, node.forcing = (min(links, 2) / 2, min(forcing, 2) / 2) if risk else (0.0, 0.0)
    node.clear, node.is_fixed, node.is_dead = (
        clear * interior_clear,
        is_fixed,
        is_fixed and not interior,
    )
    node.expected, node.doubt_around, node.least_around = expected / 8, doubt / 2, least
    node.cost = _cost_of(node)
    return node


@inner
def _add_clue(work: Work, search: Search, clue: int) -> None:
    node, need, free = _add_node(search, clue), work.need[clue], work.free[clue]
    node.expected, node.frontier, node.risk = need / 8, free / 8, need / free
    node.alone, node.forcing, node.links = need == 1, free == need + 1, free == 2


@inner
def _add_node(search: Search, cell: int) -> Search:
    index = search.node_count
    search.node_cells[index], search.node_of[cell], search.node_count = cell, index, index + 1
    write(search.nodes, index, broadcast(0))
    return search.nodes[index]


@inner
def _is_whole(number: float) -> bool:
    return abs(number - int(number + 0.5)) < ROUNDING


@inner
def _add_part(work: Work, search: Search, part: Work) -> None:
    first_node, exposure, least_risk = search.node_count, 0.0, NO_GUESS
    for box_index in range(part.first_box, part.end_box):
        box = work.boxes[box_index]
        twins, opposites = _count_correlated(work, part, box_index)
        end = box.first_member + box.cells
        for member in range(box.first_member, end):
            cell, flip = work.members[member], 0.0
            for other in range(box.first_member, end):
                if other != member:
                    flip += _flip_chance(work, box, cell, work.members[other])
            node = _add_cell(work, search, cell, box.chance)
            node.alone, node.swap, node.flip = 1 / box.cells, box.swap_chance, min(flip, box.chance)
            node.twins, node.opposites = min(twins, 2) / 2, min(opposites, 2) / 2
            node.cost = _cost_of(node)
            exposure += 8 * (node.interior + node.foreign) + 24 * node.helpers
        least_risk = min(least_risk, box.chance)
    doubt = _doubt_of_total(work, part.weights, part.span)
    for index in range(first_node, search.node_count):
        node = search.nodes[index]
        node.part_share = 2 / (1 + search.node_count - first_node)
        node.part_enclosure, node.part_doubt, node.part_risk = 3 / (3 + exposure), doubt, least_risk


@inner
def _doubt_of_total(work: Work, weights: int, span: int) -> float:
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
def _count_correlated(work: Work, part: Work, box_index: int) -> tuple[int, int]:
    """Cells with this box's chance, or its complement: most likely they are tied to it."""
    box, twins, opposites = work.boxes[box_index], 0, 0
    first = max(part.first_box, box_index - _BOXES_COMPARED)
    for index in range(first, min(part.end_box, box_index + _BOXES_COMPARED)):
        other = work.boxes[index]
        is_tied = (index != box_index) & (box.cells == 1)
        twins += is_tied & (other.cells == 1) & (abs(other.chance - box.chance) < ROUNDING)
        opposites += is_tied & (abs(other.chance * other.cells + box.chance - 1) < ROUNDING)
    return twins, opposites


@inner
def _cost_of(node: Search) -> float:
    """A first impression of a guess: its risk, less what a coin flip would claim anyway."""
    promise = 1.0 if node.twins else node.promise
    return float(node.risk - node.flip + (0.1 * (1 - promise) if promise else 0.25))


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
                chance *= work.interior_chance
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
