"""What learning starts from: pictures of boards, and whatever is already known about them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from minebot.board import Cell
from minebot.core.geometry import Frame, Grid
from minebot.vision.glyphs import SIDE
from minebot.vision.shapes import Floats


@dataclass(frozen=True, eq=False)
class Shot:
    """One picture of a board.

    `known` holds the tiles that a click or a skin vouches for. `Tile.UNREADABLE` there means
    "ignore this cell".
    """

    frame: Frame
    grid: Grid
    known: Mapping[Cell, int] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[int, int]:
        return self.grid.rows, self.grid.columns

    @cached_property
    def patches(self) -> Floats:
        """Every cell in reading order, at `SIDE` pixels a side."""
        board = self.frame.crop(self.grid.box.grown(2))
        pixels = board.pixels
        if self.grid.cell_size > 1.2 * SIDE:
            pixels = np.asarray(cv2.GaussianBlur(pixels, (0, 0), 0.4 * self.grid.cell_size / SIDE))
        xs, ys = np.meshgrid(
            _samples(self.grid.x_edges) - board.left, _samples(self.grid.y_edges) - board.top
        )
        even = cv2.remap(pixels, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        rows, columns = self.shape
        cells = even.reshape(rows, SIDE, columns, SIDE, 3).swapaxes(1, 2)
        return cells.reshape(-1, SIDE, SIDE, 3).astype(np.float32)


def _samples(edges: tuple[float, ...]) -> Floats:
    places = (np.arange((len(edges) - 1) * SIDE) + 0.5) / SIDE
    return np.asarray(np.interp(places, np.arange(len(edges)), edges) - 0.5, np.float32)
