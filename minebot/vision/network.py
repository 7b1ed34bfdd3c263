"""The layers of the shipped neural networks, in numpy. Channels come last."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Network:
    """Layers by name, from an .npz file of NAME.weight, with outputs last, and NAME.bias."""

    def __init__(self, file: Path) -> None:
        self.file = file

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        with np.load(self.file) as stored:
            return {name: stored[name].astype(np.float32) for name in stored.files}

    def dense(self, name: str, state: Floats) -> Floats:
        weight = self._weights[f"{name}.weight"]
        flat = state.reshape(-1, state.shape[-1]) @ weight.reshape(state.shape[-1], -1)
        flat += self._weights[f"{name}.bias"]
        return flat.reshape(*state.shape[:-1], -1)

    def convolve(self, name: str, state: Floats, stride: int | tuple[int, int] = 1) -> Floats:
        """As one matrix product (im2col), with a border of zeros: 1 for a kernel of 3 or 4."""
        kernel = self._weights[f"{name}.weight"].shape[:2]
        down, across = (stride, stride) if isinstance(stride, int) else stride
        count, height, width, channels = state.shape
        y, x = ((size - 1) // 2 for size in kernel)
        padded = np.zeros((count, height + 2 * y, width + 2 * x, channels), np.float32)
        padded[:, y : y + height, x : x + width] = state
        windows = sliding_window_view(padded, kernel, (1, 2))[:, ::down, ::across]
        return self.dense(name, windows.transpose(0, 1, 2, 4, 5, 3).reshape(*windows.shape[:3], -1))


def relu(state: Floats) -> Floats:
    """In place."""
    return np.maximum(state, 0, out=state)


def softmax(scores: Floats) -> Floats:
    # The floor keeps out denormal numbers, which are slow.
    powers = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -40))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True), np.float32)
