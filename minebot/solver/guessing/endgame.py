"""Perfect play: the most of the listed layouts that any way of playing wins.

A position is a range of `mind.layouts`, which the search reorders in place.
"""

from numba.cpython.unsafe.numbers import trailing_zeros

from minebot.solver.guessing.mind import MEMO_SIZE, Mind
from minebot.solver.jit import inner

GAVE_UP = -1
_MIX = 0x2545F4914F6CDD1D


@inner
def solve(mind: Mind, effort: int) -> int:
    """The layouts won, or GAVE_UP. If a guess comes first, the candidates are the best so far."""
    mind.search += 1
    mind.effort, mind.weighed = effort, 0
    mind.memo_mask = 1023
    while mind.memo_mask < min(16 * mind.layout_count, MEMO_SIZE - 1):
        mind.memo_mask = 2 * mind.memo_mask + 1
    wins = _most_wins(mind, 0, mind.layout_count, 0, 0)
    return wins if mind.effort >= 0 else GAVE_UP


@inner
def _most_wins(mind: Mind, start: int, end: int, to_beat: int, depth: int) -> int:
    """Exact if above `to_beat`, and otherwise only an upper bound."""
    if end - start <= max(to_beat, 1) or mind.effort < 0:
        return end - start
    mind.effort -= 6 + end - start
    doubtful, ones, twos, fours, eights = _survey(mind, start, end)
    telling = ones | twos | fours | eights
    if end - start == 2 and depth:
        return 2 if telling & ~doubtful else 1

    if telling & ~doubtful:  # a safe cell tells some layouts from others, at no risk
        bit = telling & ~doubtful & -(telling & ~doubtful)
        middle = _split_by_digit(mind, start, end, bit, ones, twos, fours)
        small, large = (start, middle), (middle, end)
        if middle - start > end - middle:
            small, large = large, small
        wins = _most_wins(mind, small[0], small[1], to_beat - (large[1] - large[0]), depth)
        return wins + _most_wins(mind, large[0], large[1], to_beat - wins, depth)

    key = _key(mind, start, end)
    memo = mind.memo[key >> 20 & mind.memo_mask]
    if memo.key == key and memo.search == mind.search and memo.wins >= -to_beat:
        return int(abs(memo.wins))  # a bound is kept as its negative

    # A cell that can show only one digit teaches nothing. If all are such, one layout is won.
    is_root = end - start == mind.layout_count
    best, bound, tried = max(to_beat, 0 if is_root else 1), 1, 0
    moves = _rank_moves(mind, start, end, telling if telling else doubtful, depth)
    for rank in range(moves):
        survivors, bit = end - start - (mind.moves[depth, rank] >> 8), mind.moves[depth, rank] & 255
        if survivors <= best:
            bound = max(bound, survivors)
            break
        # If surviving here shows that a cell tried before is safe, that one was at least as good.
        if tried & ~_put_survivors_first(mind, start, end, 1 << bit):
            continue
        tried |= 1 << bit
        wins = _most_wins(mind, start, start + survivors, best, depth + 1)
        bound = max(bound, wins)
        if wins > best:
            best = wins
            if is_root:
                _note_candidate(mind, bit, wins)
    memo.key, memo.search, memo.wins = key, mind.search, bound if bound > to_beat else -bound
    return bound


@inner
def _survey(mind: Mind, start: int, end: int) -> tuple[int, int, int, int, int]:
    """The cells in doubt, and for each binary place the cells whose digit varies there."""
    mined = clear = 0
    set_1 = set_2 = set_4 = set_8 = unset_1 = unset_2 = unset_4 = unset_8 = 0
    for index in range(start, end):
        layout = mind.layouts[index]
        safe = ~layout.mines
        mined, clear = mined | layout.mines, clear | safe
        set_1, unset_1 = set_1 | layout.ones, unset_1 | safe ^ layout.ones
        set_2, unset_2 = set_2 | layout.twos, unset_2 | safe ^ layout.twos
        set_4, unset_4 = set_4 | layout.fours, unset_4 | safe ^ layout.fours
        set_8, unset_8 = set_8 | layout.eights, unset_8 | safe ^ layout.eights
    return mined & clear, set_1 & unset_1, set_2 & unset_2, set_4 & unset_4, set_8 & unset_8


@inner
def _key(mind: Mind, start: int, end: int) -> int:
    """A hash of the set of layouts, whatever their order."""
    key = 0
    for index in range(start, end):
        mixed = (mind.layouts[index].mines + 1) * _MIX
        mixed = (mixed ^ mixed >> 32 & 0xFFFFFFFF) * _MIX
        key += mixed ^ mixed >> 29 & 0x7FFFFFFFF
    return key


@inner
def _rank_moves(mind: Mind, start: int, end: int, cells: int, depth: int) -> int:
    """List the cells at this depth, safest first, as 256 * layouts lost + bit."""
    mind.effort -= 20 + 2 * (end - start)
    for bit in range(mind.cell_count):
        mind.mined[bit] = 0
    for index in range(start, end):
        rest = mind.layouts[index].mines & cells
        while rest:
            mind.mined[trailing_zeros(rest)] += 1
            rest &= rest - 1
    count = 0
    while cells:
        bit = trailing_zeros(cells)
        cells &= cells - 1
        move, place = mind.mined[bit] << 8 | bit, count
        while place and mind.moves[depth, place - 1] > move:
            mind.moves[depth, place] = mind.moves[depth, place - 1]
            place -= 1
        mind.moves[depth, place] = move
        count += 1
    return count


@inner
def _split_by_digit(
    mind: Mind, start: int, end: int, bit: int, ones: int, twos: int, fours: int
) -> int:
    """Part the layouts by the lowest binary place in which a cell's digit varies."""
    one = bit & ones
    two = bit & twos & ~ones
    four = bit & fours & ~(ones | twos)
    eight = bit & ~(ones | twos | fours)
    middle = start
    for index in range(start, end):
        layout = mind.layouts[index]
        digit = layout.ones & one | layout.twos & two | layout.fours & four | layout.eights & eight
        _swap(layout, mind.layouts[middle])
        middle += digit != 0
    return middle


@inner
def _put_survivors_first(mind: Mind, start: int, end: int, bit: int) -> int:
    """Gives the cells that hold a mine in any of the survivors."""
    mind.effort -= end - start
    middle, mined = start, 0
    for index in range(start, end):
        mines = mind.layouts[index].mines
        _swap(mind.layouts[index], mind.layouts[middle])
        middle += mines & bit == 0
        mined |= 0 if mines & bit else mines
    return mined


@inner
def _swap(one: Mind, other: Mind) -> None:
    one.mines, other.mines = other.mines, one.mines
    one.ones, other.ones = other.ones, one.ones
    one.twos, other.twos = other.twos, one.twos
    one.fours, other.fours = other.fours, one.fours
    one.eights, other.eights = other.eights, one.eights


@inner
def _note_candidate(mind: Mind, bit: int, wins: int) -> None:
    candidate = mind.candidates[0, mind.weighed]
    candidate.cell, candidate.merit = mind.cells[bit], wins / mind.layout_count
    mind.weighed += 1
