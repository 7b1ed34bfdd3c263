"""One count, called from Python."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting.memory import COUNTED, MAX_WEIGHTS, Work, Workspace, workspace
from minebot.solver.counting.position import load, set_odds
from minebot.solver.counting.totals import count, write_chances
from minebot.solver.jit import kernel


class Tally(NamedTuple):
    chances: NDArray[np.float64]
    status: int
    precise: bool
    log_layouts: float
    log_odds: float
    surplus: float
    effort: int
    clash: tuple[int, int]
    """For an impossible position: a clue near the trouble, or (-1, -1) if it is the total."""


def tally(
    tiles: NDArray[np.int8], mines: int, odds: float = 0.0, limit: int = MAX_WEIGHTS
) -> Tally:
    """Count a position. `odds` of a mine are needed with NO_TOTAL; `limit` caps the memory."""
    chances = np.empty(tiles.shape)
    # A copy is always writable and contiguous, so that one compiled version serves every caller.
    return Tally(chances, *_tally(workspace(), tiles.copy(), mines, odds, limit, chances))


@kernel
def _tally(
    space: Workspace,
    tiles: NDArray[np.int8],
    mines: int,
    odds: float,
    limit: int,
    chances: NDArray[np.float64],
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
