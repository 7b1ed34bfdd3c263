"""Reading a seven-segment display, of any colour and size."""

from __future__ import annotations

import cv2
import numpy as np

from minebot.core.geometry import Box, Pixels
from minebot.vision.features import Floats

# Top, upper left, upper right, middle, lower left, lower right, bottom.
_DIGITS = {
    "1110111": "0",
    "1011101": "2",
    "1011011": "3",
    "0111010": "4",
    "1101011": "5",
    "1101111": "6",
    "0101111": "6",
    "1010010": "7",
    "1110010": "7",
    "1111111": "8",
    "1111011": "9",
    "1111010": "9",
}
_LEAST_HEIGHT = 10
_LEAST_GLOW = 90
_LIT, _DARK = 0.68, 0.56
"""A segment must be clearly one or the other, as a share of the brightest."""


def glow(pixels: Pixels) -> Floats:
    """High where a pixel has a strong colour, as a lit segment has and a grey surround has not."""
    blue, green, red = cv2.split(pixels)
    strongest, weakest = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    return np.asarray(strongest - weakest, np.float32)


def read_segments(pixels: Pixels) -> tuple[str, Box] | None:
    """The one display in the picture, and its place. None unless every digit is plain."""
    if min(pixels.shape[:2]) < _LEAST_HEIGHT:
        return None
    colour = glow(pixels)
    if colour.max() < _LEAST_GLOW:
        return None
    # JPEG smears colour but keeps brightness sharp, so colour only says where to look.
    near = cv2.blur(colour, (3, 3)) > 0.3 * colour.max()
    ink = _lit_share(pixels, colour) * near
    box = Box(*cv2.boundingRect((ink > _LIT).view(np.uint8)))
    inside = Box(0, 0, pixels.shape[1], pixels.shape[0]).grown(-1)
    if box.height < _LEAST_HEIGHT or box & inside != box:
        return None
    line = ink[box.top : box.bottom, box.left : box.right]
    digits = [_digit(line[:, left:right]) for left, right in _digit_spans(line)]
    return None if None in digits else ("".join(map(str, digits)), box)


def _lit_share(pixels: Pixels, colour: Floats) -> Floats:
    """Each pixel's strength in the display's own channel, less what grey would have there."""
    lit = pixels[colour >= 0.8 * colour.max()].mean(axis=0)
    strong, weak = pixels[..., lit.argmax()], pixels[..., lit.argmin()]
    ink = np.where(weak < 0.55 * strong, strong, 0).astype(np.float32)
    return np.asarray(ink / max(np.percentile(ink[colour >= 0.6 * colour.max()], 85), 1))


def _digit_spans(line: Floats) -> list[tuple[int, int]]:
    """Runs of lit columns, joined across the hairlines between one digit's segments."""
    lit = np.pad((line > _LIT).any(axis=0), 1)
    spans: list[tuple[int, int]] = []
    for left, right in np.flatnonzero(np.diff(lit)).reshape(-1, 2).tolist():
        if (
            spans
            and left - spans[-1][1] <= len(line) / 12
            and right - spans[-1][0] < 0.6 * len(line)
        ):
            left = spans.pop()[0]
        spans.append((left, right))
    return spans


def _digit(ink: Floats) -> str | None:
    height, width = ink.shape
    rows = np.flatnonzero((ink > _LIT).any(axis=1))
    if rows[0] > 0.35 * height and rows[-1] < 0.65 * height:
        return "-" if width > 0.2 * height else None
    if rows[-1] - rows[0] < 0.65 * height or width > 0.8 * height:
        return None
    if width < 0.28 * height:
        return "1"
    even = cv2.resize(ink, (20, 40), interpolation=cv2.INTER_LINEAR)

    def level(rows: slice) -> float:
        return float(even[rows, 8:12].mean(axis=1).max())

    def upright(rows: slice, columns: slice) -> float:
        return float(even[rows, columns].mean(axis=0).max())

    upper, lower, left, right = np.s_[9:14], np.s_[26:31], np.s_[:5], np.s_[15:]
    segments = [
        level(np.s_[:6]),
        upright(upper, left),
        upright(upper, right),
        level(np.s_[17:23]),
        upright(lower, left),
        upright(lower, right),
        level(np.s_[34:]),
    ]
    hollow = max(level(upper), level(lower)) < _DARK
    if not hollow or any(_DARK < segment < _LIT for segment in segments):
        return None
    return _DIGITS.get("".join("1" if segment >= _LIT else "0" for segment in segments))
