"""How one picture of a game differs from an earlier one, by its pixels alone."""

from __future__ import annotations

import cv2
import numpy as np

from minebot.board import SIDES, Mask, cells_of
from minebot.core.geometry import Box, Frame, Grid, Point
from minebot.vision.cells import beside
from minebot.vision.network import Floats

REDRAWN = 0.02
"""The share of a cell's pixels from which it counts as changed."""
_NOISE = 6
_A_LITTLE, _MUCH = 0.08, 0.3
"""Shares of a margin. A tooltip or a flying scrap changes little of one, and a shift much."""
_ALIKE = 0.8
_SLIP = 0.15
"""A share of a cell."""
_MOST_MODELS = 8


def mask_of(part: Box, whole: Box) -> Mask:
    mask = Frame(np.zeros((whole.height, whole.width, 1), np.uint8), whole.left, whole.top)
    mask.crop(part).pixels[:] = 1
    return mask.pixels[..., 0] > 0


def changed_pixels(frame: Frame, other: Frame, box: Box) -> Mask:
    """Within `box`. What either picture lacks counts as unchanged."""
    changed, both = np.zeros((box.height, box.width), np.bool_), box & frame.box & other.box
    if both.area:
        blue, green, red = cv2.split(cv2.absdiff(frame.crop(both).pixels, other.crop(both).pixels))
        x, y = both.left - box.left, both.top - box.top
        changed[y : y + both.height, x : x + both.width] = (
            cv2.max(cv2.max(blue, green), red) > _NOISE
        )
    return changed


def share_changed(frame: Frame, other: Frame, box: Box) -> float:
    area = (box & frame.box & other.box).area
    return np.count_nonzero(changed_pixels(frame, other, box)) / area if area else 0


def cell_changes(frame: Frame, other: Frame, grid: Grid) -> Floats:
    """For each cell, the share of its pixels that differ."""
    box = grid.box
    xs, ys = (np.round(edges).astype(int) - at for edges, at in zip(grid.edges, box, strict=False))
    sums = cv2.integral(changed_pixels(frame, other, box).view(np.uint8))[np.ix_(ys, xs)]
    counts = np.diff(np.diff(sums, axis=0), axis=1)
    return np.asarray(counts / np.outer(np.diff(ys), np.diff(xs)), np.float32)


def slipped_cells(frame: Frame, earlier: Frame, grid: Grid, among: Mask) -> Mask:
    """Those that have only moved by a few pixels, as when a table's rows make room for a digit."""
    slipped, reach = np.zeros_like(among), max(round(_SLIP * grid.cell_size), 1)
    for cell in cells_of(among):
        box = grid.cell_box(cell).grown(-1)
        old, around = earlier.crop(box).pixels, frame.crop(box.grown(reach))
        if around.box == box.grown(reach) and old.shape[:2] == (box.height, box.width):
            errors = cv2.matchTemplate(around.pixels, old, cv2.TM_SQDIFF)
            slipped[cell] = errors.min() < errors[reach, reach] / 5
    return slipped


def cells_like(frame: Frame, grid: Grid, among: Mask, models: Mask) -> Mask:
    """Those that look just like one of the nearest `models`."""
    alike, places = np.zeros_like(among), np.argwhere(models)
    for cell in cells_of(among):
        box = grid.cell_box(cell)
        for model in places[np.abs(places - cell).sum(axis=1).argsort()[:_MOST_MODELS]]:
            copy = Frame(frame.crop(grid.cell_box(tuple(model))).pixels, box.left, box.top)
            alike[cell] |= share_changed(frame, copy, box) <= REDRAWN
    return alike


def margin_changes(frame: Frame, other: Frame, grid: Grid) -> list[float]:
    """For each side of the board, the share that differs of a strip half a cell deep."""
    strips = (beside(grid.box, side, 1, grid.cell_size / 2) for side in SIDES)
    return [share_changed(frame, other, strip) for strip in strips]


def has_other_margins(frame: Frame, other: Frame, grid: Grid) -> bool:
    """Whether the board may have moved, or have another size."""
    left, top, right, bottom = shares = margin_changes(frame, other, grid)
    return max(shares) > _MUCH or max(min(left, right), min(top, bottom)) > _A_LITTLE


