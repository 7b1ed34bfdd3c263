"""Deductions as players make them, found easiest first.

The rules are one clue, two or three that overlap, and the 1-2-1 and 1-2-2-1, each after reduction.
The search is Knuth's generalisation of Dijkstra's: a deduction costs the sum of the steps under it.
"""

from __future__ import annotations

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, count, product
from typing import Literal, NamedTuple

from minebot.board import Board, Cell, Tile, margins

Rule = Literal["satisfied", "filled", "pair", "row", "sum", "limit", "suppose", "clash", "refuted"]
Cells = frozenset[Cell]

PATTERN_COST = 2.0
"""No named pattern costs less, and one clue with its evident mines never costs as much."""
_EVIDENT_COST, _REDUCED_COST, _APART_COST, _OTHER_PAIR_COST = 0.1, 0.3, 0.6, 3.2
_CORNER_COST, _TRIO_COST = 3.4, 3.8
_COSTS = {"1-2-1": 2.0, "1-2-2-1": 2.0, "1-1": 2.2, "hole": 2.2, "1-2": 2.6}
_UNKNOWN = frozenset(map(int, (Tile.COVERED, Tile.FLAG, Tile.QUESTION, Tile.UNREADABLE)))
_SHOWN_MINE = frozenset(map(int, (Tile.MINE, Tile.RED, Tile.BLUE)))


class Clue(NamedTuple):
    """Exactly `need` of `cells` are mines."""

    place: Cell
    digit: int
    need: int
    cells: Cells

    def less(self, mines: Cells, safe: Cells = frozenset()) -> Clue:
        """Reduction: the clue without the cells that are known."""
        need = self.need - len(self.cells & mines)
        return Clue(self.place, self.digit, need, self.cells - mines - safe)


class Clues:
    """A board's clues, built as far as an argument reaches, less shown mines and `given` ones.

    A clue on an open side also counts the cells beyond it, which are off the board.
    """

    def __init__(self, board: Board, given: Collection[Cell] = ()) -> None:
        self.board = board
        self._given = frozenset(given)
        (top, _), (left, _) = margins(board.open_sides)
        wide = board.widened
        self._span, self._tiles = (top, left, wide.width, wide.height), wide.tiles.tobytes()
        self._built: dict[Cell, Clue] = {}
        self._touching: dict[Cell, list[Clue]] = {}

    def touching(self, cell: Cell) -> list[Clue]:
        if cell not in self._touching:
            self._touching[cell] = [
                self.at(place) for place, tile in self._around(cell) if tile <= 8
            ]
        return self._touching[cell]

    def outwards_from(self, *cells: Cell) -> Iterator[Clue]:
        """Every clue that is linked to the cells through shared neighbours, the nearest first."""
        queue, seen = list(cells), set[Cell]()
        for cell in queue:
            for clue in self.touching(cell):
                if clue.place not in seen:
                    seen.add(clue.place)
                    queue += sorted(clue.cells)
                    yield clue

    def at(self, place: Cell) -> Clue:
        if place not in self._built:
            around, digit = self._around(place), int(self.board.tiles[place])
            unknown = frozenset([cell for cell, tile in around if tile in _UNKNOWN])
            need = digit - len([tile for _, tile in around if tile in _SHOWN_MINE])
            clue = Clue(place, digit, need, unknown)
            self._built[place] = clue.less(self._given) if self._given else clue
        return self._built[place]

    def _around(self, cell: Cell) -> list[tuple[Cell, int]]:
        tiles, places = self._tiles, _neighbours(cell, *self._span)
        return [(place, tiles[index]) for place, index in places]


@lru_cache(maxsize=4096)
def _neighbours(cell: Cell, top: int, left: int, width: int, height: int) -> list[tuple[Cell, int]]:
    """With their flat indices. Autoplay records a reason for each turn, so this must be quick."""
    rows = range(max(cell[0] - 1, -top), min(cell[0] + 2, height - top))
    columns = range(max(cell[1] - 1, -left), min(cell[1] + 2, width - left))
    around = (near for near in product(rows, columns) if near != cell)
    return [(near, (near[0] + top) * width + near[1] + left) for near in around]


