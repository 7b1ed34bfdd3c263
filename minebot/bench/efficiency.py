"""Efficiency: a board's 3BV, over the clicks that clear it.

A style never changes a guess, since it opens every safe cell first. So the clicks are counted by
playing a finished game again, with the guesses that it made.
"""

from collections.abc import Sequence

import numpy as np

from minebot.board import Cell, Tile
from minebot.solver import KNOWN_SAFE, Floats, Tiles
from minebot.solver.clicks import neighbour_steps, plain_clicks
from minebot.solver.clicks.cover import COVER, Cells, Cover
from minebot.solver.clicks.network import Weights, best_click, trained_weights
from minebot.solver.counting.totals import adopt_proofs, chance_of, count
from minebot.solver.counting.workspace import (
    COUNTED,
    UNKNOWN,
    Work,
    Workspace,
    load,
    open_cell,
    thread_workspace,
)
from minebot.solver.jit import inner, kernel

_COVERED, _FLAG = int(Tile.COVERED), int(Tile.FLAG)


def count_clicks(digits: Tiles, guesses: Sequence[Cell], efficient: bool) -> tuple[int, int]:
    """The 3BV, and the clicks up to the first guess that is missing. A mine's digit is negative."""
    return _replay(*set_up(digits, guesses), trained_weights(), efficient)


def set_up(
    digits: Tiles, guesses: Sequence[Cell]
) -> tuple[Workspace, Tiles, Tiles, int, Cells, Cells, Cover]:
    """The first arguments of a kernel that plays a game again."""
    height, width = digits.shape
    hidden, shown = np.full((2, height + 2, width + 2), KNOWN_SAFE, np.int8)
    hidden[1:-1, 1:-1], shown[1:-1, 1:-1] = digits, _COVERED
    indices = np.array([(row + 1) * (width + 2) + column + 1 for row, column in guesses], np.int64)
    mines, around = int(np.count_nonzero(digits < 0)), neighbour_steps(width)
    cover = np.zeros(hidden.size, COVER)
    return thread_workspace(), hidden.ravel(), shown, mines, around, indices, cover


@kernel
def _replay(
    space: Workspace,
    digits: Tiles,
    board: Tiles,
    mines: int,
    around: Cells,
    guesses: Cells,
    cover: Cover,
    weights: Weights,
    efficient: bool,
) -> tuple[int, int]:
    work, tiles, chances = space[0], board.ravel(), np.zeros(len(digits))
    cells, opened = np.empty(len(digits), np.int64), np.empty(len(digits), np.int64)
    three_bv = _three_bv(digits, tiles.copy(), around, opened)
    load(work, board[1:-1, 1:-1], mines)
    clicks = guessed = 0
    while True:
        find_chances(work, board, mines, chances)
        if efficient:
            cells[0] = best_click(tiles, chances, around, cells, cover, weights)
            listed = int(cells[0] > 0)
        else:
            listed = plain_clicks(tiles, chances, around, cells)
        if not listed:
            if guessed == len(guesses):
                return three_bv, clicks
            cells[0], listed = guesses[guessed], int(tiles[guesses[guessed]] > 8)
            guessed += 1
        for place in range(listed):
            is_wasted = not efficient and tiles[cells[place]] <= 8  # a zero has cleared it
            clicks += 1 if is_wasted else click(work, digits, tiles, around, cells[place], opened)


@inner
def click(work: Work, digits: Tiles, tiles: Tiles, around: Cells, cell: int, opened: Cells) -> int:
    """Open a cell, or flag a digit's mines and chord on it. Gives the clicks that it takes."""
    clicks, end = 1, 0
    for index in range(8 if tiles[cell] <= 8 else 0):
        near = cell + around[index]
        if tiles[near] == _COVERED and digits[near] < 0:
            tiles[near] = _FLAG
            clicks += 1
        end = _reveal(digits, tiles, around, near, opened, end)
    for index in range(_reveal(digits, tiles, around, cell, opened, end)):
        open_cell(work, opened[index], digits[opened[index]])
    return clicks


@inner
def find_chances(work: Work, board: Tiles, mines: int, chances: Floats) -> None:
    is_counted = count(work) == COUNTED
    if not is_counted:  # a long game fills the counter's stacks
        load(work, board[1:-1, 1:-1], mines)
        is_counted = count(work) == COUNTED
    for cell in range(len(chances)):
        chances[cell] = chance_of(work, cell) if is_counted or work.state[cell] != UNKNOWN else 0.5
    if is_counted:
        adopt_proofs(work)


@inner
def _reveal(digits: Tiles, tiles: Tiles, around: Cells, cell: int, opened: Cells, end: int) -> int:
    """Open a covered cell and flood from it, adding to the list of `opened`. Gives its new end."""
    if tiles[cell] != _COVERED:
        return end
    tiles[cell], opened[end] = digits[cell], cell
    place, end = end, end + 1
    while place < end:
        for index in range(0 if digits[opened[place]] else 8):
            near = opened[place] + around[index]
            if tiles[near] == _COVERED:
                tiles[near], opened[end] = digits[near], near
                end += 1
        place += 1
    return end


@inner
def _three_bv(digits: Tiles, tiles: Tiles, around: Cells, opened: Cells) -> int:
    """A click for each opening, then one for each digit that is left."""
    clicks = 0
    for highest in (0, 8):
        for cell in range(len(digits)):
            if 0 <= digits[cell] <= highest:
                clicks += _reveal(digits, tiles, around, cell, opened, 0) > 0
    return clicks
