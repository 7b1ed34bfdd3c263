"""The guess that plays for the win, and the exact chance of winning where that is within reach."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Tile
from minebot.rules import FirstClick, Level
from minebot.solver.counting import workspace
from minebot.solver.guess import Guess, GuessKind
from minebot.solver.guessing import choice
from minebot.solver.guessing.book import book_guess
from minebot.solver.guessing.mind import Budget, mind_of_thread
from minebot.solver.odds import Odds

Tiles = NDArray[np.int8]

USUAL = Budget(2000, 2_000_000, candidates=12, stages=1, lookahead_effort=3_000_000)
SMALL = USUAL._replace(layouts=15_000, endgame_effort=60_000_000)
"""For boards so small that most of a game can be played perfectly."""

_SMALL_CELLS, _TINY_CELLS = 64, 30
_AMPLE_CELLS = 40
_KINDS: dict[int, GuessKind] = {
    choice.COIN_FLIP: "coin-flip",
    choice.SEALED: "sealed",
    choice.ENDGAME: "endgame",
    choice.LOOKAHEAD: "lookahead",
}


def best_guess(board: Board, odds: Odds) -> Guess | None:
    """For a position with no safe cell. None where the search has too little to go by."""
    total = odds.total
    if total is None and np.count_nonzero(board.covered & (odds.chances < 1)) >= _AMPLE_CELLS:
        total = round(odds.chances.sum())  # with so much still covered, the total matters little
    if total is None or not _is_searchable(board, odds):
        return None
    return search(_without_marks(board), total, booked=not board.shown_mines.any())


def search(tiles: Tiles, mines: int, booked: bool = True) -> Guess | None:
    if booked and (guess := book_guess(tiles, mines)):
        return guess
    return search_within(_budget(tiles), tiles, mines)


def search_within(budget: Budget, tiles: Tiles, mines: int) -> Guess | None:
    minds = mind_of_thread()
    minds["budget"] = budget
    kind, chosen, _ = choice.choose(workspace(), minds, tiles, mines, False)
    if kind == choice.NO_CHOICE:
        return None
    stride = tiles.shape[1] + 2
    weighed = minds["candidates"][0, 0, : minds["weighed"][0]].tolist()
    merits = {_unpadded(cell, stride): merit for cell, *_, merit in weighed}
    return Guess(_KINDS[kind], _unpadded(chosen, stride), merits)


def win_chance(board: Board, odds: Odds) -> float | None:
    """With perfect play from here, or None if too many layouts remain."""
    if board.mine_count is None or not _is_searchable(board, odds):
        return None
    return _perfect_play(_without_marks(board), board.mine_count)


def first_guess(height: int, width: int, mines: int | None, rule: FirstClick) -> Guess:
    """A corner is likeliest to open an area. If any cell does, one further in opens more.

    On a tiny board every cell is tried instead, and its merit is exact.
    """
    if mines is not None and (merits := _first_merits(Level(width, height, mines), rule)):
        return Guess("first", max(merits, key=merits.__getitem__), merits)
    inset = 0 if rule != "opening" else 3 if width * height > 16 * 16 else 2
    return Guess("first", (min(inset, (height - 1) // 2), min(inset, (width - 1) // 2)))


def promised_reach(level: Level, rule: FirstClick, cell: Cell) -> int:
    """How far from a first click there is no mine: -1 for no promise, as far as the mines fit."""
    rows = min(cell[0] + 2, level.height) - max(cell[0] - 1, 0)
    columns = min(cell[1] + 2, level.width) - max(cell[1] - 1, 0)
    if rule == "opening" and level.mines <= level.width * level.height - rows * columns:
        return 1
    return -1 if rule == "any" else 0


def _first_merits(level: Level, rule: FirstClick) -> dict[Cell, float]:
    width, height, mines = level
    cells = width * height
    if cells > _TINY_CELLS or not 0 < math.comb(cells - 1, mines) <= SMALL.layouts:
        return {}
    merits = {}
    for row, column in np.ndindex((height + 1) // 2, (width + 1) // 2):
        if width == height and row > column:
            continue
        reach = max(promised_reach(level, rule, (row, column)), 0)
        tiles = np.full((height, width), Tile.COVERED, np.int8)
        promised = np.s_[
            max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1
        ]
        tiles[promised] = Tile.WRONG_FLAG  # known to be safe, and not yet open
        chance = _perfect_play(tiles, mines)
        if chance is None:
            return {}
        merits[row, column] = chance * (1 - mines / cells if rule == "any" else 1)
    return merits


def _perfect_play(tiles: Tiles, mines: int) -> float | None:
    minds = mind_of_thread()
    minds["budget"] = _budget(tiles)
    kind, _, merit = choice.choose(workspace(), minds, tiles, mines, True)
    return merit if kind == choice.ENDGAME else None


def _budget(tiles: Tiles) -> Budget:
    return SMALL if tiles.size <= _SMALL_CELLS else USUAL


def _is_searchable(board: Board, odds: Odds) -> bool:
    """The search takes it that every cell without a mine can be opened and read."""
    return odds.exact and not board.count(Tile.UNREADABLE) and not board.count(Tile.WRONG_FLAG)


def _without_marks(board: Board) -> Tiles:
    return np.where(board.covered, np.int8(Tile.COVERED), board.tiles)


def _unpadded(cell: int, stride: int) -> Cell:
    return cell // stride - 1, cell % stride - 1
