"""The answer to "what about this cell?"."""

from __future__ import annotations

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Tile
from minebot.core.text import counted
from minebot.errors import BoardError
from minebot.solver.explain.clues import Clues
from minebot.solver.explain.proofs import prove
from minebot.solver.explain.wording import Explanation, percent, subject

_SHOWN: dict[int, str] = {
    Tile.MINE: "is a mine that the game shows",
    Tile.WRONG_FLAG: "is a wrong flag: the game shows that it has no mine",
    Tile.RED: "is a mine that red has found",
    Tile.BLUE: "is a mine that blue has found",
    Tile.UNREADABLE: "could not be read, so it may be anything and gives no clue",
}


def explain(
    board: Board,
    cell: Cell,
    probabilities: NDArray[np.float64],
    safe: Container[Cell],
    mines: Container[Cell],
) -> Explanation:
    """Why any cell is what it is, given the odds and the proved cells."""
    if not (0 <= cell[0] < board.height and 0 <= cell[1] < board.width):
        raise BoardError(
            f"{subject(cell)} is off the board, which has {counted(board.height, 'row')} "
            f"and {counted(board.width, 'column')}."
        )
    tile = int(board.tiles[cell])
    if tile <= 8:
        text = f"{subject(cell)} is open, and touches {counted(tile, 'mine')}."
        return Explanation(text, (cell,), "shown")
    if tile in _SHOWN:
        return Explanation(f"{subject(cell)} {_SHOWN[tile]}.", (), "shown")
    if cell in safe or cell in mines:
        return prove(board, cell, mine=cell in mines)
    touching = Clues(board).touching(cell)
    if not touching:
        source = "No clue touches it, so it shares the mines that the clues leave over"
    elif len(touching) == 1:
        source = f"It touches only {touching[0]}"
    else:
        source = f"It touches {len(touching)} clues, which do not settle it"
    chance = percent(probabilities[cell])
    text = f"{subject(cell)} is not proved: its chance of a mine is {chance}. {source}."
    return Explanation(text, tuple(clue.place for clue in touching), "odds")
