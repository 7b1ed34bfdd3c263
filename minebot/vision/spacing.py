"""Turning noisy measurements of a grid's lines into the lines themselves."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.core.geometry import Box, Frame, Grid

Line = NDArray[np.float64]

_MOST_BEND = 2.3
_STRETCH = 0.3
"""By how much a cell may grow or shrink as it opens."""
_WOBBLE = 0.33
"""The scatter, in pixels, that rounding to whole pixels causes in evenly spaced lines."""


def tidy_lines(indices: Line, places: Line, count: int) -> tuple[float, ...]:
    """`count` lines through `places`, which were measured at these (maybe fractional) indices.

    They are evenly spaced unless there is clearly one change of pitch: toolkits give their spare
    pixels to the first rows and columns.
    """
    every = np.arange(float(count))
    straight = np.stack([every**0, every]).T
    (lines,), (scatter,) = _fit(straight[None], indices, places)
    if scatter > _WOBBLE and min(len(indices), count - 2) >= 6:
        bends = np.maximum(every - every[2:-2, None], 0)
        shapes = np.dstack([np.broadcast_to(straight, (*bends.shape, 2)), bends])
        bent, scatters = _fit(shapes, indices, places)
        scatters[np.ptp(np.diff(bent), axis=1) > _MOST_BEND] = np.inf
        if scatters.min() < 0.6 * scatter:
            lines = bent[scatters.argmin()]
    return tuple(np.round(lines, 2).tolist())


def evened(grid: Grid) -> Grid:
    """The evenly spaced grid that is nearest to this one."""

    def even(lines: tuple[float, ...]) -> tuple[float, ...]:
        every = np.arange(float(len(lines)))
        (fitted,), _ = _fit(np.stack([every**0, every]).T[None], every, np.array(lines))
        return tuple(fitted.tolist())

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


def _fit(shapes: Line, indices: Line, places: Line) -> tuple[Line, Line]:
    """For each set of `shapes` (one row a line), the mix nearest the places, and its scatter."""
    below = np.minimum(indices.astype(int), shapes.shape[1] - 2)
    part = (indices - below)[:, None]
    terms = shapes[:, below] * (1 - part) + shapes[:, below + 1] * part
    weights, ridge = np.ones(terms.shape[:2]), 1e-9 * np.eye(terms.shape[2])
    for _ in range(3):
        weighted = terms.swapaxes(1, 2) * weights[:, None]
        mix = np.linalg.solve(weighted @ terms + ridge, weighted @ places[:, None])
        miss = np.abs((terms @ mix)[..., 0] - places)
        weights = 1 / np.maximum(miss, 0.5) ** 2
    return (shapes @ mix)[..., 0], np.sqrt((np.minimum(miss, 2) ** 2).mean(axis=1))


def on_whole_pixels(frame: Frame, grid: Grid) -> Grid | None:
    """The grid at the exact period with which the picture repeats, if there is one.

    A game stamps its tiles at whole pixels, and alike cells then match to the last detail.
    """
    box, reach, lines = grid.box, round(3 * grid.cell_size), []
    strips = (
        frame.crop(Box.between(box.left - reach, box.top, box.right + reach, box.bottom)),
        frame.crop(Box.between(box.left, box.top - reach, box.right, box.bottom + reach)),
    )
    for axis, (edges, strip) in enumerate(zip((grid.x_edges, grid.y_edges), strips, strict=True)):
        image = strip.pixels[..., 1].astype(np.int16).swapaxes(0, 1 - axis)
        count, origin = len(edges) - 1, strip.box[axis]
        period = round((edges[-1] - edges[0]) / count)
        steps, middle = period * (np.arange(count + 1) - count / 2), (edges[0] + edges[-1]) / 2
        shift = period * max(count // 2, 1)
        own = image[max(round(edges[0]) - origin, 0) : round(edges[-1]) - origin]
        if not 1 < shift < len(own) - 2:
            return None
        slopes = np.diff(own, axis=0)
        before, at, after = (
            np.count_nonzero((slopes[by:] == slopes[:-by]) & (slopes[by:] != 0))
            for by in (shift - 1, shift, shift + 1)
        )
        if at - max(before, after) <= 0.1 * np.count_nonzero(slopes[shift:]):
            return None
        # On a fresh board, the stretch that repeats tells best where its cells begin and end.
        breaks = np.flatnonzero(np.r_[True, _changes(image, period) > 0.1, True])
        own_run = np.clip(breaks.searchsorted(middle - origin - period / 2), 1, len(breaks) - 1)
        start, stop = breaks[own_run - 1], breaks[own_run] - 1 + period
        whole, spare = divmod(stop - start, period)
        if (
            whole >= count
            and spare < period / 2
            and (whole == count or 0 < start < stop < len(image))
        ):
            middle, steps = origin + (start + stop) / 2, period * (np.arange(whole + 1) - whole / 2)
        elif np.abs(middle + steps - edges).max() > 0.15 * period:
            return None
        lines.append(tuple((round(middle + steps[0]) + steps - steps[0]).tolist()))
    return Grid(*lines)


def on_its_lines(frame: Frame, grid: Grid) -> Grid | None:
    """With the change of pitch that the lines in the picture clearly show, if any."""
    part, lines = frame.crop(grid.box), []
    if min(grid.shape) < 3 or not part.box.area:
        return None
    for axis, edges in enumerate(map(np.array, grid.edges)):
        strength = _edges(part, axis).mean(axis=0)
        offsets = np.linspace(-0.22, 0.22, 23) * np.diff(edges).mean()
        places = edges[1:-1, None] + offsets - part.box[axis] - 0.5
        around = np.interp(places, np.arange(len(strength)), strength)
        peaks = (around - around.mean(axis=1, keepdims=True)).clip(0)
        shifts = peaks @ offsets / (peaks.sum(axis=1) + 1e-9)
        shifts -= shifts.mean()
        moves = np.array(tidy_lines(np.arange(1.0, len(edges) - 1), shifts, len(edges)))
        is_clear = np.abs(moves).max() > 1.5 and np.abs(moves[1:-1] - shifts).mean() < _WOBBLE
        is_clear &= np.ptp(np.diff(edges)) < _WOBBLE  # else the locator has seen how they lie
        lines.append(tuple((edges + is_clear * moves).tolist()))
    return Grid(*lines) if tuple(lines) != grid.edges else None


def _changes(image: NDArray[np.int16], shift: int) -> NDArray[np.float64]:
    """For each row, the share of its pixels that differ from those `shift` rows on."""
    return np.asarray((np.abs(image[shift:] - image[:-shift]) > 4).mean(axis=1))


def snapped(frame: Frame, grid: Grid) -> Grid | None:
    """`grid` on the lines that the picture has now, if they have moved apart or together."""
    part = frame.crop(grid.box.grown(round(_STRETCH * max(grid.box[2:]))))
    if not (part.box & grid.box).area:
        return None
    local = grid.moved(-part.left, -part.top)
    old = np.array(local.x_edges), np.array(local.y_edges)
    new = [_snapped_lines(_edges(part, axis), old[axis], old[1 - axis]) for axis in (0, 1)]
    has_moved = [np.ptp(new[axis] - old[axis]) > 2 for axis in (0, 1)]
    lines = (tuple((new if has_moved[axis] else old)[axis].tolist()) for axis in (0, 1))
    return Grid(*lines).moved(part.left, part.top) if any(has_moved) else None


def _snapped_lines(edges: NDArray[np.uint8], lines: Line, others: Line) -> Line:
    """The strongest run of as many lines at about their steps, by the Viterbi algorithm."""
    strip = edges[max(round(others[0]), 0) : max(round(others[-1]), 1)]
    step = float(np.median(np.diff(lines)))
    long = cv2.erode(strip, np.ones((round(0.7 * np.median(np.diff(others))), 1), np.uint8))
    strength = np.convolve(long.mean(axis=0), np.hanning(2 * round(step / 10) + 3), "same")
    places = np.arange(len(strength))
    steps = np.arange(round((1 - _STRETCH) * step), round((1 + _STRETCH) * step) + 1)
    # A slight pull towards the old steps keeps faint lines where they were.
    pull = 0.3 * strength.max() / step
    scores = np.where(
        np.abs(places - lines[0]) < 0.4 * step, strength - pull * np.abs(places - lines[0]), -np.inf
    )
    back = []
    for old_step in np.diff(lines):
        options = np.pad(scores, (steps[-1], 0), constant_values=-np.inf)[
            places[:, None] - steps + steps[-1]
        ]
        options = options - pull * np.abs(steps - old_step)
        back.append(places - steps[options.argmax(axis=1)])
        scores = options.max(axis=1) + strength
    found = [int(scores.argmax())]
    for pointers in reversed(back):
        found.insert(0, int(pointers[found[0]]))
    return np.array(found) + 0.5 if np.isfinite(scores.max()) else lines


def _edges(frame: Frame, axis: int) -> NDArray[np.uint8]:
    """The strength of the lines across one axis. A faint one counts nearly as much as a bold."""
    smooth = cv2.blur(np.ascontiguousarray(frame.pixels.swapaxes(0, axis)), (1, 4))
    wide = cv2.copyMakeBorder(smooth, 0, 0, 1, 1, cv2.BORDER_REPLICATE)
    steps = cv2.absdiff(wide[:, 2:], wide[:, :-2]).max(axis=2)
    if frame.hidden is not None:
        steps[cv2.dilate(frame.hidden.view(np.uint8), np.ones((3, 3))).swapaxes(0, axis) > 0] = 0
    return np.asarray(32 * np.sqrt(steps.clip(2, 65) - 2, dtype=np.float32), np.uint8)
