"""Finding boards that have no lines: a patterned tile, repeated until a frame ends it."""

from __future__ import annotations

import cv2
import numpy as np

from minebot.core.geometry import Box, Frame, Grid
from minebot.rules import SHORTEST_SIDE_SEEN
from minebot.vision.autocorrelation import Floats, Seed, edge_maps, find_seeds

_MOST_SEEDS = 10
_FAINTEST_PATTERN = 3
_SAME = 0.3
"""Tiles are alike if they differ by this share of what a tile differs from itself, half turned."""


def find_repeats(frame: Frame) -> list[Grid]:
    """Blocks of one tile. That is the whole of a fresh board, but on others it may lie askew."""
    seeds = find_seeds(edge_maps(frame.pixels))
    grids: list[Grid] = []
    for _ in range(_MOST_SEEDS):
        if not seeds:
            break
        seed = seeds[0]
        grid = _block_at(frame, seed)
        spot = Box(round(seed.x), round(seed.y), 1, 1).grown(round(seed.pitch))
        done = grid.box | spot if grid else spot
        seeds = [each for each in seeds if not done.contains((round(each.x), round(each.y)))]
        if grid:
            grids.append(grid.moved(frame.left, frame.top))
    return sorted(grids, key=lambda grid: -grid.box.area)


def _block_at(frame: Frame, seed: Seed) -> Grid | None:
    x, y, pitch = round(seed.x), round(seed.y), seed.pitch
    reach = round(pitch)
    level = frame.pixels[max(y - reach, 0) : y + reach].astype(np.float32)
    upright = frame.pixels[:, max(x - reach, 0) : x + reach].swapaxes(0, 1).astype(np.float32)
    x_edges, y_edges = _run(level, x, pitch), _run(upright, y, pitch)
    return Grid(x_edges, y_edges) if x_edges and y_edges else None


def _run(strip: Floats, start: int, rough_pitch: float) -> tuple[float, ...]:
    """The edges of the like tiles that follow each other along a strip, around `start`."""
    if not strip.size or start >= strip.shape[1]:
        return ()
    strip = np.ascontiguousarray(strip)
    near = np.s_[max(start - round(rough_pitch), 0) : start + round(rough_pitch)]
    pitches = sorted({round(rough_pitch), rough_pitch})
    pitch = min(pitches, key=lambda each: _unlikeness(strip, each)[near].mean())
    pattern = float(np.median(_unlikeness(strip, pitch / 2)[near]))
    if pattern < _FAINTEST_PATTERN:
        return ()
    breaks = np.flatnonzero(~np.pad(_unlikeness(strip, pitch) < _SAME * pattern, 1)) - 1
    # The last tile is the one that has no like after it.
    first, last = breaks[breaks <= start].max() + 1, breaks[breaks >= start].min() + pitch
    count = round((last - first) / pitch)
    if count < SHORTEST_SIDE_SEEN:
        return ()
    return tuple(((first + last) / 2 + pitch * (np.arange(count + 1) - count / 2)).tolist())


def _unlikeness(strip: Floats, shift: float) -> Floats:
    """How much each column differs from the one that is `shift` pixels further on."""
    move = np.array([[1, 0, -shift], [0, 1, 0]], np.float64)
    moved = cv2.warpAffine(strip, move, strip.shape[1::-1], borderValue=(-255, -255, -255))
    return np.asarray(np.abs(strip - moved).max(axis=2).mean(axis=0), np.float32)
