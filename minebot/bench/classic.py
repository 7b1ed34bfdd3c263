"""One classic game, played to its end. A strategy is handed the open tiles and nothing else."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import cache

import numpy as np

from minebot.bench.simulator import (
    CONTRADICTION,
    COUNTING,
    MINED,
    SINGLE_CLUE,
    Tiles,
    deal,
    open_proved,
)
from minebot.board import Board, Cell, Tile
from minebot.brain import analyze
from minebot.rules import Classic, FirstClick, Level
from minebot.solver import best
from minebot.solver.counting import UNKNOWN, workspace

LOGIC = {
    "best": COUNTING,
    "safest": COUNTING,
    "contradiction": CONTRADICTION,
    "single-clue": SINGLE_CLUE,
}


def wins_game(level: Level, rule: FirstClick, strategy: str, seed: int) -> bool:
    return all(survived for _, _, survived in guesses(level, rule, strategy, seed))


def guesses(
    level: Level, rule: FirstClick, strategy: str, seed: int
) -> Iterator[tuple[Tiles, Cell, bool]]:
    """Each click that was not proved safe: the tiles before it, its cell, and whether it was."""
    space = workspace()
    cell, reach = _first_click(level, rule, strategy == "best")
    digits = np.empty((level.height, level.width), np.int8)
    deal(space, digits, level.mines, seed, cell, reach)
    tiles = np.full_like(digits, Tile.COVERED)
    while True:
        digit = digits[cell]
        yield tiles, cell, bool(digit != MINED)
        if digit == MINED:
            return
        tiles[cell] = digit
        if not open_proved(space, tiles, digits, level.mines, LOGIC[strategy]):
            return
        cell = _next_click(tiles, level.mines, strategy, seed)


@cache
def _first_click(level: Level, rule: FirstClick, is_best: bool) -> tuple[Cell, int]:
    board = Board.fresh(*level)
    cell = analyze(board, Classic(rule), "best" if is_best else "safest").move or (0, 0)
    return cell, best.promised_reach(level, rule, cell)


def _next_click(tiles: Tiles, mines: int, strategy: str, seed: int) -> Cell:
    if LOGIC[strategy] != COUNTING:
        return _random_unknown(tiles, seed)
    if strategy == "best" and (guess := best.search(tiles, mines)):
        return guess.cell  # what `analyze` would come to, without its counting once more
    move = analyze(Board(tiles, mines), strategy=strategy).move
    assert move is not None
    return move


def _random_unknown(tiles: Tiles, seed: int) -> Cell:
    """Any cell that the logic which has just run did not prove a mine."""
    height, width = tiles.shape
    states = workspace()["state"][0, : (height + 2) * (width + 2)].reshape(height + 2, width + 2)
    unknown = np.flatnonzero(states[1:-1, 1:-1] == UNKNOWN)
    place = random.Random(seed * tiles.size + len(unknown)).randrange(len(unknown))
    return divmod(int(unknown[place]), int(width))
