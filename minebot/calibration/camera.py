"""Looking at a live board whose tiles may not be known yet: what changed, and when it stopped."""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np

from minebot.board import Mask
from minebot.core.geometry import Frame, Grid
from minebot.desktop.ports import Screen
from minebot.vision.evidence import Shot

_GLANCE = 0.02
_RIM = 5


class Camera:
    def __init__(self, screen: Screen, grid: Grid, sleep: Callable[[float], None]) -> None:
        self.screen = screen
        self.grid = grid
        self.sleep = sleep
        self.settling_times: list[float] = []

    def shoot(self) -> Shot:
        return Shot(self.screen.grab(self.grid.box.grown(round(self.grid.cell_size))), self.grid)

    def settled(self, before: Shot, patience: float = 0.6, quiet: float = 0.15) -> Shot:
        """The board once it differs from `before` and is still, or else after `patience`."""
        began = changed_at = time.monotonic()
        shot, has_changed = before, False
        while True:
            self.sleep(_GLANCE)
            now, latest = time.monotonic(), self.shoot()
            if not self._same(shot.frame, latest.frame):
                changed_at, has_changed = now, not self._same(before.frame, latest.frame)
            elif now - changed_at > (quiet if has_changed else patience):
                break
            shot = latest
            # Some games shimmer for ever.
            if now - began > 3 + quiet:
                return latest
        if has_changed:
            self.settling_times.append(changed_at - began)
        return latest

    def _same(self, one: Frame, other: Frame) -> bool:
        return np.array_equal(one.crop(self.grid.box).pixels, other.crop(self.grid.box).pixels)


def touched(before: Shot, after: Shot) -> Mask:
    """The cells that changed at all. Opening one may change nothing but its bevel."""
    change = np.abs(after.patches - before.patches)[:, 1:-1, 1:-1].max(axis=3)
    return np.asarray((change > 9).mean(axis=(1, 2)) > 0.03).reshape(before.shape)


def redrawn(before: Shot, after: Shot) -> Mask:
    """The cells whose face changed clearly, which a neighbour's shadow does not do."""
    change = np.abs(after.patches - before.patches)[:, _RIM:-_RIM, _RIM:-_RIM].max(axis=3)
    return np.asarray((change > 25).mean(axis=(1, 2)) > 0.04).reshape(before.shape)
