"""The game's side of a simulated game: dealing mines, and opening all that needs no guess."""

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting import (
    COUNTED,
    MINE,
    SAFE,
    UNKNOWN,
    Work,
    Workspace,
    adopt_proofs,
    cell_at,
    checkpoint,
    count,
    load,
    open_cell,
    random_below,
    rollback,
    set_cell,
    settle,
)
from minebot.solver.jit import inner, kernel

Tiles = NDArray[np.int8]

MINED = -1
SINGLE_CLUE, CONTRADICTION, COUNTING = range(3)


@kernel
def deal(
    space: Workspace, digits: Tiles, mines: int, seed: int, first: tuple[int, int], reach: int
) -> None:
    """Fill `digits` with a layout that has no mine within `reach` of the first click."""
    work = space[0]
    work.random = seed
    height, width = digits.shape
    for row in range(height):
        for column in range(width):
            digits[row, column] = 0
    while mines:
        row, column = divmod(random_below(work, height * width), width)
        if (
            digits[row, column] == MINED
            or max(abs(row - first[0]), abs(column - first[1])) <= reach
        ):
            continue
        digits[row, column] = MINED
        mines -= 1
        for near_row in range(max(row - 1, 0), min(row + 2, height)):
            for near_column in range(max(column - 1, 0), min(column + 2, width)):
                digits[near_row, near_column] += digits[near_row, near_column] != MINED


@kernel
def open_proved(space: Workspace, tiles: Tiles, digits: Tiles, mines: int, logic: int) -> int:
    """Open cells for as long as the logic proves any safe. Gives the safe cells still covered."""
    work = space[0]
    load(work, tiles, mines)
    position = 0
    while True:
        while position < work.trail_end:
            cell = work.trail[position]
            position += 1
            if cell > 0 and work.state[cell] == SAFE:
                row, column = cell // work.stride - 1, cell % work.stride - 1
                tiles[row, column] = digits[row, column]
                open_cell(work, cell, digits[row, column])
        settle(work)
        if position == work.trail_end and not _prove_more(work, logic):
            return int(work.unknown - work.mines_left)


@inner
def _prove_more(work: Work, logic: int) -> bool:
    if logic == COUNTING:
        return count(work) == COUNTED and adopt_proofs(work)
    return logic == CONTRADICTION and _refute_mines(work)


@inner
def _refute_mines(work: Work) -> bool:
    """Suppose a mine in each frontier cell: it is safe if the single-clue rules then clash."""
    found = False
    for cell in range(cell_at(work, work.height, 0)):
        if work.state[cell] == UNKNOWN and work.clues[cell]:
            mark = checkpoint(work)
            set_cell(work, cell, MINE)
            fits = settle(work)
            rollback(work, mark)
            if not fits:
                set_cell(work, cell, SAFE)
                settle(work)
                found = True
    return found
