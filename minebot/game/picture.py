"""The table's picture: a header above the board, repainted only where it changes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from minebot.board import Cell
from minebot.core.geometry import Box, Grid, Pixels, Point
from minebot.game.artwork import BACKGROUND
from minebot.game.sitting import Widget
from minebot.rules import Level

_HEADER_HEIGHT = 2.25
_WIDGET_RISE = 1.125
"""From the board's top edge up to the centre of the widgets, in cells."""


class Picture:
    """Widgets hang from the middle of the board's top edge, so one skin fits every board size."""

    def __init__(self, level: Level, cell_size: int, header_cells: int) -> None:
        width = (max(level.width, header_cells) + 1) * cell_size
        self.cell_size = cell_size
        self.board_box = Box(
            (width - level.width * cell_size) // 2,
            round(_HEADER_HEIGHT * cell_size),
            level.width * cell_size,
            level.height * cell_size,
        )
        self.grid = Grid.even(self.board_box, level.width, level.height)
        self.pixels: Pixels = np.empty((self.board_box.bottom + cell_size // 2, width, 3), np.uint8)
        self.pixels[0] = ImageColor.getrgb(BACKGROUND)[::-1]
        self.pixels[1:] = self.pixels[0]
        self._looks = np.full((level.height, level.width), -1, np.int16)
        self._sprites: dict[float, Pixels] = {}

    def cell_at(self, point: Point) -> Cell | None:
        box = self.board_box
        if not box.contains(point):
            return None
        return (point[1] - box.top) // self.cell_size, (point[0] - box.left) // self.cell_size

    def box_of(self, widget: Widget) -> Box:
        height, width = widget.sprite.shape[:2]
        x = self.board_box.left + self.board_box.width / 2 + widget.x * self.cell_size
        y = self.board_box.top - _WIDGET_RISE * self.cell_size
        return Box(int(x - width / 2 + 0.5), int(y - height / 2 + 0.5), width, height)

    def paint_cells(self, looks: NDArray[np.int16], sprite: Callable[[int], Pixels]) -> list[Box]:
        """Paint the cells whose look has changed, and return the box around them, if any."""
        changed = np.argwhere(looks != self._looks).tolist()
        if not changed:
            return []
        self._looks = looks
        size, (left, top, _, _) = self.cell_size, self.board_box
        for row, column in changed:
            self._paste(sprite(int(looks[row, column])), left + column * size, top + row * size)
        rows, columns = zip(*changed, strict=True)
        first, last = (min(rows), min(columns)), (max(rows), max(columns))
        return [self.grid.cell_box(first) | self.grid.cell_box(last)]

    def paint_widgets(self, widgets: list[Widget]) -> list[Box]:
        """Paint the widgets whose sprite has changed, and return their boxes."""
        boxes = []
        for widget in widgets:
            if self._sprites.get(widget.x) is not widget.sprite:
                self._sprites[widget.x] = widget.sprite
                boxes.append(self.box_of(widget))
                self._paste(widget.sprite, boxes[-1].left, boxes[-1].top)
        return boxes

    def _paste(self, sprite: Pixels, x: int, y: int) -> None:
        self.pixels[y : y + sprite.shape[0], x : x + sprite.shape[1]] = sprite
