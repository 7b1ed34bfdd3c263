"""Exact counting of the layouts that fit a position (weighted model counting).

Python calls `tally`. A kernel uses the pieces, and may suppose things and take them back:

    work = space[0]                      # Python passes in space = thread_workspace()
    load(work, tiles, mines)             # mines is NO_TOTAL if unknown
    if count(work) == COUNTED:           # or IMPOSSIBLE, or TOO_HARD
        chance_of(work, cell)            # exactly 0 or 1 only when proved
        before, mark = work.log_layouts, checkpoint(work)
        open_cell(work, cell, 2)         # or set_cell(work, cell, MINE), or SAFE
        if count(work) == COUNTED:       # redoes only the parts that changed
            exp(work.log_layouts - before)
        rollback(work, mark)
"""

from typing import NamedTuple

import numpy as np

from minebot.solver import Floats, Tiles
from minebot.solver.counting.totals import count, write_chances
from minebot.solver.counting.workspace import (
    COUNTED,
    MAX_WEIGHTS,
    Work,
    Workspace,
    load,
    set_odds,
    thread_workspace,
)
from minebot.solver.jit import kernel


class Tally(NamedTuple):
    chances: Floats
    status: int
    precise: bool
    log_layouts: float
    log_odds: float
    surplus: float
    effort: int
    clash: tuple[int, int]
    """For an impossible position: a clue near the trouble, or (-1, -1) if it is the total."""


def tally(tiles: Tiles, mines: int, odds: float = 0.0, limit: int = MAX_WEIGHTS) -> Tally:
    """Count a position. `odds` of a mine are needed with NO_TOTAL; `limit` caps the memory."""
    chances = np.empty(tiles.shape)
    # A copy is always writable and contiguous, so that one compiled version serves every caller.
    return Tally(chances, *_tally(thread_workspace(), tiles.copy(), mines, odds, limit, chances))


@kernel
def _tally(
    space: Workspace,
    tiles: Tiles,
    mines: int,
    odds: float,
    limit: int,
    chances: Floats,
) -> tuple[int, bool, float, float, float, int, tuple[int, int]]:
    work: Work = space[0]
    load(work, tiles, mines)
    if odds > 0:
        set_odds(work, odds)
    work.effort, work.weight_limit = 0, limit
    status = count(work)
    work.weight_limit = MAX_WEIGHTS
    if status == COUNTED:
        write_chances(work, chances)
    clash = work.clash // work.stride - 1, work.clash % work.stride - 1
    return status, work.precise, work.log_layouts, work.log_odds, work.surplus, work.effort, clash
