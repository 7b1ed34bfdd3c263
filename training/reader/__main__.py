"""Remake minebot/vision/classifier.npz: `python -m training.reader`. It needs PyTorch."""

from __future__ import annotations

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from minebot.core.geometry import Frame, Grid
from minebot.vision import classifier
from minebot.vision.classifier import STRIDES, Glyph, Kind, Tiles
from training.reader.scenes import MARGIN, UNLABELLED, Scene, game_scene, other_scene

CHANNELS = (3, 24, 32, 48, 56, 64)
EMBEDDING = 96
WIDTH = 56
GLYPHS = max(Glyph) + 1


class TileNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        shapes = zip(CHANNELS, CHANNELS[1:], (4, 3, 3, 3, 3), STRIDES, strict=False)
        self.layers = nn.ModuleList(nn.Conv2d(*shape, padding=1) for shape in shapes)
        self.norms = nn.ModuleList(nn.BatchNorm2d(channels) for channels in CHANNELS[1:])
        self.embedding = nn.Linear(9 * CHANNELS[-1], EMBEDDING)
        self.glyphs = nn.Linear(EMBEDDING, GLYPHS)
        self.offsets = nn.Linear(EMBEDDING, 4)
        self.hints = nn.Linear(EMBEDDING, len(Kind))  # makes the embedding useful to the board

    def forward(self, tiles: torch.Tensor) -> torch.Tensor:
        state = tiles.permute(0, 3, 1, 2)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            state = norm(layer(state)).relu_()
        return self.embedding(state.permute(0, 2, 3, 1).flatten(1)).relu_()

    def fold_norms(self) -> None:
        for at, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            self.layers[at] = nn.utils.fuse_conv_bn_eval(layer, norm)
            self.norms[at] = nn.Identity()


class BoardNetwork(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.keys, self.entry = nn.Linear(features, 16), nn.Linear(features, WIDTH)
        self.around = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in range(4))
        self.afar = nn.ModuleList(nn.Linear(4 * WIDTH, WIDTH) for _ in range(3))
        self.kinds = nn.Linear(WIDTH, len(Kind))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        keys = self.keys(features).flatten(1, 2)
        scores = 2 * keys @ keys.mT - (keys**2).sum(2)[:, None]
        attention = (scores - scores.amax(2, keepdim=True)).clamp(min=-40).softmax(2)
        state = self.entry(features).relu()
        for block, around in enumerate(self.around):
            state = state + around(state.permute(0, 3, 1, 2)).permute(0, 2, 3, 1).relu()
            if block < len(self.afar):
                alike = (attention @ state.flatten(1, 2)).reshape(state.shape)
                lines = (state.mean(axis, keepdim=True).expand_as(state) for axis in (1, 2))
                state = state + self.afar[block](torch.cat([state, alike, *lines], 3)).relu()
        return self.kinds(state)


def cut(scene: Scene, first: np.ndarray, count: tuple[int, int], zoom=(1, 1)) -> tuple:
    """`count` cells across and down, from the lattice's place `first`, which may be fractional."""
    edges = (
        tuple(
            scene.corner[axis]
            + scene.cell[axis] * (first[axis] + zoom[axis] * np.arange(count[axis] + 1))
        )
        for axis in (0, 1)
    )
    return classifier.sample_cells(Frame(scene.pixels), Grid(*edges))


def tile_samples(lot: random.Random, scenes: int) -> list[np.ndarray]:
    """Pixels, glyphs, kinds, and offsets as the cosine and sine of x and of y."""
    samples = []

    def phases(shift: np.ndarray, count: int) -> np.ndarray:
        turns = np.exp(-2j * np.pi * shift).astype(np.complex64)
        return np.tile(turns.view(np.float32), (count, 1))

    for _ in range(scenes):
        scene = game_scene(lot, specimen=True)
        shift = np.clip([lot.gauss(0, 0.05) for _ in range(2)], -0.14, 0.14)
        pixels = cut(scene, shift, (7, 7))[0].reshape(49, *2 * [classifier.SIDE], 3)
        is_inside = scene.kinds.ravel() != Kind.OUTSIDE
        taken = [*np.flatnonzero(is_inside), *lot.sample(np.flatnonzero(~is_inside).tolist(), 3)]
        labels = (each.ravel()[taken] for each in (scene.glyphs, scene.kinds))
        samples.append((pixels[taken], *labels, phases(shift, 28) * is_inside[taken, None]))
        for row in (2, 4):
            shift = np.array([lot.uniform(-0.5, 0.5) for _ in range(2)])
            unlabelled = np.full(3, UNLABELLED)
            samples.append(
                (
                    cut(scene, np.add(shift, (2, row)), (3, 1))[0][0],
                    unlabelled,
                    unlabelled,
                    phases(shift, 3),
                )
            )
    return [np.concatenate(part) for part in zip(*samples, strict=True)]


def recoloured(draw: np.random.Generator, pixels: np.ndarray, glyphs: np.ndarray) -> np.ndarray:
    """A third of the tiles in other colours, and flags keep theirs."""
    chosen = (draw.random(len(pixels)) < 0.35) & (
        (glyphs < Glyph.FLAG) | (glyphs > Glyph.BLUE_FLAG)
    )
    mixed = pixels[chosen][..., draw.permutation(3)]
    pixels[chosen] = 255 - mixed if draw.random() < 0.4 else mixed
    return pixels


