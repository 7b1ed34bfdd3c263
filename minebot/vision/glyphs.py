"""Telling what is drawn on a tile from the tile that it is drawn on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from minebot.board import Mask
from minebot.vision.shapes import Floats, outline_of, resemblance

SIDE = 32
"""Cells are studied at this many pixels a side."""

_EDGE = 2  # grid lines and the neighbours' bleed lie this far in
_BEVEL = 8  # and a bevel or a gap at most this far
_FROM_EDGE = np.minimum(np.arange(SIDE), np.arange(SIDE)[::-1])
_DEPTH = np.minimum.outer(_FROM_EDGE, _FROM_EDGE)
_MIDDLE = _DEPTH >= _BEVEL + 1
_TOP = np.arange(SIDE)[:, None] == _DEPTH
_PLANE = np.stack([np.ones((SIDE, SIDE)), *(np.mgrid[:SIDE, :SIDE] / SIDE - 0.5)], axis=-1)


@dataclass(frozen=True, eq=False)
class Glyph:
    """`ink` runs from 0 to 1 for each pixel. `contrast` is near 0 where nothing is drawn."""

    ink: Floats
    colour: Floats
    ground: Floats
    contrast: float

    @cached_property
    def outline(self) -> Floats:
        return outline_of(self.ink)

    @cached_property
    def resembles(self) -> dict[str, float]:
        return resemblance(self.outline)

    @cached_property
    def roundness(self) -> float:
        """How well the ink covers itself after a quarter turn: mines do, flags do not."""
        ys, xs = np.nonzero(self.ink > 0.4)
        if not len(ys):
            return 0.0
        turn = cv2.getRotationMatrix2D((float(xs.mean()), float(ys.mean())), 90, 1)
        turned = cv2.warpAffine(self.ink, turn, (SIDE, SIDE))
        return float(np.minimum(self.ink, turned).sum() / np.maximum(self.ink, turned).sum())


def glyph_on(patch: Floats) -> Glyph:
    ground = _commonest_colour(patch)
    away = np.linalg.norm(patch - _shading(patch, ground), axis=2) / np.sqrt(3)
    contrast = float(np.percentile(away[_MIDDLE], 97))
    face = _face(away > max(0.15 * contrast, 7))
    inked = _central_parts(face & (away > 0.35 * contrast))
    near = cv2.dilate(inked.astype(np.uint8), np.ones((3, 3), np.uint8))
    ink = np.clip((away / max(contrast, 1) - 0.2) / 0.55, 0, 1) * near * face
    colour = np.average(patch[inked], axis=0, weights=away[inked] ** 2) if inked.any() else ground
    return Glyph(ink.astype(np.float32), colour, ground, contrast if inked.any() else 0.0)


def _commonest_colour(patch: Floats) -> Floats:
    """The tile's own colour: unlike a bevel's or a glyph's, it is common on all four sides."""
    lines = np.flatnonzero(np.isin(_FROM_EDGE, (3, 5, 7, 10, 12, 14)))
    sample = np.ix_(lines, lines)
    colours = patch[sample].reshape(-1, 3)
    weights = np.where(_DEPTH[sample] < _BEVEL, 1.0, 0.6)
    sides = np.stack([(weights * np.rot90(_TOP, turns)[sample]).ravel() for turns in range(4)], 1)
    squares = (colours**2).sum(axis=1)
    close = squares[:, None] + squares - 2 * colours @ colours.T < 28**2
    shares = close @ sides
    commonest = np.argmax(shares.min(axis=1) + shares.mean(axis=1))
    return np.asarray(np.median(colours[close[commonest]], axis=0), np.float32)


def _shading(patch: Floats, ground: Floats) -> Floats:
    """The bare tile, as a plane through the pixels near its colour: many tiles are shaded."""
    shading = np.broadcast_to(ground, patch.shape)
    for _ in range(2):
        bare = (np.abs(patch - shading).max(axis=2) < 16) & (_DEPTH > _EDGE)
        basis = _PLANE[bare]
        slopes = np.linalg.solve(
            basis.T @ basis + 0.1 * np.eye(3), basis.T @ (patch[bare] - ground)
        )
        shading = ground + _PLANE @ slopes
    return np.asarray(shading, np.float32)


def _face(marked: Mask) -> Mask:
    """What is left after peeling, from each side, the lines of a bevel, a gap or the grid."""
    face = _DEPTH >= _EDGE
    for turns in range(4):
        side, peeled = np.rot90(marked, turns), np.rot90(face, turns)
        for depth in range(_EDGE, _BEVEL):
            if side[depth, _EDGE:-_EDGE].mean() > 0.88:
                peeled[: depth + 1] = False
    return np.asarray(face)


def _central_parts(inked: Mask) -> Mask:
    """Drop what misses the middle, such as round corners and the marks of a last move."""
    count, labels = cv2.connectedComponents(inked.astype(np.uint8))
    parts = np.asarray(labels, np.intp)
    central = np.zeros(count, bool)
    central[parts[_MIDDLE]] = True
    # The dot of a question mark lies below the middle, clear of the edge.
    below = np.setdiff1d(parts[:, SIDE // 2 - 2 : SIDE // 2 + 2], parts[_DEPTH <= _EDGE])
    central[below] = True
    return np.asarray(central[parts] & inked)
