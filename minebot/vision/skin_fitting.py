"""Trying a skin on a grid: whether it fits, and exactly where."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Mask, Tile
from minebot.core.geometry import Box, Frame, Grid, Point
from minebot.rules import FEWEST_CELLS_SEEN
from minebot.skins.model import Skin, Template
from minebot.vision.cells import cell_boxes, cut
from minebot.vision.consistency import broken_clues
from minebot.vision.matching import CellFeatures, Indices, Matcher, Matches, matcher_for
from minebot.vision.spacing import evened, tidy_lines

_COLOUR_SLACK = 26
_GLANCE = 16
"""How many cells are tried before a skin is given more time."""
_LEAST_READABLE = 0.45
_PLAINLY_ALIKE = 0.6
"""The typical misfit of a board that has no digits to confirm it."""
_FAR, _FAR_SHARE = 90, 0.15
"""A skin is not worth fitting past this mean square distance, plus this share of the cells' own."""
_COPY, _CLEAR = 6, 0.85
_HOPEFUL = 2.5
_NEAR_MISS = 1.3


class Fit(NamedTuple):
    skin: Skin
    grid: Grid
    matches: Matches

    @property
    def board(self) -> Board:
        return Board(self.matches.tiles.reshape(self.grid.rows, -1).astype(np.int8))

    @property
    def readable(self) -> Mask:
        return np.asarray(self.matches.tiles.reshape(self.grid.rows, -1) != Tile.UNREADABLE)

    @property
    def is_copy(self) -> Mask:
        """The cells that are all but a template's very pixels."""
        is_close = (self.matches.cost < _COPY) & (self.matches.confidence > _CLEAR)
        return np.asarray(is_close.reshape(self.grid.shape))

    @property
    def score(self) -> float:
        """The share that it explains. Of two skins that explain the same, a whole one beats one
        that is half learnt, and then the closer wins."""
        closeness = 1 / (1 + float(np.median(self.matches.cost)) / 5)
        closeness += self.skin.controls.can_restart and 0 in self.skin.tiles
        return float(self.readable.mean() * (1 + 0.05 * closeness))


def best_fit(frame: Frame, grid: Grid, skins: Sequence[Skin]) -> Fit | None:
    """The skin that reads most of the board at about this grid."""
    sample = _glance(frame, grid)
    colours, variance = _colours(frame, sample.boxes)
    too_far = _FAR + _FAR_SHARE * variance
    glanced = []
    for skin in skins:
        gaps = np.abs(colours[:, None] - _palette(skin.templates)).max(axis=2).min(axis=1)
        if np.mean(gaps < _COLOUR_SLACK) >= _LEAST_READABLE:
            matcher = matcher_for(skin.templates, grid.cell_size)
            (dx, dy), distance = _best_shift(sample, matcher, too_far)
            glanced.append((distance, skin, matcher, grid.moved(dx, dy)))
    fits = []
    for distance, skin, matcher, shifted in glanced:
        hopeless = distance > min(2 * min(each[0] for each in glanced) + 20, too_far)
        if not hopeless and _is_promising(frame, shifted, matcher):
            exact = _refined(frame, shifted, matcher)
            fits.append(Fit(skin, exact, matcher.read(frame, cell_boxes(exact))))
    return max(filter(_is_a_game, fits), key=lambda fit: fit.score, default=None)


def align(frame: Frame, grid: Grid, skin: Skin) -> Grid:
    """`grid`, nudged so that its cells are cut as the templates were. Unmoved if none fits."""
    matcher = matcher_for(skin.templates, grid.cell_size)
    shifted = grid.moved(*_best_shift(_glance(frame, grid), matcher)[0])
    if not _is_promising(frame, shifted, matcher):
        return grid
    return _refined(frame, shifted, matcher)


