"""The best guess: forced risks first, then perfect play if it is within reach, else lookahead."""

import math

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting import COUNTED, SAFE, Work, Workspace, conclude, load
from minebot.solver.guessing.coin_flips import find_coin_flip, is_sealed
from minebot.solver.guessing.endgame import GAVE_UP, solve
from minebot.solver.guessing.layouts import WHOLE_BOARD, list_layouts
from minebot.solver.guessing.lookahead import look_ahead
from minebot.solver.guessing.mind import Mind, Minds
from minebot.solver.jit import inner, kernel

NO_CHOICE, COIN_FLIP, SEALED, ENDGAME, LOOKAHEAD = range(5)

_COSTLIEST_COUNT = 2_000_000  # a search takes dozens of counts


@kernel
def choose(
    space: Workspace, minds: Minds, tiles: NDArray[np.int8], mines: int, only_endgame: bool
) -> tuple[int, int, float]:
    """The kind of guess, its cell and its merit. `mind.candidates` holds the rivals.

    With `only_endgame`, the position may have safe cells, and only the merit is of use.
    """
    work, mind = space[0], minds[0]
    load(work, tiles, mines)
    mind.weighed = mind.effort = work.effort = 0
    if conclude(work) != COUNTED or not work.precise or work.effort > _COSTLIEST_COUNT:
        return NO_CHOICE, 0, 0.0
    if not work.unknown:
        return ENDGAME if only_endgame else NO_CHOICE, 0, 1.0
    if not only_endgame:
        if has_safe_cell(work, 0):
            return NO_CHOICE, 0, 0.0
        cell = find_coin_flip(work, mind)
        if cell:
            return COIN_FLIP, cell, 0.0
        conclude(work)
        for place in range(work.first_live, work.end_live):
            merit = solve_region(work, mind, place) if mind.effort >= 0 else 0.0
            if merit:
                return SEALED, mind.candidates[0, mind.weighed - 1].cell, merit
    merit = solve_region(work, mind, WHOLE_BOARD)
    if merit:
        return ENDGAME, mind.candidates[0, max(mind.weighed - 1, 0)].cell, merit
    if only_endgame:
        return NO_CHOICE, 0, 0.0
    mind.weighed = 0
    look_ahead(work, mind)
    return LOOKAHEAD, mind.candidates[0, 0].cell, mind.candidates[0, 0].merit


@inner
def solve_region(work: Work, mind: Mind, region: int) -> float:
    """The chance to clear the WHOLE_BOARD, or the sealed part at a place. 0 if out of reach."""
    log_layouts = work.log_layouts
    if region != WHOLE_BOARD:
        part = work.parts[work.live[region]]
        if not is_sealed(work, part):
            return 0.0
        log_layouts = part.log_scale - part.fewest * work.log_odds
    if log_layouts > math.log(mind.budget.layouts + 0.5) or not list_layouts(work, mind, region):
        return 0.0
    wins = solve(mind, mind.budget.endgame_effort)
    return 0.0 if wins == GAVE_UP else float(wins / mind.layout_count)


@inner
def has_safe_cell(work: Work, trail_start: int) -> bool:
    for position in range(trail_start, work.trail_end):
        if work.trail[position] > 0 and work.state[work.trail[position]] == SAFE:
            return True
    return False
