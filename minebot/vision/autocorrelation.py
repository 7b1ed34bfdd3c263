"""Where a picture repeats itself across and down, by the autocorrelation of its edges."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from minebot.core.geometry import Pixels

Floats = NDArray[np.float32]
EdgeMap = NDArray[np.uint8]
"""The strength of upright edges. That of level edges is transposed, so one code serves both."""

_BAND = 64
_WINDOW = 64
_STRIDE = 16
_LAGS = (7, 18)
"""The periods sought in a window. Each octave halves the picture, and so doubles them."""
_OBLONG_LAGS = (6, 26)
_OCTAVES = 5
_LEAST_CORRELATION = 0.3
_LEAST_RIPPLE = 1.5

# A faint line counts nearly as much as a bold digit, and the faintest noise not at all.
_STRENGTH = (32 * np.sqrt(np.clip(np.arange(256) - 2, 0, 63))).astype(np.uint8)


class Seed(NamedTuple):
    """The middle of a window that repeats in cells of this size, and how clearly it does."""

    x: float
    y: float
    width: float
    height: float
    clarity: float


def edge_maps(pixels: Pixels) -> tuple[EdgeMap, EdgeMap]:
    level = cv2.transpose(_edges_of(pixels, upright=False))
    return _edges_of(pixels, upright=True), np.asarray(level, np.uint8)


def find_seeds(edges: tuple[EdgeMap, EdgeMap], square: bool = True) -> list[Seed]:
    """The repeating windows, those in the midst of many like them first."""
    if min(edges[0].shape) < _STRIDE:
        return []
    bands = [_shrunk(edge, 1, _STRIDE).astype(np.float32) for edge in edges]
    seeds = []
    for octave in range(_OCTAVES):
        seeds += (_square_seeds if square else _oblong_seeds)(bands[0], bands[1], 2**octave)
        if min(len(band) for band in bands) < 4:
            break
        bands = [_shrunk(band, 2, 2).astype(np.float32) for band in bands]
    return sorted(seeds, key=lambda seed: -seed.clarity)


def _edges_of(pixels: Pixels, upright: bool) -> EdgeMap:
    """Smoothing along an edge joins dotted lines; a step of two pixels cancels dithering."""
    edges = np.empty(pixels.shape[:2], np.uint8)
    # A band at a time, which stays in the processor's cache.
    for top in range(0, len(pixels), _BAND):
        first = max(top - 2, 0)
        smooth = cv2.blur(pixels[first : top + _BAND + 2], (1, 4) if upright else (4, 1))
        if upright:
            wide = cv2.copyMakeBorder(smooth, 0, 0, 1, 1, cv2.BORDER_REPLICATE)
            steps = cv2.absdiff(wide[:, 2:], wide[:, :-2])
        else:
            tall = cv2.copyMakeBorder(smooth, 1, 1, 0, 0, cv2.BORDER_REPLICATE)
            steps = cv2.absdiff(tall[2:], tall[:-2])
        blue, green, red = cv2.split(steps[top - first : top - first + _BAND])
        edges[top : top + _BAND] = cv2.LUT(cv2.max(cv2.max(blue, green), red), _STRENGTH)
    return edges


def _shrunk(image: EdgeMap | Floats, across: int, down: int) -> NDArray[np.generic]:
    height, width = image.shape[0] // down, image.shape[1] // across
    whole = image[: height * down, : width * across]
    return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)


def _square_seeds(upright: Floats, level: Floats, scale: int) -> list[Seed]:
    across, down = _correlations(upright, _LAGS), _correlations(level, _LAGS).transpose(1, 0, 2)
    both = np.minimum(across, down)
    inner = both[..., 1:-1]
    peaks = (inner >= both[..., :-2]) & (inner > both[..., 2:]) & (inner > _LEAST_CORRELATION)
    support = cv2.blur(np.maximum(inner, 0), (3, 3)).reshape(inner.shape)
    rows, columns, lags = np.nonzero(peaks)
    before, at, after = ((across + down)[rows, columns, lags + step] for step in range(3))
    nudge = np.clip((after - before) / np.maximum(2 * (2 * at - before - after), 1e-6), -0.5, 0.5)
    sizes = (lags + _LAGS[0] + nudge) * scale
    return _seeds(rows, columns, scale, sizes, sizes, at / 2 + support[rows, columns, lags])


def _oblong_seeds(upright: Floats, level: Floats, scale: int) -> list[Seed]:
    across, across_peak = _first_period(_correlations(upright, _OBLONG_LAGS))
    down, down_peak = _first_period(_correlations(level, _OBLONG_LAGS).transpose(1, 0, 2))
    both = np.minimum(across_peak, down_peak)
    is_cell = (both > _LEAST_CORRELATION / 2) & (across < 2.6 * down) & (down < 2.2 * across)
    rows, columns = np.nonzero(is_cell)
    clarity = both + cv2.blur(both * is_cell, (3, 3))
    return _seeds(
        rows, columns, scale, *(each[is_cell] for each in (across * scale, down * scale, clarity))
    )


def _first_period(correlations: Floats) -> tuple[Floats, Floats]:
    """Each window's shortest period that is about as clear as any, and how clear that is."""
    before, at, after = correlations[..., :-2], correlations[..., 1:-1], correlations[..., 2:]
    peaks = at * ((at >= before) & (at > after))
    nudge = np.clip((after - before) / np.maximum(2 * (2 * at - before - after), 1e-6), -0.5, 0.5)
    lags = (peaks >= 0.7 * peaks.max(axis=2, keepdims=True)).argmax(axis=2)[..., None]
    nudged, clarity = (np.take_along_axis(each, lags, 2)[..., 0] for each in (nudge, peaks))
    return lags[..., 0] + _OBLONG_LAGS[0] + nudged, clarity


def _seeds(
    rows: NDArray[np.intp], columns: NDArray[np.intp], scale: int, *rest: ArrayLike
) -> list[Seed]:
    places = ((each + 0.5) * 2 * _STRIDE * scale for each in (columns, rows))
    return [Seed(*values) for values in np.column_stack([*places, *rest]).tolist()]


def _correlations(bands: Floats, lags: tuple[int, int]) -> Floats:
    """For each half-overlapping window, how well its edge profile matches itself at each lag."""
    step = _WINDOW // _STRIDE
    rows, columns = -(-len(bands) // 2), -(-(bands.shape[1] // _STRIDE) // 2)
    ripple = cv2.GaussianBlur(bands, (5, 1), 0.7) - cv2.blur(bands, (_LAGS[1] + 1, 1))
    padded = np.pad(ripple, ((1, step), (_STRIDE, _WINDOW)))
    profiles = sum(padded[band : band + 2 * rows : 2] for band in range(step)) / np.float32(step)
    windows = sliding_window_view(profiles, _WINDOW, axis=1)[:, :: 2 * _STRIDE][:, :columns]
    windows = np.ascontiguousarray(windows, np.float32)
    floor = _WINDOW * _LEAST_RIPPLE**2
    found = []
    for lag in range(lags[0] - 1, lags[1] + 2):
        early, late = windows[..., :-lag], windows[..., lag:]
        energy = (_dot(early, early) + _dot(late, late)) / 2
        found.append(_dot(early, late) / (energy + floor))
    return np.stack(found, axis=-1).astype(np.float32)


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i", first, second))
