"""Perfect play: list every layout, then find the most of them that any way of playing wins.

The search is expectimax with branch and bound and a transposition table (`memo`). A position is a
range of `search.layouts`, which are bit sets and are reordered in place.
"""

from numba.cpython.unsafe.numbers import trailing_zeros

from minebot.solver.counting.workspace import SAFE, UNKNOWN, Work, cell_at
from minebot.solver.guessing.search_state import MAX_ENDGAME_CELLS, MAX_LAYOUTS, MEMO_SIZE, Search
from minebot.solver.jit import inner

GAVE_UP = -1
_MIX = 0x2545F4914F6CDD1D

WHOLE_BOARD = -1


@inner
def solve(search: Search, effort: int) -> int:
    """The layouts won, or GAVE_UP. If a guess comes first, the candidates are the best so far."""
    search.generation += 1
    search.effort, search.weighed = effort, 0
    search.memo_mask = 1023
    while search.memo_mask < min(16 * search.layout_count, MEMO_SIZE - 1):
        search.memo_mask = 2 * search.memo_mask + 1
    wins = _most_wins(search, 0, search.layout_count, 0, 0)
    return wins if search.effort >= 0 else GAVE_UP


@inner
def _most_wins(search: Search, start: int, end: int, to_beat: int, depth: int) -> int:
    """Exact if above `to_beat`, and otherwise only an upper bound."""
    if end - start <= max(to_beat, 1) or search.effort < 0:
        return end - start
    search.effort -= 6 + end - start
    doubtful, ones, twos, fours, eights = _survey(search, start, end)
    telling = ones | twos | fours | eights
    if end - start == 2 and depth:
        return 2 if telling & ~doubtful else 1

    if telling & ~doubtful:  # a safe cell tells some layouts from others, at no risk
        bit = telling & ~doubtful & -(telling & ~doubtful)
        middle = _split_by_digit(search, start, end, bit, ones, twos, fours)
        small, large = (start, middle), (middle, end)
        if middle - start > end - middle:
            small, large = large, small
        wins = _most_wins(search, small[0], small[1], to_beat - (large[1] - large[0]), depth)
        return wins + _most_wins(search, large[0], large[1], to_beat - wins, depth)

    key = _key(search, start, end)
    memo = search.memo[key >> 20 & search.memo_mask]
    if memo.key == key and memo.generation == search.generation and memo.wins >= -to_beat:
        return int(abs(memo.wins))  # a bound is kept as its negative

    # A cell that can show only one digit teaches nothing. If all are such, one layout is won.
    is_root = end - start == search.layout_count
    best, bound, tried = max(to_beat, 0 if is_root else 1), 1, 0
    moves = _rank_moves(search, start, end, telling if telling else doubtful, depth)
    for rank in range(moves):
        survivors, bit = (
            end - start - (search.moves[depth, rank] >> 8),
            search.moves[depth, rank] & 255,
        )
        if survivors <= best:
            bound = max(bound, survivors)
            break
        # If surviving here shows that a cell tried before is safe, that one was at least as good.
        if tried & ~_put_survivors_first(search, start, end, 1 << bit):
            continue
        tried |= 1 << bit
        wins = _most_wins(search, start, start + survivors, best, depth + 1)
        bound = max(bound, wins)
        if wins > best:
            best = wins
            if is_root:
                _note_candidate(search, bit, wins)
    memo.key, memo.generation, memo.wins = (
        key,
        search.generation,
        bound if bound > to_beat else -bound,
    )
    return bound


@inner
def _survey(search: Search, start: int, end: int) -> tuple[int, int, int, int, int]:
    """The cells in doubt, and for each binary place the cells whose digit varies there."""
    mined = clear = 0
    set_1 = set_2 = set_4 = set_8 = unset_1 = unset_2 = unset_4 = unset_8 = 0
    for index in range(start, end):
        layout = search.layouts[index]
        safe = ~layout.mines
        mined, clear = mined | layout.mines, clear | safe
        set_1, unset_1 = set_1 | layout.ones, unset_1 | safe ^ layout.ones
        set_2, unset_2 = set_2 | layout.twos, unset_2 | safe ^ layout.twos
        set_4, unset_4 = set_4 | layout.fours, unset_4 | safe ^ layout.fours
        set_8, unset_8 = set_8 | layout.eights, unset_8 | safe ^ layout.eights
    return mined & clear, set_1 & unset_1, set_2 & unset_2, set_4 & unset_4, set_8 & unset_8


