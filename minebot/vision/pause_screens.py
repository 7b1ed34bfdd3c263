"""Recognising a known game by what it shows while its board is out of sight."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from minebot.core.geometry import Frame, Pixels
from minebot.skins.model import Skin

_SCREEN_SCALES = (1, 2)
_ALIKE = 0.92
_WORTH_ANOTHER_TRY = 0.7


def pause_screen(frame: Frame, skins: Iterable[Skin]) -> Skin | None:
    """The skin whose pause screen, or dialog over all its board, is in the picture."""
    pictures = [(skin, picture) for skin in skins for picture in skin.pause_pictures]
    for scale in _SCREEN_SCALES if pictures else ():
        screen = _coarse(frame.pixels, scale)
        for skin, picture in pictures:
            if _likeness(screen, picture) > _ALIKE:
                return skin
    return None


def _likeness(screen: Pixels, picture: Pixels) -> float:
    """Lettering is fine, so the picture is tried from both an odd and an even pixel."""
    best = 0.0
    for coarse in (_coarse(picture[y:, x:], 1) for y in (0, 1) for x in (0, 1)):
        if np.all(np.less_equal(coarse.shape, screen.shape)) and np.ptp(coarse) > 0:
            best = max(best, cv2.matchTemplate(screen, coarse, cv2.TM_CCOEFF_NORMED).max())
            if best < _WORTH_ANOTHER_TRY:
                break
    return best


def _coarse(pixels: Pixels, scale: int) -> Pixels:
    """Grey, and at half of the usual size, which is quick to search."""
    grey = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), (0, 0), scale)
    return np.ascontiguousarray(grey[:: 2 * scale, :: 2 * scale], np.uint8)
