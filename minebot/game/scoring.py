"""The players' measures of a layout: 3BV and ZiNi."""

from __future__ import annotations

from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.board import Mask, count_around

_NEVER = -1000
_RANDOM_ORDERS = 24
_EXPERT_CELLS = 480


def three_bv(mines: Mask, opened: Mask | None = None) -> int:
    """The fewest left clicks that clear a layout, or that clear the `opened` part of it."""
    units = _units(mines)
    return int(np.count_nonzero(np.unique(units if opened is None else units[opened])))


def zini(mines: Mask, start: Mask | None = None, goal: Mask | None = None) -> int:
    """The clicks that the greedy ZiNi algorithm takes, with flags and chords, on a known layout.

    It is the best of several orders of breaking ties: the eight readings of the board, and some
    random ones. With `start` and `goal`, it is for getting from those open cells to these.
    """
    chords = _Chords(mines, np.zeros_like(mines) if start is None else start, goal)
    places, rng = np.arange(mines.size).reshape(mines.shape), np.random.default_rng(0)
    readings = product((places, places.T), (1, -1), (1, -1))
    orders = [grid[::down, ::right].ravel() for grid, down, right in readings]
    if mines.size <= _EXPERT_CELLS:
        orders += [rng.permutation(mines.size) for _ in range(_RANDOM_ORDERS)]
    return min(chords.greedy(order) for order in orders)


def _units(mines: Mask) -> NDArray[np.int32]:
    """Numbers from 1 what takes a click each: an area of zeros, or a digit that borders on none."""
    zeros = ~mines & (count_around(mines) == 0)
    areas, units = cv2.connectedComponents(zeros.astype(np.uint8), connectivity=8)
    lone_digits = ~mines & ~zeros & (count_around(zeros) == 0)
    units[lone_digits] = areas + np.arange(np.count_nonzero(lone_digits))
    return np.asarray(units, np.int32)


class _Chords:
    """Cells are flat indices. A digit's premium is the clicks that a chord on it would save."""

    def __init__(self, mines: Mask, start: Mask, goal: Mask | None) -> None:
        units, (height, width) = _units(mines), mines.shape
        wanted = set((units if goal is None else units[goal]).ravel().tolist())
        self._wanted = wanted - set(units[start].tolist()) - {0}
        self._start = set(np.flatnonzero(start).tolist())
        self._mines = set(np.flatnonzero(mines).tolist())
        self._digits = set(np.flatnonzero(~mines & (count_around(mines) > 0)).tolist())
        self._unit: list[int] = units.ravel().tolist()
        self._around = [
            [
                near_row * width + near_column
                for near_row in range(max(row - 1, 0), min(row + 2, height))
                for near_column in range(max(column - 1, 0), min(column + 2, width))
                if (near_row, near_column) != (row, column)
            ]
            for row, column in np.ndindex(height, width)
        ]
        self._beside: dict[int, set[int]] = {unit: set() for unit in self._wanted}
        self._premiums = np.full(mines.size, _NEVER)
        for cell in self._digits:
            near_units = self._wanted.intersection(self._unit[near] for near in self._around[cell])
            for unit in near_units:
                self._beside[unit].add(cell)
            cost = 1 + len(self._mines.intersection(self._around[cell]))
            is_free = cell in self._start or self._unit[cell] in self._wanted
            self._premiums[cell] = len(near_units) - cost - (not is_free)

    def greedy(self, order: NDArray[np.int64]) -> int:
        rank = np.argsort(order).tolist()
        premiums, left = self._premiums[order], set(self._wanted)
        opened, flagged, clicks = set(self._start), set[int](), 0

        def uncover(cell: int) -> None:
            unit = self._unit[cell]
            if cell not in opened and cell in self._digits and unit not in self._wanted:
                premiums[rank[cell]] += 1
            opened.add(cell)
            if unit in left:
                left.remove(unit)
                for digit in self._beside[unit]:
                    premiums[rank[digit]] -= 1
                    if cell not in self._digits:
                        uncover(digit)

        singles = (cell for cell in order.tolist() if self._unit[cell] in left)
        while left:
            best = int(premiums.argmax())
            if premiums[best] < 0:
                uncover(next(singles))
                clicks += 1
                continue
            cell = int(order[best])
            flags = self._mines.intersection(self._around[cell]) - flagged
            clicks += (cell not in opened) + len(flags) + 1
            flagged |= flags
            for near in (near for flag in flags for near in self._around[flag]):
                premiums[rank[near]] += 1
            for near in {cell, *self._around[cell]} - self._mines:
                uncover(near)
        return clicks
