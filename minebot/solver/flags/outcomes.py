"""A position loaded into the counter, and the outcomes of the moves that it allows.

The kernels suppose an outcome, count the position that it leaves, and take it back.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Mask, Tile
from minebot.solver import KNOWN_SAFE, Floats, Tiles
from minebot.solver.counting import tally
from minebot.solver.counting.totals import count, draw_layout
from minebot.solver.counting.workspace import (
    COUNTED,
    MINE,
    NO_TOTAL,
    OPEN,
    SAFE,
    UNKNOWN,
    Work,
    Workspace,
    cell_at,
    checkpoint,
    load,
    open_cell,
    propagate,
    rollback,
    set_cell,
    thread_workspace,
)
from minebot.solver.flags.features import (
    FEATURE_COUNT,
    SURE,
    Scratch,
    extract_features,
    new_scratch,
    note_chances,
    quick_estimate,
    take_as_known,
)
from minebot.solver.jit import inner, kernel

_RAREST = 0.003
_WEIGHT_LIMIT = 300_000
_HARDEST = 150_000
"""The effort of one count, past which a position is too tangled to count hundreds of times."""
_STEPS_PER_LAYOUT = 30

Layouts = NDArray[np.int8]
"""A row for each layout, with 1 at each mine. The columns are the workspace's cells."""

HIT = 9
"""The outcomes of opening a cell are the digits and this."""
NO_CELL = 0


class QuickEstimates(NamedTuple):
    """For each cell, as `quick_estimate` estimates them."""

    by_hit: Floats
    by_miss: Floats
    offered: Floats


class Outcomes(NamedTuple):
    """What a move may lead to: a row for each case, with its weight and the mines it scores."""

    weights: Floats
    scored: Floats
    features: Floats


def quick_estimates(tiles: Tiles, chances: Floats, total: int = NO_TOTAL) -> QuickEstimates:
    """This leaves the board in the thread's workspace."""
    estimates = np.zeros((3, *tiles.shape))
    _estimate_all(thread_workspace(), tiles.copy(), total, _padded(chances), estimates)
    return QuickEstimates(*estimates)


class FlagsPosition:
    """It borrows the thread's workspace: be done with it before anything else is counted."""

    def __init__(self, tiles: Tiles, total: int, chances: Floats) -> None:
        self.board = board = Board(np.where(tiles == KNOWN_SAFE, np.int8(Tile.UNREADABLE), tiles))
        self.chances = chances
        self.hidden = total - int(board.shown_mines.sum())
        self.estimates = quick_estimates(tiles, chances, total)
        self.space = thread_workspace()
        self.scratch = new_scratch(board.height, board.width)
        self._seed = zlib.crc32(board.covered.tobytes())
        self._stride = board.width + 2
        self.flooding: set[Cell] = set()
        """The cells whose `opening` had to sample floods."""
        self.log_layouts = _draw_layouts(self.space, NO_CELL, 0, self._empty_layouts(0))

    @classmethod
    def of(cls, tiles: Tiles, totals: Sequence[int]) -> FlagsPosition | None:
        """With the first of the totals that fits. None if none does, or counting is too hard."""
        for total in totals:
            if 0 <= total <= tiles.size:
                counted = tally(tiles, total, limit=_WEIGHT_LIMIT)
                if counted.status == COUNTED and counted.precise and counted.effort < _HARDEST:
                    return cls(tiles, total, counted.chances)
        return None

    @property
    def effort(self) -> int:
        """A clock for the counting done so far."""
        return int(self.space["effort"][0])

    def index(self, cell: Cell) -> int:
        return (cell[0] + 1) * self._stride + cell[1] + 1

    def outcome_chances(self, cell: Cell, rarest: float) -> tuple[Floats, Floats]:
        """The chance of each digit and of a hit, and their features: see `_try_outcomes`."""
        chances, features = np.zeros(HIT + 1), np.zeros((HIT + 1, FEATURE_COUNT))
        index = self.index(cell)
        _try_outcomes(
            self.space,
            self.scratch,
            index,
            self.hidden,
            rarest,
            self.log_layouts,
            chances,
            features,
        )
        return chances, features

    def opening(self, cell: Cell, detail: int) -> Outcomes:
        """Exact but for floods, which get their share of `detail` sampled layouts."""
        chances, features = self.outcome_chances(cell, _RAREST)
        zero, chances[0] = chances[0], 0
        cases = np.flatnonzero(chances >= _RAREST)
        weights, scored, features = chances[cases], (cases == HIT) * 1.0, features[cases]
        if zero >= _RAREST:
            self.flooding.add(cell)
            floods = self.uncovering([cell], self.draw(math.ceil(zero * detail), cell))
            weights = np.concatenate([weights, zero * floods.weights])
            scored = np.concatenate([scored, floods.scored])
            features = np.concatenate([features, floods.features])
        return Outcomes(weights / weights.sum(), scored, features)

    def uncovering(self, cells: Sequence[Cell], layouts: Layouts) -> Outcomes:
        """The outcome of opening all the cells, in each of the layouts."""
        indices = np.array([self.index(cell) for cell in cells], np.int64)
        features = np.zeros((len(layouts), FEATURE_COUNT))
        _try_layouts(self.space, self.scratch, indices, self.hidden, layouts, features)
        weights = np.full(len(layouts), 1 / len(layouts))
        return Outcomes(weights, layouts[:, indices].sum(axis=1, dtype=np.float64), features)

    def draw(self, count: int, zero: Cell | None = None) -> Layouts:
        """Random layouts, with a zero at that cell if given. A position always draws the same."""
        layouts = self._empty_layouts(count)
        self._seed += 1 << 32
        _draw_layouts(self.space, self.index(zero) if zero else NO_CELL, self._seed, layouts)
        return layouts

    def every_layout(self, limit: int) -> Layouts | None:
        """None if there are more than `limit`."""
        if not self.log_layouts < math.log(limit + 0.5):
            return None
        layouts = self._empty_layouts(round(math.exp(self.log_layouts)))
        found = _list_layouts(self.space, layouts, _STEPS_PER_LAYOUT * len(layouts) + 1000)
        return layouts if found == len(layouts) else None

    def as_layouts(self, mines: Mask) -> Layouts:
        return _padded(mines).astype(np.int8)[None]

    def as_boards(self, layouts: Layouts) -> NDArray[np.int8]:
        """Layouts by row and column."""
        return layouts.reshape(len(layouts), -1, self._stride)[:, 1:-1, 1:-1]

    def _empty_layouts(self, count: int) -> Layouts:
        return np.zeros((count, len(self.scratch.chances)), np.int8)


