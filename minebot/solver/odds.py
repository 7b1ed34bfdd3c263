"""Every cell's chance of a mine: counted exactly where possible, and never falsely certain."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board
from minebot.solver.clashes import impossible
from minebot.solver.counting import COUNTED, IMPOSSIBLE, NO_TOTAL, TOO_HARD
from minebot.solver.counting.position import EXTREME_ODDS
from minebot.solver.counting.tally import Tally, tally
from minebot.solver.estimates import estimate

USUAL_DENSITY = 0.2
DOUBT = 1e-9
"""How far from 0 and 1 a chance stays when only an assumption or an estimate is behind it."""

_RETRIES = 8
_RETRY_EFFORT = 60_000_000


@dataclass(frozen=True)
class Odds:
    chances: NDArray[np.float64]
    """0 on open cells and 1 on shown mines. Elsewhere exactly 0 or 1 only if proved."""
    exact: bool
    total: int | None
    """The mine total behind the chances, known or assumed."""
    density: float | None = None
    """The density that was assumed instead, if there is no total."""


def find_odds(board: Board) -> Odds:
    """Raises ImpossibleBoard if no layout fits."""
    if board.mine_count is None:
        return _without_total(board)
    counted = _with_total(board, board.mine_count)
    if counted.status == COUNTED:
        return Odds(counted.chances, counted.precise, board.mine_count)
    if counted.status == IMPOSSIBLE:
        raise impossible(board)
    chances, _ = _at_density(board, _density(board, board.mine_count))
    if not np.count_nonzero(chances == 1) <= board.mine_count <= np.count_nonzero(chances):
        raise impossible(board)
    return Odds(chances, False, board.mine_count)


def _count(board: Board, total: int, odds: float = 0.0) -> Tally:
    """A tangle that is too hard in one order of its cells often yields in another."""
    counted = tally(board.tiles, total, odds)
    if counted.status != TOO_HARD:
        return counted
    turned = tally(board.tiles.T, total, odds)
    return turned._replace(chances=np.ascontiguousarray(turned.chances.T))


def _with_total(board: Board, total: int) -> Tally:
    """On crafted boards the likely totals lie far from the real one: shift the odds until not."""
    counted = _count(board, total)
    low, high = -math.log(EXTREME_ODDS), math.log(EXTREME_ODDS)
    for _ in range(min(_RETRIES, _RETRY_EFFORT // (counted.effort + 1))):
        if counted.status != COUNTED or counted.precise:
            break
        low, high = (low, counted.log_odds) if counted.surplus > 0 else (counted.log_odds, high)
        counted = _count(board, total, math.exp((low + high) / 2))
    return counted


def _without_total(board: Board) -> Odds:
    """Proofs come from the clues alone. An assumed total that fits them sets the other chances."""
    assumed = board.assumed_mines
    if assumed is not None and not 0 <= assumed <= board.tiles.size:
        assumed = None
    density = USUAL_DENSITY if assumed is None else _density(board, assumed)
    chances, exact = _at_density(board, density)
    if assumed is not None and exact:
        weighted = _with_total(board, assumed)
        if weighted.status == COUNTED:
            proved = (chances == 0) | (chances == 1)
            doubted = weighted.chances.clip(DOUBT, 1 - DOUBT)
            return Odds(np.where(proved, chances, doubted), weighted.precise, assumed)
    return Odds(chances, exact, None, density)


def _at_density(board: Board, density: float) -> tuple[NDArray[np.float64], bool]:
    odds = density / (1 - density)
    counted = _count(board, NO_TOTAL, odds)
    if counted.status == COUNTED:
        return counted.chances, counted.precise
    chances = None if counted.status == IMPOSSIBLE else estimate(board.tiles, odds)
    if chances is None:
        raise impossible(board)
    return chances, False


def _density(board: Board, total: int) -> float:
    return min(max(total / board.tiles.size, 0.01), 0.99)
