"""Turning noisy measurements of a grid's lines into the lines themselves."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from minebot.geometry import Grid

Line = NDArray[np.float64]

_MOST_BEND = 2.3
_WOBBLE = 0.33
"""The scatter, in pixels, that rounding to whole pixels causes in evenly spaced lines."""


def tidy_lines(indices: Line, places: Line, count: int) -> tuple[float, ...]:
    """`count` lines through `places`, which were measured at these (maybe fractional) indices.

    They are evenly spaced unless there is clearly one change of pitch: toolkits give their spare
    pixels to the first rows and columns.
    """
    every = np.arange(float(count))
    lines, scatter = _fit(np.stack([every**0, every]).T, indices, places)
    if scatter > _WOBBLE and min(len(indices), count - 2) >= 6:
        bent = (
            _fit(np.stack([every**0, every, np.maximum(every - knee, 0)]).T, indices, places)
            for knee in range(2, count - 2)
        )
        slight = [fit for fit in bent if np.ptp(np.diff(fit[0])) <= _MOST_BEND]
        bent_lines, bent_scatter = min(slight, key=lambda fit: fit[1], default=(lines, scatter))
        if bent_scatter < 0.6 * scatter:
            lines = bent_lines
    return tuple(np.round(lines, 2).tolist())


def evened(grid: Grid) -> Grid:
    """The evenly spaced grid that is nearest to this one."""

    def even(lines: tuple[float, ...]) -> tuple[float, ...]:
        every = np.arange(float(len(lines)))
        return tuple(_fit(np.stack([every**0, every]).T, every, np.array(lines))[0].tolist())

    return Grid(even(grid.x_edges), even(grid.y_edges))


def resized(grid: Grid, left: int = 0, top: int = 0, right: int = 0, bottom: int = 0) -> Grid:
    """`grid` with this many more cells on each side, or fewer where the number is negative."""
    return Grid(_extended(grid.x_edges, left, right), _extended(grid.y_edges, top, bottom))


def _extended(lines: tuple[float, ...], before: int, after: int) -> tuple[float, ...]:
    first, last = lines[1] - lines[0], lines[-1] - lines[-2]
    return (
        *(lines[0] - first * step for step in range(before, 0, -1)),
        *lines[max(-before, 0) : len(lines) + min(after, 0)],
        *(lines[-1] + last * step for step in range(1, after + 1)),
    )


def _fit(shapes: Line, indices: Line, places: Line) -> tuple[Line, float]:
    """The mix of `shapes` (one value a line) nearest to the places, and its scatter."""
    below = np.minimum(indices.astype(int), len(shapes) - 2)
    part = (indices - below)[:, None]
    terms = shapes[below] * (1 - part) + shapes[below + 1] * part
    weights = np.ones(len(places))
    for _ in range(3):
        weighted = terms.T * weights
        mix = np.linalg.solve(weighted @ terms + 1e-9 * np.eye(terms.shape[1]), weighted @ places)
        miss = np.abs(terms @ mix - places)
        weights = 1 / np.maximum(miss, 0.5) ** 2
    return shapes @ mix, float(np.sqrt((np.minimum(miss, 2) ** 2).mean()))
