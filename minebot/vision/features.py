"""The form in which cells are compared: small, slightly blurred, with colour at half resolution.

Every step here is linear, so that a look, its distortions and a mask can be seen separately and
added up afterwards.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.core.geometry import Pixels
from minebot.vision.network import Floats

_BRIGHTNESS = np.array([0.2, 0.5, 0.3])
_TO_OPPONENTS = np.array(
    [_BRIGHTNESS, 0.6 * (np.eye(3)[0] - _BRIGHTNESS), 0.7 * (np.eye(3)[2] - _BRIGHTNESS)],
    np.float32,
)
"""From blue, green and red to brightness, blueness and redness."""

_BRIGHTNESS_BLUR = 0.85
_COLOUR_BLUR = 1.3


class Features:
    """Pictures are arrays of (..., 3, size, size); what is seen of each is one flat vector."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._sharp = _blur_matrix(size, size, _BRIGHTNESS_BLUR)
        self._soft = _blur_matrix(size, size // 2, _COLOUR_BLUR)
        self.bright = slice(0, size * size)
        self.colours = slice(size * size, None)
        self.along = ((np.arange(size) + 0.5) / size - 0.5).astype(np.float32)
        """Each pixel's distance from the middle, in cells."""

    def shrink(self, pixels: NDArray[np.uint8]) -> NDArray[np.generic]:
        enlarging = pixels.shape[0] < self.size
        method = cv2.INTER_LINEAR if enlarging else cv2.INTER_AREA
        return cv2.resize(pixels, (self.size, self.size), interpolation=method)

    def pictures(self, cells: list[Pixels]) -> Floats:
        small = np.array([self.shrink(pixels) for pixels in cells], np.float32)
        planes = _TO_OPPONENTS @ small.reshape(len(cells), -1, 3).transpose(0, 2, 1)
        return np.asarray(planes.reshape(len(cells), 3, self.size, self.size))

    def see(self, pictures: Floats) -> Floats:
        lead = pictures.shape[:-3]
        bright = _filtered(pictures[..., 0, :, :], self._sharp)
        colour = _filtered(pictures[..., 1:, :, :], self._soft)
        return np.concatenate([bright.reshape(*lead, -1), colour.reshape(*lead, -1)], axis=-1)

    def strokes(self, seen: Floats) -> Floats:
        """How much fine detail lies in the middle of each picture: the strength of its glyph."""
        total = np.zeros(len(seen), np.float32)
        for part, side, weight in ((self.bright, self.size, 1), (self.colours, self.size // 2, 2)):
            rim = round(0.15 * side)
            middle = seen[:, part].reshape(len(seen), -1, side, side)[..., rim:-rim, rim:-rim]
            for axis in (2, 3):
                total += weight * (np.diff(middle, axis=axis) ** 2).sum(axis=(1, 2, 3))
        return np.asarray(np.sqrt(total) / self.size, np.float32)

    def reliefs(self, seen: Floats, visible: Floats | None) -> Floats:
        """How much each picture's brightness varies, down and across, away from what is hidden."""
        planes = seen[:, self.bright].reshape(-1, self.size, self.size)
        down, across = np.abs(np.diff(planes, axis=1)), np.abs(np.diff(planes, axis=2))
        if visible is not None:
            steady = _filtered(visible, self._sharp) > 0.97
            down *= steady[..., 1:, :] & steady[..., :-1, :]
            across *= steady[..., 1:] & steady[..., :-1]
        return np.stack([down.mean(axis=(1, 2)), across.mean(axis=(1, 2))], axis=1)

    def by_channel(self, seen: Floats) -> Floats:
        """Three copies of one vector, each with only one channel's values left in it."""
        lengths = [self.size**2, self.size**2 // 4, self.size**2 // 4]
        return np.asarray(np.repeat(np.eye(3, dtype=np.float32), lengths, axis=1) * seen)

    def see_plane(self, plane: Floats) -> Floats:
        """See a picture that is the same in all three channels, such as a mask."""
        return self.see(np.repeat(plane[..., None, :, :], 3, axis=-3))


def _filtered(planes: Floats, matrix: Floats) -> Floats:
    rows = (planes.reshape(-1, planes.shape[-1]) @ matrix.T).reshape(*planes.shape[:-1], -1)
    return np.asarray(matrix @ rows)


def _blur_matrix(size: int, samples: int, sigma: float) -> Floats:
    """The blur wraps round: a cell cut a little off shows its neighbour's like edge opposite."""
    gap = np.abs((np.arange(samples)[:, None] + 0.5) * size / samples - 0.5 - np.arange(size))
    weights = np.exp(-0.5 * (np.minimum(gap, size - gap) / sigma) ** 2)
    weights[weights < 1e-4] = 0
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
