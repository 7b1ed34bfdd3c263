"""Finding grids by their lines, knowing nothing of any game.

A window that repeats itself seeds a small grid. That grows a row or a column at a time for as
long as its lines run on through the new cells, which they do not through a frame or a margin.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.core.geometry import Frame, Grid
from minebot.rules import MAX_SIDE, SHORTEST_SIDE_SEEN
from minebot.vision.autocorrelation import EdgeMap, Seed, edge_maps, find_seeds
from minebot.vision.spacing import tidy_lines

Line = NDArray[np.float64]

_MOST_TRACES = 44
_NEIGHBOURHOOD = 120
_HAD_A_TURN = 0.15
_CROSSING = 36
"""By how much a line must stand out from the inside of its cells: more than a photo's grain."""
_ENOUGH_CROSSINGS = 0.4
_ENOUGH_IF_ALL_CLEAR = 0.65
_CLEAR = 0.7
_LEAST_QUALITY = 0.5
_SQUARE = 0.025
_STRETCH = 0.3
"""By how much a cell may grow or shrink as it opens."""
_LEEWAY = np.linspace(0.94, 1.06, 13)
_SNAPS = np.linspace(-1, 1, 17)


class _Found(NamedTuple):
    grid: Grid
    quality: float
    """The share of the cells' sides along which a line was seen."""

    halved: bool
    """Whether every second or third line is far bolder, so that the others may be mere texture."""

    @property
    def merit(self) -> float:
        return float(self.grid.box.area * self.quality**4 * (0.5 if self.halved else 1))


