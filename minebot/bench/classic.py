"""One simulated classic game. A strategy is handed the open tiles and nothing else."""

import random
from collections.abc import Iterator
from functools import cache

import numpy as np

from minebot.board import Board, Cell, Tile
from minebot.brain import analyze
from minebot.game.dealing import (
    CONTRADICTION,
    COUNTING,
    MINED,
    SINGLE_CLUE,
    cell_states,
    deal,
    deal_no_guess,
    open_proved,
)
from minebot.rules import Classic, FirstClick, Level
from minebot.solver import Tiles
from minebot.solver.counting.workspace import UNKNOWN, thread_workspace
from minebot.solver.guessing import find_guess, promised_reach

LOGIC = {
    "best": COUNTING,
    "safest": COUNTING,
    "contradiction": CONTRADICTION,
    "single-clue": SINGLE_CLUE,
}


def wins_game(
    level: Level, rule: FirstClick, strategy: str, seed: int, no_guess: bool = False
) -> bool:
    return all(survived for _, _, survived in guesses(level, rule, strategy, seed, no_guess))


def guesses(
    level: Level, rule: FirstClick, strategy: str, seed: int, no_guess: bool = False
) -> Iterator[tuple[Tiles, Cell, bool]]:
    """Each click that was not proved safe: the tiles before it, its cell, and whether it was."""
    space = thread_workspace()
    cell, reach = _first_click(level, rule, strategy == "best")
    digits = np.empty((level.height, level.width), np.int8)
    if no_guess:
        digits = deal_no_guess(level, seed, cell)
    else:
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
    return cell, promised_reach(level, rule, cell)


def _next_click(tiles: Tiles, mines: int, strategy: str, seed: int) -> Cell:
    if LOGIC[strategy] != COUNTING:
        return _random_unknown(tiles, seed)
    if strategy == "best" and (guess := find_guess(tiles, mines)):
        return guess.cell  # what `analyze` would come to, without its counting once more
    move = analyze(Board(tiles, mines), strategy=strategy).move
    assert move is not None
    return move


def _random_unknown(tiles: Tiles, seed: int) -> Cell:
    """Any cell that the logic which has just run did not prove a mine."""
    width, unknown = tiles.shape[1], np.flatnonzero(cell_states(tiles) == UNKNOWN)
    place = random.Random(seed * tiles.size + len(unknown)).randrange(len(unknown))
    return divmod(int(unknown[place]), int(width))