@dataclass(frozen=True, eq=False)
class Deduction:
    """`clues` are reduced by the `premises`. In a pair, the one that needs fewer comes first."""

    rule: Rule
    clues: tuple[Clue, ...] = ()
    mines: Cells = frozenset()
    safe: Cells = frozenset()
    premises: Mapping[Cell, Deduction] = field(default_factory=dict)
    pattern: str | None = None
    after: tuple[Deduction, ...] = ()
    """For "refuted": the supposition, and the clash that it led to."""

    @property
    def is_evident(self) -> bool:
        """A clue with only as many covered cells as its number."""
        return self.rule == "filled" and not self.premises

    @property
    def is_reduced(self) -> bool:
        return any(clue.need != clue.digit for clue in self.clues)

    @property
    def own_cost(self) -> float:
        if len(self.clues) < 2:
            return _EVIDENT_COST if self.is_evident else 1
        (row, column), (other_row, other_column) = (clue.place for clue in self.clues[:2])
        is_apart = abs(row - other_row) + abs(column - other_column) > 1
        cost = _COSTS.get(self.pattern or "", _OTHER_PAIR_COST)
        if self.rule in ("sum", "limit"):
            cost = _CORNER_COST if self.pattern else _TRIO_COST
        return cost + _REDUCED_COST * self.is_reduced + _APART_COST * is_apart

    @property
    def cost(self) -> float:
        return round(sum(step.own_cost for step in self.chain()), 1)

    def chain(self) -> list[Deduction]:
        """All that this rests on, each after its own premises, and then itself."""
        done: dict[Deduction, None] = {}
        stack = [self]
        while stack:
            needed = (*stack[-1].premises.values(), *stack[-1].after)
            if waiting := [step for step in needed if step not in done]:
                stack += reversed(waiting)
            else:
                done[stack.pop()] = None
        return list(done)


class Deducer:
    """`known` says what settled each cell. It starts with what is supposed, and grows."""

    def __init__(
        self,
        clues: Iterable[Clue],
        known: Mapping[Cell, Deduction] | None = None,
        uses_patterns: bool = True,
    ) -> None:
        self.known = dict(known or {})
        self._uses_patterns = uses_patterns
        self._clues = {clue.place: clue for clue in clues}
        self._watchers: dict[Cell, list[Cell]] = {}
        for clue in self._clues.values():
            for cell in clue.cells:
                self._watchers.setdefault(cell, []).append(clue.place)
        self._reduced = {place: self._reduce(clue) for place, clue in self._clues.items()}

    def deductions(self) -> Iterator[Deduction]:
        """Each that settles a new cell, easiest first. A clash is the last."""
        heap: list[tuple[float, int, Deduction]] = []
        order, changed = count(), list(self._clues)
        while True:
            done = set[Cell]()
            for place in changed:
                done.add(place)
                for found in self._apply_rules(self._reduced[place], done):
                    # A clash goes first: beyond it, the rules would reason from nonsense.
                    heapq.heappush(heap, (found.cost * (found.rule != "clash"), next(order), found))
            if not heap:
                return
            found = heapq.heappop(heap)[2]
            if found.rule == "clash":
                yield found
                return
            fresh = sorted((found.mines | found.safe) - self.known.keys())
            self.known |= dict.fromkeys(fresh, found)
            changed = sorted({place for cell in fresh for place in self._watchers[cell]})
            self._reduced |= {place: self._reduce(self._clues[place]) for place in changed}
            if fresh:
                yield found

    def _reduce(self, clue: Clue) -> Clue:
        settled = frozenset(self.known.keys() & clue.cells)
        if not settled:
            return clue
        return clue.less(frozenset(c for c in settled if c in self.known[c].mines), settled)

    def _apply_rules(self, clue: Clue, done: set[Cell]) -> Iterator[Deduction]:
        """The clues that are `done` have been paired with this one already."""
        if not 0 <= clue.need <= len(clue.cells):
            yield self._deduce("clash", [clue], [clue] * (clue.need > 0), clue.need < 0)
        elif clue.cells and clue.need == 0:
            yield self._deduce("satisfied", [clue], [])
        elif clue.cells and clue.need == len(clue.cells):
            yield self._deduce("filled", [clue], [clue], uses_mines=False)
        elif clue.cells and self._uses_patterns:
            yield from self._rows(clue)
            yield from self._trios(clue)
            for other in self._overlapping(clue):
                if other.place not in done:
                    yield from self._pair(clue, other)
                    yield from self._pair(other, clue)
                    yield from self._rows(other) if clue.need == 1 else ()
                    yield from self._trios(other)

    def _overlapping(self, clue: Clue) -> list[Clue]:
        """The other clues on its cells that settle nothing alone."""
        places = sorted({place for cell in clue.cells for place in self._watchers[cell]})
        others = (self._reduced[place] for place in places if place != clue.place)
        return [other for other in others if 0 < other.need < len(other.cells)]

    def _trios(self, middle: Clue) -> Iterator[Deduction]:
        """Two clues on separate parts of a third: they satisfy it, or it needs all they allow."""
        for one, other in combinations(self._overlapping(middle) if middle.need > 1 else (), 2):
            rest = middle.need - one.need - other.need
            if rest < 0 or one.cells & other.cells & middle.cells:
                continue
            ends = one.cells | other.cells
            if rest == 0 and ends < middle.cells:
                yield self._deduce("sum", [one, middle, other], [one, other])
            elif rest == len(middle.cells - ends) and ends != middle.cells:
                yield self._deduce("limit", [one, middle, other], [middle])

    def _pair(self, small: Clue, big: Clue) -> Iterator[Deduction]:
        """`big` may need so many more than `small` that it has to use every cell of its own."""
        spare = len(big.cells - small.cells) - (big.need - small.need)
        if spare < 0 or (spare == 0 and big.cells != small.cells):
            yield self._deduce("clash" if spare else "pair", [small, big], [big])

    def _rows(self, two: Clue) -> Iterator[Deduction]:
        """A 1-2-1 or a 1-2-2-1 along a wall, of which this clue is a 2."""
        if (two.need, len(two.cells)) != (2, 3):
            return
        (row, column), (first, middle, last) = two.place, sorted(two.cells)
        down, right = middle[0] - first[0], middle[1] - first[1]
        if last != (middle[0] + down, middle[1] + right) or {down, right} != {0, 1}:
            return
        for start, needs in (-1, (1, 2, 1)), (-1, (1, 2, 2, 1)), (-2, (1, 2, 2, 1)):
            steps = range(start, start + len(needs))
            wall = [(middle[0] + step * down, middle[1] + step * right) for step in steps]
            places = [(row + step * down, column + step * right) for step in steps]
            clues = [self._reduced[place] for place in places if place in self._reduced]
            twos = clues[1:-1]
            if tuple(clue.need for clue in clues) == needs and len(clues) == len(places):
                faces = [frozenset(wall[index : index + 3]) for index in range(len(twos))]
                if [clue.cells for clue in twos] == faces:
                    yield self._deduce("row", clues, twos)

    def _deduce(
        self, rule: Rule, reduced: list[Clue], narrowed: list[Clue], uses_mines: bool = True
    ) -> Deduction:
        """Rest only on what the rule needs: known mines, and safe cells of the `narrowed` clues."""
        clues, known = [self._clues[clue.place] for clue in reduced], self.known
        settled = known.keys() & {cell for clue in clues for cell in clue.cells}
        mines = frozenset(cell for cell in settled if cell in known[cell].mines)
        safe = (settled - mines) & {c for clue in narrowed for c in self._clues[clue.place].cells}
        if len(clues) == 2:
            safe -= clues[0].cells
        mines = mines if uses_mines else frozenset()
        clues = [clue.less(mines, frozenset(safe)) for clue in clues]
        premises = {cell: known[cell] for cell in sorted(mines | safe)}
        new_mines, new_safe, pattern = _conclusion(rule, clues)
        return Deduction(rule, tuple(clues), new_mines, new_safe, premises, pattern)


