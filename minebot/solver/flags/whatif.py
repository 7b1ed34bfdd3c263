"""The kernels that suppose a move's outcome, count the position it leaves, and take it back."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting import (
    COUNTED,
    MINE,
    OPEN,
    SAFE,
    UNKNOWN,
    Work,
    Workspace,
    cell_at,
    checkpoint,
    count,
    draw_layout,
    load,
    open_cell,
    rollback,
    set_cell,
    settle,
)
from minebot.solver.flags.glance import Floats, glance, take_as_known
from minebot.solver.flags.sight import SURE, Scratch, describe, note_chances
from minebot.solver.jit import inner, kernel

Layouts = NDArray[np.int8]
"""A row for each layout, with 1 at each mine. The columns are the workspace's cells."""

HIT = 9
"""The outcomes of opening a cell are the digits and this."""
NO_CELL = 0


@kernel
def glance_at_all(
    space: Workspace, tiles: NDArray[np.int8], total: int, chances: Floats, glances: Floats
) -> None:
    """Load a position without counting it, and write each cell's `glance`."""
    work: Work = space[0]
    load(work, tiles, total)
    take_as_known(work, chances)
    spread = np.empty(9)
    for row in range(work.height):
        for column in range(work.width):
            cell = cell_at(work, row, column)
            if work.state[cell] <= SAFE:
                for index, value in enumerate(glance(work, chances, cell, spread)):
                    glances[index, row, column] = value


@kernel
def try_outcomes(
    space: Workspace,
    scratch: Scratch,
    cell: int,
    hidden: int,
    rarest: float,
    log_layouts: float,
    chances: Floats,
    sights: Floats,
) -> None:
    """The exact chance of each outcome at a cell, and the sight after it, before any flood.

    With `rarest` at 0, a sight holds only its sure mines.
    """
    work: Work = space[0]
    known, mark = -work.need[cell], checkpoint(work)
    digits, unknown = work.free[cell] + 1, work.state[cell] == UNKNOWN
    unexplained = 1.0
    for step in range(-1 if unknown else 0, digits):
        outcome = HIT if step < 0 else known + step
        if outcome == HIT:
            set_cell(work, cell, MINE)
        else:
            open_cell(work, cell, outcome)
        if count(work) == COUNTED:
            chances[outcome] = math.exp(work.log_layouts - log_layouts)
            unexplained -= chances[outcome]
            left = hidden - (outcome == HIT)
            if not rarest:
                note_chances(work, scratch.chances)
                sights[outcome, SURE] = left - work.mines_left
            elif chances[outcome] >= rarest and outcome:
                note_chances(work, scratch.chances)
                describe(work, scratch, left, sights[outcome])
        rollback(work, mark)
        if unexplained < max(rarest, 1e-12):
            break


@kernel
def try_layouts(
    space: Workspace,
    scratch: Scratch,
    cells: NDArray[np.int64],
    hidden: int,
    layouts: Layouts,
    sights: Floats,
) -> None:
    """The sight after opening the cells, floods included, in each of the layouts."""
    work: Work = space[0]
    mark = checkpoint(work)
    for index in range(len(layouts)):
        layout, left = layouts[index], hidden
        for cell in cells:
            left -= layout[cell]
            uncover(work, layout, cell)
        if count(work) == COUNTED:
            note_chances(work, scratch.chances)
        describe(work, scratch, left, sights[index])
        rollback(work, mark)


@kernel
def draw_layouts(space: Workspace, zero: int, seed: int, layouts: Layouts) -> float:
    """Fill `layouts` at random, with a zero at that cell unless it is NO_CELL.

    Returns the logarithm of how many there are to draw from, or NaN if they cannot be counted.
    """
    work: Work = space[0]
    mark, log_layouts = checkpoint(work), math.nan
    if zero != NO_CELL:
        open_cell(work, zero, 0)
    if count(work) == COUNTED:
        work.random, log_layouts = seed, work.log_layouts
        for index in range(len(layouts)):
            draw_layout(work, layouts[index])
    if zero != NO_CELL:
        rollback(work, mark)
    return log_layouts


@kernel
def list_layouts(space: Workspace, layouts: Layouts, steps: int) -> int:
    """Write every layout and return how many, or -1 if the rows or the steps run out."""
    work: Work = space[0]
    size, mark = layouts.shape[1], checkpoint(work)
    # A path through the tree of guesses: whether each cell that had to be guessed is a mine.
    path = np.zeros(size + 1, np.int8)
    found = 0
    for _ in range(steps):
        depth, fits = _follow(work, path)
        if fits:
            if found == len(layouts):
                break
            for cell in range(size):
                layouts[found, cell] = work.state[cell] == MINE
            found += 1
        rollback(work, mark)
        while depth and path[depth - 1]:
            depth -= 1
            path[depth] = 0
        if not depth:
            return found
        path[depth - 1] = 1
    rollback(work, mark)
    return -1


@inner
def _follow(work: Work, path: NDArray[np.int8]) -> tuple[int, bool]:
    """Make the path's guesses. Returns how many were needed, and whether a layout resulted."""
    depth = 0
    for cell in range(len(path) - 1):
        if work.state[cell] == UNKNOWN:
            set_cell(work, cell, MINE if path[depth] else SAFE)
            depth += 1
            if not settle(work) or not 0 <= work.mines_left <= work.unknown:
                return depth, False
    return depth, True


@inner
def uncover(work: Work, layout: NDArray[np.int8], cell: int) -> None:
    """Play a cell as the game would. The trail serves as the flood's queue."""
    if layout[cell]:
        if work.state[cell] == UNKNOWN:
            set_cell(work, cell, MINE)
        return
    position = work.trail_end
    _show(work, layout, cell)
    while position < work.trail_end:
        opened = -work.trail[position]
        position += 1
        if opened > 0 and work.digit[opened] == 0:
            for index in range(8):
                _show(work, layout, opened + work.around[index])


@inner
def digit_in(work: Work, layout: NDArray[np.int8], cell: int) -> int:
    digit = 0
    for index in range(8):
        digit += layout[cell + work.around[index]]
    return digit


@inner
def _show(work: Work, layout: NDArray[np.int8], cell: int) -> None:
    if work.state[cell] < OPEN:
        open_cell(work, cell, digit_in(work, layout, cell))
