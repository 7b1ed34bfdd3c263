"""Perfect play when few cells are left: expectimax over every layout, bombs included.

The covered cells are the bits of an integer. A search node is a run of `order`: the layouts that
agree with all that has been opened. A won layout is worth 2 points, and a drawn one 1.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.board import Cell, cells_of
from minebot.solver.flags.outcomes import HIT, FlagsPosition
from minebot.solver.flags.standing import Standing, aim, area_sums, bomb_cells
from minebot.solver.jit import inner, kernel

Integers = NDArray[np.int64]

MAX_CELLS = 24
_MAX_LAYOUTS = 4096
_SMALL = 12
_SMALL_STEPS, _LARGER_STEPS = 30_000_000, 5_000_000
_MEMORY_BITS = 19
_NEED_BITS = 6
_MINE_PLANE, _ZERO_PLANE = 4, 5
_MOVERS_BOMB, _OTHERS_BOMB = 1, 2
_STEPS_LEFT, _BEST_MOVE = 0, 1


class Ending(NamedTuple):
    cell: Cell
    bomb: bool
    win_chance: float
    """A draw counts as half."""


class _Search(NamedTuple):
    planes: Integers
    """For each layout: the four bits of what each cell shows, then its mines and its zeros."""
    neighbours: Integers
    targets: Integers
    """For each move, the cells that it opens. Single cells come first, then bombs."""
    inert: int
    """Safe cells that tell nothing and that no flood reaches: one pass is as good as another."""
    any_time: bool
    order: Integers
    keys: Integers
    points: Integers
    notes: Integers


def solve_endgame(position: FlagsPosition, standing: Standing) -> Ending | None:
    """None if the position is too large."""
    board = position.board
    cells = sorted(cells_of(board.covered), key=lambda cell: -position.chances[cell])
    layouts = position.every_layout(_MAX_LAYOUTS) if len(cells) <= MAX_CELLS else None
    if layouts is None or max(standing.my_need, standing.their_need) >> _NEED_BITS:
        return None
    bit_of = {cell: 1 << place for place, cell in enumerate(cells)}
    moves = [(cell, False, bit) for cell, bit in bit_of.items()]
    if standing.my_bomb or standing.their_bomb:
        moves += [
            (centre, True, bits) for bits, centre in _bombs(position, standing, bit_of).items()
        ]
    search = _prepare(position, layouts, bit_of, [bits for *_, bits in moves], standing)
    bombs = standing.my_bomb * _MOVERS_BOMB + standing.their_bomb * _OTHERS_BOMB
    points = _solve(search, standing.my_need, standing.their_need, bombs)
    if search.notes[_STEPS_LEFT] < 0:
        return None
    cell, bomb, _ = moves[search.notes[_BEST_MOVE]]
    return Ending(cell, bomb, points / (2 * len(layouts)))


def _bombs(position: FlagsPosition, standing: Standing, bit_of: dict[Cell, int]) -> dict[int, Cell]:
    """A centre for each different set of cells that a bomb can hit."""
    board, rule = position.board, standing.rule
    centres = {}
    for centre in cells_of(area_sums(board.covered, rule) > 0):
        centres[sum(bit_of[cell] for cell in bomb_cells(board, centre, rule))] = centre
    return {bits: aim(board, centre, rule) for bits, centre in centres.items()}


def _prepare(
    position: FlagsPosition,
    layouts: NDArray[np.int8],
    bit_of: dict[Cell, int],
    targets: list[int],
    standing: Standing,
) -> _Search:
    board, bits = position.board, np.array(list(bit_of.values()), np.int64)
    shown = np.empty((len(layouts), len(bits)), np.int64)
    for place, cell in enumerate(bit_of):
        digits = layouts[:, [position.index(near) for near in board.neighbours(cell)]].sum(axis=1)
        shown[:, place] = np.where(layouts[:, position.index(cell)], HIT, digits)
    planes = [shown >> plane & 1 for plane in range(4)] + [shown == HIT, shown == 0]
    neighbours = np.array(
        [sum(bit_of.get(near, 0) for near in board.neighbours(cell)) for cell in bit_of], np.int64
    )
    ever_zero = (shown == 0).any(axis=0) @ bits
    constant = (shown == shown[0]).all(axis=0) & (shown[0] != HIT)
    return _Search(
        planes=np.stack([plane @ bits for plane in planes], axis=1),
        neighbours=neighbours,
        targets=np.array(targets, np.int64),
        inert=int((constant & ((neighbours | bits) & ever_zero == 0)) @ bits),
        any_time=standing.rule == "always",
        order=np.arange(len(layouts), dtype=np.int64),
        keys=np.zeros(1 << _MEMORY_BITS, np.int64),
        points=np.zeros(1 << _MEMORY_BITS, np.int64),
        notes=np.array([_SMALL_STEPS if len(bits) <= _SMALL else _LARGER_STEPS, 0], np.int64),
    )


@kernel
def _solve(search: _Search, need: int, others_need: int, bombs: int) -> int:
    covered = (1 << len(search.neighbours)) - 1
    return _points(search, 0, len(search.order), covered, need, others_need, bombs)


@inner
def _points(
    search: _Search, start: int, end: int, covered: int, need: int, others_need: int, bombs: int
) -> int:
    """The points of the player to move. The last call to return notes its best move."""
    all_points = 2 * (end - start)
    if need <= 0 or others_need <= 0 or search.notes[_STEPS_LEFT] < 0:
        return all_points if need <= 0 else 0
    first, sure, possible = _survey(search, start, end, covered)
    if not possible:
        return all_points // 2
    key = (covered * _MAX_LAYOUTS + first) << 2 | bombs
    key = (key << _NEED_BITS | need) << _NEED_BITS | others_need
    slot = _slot(key)
    if search.keys[slot] == key:
        return int(search.points[slot])

    cells = _cells_to_try(search, covered, sure, need, bombs)
    may_bomb = bombs & _MOVERS_BOMB and (search.any_time or need > others_need)
    best, best_move = -1, 0
    for move in range(len(search.targets) if may_bomb else len(search.neighbours)):
        is_bomb = move >= len(search.neighbours)
        target = search.targets[move] & (covered if is_bomb else cells)
        if not target:
            continue
        kept = bombs & _OTHERS_BOMB if is_bomb else bombs
        swapped = kept >> 1 | (kept & _MOVERS_BOMB) << 1
        points, low = all_points, start
        while low < end and points > best:
            high, opened, scored = _gather(search, low, end, covered, target)
            rest = covered & ~opened
            if scored and not is_bomb:
                points += _points(search, low, high, rest, need - scored, others_need, kept)
                points -= 2 * (high - low)
            else:
                points -= _points(search, low, high, rest, others_need, need - scored, swapped)
            low = high
        if points > best:
            best, best_move = points, move
        if best == all_points:
            break
    search.keys[slot], search.points[slot], search.notes[_BEST_MOVE] = key, best, best_move
    return best


@inner
def _survey(search: _Search, start: int, end: int, covered: int) -> tuple[int, int, int]:
    """The lowest layout, which names the node, and the sure and the possible mines."""
    first, sure, possible = _MAX_LAYOUTS, covered, 0
    for place in range(start, end):
        layout = search.order[place]
        first = min(first, layout)
        sure &= search.planes[layout, _MINE_PLANE]
        possible |= search.planes[layout, _MINE_PLANE]
    return first, sure, possible & covered


@inner
def _cells_to_try(search: _Search, covered: int, sure: int, need: int, bombs: int) -> int:
    """While there are bombs, even a sure mine may be better left: it decides who is behind."""
    if sure and (not bombs or _bit_count(sure) >= need):
        return _lowest_bit(sure)
    if bombs:
        return covered
    passes = covered & search.inert
    return covered & ~passes | _lowest_bit(passes)


@inner
def _gather(
    search: _Search, start: int, end: int, covered: int, target: int
) -> tuple[int, int, int]:
    """Bring together the layouts in which the move shows what it shows in the first.

    Returns where they end, the cells that open, and the mines among those.
    """
    planes, order, model = search.planes, search.order, search.order[start]
    opened, zeros = target, planes[model, _ZERO_PLANE]
    while opened & zeros:
        zero = _lowest_bit(opened & zeros)
        opened |= search.neighbours[_bit_count(zero - 1)] & covered
        zeros ^= zero
    alike = start + 1
    for place in range(start + 1, end):
        layout, difference = order[place], 0
        for plane in range(4):
            difference |= planes[layout, plane] ^ planes[model, plane]
        if not difference & opened:
            order[place], order[alike] = order[alike], layout
            alike += 1
    search.notes[_STEPS_LEFT] -= 8 + end - start
    return alike, opened, _bit_count(opened & planes[model, _MINE_PLANE])


@inner
def _slot(key: int) -> int:
    return (key * 0x2545F4914F6CDD1D >> 64 - _MEMORY_BITS) & (1 << _MEMORY_BITS) - 1


@inner
def _lowest_bit(bits: int) -> int:
    return bits & -bits


@inner
def _bit_count(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
