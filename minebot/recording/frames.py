"""Lossless frames, stored as the squares that changed since the frame before.

Squares are as large as a cell, so a click changes few of them and equal tiles compress to nothing.
"""

from __future__ import annotations

import zlib
from functools import reduce
from operator import or_

import numpy as np

from minebot.core.geometry import Box, Frame, Pixels
from minebot.recording.model import Scene
from minebot.vision.cells import cut

_COMPRESSION = 6


class _Plane:
    """The latest picture of one part, or of its mask, padded with zeros to whole squares."""

    def __init__(self, box: Box, block: int, channels: int) -> None:
        self._rows, self._columns = -(-box.height // block), -(-box.width // block)
        padded = np.zeros((self._rows * block, self._columns * block, channels), np.uint8)
        self._block = block
        self._squares = padded.reshape(self._rows, block, self._columns, block, channels)
        self.pixels = padded[: box.height, : box.width]
        self.most_bytes = self._rows * self._columns + padded.size

    def encode(self, pixels: Pixels) -> bytes:
        changed = np.zeros((self._rows, self._columns), np.bool_)
        differs = (pixels != self.pixels).reshape(len(pixels), -1)
        square_starts = np.arange(self._columns) * self._block * pixels.shape[2]
        for row in set((np.flatnonzero(differs.any(axis=1)) // self._block).tolist()):
            band = np.s_[row * self._block : (row + 1) * self._block]
            changed[row] = np.logical_or.reduceat(differs[band].any(axis=0), square_starts)
            self.pixels[band] = pixels[band]
        rows, columns = np.nonzero(changed)
        return changed.tobytes() + self._squares[rows, :, columns].tobytes()

    def encode_blank(self) -> bytes:
        if self.pixels.any():
            return self.encode(np.zeros_like(self.pixels))
        return bytes(self._rows * self._columns)

    def decode(self, data: bytes, at: int) -> int:
        """Apply the changes that start at `at`, and return where they end."""
        changed = np.frombuffer(data, np.uint8, self._rows * self._columns, at)
        rows, columns = np.nonzero(changed.reshape(self._rows, self._columns))
        shape = len(rows), self._block, self._block, self.pixels.shape[2]
        squares = np.frombuffer(data, np.uint8, int(np.prod(shape)), at + changed.size)
        self._squares[rows, :, columns] = squares.reshape(shape)
        return at + changed.size + squares.size


class FrameCodec:
    """A scene's frames in turn. It starts black, with nothing hidden."""

    def __init__(self, scene: Scene) -> None:
        self.box: Box = reduce(or_, scene.parts)
        self._parts = [
            (box, _Plane(box, scene.block, 3), _Plane(box, scene.block, 1)) for box in scene.parts
        ]
        self.most_bytes = sum(
            colour.most_bytes + mask.most_bytes for _, colour, mask in self._parts
        )

    def encode(self, frame: Frame) -> bytes:
        """Only the scene's parts are kept, and what our own overlay covered is made black."""
        chunks = []
        for box, colour, mask in self._parts:
            pixels, hidden = cut(frame, box)
            if hidden is None:
                chunks += [colour.encode(pixels), mask.encode_blank()]
            else:
                pixels = pixels.copy()
                pixels[hidden] = 0
                chunks += [colour.encode(pixels), mask.encode(hidden.view(np.uint8)[..., None])]
        return zlib.compress(b"".join(chunks), _COMPRESSION)

    def decode(self, packed: bytes) -> Frame:
        """The next frame, hidden wherever nothing was kept. Raises ValueError on damage."""
        unpacker = zlib.decompressobj()
        try:
            data = unpacker.decompress(packed, self.most_bytes + 1)
        except zlib.error as error:
            raise ValueError(error) from None
        shape = self.box.height, self.box.width
        frame = Frame(np.zeros((*shape, 3), np.uint8), *self.box[:2], np.ones(shape, np.bool_))
        at = 0
        for box, colour, mask in self._parts:
            at = mask.decode(data, colour.decode(data, at))
            part = frame.crop(box)
            assert part.hidden is not None
            part.pixels[:], part.hidden[:] = colour.pixels, mask.pixels[..., 0]
        if at != len(data) or not unpacker.eof:
            raise ValueError("a frame has the wrong length")
        return frame