def edges_of(frame: Frame) -> tuple[EdgeMap, EdgeMap]:
    edges = edge_maps(frame.pixels)
    if frame.hidden is not None:
        ignored = cv2.dilate(frame.hidden.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
        edges[0][ignored] = edges[1][ignored.T] = 0
    return edges


def find_grids(frame: Frame, square: bool = True) -> list[Grid]:
    """Every grid of 8 to 250 px cells, the largest and clearest first. They may overlap."""
    edges = edges_of(frame)
    seeds = find_seeds(edges, square)
    places = np.array(seeds).reshape(-1, len(Seed._fields))
    promise = places[:, -1].copy()
    found: list[_Found] = []
    for _ in range(_MOST_TRACES):
        if not (promise > -np.inf).any():
            break
        seed = seeds[int(promise.argmax())]
        traced = _Tracer(edges, seed).trace()
        promise[_explained(places, seed, traced)] = -np.inf
        # One large spreadsheet must not use up the turns of a small board elsewhere.
        promise[np.abs(places[:, :2] - seed[:2]).max(axis=1) < _NEIGHBOURHOOD] -= _HAD_A_TURN
        if traced and traced.quality >= _LEAST_QUALITY:
            found.append(traced)
    return [each.grid.moved(frame.left, frame.top) for each in _without_echoes(found)]


def snapped(frame: Frame, grid: Grid) -> Grid | None:
    """`grid` on the lines that the picture has now, if they have moved apart or together."""
    part = frame.crop(grid.box.grown(round(_STRETCH * max(grid.box[2:]))))
    if not (part.box & grid.box).area:
        return None
    edges, local = edges_of(part), grid.moved(-part.left, -part.top)
    old = np.array(local.x_edges), np.array(local.y_edges)
    new = [_snapped_lines(edges[axis], old[axis], old[1 - axis]) for axis in (0, 1)]
    has_moved = [np.ptp(new[axis] - old[axis]) > 2 for axis in (0, 1)]
    lines = (tuple((new if has_moved[axis] else old)[axis].tolist()) for axis in (0, 1))
    return Grid(*lines).moved(part.left, part.top) if any(has_moved) else None


def _snapped_lines(edges: EdgeMap, lines: Line, others: Line) -> Line:
    """The strongest run of as many lines at about their steps, by the Viterbi algorithm."""
    strip = edges[max(round(others[0]), 0) : max(round(others[-1]), 1)]
    step = float(np.median(np.diff(lines)))
    long = cv2.erode(strip, np.ones((round(0.7 * np.median(np.diff(others))), 1), np.uint8))
    strength = np.convolve(_column_means(long), np.hanning(2 * round(step / 10) + 3), "same")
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


def _is_multiple(ratio: Line | float) -> NDArray[np.bool_]:
    """Whether a pitch this many times another may be that of its every second or third line."""
    return np.asarray((ratio > 1.4) & (np.abs(np.round(2 * ratio) / 2 - ratio) < 0.04 * ratio))


def _explained(places: Line, seed: Seed, traced: _Found | None) -> NDArray[np.bool_]:
    """The seeds that would only lead to the same result again."""
    x, y, pitch = places[:, 0], places[:, 1], places[:, 2:4].min(axis=1)
    size = max(seed.width, seed.height)
    alike = np.abs(places[:, 2:4] / seed[2:4] - 1).max(axis=1) < 0.08
    done = alike & (np.maximum(np.abs(x - seed.x), np.abs(y - seed.y)) < 2.4 * size)
    if traced and traced.quality > _CLEAR:
        box = traced.grid.box.grown(round(size))
        inside = (x >= box.left) & (x <= box.right) & (y >= box.top) & (y <= box.bottom)
        coarser = (
            _is_multiple(pitch / traced.grid.cell_size)
            & (traced.quality > 0.9)
            & (not traced.halved)
        )
        done |= inside & (alike | coarser)
    return np.asarray(done)


def _without_echoes(found: list[_Found]) -> list[_Found]:
    """Drop repeats of a grid, and those made of every second or third line of one."""

    def echoes(echo: _Found, real: _Found) -> bool:
        shared = (echo.grid.box & real.grid.box).area / echo.grid.box.area
        ratio = echo.grid.cell_size / real.grid.cell_size
        if abs(ratio - 1) < 0.05:
            as_clear = real.quality > echo.quality - 0.1
            return as_clear and shared > 0.8 and (real.merit, id(real)) > (echo.merit, id(echo))
        as_clear = real.quality > min(echo.quality - 0.08, 0.88) and not real.halved
        return shared > 0.6 and as_clear and bool(_is_multiple(ratio))

    kept = [each for each in found if not any(echoes(each, other) for other in found)]
    return sorted(kept, key=lambda each: -each.merit)


class _Tracer:
    """Grows one grid. Axis 0 holds the upright lines, at values of x; axis 1 the level ones."""

    def __init__(self, edges: tuple[EdgeMap, EdgeMap], seed: Seed) -> None:
        self._edges = edges
        self._pitches = seed.width, seed.height
        self._steps = list(self._pitches)
        self._lines = [[seed[axis] + k * self._steps[axis] for k in (-2.6, 2.6)] for axis in (0, 1)]
        self._offsets = [np.arange(-round(each / 2), round(each / 2)) for each in self._pitches]
        self._near = [
            np.abs(offsets + 0.5) <= max(0.2 * pitch, 1.5)
            for offsets, pitch in zip(self._offsets, self._pitches, strict=True)
        ]

    def trace(self) -> _Found | None:
        self._lines = [self._first_lines(0), self._first_lines(1)]
        if not self._trim():
            return None
        for turn in range(8):
            # An axis can go further only if the other has changed since its turn.
            if not self._grow(turn % 2) and turn:
                break
        if not self._trim() or min(map(len, self._lines)) <= SHORTEST_SIDE_SEEN:
            return None
        self._lines = [self._settled_lines(0), self._settled_lines(1)]
        stretch = self._steps[0] / self._steps[1] * self._pitches[1] / self._pitches[0]
        if abs(stretch - 1) > 0.1:
            return None
        if abs(stretch - 1) > _SQUARE and self._pitches[0] == self._pitches[1]:
            self._square_up()
        quality = min(self._shed_and_rate(0), self._shed_and_rate(1))
        # Chequers at a fractional pitch have a seam on every other line, but miss none.
        halved = quality < 0.995 and self._is_halved(0) and self._is_halved(1)
        return _Found(Grid(tuple(self._lines[0]), tuple(self._lines[1])), quality, halved)

    def _profile(self, axis: int, start: float, stop: float) -> tuple[Line, Line]:
        """Positions along `axis`, and the strength there of edges too long to be a digit's."""
        others, edges = self._lines[1 - axis], self._edges[axis]
        first = min(max(round(start), 0), edges.shape[1] - 1)
        last = max(round(stop), first + 1)
        top = min(max(round(others[0]), 0), len(edges) - 1)
        strip = edges[top : max(round(others[-1]), top + 1), first:last]
        long = cv2.erode(strip, np.ones((round(0.62 * self._pitches[1 - axis]), 1), np.uint8))
        strength = _column_means(long) + 0.05 * _column_means(strip)
        return np.arange(len(strength), dtype=np.float64) + (first + 0.5), strength

    def _first_lines(self, axis: int) -> list[float]:
        start, stop = self._lines[axis]
        places, strength = self._profile(axis, start, stop)
        pitches = self._pitches[axis] * _LEEWAY
        harmonics = np.arange(1, max(int(self._pitches[axis] / 4), 2) + 1)
        length = 1 << (8 * len(strength)).bit_length()
        spectrum = np.abs(np.fft.rfft(strength - strength.mean(), length)) ** 2
        power = spectrum[(length * harmonics[:, None] / pitches + 0.5).astype(int)]
        step = self._steps[axis] = float(pitches[power.sum(axis=0).argmax()])
        middle = (places[0] + places[-1]) / 2
        around = np.arange(-2, 3) * step + middle
        line = middle + _centre_of_lines(_fold(places, strength, around[1:-1], step), step)
        lines = line + np.arange(-2, 3) * step
        return [float(x) for x in lines if self._in_picture(axis, x)]

    def _in_picture(self, axis: int, line: float) -> bool:
        slack = 0.2 * self._pitches[axis]
        return bool(-slack <= line <= self._edges[axis].shape[1] + slack)

    def _crossings(self, axis: int, start: float, stop: float) -> float:
        """The share of the other axis's inner lines that run from `start` to `stop`."""
        inset = 0.17 * abs(stop - start)
        low, high = round(min(start, stop) + inset), round(max(start, stop) - inset)
        strip = self._edges[1 - axis][max(low, 0) : max(high, 0)]
        if not len(strip):
            return 0.0
        inner = [int(line + 0.5) for line in self._lines[1 - axis][1:-1]]
        offsets, near = self._offsets[1 - axis], self._near[1 - axis]
        first = max(inner[0] + int(offsets[0]), 0)
        unbroken = strip[:, first : max(inner[-1] + int(offsets[-1]) + 1, 1)].min(axis=0)
        around = unbroken.take(np.add.outer(inner, offsets - first), mode="clip")
        on_line, between = around[:, near], around[:, ~near]
        between.sort(axis=1)
        ground = between[:, between.shape[1] // 3] + np.int16(_CROSSING)
        return np.count_nonzero(on_line.max(axis=1) > ground) / len(inner)

    def _trim(self) -> bool:
        """Drop outer rows and columns that the lines do not cross. False if too little is left."""
        for enough in (_ENOUGH_CROSSINGS / 3, _ENOUGH_CROSSINGS):
            for axis, lines in enumerate(self._lines):
                for end, inner in ((0, 1), (-1, -2)):
                    while (
                        self._is_viable and self._crossings(axis, lines[end], lines[inner]) < enough
                    ):
                        lines.pop(end)
        return self._is_viable

    @property
    def _is_viable(self) -> bool:
        return len(self._lines[0]) >= 3 and len(self._lines[1]) >= 3

    def _grow(self, axis: int) -> bool:
        lines = self._lines[axis]
        before = len(lines)
        places, strength = self._profile(axis, 0, self._edges[axis].shape[1])
        pattern = _fold(places, strength, np.array(lines[1:-1]), self._steps[axis])
        snap = _snapper(places, strength, pattern, self._steps[axis])
        for end, sign in ((0, -1), (-1, 1)):
            while len(lines) <= MAX_SIDE + 1:
                step = sign * self._steps[axis]
                # An outermost line looks unlike the others, so a line is placed once it is inner.
                line = float(snap(np.array([lines[end]]))[0])
                if not self._in_picture(axis, line + step):
                    break
                if self._crossings(axis, line, line + step) < _ENOUGH_CROSSINGS:
                    break
                lines[end] = line
                lines.insert(0 if end == 0 else len(lines), line + step)
                if len(lines) > 6:
                    recent = lines[1:10] if end == 0 else lines[-10:-1]
                    self._steps[axis] = (recent[-1] - recent[0]) / (len(recent) - 1)
        return len(lines) > before

    def _settled_lines(self, axis: int) -> list[float]:
        lines, step = self._lines[axis], self._steps[axis]
        places, strength = self._profile(axis, lines[0], lines[-1])
        inner = np.array(lines[1:-1])
        for _ in range(2):
            inner = _snapper(places, strength, _fold(places, strength, inner, step), step)(inner)
        inner += _centre_of_lines(_fold(places, strength, inner, step), step)
        tidy = tidy_lines(np.arange(1.0, len(lines) - 1), inner, len(lines))
        self._steps[axis] = (tidy[-1] - tidy[0]) / (len(tidy) - 1)
        return list(tidy)

    def _square_up(self) -> None:
        """Glyphs or JPEG's blocks can lure one axis to a false pitch: try the other's on it."""
        for axis, lines in enumerate(self._lines):
            places, strength = self._profile(axis, lines[0], lines[-1])
            step = self._steps[1 - axis]
            count = round((lines[-1] - lines[0]) / step)
            square = (lines[0] + lines[-1]) / 2 + step * (np.arange(count + 1) - count / 2)
            pattern = _fold(places, strength, square[1:-1], step)
            own = _fold(places, strength, np.array(lines[1:-1]), self._steps[axis])
            if count >= SHORTEST_SIDE_SEEN and np.ptp(pattern) > np.ptp(own):
                square += _centre_of_lines(pattern, step)
                self._lines[axis], self._steps[axis] = square.round(2).tolist(), step
                return

    def _is_halved(self, axis: int) -> bool:
        lines = self._lines[axis]
        places, strength = self._profile(axis, lines[0], lines[-1])
        around = np.array(lines[1:-1])[:, None] + self._offsets[axis][self._near[axis]] + 0.5
        boldness = np.interp(around, places, strength).max(axis=1)
        if len(boldness) < 6:
            return False
        means = [[boldness[at::nth].mean() for at in range(nth)] for nth in (2, 3)]
        return any(max(each) > 1.5 * min(each) for each in means)

    def _shed_and_rate(self, axis: int) -> float:
        """Drop an outer row that is far fainter than all the rest, and tell how clear those are."""
        lines = self._lines[axis]
        chosen = range(1, len(lines) - 2, max(len(lines) // 8, 1))
        inner = [self._crossings(axis, lines[i], lines[i + 1]) for i in chosen]
        enough = _ENOUGH_IF_ALL_CLEAR if min(inner) > 0.85 else _ENOUGH_CROSSINGS / 2
        for end, next_in in ((0, 1), (-1, -2)):
            is_faint = self._crossings(axis, lines[end], lines[next_in]) < enough
            if is_faint and len(lines) > SHORTEST_SIDE_SEEN + 1:
                lines.pop(end)
        return float(np.mean(inner))


def _column_means(strip: cv2.typing.MatLike) -> Line:
    return np.asarray(cv2.reduce(strip, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[0] / len(strip))


def _offsets(step: float) -> Line:
    count = 2 * round(step / 2)
    return (np.arange(count) + 0.5 - count / 2) * step / count


def _fold(places: Line, strength: Line, lines: Line, step: float) -> Line:
    """The mean profile around these lines."""
    return np.asarray(np.interp(lines[:, None] + _offsets(step), places, strength).mean(axis=0))


def _centre_of_lines(pattern: Line, step: float) -> float:
    """How far the middle of a fold's bundle of edges (a gap, two bevels) is from its own."""
    weight = np.maximum(pattern - 0.2 * pattern.max(), 0)
    turn = np.exp(2j * np.pi * (np.arange(len(pattern)) + 0.5 - len(pattern) / 2) / len(pattern))
    return float(np.angle(weight @ turn) / (2 * np.pi) * step)


def _snapper(places: Line, strength: Line, pattern: Line, step: float) -> Callable[[Line], Line]:
    """Moves each line to where its surroundings best match `pattern`, if they match at all."""
    shifts = _SNAPS * max(1.5, 0.07 * step)
    offsets = (np.arange(len(pattern)) + 0.5 - len(pattern) / 2) * step / len(pattern)
    reach, reluctance = shifts[:, None] + offsets, 0.02 * np.abs(_SNAPS)
    shape = pattern - pattern.mean()
    shape /= shape @ shape + 1e-9

    def snap(lines: Line) -> Line:
        match = np.interp(lines[:, None, None] + reach, places, strength) @ shape - reluctance
        return np.asarray(lines + shifts[match.argmax(axis=1)] * (match.max(axis=1) > 0.15))

    return snap
