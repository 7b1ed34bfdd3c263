"""What is known of each cell, the single-clue rules, and taking suppositions back."""

import math

import numpy as np
from numpy.typing import NDArray

from minebot.board import SYMBOLS, Tile
from minebot.solver.counting.memory import BORDER, MINE, NO_TOTAL, OPEN, SAFE, UNKNOWN, Work
from minebot.solver.jit import inner

Mark = tuple[int, int, int, int, int, int, int, int, int, int]

EXTREME_ODDS = 1000.0

_STATE_OF_TILE = np.full(len(SYMBOLS), UNKNOWN, np.int8)
_STATE_OF_TILE[:9] = OPEN
_STATE_OF_TILE[[Tile.MINE, Tile.RED, Tile.BLUE]] = MINE
_STATE_OF_TILE[Tile.WRONG_FLAG] = SAFE


@inner
def cell_at(work: Work, row: int, column: int) -> int:
    stride: int = work.stride
    return (row + 1) * stride + column + 1


@inner
def load(work: Work, tiles: NDArray[np.int8], mines: int) -> None:
    """Start from a board's tiles and its total (shown mines included), or NO_TOTAL."""
    clear(work, tiles.shape[0], tiles.shape[1], mines)
    for row in range(work.height):
        for column in range(work.width):
            state = _STATE_OF_TILE[tiles[row, column]]
            if state == OPEN:
                open_cell(work, cell_at(work, row, column), tiles[row, column])
            elif state != UNKNOWN:
                set_cell(work, cell_at(work, row, column), state)
    settle(work)
    set_odds(work, (max(work.mines_left, 0) + 0.5) / (max(work.unknown - work.mines_left, 0) + 0.5))


@inner
def clear(work: Work, height: int, width: int, mines: int) -> None:
    stride = width + 2
    work.height, work.width, work.stride = height, width, stride
    for index in range(8):
        place = index + (index >= 4)
        work.around[index] = (place // 3 - 1) * stride + place % 3 - 1
    for row in range(height + 2):
        rows_near = 1 + (row > 1) + (row < height)
        for column in range(stride):
            cell = row * stride + column
            inside = 0 < row <= height and 0 < column <= width
            work.state[cell] = UNKNOWN if inside else BORDER
            work.free[cell] = rows_near * (1 + (column > 1) + (column < width)) - 1
            work.need[cell] = work.clues[cell] = 0
            work.clue_bit[cell] = 1 << (row % 5 * 5 + column % 5)
    work.has_total, work.mines_left, work.unknown = mines != NO_TOTAL, mines, height * width
    work.trail_end = work.settled = work.counted = work.first_live = work.end_live = 0
    work.part_count = work.box_count = work.member_count = work.step_count = work.weight_count = 0


@inner
def set_odds(work: Work, odds: float) -> None:
    """Only before the first count. Without a total, these odds are the assumed density."""
    work.odds = min(max(odds, 1 / EXTREME_ODDS), EXTREME_ODDS)
    work.log_odds = math.log(work.odds)
    for cells in range(9):
        ways = 1.0
        for mines in range(cells + 1):
            work.ways[cells, mines] = ways
            ways *= work.odds * (cells - mines) / (mines + 1)


@inner
def set_cell(work: Work, cell: int, state: int) -> None:
    """Take an UNKNOWN cell to be SAFE or a MINE."""
    mines = 1 if state == MINE else 0
    work.state[cell] = state
    work.unknown -= 1
    work.mines_left -= mines
    for index in range(8):
        neighbour = cell + work.around[index]
        work.free[neighbour] -= 1
        work.need[neighbour] -= mines
    work.trail[work.trail_end] = cell
    work.trail_end += 1


@inner
def open_cell(work: Work, cell: int, digit: int) -> None:
    """Take an UNKNOWN or SAFE cell to show a digit."""
    if work.state[cell] == UNKNOWN:
        set_cell(work, cell, SAFE)
    work.state[cell] = OPEN
    work.digit[cell] = digit
    work.need[cell] += digit
    bit = work.clue_bit[cell]
    for index in range(8):
        work.clues[cell + work.around[index]] ^= bit
    work.trail[work.trail_end] = -cell
    work.trail_end += 1


@inner
def settle(work: Work) -> bool:
    """Apply the single-clue rules until nothing changes. False if a clue cannot be met."""
    while work.settled < work.trail_end:
        cell = work.trail[work.settled]
        if cell < 0:
            if not _apply_clue(work, -cell):
                return False
        else:
            for index in range(8):
                clue = cell + work.around[index]
                is_live = work.state[clue] == OPEN and work.free[clue] | work.need[clue]
                if is_live and not _apply_clue(work, clue):
                    return False
        work.settled += 1
    return True


@inner
def _apply_clue(work: Work, clue: int) -> bool:
    need, free = work.need[clue], work.free[clue]
    if need < 0 or need > free:
        work.clash = clue
        return False
    if free and (need == 0 or need == free):
        for index in range(8):
            cell = clue + work.around[index]
            if work.state[cell] == UNKNOWN:
                set_cell(work, cell, MINE if need else SAFE)
    return True


@inner
def checkpoint(work: Work) -> Mark:
    return (
        work.trail_end,
        work.settled,
        work.counted,
        work.first_live,
        work.end_live,
        work.part_count,
        work.box_count,
        work.member_count,
        work.step_count,
        work.weight_count,
    )


@inner
def rollback(work: Work, mark: Mark) -> None:
    """Return to a checkpoint, also after a failed count. The results need a new (cheap) count."""
    for position in range(work.trail_end - 1, mark[0] - 1, -1):
        cell = work.trail[position]
        if cell < 0:
            _close_cell(work, -cell)
        else:
            _forget_cell(work, cell)
    work.trail_end, work.settled, work.counted, work.first_live, work.end_live = mark[:5]
    work.part_count, work.box_count, work.member_count = mark[5:8]
    work.step_count, work.weight_count = mark[8:]


@inner
def _close_cell(work: Work, cell: int) -> None:
    work.state[cell] = SAFE
    work.need[cell] -= work.digit[cell]
    bit = work.clue_bit[cell]
    for index in range(8):
        work.clues[cell + work.around[index]] ^= bit


@inner
def _forget_cell(work: Work, cell: int) -> None:
    mines = 1 if work.state[cell] == MINE else 0
    work.state[cell] = UNKNOWN
    work.unknown += 1
    work.mines_left += mines
    for index in range(8):
        neighbour = cell + work.around[index]
        work.free[neighbour] += 1
        work.need[neighbour] += mines
