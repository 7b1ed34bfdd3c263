"""Flags by plain enumeration and expectimax. It shares no code with the player that it checks."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np

from minebot.board import cells_of
from minebot.game.field import deal
from minebot.game.flags import FlagsGame


def random_game(level, covered, rng, bomb="off"):
    """A game of random moves that is not over, and has at most that many covered cells."""
    while True:
        game = FlagsGame(deal(level, rng), bomb)
        while not game.over and np.count_nonzero(game.board.covered) > covered:
            game.open(tuple(rng.permutation(cells_of(game.board.covered))[0].tolist()))
        if not game.over:
            return game


class Plain:
    def __init__(self, board, bomb="off"):
        self.board, self.bomb = board, bomb
        self.covered = frozenset(cells_of(board.covered))
        self.near = {cell: set(board.neighbours(cell)) for cell in np.ndindex(board.tiles.shape)}
        found = frozenset(cells_of(board.shown_mines))
        clues = [(self.near[cell], board.tiles[cell]) for cell in cells_of(board.opened)]
        candidates = map(found.union, combinations(self.covered, board.mine_count - len(found)))
        self.layouts = frozenset(
            mines for mines in candidates if all(len(near & mines) == n for near, n in clues)
        )
        self.value = cache(self._value)
        self.areas = {self.area(centre) for centre in self.near}

    def area(self, centre):
        def span(middle, length):
            if self.bomb == "behind":
                middle = max(2, min(middle, length - 3))
            return range(max(middle - 2, 0), min(middle + 3, length))

        return frozenset(product(*map(span, centre, self.board.tiles.shape)))

    def outcomes(self, layouts, covered, cells):
        """The layouts, grouped by what opening the cells shows in them."""
        groups = defaultdict(set)
        for mines in layouts:
            shown, waiting = {}, list(cells)
            while waiting:
                cell = waiting.pop()
                if cell in covered and cell not in shown:
                    shown[cell] = "mine" if cell in mines else len(self.near[cell] & mines)
                    waiting += self.near[cell] if shown[cell] == 0 else []
            groups[frozenset(shown.items())].add(mines)
        return [(dict(shown), frozenset(group)) for shown, group in groups.items()]

    def miss_cost(self, cell):
        before = len(frozenset.intersection(*self.layouts))
        misses = [mines for mines in self.layouts if cell not in mines]
        proved = sum(
            len(group) * (len(frozenset.intersection(*group)) - before)
            for _, group in self.outcomes(misses, self.covered, [cell])
        )
        return proved / len(misses) if misses else 0

    def move_value(self, layouts, covered, scores, bombs, cells, is_bomb):
        total = Fraction(0)
        bombs = (bombs[0] and not is_bomb, bombs[1])
        for shown, group in self.outcomes(layouts, covered, cells):
            hits = list(shown.values()).count("mine")
            after, rest = (scores[0] + hits, scores[1]), covered.difference(shown)
            if hits and not is_bomb:
                total += len(group) * self.value(group, rest, after, bombs)
            else:
                total += len(group) * (1 - self.value(group, rest, after[::-1], bombs[::-1]))
        return total / len(layouts)

    def _value(self, layouts, covered, scores, bombs):
        total = self.board.mine_count
        if 2 * max(scores) > total or sum(scores) == total:
            return Fraction(1 + (scores[0] > scores[1]) - (scores[0] < scores[1]), 2)
        moves = [({cell}, False) for cell in covered]
        if bombs[0] and (self.bomb == "always" or scores[0] < scores[1]):
            moves += [(cells, True) for cells in {area & covered for area in self.areas} if cells]
        return max(self.move_value(layouts, covered, scores, bombs, *move) for move in moves)
