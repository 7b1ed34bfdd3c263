"""Dealing with the solver's help: layouts played out by logic, no-guess boards and drills."""

from __future__ import annotations

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, count_around
from minebot.brain import analyze
from minebot.errors import MinebotError
from minebot.rules import Level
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
from minebot.solver.guessing import promised_reach
from minebot.solver.jit import inner, kernel

MINED = -1
SINGLE_CLUE, CONTRADICTION, COUNTING = range(3)

_FRESH_DEALS, _REPAIRS = 200, 4000
"""Tries on a board of expert size or less. A larger one gets fewer, in proportion."""
_EXPERT_CELLS = 480
_FEWEST_REPAIRS = 400
_DRILL_POSITIONS = 1500
_SHARE_MOVED = 0.15
_SLACK = 1.5
"""By about how many cells a repair may be worse and still be kept, to get out of dead ends."""


def deal_no_guess(level: Level, seed: int, first: Cell) -> Tiles:
    """Each cell's digit, or MINED, on a board that logic clears from `first`.

    Rejection sampling comes first, as it favours no such board over another. Where they are too
    rare for that, hill climbing moves mines away from wherever the logic gets stuck.
    """
    space, rng = thread_workspace(), np.random.default_rng(seed)
    reach = promised_reach(level, "opening", first)
    digits = np.empty((level.height, level.width), np.int8)
    share = min(_EXPERT_CELLS / digits.size, 1)
    fresh_deals = max(round(_FRESH_DEALS * share), 1)
    best_left, best = digits.size, (digits, digits, digits)
    for attempt in range(fresh_deals + max(round(_REPAIRS * share), _FEWEST_REPAIRS)):
        if attempt < fresh_deals:
            deal(space, digits, level.mines, int(rng.integers(2**62)), first, reach)
        else:
            digits = _repaired(*best, first, reach, rng)
        tiles = np.full_like(digits, Tile.COVERED)
        tiles[first] = digits[first]
        left = open_proved(space, tiles, digits, level.mines, COUNTING)
        if not left:
            return digits
        if left <= best_left + rng.exponential(_SLACK):
            best_left, best = left, (digits.copy(), tiles, cell_states(tiles))
    raise MinebotError(f"No board of {level} was found that needs no guess: use fewer mines.")


def deal_drill(
    level: Level, pattern: str, rng: np.random.Generator
) -> tuple[Mask, Board, list[Cell]]:
    """The mines, a position from a real game, and its safe cells. The pattern proves the first.

    All that single clues give is opened and flagged already. Only "reduction" has reduced ones.
    """
    space, digits = thread_workspace(), np.empty((level.height, level.width), np.int8)
    tiles, move = digits, None
    for _ in range(max(_DRILL_POSITIONS * _EXPERT_CELLS // max(digits.size, _EXPERT_CELLS), 20)):
        if move is None:
            move = int(rng.integers(level.height)), int(rng.integers(level.width))
            reach = promised_reach(level, "opening", move)
            deal(space, digits, level.mines, int(rng.integers(2**62)), move, reach)
            tiles = np.full_like(digits, Tile.COVERED)
        tiles[move] = digits[move]
        open_proved(space, tiles, digits, level.mines, SINGLE_CLUE)
        flags = (cell_states(tiles) == MINE) & (tiles == Tile.COVERED)
        analysis = analyze(Board(np.where(flags, Tile.FLAG, tiles), level.mines))
        move = analysis.move if analysis.safe else None
        if move and (why := analysis.explain(move)).kind in ("pattern", "total"):
            name = "counting" if why.kind == "total" else why.pattern
            if pattern == ("reduction" if why.is_reduced else name):
                return np.asarray(digits == MINED), analysis.board, [move, *analysis.safe]
    raise MinebotError(f"No {pattern} came up on boards of {level}: choose another --level.")


def cell_states(tiles: Tiles) -> Tiles:
    """What the logic that this thread has just run on `tiles` knows of each cell."""
    height, width = tiles.shape[0] + 2, tiles.shape[1] + 2
    states = thread_workspace()["state"][0, : height * width].reshape(height, width)
    return np.array(states[1:-1, 1:-1], np.int8)


def _repaired(
    digits: Tiles, stuck: Tiles, states: Tiles, first: Cell, reach: int, rng: np.random.Generator
) -> Tiles:
    """Some mines that the logic could not place go to cells that it has not reached, if any."""
    mines, undecided = digits == MINED, states == UNKNOWN
    frontier = undecided & (count_around(stuck <= 8) > 0)
    rows, columns = np.indices(mines.shape)
    free = ~mines & (np.maximum(abs(rows - first[0]), abs(columns - first[1])) > reach)
    sources = np.flatnonzero(mines & (frontier if frontier.any() else undecided))
    unreached = np.flatnonzero(free & undecided & ~frontier)
    targets = unreached if unreached.size and rng.random() < 0.8 else np.flatnonzero(free)
    moved = min(max(round(_SHARE_MOVED * sources.size), 1), targets.size)
    mines.flat[rng.choice(sources, moved, replace=False)] = False
    mines.flat[rng.choice(targets, moved, replace=False)] = True
    return np.where(mines, np.int8(MINED), count_around(mines))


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