@inner
def _key(search: Search, start: int, end: int) -> int:
    """A hash of the set of layouts, whatever their order."""
    key = 0
    for index in range(start, end):
        mixed = (search.layouts[index].mines + 1) * _MIX
        mixed = (mixed ^ mixed >> 32 & 0xFFFFFFFF) * _MIX
        key += mixed ^ mixed >> 29 & 0x7FFFFFFFF
    return key


@inner
def _rank_moves(search: Search, start: int, end: int, cells: int, depth: int) -> int:
    """List the cells at this depth, safest first, as 256 * layouts lost + bit."""
    search.effort -= 20 + 2 * (end - start)
    for bit in range(search.cell_count):
        search.mined[bit] = 0
    for index in range(start, end):
        rest = search.layouts[index].mines & cells
        while rest:
            search.mined[trailing_zeros(rest)] += 1
            rest &= rest - 1
    count = 0
    while cells:
        bit = trailing_zeros(cells)
        cells &= cells - 1
        move, place = search.mined[bit] << 8 | bit, count
        while place and search.moves[depth, place - 1] > move:
            search.moves[depth, place] = search.moves[depth, place - 1]
            place -= 1
        search.moves[depth, place] = move
        count += 1
    return count


@inner
def _split_by_digit(
    search: Search, start: int, end: int, bit: int, ones: int, twos: int, fours: int
) -> int:
    """Part the layouts by the lowest binary place in which a cell's digit varies."""
    one = bit & ones
    two = bit & twos & ~ones
    four = bit & fours & ~(ones | twos)
    eight = bit & ~(ones | twos | fours)
    middle = start
    for index in range(start, end):
        layout = search.layouts[index]
        digit = layout.ones & one | layout.twos & two | layout.fours & four | layout.eights & eight
        _swap(layout, search.layouts[middle])
        middle += digit != 0
    return middle


@inner
def _put_survivors_first(search: Search, start: int, end: int, bit: int) -> int:
    """Gives the cells that hold a mine in any of the survivors."""
    search.effort -= end - start
    middle, mined = start, 0
    for index in range(start, end):
        mines = search.layouts[index].mines
        _swap(search.layouts[index], search.layouts[middle])
        middle += mines & bit == 0
        mined |= 0 if mines & bit else mines
    return mined


@inner
def _swap(one: Search, other: Search) -> None:
    one.mines, other.mines = other.mines, one.mines
    one.ones, other.ones = other.ones, one.ones
    one.twos, other.twos = other.twos, one.twos
    one.fours, other.fours = other.fours, one.fours
    one.eights, other.eights = other.eights, one.eights


@inner
def _note_candidate(search: Search, bit: int, wins: int) -> None:
    candidate = search.candidates[0, search.weighed]
    candidate.cell, candidate.score = search.cells[bit], wins / search.layout_count
    search.weighed += 1


@inner
def list_layouts(work: Work, search: Search, region: int) -> bool:
    """List the layouts of the WHOLE_BOARD, or of the live part at a place if its total is fixed.

    There must be at most MAX_LAYOUTS. False if they span too many cells.
    """
    whole = region == WHOLE_BOARD
    first, end = (work.first_live, work.end_live) if whole else (region, region + 1)
    if not _number_cells(work, search, first, end, whole):
        return False
    count = 0
    for extra in range(work.joint_span if whole else 1):
        index = work.joint + extra
        if not whole or (work.forward[index] > 0 and work.backward[index] > 0):
            interior_mines = work.mines_left - work.joint_fewest - extra if whole else 0
            subset = (1 << interior_mines) - 1
            while subset < 1 << (work.interior if whole else 0):
                count = _add_partial(search, count, subset, extra, 0)
                subset = _next_subset(subset)
    start = 0
    for place in range(end - 1, first - 1, -1):
        part = work.parts[work.live[place]]
        start, count = _choose_totals(work, search, part, start, count)
        for box_index in range(part.end_box - 1, part.first_box - 1, -1):
            start, count = _fill_box(work, search, work.boxes[box_index], start, count)
    search.layout_count = count - start
    for index in range(start, count):
        _write_digits(search, search.layouts[index - start], search.partials[index].mines)
    return True


