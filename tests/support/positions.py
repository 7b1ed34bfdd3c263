"""Random positions, and answers about them by plain enumeration to check the solver against."""

from collections import defaultdict
from functools import cache
from itertools import combinations

import numpy as np

from minebot.board import Board, Tile, cells_of, count_around


def random_position(seed, width, height, mines, share_open):
    """A board with clues scattered over it, and its true mines."""
    random = np.random.default_rng(seed)
    mined = (random.permutation(width * height) < mines).reshape(height, width)
    shown = ~mined & (random.random(mined.shape) < share_open)
    return Board(np.where(shown, count_around(mined), Tile.COVERED), mines), mined


def all_layouts(board):
    """Every set of mines that fits, of any size if the board has no total."""
    known = frozenset(cells_of(board.shown_mines))
    unknown = cells_of(board.covered | board.showing(Tile.UNREADABLE))
    clues = [(set(board.neighbours(cell)), board.tiles[cell]) for cell in cells_of(board.opened)]
    sizes = range(len(unknown) + 1)
    if board.mine_count is not None:
        sizes = [size for size in sizes if size + len(known) == board.mine_count]
    layouts = (known.union(mines) for size in sizes for mines in combinations(unknown, size))
    return [mines for mines in layouts if all(len(mines & near) == digit for near, digit in clues)]


def wins_by_move(board):
    """For each covered cell, the most layouts that can be won by opening it first."""
    near = {cell: set(board.neighbours(cell)) for cell in cells_of(board.covered)}

    def outcomes(layouts, cell):
        groups = defaultdict(list)
        for mines in layouts:
            if cell not in mines:
                groups[len(mines & near[cell])].append(mines)
        return [frozenset(group) for group in groups.values()]

    @cache
    def wins(layouts):
        splits = (outcomes(layouts, cell) for cell in near)
        return (
            max((sum(map(wins, split)) for split in splits if split != [layouts]), default=0) or 1
        )

    layouts = frozenset(all_layouts(board))
    return {cell: sum(map(wins, outcomes(layouts, cell))) for cell in near}, len(layouts)