def find_shift(before: Frame, earlier: Frame, grid: Grid, window: Frame) -> Point | None:
    """How far the board has moved within this window, if it is there and as large as it was.

    A first click may change most cells, so what stood around the board `earlier` counts too.
    """
    part = earlier.crop(grid.box.grown(round(max(3 * grid.cell_size, 80))))
    if not (part.box & grid.box).area:
        return None
    part = Frame(part.pixels.copy(), part.left, part.top)
    part.crop(before.box).pixels[:] = before.crop(part.box).pixels
    edges, inside = _edges(part), mask_of(grid.box, part.box)
    for area in inside, ~inside:
        edges[area] /= np.abs(edges[area]).sum() + 100
    pad = max(round(3 * grid.cell_size), *np.subtract(part.box[2:], window.box[2:]).tolist())
    scores = cv2.matchTemplate(np.pad(_edges(window), pad), edges, cv2.TM_CCORR)
    # Cells repeat, so a board that has changed may fit best a whole cell off. Its margins do not.
    fits = {}
    for _ in range(8):
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        dx, dy = window.left + x - pad - part.left, window.top + y - pad - part.top
        moved = Frame(before.pixels, before.left + dx, before.top + dy)
        shares = sorted(margin_changes(window, moved, grid.moved(dx, dy)))
        if score > 0.3 and shares[2] < _A_LITTLE and (shares[3] < 0.5 or not (dx or dy)):
            fits[dx, dy] = sum(shares) - score / 10
        cv2.circle(scores, (x, y), max(round(grid.cell_size / 2), 2), (-1,), -1)
    best = min(fits, key=fits.__getitem__, default=None)
    if best and any(best):  # a veil makes all margins alike, so the cells must agree
        shifted = Frame(before.pixels, before.left + best[0], before.top + best[1])
        if likeness(shifted, window, grid.moved(*best).box) < likeness(before, window, grid.box):
            return None
    return best


def likeness(frame: Frame, other: Frame, box: Box) -> float:
    """Near 1 where both show the same things, though one be dimmed, and near 0 where not."""
    box &= frame.box & other.box
    if not box.area:
        return 0
    now, was = _edges(frame.crop(box)), _edges(other.crop(box))
    return float(abs((now * was).sum()) / (np.abs(was).sum() + 1))


def is_dimmed(frame: Frame, other: Frame, grid: Grid) -> bool:
    """Whether some of the board still shows through what has changed it."""
    changed = np.argwhere(cell_changes(frame, other, grid) > _ALIKE)
    boxes = [grid.cell_box(tuple(cell)).grown(2) for cell in changed[:: len(changed) // 40 + 1]]
    return sum(likeness(frame, other, box) > _ALIKE for box in boxes) > len(boxes) / 10


def is_confined(frame: Frame, other: Frame, board: Box) -> bool:
    """Whether what now lies over a board ends near it, as a game's card does and no banner."""
    near = board.grown(max(min(board[2:]) // 2, 150))
    afar = ~mask_of(near, frame.box)
    if (changed_pixels(frame, other, frame.box) & afar).sum() > afar.sum() / 4:
        return False
    # A banner may have the colour of the page, and then runs into it.
    covered = frame.crop(board).pixels[changed_pixels(frame, other, board & frame.box)]
    if not len(covered):
        return True
    colour = np.median(covered, axis=0)
    areas = cv2.connectedComponents(cv2.inRange(frame.pixels, colour - 2, colour + 2))[1]
    own = areas[mask_of(board, frame.box)]
    return not (own.any() and (areas[afar] == np.bincount(own[own > 0]).argmax()).any())


def _edges(frame: Frame) -> Floats:
    """1 and -1 on either side of an edge, however faint, and 0 on plain parts."""
    grey = cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2GRAY)
    steps = cv2.Laplacian(grey, cv2.CV_32F)
    return np.asarray(np.sign(steps) * (np.abs(steps) > 2), np.float32)
