"""The counter's state, as one record, with unit propagation and a trail to undo it by.

A cell is an index into the board with a border around it. Its neighbours are `cell + around[i]`.

The frontier (unknown cells beside a clue) falls into *parts*, its connected components. A part is a
row of *boxes*: cells that touch the same clues. Between two boxes lie *states*: what half-filled
clues still need. A state has a weight for each number of mines so far. A *step* joins two states.
"""

import math
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebot.board import Tile
from minebot.rules import MAX_SIDE
from minebot.solver import KNOWN_SAFE, Tiles
from minebot.solver.jit import inner

Work = Any
"""A record of type `WORKSPACE`."""
Workspace = NDArray[np.void]
"""An array of one such record. Python hands a kernel this: passing a bare record takes 5 ms."""
Checkpoint = tuple[int, ...]

UNKNOWN, SAFE, MINE, OPEN, BORDER = range(5)
COUNTED, IMPOSSIBLE, TOO_HARD = range(3)
NO_TOTAL = -1

MAX_CELLS = (MAX_SIDE + 2) ** 2
MAX_BOXES = 3 * MAX_CELLS
MAX_OPEN_CLUES = 21  # three bits each in a state's key
MAX_STATES = 1 << 19
MAX_STEPS = 4_000_000
MAX_WEIGHTS = 14_000_000
EXTREME_ODDS = 1000.0

_STATE_OF_TILE = np.full(KNOWN_SAFE + 1, UNKNOWN, np.int8)
_STATE_OF_TILE[:9] = OPEN
_STATE_OF_TILE[[Tile.MINE, Tile.RED, Tile.BLUE]] = MINE
_STATE_OF_TILE[[Tile.WRONG_FLAG, KNOWN_SAFE]] = SAFE


def record(**fields: Any) -> np.dtype[np.void]:
    """A C struct. A field is a type, or a type and the shape of an array of it."""
    return np.dtype(list(fields.items()), align=True)


_PART = record(
    first_box="i4",
    end_box="i4",
    first_member="i4",
    end_member="i4",
    fewest="i4",  # mines
    span="i4",  # how many different numbers of mines, from `fewest` up
    weights="i4",  # where the weight of each starts in `forward`
    before="i4",  # the same for all the parts before this one, taken together
    before_span="i4",
    has_chances="?",
    checksum="i8",
    log_scale="f8",
)
_BOX = record(
    first_member="i4",
    cells="i4",
    first_step="i4",
    end_step="i4",
    source_weights="i4",
    first_weight="i4",
    end_weight="i4",
    rescaled="?",
    chance="f8",
    swap_chance="f8",  # that one given cell is a mine and another is not
)
_STATE = record(key="i8", fewest="i4", most="i4", weights="i4")
_STEP = record(source="i4", target="i4", span="i2", mines="i2")

