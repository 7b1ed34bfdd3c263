"""The training loop of the networks that learn from drawn scenes, on a GPU or a CPU."""

from __future__ import annotations

import argparse
import os
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, IterableDataset

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_BATCHES_A_STEP = 1 if DEVICE.type == "cuda" else 3
"""On a CPU, a step of the optimiser costs as much as a batch."""
Draw = Callable[[random.Random], list[tuple[np.ndarray, ...]]]
"""Draws a few samples of one shape. The first part of each is its pixels."""


def options(parser: argparse.ArgumentParser, checkpoint: str) -> argparse.Namespace:
    parser.add_argument("--checkpoint", type=Path, default=checkpoint, help="resumed if there")
    parser.add_argument("--minutes", type=float, default=25 if DEVICE.type == "cuda" else 900)
    parser.add_argument("--workers", type=int, default=max(os.cpu_count() // 2, 1))
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--replays", type=int, default=3 if DEVICE.type == "cuda" else 0)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    torch.manual_seed(given.seed)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    return given


def in_16_bits() -> torch.autocast:
    is_fast = DEVICE.type == "cuda" or torch.backends.cpu.get_cpu_capability() == "AVX512"
    return torch.autocast(DEVICE.type, torch.bfloat16, is_fast)


class _Drawn(IterableDataset):
    def __init__(self, draw: Draw) -> None:
        self._draw = draw

    def __iter__(self) -> Iterator[list[np.ndarray]]:
        cv2.setNumThreads(0)
        lot = random.Random(torch.initial_seed())
        while True:
            yield [np.array(part) for part in zip(*self._draw(lot), strict=True)]


def _batches(draw: Draw, given: argparse.Namespace) -> Iterator[list[torch.Tensor]]:
    """Drawing is slower than a GPU learns, so there new samples are mixed with earlier ones."""
    earlier, lot = defaultdict(list), random.Random(0)
    for drawn in DataLoader(_Drawn(draw), None, num_workers=given.workers):
        alike = earlier[drawn[0].shape]
        alike.append([part.to(DEVICE) for part in drawn])
        del alike[: -1 - 50 * given.replays * (1 + 20 // len(earlier))]
        chosen = alike[-1], *lot.choices(alike, k=given.replays)
        yield [torch.cat(parts) for parts in zip(*chosen, strict=True)]


def _as_matrix(weights: torch.Tensor) -> torch.Tensor:
    """A view of a layer's weights, whose channels come last in memory."""
    return weights.detach().movedim(1, -1).flatten(1)


def fit(
    network: nn.Module, draw: Draw, loss_of: Callable[..., torch.Tensor], given: argparse.Namespace
) -> None:
    """`loss_of` takes the network and a batch, and gives the terms of the loss.

    The hidden layers learn by Muon, which needs fewer steps than Adam, and takes only matrices.
    """
    if given.checkpoint.exists():
        network.load_state_dict(torch.load(given.checkpoint, "cpu"))
    network.to(DEVICE, memory_format=torch.channels_last)
    learning = [weights for weights in network.parameters() if weights.requires_grad]
    hidden = {w: _as_matrix(w) for w in learning if w.ndim > 1 and len(w) >= 32}
    optimisers = (
        torch.optim.Muon(hidden.values(), weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([w for w in learning if w not in hidden], fused=True),
    )
    began, recent = time.monotonic(), []
    for step, batch in enumerate(_batches(draw, given) if given.minutes else (), 1):
        left = 1 - (time.monotonic() - began) / (60 * given.minutes)
        with in_16_bits():
            losses = loss_of(network, *batch)
        losses.sum().backward()
        recent.append(losses.detach())
        if step % _BATCHES_A_STEP:
            continue
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for weights, matrix in hidden.items():
            matrix.grad = _as_matrix(weights.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = given.rate * max(min(step / 100, 1.4 * left, 1), 0)
            optimiser.step()
        network.zero_grad()
        if len(recent) >= 300 or left <= 0:
            means = torch.stack(recent).mean(0).cpu().numpy().round(4)
            print(f"step {step}, {left:.0%} to go: {means}", flush=True)
            torch.save(network.state_dict(), given.checkpoint)
            recent.clear()
        if left <= 0:
            break
    network.to("cpu", memory_format=torch.contiguous_format).eval()


def recoloured(pixels: torch.Tensor, keeps_hues: torch.Tensor) -> torch.Tensor:
    """Some pictures in other colours, grey, veiled or grainy. Channels come last."""
    pixels, is_free = pixels.float(), ~keeps_hues
    swap, invert, grey, veil, grain = torch.rand(5, len(pixels), device=pixels.device)
    gain, level = torch.rand(2, len(pixels), *[1] * (pixels.ndim - 1), device=pixels.device)
    changes = (
        (is_free & (swap < 0.2), lambda at: pixels[at].roll(random.choice([1, 2]), -1)),
        (is_free & (invert < 0.08), lambda at: 255 - pixels[at]),
        (is_free & (grey < 0.03), lambda at: pixels[at].mean(-1, keepdim=True)),
        (veil < 0.2, lambda at: pixels[at].lerp(255 * level[at], 0.6 * gain[at])),
        (grain < 0.08, lambda at: pixels[at] + 4 * gain[at] * torch.randn_like(pixels[at])),
    )
    for is_chosen, changed in changes:
        at = is_chosen.nonzero()[:, 0]
        pixels[at] = changed(at)
    return pixels.clamp_(0, 255).round_()


def export(network: nn.Module, example: torch.Tensor, free_axes: list[int], file: Path) -> None:
    torch.onnx.export(
        network.eval(),
        example,
        file,
        input_names=["inputs"],
        dynamic_axes={"inputs": {axis: f"axis{axis}" for axis in free_axes}},
        opset_version=17,
        dynamo=False,
    )
