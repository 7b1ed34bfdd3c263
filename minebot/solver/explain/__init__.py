"""Why a cell is safe, a mine or the best guess, in players' words and as marks on the board.

The counting engine decides what is true. This package only finds the simplest argument for it.
"""

from __future__ import annotations

from minebot.board import Board, Cell, Tile, cells_of
from minebot.core.text import counted
from minebot.errors import BoardError
from minebot.solver.explain.guesses import explain_guess, explain_odds, explain_opening
from minebot.solver.explain.narration import name_pattern
from minebot.solver.explain.proofs import easiest, prove
from minebot.solver.explain.wording import Candidate, Explanation, ProofStep, percent, subject
from minebot.solver.odds import Odds

__all__ = [
    "Candidate",
    "Explanation",
    "ProofStep",
    "easiest",
    "explain",
    "explain_guess",
    "explain_opening",
    "name_pattern",
    "percent",
]

_SHOWN: dict[int, str] = {
    Tile.MINE: "is a mine that the game shows",
    Tile.WRONG_FLAG: "is a wrong flag: the game shows that it has no mine",
    Tile.RED: "is a mine that red has found",
    Tile.BLUE: "is a mine that blue has found",
    Tile.UNREADABLE: "could not be read, so it may be anything and gives no clue",
}


def explain(board: Board, cell: Cell, odds: Odds) -> Explanation:
    """Why any cell is what it is."""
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
    if odds.chances[cell] in (0, 1):
        mines = cells_of(board.covered & (odds.chances == 1))
        return prove(board, cell, bool(odds.chances[cell]), mines)
    return explain_odds(board, cell, odds)