def _conclusion(rule: Rule, clues: list[Clue]) -> tuple[Cells, Cells, str | None]:
    first, last, nothing = clues[0], clues[-1], frozenset[Cell]()
    if rule == "pair":
        name = f"{first.need}-{last.need}"
        if first.need == last.need and _is_hole(first.place, last.place, last.cells):
            name = "hole"
        return last.cells - first.cells, first.cells - last.cells, name
    if rule == "row":
        mines = (clues[1].cells - first.cells) | (clues[-2].cells - last.cells)
        name = "-".join(str(clue.need) for clue in clues)
        return mines, (first.cells | last.cells) - mines, name
    if rule in ("sum", "limit"):
        middle, ends = clues[1], first.cells | last.cells
        corner = f"{first.need}-{middle.need}-{last.need} corner" if _is_corner(*clues) else None
        if rule == "sum":
            return nothing, middle.cells - ends, corner
        return middle.cells - ends, ends - middle.cells, corner
    if rule == "clash":
        return nothing, nothing, None
    return (first.cells, nothing, None) if rule == "filled" else (nothing, first.cells, None)


def _is_corner(one: Clue, middle: Clue, other: Clue) -> bool:
    (row, column), (other_row, other_column) = one.place, other.place
    is_diagonal = abs(row - other_row) == abs(column - other_column) == 1
    return is_diagonal and middle.place in ((row, other_column), (other_row, column))


def _is_hole(one: Cell, other: Cell, shared: Cells) -> bool:
    """Two clues in a gap in a wall, which share just the cell on each side of the gap."""
    down, right = one[0] - other[0], one[1] - other[1]
    sides = [{(r + right, c + down), (r - right, c - down)} for r, c in (one, other)]
    return abs(down) + abs(right) == 1 and shared in sides
