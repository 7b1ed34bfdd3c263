"""Remake minebot/vision/locator.onnx: `python -m training.locator`. It needs PyTorch and onnx.

For every block of 4x4 pixels, the network says whether it lies on a board, where in its cell it
lies, and how large the cells are. It learns from drawn scenes alone.
"""

from __future__ import annotations

import argparse
import math
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from minebot.vision import classifier
from minebot.vision.classifier import Glyph, Kind
from training.locator.samples import IGNORED, sample
from training.reader.scenes import game_scene, other_scene

GLYPHS = max(Glyph) + 1
WIDTHS = (12, 32, 56, 80, 96)
GEOMETRY = 6
"""The cosine and sine of the place in the cell, and the log of the cell's size, for x and y."""


def block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, gap: int = 1) -> nn.Module:
    convolution = nn.Conv2d(
        inputs, outputs, kernel, stride, gap * (kernel - 1) // 2, gap, bias=False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Locator(nn.Module):
    """A U-Net. It names the glyphs too, which only helps it to learn."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = block(3, WIDTHS[0], 4, 2)
        self.down = nn.ModuleList(
            nn.Sequential(block(a, b, 4, 2), block(b, b)) for a, b in pairwise(WIDTHS)
        )
        self.context = nn.ModuleList(block(WIDTHS[-1], WIDTHS[-1], gap=gap) for gap in (2, 4, 1))
        pairs = list(pairwise(WIDTHS[:0:-1]))
        self.narrow = nn.ModuleList(nn.Conv2d(a, 4 * b, 1) for a, b in pairs)
        self.up = nn.ModuleList(block(b, b) for _, b in pairs)
        self.head = nn.Conv2d(WIDTHS[1], len(Kind) + GEOMETRY + GLYPHS, 1)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        state, skips = self.stem(pixels / 64 - 2), []
        for layer in self.down:
            skips.append(state := layer(state))
        for layer in self.context:
            state = state + layer(state)
        for narrow, up, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            state = up(functional.pixel_shuffle(narrow(state), 2) + skip)
        return self.head(state)


def recoloured(pixels: torch.Tensor) -> torch.Tensor:
    def chance(share: float) -> torch.Tensor:
        return torch.rand(len(pixels), 1, 1, 1) < share

    pixels = torch.where(chance(0.3), pixels[:, torch.randperm(3)], pixels)
    pixels = torch.where(chance(0.15), 255 - pixels, pixels)
    pixels = torch.where(chance(0.04), pixels.mean(1, keepdim=True), pixels)
    gain, level = torch.rand(2, len(pixels), 1, 1, 1)
    pixels = torch.where(chance(0.25), pixels + 0.7 * gain * (255 * level - pixels), pixels)
    return (pixels + chance(0.1) * 5 * gain * torch.randn(pixels.shape[1:])).clamp(0, 255)


def loss_of(output: torch.Tensor, names: torch.Tensor, geometry: torch.Tensor) -> torch.Tensor:
    kinds, phases, sizes, signs = output.float().split([len(Kind), 4, 2, GLYPHS], 1)
    kind, glyph = names[:, 0].long(), names[:, 1].long()
    inside = kind != Kind.OUTSIDE
    weight = (inside & (kind != Kind.HIDDEN))[:, None].float()
    turns = 2 * math.pi * geometry[:, :2].float()
    misfit = ((phases - torch.cat([turns.cos(), turns.sin()], 1)) ** 2).mean(1, keepdim=True)
    misfit += 2 * (sizes - geometry[:, 2:]).abs().mean(1, keepdim=True)
    inside_logit = kinds[:, 1:].logsumexp(1) - kinds[:, 0]
    return (
        2 * functional.binary_cross_entropy_with_logits(inside_logit, inside.float())
        + 0.5 * functional.cross_entropy(kinds, kind)
        + (misfit * weight).sum() / weight.sum()
        + 0.25 * functional.cross_entropy(signs, glyph, ignore_index=IGNORED)
    )


def batches(lot: random.Random, size: int = 8) -> Iterator[list[torch.Tensor]]:
    """Drawing is slow, so each step draws one scene, and learns from the latest 8,000 samples."""
    pool, earlier = [], other_scene(lot)
    while True:
        scene = other_scene(lot) if lot.random() < 0.22 else game_scene(lot)
        for _ in range(2):
            shown = lot.choices([[scene], [earlier, scene], []], [72, 24, 4])[0]
            pool.append(sample(lot, shown))
        earlier = scene if not scene.kinds.any() or lot.random() < 0.15 else earlier
        del pool[:-8000]
        if len(pool) >= 400:
            chosen = lot.choices(pool, k=size)
            yield [torch.from_numpy(np.array(part)) for part in zip(*chosen, strict=True)]


def train(network: Locator, seed: int, steps: int, rate: float, checkpoint: Path) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    is_quicker_in_16_bits = torch.backends.cpu.get_cpu_capability() == "AVX512"
    recent = []
    for step, (pixels, *truth) in zip(range(steps), batches(random.Random(seed)), strict=False):
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 100, 1.4 * (1 - step / steps), 1)
        pixels = recoloured(pixels.permute(0, 3, 1, 2).float())
        with torch.autocast("cpu", torch.bfloat16, is_quicker_in_16_bits):
            output = network(pixels.contiguous(memory_format=torch.channels_last))
        loss = loss_of(output, *truth)
        if not torch.isfinite(loss):  # no board in the whole batch
            continue
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        recent.append(loss.item())
        if len(recent) == 250:
            print(f"step {step + 1}: loss {np.mean(recent):.3f}", flush=True)
            torch.save(network.state_dict(), checkpoint)
            recent.clear()
    torch.save(network.state_dict(), checkpoint)


def export(network: Locator, path: Path) -> None:
    """Without the glyphs, which the product leaves to the tile network."""
    network = network.eval().to(memory_format=torch.contiguous_format)
    for name in ("weight", "bias"):
        kept = getattr(network.head, name)[: len(Kind) + GEOMETRY]
        setattr(network.head, name, nn.Parameter(kept))
    torch.onnx.export(
        network,
        torch.zeros(1, 3, 64, 64),
        path,
        input_names=["pixels"],
        output_names=["maps"],
        dynamic_axes={
            name: {2: f"{name}_rows", 3: f"{name}_columns"} for name in ("pixels", "maps")
        },
        opset_version=13,
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out", type=Path, default=Path(classifier.__file__).parent / "locator.onnx"
    )
    parser.add_argument(
        "--checkpoint", type=Path, default=Path("locator.pt"), help="resumed if there"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--rate", type=float, default=3e-3)
    given = parser.parse_args()
    torch.set_flush_denormal(True)
    torch.manual_seed(given.seed)
    network = Locator()
    if given.checkpoint.exists():
        network.load_state_dict(torch.load(given.checkpoint))
    network = network.to(memory_format=torch.channels_last)
    train(network, given.seed, given.steps, given.rate, given.checkpoint)
    export(network, given.out)


if __name__ == "__main__":
    main()
