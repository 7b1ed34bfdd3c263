"""Whether a board is all there. A part of one, played as a smaller board, would lose."""

from __future__ import annotations

import cv2
import numpy as np

from minebot.geometry import Frame, Grid
from minebot.vision.cells import beside, cut, side_boxes
from minebot.vision.fitting import Fit
from minebot.vision.matching import matcher_for
from minebot.vision.skin import SIDES, Colour, Side, Skin
from minebot.vision.spacing import resized

_SLIVERS = (0.24, 0.5)
"""How much of a further row of cells is looked for beyond each side."""
_FAINTEST_RIPPLE = 4
_SAME_SLIVER = 100
_SAME_BORDER = 22
_MOST_UNREADABLE = 0.3


def trouble_with(frame: Frame, fit: Fit) -> str | None:
    """A sentence for the person if the board is obscured or cut off."""
    if _obscured(fit):
        return "The board is obscured: close the dialog or move the window that covers it."
    side = _continued_side(frame, fit) or _unfinished_side(frame, fit)
    if side is None:
        return None
    return (
        f"The board is cut off or obscured at its {side} edge: bring all of it into view, by "
        "moving or enlarging its window or closing what covers it."
    )


def with_borders(skin: Skin, frame: Frame, grid: Grid) -> tuple[tuple[Side, Colour], ...]:
    """The skin's borders, and any new ones that this whole board shows."""
    seen = ((side, _border(frame, grid, side)) for side in SIDES)
    new = [
        (side, colour)
        for side, colour in seen
        if colour is not None and _border_gap(skin, side, colour) > _SAME_BORDER / 3
    ]
    return (*skin.borders, *new)


def _obscured(fit: Fit) -> bool:
    """A solid block of unreadable cells is larger than a pointer, and unlike unlearnt digits."""
    unreadable = (~fit.readable).astype(np.uint8)
    blocks = (
        cv2.erode(unreadable, np.ones(shape, np.uint8), borderValue=(0,)).any()
        for shape in ((2, 4), (4, 2), (3, 3))
    )
    return bool(unreadable.mean() > _MOST_UNREADABLE) or any(blocks)


def _continued_side(frame: Frame, fit: Fit) -> Side | None:
    """A side beyond which more cells begin."""
    matcher = matcher_for(fit.skin.looks, fit.grid.pitch)
    near = _SAME_SLIVER + 3 * float(np.median(fit.matches.cost))
    for side in SIDES:
        boxes = side_boxes(resized(fit.grid, **{side: 1}), side)
        for depth in _SLIVERS:
            sliver = frame.crop(beside(fit.grid.box, side, 0, depth * fit.grid.pitch))
            inside = [box for box in boxes if (box & sliver.box).area]
            if not inside:
                continue
            distances = matcher.distances([cut(sliver, box) for box in inside])
            ripples = np.array([_ripple(sliver.crop(box), side) for box in inside])
            cells = (ripples > _FAINTEST_RIPPLE) & (distances < np.minimum(near, 0.6 * ripples))
            if cells.sum() >= max(2, 0.25 * len(boxes)):
                return side
    return None


def _ripple(sliver: Frame, side: Side) -> float:
    """How much a sliver varies along its length, as cells do and a frame does not."""
    along = np.median(sliver.pixels, axis=1 if side in ("left", "right") else 0)
    return float(along.var(axis=0).mean())


def _unfinished_side(frame: Frame, fit: Fit) -> Side | None:
    """A side that ends at the picture's edge or without the usual border, unlike the others.

    That is also how a cropped screenshot or another host's frame looks, so a board of one of the
    game's own sizes gets the benefit of the doubt, unless a larger size could be cut down to it.
    """
    skin, grid = fit.skin, fit.grid
    borders = {side: _border(frame, grid, side) for side in SIDES}
    flush = [side for side, colour in borders.items() if colour is None]
    strange = [
        side
        for side, colour in borders.items()
        if colour is not None and skin.borders and _border_gap(skin, side, colour) > _SAME_BORDER
    ]
    suspects = flush + strange
    if not suspects or len(flush) == len(SIDES) or len(strange) > 2:
        return None
    sizes = {level[:2] for level in (*skin.levels, *skin.totals)}
    if (grid.columns, grid.rows) not in sizes:
        return suspects[0] if len(suspects) <= 2 else None
    wider = any(width > grid.columns and height == grid.rows for width, height in sizes)
    return suspects[0] if wider and suspects in (["left"], ["right"]) else None


def _border(frame: Frame, grid: Grid, side: Side) -> Colour | None:
    """The colour just outside one side. None where the picture ends there."""
    box = beside(grid.box, side, 0.06 * grid.pitch, max(0.22 * grid.pitch, 3))
    if (box & frame.box).area < 0.6 * box.area:
        return None
    across = frame.crop(box).pixels.mean(axis=1 if side in ("left", "right") else 0)
    blue, green, red = np.median(across, axis=0).round().astype(int).tolist()
    return blue, green, red


def _border_gap(skin: Skin, side: Side, colour: Colour) -> float:
    """How far a colour is from those known. A thin frame blends with the margin by any share."""
    known = [each for where, each in skin.borders if where == side]
    if not known:
        return np.inf
    return float(np.abs(np.clip(colour, np.min(known, 0), np.max(known, 0)) - colour).max())