def _is_a_game(fit: Fit) -> bool:
    """A spreadsheet's blank cells pass for 0s, and half of a chessboard's for covered cells."""
    readable = fit.readable
    board = fit.board
    if readable.sum() < FEWEST_CELLS_SEEN:
        return False
    telling = readable[board.tiles != 0]
    if len(telling) < 3 or telling.mean() < _LEAST_READABLE:
        return False
    digits, broken = np.count_nonzero(board.opened & (board.tiles > 0)), broken_clues(board).sum()
    if broken > max(digits / 2, 2):
        return False
    if _is_written_on(board):
        return False
    has_digits = int(digits) >= max(5, board.count(Tile.UNREADABLE))
    return has_digits or float(np.median(fit.matches.misfit[readable.ravel()])) < _PLAINLY_ALIKE


def _is_written_on(board: Board) -> bool:
    """Squared paper may pass for covered cells. Its figures lie all over, and few of them read."""
    unreadable = board.showing(Tile.UNREADABLE)
    specks = cv2.connectedComponents(unreadable.view(np.uint8), connectivity=4)[0] - 1
    glyphs = int(np.count_nonzero(~unreadable & ~board.showing(Tile.COVERED)))
    return bool(specks > max(glyphs, 3) and np.count_nonzero(board.tiles == 0) < 3)


def _spread(grid: Grid, count: int) -> list[Cell]:
    """Cells scattered evenly over the board, by the two-dimensional golden ratio."""
    steps = np.arange(1, count + 1)
    rows = (steps * 0.7548777 % 1 * grid.rows).astype(int).tolist()
    columns = (steps * 0.5698403 % 1 * grid.columns).astype(int).tolist()
    return list(zip(rows, columns, strict=True))


def _glance(frame: Frame, grid: Grid) -> _Sample:
    return _Sample(frame, grid, _spread(grid, _GLANCE))


def _colours(frame: Frame, boxes: list[Box]) -> tuple[NDArray[np.float64], float]:
    """Each cell's mean colour, and how much a cell's pixels vary about it."""
    patches = (cut(frame, box) for box in boxes)
    means, deviations = np.array(
        [
            cv2.meanStdDev(pixels, mask=None if hidden is None else (~hidden).view(np.uint8))
            for pixels, hidden in patches
        ]
    )[..., 0].swapaxes(0, 1)
    return means, float((deviations**2).mean())


@lru_cache(maxsize=64)
def _palette(templates: tuple[Template, ...]) -> NDArray[np.float64]:
    return np.array([cv2.mean(template.pixels)[:3] for template in templates])


