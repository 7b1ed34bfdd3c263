"""Two neural networks that propose what each cell of a lattice shows, in any game.

The cell network looks at one cell at a time. The board network then looks at all cells together,
which alone tells covered from 0, a flag from a scribble, and the board from its frame.
`training.reader` makes both from drawn pictures.
"""

from __future__ import annotations

from enum import IntEnum
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from minebot.board import Mask, Tile
from minebot.core.geometry import Frame, Grid, Pixels
from minebot.vision.network import Floats, Network

SIDE = 32
"""Cells are seen at this many pixels a side."""
OUTSIDE = Tile.UNREADABLE + 1
"""The board network's name for what is no cell. An unreadable cell is one that something hides."""
CELL_NETWORK, BOARD_NETWORK = Network("cells"), Network("board")
_BATCH = 32
_PIECE, _OVERLAP = 40, 4
"""A larger board is read in pieces, since attention grows with the square of the cells."""


class Glyph(IntEnum):
    """What is drawn on a cell. The values 1 to 8 are those digits."""

    BLANK = 0
    FLAG = 9
    QUESTION = 10
    MINE = 11
    CROSS = 12
    ZERO = 13
    TOKEN = 14
    """A gem, a dot or any other picture."""
    CLUTTER = 15
    """The pointer, a hint, or anything else that is not the tile's own."""


DIGITS = range(1, 9)


class Proposal(NamedTuple):
    """What the networks make of the cells of `grid`, by row and column."""

    grid: Grid
    pixels: Pixels
    glyphs: Floats
    """The chance of each `Glyph`, from the cell alone."""
    chances: Floats
    """The chance of each `Tile`, and of `OUTSIDE`."""

    @property
    def likelihood(self) -> float:
        """That these cells are a board's."""
        return 1 - float(self.chances[..., OUTSIDE].mean())

    @property
    def hidden(self) -> Floats:
        return self.chances[..., Tile.UNREADABLE]

    def plainly(self, *glyphs: int) -> Mask:
        """The cells that show one of these glyphs, whatever ground it stands on."""
        return np.asarray(self.glyphs[..., glyphs].sum(axis=2) > 0.9)

    def part(self, rows: slice, columns: slice) -> Proposal:
        (xs, ys), at = self.grid.edges, (rows, columns)
        grid = Grid(xs[columns.start : columns.stop + 1], ys[rows.start : rows.stop + 1])
        return Proposal(grid, self.pixels[at], self.glyphs[at], self.chances[at])


def classify(frame: Frame, grid: Grid) -> Proposal:
    pixels, visible = sample_cells(frame, grid)
    features = cell_features(pixels.reshape(-1, SIDE, SIDE, 3)).reshape(*grid.shape, -1)
    inputs = np.dstack([features, visible])
    chances = np.empty((*grid.shape, OUTSIDE + 1), np.float32)
    for (rows, top), (columns, left) in product(*map(_pieces, grid.shape)):
        chances[rows, columns][top:, left:] = BOARD_NETWORK(inputs[None, rows, columns])[
            0, top:, left:
        ]
    return Proposal(grid, pixels, features[..., : len(Glyph) + 8], chances)


def _pieces(count: int) -> list[tuple[slice, int]]:
    """Overlapping spans, and how many of each one's first cells the one before it reads better."""
    starts = [*range(0, count - _PIECE, _PIECE - 2 * _OVERLAP), max(count - _PIECE, 0)]
    return [(slice(start, start + _PIECE), min(start, _OVERLAP)) for start in starts]


def cell_features(cells: Pixels) -> Floats:
    """The cell network, run once for each distinct cell. Its first outputs are the glyphs'."""
    places: dict[bytes, int] = {}
    order = np.array([places.setdefault(cell.tobytes(), len(places)) for cell in cells])
    distinct = cells[np.unique(order, return_index=True)[1]].transpose(0, 3, 1, 2)
    batches = (distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH))
    return np.asarray(np.concatenate([CELL_NETWORK(batch) for batch in batches])[order])


def sample_cells(frame: Frame, grid: Grid) -> tuple[Pixels, Floats]:
    """Each cell at `SIDE` pixels, and its share inside the picture."""
    cell = np.array([grid.cell_width, grid.cell_height])
    part = frame.crop(grid.box.grown(round(cell.max())))
    pixels, scale = part.pixels, np.ones(2)
    if part.hidden is not None and part.hidden.any():
        pixels = np.asarray(cv2.inpaint(pixels, part.hidden.view(np.uint8), 1, cv2.INPAINT_NS))
    if cell.max() > 1.2 * SIDE:
        size = np.maximum(np.round(np.minimum(SIDE / cell, 1) * part.box[2:]), 1).astype(int)
        pixels = np.asarray(cv2.resize(pixels, size.tolist(), interpolation=cv2.INTER_AREA))
        scale = size / part.box[2:]
    sources, shares = [], []
    for axis, edges in enumerate(grid.edges):
        steps = (np.arange((len(edges) - 1) * SIDE) + 0.5) / SIDE
        places = np.interp(steps, np.arange(len(edges)), edges) - part.box[axis]
        sources.append((places * scale[axis] - 0.5).astype(np.float32))
        shares.append(((places > 0) & (places < part.box[2 + axis])).reshape(-1, SIDE).mean(1))
    xs, ys = np.meshgrid(*sources)
    even = cv2.remap(pixels, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    cells = even.reshape(grid.rows, SIDE, grid.columns, SIDE, 3).swapaxes(1, 2)
    return np.ascontiguousarray(cells, np.uint8), np.outer(*shares[::-1]).astype(np.float32)


def thumbnails(pixels: Pixels, side: int) -> Floats:
    """Cells of `SIDE` pixels, averaged down to a side that divides it."""
    lead, strip = pixels.shape[:-3], pixels.reshape(-1, SIDE, 3)
    small = cv2.resize(strip, (side, len(strip) * side // SIDE), interpolation=cv2.INTER_AREA)
    return small.reshape(*lead, side, side, 3).astype(np.float32)
