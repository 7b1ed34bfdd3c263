"""Frames as squares of a shared picture. Equal cells are stored once, which keeps a page small."""

from __future__ import annotations

import base64
import io
from math import ceil, isqrt

import numpy as np
from numpy.typing import NDArray

from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.display import palette
from minebot.display.picture import to_image
from minebot.vision.cells import cut


class Atlas:
    def __init__(self) -> None:
        self._numbers: dict[int, dict[bytes, int]] = {}

    def number(self, square: Pixels) -> int:
        """A square's place on the sheet for its size."""
        known = self._numbers.setdefault(len(square), {})
        return known.setdefault(square.tobytes(), len(known))

    def sheets(self) -> dict[int, str]:
        """For each size of square, a PNG as a data address."""
        return {block: _sheet(block, list(known)) for block, known in self._numbers.items()}


class Canvas:
    """One scene's picture on the page, cut into squares along the board's cells."""

    def __init__(self, frame: Frame, grid: Grid, atlas: Atlas) -> None:
        self.grid, self.block, self._atlas = grid, max(round(grid.cell_size), 8), atlas
        self.visible = (frame.box | grid.box.grown(self.block // 4)).grown(1)
        board, block = grid.box, self.block
        left = board.left - block * ceil((board.left - self.visible.left) / block)
        top = board.top - block * ceil((board.top - self.visible.top) / block)
        self.columns = ceil((self.visible.right - left) / block)
        self._rows = ceil((self.visible.bottom - top) / block)
        self.box = Box(left, top, self.columns * block, self._rows * block)
        self._squares: NDArray[np.uint8] | None = None

    def changes(self, frame: Frame) -> list[int]:
        """The squares that differ from the last frame's, as pairs of place and atlas number."""
        pixels, unseen = cut(frame, self.box)
        pixels = pixels.copy()
        if unseen is not None:
            pixels[unseen] = palette.PANEL[::-1]
        shape = self._rows, self.block, self.columns, self.block, 3
        squares = pixels.reshape(shape).swapaxes(1, 2).reshape(-1, self.block, self.block, 3)
        changed = np.ones(len(squares), np.bool_)
        if self._squares is not None:
            changed = (squares != self._squares).reshape(len(squares), -1).any(axis=1)
        self._squares = squares
        places = np.flatnonzero(changed).tolist()
        return [value for place in places for value in (place, self._atlas.number(squares[place]))]


def _sheet(block: int, squares: list[bytes]) -> str:
    across = isqrt(len(squares) - 1) + 1
    data = b"".join(squares).ljust(across * across * len(squares[0]), b"\0")
    pixels = np.frombuffer(data, np.uint8).reshape(across, across, block, block, 3)
    file = io.BytesIO()
    to_image(pixels.swapaxes(1, 2).reshape(across * block, across * block, 3)).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
