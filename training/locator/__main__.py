"""Remake minebot/vision/locator.onnx: `python -m training.locator`. It needs PyTorch and onnx.

For every block of 4x4 pixels, the network says whether it lies on a grid and on a game's board,
where in its cell it lies, and how large the cells are. It learns from drawn scenes alone.
"""

from __future__ import annotations

import argparse
import math
from itertools import pairwise

import torch
from torch import nn
from torch.nn import functional

from minebot.vision.locator import LOCATOR
from training import fitting
from training.locator.samples import GLYPHS, KINDS, Kind, draw

WIDTHS = (12, 32, 56, 80, 96)
GEOMETRY = 6
"""The cosine and sine of the place in the cell, and the log of the cell's size, for x and y."""


def block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, gap: int = 1) -> nn.Module:
    convolution = nn.Conv2d(
        inputs, outputs, kernel, stride, gap * (kernel - 1) // 2, gap, bias=False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Locator(nn.Module):
    """A U-Net. It names the tiles and glyphs too, which only helps it to learn."""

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
        self.head = nn.Conv2d(WIDTHS[1], 2 + GEOMETRY + KINDS + GLYPHS, 1)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        state, skips = self.stem(pixels / 64 - 2), []
        for layer in self.down:
            skips.append(state := layer(state))
        for layer in self.context:
            state = state + layer(state)
        for narrow, up, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            state = up(functional.pixel_shuffle(narrow(state), 2) + skip)
        maps = self.head(state)
        return maps if self.training else maps[:, : 2 + GEOMETRY]


def losses(network: Locator, *batch: torch.Tensor) -> torch.Tensor:
    pixels, names, geometry = batch
    keeps_hues = torch.zeros(len(pixels), dtype=torch.bool, device=pixels.device)
    output = network(fitting.recoloured(pixels, keeps_hues).permute(0, 3, 1, 2)).float()
    areas, phases, sizes, kinds, glyphs = output.split([2, 4, 2, KINDS, GLYPHS], 1)
    kind, glyph = names[:, 0].long(), names[:, 1].long()
    inside = torch.stack([kind != Kind.NOTHING, kind > Kind.OTHER_GRID], 1).float()
    weight = ((kind != Kind.NOTHING) & (kind != Kind.HIDDEN))[:, None]
    turns = 2 * math.pi * geometry[:, :2].float()
    misfit = ((phases - torch.cat([turns.cos(), turns.sin()], 1)) ** 2).mean(1, keepdim=True)
    misfit += (sizes - geometry[:, 2:]).abs().mean(1, keepdim=True)
    terms = (
        2 * functional.binary_cross_entropy_with_logits(areas, inside),
        (misfit * weight).sum() / (weight.sum() + 1),
        0.2 * functional.cross_entropy(kinds, kind),
        0.1 * functional.cross_entropy(glyphs, glyph, ignore_index=GLYPHS, reduction="none").mean(),
    )
    return torch.stack(terms)


def main() -> None:
    given = fitting.options(argparse.ArgumentParser(description=__doc__), "locator.pt")
    network = Locator()
    fitting.fit(network, draw, losses, given)
    fitting.export(network, torch.zeros(1, 3, 64, 64), [2, 3], LOCATOR.file)


if __name__ == "__main__":
    main()
