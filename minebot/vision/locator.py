"""The network that finds grids in a picture. `training.locator` makes it from drawn scenes.

For every block of 4x4 pixels it says whether that lies on a grid and on a game's board, where in
its cell it lies, and how large the cells are. A lattice is then fitted to each area that it marks.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.rules import SHORTEST_SIDE_SEEN
from minebot.vision.network import Floats, Network

LOCATOR = Network("locator")
STRIDE = 4
CELLS, USUAL_CELL = (6.5, 36), 16
"""The cell sizes that the network knows, in pixels, and the one that it measures best."""
_FIRST_PIXELS = 350_000
"""A picture is first searched at this size, at which a full HD screen shows cells of 16 px."""
_ZOOM_STEP = 2.5
_SURE = 2.5
_CLOSE_ENOUGH = (11, 26)
_CONTEXT = 3
"""Cells around an area that its closer look takes in."""
_BORDER, _TILE, _OVERLAP = 16, 1536, 128
"""A large picture goes through the network in tiles, which bounds the memory."""
_UNEVEN, _SKEWED = 0.14, 0.2
"""How far, in cells, lines must stray from even steps or from the axes for that to be believed."""

Line = NDArray[np.float64]


class Lattice(NamedTuple):
    grid: Grid
    likelihood: float
    """That it is a game's board."""
    warp: Line | None = None
    """In a photograph, the homography from the board as it should lie to the picture."""


class _Area(NamedTuple):
    """Blocks that lie on one grid. `phases` has the place in the cell, for x and y, or else 0."""

    phases: NDArray[np.complex64]
    xs: Line
    ys: Line
    cell: Line
    likelihood: float

    @property
    def box(self) -> Box:
        return Box.between(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])

    @property
    def blocks_a_cell(self) -> Line:
        return np.asarray(self.cell / (self.xs[1] - self.xs[0], self.ys[1] - self.ys[0]))


def find_lattices(frame: Frame) -> Iterator[Iterator[Lattice]]:
    """Ever finer and slower searches, for as long as the caller has found no board in them."""
    zoom = min((_FIRST_PIXELS / frame.box.area) ** 0.5, 1)
    zooms = [zoom / 3**step for step in range(3)]
    while True:
        areas = _distinct([area for each in zooms for area in _areas(frame, np.full(2, each))])
        games = [area for area in areas if area.likelihood > 0.5]
        for some in games, areas[len(games) :]:
            yield (_lattice(each) for area in some for each in _closer(frame, area))
        if zoom == 1:
            return
        zooms = [zoom := min(1.01 * _ZOOM_STEP * zoom, 1)]


