"""Suppose the opposite of what is proved, and find a minimal set of clues that rules it out.

This is DPLL with backjumping, and then an unsatisfiable core by deletion.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from minebot.board import Cell
from minebot.solver.explain.deduction import Clue

_REACHES = (6, 12, 24, 48, 96, 192, 400)
"""How many of the nearest clues are tried in turn."""
_MAX_VISITS = 20_000
"""Looks at a clue for one explanation: some tens of milliseconds."""


class _Fact(NamedTuple):
    mine: bool
    support: int
    """A bit for each clue, and for each supposition, that this rests on."""


class _OutOfWork(Exception):
    pass


class Refuter:
    """Trials of the supposition that `cell` is, or is not, a mine. They share one work cap."""

    def __init__(self, cell: Cell, supposed_mine: bool) -> None:
        self._cell = cell
        self._supposed = _Fact(supposed_mine, 0)
        self._visits = 0
        self._clues: Sequence[Clue] = ()
        self._watchers: dict[Cell, list[int]] = {}

    def few_clues(self, nearest_first: Iterable[Clue]) -> list[Clue] | None:
        """Clues that refute the supposition, none of them spare as far as the work cap allows."""
        source = iter(nearest_first)
        near: list[Clue] = []
        core = None
        with suppress(_OutOfWork):
            for reach in _REACHES:
                further = list(islice(source, reach - len(near)))
                near += further
                if not further or (core := self._core(near)):
                    break
            for clue in reversed(core or []):
                if core and clue in core:
                    core = self._core([other for other in core if other is not clue]) or core
        return core

    def _load(self, clues: Sequence[Clue]) -> None:
        self._clues = clues
        self._watchers = {}
        for index, clue in enumerate(clues):
            for cell in sorted(clue.cells):
                self._watchers.setdefault(cell, []).append(index)

    def _core(self, clues: Sequence[Clue]) -> list[Clue] | None:
        self._load(clues)
        support = self._search({self._cell: self._supposed}, range(len(clues)), len(clues))
        if support is None:
            return None
        return [clue for index, clue in enumerate(clues) if support >> index & 1]

    def _search(self, facts: dict[Cell, _Fact], touched: Iterable[int], bit: int) -> int | None:
        """What the failure of every layout rests on, or None if some layout fits."""
        if (clash := self._propagate(facts, touched)) is not None:
            return clash
        # A cell of a single clue needs no trial: that clue can always fill such cells itself.
        shared = (cell for cell, by in self._watchers.items() if len(by) > 1 and cell not in facts)
        cell = next(shared, None)
        if cell is None:
            return None
        if bit - len(self._clues) > _REACHES[-1]:
            raise _OutOfWork
        both = 0
        for mine in (True, False):
            trial = {**facts, cell: _Fact(mine, 1 << bit)}
            support = self._search(trial, self._watchers[cell], bit + 1)
            if support is None or not support >> bit & 1:
                return support
            both |= support
        return both & ~(1 << bit)

    def _propagate(self, facts: dict[Cell, _Fact], touched: Iterable[int]) -> int | None:
        """Unit propagation. Gives what a clash rests on, if it meets one."""
        queue = deque(touched)
        while queue:
            self._visits += 1
            if self._visits > _MAX_VISITS:
                raise _OutOfWork
            index = queue.popleft()
            clue = self._clues[index]
            need, free = clue.need, []
            by_mines = by_safe = 1 << index
            for cell in clue.cells:
                fact = facts.get(cell)
                if fact is None:
                    free.append(cell)
                elif fact.mine:
                    need -= 1
                    by_mines |= fact.support
                else:
                    by_safe |= fact.support
            if not 0 <= need <= len(free):
                return by_safe if need > 0 else by_mines
            if need in (0, len(free)):
                for cell in free:
                    facts[cell] = _Fact(need > 0, by_safe if need else by_mines)
                    queue.extend(other for other in self._watchers[cell] if other != index)
        return None
