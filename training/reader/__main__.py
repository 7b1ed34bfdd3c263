"""Remake minebot/vision/cells.onnx and board.onnx: `python -m training.reader`.

It needs PyTorch and onnx. The two networks learn together, from drawn scenes alone. On a CPU,
go on from a first checkpoint with `--fine-tune`, which takes half the time for a step.
"""

from __future__ import annotations

import argparse
import random
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from minebot.board import Tile
from minebot.core.geometry import Frame, Grid
from minebot.vision.classifier import (
    BOARD_NETWORK,
    CELL_NETWORK,
    OUTSIDE,
    SIDE,
    Glyph,
    sample_cells,
)
from training import fitting
from training.reader.alterations import random_scene
from training.reader.scenes import MARGIN, UNLABELLED

GLYPHS, EMBEDDING, COLOURS = max(Glyph) + 1, 96, 4 * 4 * 3
WIDTH, KEYS, BLOCKS = 96, 24, 4
_LEARNING_CELLS = 256
_WINDOWS = (
    *[(12, 12)] * 5,
    *[(16, 16)] * 3,
    *[(20, 20)] * 3,
    *((9, 9), (10, 14), (14, 10), (12, 20), (20, 13), (14, 24), (20, 34), (26, 26)),
)
"""Rows and columns, margins included."""


def _convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, 1, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())


class CellNetwork(nn.Module):
    """From a cell's pixels to its glyph's chances, an embedding and a thumbnail."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _convolution(3, 32, 4, 2),
            _convolution(32, 48, 3, 2),
            _convolution(48, 64),
            _convolution(64, 96, 3, 2),
            _convolution(96, 96),
            nn.Flatten(),
            nn.Linear(96 * 4 * 4, EMBEDDING),
            nn.LayerNorm(EMBEDDING),
        )
        self.glyphs = nn.Sequential(
            nn.Linear(EMBEDDING, EMBEDDING), nn.ReLU(), nn.Linear(EMBEDDING, GLYPHS)
        )

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        centred = pixels - pixels.mean((2, 3), keepdim=True)
        spread = (centred * centred).mean((1, 2, 3), keepdim=True).sqrt()
        embedding = self.layers(centred / (spread + 6))
        thumbnail = functional.avg_pool2d(pixels, SIDE // 4).flatten(1)
        return torch.cat([self.glyphs(embedding).softmax(1), embedding, thumbnail], 1)


def _compare(queries: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
    """Each cell's query times every cell's key."""
    return _times(queries, _in_one_row(keys).transpose(2, 3))


def _times(cells: torch.Tensor, matrix: torch.Tensor) -> torch.Tensor:
    """OpenCV cannot undo a flattening of free size, and PyTorch is slow without one."""
    if torch.onnx.is_in_onnx_export():
        return cells @ matrix
    return (cells.flatten(1, 2) @ matrix[:, 0]).unflatten(1, cells.shape[1:3])


def _in_one_row(state: torch.Tensor) -> torch.Tensor:
    """OpenCV takes only shapes that are constants, and the exported batch is one board."""
    if torch.onnx.is_in_onnx_export():
        return state.reshape(1, 1, -1, int(state.shape[3]))
    return state.flatten(1, 2)[:, None]


class _Block(nn.Module):
    """Each cell hears from its neighbours, its row and column, its like, and whom it asks."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(2))
        self.around = nn.Conv2d(WIDTH, WIDTH, 3, padding=1)
        self.queries, self.keys = nn.Linear(WIDTH, KEYS), nn.Linear(WIDTH, KEYS)
        self.own, self.alike, self.asked, self.row, self.column = (
            nn.Linear(WIDTH, WIDTH) for _ in range(5)
        )
        self.out = nn.Linear(WIDTH, WIDTH)

    def forward(self, state: torch.Tensor, likeness: torch.Tensor) -> torch.Tensor:
        near = self.around(self.norms[0](state).permute(0, 3, 1, 2))
        state = state + near.permute(0, 2, 3, 1).relu()
        seen = self.norms[1](state)
        asking = _compare(self.queries(seen) * KEYS**-0.5, self.keys(seen)).softmax(3)
        heard = self.own(seen) + self.alike(_times(likeness, _in_one_row(seen)))
        heard = heard + self.asked(_times(asking, _in_one_row(seen)))
        heard = heard + self.row(seen.mean(2, True)) + self.column(seen.mean(1, True))
        return state + self.out(heard.relu())


