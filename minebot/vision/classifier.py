"""Two small neural networks that propose what each cell of a lattice shows, in any game.

The tile network looks at one cell: its glyph, and how far off centre it was cut. The board network
then looks at all cells together, which alone tells covered from 0, and the board from its frame.
`training.reader` makes both from drawn pictures.
"""

from __future__ import annotations

from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.board import cells_of
from minebot.core.geometry import Frame, Grid, Pixels
from minebot.vision.network import Floats, Network, relu, softmax

SIDE = 24
"""Cells are seen at this many pixels a side."""
NETWORK = Network(Path(__file__).with_name("classifier.npz"))
STRIDES = (2, 1, 2, 1, 2)
_BATCH = 64
_INK, _SURE = 40, 0.98


class Glyph(IntEnum):
    """What is drawn on a tile. The values 1 to 8 are those digits."""

    BLANK = 0
    FLAG = 9
    RED_FLAG = 10
    BLUE_FLAG = 11
    QUESTION = 12
    MINE = 13
    CROSS = 14
    ZERO = 15
    TOKEN = 16
    """A gem, a dot or pips, which stand for some digit."""
    CLUTTER = 17
    """The pointer, or anything else that hides the tile."""


class Kind(IntEnum):
    OUTSIDE = 0
    COVERED = 1
    ZERO = 2
    DIGIT = 3
    MARK = 4
    HIDDEN = 5


class Tiles(NamedTuple):
    """By row and column. `offsets` holds x and y as complex phases, as long as they are sure."""

    pixels: Pixels
    visible: Floats
    embeddings: Floats
    glyphs: Floats
    offsets: NDArray[np.complex64]


def sample_cells(frame: Frame, grid: Grid, drift: Floats | None = None) -> tuple[Pixels, Floats]:
    """Each cell at `SIDE` pixels, and its share inside the picture. `drift` moves each by x, y."""
    cell = np.array([grid.box.width / grid.columns, grid.box.height / grid.rows])
    part = frame.crop(grid.box.grown(round(cell.max())))
    pixels, scale = part.pixels, np.ones(2)
    if part.hidden is not None and part.hidden.any():
        pixels = np.asarray(cv2.inpaint(pixels, part.hidden.view(np.uint8), 1, cv2.INPAINT_NS))
    if cell.max() > 1.2 * SIDE:
        size = np.maximum(np.round(np.minimum(SIDE / cell, 1) * part.box[2:]), 1).astype(int)
        pixels = np.asarray(cv2.resize(pixels, size.tolist(), interpolation=cv2.INTER_AREA))
        scale = size / part.box[2:]
    places = []
    for axis, edges in enumerate((grid.x_edges, grid.y_edges)):
        steps = (np.arange((len(edges) - 1) * SIDE) + 0.5) / SIDE
        places.append(np.interp(steps, np.arange(len(edges)), edges) - part.box[axis])
    xs, ys = np.meshgrid(*(each.astype(np.float32) for each in places))
    if drift is not None:
        moves = drift.repeat(SIDE, 0).repeat(SIDE, 1)
        xs, ys = xs + moves[..., 0], ys + moves[..., 1]
    inside = (xs > 0) & (xs < part.box.width) & (ys > 0) & (ys < part.box.height)
    from_x, from_y = (
        (at * by - 0.5).astype(np.float32) for at, by in zip((xs, ys), scale, strict=True)
    )
    even = cv2.remap(pixels, from_x, from_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    shape = grid.rows, SIDE, grid.columns, SIDE
    visible = inside.reshape(shape)[:, 1::3, :, 1::3].mean(axis=(1, 3), dtype=np.float32)
    return np.ascontiguousarray(even.reshape(*shape, 3).swapaxes(1, 2), np.uint8), visible


def classify_tiles(pixels: Pixels, visible: Floats) -> Tiles:
    """The tile network, run once for each distinct cell."""
    flat = pixels.reshape(-1, SIDE, SIDE, 3)
    places: dict[bytes, int] = {}
    order = np.array([places.setdefault(tile.tobytes(), len(places)) for tile in flat])
    distinct = flat[np.unique(order, return_index=True)[1]]
    batches = (distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH))
    embeddings = np.concatenate([_embed(batch) for batch in batches])[order.reshape(visible.shape)]
    phases = NETWORK.dense("offsets", embeddings)
    offsets = (phases[..., ::2] + 1j * phases[..., 1::2]).astype(np.complex64)
    return Tiles(pixels, visible, embeddings, softmax(NETWORK.dense("glyphs", embeddings)), offsets)


