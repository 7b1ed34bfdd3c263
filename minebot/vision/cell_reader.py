"""Reading one board again and again, at the cost of only the cells that changed."""

from __future__ import annotations

from functools import cached_property
from itertools import compress, pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.board import Cell, Mask, Tile
from minebot.core.geometry import Box, Frame, Grid
from minebot.skins.model import Skin
from minebot.vision.cells import Patch, cell_boxes, cut
from minebot.vision.classifier import SIDE, cell_features
from minebot.vision.matching import matcher_for
from minebot.vision.network import Floats

_HOVERED = -1
_CLEARLY = 0.8
_OTHER_DIGIT = 0.8
_NEAR, _COPY = 60, 3
"""Mean square distances to a template."""
_MOST_REMEMBERED_BYTES = 48_000_000


class CellReader:
    def __init__(self, skin: Skin, grid: Grid) -> None:
        self._matcher = matcher_for(skin.templates, grid.cell_size)
        self._templates = skin.templates
        self._hovered = np.array([template.hovered for template in skin.templates])
        self._lacks_digits = not skin.tiles >= set(range(1, 7))
        self._box = grid.box
        self._boxes = cell_boxes(grid)
        self._lefts = np.array([round(x) - self._box.left for x in grid.x_edges[:-1]])
        self._bands = list(pairwise(round(y) - self._box.top for y in grid.y_edges))
        self._last: Patch | None = None
        self._known: dict[tuple[int, bytes, bytes], tuple[int, float]] = {}
        self._most_known = _MOST_REMEMBERED_BYTES // (4 * self._boxes[0].area)
        self._tiles = np.full((grid.rows, grid.columns), Tile.UNREADABLE, np.int8)
        self._confidence = np.zeros(self._tiles.shape, np.float32)

    def read(self, frame: Frame) -> tuple[NDArray[np.int8], Floats]:
        """Each cell's tile and confidence."""
        now = cut(frame, self._box)
        changed = np.flatnonzero(self._changed(now)).tolist()
        if changed:
            found = self._recognise(frame, [self._boxes[cell] for cell in changed])
            self._tiles.flat[changed], self._confidence.flat[changed] = found
            self._last = Patch(now.pixels.copy(), None if now.hidden is None else now.hidden.copy())
        tiles = self._tiles.copy()
        hovered = tiles == _HOVERED
        alone = np.count_nonzero(hovered) == 1 and Tile.MINE not in tiles
        tiles[hovered] = Tile.COVERED if alone else 0
        return tiles, self._confidence.copy()

    def read_one(self, frame: Frame, cell: Cell) -> int:
        """The tile of the cell under the pointer."""
        (tile,), _ = self._recognise(frame, [self._boxes[cell[0] * len(self._lefts) + cell[1]]])
        return Tile.COVERED if tile == _HOVERED else tile

    def peek(self, frame: Frame, cells: list[Cell]) -> list[int]:
        """Quickly, while the picture moves: a cell that takes any effort to read is unreadable."""
        patches = [
            cut(frame, self._boxes[row * len(self._lefts) + column]) for row, column in cells
        ]
        keys = [patch.key for patch in patches]
        new = {key: each for key, each in zip(keys, patches, strict=True) if key not in self._known}
        if new:
            is_near = self._matcher.distances(list(new.values())) < _NEAR
            new = dict(compress(new.items(), is_near))
        if new:
            matches = self._matcher.match(list(new.values()))
            is_plain = (matches.confidence > _CLEARLY) & ~self._hovered[matches.template]
            is_plain &= (matches.cost < _COPY) | (not self._lacks_digits)
            verdicts = zip(matches.tiles.tolist(), matches.confidence.tolist(), strict=True)
            self._known.update(compress(zip(new, verdicts, strict=True), is_plain))
        found = (self._known.get(key, (_HOVERED, 0))[0] for key in keys)
        return [Tile.UNREADABLE if tile == _HOVERED else tile for tile in found]

    def _recognise(self, frame: Frame, boxes: list[Box]) -> tuple[list[int], list[float]]:
        if len(self._known) > self._most_known:
            self._known = {}
        keys = [cut(frame, box).key for box in boxes]
        new = {key: box for key, box in zip(keys, boxes, strict=True) if key not in self._known}
        if new:
            matches = self._matcher.read(frame, list(new.values()))
            hovered = self._hovered[matches.template] & (matches.tiles == 0)
            tiles = np.where(hovered, _HOVERED, matches.tiles)
            confidence = matches.confidence
            # To a skin that has not seen them all, a digit may pass for another, or for a mine.
            is_unsure = (confidence < _CLEARLY) | (self._lacks_digits & (tiles != Tile.COVERED))
            is_drawn = ((tiles > 0) & (tiles <= Tile.FLAG)) | (tiles == Tile.MINE)
            doubtful = np.flatnonzero(is_drawn & is_unsure)
            if len(doubtful):
                boxes_now = list(new.values())
                patches = [cut(frame, boxes_now[at]) for at in doubtful]
                is_other = _other_digit_chances(patches, tiles[doubtful]) > _OTHER_DIGIT
                vetoed = doubtful[is_other & self._are_legible[matches.template[doubtful]]]
                tiles[vetoed], confidence[vetoed] = Tile.UNREADABLE, 0
            verdicts = zip(tiles.tolist(), confidence.tolist(), strict=True)
            self._known.update(zip(new, verdicts, strict=True))
        found = [self._known[key] for key in keys]
        return [tile for tile, _ in found], [confidence for _, confidence in found]

    @cached_property
    def _are_legible(self) -> Mask:
        """The templates that the cell network does not itself take for another digit."""
        patches = [Patch(template.pixels) for template in self._templates]
        tiles = np.array([template.tile for template in self._templates])
        return _other_digit_chances(patches, tiles) < _OTHER_DIGIT / 2

    def _changed(self, now: Patch) -> Mask:
        if self._last is None:
            return np.ones(self._tiles.shape, np.bool_)
        # A cell that only gains a mark of our overlay keeps its verdict.
        moved, was_hidden = cv2.absdiff(now.pixels, self._last.pixels), self._last.hidden
        if now.hidden is not None:
            shown = ~now.hidden
            moved = cv2.bitwise_and(moved, moved, mask=shown.view(np.uint8))
            was_hidden = None if was_hidden is None else was_hidden & shown
        changed = self._cells_with(moved)
        return changed if was_hidden is None else changed | self._cells_with(was_hidden)

    def _cells_with(self, marks: NDArray[np.generic]) -> Mask:
        """The cells in which any value is not zero."""
        values = marks.reshape(len(marks), -1).view(np.uint8)
        bands = np.array([values[top:bottom].max(axis=0) for top, bottom in self._bands])
        channels = values.shape[1] // marks.shape[1]
        return np.asarray(np.maximum.reduceat(bands, self._lefts * channels, axis=1) > 0)


def trusted_tiles(skin: Skin, tiles: NDArray[np.int8], confidence: Floats) -> NDArray[np.int8]:
    """Those of a reading that are beyond doubt. The rest are unreadable.

    In many games a zero is nearly a covered tile. That doubt lasts until the skin has a zero.
    """
    trusted = (confidence >= _CLEARLY) & ((tiles != Tile.COVERED) | (0 in skin.tiles))
    return np.where(trusted, tiles, np.int8(Tile.UNREADABLE))


def _other_digit_chances(patches: list[Patch], tiles: NDArray[np.intp]) -> Floats:
    """That each shows another digit than a template that barely fits, by the cell network."""
    cells = [
        cv2.resize(each.pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for each in patches
    ]
    digits = cell_features(np.array(cells, np.uint8))[:, 1:9]
    is_whole = np.array([patch.hidden is None for patch in patches])
    own = np.where(tiles <= 8, digits[np.arange(len(tiles)), np.minimum(tiles, 8) - 1], 0)
    return np.asarray(is_whole * (digits.sum(axis=1) - own), np.float32)