def straightened(frame: Frame, lattice: Lattice) -> tuple[Frame, Lattice]:
    """The picture with this board's perspective taken out, and the lattice measured again."""
    if lattice.warp is None:
        return frame, lattice
    origin = np.array([[1, 0, frame.left + 0.5], [0, 1, frame.top + 0.5], [0, 0, 1]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    warp = np.linalg.inv(origin) @ lattice.warp @ origin
    pixels = cv2.warpPerspective(frame.pixels, warp, frame.box[2:], flags=flags)
    frame, grid = Frame(np.asarray(pixels, np.uint8), frame.left, frame.top), lattice.grid
    part = frame.crop(grid.box.grown(round(_CONTEXT * grid.cell_size)))
    areas = _areas(part, USUAL_CELL / np.array([grid.cell_width, grid.cell_height]))
    return frame, _lattice(max(areas, key=lambda area: area.box.area)) if areas else lattice


def _distinct(areas: list[_Area]) -> list[_Area]:
    """The likeliest first, without those that a larger or clearer one of their pitch holds."""
    kept: list[_Area] = []
    for area in sorted(areas, key=_clear_area, reverse=True):
        if not any(
            area.box.share_in(other.box) > 0.8
            and np.abs(np.log(area.cell / other.cell)).max() < 0.25
            and other.likelihood > area.likelihood / 2
            for other in kept
        ):
            kept.append(area)
    return sorted(kept, key=lambda area: (area.likelihood <= 0.5, -_clear_area(area)))


def _clear_area(area: _Area) -> float:
    return float(area.box.area * np.abs(area.phases).mean() ** 2 * (area.likelihood + 0.1))


def _closer(frame: Frame, area: _Area, tries: int = 3) -> list[_Area]:
    """The area at a size that the network measures well. It may prove larger, or to be two."""
    size = STRIDE * area.blocks_a_cell
    if _CLOSE_ENOUGH[0] < size.min() and size.max() < _CLOSE_ENOUGH[1] and tries == 3:
        return [area]
    part = frame.crop(area.box.grown(round(_CONTEXT * area.cell.max())))
    found = []
    for each in _distinct(_areas(part, USUAL_CELL / area.cell)):
        around = each.box.grown(round(each.cell.min())) & frame.box
        is_settled = around & part.box == around and np.abs(each.cell / area.cell - 1).max() < 0.3
        if each.box.share_in(area.box) > 0.3:
            found += [each] if is_settled or not tries else _closer(frame, each, tries - 1)
    return found


def _areas(frame: Frame, zoom: Line) -> list[_Area]:
    """What looks like a grid, and what like a board, once the picture is scaled by `zoom`."""
    size = np.round(zoom * frame.box[2:]).astype(int)
    if size.min() < SHORTEST_SIDE_SEEN * CELLS[0]:
        return []
    method = cv2.INTER_AREA if size.prod() < frame.box.area else cv2.INTER_CUBIC
    maps = _maps(np.asarray(cv2.resize(frame.pixels, size.tolist(), interpolation=method)))
    scale, found = frame.box[2:] / size, []
    xs, ys = (
        ((np.arange(count) + 0.5) * STRIDE - _BORDER) * scale[axis] + frame.box[axis]
        for axis, count in enumerate(maps.shape[1::-1])
    )
    # A board that touches another grid stands apart from it only where the network is sure.
    for channel, least in (1, 0), (0, 0), (1, _SURE):
        marked = (maps[..., channel] > least).view(np.uint8)
        _, numbers, stats, _ = cv2.connectedComponentsWithStats(marked, connectivity=4)
        for number, (left, top, width, height, _) in enumerate(stats[1:].tolist(), 1):
            if min(width, height) * STRIDE < SHORTEST_SIDE_SEEN * CELLS[0]:
                continue
            rows, columns = np.s_[top : top + height, left : left + width]
            inside, part = numbers[rows, columns] == number, maps[rows, columns]
            cell = USUAL_CELL * np.exp(np.median(part[inside][:, 6:], axis=0))
            if (np.array([width, height]) * STRIDE / cell).min() > SHORTEST_SIDE_SEEN - 0.6:
                phases = (part[..., 2:4] + 1j * part[..., 4:6]) * inside[..., None]
                likelihood = float((1 + np.tanh(part[inside][:, 1] / 2)).mean() / 2)
                found.append(_Area(phases, xs[columns], ys[rows], cell * scale, likelihood))
    return found


def _maps(pixels: Pixels) -> Floats:
    """The log odds of a grid and of a board, the cosines and sines, and the log cell sizes."""
    padding = [(_BORDER, _BORDER + -length % 32) for length in pixels.shape[:2]]
    padded = np.pad(pixels, [*padding, (0, 0)])

    def tile(top: int, left: int) -> Floats:
        y, x = max(top - _OVERLAP, 0), max(left - _OVERLAP, 0)
        part = padded[y : top + _TILE + _OVERLAP, x : left + _TILE + _OVERLAP]
        maps = LOCATOR(part.transpose(2, 0, 1)[None])[0].transpose(1, 2, 0)
        inner = maps[(top - y) // STRIDE :, (left - x) // STRIDE :]
        return np.asarray(inner[: _TILE // STRIDE, : _TILE // STRIDE])

    tops, lefts = (range(0, length, _TILE) for length in padded.shape[:2])
    return np.vstack([np.hstack([tile(top, left) for left in lefts]) for top in tops])


def _lattice(area: _Area) -> Lattice:
    warp = _perspective(area)
    if warp is not None:
        counts = np.maximum(np.round(area.box[2:] / area.cell), 1).astype(int).tolist()
        return Lattice(Grid.even(area.box, *counts), area.likelihood, warp)
    edges = (
        _lines(places, area.phases[..., axis].sum(axis), area.cell[axis], inside.sum(axis))
        for axis, places in enumerate((area.xs, area.ys))
        for inside in [area.phases[..., 0] != 0]
    )
    return Lattice(Grid(*edges), area.likelihood)


def _lines(
    places: Line, phase: NDArray[np.complex64], cell: float, weight: NDArray[np.int_]
) -> tuple[float, ...]:
    """The cells' edges along one axis: where the unwrapped phase is a whole number."""
    step = places[1] - places[0]
    kernel = np.hanning(min(2 * round(0.7 * cell / step) + 3, len(places)))
    slow = np.convolve(phase * np.exp(-2j * np.pi * places / cell), kernel, "same")
    turns = places / cell + np.unwrap(np.angle(slow)) / (2 * np.pi)
    even = np.polyval(np.polyfit(places, turns, 1, w=np.abs(slow)), places)
    is_clear = np.abs(slow) > 0.5 * np.abs(slow).max()
    if np.abs(turns - even)[is_clear].max() < _UNEVEN:
        turns = even
    ends = np.flatnonzero(weight > 0.2 * weight.max())[[0, -1]]
    first, last = np.round(turns[ends] + np.array([-0.5, 0.5]) * step / cell)
    reach = (turns[-1] - turns[0]) / (places[-1] - places[0]) * cell
    turns = np.r_[turns[0] - reach, turns, turns[-1] + reach]
    places = np.r_[places[0] - cell, places, places[-1] + cell]
    return tuple(np.interp(np.arange(first, max(last, first + 1) + 1), turns, places).tolist())


def _perspective(area: _Area) -> Line | None:
    """Each phase is fitted with a quadratic, by its steps from cell to cell, which do not wrap."""
    middle = np.array(area.box.centre)
    points = np.dstack(np.meshgrid(area.xs, area.ys))
    x, y = ((points - middle) / area.cell).transpose(2, 0, 1)
    terms, lags = np.dstack([x, y, x * y, x * x, y * y]), np.round(area.blocks_a_cell).astype(int)
    pairs = (np.s_[:, lags[0] :], np.s_[:, : -lags[0]]), (np.s_[lags[1] :], np.s_[: -lags[1]])
    design = np.vstack([(terms[to] - terms[start]).reshape(-1, 5) for to, start in pairs])
    fitted = []
    for axis in (0, 1):
        slow = area.phases[..., axis] * np.exp(-2j * np.pi * terms[..., axis])
        steps = np.concatenate([(slow[to] * slow[start].conj()).ravel() for to, start in pairs])
        weighted = design.T * np.abs(steps) ** 2
        moments = weighted @ np.angle(steps) / (2 * np.pi)
        fitted.append(
            terms[..., axis] + terms @ np.linalg.solve(weighted @ design + np.eye(5), moments)
        )
    if max(np.ptp(fitted[axis], axis=axis).max() for axis in (0, 1)) < _SKEWED:
        return None
    straight = np.dstack(fitted) * area.cell + middle
    warp = cv2.findHomography(straight[::3, ::3].reshape(-1, 2), points[::3, ::3].reshape(-1, 2))[0]
    return None if warp is None else np.asarray(warp, np.float64)
