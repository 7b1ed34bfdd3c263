"""One simulated classic game. A strategy is handed the open tiles and nothing else."""

import random
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from minebot.board import Board, Cell, Tile
from minebot.brain import Strategy, analyze, built_in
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
COUNTS_EXACTLY = [strategy for strategy, logic in LOGIC.items() if logic == COUNTING]
_reach = cache(promised_reach)


class Game(NamedTuple):
    digits: Tiles
    """The layout: what each cell would show, or MINED."""
    guesses: list[Cell]
    """The clicks that were not proved safe, from the first on."""
    won: bool


def play(
    level: Level, rule: FirstClick, strategy: Strategy, seed: int, no_guess: bool = False
) -> Game:
    first = _first_click(level, rule, strategy)
    digits = _dealt(level, rule, first, seed, no_guess)
    cells = [cell for _, cell, _ in _guesses(digits, level, first, strategy, seed)]
    return Game(digits, cells, bool(digits[cells[-1]] != MINED))


def guesses(
    level: Level, rule: FirstClick, strategy: Strategy, seed: int, no_guess: bool = False
) -> Iterator[tuple[Tiles, Cell, bool]]:
    """Each click that was not proved safe: the tiles before it, its cell, and whether it was."""
    first = _first_click(level, rule, strategy)
    return _guesses(_dealt(level, rule, first, seed, no_guess), level, first, strategy, seed)


def _dealt(level: Level, rule: FirstClick, first: Cell, seed: int, no_guess: bool) -> Tiles:
    if no_guess:
        return deal_no_guess(level, seed, first)
    digits = np.empty((level.height, level.width), np.int8)
    deal(thread_workspace(), digits, level.mines, seed, first, _reach(level, rule, first))
    return digits


def _guesses(
    digits: Tiles, level: Level, cell: Cell, strategy: Strategy, seed: int
) -> Iterator[tuple[Tiles, Cell, bool]]:
    space, tiles = thread_workspace(), np.full_like(digits, Tile.COVERED)
    while True:
        digit = digits[cell]
        yield tiles, cell, bool(digit != MINED)
        if digit == MINED:
            return
        tiles[cell] = digit
        if not open_proved(space, tiles, digits, level.mines, LOGIC[built_in(strategy)]):
            return
        cell = _next_click(tiles, level.mines, strategy, seed)


def _first_click(level: Level, rule: FirstClick, strategy: Strategy) -> Cell:
    if callable(strategy):
        return analyze(Board.fresh(*level), Classic(rule), strategy).move or (0, 0)
    return _usual_first_click(level, rule, "best" if strategy == "best" else "safest")


@cache
def _usual_first_click(level: Level, rule: FirstClick, strategy: str) -> Cell:
    return analyze(Board.fresh(*level), Classic(rule), strategy).move or (0, 0)


def _next_click(tiles: Tiles, mines: int, strategy: Strategy, seed: int) -> Cell:
    if LOGIC[built_in(strategy)] != COUNTING:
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
