"""Running the shipped neural networks, which are ONNX files, with OpenCV."""

from __future__ import annotations

import threading
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
_LARGE_INPUT = 3_000_000
"""OpenCV keeps its buffers, 130 MB for a whole screen, so after that the network is loaded anew."""


class Network:
    """It is loaded when first called, and takes one caller at a time."""

    def __init__(self, name: str) -> None:
        self.file = Path(__file__).with_name(f"{name}.onnx")
        self._lock = threading.Lock()

    @cached_property
    def _net(self) -> cv2.dnn.Net:
        # OpenCV cannot open every path on Windows, so it is given the bytes.
        return cv2.dnn.readNetFromONNX(np.fromfile(self.file, np.uint8))

    def __call__(self, inputs: NDArray[np.generic]) -> Floats:
        with self._lock:
            self._net.setInput(np.ascontiguousarray(inputs, np.float32))
            outputs = np.array(self._net.forward(), np.float32)
            if inputs.size > _LARGE_INPUT:
                del self._net
            return outputs
