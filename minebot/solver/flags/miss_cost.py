"""The cost of a miss: how many more mines are proved, on average, once a cell turns out empty."""

from itertools import product

import numpy as np

from minebot.board import Board, cells_of
from minebot.solver import Floats, Tiles
from minebot.solver.counting.totals import count
from minebot.solver.counting.workspace import COUNTED, SAFE, Work, Workspace, checkpoint, rollback
from minebot.solver.flags.features import SURE, note_chances
from minebot.solver.flags.outcomes import (
    HIT,
    FlagsPosition,
    Layouts,
    digit_in,
    quick_estimates,
    uncover,
)
from minebot.solver.jit import kernel

# Numbers of layouts, times the board's cells.
_LISTED = 500_000
_SAMPLED = 300_000
_FEW_SAMPLES = 8
_DIGITS_EFFORT = 12_000_000
_EFFORT = 36_000_000


def miss_costs(board: Board, chances: Floats, position: FlagsPosition | None) -> Floats:
    """NaN where there is no move. Without a `position` to count, the costs are quick estimates."""
    costs = _counted_costs(position) if position else quick_estimates(board.tiles, chances).by_miss
    return np.where(board.covered, _symmetrised(costs, board.tiles), np.nan)


def _symmetrised(costs: Floats, tiles: Tiles) -> Floats:
    """Cells that the position's symmetries exchange get one cost, whatever the sampling gave."""
    views = [
        (tiles_view[::down, ::right], costs_view[::down, ::right])
        for tiles_view, costs_view in ((tiles, costs), (tiles.T, costs.T))
        for down, right in product((1, -1), repeat=2)
    ]
    alike = [view for shown, view in views if np.array_equal(shown, tiles)]
    return np.asarray(np.sort(alike, axis=0).mean(axis=0))


def _counted_costs(position: FlagsPosition) -> Floats:
    """Digits are counted exactly. So are floods, where the layouts are few enough to list."""
    board, costs = position.board, position.estimates.by_miss.copy()
    already = np.count_nonzero((position.chances == 1) & ~board.shown_mines)
    deadline = position.effort + _EFFORT + _DIGITS_EFFORT
    flood_sums, floods = _survey_floods(position)
    for cell in cells_of(board.covered & (position.chances < 1)):
        if position.effort > deadline:
            break
        chances, features = position.outcome_chances(cell, 0)
        sure, index = features[:, SURE], position.index(cell)
        if floods[index]:
            sure[0] = flood_sums[index] / floods[index]
        elif chances[0]:
            sampled = position.uncovering([cell], position.draw(_FEW_SAMPLES, cell))
            sure[0] = sampled.features[:, SURE].mean()
        if chances[:HIT].any():
            costs[cell] = np.average(sure[:HIT] - already, weights=chances[:HIT])
    return costs


def _survey_floods(position: FlagsPosition) -> tuple[Floats, Floats]:
    cells = position.board.tiles.size
    layouts = position.every_layout(_LISTED // max(cells, 25))
    if layouts is None:
        layouts = position.draw(_SAMPLED // cells)
    chances = position.scratch.chances
    sums, floods = np.zeros((2, len(chances)))
    deadline = position.effort + _EFFORT
    _flood_all(position.space, layouts, position.hidden, deadline, chances, sums, floods)
    return sums, floods


@kernel
def _flood_all(
    space: Workspace,
    layouts: Layouts,
    hidden: int,
    deadline: int,
    chances: Floats,
    sums: Floats,
    floods: Floats,
) -> None:
    """Open each area of zeros in each layout, and credit its sure mines to every zero in it."""
    work: Work = space[0]
    mark, start = checkpoint(work), work.trail_end
    flooded_in = np.full(len(sums), -1)
    for index in range(len(layouts)):
        layout = layouts[index]
        for cell in range(len(sums)):
            if work.state[cell] > SAFE or layout[cell] or flooded_in[cell] == index:
                continue
            if digit_in(work, layout, cell):
                continue
            uncover(work, layout, cell)
            end = work.trail_end
            if count(work) == COUNTED:
                note_chances(work, chances)
            for position in range(start, end):
                zero = -work.trail[position]
                if zero > 0 and work.digit[zero] == 0:
                    flooded_in[zero] = index
                    sums[zero] += hidden - work.mines_left
                    floods[zero] += 1
            rollback(work, mark)
        if work.effort > deadline:
            break
