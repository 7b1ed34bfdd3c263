"""Saying why a position is impossible: a smallest set of clues that clash, or the total."""

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Tile, cells_of, name_cell
from minebot.errors import ImpossibleBoard
from minebot.solver.counting import COUNTED, IMPOSSIBLE, NO_TOTAL
from minebot.solver.counting.tally import tally
from minebot.solver.estimates import cores, window

_MOST_NAMED = 6
_EFFORT = 30_000_000
_WINDOW_WEIGHTS = 400_000


def impossible(board: Board) -> ImpossibleBoard:
    """The error for a board that is known to have no layout."""
    alone = tally(board.tiles, NO_TOTAL, 1.0)
    clues = [] if alone.status == COUNTED else _clashing_clues(board, alone.status, alone.clash)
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
        windows = (window(board.tiles, core, 4) for core in cores(board.tiles))
    for tiles, (top, left) in windows:
        if tally(tiles, NO_TOTAL, 1.0, _WINDOW_WEIGHTS).status == IMPOSSIBLE:
            return [(row + top, column + left) for row, column in _needed_clues(tiles)]
    return [near] if status == IMPOSSIBLE else []


def _needed_clues(tiles: NDArray[np.int8]) -> list[Cell]:
    """Blank out clues, in ever smaller batches, for as long as the rest still clash."""
    clues, effort = cells_of(tiles <= 8), 0
    batch = len(clues)
    while batch > 1 and effort < _EFFORT:
        batch = (batch + 1) // 2
        kept: list[Cell] = []
        for start in range(0, len(clues), batch):
            tried = clues[start : start + batch]
            if effort < _EFFORT:
                fewer = tiles.copy()
                fewer[tuple(np.transpose(tried))] = Tile.WRONG_FLAG
                counted = tally(fewer, NO_TOTAL, 1.0, _WINDOW_WEIGHTS)
                effort += counted.effort + 4 * tiles.size
                if counted.status == IMPOSSIBLE:
                    tiles = fewer
                    continue
            kept += tried
        clues = kept
    return clues