def with_small_digits_magnified(frame: Frame, grid: Grid, tiles: Tiles) -> Tiles:
    """A second look at glyphs that are tiny or squeezed at `SIDE` pixels, as on large buttons."""
    if max(grid.cell_width, grid.cell_height) < 1.2 * SIDE:
        return tiles
    best = tiles.glyphs.max(axis=2)
    middles = tiles.pixels[:, :, 6:-6, 6:-6, 1]
    is_unsure = (
        (best < _SURE) | (tiles.glyphs[..., Glyph.BLANK] > 0.5) | (tiles.glyphs[..., 1] > 0.5)
    )
    cells = cells_of(is_unsure & (np.ptp(middles, axis=(2, 3)) > _INK) & (tiles.visible == 1))
    views = {
        cell: view
        for cell in cells
        if (view := magnified(frame.crop(grid.cell_box(cell)).pixels)) is not None
    }
    if not views:
        return tiles
    closer = classify_tiles(np.array(list(views.values())), np.ones(len(views), np.float32))
    is_digit = closer.glyphs[:, [*range(1, 9), Glyph.ZERO]].max(axis=1) > 0.8
    places = tuple(np.array(list(views))[is_digit].T)
    embeddings, glyphs = tiles.embeddings.copy(), tiles.glyphs.copy()
    embeddings[places], glyphs[places] = closer.embeddings[is_digit], closer.glyphs[is_digit]
    return tiles._replace(embeddings=embeddings, glyphs=glyphs)


def magnified(cell: Pixels) -> Pixels | None:
    """The square around a small glyph, at `SIDE` pixels. None if the cell has no such glyph."""
    height, width = cell.shape[:2]
    inner = cell[height // 8 : height - height // 8, width // 8 : width - width // 8]
    ground = np.median(inner[::3, ::3], axis=(0, 1))
    left, top, wide, tall = cv2.boundingRect(
        (np.abs(inner - ground).max(axis=2) > _INK).view(np.uint8)
    )
    if not (6 <= tall < 0.42 * max(height, width) and wide <= 1.1 * tall):
        return None
    side, middle = round(tall / 0.55), (left + (wide - 1) / 2, top + (tall - 1) / 2)
    view = cv2.getRectSubPix(np.ascontiguousarray(inner), (side, side), middle)
    method = cv2.INTER_AREA if side > SIDE else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(view, (SIDE, SIDE), interpolation=method), np.uint8)


def classify_kinds(tiles: Tiles) -> Floats:
    """The board network: each cell's probability of each `Kind`."""
    features = board_features(tiles)
    keys = NETWORK.dense("keys", features).reshape(tiles.visible.size, -1)
    # Attention by distance, through which alike cells pool what their neighbours tell of them.
    attention = softmax(2 * keys @ keys.T - (keys**2).sum(axis=1))
    state = relu(NETWORK.dense("entry", features))
    for block in range(3):
        state = state + relu(NETWORK.convolve(f"around.{block}", state[None])[0])
        alike = (attention @ state.reshape(len(keys), -1)).reshape(state.shape)
        lines = (np.broadcast_to(state.mean(axis, keepdims=True), state.shape) for axis in (0, 1))
        state = state + relu(
            NETWORK.dense(f"afar.{block}", np.concatenate([state, alike, *lines], -1))
        )
    state = state + relu(NETWORK.convolve("around.3", state[None])[0])
    return softmax(NETWORK.dense("kinds", state))


def thumbnails(pixels: Pixels, side: int) -> Floats:
    """Cells of `SIDE` pixels, averaged down to a side that divides it."""
    lead, strip = pixels.shape[:-3], pixels.reshape(-1, SIDE, 3)
    small = cv2.resize(strip, (side, len(strip) * side // SIDE), interpolation=cv2.INTER_AREA)
    return small.reshape(*lead, side, side, 3).astype(np.float32)


def board_features(tiles: Tiles) -> Floats:
    """What the tile network saw, each cell's colours, and how it differs from those after it."""
    rows, columns = tiles.visible.shape
    fine = thumbnails(tiles.pixels, 6).reshape(rows, columns, -1)
    coarse = thumbnails(tiles.pixels, 3).reshape(rows, columns, -1, 3)
    usual = np.median(coarse[:, :, 4], axis=(0, 1))
    gaps = np.zeros((rows, columns, 4), np.float32)
    for step in (1, 2):
        gaps[:-step, :, step - 1] = np.abs(fine[step:] - fine[:-step]).mean(axis=2)
        gaps[:, :-step, step + 1] = np.abs(fine[:, step:] - fine[:, :-step]).mean(axis=2)
    colours = np.arcsinh((coarse - usual) / 20).reshape(rows, columns, -1)
    light = coarse.mean(axis=2) / 128 - 1
    parts = tiles.embeddings, tiles.glyphs, colours, light, np.log1p(gaps) / 2
    seen = tiles.visible[..., None]
    return np.concatenate([np.concatenate(parts, -1) * (seen > 0), seen], -1, dtype=np.float32)


def normalised(pixels: Pixels) -> Floats:
    """Each tile about its own mean colour, and at nearly one contrast."""
    flat = pixels.reshape(len(pixels), -1, 3).astype(np.float32)
    flat -= np.full((1, flat.shape[1]), 1 / flat.shape[1], np.float32) @ flat
    spread = np.sqrt(np.einsum("nij,nij->n", flat, flat) / flat[0].size)
    return np.asarray((flat / (spread[:, None, None] + 10)).reshape(pixels.shape), np.float32)


def _embed(pixels: Pixels) -> Floats:
    state = normalised(pixels)
    for layer, stride in enumerate(STRIDES):
        state = relu(NETWORK.convolve(f"layers.{layer}", state, stride))
    return relu(NETWORK.dense("embedding", state.reshape(len(state), -1)))
