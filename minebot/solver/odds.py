"""Every cell's chance of a mine, never falsely certain; or why the position is impossible."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from minebot.board import Board, Cell, Tile, cells_of, margins, name_cell
from minebot.errors import ImpossibleBoard
from minebot.solver import KNOWN_SAFE, Floats, Tiles
from minebot.solver.counting import Tally, tally
from minebot.solver.counting.workspace import COUNTED, EXTREME_ODDS, IMPOSSIBLE, NO_TOTAL, TOO_HARD

USUAL_DENSITY = 0.2
DOUBT = 1e-9
"""How far from 0 and 1 a chance stays when only an assumption or an estimate is behind it."""

_RETRIES = 8
_RETRY_EFFORT = 60_000_000

Area = tuple[slice, slice]

_CORE = 6
_MARGINS = (4, 3, 2, 1)
_WINDOW_WEIGHTS = 400_000
_ESTIMATE_EFFORT = 50_000_000

_MOST_NAMED = 6
_CLASH_EFFORT = 30_000_000


@dataclass(frozen=True)
class Odds:
    chances: Floats
    """0 on open cells and 1 on shown mines. Elsewhere exactly 0 or 1 only if proved."""
    exact: bool
    total: int | None
    """The mine total behind the chances, known or assumed."""
    density: float | None = None
    """The density that was assumed instead, if there is no total."""


def find_odds(board: Board) -> Odds:
    """Raises ImpossibleBoard if no layout fits."""
    if board.open_sides:
        return _with_open_sides(board)
    if board.mine_count is None:
        return _without_total(board)
    counted = _with_total(board, board.mine_count)
    if counted.status == COUNTED:
        return Odds(counted.chances, counted.precise, board.mine_count)
    if counted.status == IMPOSSIBLE:
        raise _impossible(board)
    chances, _ = _at_density(board, _density(board, board.mine_count))
    if not np.count_nonzero(chances == 1) <= board.mine_count <= np.count_nonzero(chances):
        raise _impossible(board)
    return Odds(chances, False, board.mine_count)


def _with_open_sides(board: Board) -> Odds:
    """The proofs hold however the board goes on. The chances take it that it does."""
    try:
        odds = _without_total(board.widened)
    except ImpossibleBoard as error:
        (top, _), (left, _) = margins(board.open_sides)
        raise _clash(board, [(row - top, column - left) for row, column in error.clues]) from None
    return Odds(board.narrowed(odds.chances).copy(), False, None, odds.density)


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


def _at_density(board: Board, density: float) -> tuple[Floats, bool]:
    odds = density / (1 - density)
    counted = _count(board, NO_TOTAL, odds)
    if counted.status == COUNTED:
        return counted.chances, counted.precise
    chances = None if counted.status == IMPOSSIBLE else _estimate(board.tiles, odds)
    if chances is None:
        raise _impossible(board)
    return chances, False


def _density(board: Board, total: int) -> float:
    return min(max(total / board.tiles.size, 0.01), 0.99)


def _estimate(tiles: Tiles, odds: float) -> Floats | None:
    """Chances for a position too tangled to count, from small windows. None if one has no layout.

    A window leaves out clues and the total, so whatever it proves holds on the whole board.
    """
    chances = np.full(tiles.shape, odds / (1 + odds))
    chances[(tiles <= 8) | (tiles == Tile.WRONG_FLAG)] = 0
    chances[np.isin(tiles, [Tile.MINE, Tile.RED, Tile.BLUE])] = 1
    all_cores = list(_cores(tiles))
    credit = 0
    for core in all_cores:
        credit += _ESTIMATE_EFFORT // len(all_cores)
        for margin in _MARGINS if credit > 0 else _MARGINS[-2:]:
            part, (top, left) = window(tiles, core, margin)
            counted = tally(part, NO_TOTAL, odds, _WINDOW_WEIGHTS)
            credit -= counted.effort
            if counted.status == IMPOSSIBLE:
                return None
            if counted.status == COUNTED:
                height, width = chances[core].shape
                row, column = core[0].start - top, core[1].start - left
                chances[core] = counted.chances[row : row + height, column : column + width]
                break
    return chances


def _cores(tiles: Tiles) -> Iterator[Area]:
    for top in range(0, tiles.shape[0], _CORE):
        for left in range(0, tiles.shape[1], _CORE):
            yield slice(top, top + _CORE), slice(left, left + _CORE)


def window(tiles: Tiles, core: Area, margin: int) -> tuple[Tiles, tuple[int, int]]:
    """The tiles around a core, and their top left cell. Clues on a cut edge lose their digits."""
    top, left = max(core[0].start - margin, 0), max(core[1].start - margin, 0)
    bottom, right = core[0].stop + margin, core[1].stop + margin
    part = tiles[top:bottom, left:right].copy()
    is_cut = top > 0, bottom < tiles.shape[0], left > 0, right < tiles.shape[1]
    for edge, cut in zip((part[0], part[-1], part[:, 0], part[:, -1]), is_cut, strict=True):
        if cut:
            edge[edge <= 8] = KNOWN_SAFE
    return part, (top, left)


def _impossible(board: Board) -> ImpossibleBoard:
    """The error for a board that is known to have no layout."""
    alone = tally(board.tiles, NO_TOTAL, 1.0)
    clues = [] if alone.status == COUNTED else _clashing_clues(board, alone.status, alone.clash)
    return _clash(board, clues)


def _clash(board: Board, clues: list[Cell]) -> ImpossibleBoard:
    if not clues:
        return _wrong_total(board)
    names = [f"the {board.tiles[clue]} at {name_cell(clue)}" for clue in clues[:_MOST_NAMED]]
    if len(clues) > _MOST_NAMED:
        names.append(f"{len(clues) - _MOST_NAMED} more clues")
    if len(clues) == 1:
        trouble = f"{names[0]} does not fit the cells around it. Check it and its neighbours."
    else:
        trouble = f"{'; '.join(names[:-1])} and {names[-1]} cannot all be right. Check them."
    return ImpossibleBoard(f"This position is impossible: {trouble}", clues)


def _wrong_total(board: Board) -> ImpossibleBoard:
    frontier = [
        clue
        for clue in cells_of(board.opened & (board.tiles > 0))
        if any(board.tiles[cell] > 8 for cell in board.neighbours(clue))
    ]
    return ImpossibleBoard(
        f"This position is impossible: no layout with a total of {board.mine_count} mines fits its "
        "clues and covered cells. Check the mine total.",
        frontier,
    )


def _clashing_clues(board: Board, status: int, near: Cell) -> list[Cell]:
    if status == IMPOSSIBLE:
        core = slice(near[0], near[0] + 1), slice(near[1], near[1] + 1)
        windows = (window(board.tiles, core, 2**power) for power in range(9))
    else:
        windows = (window(board.tiles, core, 4) for core in _cores(board.tiles))
    for tiles, (top, left) in windows:
        if tally(tiles, NO_TOTAL, 1.0, _WINDOW_WEIGHTS).status == IMPOSSIBLE:
            return [(row + top, column + left) for row, column in _needed_clues(tiles)]
    return [near] if status == IMPOSSIBLE else []


def _needed_clues(tiles: Tiles) -> list[Cell]:
    """A minimal unsatisfiable subset: drop ever smaller batches of clues while the rest clash."""
    clues, effort = cells_of(tiles <= 8), 0
    batch = len(clues)
    while batch > 1 and effort < _CLASH_EFFORT:
        batch = (batch + 1) // 2
        kept: list[Cell] = []
        for start in range(0, len(clues), batch):
            tried = clues[start : start + batch]
            if effort < _CLASH_EFFORT:
                fewer = tiles.copy()
                fewer[tuple(np.transpose(tried))] = KNOWN_SAFE
                counted = tally(fewer, NO_TOTAL, 1.0, _WINDOW_WEIGHTS)
                effort += counted.effort + 4 * tiles.size
                if counted.status == IMPOSSIBLE:
                    tiles = fewer
                    continue
            kept += tried
        clues = kept
    return clues
