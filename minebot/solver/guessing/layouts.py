"""Listing every layout that remains, by walking back through a finished count along all paths."""

from numba.cpython.unsafe.numbers import trailing_zeros

from minebot.solver.counting import SAFE, UNKNOWN, Work, cell_at
from minebot.solver.guessing.mind import MAX_ENDGAME_CELLS, MAX_LAYOUTS, Mind
from minebot.solver.jit import inner

WHOLE_BOARD = -1


@inner
def list_layouts(work: Work, mind: Mind, region: int) -> bool:
    """List the layouts of the WHOLE_BOARD, or of the live part at a place if its total is fixed.

    There must be at most MAX_LAYOUTS. False if they span too many cells.
    """
    whole = region == WHOLE_BOARD
    first, end = (work.first_live, work.end_live) if whole else (region, region + 1)
    if not _number_cells(work, mind, first, end, whole):
        return False
    count = 0
    for extra in range(work.joint_span if whole else 1):
        index = work.joint + extra
        if not whole or (work.forward[index] > 0 and work.backward[index] > 0):
            inland_mines = work.mines_left - work.joint_fewest - extra if whole else 0
            subset = (1 << inland_mines) - 1
            while subset < 1 << (work.inland if whole else 0):
                count = _add_partial(mind, count, subset, extra, 0)
                subset = _next_subset(subset)
    start = 0
    for place in range(end - 1, first - 1, -1):
        part = work.parts[work.live[place]]
        start, count = _choose_totals(work, mind, part, start, count)
        for box_index in range(part.end_box - 1, part.first_box - 1, -1):
            start, count = _fill_box(work, mind, work.boxes[box_index], start, count)
    mind.layout_count = count - start
    for index in range(start, count):
        _write_digits(mind, mind.layouts[index - start], mind.partials[index].mines)
    return True


@inner
def _number_cells(work: Work, mind: Mind, first: int, end: int, whole: bool) -> bool:
    """Give each cell a bit: first the inland, then box by box, then the safe cells."""
    mind.cell_count = 0
    end_cell = cell_at(work, work.height, 0) if whole else 0
    for cell in range(end_cell):
        if work.state[cell] == UNKNOWN and not work.clues[cell]:
            _add_cell(mind, cell)
    for place in range(first, end):
        part = work.parts[work.live[place]]
        for member in range(part.first_member, part.end_member):
            _add_cell(mind, work.members[member])
    doubtful = mind.cell_count
    for cell in range(end_cell):
        if work.state[cell] == SAFE and work.free[cell]:
            _add_cell(mind, cell)
    if mind.cell_count > MAX_ENDGAME_CELLS:
        return False
    for bit in range(doubtful):
        mind.around[bit] = 0
        for index in range(8):
            cell = mind.cells[bit] + work.around[index]
            if work.state[cell] == UNKNOWN or (whole and work.state[cell] == SAFE):
                mind.around[bit] |= 1 << mind.bit_of[cell]
    return True


@inner
def _add_cell(mind: Mind, cell: int) -> None:
    if mind.cell_count < MAX_ENDGAME_CELLS:
        mind.cells[mind.cell_count], mind.bit_of[cell] = cell, mind.cell_count
    mind.cell_count += 1


@inner
def _next_subset(subset: int) -> int:
    """The next larger integer with as many bits (Gosper's hack). The empty set has none."""
    if subset == 0:
        return 1 << MAX_ENDGAME_CELLS
    carried = subset + (subset & -subset)
    return int(carried | (carried ^ subset) >> 2 + trailing_zeros(subset))


@inner
def _add_partial(mind: Mind, index: int, mines: int, extra: int, weight: int) -> int:
    partial = mind.partials[index]
    partial.mines, partial.extra, partial.weight = mines, extra, weight
    return index + 1


@inner
def _choose_totals(work: Work, mind: Mind, part: Work, start: int, end: int) -> tuple[int, int]:
    """Extend each partial layout by every total that the part can have in it."""
    goal = count = MAX_LAYOUTS - start
    for index in range(start, end):
        mines, extra = mind.partials[index].mines, mind.partials[index].extra
        for own in range(max(0, extra - part.before_span + 1), min(part.span - 1, extra) + 1):
            rest_fits = part.span == 1 or work.forward[part.before + extra - own] > 0
            if rest_fits and work.forward[part.weights + own] > 0:
                count = _add_partial(mind, count, mines, extra - own, part.weights + own)
    return goal, count


@inner
def _fill_box(work: Work, mind: Mind, box: Work, start: int, end: int) -> tuple[int, int]:
    goal = count = MAX_LAYOUTS - start
    shift = mind.bit_of[work.members[box.first_member]]
    for index in range(start, end):
        partial = mind.partials[index]
        for step_index in range(box.first_step, box.end_step):
            step = work.steps[step_index]
            offset = partial.weight - step.target
            if 0 <= offset < step.span and work.forward[step.source + offset] > 0:
                subset = (1 << step.mines) - 1
                while subset < 1 << box.cells:
                    mines = partial.mines | subset << shift
                    count = _add_partial(mind, count, mines, partial.extra, step.source + offset)
                    subset = _next_subset(subset)
    return goal, count


@inner
def _write_digits(mind: Mind, layout: Mind, mines: int) -> None:
    """Add up the digits of all cells at once, one binary place in each integer."""
    layout.mines = rest = mines
    ones = twos = fours = eights = 0
    while rest:
        added = mind.around[trailing_zeros(rest)] & ~mines
        rest &= rest - 1
        eights |= added & ones & twos & fours
        fours ^= added & ones & twos
        twos ^= added & ones
        ones ^= added
    layout.ones, layout.twos, layout.fours, layout.eights = ones, twos, fours, eights