class BoardNetwork(nn.Module):
    """From each cell's features and its share inside the picture, to the chance of each tile."""

    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Linear(GLYPHS + EMBEDDING + 3 * COLOURS + 1, 2 * WIDTH)
        self.state, self.looks = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(2 * WIDTH, KEYS)
        self.blocks = nn.ModuleList(_Block() for _ in range(BLOCKS))
        self.tiles = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, OUTSIDE + 1))
        self.shortcut = nn.Linear(GLYPHS, OUTSIDE + 1, bias=False)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        shapes, colours, visible = features.split([GLYPHS + EMBEDDING, COLOURS, 1], 3)
        shades = colours - colours.mean(1, True).mean(2, True)
        parts = shapes, (shades / 12).tanh(), shades / 40, colours / 128 - 1, visible
        entered = self.entry(torch.cat(parts, 3)).relu()
        with torch.autocast(features.device.type, enabled=False):
            # Attention by distance, so that cells that look alike pool what they know.
            looks = self.looks(entered.float())
            lengths = _in_one_row(looks * looks).sum(3, True).transpose(2, 3)
            likeness = (_compare(2 * looks, looks) - lengths).softmax(3)
        state = self.state(entered)
        for block in self.blocks:
            state = block(state, likeness)
        glyphs = (features[..., :GLYPHS] + 1e-4).log()
        return (self.tiles(state) + self.shortcut(glyphs)).float().softmax(3)


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.cells, self.board = CellNetwork(), BoardNetwork()


def sample(lot: random.Random, shape: tuple[int, int]) -> tuple[np.ndarray, ...]:
    """A window on a scene, cut a little off. Now and then its lattice is a wrong one."""
    spare = [min(lot.choice([4, 4, 4, 3, 5, 6, 2]), each - 4) for each in shape]
    rows, columns = np.subtract(shape, spare).tolist()
    scene = random_scene(lot, rows, columns, others=0.1)
    zoom, is_wrong = (1, 1), lot.random() < 0.04
    shift = lot.choice([(0.5, 0.5), (0.5, 0), (0, 0.5), (0, 0), (0, 0)]) if is_wrong else (0, 0)
    if is_wrong and not any(shift):
        zoom = lot.choice([(2, 2), (0.5, 0.5), (2, 1), (1, 2), (0.5, 1), (1.5, 1.5)])
    edges, spans, error = [], [], lot.choice([0.015, 0.03, 0.06])
    for axis, count in enumerate(shape[::-1]):
        margin = (spare[1 - axis] + lot.choice([0, 1, 0, 1, -2, 3])) // 2
        first = max(MARGIN, round(scene.shown[axis])) - margin
        first = min(max(first, 0), scene.tiles.shape[1 - axis] - count)
        lines = np.arange(count + 1.0)
        lines += np.interp(lines, [0, count], [lot.gauss(0, error) for _ in range(2)])
        lines += lot.gauss(0, error) + shift[axis]
        lines = first + count // 2 + (lines - count // 2) * zoom[axis]
        edges.append(tuple(scene.corner[axis] + scene.cell[axis] * lines))
        spans.insert(0, slice(first, first + count))
    pixels, visible = sample_cells(Frame(scene.pixels), Grid(*edges))
    tiles, glyphs, marked = (
        each[tuple(spans)] for each in (scene.tiles, scene.glyphs, scene.marked)
    )
    if is_wrong:
        tiles, glyphs, marked = tiles * 0 + OUTSIDE, glyphs * 0 + UNLABELLED, marked & False
    return pixels, visible, np.minimum(tiles, OUTSIDE), glyphs, marked & (tiles < Tile.UNREADABLE)