def _padded(values: Floats | Mask) -> Floats:
    padded = np.zeros((values.shape[0] + 2, values.shape[1] + 2))
    padded[1:-1, 1:-1] = values
    return padded.ravel()


@kernel
def _estimate_all(
    space: Workspace, tiles: NDArray[np.int8], total: int, chances: Floats, estimates: Floats
) -> None:
    """Load a position without counting it, and write each cell's `quick_estimate`."""
    work: Work = space[0]
    load(work, tiles, total)
    take_as_known(work, chances)
    distribution = np.empty(9)
    for row in range(work.height):
        for column in range(work.width):
            cell = cell_at(work, row, column)
            if work.state[cell] <= SAFE:
                for index, value in enumerate(quick_estimate(work, chances, cell, distribution)):
                    estimates[index, row, column] = value


@kernel
def _try_outcomes(
    space: Workspace,
    scratch: Scratch,
    cell: int,
    hidden: int,
    rarest: float,
    log_layouts: float,
    chances: Floats,
    features: Floats,
) -> None:
    """The exact chance of each outcome at a cell, and the features after it, before any flood.

    With `rarest` at 0, only the sure mines are written.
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
                features[outcome, SURE] = left - work.mines_left
            elif chances[outcome] >= rarest and outcome:
                note_chances(work, scratch.chances)
                extract_features(work, scratch, left, features[outcome])
        rollback(work, mark)
        if unexplained < max(rarest, 1e-12):
            break


@kernel
def _try_layouts(
    space: Workspace,
    scratch: Scratch,
    cells: NDArray[np.int64],
    hidden: int,
    layouts: Layouts,
    features: Floats,
) -> None:
    """The features after opening the cells, floods included, in each of the layouts."""
    work: Work = space[0]
    mark = checkpoint(work)
    for index in range(len(layouts)):
        layout, left = layouts[index], hidden
        for cell in cells:
            left -= layout[cell]
            uncover(work, layout, cell)
        if count(work) == COUNTED:
            note_chances(work, scratch.chances)
        extract_features(work, scratch, left, features[index])
        rollback(work, mark)


@kernel
def _draw_layouts(space: Workspace, zero: int, seed: int, layouts: Layouts) -> float:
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
def _list_layouts(space: Workspace, layouts: Layouts, steps: int) -> int:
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
            if not propagate(work) or not 0 <= work.mines_left <= work.unknown:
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
