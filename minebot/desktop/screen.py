"""Screen capture, by mss."""

from __future__ import annotations

import math
import sys
from typing import cast

import cv2
import mss
import numpy as np

from minebot.core.geometry import Box, Frame, Pixels
from minebot.desktop.system import DisplayLost


class RealScreen:
    """`scale` is captured pixels per unit of the mouse: 2 where a Mac captures at Retina size."""

    left_out = Box(0, 0, 0, 0)
    """minebot's own window, in units of the mouse. Its words and its thumbnail are no game's."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            from mss.windows import gdi

            # It makes the pointer flicker on some PCs, and since Windows 8 captures nothing more.
            gdi.CAPTUREBLT = 0
        self._open()
        self.scale: float = self._capture(self._sample).shape[1] / self._sample.width

    def grab(self, box: Box | None = None) -> Frame:
        if box is None:
            # mss caches the list of monitors, and one may have been plugged in since.
            self._mss.close()
            self._open()
        units = self.bounds if box is None else self._in_units(box) & self.bounds
        place = Box(*(round(value * self.scale) for value in units))
        if not units.area:
            return Frame(np.zeros((0, 0, 3), np.uint8), place.left, place.top)
        pixels = self._capture(units)
        if pixels.shape[:2] != (place.height, place.width):
            # A monitor of another density: bring it to the one scale that clicks rely on.
            pixels = cast(Pixels, cv2.resize(pixels, place[2:], interpolation=cv2.INTER_AREA))
        frame = Frame(pixels, place.left, place.top)
        frame.crop(Box(*(round(value * self.scale) for value in self.left_out))).pixels[:] = 128
        return frame if box is None else frame.crop(box)

    def close(self) -> None:
        self._mss.close()

    def _open(self) -> None:
        try:
            self._mss = mss.MSS()
            everything, first = self._mss.monitors[0], self._mss.monitors[:2][-1]
        except mss.ScreenShotError as error:
            raise DisplayLost from error
        self.bounds = Box(*(everything[side] for side in Box._fields))
        """All monitors together, in units of the mouse."""
        self._sample = Box(first["left"], first["top"], 8, 8)

    def _in_units(self, box: Box) -> Box:
        low = (math.floor(edge / self.scale) for edge in (box.left, box.top))
        high = (math.ceil(edge / self.scale) for edge in (box.right, box.bottom))
        return Box.between(*low, *high)

    def _capture(self, units: Box) -> Pixels:
        try:
            shot = self._mss.grab(units._asdict())
        # If the X server dies before its reply, an assertion in mss fails.
        except (mss.ScreenShotError, AssertionError) as error:
            raise DisplayLost from error
        pixels = cast(Pixels, cv2.cvtColor(np.asarray(shot), cv2.COLOR_BGRA2BGR))
        if sys.platform == "darwin":
            from minebot.desktop.displays_macos import in_srgb

            pixels = in_srgb(pixels, units)
        return pixels
