"""How to clear the cells that are proved safe: plainly, or in the fewest clicks.

Arrays are flat and have a border, as the counter's do. A border cell is KNOWN_SAFE.
"""

from typing import Literal

import numpy as np

from minebot.board import Board, Cell, Tile
from minebot.solver import KNOWN_SAFE, Floats, Tiles
from minebot.solver.clicks.cover import COVER, Cells, Cover, is_covered
from minebot.solver.clicks.network import Weights, best_click, trained_weights
from minebot.solver.jit import inner, kernel

Click = tuple[Literal["open", "mark", "chord", "bomb"], Cell]

_FLAG = int(Tile.FLAG)


def plan_clicks(board: Board, chances: Floats, efficient: bool) -> list[Click]:
    """For a board with a safe cell: what can be done without looking in between."""
    tiles = np.pad(board.tiles, 1, constant_values=KNOWN_SAFE).ravel()
    padded, stride = np.pad(chances, 1).ravel(), board.width + 2
    around, cells = neighbour_steps(board.width), np.empty(len(tiles), np.int64)
    if efficient:
        cover = np.zeros(len(tiles), COVER)
        cells[0], count = _best_click(tiles, padded, around, cells, cover, trained_weights()), 1
    else:
        count = _plain_clicks(tiles, padded, around, cells)
    clicks: list[Click] = []
    for index in cells[:count].tolist():
        cell = index // stride - 1, index % stride - 1
        if board.tiles[cell] > 8:
            clicks += opening(board, cell)
            continue
        mines = [near for near in board.neighbours(cell) if chances[near] == 1]
        clicks += [("mark", mine) for mine in mines if board.tiles[mine] != Tile.FLAG]
        clicks.append(("chord", cell))
    return clicks


def opening(board: Board, cell: Cell) -> list[Click]:
    """A flag has to come off first."""
    return [("mark", cell), ("open", cell)] if board.tiles[cell] == Tile.FLAG else [("open", cell)]


def neighbour_steps(width: int) -> Cells:
    return np.delete(np.add.outer([-width - 2, 0, width + 2], [-1, 0, 1]).astype(np.int64), 4)


@kernel
def _plain_clicks(tiles: Tiles, chances: Floats, around: Cells, cells: Cells) -> int:
    return plain_clicks(tiles, chances, around, cells)


@kernel
def _best_click(
    tiles: Tiles, chances: Floats, around: Cells, cells: Cells, cover: Cover, weights: Weights
) -> int:
    return best_click(tiles, chances, around, cells, cover, weights)


@inner
def plain_clicks(tiles: Tiles, chances: Floats, around: Cells, cells: Cells) -> int:
    """List safe cells, but none beside a possible zero, which may clear it. Gives their number."""
    count, first_zero, in_doubt, stray_flag = 0, len(cells), False, False
    for cell in range(len(tiles)):
        if not is_covered(tiles[cell]):
            continue
        in_doubt |= 0 < chances[cell] < 1
        stray_flag |= tiles[cell] == _FLAG and chances[cell] < 1
        if chances[cell] > 0:
            continue
        is_zero, waits = _may_be_safe_zero(tiles, chances, around, cell), False
        for index in range(4 if is_zero else 8):  # a possible zero waits only for an earlier one
            near = cell + around[index]
            if _may_be_safe_zero(tiles, chances, around, near):
                waits |= not is_zero or _is_listed(cells, first_zero, near)
        if not waits and is_zero:
            first_zero -= 1
            cells[first_zero] = cell
        elif not waits:
            cells[count] = cell
            count += 1
    # A zero may clear a cell before its click, and a click on a digit chords in some games. That is
    # harmless only while every flag is right and the game goes on.
    zeros = len(cells) - first_zero
    for place in range(zeros if in_doubt and not stray_flag else min(zeros, 1)):
        cells[count] = cells[len(cells) - 1 - place]
        count += 1
    return count


@inner
def _is_listed(cells: Cells, start: int, cell: int) -> bool:
    """In a list that descends from `start`."""
    while start < len(cells) and cells[start] > cell:
        start += 1
    return bool(start < len(cells) and cells[start] == cell)


@inner
def _may_be_safe_zero(tiles: Tiles, chances: Floats, around: Cells, cell: int) -> bool:
    possible = is_covered(tiles[cell]) and chances[cell] == 0
    for index in range(8 if possible else 0):
        possible &= chances[cell + around[index]] < 1
    return bool(possible)