def optimised(network: nn.Module, rate: float, steps: int, losses: Iterator[torch.Tensor]) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.03)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1)
    recent = []
    for step, loss in zip(range(steps), losses, strict=False):
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        recent.append(loss.item())
        if len(recent) == 500:
            print(f"step {step + 1} of {steps}: loss {np.mean(recent):.4f}", flush=True)
            recent.clear()
    network.eval()


def train_tiles(seed: int, scenes: int, steps: int) -> TileNetwork:
    torch.manual_seed(seed)
    pixels, glyphs, kinds, offsets = tile_samples(random.Random(seed), scenes)
    network, draw = TileNetwork().to(memory_format=torch.channels_last), np.random.default_rng(seed)

    def losses() -> Iterator[torch.Tensor]:
        while True:
            for batch in draw.permutation(len(pixels))[: len(pixels) // 128 * 128].reshape(-1, 128):
                seen = classifier.normalised(recoloured(draw, pixels[batch], glyphs[batch]))
                embeddings = network(torch.from_numpy(seen))
                glyph, kind = (torch.from_numpy(each[batch]).long() for each in (glyphs, kinds))
                yield (
                    functional.cross_entropy(
                        network.glyphs(embeddings), glyph, label_smoothing=0.003
                    )
                    + 0.25 * functional.cross_entropy(network.hints(embeddings), kind)
                    + 2
                    * functional.mse_loss(
                        network.offsets(embeddings), torch.from_numpy(offsets[batch]).float()
                    )
                )

    optimised(network, 4e-3, steps, losses())
    network.fold_norms()
    return network


def board_sample(lot: random.Random, network: TileNetwork) -> tuple[np.ndarray, np.ndarray]:
    """A window on a scene. Now and then its lattice is a wrong one, and so shows no board."""
    scene = other_scene(lot) if lot.random() < 0.15 else game_scene(lot)
    spans = []
    for length in scene.kinds.shape[::-1]:
        count = min(
            max(4 * round((length - 2 * MARGIN + lot.uniform(1, 6)) / 4), 8), length // 4 * 4
        )
        start = (length - count) // 2 + lot.choice([0, 0, 1, -1, lot.randint(-3, 3)])
        spans.append((min(max(start, 0), length - count), count))
    (left, columns), (top, rows) = spans
    kinds, zoom = scene.kinds[top : top + rows, left : left + columns], (1, 1)
    shift = np.clip([lot.gauss(0, 0.045) for _ in range(2)], -0.13, 0.13)
    if lot.random() < 0.1:
        kinds = np.full_like(kinds, Kind.OUTSIDE)
        zoom = lot.choice(
            [(1, 1), (2, 2), (2, 2), (0.5, 0.5), (0.5, 0.5), (2, 1), (1, 2), (0.5, 1), (1.5, 1.5)]
        )
        shift += np.subtract(1, zoom) * (columns // 2, rows // 2)
        shift += lot.choice([(0.5, 0.5), (0.5, 0), (0, 0.5)]) if zoom == (1, 1) else 0
    pixels, visible = cut(scene, np.add(shift, (left, top)), (columns, rows), zoom)
    flat = pixels.reshape(rows * columns, -1)
    places: dict[bytes, int] = {}
    order = np.array([places.setdefault(tile.tobytes(), len(places)) for tile in flat])
    distinct = flat[np.unique(order, return_index=True)[1]].reshape(-1, *pixels.shape[2:])
    with torch.no_grad():
        embeddings = network(torch.from_numpy(classifier.normalised(distinct)))[
            order.reshape(rows, columns)
        ]
        glyphs = network.glyphs(embeddings).softmax(2)
    tiles = Tiles(pixels, visible, embeddings.numpy(), glyphs.numpy(), None)
    return classifier.board_features(tiles).astype(np.float16), kinds


def train_boards(seed: int, tile_network: TileNetwork, scenes: int, steps: int) -> BoardNetwork:
    torch.manual_seed(seed)
    lot, by_shape = random.Random(seed + 1), defaultdict(list)
    for _ in range(scenes):
        features, kinds = board_sample(lot, tile_network)
        by_shape[kinds.shape].append((features, kinds))
    network, shelves = BoardNetwork(features.shape[2]), list(by_shape.values())

    def losses() -> Iterator[torch.Tensor]:
        while True:
            shelf = lot.choices(shelves, [len(each) for each in shelves])[0]
            features, kinds = (
                torch.from_numpy(np.array(part))
                for part in zip(*lot.choices(shelf, k=8), strict=True)
            )
            scores = network(functional.dropout(features.float(), 0.03))
            yield functional.cross_entropy(scores.flatten(0, 2), kinds.flatten().long())

    optimised(network, 3e-3, steps, losses())
    return network


def save(*networks: nn.Module) -> None:
    """With each weight's outputs last, as the product multiplies them."""
    stored = {}
    for name, value in (pair for network in networks for pair in network.state_dict().items()):
        order = {4: (2, 3, 1, 0), 2: (1, 0), 1: (0,)}[value.ndim]
        if not name.startswith("hints"):
            stored[name] = value.permute(order).contiguous().numpy().astype(np.float16)
    np.savez_compressed(classifier.NETWORK.file, **stored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=1, help="Scales the data and the steps.")
    given = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    tiles = train_tiles(given.seed, round(16_000 * given.effort), round(22_000 * given.effort))
    save(
        tiles,
        train_boards(given.seed, tiles, round(20_000 * given.effort), round(16_000 * given.effort)),
    )


if __name__ == "__main__":
    main()
