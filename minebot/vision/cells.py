"""Cutting a board's cells out of a frame."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from minebot.board import Board, Cell, Mask, Side, Tile, cells_of
from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.vision.network import Floats


class Patch(NamedTuple):
    """A cell's pixels, and which of them to ignore where there are any."""

    pixels: Pixels
    hidden: Mask | None = None

    @property
    def key(self) -> tuple[int, bytes, bytes]:
        """Equal for patches that show the same."""
        if self.hidden is None:
            return len(self.pixels), self.pixels.tobytes(), b""
        shown = self.pixels * ~self.hidden[..., None]
        return len(self.pixels), shown.tobytes(), self.hidden.tobytes()


def cut(frame: Frame, box: Box) -> Patch:
    """The pixels in `box`. Those that lie outside the frame count as hidden."""
    x, y = box.left - frame.left, box.top - frame.top
    height, width = frame.pixels.shape[:2]
    if x >= 0 and y >= 0 and x + box.width <= width and y + box.height <= height:
        window = np.s_[y : y + box.height, x : x + box.width]
        hidden = None if frame.hidden is None else frame.hidden[window]
        return Patch(frame.pixels[window], hidden if hidden is not None and hidden.any() else None)
    pixels = np.zeros((box.height, box.width, 3), np.uint8)
    hidden = np.ones((box.height, box.width), np.bool_)
    if (frame.box & box).area:
        part = frame.crop(box)
        x, y = part.left - box.left, part.top - box.top
        window = np.s_[y : y + part.box.height, x : x + part.box.width]
        pixels[window] = part.pixels
        hidden[window] = False if part.hidden is None else part.hidden
    return Patch(pixels, hidden)


def cell_boxes(grid: Grid) -> list[Box]:
    """Every cell's box, in reading order."""
    columns = list(pairwise(round(x) for x in grid.x_edges))
    rows = pairwise(round(y) for y in grid.y_edges)
    return [Box(x, y, right - x, bottom - y) for y, bottom in rows for x, right in columns]


def cut_cells(frame: Frame, grid: Grid) -> list[Patch]:
    """Every cell, in reading order, sharing the frame's memory."""
    return [cut(frame, box) for box in cell_boxes(grid)]


def beside(box: Box, side: Side, near: float, far: float) -> Box:
    """The strip along one side of `box`, from `near` to `far` pixels outside it."""
    return {
        "left": Box.between(box.left - far, box.top, box.left - near, box.bottom),
        "top": Box.between(box.left, box.top - far, box.right, box.top - near),
        "right": Box.between(box.right + near, box.top, box.right + far, box.bottom),
        "bottom": Box.between(box.left, box.bottom + near, box.right, box.bottom + far),
    }[side]


def exploded_cell(board: Board, frame: Frame, grid: Grid) -> Cell | None:
    """The mine that went off: games draw it unlike the others."""
    mines = cells_of(board.showing(Tile.MINE))
    if len(mines) < 3:
        return mines[0] if len(mines) == 1 else None
    colours = np.array([_colour_of(frame.crop(grid.cell_box(cell))) for cell in mines])
    oddness = np.abs(colours - np.median(colours, axis=0)).sum(axis=1)
    second, first = np.argsort(oddness)[-2:]
    return mines[first] if oddness[first] > 1.5 * oddness[second] + 10 else None


def _colour_of(cell: Frame) -> Floats:
    """The mean notices another glyph, and the median a ground of which little shows."""
    return np.concatenate([cell.pixels.mean((0, 1)), np.median(cell.pixels, (0, 1))])


def marked_cell(frame: Frame, grid: Grid) -> Cell | None:
    """The one cell of a fresh board that has a sign in its middle. A mere tint is none."""
    side, size = 8, (8 * grid.columns, 8 * grid.rows)
    small = cv2.resize(cut(frame, grid.box).pixels, size, interpolation=cv2.INTER_AREA)
    middles = small.reshape(grid.rows, side, grid.columns, side, 3)[:, 2:-2, :, 2:-2]
    patterns = middles - middles.mean(axis=(1, 3), keepdims=True)
    usual = np.median(patterns, axis=(0, 2), keepdims=True)
    oddness = np.abs(patterns - usual).max(axis=4).mean(axis=(1, 3))
    second, first = np.sort(oddness, axis=None)[-2:]
    return cells_of(oddness == first)[0] if first > 2 * second + 5 else None
