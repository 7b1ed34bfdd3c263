"""Where things are, in captured pixels. On a desktop of several monitors these may be negative."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.board import Cell, Mask

Pixels = NDArray[np.uint8]
"""A picture: height x width x 3, in OpenCV's order of blue, green, red."""

Point = tuple[int, int]
"""x and y."""


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> Box:
        x, y = round(left), round(top)
        return cls(x, y, max(round(right) - x, 0), max(round(bottom) - y, 0))

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return self.left + self.width // 2, self.top + self.height // 2

    def contains(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def share_in(self, other: Box) -> float:
        return (self & other).area / max(self.area, 1)

    def grown(self, margin: int) -> Box:
        return Box.between(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def __and__(self, other: Box) -> Box:
        """The overlap, of no area where there is none."""
        return Box.between(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def __or__(self, other: Box) -> Box:
        """The smallest box around both."""
        return Box.between(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )


@dataclass(frozen=True)
class Grid:
    """The lines between a board's cells, outer edges included. They need not be evenly spaced."""

    x_edges: tuple[float, ...]
    y_edges: tuple[float, ...]

    @classmethod
    def even(cls, box: Box, columns: int, rows: int) -> Grid:
        return cls(
            tuple(np.linspace(box.left, box.right, columns + 1).tolist()),
            tuple(np.linspace(box.top, box.bottom, rows + 1).tolist()),
        )

    @property
    def edges(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        return self.x_edges, self.y_edges

    @property
    def columns(self) -> int:
        return len(self.x_edges) - 1

    @property
    def rows(self) -> int:
        return len(self.y_edges) - 1

    @property
    def box(self) -> Box:
        return Box.between(self.x_edges[0], self.y_edges[0], self.x_edges[-1], self.y_edges[-1])

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def cell_width(self) -> float:
        return (self.x_edges[-1] - self.x_edges[0]) / self.columns

    @property
    def cell_height(self) -> float:
        return (self.y_edges[-1] - self.y_edges[0]) / self.rows

    @property
    def cell_size(self) -> float:
        """The shorter side of a cell."""
        return min(self.cell_width, self.cell_height)

    def cell_box(self, cell: Cell) -> Box:
        row, column = cell
        xs, ys = self.x_edges, self.y_edges
        return Box.between(xs[column], ys[row], xs[column + 1], ys[row + 1])

    def centre(self, cell: Cell) -> Point:
        return self.cell_box(cell).centre

    def moved(self, dx: float, dy: float) -> Grid:
        return Grid(tuple(x + dx for x in self.x_edges), tuple(y + dy for y in self.y_edges))


@dataclass(frozen=True)
class Spot:
    """A place near a board that keeps its meaning when the board is moved, zoomed or resized.

    `anchor` is a point of the board as fractions of its width and height: (0.5, 0) is the middle
    of the top edge. `offset` leads on from there, in cells.
    """

    anchor: tuple[float, float]
    offset: tuple[float, float]

    def on(self, grid: Grid) -> Point:
        box = grid.box
        return (
            round(box.left + self.anchor[0] * box.width + self.offset[0] * grid.cell_width),
            round(box.top + self.anchor[1] * box.height + self.offset[1] * grid.cell_height),
        )


@dataclass(frozen=True, eq=False)
class Frame:
    """A captured picture and where it lies. `hidden` marks pixels to ignore: our own overlay."""

    pixels: Pixels
    left: int = 0
    top: int = 0
    hidden: Mask | None = None

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.pixels.shape[1], self.pixels.shape[0])

    def crop(self, box: Box) -> Frame:
        """The part inside `box`, sharing this frame's memory."""
        inside = self.box & box
        x, y = inside.left - self.left, inside.top - self.top
        window = np.s_[y : y + inside.height, x : x + inside.width]
        hidden = None if self.hidden is None else self.hidden[window]
        return Frame(self.pixels[window], inside.left, inside.top, hidden)