@inner
def _number_cells(work: Work, search: Search, first: int, end: int, whole: bool) -> bool:
    """Give each cell a bit: first the interior, then box by box, then the safe cells."""
    search.cell_count = 0
    end_cell = cell_at(work, work.height, 0) if whole else 0
    for cell in range(end_cell):
        if work.state[cell] == UNKNOWN and not work.clues[cell]:
            _add_cell(search, cell)
    for place in range(first, end):
        part = work.parts[work.live[place]]
        for member in range(part.first_member, part.end_member):
            _add_cell(search, work.members[member])
    doubtful = search.cell_count
    for cell in range(end_cell):
        if work.state[cell] == SAFE and work.free[cell]:
            _add_cell(search, cell)
    if search.cell_count > MAX_ENDGAME_CELLS:
        return False
    for bit in range(doubtful):
        search.around[bit] = 0
        for index in range(8):
            cell = search.cells[bit] + work.around[index]
            if work.state[cell] == UNKNOWN or (whole and work.state[cell] == SAFE):
                search.around[bit] |= 1 << search.bit_of[cell]
    return True


@inner
def _add_cell(search: Search, cell: int) -> None:
    if search.cell_count < MAX_ENDGAME_CELLS:
        search.cells[search.cell_count], search.bit_of[cell] = cell, search.cell_count
    search.cell_count += 1


@inner
def _next_subset(subset: int) -> int:
    """The next maximum integer with as many bits (Gosper's hack). The empty set has none."""
    if subset == 0:
        return 1 << MAX_ENDGAME_CELLS
    carried = subset + (subset & -subset)
    return int(carried | (carried ^ subset) >> 2 + trailing_zeros(subset))


@inner
def _add_partial(search: Search, index: int, mines: int, extra: int, weight: int) -> int:
    partial = search.partials[index]
    partial.mines, partial.extra, partial.weight = mines, extra, weight
    return index + 1


@inner
def _choose_totals(work: Work, search: Search, part: Work, start: int, end: int) -> tuple[int, int]:
    """Extend each partial layout by every total that the part can have in it."""
    goal = count = MAX_LAYOUTS - start
    for index in range(start, end):
        mines, extra = search.partials[index].mines, search.partials[index].extra
        for own in range(max(0, extra - part.before_span + 1), min(part.span - 1, extra) + 1):
            rest_fits = part.span == 1 or work.forward[part.before + extra - own] > 0
            if rest_fits and work.forward[part.weights + own] > 0:
                count = _add_partial(search, count, mines, extra - own, part.weights + own)
    return goal, count


@inner
def _fill_box(work: Work, search: Search, box: Work, start: int, end: int) -> tuple[int, int]:
    goal = count = MAX_LAYOUTS - start
    shift = search.bit_of[work.members[box.first_member]]
    for index in range(start, end):
        partial = search.partials[index]
        for step_index in range(box.first_step, box.end_step):
            step = work.steps[step_index]
            offset = partial.weight - step.target
            if 0 <= offset < step.span and work.forward[step.source + offset] > 0:
                subset = (1 << step.mines) - 1
                while subset < 1 << box.cells:
                    mines = partial.mines | subset << shift
                    count = _add_partial(search, count, mines, partial.extra, step.source + offset)
                    subset = _next_subset(subset)
    return goal, count


@inner
def _write_digits(search: Search, layout: Search, mines: int) -> None:
    """Add up the digits of all cells at once, one binary place in each integer."""
    layout.mines = rest = mines
    ones = twos = fours = eights = 0
    while rest:
        added = search.around[trailing_zeros(rest)] & ~mines
        rest &= rest - 1
        eights |= added & ones & twos & fours
        fours ^= added & ones & twos
        twos ^= added & ones
        ones ^= added
    layout.ones, layout.twos, layout.fours, layout.eights = ones, twos, fours, eights