def draw(lot: random.Random) -> list[tuple[np.ndarray, ...]]:
    shape = lot.choice(_WINDOWS)
    return [sample(lot, shape) for _ in range(max(round(2200 / (np.prod(shape) + 80)), 1))]


class _SelectiveBackprop(torch.autograd.Function):
    """Most cells teach nothing. So a few learn for all, drawn by the size of their gradients."""

    @staticmethod
    def forward(context: Any, cells: nn.Module, pixels: torch.Tensor, _: torch.Tensor) -> Any:
        outputs = torch.cat([cells(part) for part in pixels.split(128)]).float()
        context.cells, context.pixels, context.glyphs = cells, pixels, outputs[:, :GLYPHS].clone()
        return outputs

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[None, None, None]:
        by_glyph = gradient[:, :GLYPHS]
        by_logit = context.glyphs * (by_glyph - (context.glyphs * by_glyph).sum(1, keepdim=True))
        sizes = by_logit.norm(dim=1) + gradient[:, GLYPHS:-COLOURS].norm(dim=1) + 1e-12
        # Priority sampling, which is unbiased with these weights.
        priorities, order = (sizes / torch.rand_like(sizes)).topk(_LEARNING_CELLS + 1)
        chosen, weights = order[:-1], (priorities[-1] / sizes[order[:-1]]).clamp(min=1)
        with torch.enable_grad(), fitting.in_16_bits():
            outputs = context.cells(context.pixels[chosen]).float()
        outputs.backward(gradient[chosen] * weights[:, None])
        return None, None, None


def losses(reader: Reader, *batch: torch.Tensor) -> torch.Tensor:
    pixels, visible, tiles = batch[:3]
    is_flags = ((tiles == Tile.RED) | (tiles == Tile.BLUE)).flatten(1).any(1)
    pixels = fitting.recoloured(pixels, is_flags).flatten(0, 2).permute(0, 3, 1, 2)
    if reader.cells.training:
        seen = reader.cells(pixels).float()
    else:
        seen = _SelectiveBackprop.apply(reader.cells, pixels, torch.zeros(1, requires_grad=True))
    features = torch.cat([seen.unflatten(0, tiles.shape), visible[..., None]], 3)
    return _board_losses(reader, features, *batch[2:])


def _board_losses(reader: Reader, *batch: torch.Tensor) -> torch.Tensor:
    """For a cell that something is drawn over, "unreadable" counts as half right."""
    features, tiles, glyphs, marked = batch
    chances = reader.board(features)
    right = chances.gather(3, tiles[..., None])[..., 0] + marked * chances[..., Tile.UNREADABLE] / 2
    # Marks, rare digits and cells with something on them are few, and matter most.
    weights = 1 + 2 * (marked | ((tiles > 3) & (tiles < Tile.UNREADABLE) & (tiles != Tile.COVERED)))
    named = features[..., :GLYPHS].gather(3, glyphs.clamp(min=0)[..., None])[..., 0]
    tile_loss, glyph_loss = -(right + 1e-7).log() * weights, -(named + 1e-7).log() * (glyphs >= 0)
    return torch.stack([tile_loss.mean(), (glyph_loss * (1 + 2 * (glyphs > 0))).mean() / 2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fine-tune", action="store_true", help="with fixed batch statistics")
    given, reader = fitting.options(parser, "reader.pt"), Reader()
    reader.cells.train(not given.fine_tune)
    fitting.fit(reader, draw, losses, given)
    fitting.export(reader.cells, torch.zeros(2, 3, SIDE, SIDE), [0], CELL_NETWORK.file)
    features = torch.zeros(1, 9, 11, GLYPHS + EMBEDDING + COLOURS + 1)
    fitting.export(reader.board, features, [1, 2], BOARD_NETWORK.file)


if __name__ == "__main__":
    main()
