"""A position loaded into the counting engine, and the outcomes of the moves that it allows."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Mask
from minebot.solver.counting import COUNTED, NO_TOTAL, workspace
from minebot.solver.counting.tally import tally
from minebot.solver.flags.glance import Floats
from minebot.solver.flags.sight import SIGHT_SIZE, new_scratch
from minebot.solver.flags.whatif import (
    HIT,
    NO_CELL,
    Layouts,
    draw_layouts,
    glance_at_all,
    list_layouts,
    try_layouts,
    try_outcomes,
)

_RAREST = 0.003
_WEIGHT_LIMIT = 300_000
_HARDEST = 150_000
"""The effort of one count, past which a position is too tangled to count hundreds of times."""
_STEPS_PER_LAYOUT = 30


class Glances(NamedTuple):
    """For each cell, as `glance` estimates them."""

    by_hit: Floats
    by_miss: Floats
    offered: Floats


class Outcomes(NamedTuple):
    """What a move may lead to: a row for each case, with its weight and the mines it scores."""

    weights: Floats
    scored: Floats
    sights: Floats


def glance_at(board: Board, chances: Floats, total: int = NO_TOTAL) -> Glances:
    """This leaves the board in the thread's workspace."""
    glances = np.zeros((3, board.height, board.width))
    glance_at_all(workspace(), board.tiles.copy(), total, _padded(chances), glances)
    return Glances(*glances)


class Position:
    """It borrows the thread's workspace: be done with it before anything else is counted."""

    def __init__(self, board: Board, total: int, chances: Floats) -> None:
        self.board = board
        self.chances = chances
        self.hidden = total - int(board.shown_mines.sum())
        self.glances = glance_at(board, chances, total)
        self.space = workspace()
        self.scratch = new_scratch(board.height, board.width)
        self._seed = zlib.crc32(board.covered.tobytes())
        self._stride = board.width + 2
        self.flooding: set[Cell] = set()
        """The cells whose `opening` had to sample floods."""
        self.log_layouts = draw_layouts(self.space, NO_CELL, 0, self._empty_layouts(0))

    @classmethod
    def of(cls, board: Board, totals: Sequence[int]) -> Position | None:
        """With the first of the totals that fits. None if none does, or counting is too hard."""
        for total in totals:
            if 0 <= total <= board.tiles.size:
                counted = tally(board.tiles, total, limit=_WEIGHT_LIMIT)
                if counted.status == COUNTED and counted.precise and counted.effort < _HARDEST:
                    return cls(board, total, counted.chances)
        return None

    @property
    def effort(self) -> int:
        """A clock for the counting done so far."""
        return int(self.space["effort"][0])

    def index(self, cell: Cell) -> int:
        return (cell[0] + 1) * self._stride + cell[1] + 1

    def outcome_chances(self, cell: Cell, rarest: float) -> tuple[Floats, Floats]:
        """The chance of each digit and of a hit, and their sights: see `try_outcomes`."""
        chances, sights = np.zeros(HIT + 1), np.zeros((HIT + 1, SIGHT_SIZE))
        index = self.index(cell)
        try_outcomes(
            self.space, self.scratch, index, self.hidden, rarest, self.log_layouts, chances, sights
        )
        return chances, sights

    def opening(self, cell: Cell, detail: int) -> Outcomes:
        """Exact but for floods, which get their share of `detail` sampled layouts."""
        chances, sights = self.outcome_chances(cell, _RAREST)
        zero, chances[0] = chances[0], 0
        cases = np.flatnonzero(chances >= _RAREST)
        weights, scored, sights = chances[cases], (cases == HIT) * 1.0, sights[cases]
        if zero >= _RAREST:
            self.flooding.add(cell)
            floods = self.uncovering([cell], self.draw(math.ceil(zero * detail), cell))
            weights = np.concatenate([weights, zero * floods.weights])
            scored = np.concatenate([scored, floods.scored])
            sights = np.concatenate([sights, floods.sights])
        return Outcomes(weights / weights.sum(), scored, sights)

    def uncovering(self, cells: Sequence[Cell], layouts: Layouts) -> Outcomes:
        """The outcome of opening all the cells, in each of the layouts."""
        indices = np.array([self.index(cell) for cell in cells], np.int64)
        sights = np.zeros((len(layouts), SIGHT_SIZE))
        try_layouts(self.space, self.scratch, indices, self.hidden, layouts, sights)
        weights = np.full(len(layouts), 1 / len(layouts))
        return Outcomes(weights, layouts[:, indices].sum(axis=1, dtype=np.float64), sights)

    def draw(self, count: int, zero: Cell | None = None) -> Layouts:
        """Random layouts, with a zero at that cell if given. A position always draws the same."""
        layouts = self._empty_layouts(count)
        self._seed += 1 << 32
        draw_layouts(self.space, self.index(zero) if zero else NO_CELL, self._seed, layouts)
        return layouts

    def every_layout(self, limit: int) -> Layouts | None:
        """None if there are more than `limit`."""
        if not self.log_layouts < math.log(limit + 0.5):
            return None
        layouts = self._empty_layouts(round(math.exp(self.log_layouts)))
        found = list_layouts(self.space, layouts, _STEPS_PER_LAYOUT * len(layouts) + 1000)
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