WORKSPACE = record(
    # The position.
    width="i8",
    height="i8",
    stride="i8",
    around=("i8", 8),
    has_total="?",
    mines_left="i8",
    unknown="i8",
    state=("i1", MAX_CELLS),
    digit=("i1", MAX_CELLS),
    need=("i1", MAX_CELLS),  # the digit (0 if there is none) less the known mines around
    free=("i1", MAX_CELLS),  # unknown neighbours
    clue_bit=("i4", MAX_CELLS),  # differs between any two cells of a 5x5 square
    clues=("i4", MAX_CELLS),  # the bits of the open neighbours: 0 away from the frontier
    trail=("i4", 2 * MAX_CELLS),  # each cell as it became known, and its negative as it opened
    trail_end="i8",
    propagated="i8",  # how much of the trail the single-clue rules have seen
    counted="i8",  # and how much the parts reflect
    clash="i8",  # a cell near the contradiction, or 0 if the total is to blame
    # The results.
    log_layouts="f8",
    chance=("f8", MAX_CELLS),  # on the frontier
    interior="i8",  # unknown cells away from the frontier
    interior_chance="f8",
    precise="?",  # false if the chances (never the proofs) suffered from the range of a float
    surplus="f8",  # how many more mines `odds` would favour than there are
    effort="i8",  # grows with the work done: a clock that gives the same result everywhere
    # Each mine is weighted by the odds of the density, which keeps the likely counts in range.
    odds="f8",
    log_odds="f8",
    ways=("f8", (9, 9)),
    log_factorial=("f8", MAX_CELLS),
    random="u8",
    # The part being built.
    visit="i8",
    visited=("i8", MAX_CELLS),
    slot=("i1", MAX_CELLS),
    left=("i1", MAX_CELLS),  # a clue's cells that are in no box yet
    open_clues=("i4", MAX_OPEN_CLUES),
    open_count="i8",
    used_slots="i8",
    box_shifts=("i8", 8),
    box_lefts=("i8", 8),
    layer="i8",  # which row of `states` is current
    layer_size="i8",
    # Stacks, which `rollback` cuts.
    first_live="i8",
    end_live="i8",
    part_count="i8",
    box_count="i8",
    member_count="i8",
    step_count="i8",
    weight_count="i8",
    weight_limit="i8",
    joint="i8",  # where the weights of the whole frontier start, above the stack
    joint_span="i8",
    joint_fewest="i8",
    live=("i4", MAX_BOXES),
    members=("i4", MAX_BOXES),
    parts=(_PART, MAX_BOXES),
    boxes=(_BOX, MAX_BOXES),
    states=(_STATE, 2 * MAX_STATES),
    table=("i4", 2 * MAX_STATES),
    steps=(_STEP, MAX_STEPS),
    forward=("f8", MAX_WEIGHTS),
    backward=("f8", MAX_WEIGHTS),
)

_of_thread = threading.local()


def thread_workspace() -> Workspace:
    """Whatever it holds lasts only until somebody else loads it."""
    if not hasattr(_of_thread, "space"):
        # It is large, but the system supplies only the pages that get used: usually about 1 MB.
        new = _of_thread.space = np.zeros(1, WORKSPACE)
        new["log_factorial"] = np.fromiter(map(math.lgamma, range(1, MAX_CELLS + 1)), float)
        new["weight_limit"] = MAX_WEIGHTS
    space: Workspace = _of_thread.space
    return space


@inner
def cell_at(work: Work, row: int, column: int) -> int:
    stride: int = work.stride
    return (row + 1) * stride + column + 1


@inner
def load(work: Work, tiles: Tiles, mines: int) -> None:
    """Start from a board's tiles and its total (shown mines included), or NO_TOTAL."""
    clear(work, tiles.shape[0], tiles.shape[1], mines)
    for row in range(work.height):
        for column in range(work.width):
            state = _STATE_OF_TILE[tiles[row, column]]
            if state == OPEN:
                open_cell(work, cell_at(work, row, column), tiles[row, column])
            elif state != UNKNOWN:
                set_cell(work, cell_at(work, row, column), state)
    propagate(work)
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
    work.trail_end = work.propagated = work.counted = work.first_live = work.end_live = 0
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
def propagate(work: Work) -> bool:
    """Unit propagation: the single-clue rules, to a fixed point. False if a clue cannot be met."""
    while work.propagated < work.trail_end:
        cell = work.trail[work.propagated]
        if cell < 0:
            if not _apply_clue(work, -cell):
                return False
        else:
            for index in range(8):
                clue = cell + work.around[index]
                is_live = work.state[clue] == OPEN and work.free[clue] | work.need[clue]
                if is_live and not _apply_clue(work, clue):
                    return False
        work.propagated += 1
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
def checkpoint(work: Work) -> Checkpoint:
    return (
        work.trail_end,
        work.propagated,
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
def rollback(work: Work, mark: Checkpoint) -> None:
    """Return to a checkpoint, also after a failed count. The results need a new (cheap) count."""
    for position in range(work.trail_end - 1, mark[0] - 1, -1):
        cell = work.trail[position]
        if cell < 0:
            _close_cell(work, -cell)
        else:
            _forget_cell(work, cell)
    work.trail_end, work.propagated, work.counted, work.first_live, work.end_live = mark[:5]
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
