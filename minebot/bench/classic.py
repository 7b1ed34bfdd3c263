"""One simulated classic game. A strategy is handed the open tiles and nothing else."""

import random
from collections.abc import Iterator
from functools import cache

import numpy as np

from minebot.board import Board, Cell, Tile
from minebot.brain import analyze
from minebot.rules import Classic, FirstClick, Level
from minebot.solver import Tiles
from minebot.solver.counting.totals import adopt_proofs, count, random_below
from minebot.solver.counting.workspace import (
    COUNTED,
    MINE,
    SAFE,
    UNKNOWN,
    Work,
    Workspace,
    cell_at,
    checkpoint,
    load,
    open_cell,
    propagate,
    rollback,
    set_cell,
    thread_workspace,
)
from minebot.solver.guessing import find_guess, promised_reach
from minebot.solver.jit import inner, kernel

MINED = -1
SINGLE_CLUE, CONTRADICTION, COUNTING = range(3)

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
    space = thread_workspace()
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
    height, width = tiles.shape
    states = thread_workspace()["state"][0, : (height + 2) * (width + 2)].reshape(
        height + 2, width + 2
    )
    unknown = np.flatnonzero(states[1:-1, 1:-1] == UNKNOWN)
    place = random.Random(seed * tiles.size + len(unknown)).randrange(len(unknown))
    return divmod(int(unknown[place]), int(width))


@kernel
def deal(
    space: Workspace, digits: Tiles, mines: int, seed: int, first: tuple[int, int], reach: int
) -> None:
    """Fill `digits` with a layout that has no mine within `reach` of the first click."""
    work = space[0]
    work.random = seed
    height, width = digits.shape
    for row in range(height):
        for column in range(width):
            digits[row, column] = 0
    while mines:
        row, column = divmod(random_below(work, height * width), width)
        if (
            digits[row, column] == MINED
            or max(abs(row - first[0]), abs(column - first[1])) <= reach
        ):
            continue
        digits[row, column] = MINED
        mines -= 1
        for near_row in range(max(row - 1, 0), min(row + 2, height)):
            for near_column in range(max(column - 1, 0), min(column + 2, width)):
                digits[near_row, near_column] += digits[near_row, near_column] != MINED


@kernel
def open_proved(space: Workspace, tiles: Tiles, digits: Tiles, mines: int, logic: int) -> int:
    """Open cells for as long as the logic proves any safe. Gives the safe cells still covered."""
    work = space[0]
    load(work, tiles, mines)
    position = 0
    while True:
        while position < work.trail_end:
            cell = work.trail[position]
            position += 1
            if cell > 0 and work.state[cell] == SAFE:
                row, column = cell // work.stride - 1, cell % work.stride - 1
                tiles[row, column] = digits[row, column]
                open_cell(work, cell, digits[row, column])
        propagate(work)
        if position == work.trail_end and not _prove_more(work, logic):
            return int(work.unknown - work.mines_left)


@inner
def _prove_more(work: Work, logic: int) -> bool:
    if logic == COUNTING:
        return count(work) == COUNTED and adopt_proofs(work)
    return logic == CONTRADICTION and _refute_mines(work)


@inner
def _refute_mines(work: Work) -> bool:
    """Suppose a mine in each frontier cell: it is safe if the single-clue rules then clash."""
    found = False
    for cell in range(cell_at(work, work.height, 0)):
        if work.state[cell] == UNKNOWN and work.clues[cell]:
            mark = checkpoint(work)
            set_cell(work, cell, MINE)
            fits = propagate(work)
            rollback(work, mark)
            if not fits:
                set_cell(work, cell, SAFE)
                propagate(work)
                found = True
    return found
