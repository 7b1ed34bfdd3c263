"""What a glyph looks like, judged against pen strokes of our own, so that no font is needed."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_SIDE = 24
_DIRECTIONS = 8
_ZONES = 6

# Strokes are "x,y" points in a box of 10 by 10, y downwards; ";" lifts the pen. A stroke that
# starts with "~" is rounded, and one that starts with "#" is filled.
_HOOK = "~0.5,2.5 1.5,0 8.5,0 9.5,3.5"
_DRAWINGS = {
    "0": ("~5,0 0,0 0,10 10,10 10,0 5,0", "0,0 10,0 10,10 0,10 0,0"),
    "1": (
        "5,0 5,10",
        "2,2.5 6,0 6,10",
        "2,2 6,1.5 6.5,0 6.5,10",
        "1,2 5,0 5,10;0.5,10 9.5,10",
        "1,0.7 5,0 5,10;0.5,10 9.5,10",
        "2.5,1 5,0 5,10;2,10 8,10",
        "#1,3 5,0 5,3;5,0 5,10;0,10 10,10",
    ),
    "2": (
        _HOOK + " 5,6.5 0,10;0,10 10,10",
        _HOOK + " 5,6.5 0,10;0,10 9.5,10 10,8",
        "~0,1 4,-0.3 9.5,0.3 9.5,4 0,10;0,10 10,10",
        "~0,2.5 0,0 10,0 10,4.5 0,6.5 0,10;0,10 10,10",
        "0,0 10,0 10,5 0,5 0,10 10,10",
        "0,2 2,0 8,0 10,2 10,3.5 8,5 2,5 0,7 0,10 10,10",
    ),
    "3": (
        "~0.5,2 1.5,0 9,0 9,4.7 4,4.7;~4,4.7 10,4.7 10,10 1,10 0,7.7",
        "~0.5,0.5 4,0 9.5,0 9.5,4.7 3,4.7;~3,4.7 10,4.7 10,10 4,10 0,9.5",
        "~0.5,1.7 3,0 8.5,0 8.5,3.5 3.5,5;~4.5,4.5 10,4.5 10,10 3,10 0,9",
        "0.5,0 9,0 4,4.2;~4,4.2 10,4.2 10,10 1,10 0,8",
        "0,0 10,0 10,10 0,10;2,5 10,5",
    ),
    "4": (
        "7.5,10 7.5,0 0,7 10,7",
        "7,10 7,0 0,6.7 10,6.7;4.5,10 9.5,10",
        "3.5,0 0,6 10,6;7.5,0 7.5,10",
        "3.5,0 0.5,4.7 10,4.7;8,0 8,10",
        "4.5,0 0,7 10,7;7.5,4 7.5,10",
        "0,0 0,5 10,5;10,0 10,10",
        "0,0 0,6.5 10,6.5;7.5,0 7.5,10",
    ),
    "5": (
        "9,0 2,0 1,4.7;~1,4.7 4,3.5 10,3.8 10,10 1.5,10 0,8",
        "9,0 1,0 1,4.2;~1,4.2 10,3.7 10,10 4,10 0,9.5",
        "9.5,0 3,0 1.2,3.7;~1.2,3.7 9.5,3.8 9.5,10 3,10 0,9.2",
        "10,0 0,0 0,4.7;~0,4.7 10,4.7 10,10 0,10",
        "10,0 0,0 0,5 10,5 10,10 0,10",
    ),
    "6": (
        "~9.3,1.7 8,0 0,0 0,7;~5,4 0,4 0,10 10,10 10,4 5,4",
        "~8.5,0.2 0,0 0,7;~5,4 0,4 0,10 10,10 10,4 5,4",
        "~7,0 2,3 0,7;~5,4 0,4 0,10 10,10 10,4 5,4",
        "9,0 0,0 0,10 10,10 10,5 0,5",
    ),
    "7": (
        "0,0 10,0 3,10",
        "0,2.3 0.5,0 10,0 4,10",
        "0,0 10,0;~10,0 5,4.5 4,10",
        "0,0 10,0 10,3 5,6 5,10",
        "0,0 10,0 10,10",
    ),
    "8": (
        "~5,4.6 0.7,4.6 0.7,0 9.3,0 9.3,4.6 5,4.6;~5,4.6 0,4.6 0,10 10,10 10,4.6 5,4.6",
        "~5,0 0.7,0 0.7,3.5 10,6 10,10 0,10 0,6 9.3,3.5 9.3,0 5,0",
        "0,0 10,0 10,10 0,10 0,0;0,5 10,5",
    ),
    "?": (
        _HOOK + " 5,4.7 5,6.6;5,9.8 5,10",
        "~0.5,1 4,-0.3 9.5,0.3 9.5,3.5 4,4.5 4,6.6;4,9.8 4,10",
        "~1,2.5 0.5,0 9.5,0 9.5,3 5,5 4.7,7;4.7,9.8 4.7,10",
    ),
    "flag": (
        "1,0 1,10;#1,0 10,2.7 1,5.5",
        "1,0 1,10;#1,0 10,3.7 1,7.4",
        "2,0 2,10;#2,0 10,2.5 2,5;0,10 5,10",
        "1,0 1,10;#1,0 10,0 10,5.5 1,5.5",
        "6,0 6,10;#6,0 0,2.5 6,5;#0,10 3,8 8,8 10,10",
        "4,0 4,10;#4,0 10,2.5 4,5;#0,10 2,8 7,8 10,10",
        "8,0 8,10;#8,0 0,0 0,5 8,5;#2,10 4,8.5 10,8.5 10,10",
        "3,0 3,10;#3,0 10,0 10,5 3,5;#0,10 1,8.5 6,8.5 7,10",
        "9,0 9,10;#9,0 0,2.7 9,5.5",
    ),
    "mine": (
        "#~5,0 0,0 0,10 10,10 10,0 5,0",
        "#~5,1.5 1.5,1.5 1.5,8.5 8.5,8.5 8.5,1.5 5,1.5;5,-1 5,11;-1,5 11,5;1,1 9,9;1,9 9,1",
    ),
    "cross": ("0,0 10,10;0,10 10,0",),
}
_ROUND = ("mine", "cross")


def outline_of(ink: Floats) -> Floats:
    """A unit vector of which way the ink's edges face, zone by zone, whatever its size."""
    upright = _normalised(ink)
    dx = cv2.Sobel(upright, cv2.CV_32F, 1, 0)
    dy = cv2.Sobel(upright, cv2.CV_32F, 0, 1)
    turn = np.arctan2(dy, dx)[..., None] * (_DIRECTIONS / (2 * np.pi)) - np.arange(_DIRECTIONS)
    nearness = 1 - np.abs((turn + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2)
    edges = np.hypot(dx, dy)[..., None] * np.maximum(nearness, 0)
    pool = _zone_weights()
    zones = pool @ (pool @ edges.reshape(_SIDE, -1)).reshape(_ZONES, _SIDE, _DIRECTIONS)
    vector = np.sqrt(zones).ravel()
    vector -= vector.mean()
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9), np.float32)


