"""Remake minebot/vision/recogniser.onnx: `python -m training.text`. It needs PyTorch and onnx."""

from __future__ import annotations

import argparse
import random
from collections import defaultdict

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from minebot.vision.recogniser import ALPHABET, HEIGHT, RECOGNISER, normalised
from training.fitting import export
from training.text.lines import random_line

CHANNELS = (4, 24, 32, 56, 64)
STRIDES = ((2, 2), (1, 1), (2, 2), (2, 1))
FEATURES, CONTEXT_LAYERS = 112, 2
BATCH_PIXELS = 1800
"""The lines of a batch are this wide together."""
_LEVELS = 60
"""Inputs are kept as bytes, with this many steps to 1."""

Sample = tuple[np.ndarray, list[int], list[int]]
"""A line's input, its characters, and the output step at the middle of each."""


class Recogniser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        shapes = zip(CHANNELS, CHANNELS[1:], (4, 3, 3, 3), STRIDES, strict=False)
        self.layers = nn.ModuleList(nn.Conv2d(*shape, padding=1) for shape in shapes)
        self.columns = nn.Conv2d(CHANNELS[-1], FEATURES, (HEIGHT // 8, 1))
        self.context = nn.ModuleList(
            nn.Conv2d(FEATURES, FEATURES, (1, 5), padding=(0, 2)) for _ in range(CONTEXT_LAYERS)
        )
        self.norms = nn.ModuleList(
            nn.BatchNorm2d(layer.out_channels) for layer in (*self.layers, *self.context)
        )
        # Two steps for each column, so that narrow letters have room for a blank between them.
        self.characters = nn.Linear(FEATURES, 2 * len(ALPHABET))

    def forward(self, lines: torch.Tensor) -> torch.Tensor:
        state, norms = lines.permute(0, 3, 1, 2), iter(self.norms)
        for layer in self.layers:
            state = next(norms)(layer(state)).relu_()
        state = self.columns(state).relu()
        for layer in self.context:
            state = state + next(norms)(layer(state)).relu_()
        scores = self.characters(state.permute(0, 2, 3, 1))
        if torch.onnx.is_in_onnx_export():
            return scores.reshape(-1, len(ALPHABET)).softmax(1)
        return scores.reshape(len(lines), -1, len(ALPHABET)).log_softmax(2)


def draw_samples(lot: random.Random, count: int) -> dict[int, list[Sample]]:
    """By width."""
    samples = defaultdict(list)
    for _ in range(count):
        pixels, text, places = random_line(lot)
        stretch = lot.choice([1, lot.uniform(0.85, 1.15), lot.uniform(0.7, 1.4)])
        width = pixels.shape[1] * HEIGHT / len(pixels) * stretch
        step = 8 if width < 100 else 16
        width = step * max(round(width / step), 2)
        if width <= 208:
            seen = np.clip(normalised(pixels, width) * _LEVELS, -127, 127).round().astype(np.int8)
            middles = [min(int(place * width / 2), width // 2 - 1) for place in places]
            samples[width].append((seen, [ALPHABET.index(each) for each in text], middles))
    return samples


def batches(lot: random.Random, samples: dict[int, list[Sample]]) -> list[list[Sample]]:
    """One pass. The lines of a batch have one width, and so need no padding."""
    made = []
    for width, alike in samples.items():
        lot.shuffle(alike)
        size = BATCH_PIXELS // width
        made += [alike[start : start + size] for start in range(0, len(alike) - size + 1, size)]
    lot.shuffle(made)
    return made


def loss_of(network: Recogniser, batch: list[Sample], lot: random.Random) -> torch.Tensor:
    """CTC, and a pull of each character towards its middle, which gives words their boxes."""
    inputs, texts, middles = zip(*batch, strict=True)
    lines = np.array(inputs, np.float32) / _LEVELS
    recoloured = np.array([lot.random() < 0.3 for _ in batch])
    lines[recoloured] = lines[recoloured][..., [*lot.sample(range(3), 3), 3]]
    scores = network(torch.from_numpy(lines))
    wanted = torch.tensor([index for text in texts for index in text], dtype=torch.long)
    lengths, steps = [len(text) for text in texts], [scores.shape[1]] * len(batch)
    ctc = functional.ctc_loss(
        scores.transpose(0, 1), wanted, steps, lengths, reduction="sum", zero_infinity=True
    )
    rows = np.repeat(np.arange(len(batch)), lengths)
    pull = -scores[rows, [step for each in middles for step in each], wanted].sum()
    return (ctc + 0.3 * pull) / 100


def train(seed: int, count: int, passes: int) -> Recogniser:
    torch.manual_seed(seed)
    lot = random.Random(seed)
    samples = draw_samples(lot, count)
    plan = [batch for _ in range(passes) for batch in batches(lot, samples)]
    network = Recogniser().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, len(plan), pct_start=0.1)
    losses = []
    for step, batch in enumerate(plan, 1):
        if step == round(0.85 * len(plan)):
            network.eval()  # a batch's one width skews its statistics, so finish on the averages
        loss = loss_of(network, batch, lot)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"step {step} of {len(plan)}: loss {np.mean(losses[-250:]):.3f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--lines", type=int, default=60_000)
    parser.add_argument("--passes", type=int, default=4)
    given = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    network = train(given.seed, given.lines, given.passes)
    export(network, torch.zeros(1, HEIGHT, 64, CHANNELS[0]), [2], RECOGNISER.file)


if __name__ == "__main__":
    main()
