"""The mathematics: counting, guessing, endgames, Flags and explanations."""

import numpy as np
from numpy.typing import NDArray

from minebot.board import SYMBOLS
from minebot.solver import jit  # noqa: F401 (first, as it says why numba cannot be imported)

Floats = NDArray[np.float64]
Tiles = NDArray[np.int8]
"""A board's tiles, among which the solver may put KNOWN_SAFE."""

KNOWN_SAFE = len(SYMBOLS)
"""A cell with no mine, whose digit is not given."""
