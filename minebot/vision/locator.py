"""The network that finds boards in a picture. `training.locator` makes it from drawn scenes.

For every block of 4x4 pixels it says whether that lies on a board, where in its cell it lies, and
how large the cells are. A lattice is then fitted to each area that it marks.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.core.geometry import Frame, Grid, Pixels
from minebot.vision.classifier import Kind
from minebot.vision.network import Floats, softmax

_STRIDE, _BORDER = 4, 16
_CELLS = (9.5, 46)
"""The cell sizes that the network knows, in pixels. Others are found at another zoom."""
_LEAST_SIDE = 4
_TILE, _OVERLAP = 2048, 128
"""A large picture goes through the network in tiles, which bounds the memory."""
_LOCK = threading.Lock()


class Sighting(NamedTuple):
    grid: Grid
    likelihood: float
    """That its cells are a board's, and lie as this grid says."""


def find_lattices(frame: Frame, zoom: float | tuple[float, float]) -> list[Sighting]:
    """What looks like a board once the picture is scaled by `zoom`, the likeliest first."""
    size = np.round(np.multiply(frame.box[2:], zoom)).astype(int)
    if size.min() < _LEAST_SIDE * _CELLS[0]:
        return []
    method = cv2.INTER_AREA if size.prod() < frame.box.area else cv2.INTER_CUBIC
    maps = _maps(np.asarray(cv2.resize(frame.pixels, size.tolist(), interpolation=method)))
    found = []
    for lines, likelihood in _lattices(maps):
        edges = (
            tuple(((each - _BORDER) * length / scaled + origin).tolist())
            for each, length, scaled, origin in zip(
                lines, frame.box[2:], size, frame.box, strict=False
            )
        )
        found.append(Sighting(Grid(*edges), likelihood))
    return sorted(found, key=lambda each: -each.likelihood * each.grid.box.area**0.5)


@cache
def _network() -> cv2.dnn.Net:
    # OpenCV cannot open every path on Windows, so it is given the bytes.
    return cv2.dnn.readNetFromONNX(np.fromfile(Path(__file__).with_suffix(".onnx"), np.uint8))


def _maps(pixels: Pixels) -> Floats:
    padding = [(_BORDER, _BORDER + -length % 32) for length in pixels.shape[:2]]
    padded = np.pad(pixels, [*padding, (0, 0)])

    def tile(top: int, left: int) -> Floats:
        y, x = max(top - _OVERLAP, 0), max(left - _OVERLAP, 0)
        part = padded[y : top + _TILE + _OVERLAP, x : left + _TILE + _OVERLAP]
        with _LOCK:
            _network().setInput(cv2.dnn.blobFromImage(part))
            maps = _network().forward()[0].transpose(1, 2, 0)
        inner = maps[(top - y) // _STRIDE :, (left - x) // _STRIDE :]
        return np.asarray(inner[: _TILE // _STRIDE, : _TILE // _STRIDE, : len(Kind) + 6])

    tops, lefts = (range(0, length, _TILE) for length in padded.shape[:2])
    return np.vstack([np.hstack([tile(top, left) for left in lefts]) for top in tops])


def _lattices(maps: Floats) -> Iterator[tuple[list[NDArray[np.float64]], float]]:
    inside = 1 - softmax(maps[..., : len(Kind)])[..., Kind.OUTSIDE]
    count, areas, stats, _ = cv2.connectedComponentsWithStats(
        (inside > 0.5).view(np.uint8), connectivity=4
    )
    for number in range(1, count):
        left, top, width, height, _ = stats[number].tolist()
        if min(width, height) * _STRIDE < _LEAST_SIDE * _CELLS[0]:
            continue
        part = np.s_[top : top + height, left : left + width]
        area, geometry = areas[part] == number, maps[part][..., len(Kind) :]
        cell = 20 * np.exp(np.median(geometry[area][:, 4:], axis=0))
        lines, likelihood = [], float(inside[part][area].mean())
        for axis, origin in enumerate((left, top)):
            phase = (geometry[..., axis] + 1j * geometry[..., 2 + axis]) * area
            edges, fit = _lines(phase.sum(axis), area.sum(axis), cell[axis])
            lines.append(edges + origin * _STRIDE)
            likelihood *= min(fit, 1) ** 0.5
        if min(map(len, lines)) > _LEAST_SIDE and _CELLS[0] <= cell.min() <= _CELLS[1]:
            yield lines, likelihood


def _lines(
    phase: NDArray[np.complex128], weight: NDArray[np.int_], cell: float
) -> tuple[NDArray[np.float64], float]:
    """The cells' edges along one axis, by the strongest period near `cell`, and their fit."""
    places = (np.arange(len(phase)) + 0.5) * _STRIDE
    periods = cell * np.geomspace(0.85, 1.18, 600)
    sums = np.exp(-2j * np.pi * places / periods[:, None]) @ phase
    best = np.abs(sums).argmax()
    period = periods[best]
    origin = -np.angle(sums[best]) / (2 * np.pi) * period
    full = places[weight > 0.5 * weight.max()]
    first, last = np.round((full[[0, -1]] + [-_STRIDE / 2, _STRIDE / 2] - origin) / period)
    return origin + period * np.arange(first, last + 1), float(abs(sums[best]) / weight.sum())