def resemblance(outline: Floats) -> dict[str, float]:
    """For each digit and mark, how alike its closest drawing is: 1 at best."""
    return {name: float((drawn @ outline).max()) for name, drawn in _drawn_outlines().items()}


def _normalised(ink: Floats) -> Floats:
    """Centre and scale by moments, which blur hardly moves. Narrow glyphs stay a little narrow."""
    moments = cv2.moments(ink)
    mass = moments["m00"] + 1e-9
    wide, tall = (np.sqrt(max(moments[key], 0) / mass) + 0.3 for key in ("mu20", "mu02"))
    step_x = 4.4 * wide**0.7 * max(wide, tall) ** 0.3 / _SIDE
    step_y = 4.4 * tall**0.7 * max(wide, tall) ** 0.3 / _SIDE
    middle = (_SIDE - 1) / 2
    source = [
        [step_x, 0, moments["m10"] / mass - step_x * middle],
        [0, step_y, moments["m01"] / mass - step_y * middle],
    ]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    upright = cv2.warpAffine(ink, np.array(source), (_SIDE, _SIDE), flags=flags)
    return np.asarray(cv2.GaussianBlur(upright, (0, 0), 0.7), np.float32)


@cache
def _zone_weights() -> Floats:
    span = _SIDE / _ZONES
    offsets = np.arange(_SIDE) + 0.5 - (np.arange(_ZONES)[:, None] + 0.5) * span
    return np.asarray(np.exp(-0.5 * (offsets / (0.5 * span)) ** 2), np.float32)


@cache
def _drawn_outlines() -> dict[str, Floats]:
    return {
        name: np.array(
            [
                outline_of(_draw(drawing, width, pen, slant))
                for drawing in drawings
                for width in ((1.0,) if name in _ROUND else (0.5, 0.7, 1.0))
                for pen, slant in ((4, 0), (8, 0), (12, 0), (6, 1))
            ]
        )
        for name, drawings in _DRAWINGS.items()
    }


def _draw(drawing: str, width: float, pen: int, slant: float) -> Floats:
    canvas = np.zeros((80, 80), np.uint8)
    for stroke in drawing.split(";"):
        points = np.array([point.split(",") for point in stroke.lstrip("#~").split()], float)
        if "~" in stroke:
            points = _rounded(points)
        path = np.round((points - 5) @ [[5 * width, 0], [-slant, 5]] + 40).astype(np.int32)
        cv2.polylines(canvas, [path], False, (255,), pen)
        if "#" in stroke:
            cv2.fillPoly(canvas, [path], (255,))
    return np.asarray(cv2.resize(canvas, (32, 32), interpolation=cv2.INTER_AREA) / 255, np.float32)


def _rounded(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Cut every corner three times over (Chaikin's method), keeping both ends."""
    for _ in range(3):
        near = 0.75 * points[:-1] + 0.25 * points[1:]
        far = 0.25 * points[:-1] + 0.75 * points[1:]
        points = np.vstack([points[:1], np.stack([near, far], 1).reshape(-1, 2)[1:-1], points[-1:]])
    return points