def _is_promising(frame: Frame, grid: Grid, matcher: Matcher) -> bool:
    """Whether most cells read, of the half that is nearest to the templates. Fitting is slow."""
    sample = _glance(frame, grid)
    order = np.argsort(sample.distances([(0, 0)], matcher)[0], kind="stable")
    boxes = [sample.boxes[at] for at in order[: len(order) // 2]]
    if (matcher.match([cut(frame, box) for box in boxes[:3]]).misfit > _NEAR_MISS).all():
        return False
    return bool(np.mean(_tiles(frame, boxes, matcher, _HOPEFUL) != Tile.UNREADABLE) > 0.7)


def _tiles(frame: Frame, boxes: list[Box], matcher: Matcher, hope: float) -> Indices:
    """Unreadable cells get a second, slower try if the typical misfit is below `hope`."""
    matches = matcher.match([cut(frame, box) for box in boxes])
    unread = np.flatnonzero(matches.tiles == Tile.UNREADABLE)
    if len(unread) <= 0.4 * len(boxes) or np.median(matches.misfit) >= hope:
        return matches.tiles
    likeliest = unread[np.argsort(matches.misfit[unread])[:2]]
    if (matcher.read(frame, [boxes[at] for at in likeliest]).tiles == Tile.UNREADABLE).all():
        return matches.tiles
    return matcher.read(frame, boxes).tiles


class _Sample:
    """Some cells of a grid. Each way to shift them is cut out once, for all skins."""

    def __init__(self, frame: Frame, grid: Grid, cells: list[Cell]) -> None:
        self.frame = frame
        self.boxes = [grid.cell_box(cell) for cell in cells]
        self._features: dict[tuple[Point, ...], CellFeatures] = {}

    def distances(self, shifts: list[Point], matcher: Matcher) -> NDArray[np.float32]:
        """The distance to the nearest template, by shift and cell."""
        if (key := tuple(shifts)) not in self._features:
            patches = [
                cut(self.frame, Box(left + dx, top + dy, width, height))
                for dx, dy in shifts
                for left, top, width, height in self.boxes
            ]
            self._features[key] = matcher.cell_features(patches)
        return matcher.distances_of(self._features[key]).reshape(len(shifts), -1)


def _best_shift(
    sample: _Sample, matcher: Matcher, too_far: float = np.inf
) -> tuple[tuple[int, int], float]:
    """Walk downhill from where the grid was found, and tell how near the templates are there."""
    width = sample.boxes[0].width
    step = max(round(width / 20), 1)
    tried: dict[tuple[int, int], float] = {}
    x, y = 0, 0
    for _ in range(4):
        around = [(x + dx, y + dy) for dx in (0, -step, step) for dy in (0, -step, step)]
        shifts = [shift for shift in around if shift not in tried]
        if not shifts:
            break
        distances = np.sqrt(np.maximum(sample.distances(shifts, matcher), 0))
        nearest = np.sort(distances, axis=1)[:, : 3 * _GLANCE // 4].mean(axis=1) ** 2
        tried.update(zip(shifts, nearest.tolist(), strict=True))
        best = min(tried, key=tried.__getitem__)
        # Flat tiles look nearly the same wherever they are cut: only a clear gain is a reason.
        if tried[best] < 0.9 * tried[x, y] - 6:
            x, y = best
        if tried[x, y] > 3 * too_far:
            break
    return (x, y), tried[x, y]


def _refined(frame: Frame, grid: Grid, matcher: Matcher) -> Grid:
    """Nudge the lines for as long as that brings scattered cells nearer to the templates."""
    cells = sorted(set(_spread(grid, 20 + grid.columns + grid.rows)))

    def remoteness(tried: Grid) -> float:
        distances = _Sample(frame, tried, cells).distances([(0, 0)], matcher)
        return float(np.sqrt(np.maximum(distances, 0)).mean())

    # A change of pitch may be an illusion, where open cells give way to covered ones.
    remote, grid = min(
        ((remoteness(each), each) for each in (evened(grid), grid)), key=itemgetter(0)
    )
    for _ in range(5):
        nudged = _nudged(frame, grid, cells, matcher)
        moves = np.subtract(nudged.x_edges + nudged.y_edges, grid.x_edges + grid.y_edges)
        if np.abs(moves).max() < 0.1 or (nearer := remoteness(nudged)) > 0.95 * remote - 0.05:
            break
        grid, remote = nudged, nearer
    return grid


def _nudged(frame: Frame, grid: Grid, cells: list[Cell], matcher: Matcher) -> Grid:
    """Measure how far scattered cells lie off their boxes, and move the lines to suit."""
    step = max(round(grid.cell_size / 20), 1)
    shifts = [(0, 0), (-step, 0), (step, 0), (0, -step), (0, step)]
    here, left, right, up, down = distances = _Sample(frame, grid, cells).distances(shifts, matcher)
    nearest = distances.min(axis=0)
    known = nearest <= 4 * np.median(nearest) + 20
    rows, columns = np.array(cells).T
    lines = []
    for edges, indices, before, after in (
        (np.array(grid.x_edges), columns, left, right),
        (np.array(grid.y_edges), rows, up, down),
    ):
        curve = before + after - 2 * here
        telling = known & (curve > 1)
        if len(set(indices[telling])) < 3:
            lines.append(tuple(edges.tolist()))
            continue
        off = step * np.clip((before - after) / (2 * np.maximum(curve, 1)), -1.5, 1.5)
        off *= np.sqrt(np.clip(here / np.maximum(np.minimum(before, after), 1e-3), 0, 1))
        rounding = np.round(edges) - edges
        off += (rounding[indices] + rounding[indices + 1]) / 2
        moves = tidy_lines(indices[telling] + 0.5, off[telling], len(edges))
        lines.append(tuple(np.round(edges + moves, 2).tolist()))
    return Grid(*lines)
