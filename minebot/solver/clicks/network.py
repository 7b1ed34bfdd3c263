"""A message-passing network that corrects the cover's opinion of each move.

The cover knows nothing of what a move may reveal. The network learnt that by playing:
`python -m training.clicks`.
"""

import math
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minebot.solver import Floats, Tiles
from minebot.solver.clicks.cover import FEATURES, Cells, Cover, describe
from minebot.solver.guessing.network import affine
from minebot.solver.guessing.simd import add, broadcast, mul, read, relu, write
from minebot.solver.jit import inner

Weights = NDArray[np.float32]
"""By round, input (the bias is last) and output. The heads for clicks and chords follow."""

WEIGHTS_FILE = Path(__file__).with_name("network.npy")
ROUNDS = 3
DEEPEST = 2
"""Cells farther than this from the safe ones keep their features."""
MESSAGE_SCALE, REGRET_SCALE = 0.35, 8.0
_TIE = 1e-6


@cache
def trained_weights() -> Weights:
    return np.asarray(np.load(WEIGHTS_FILE), np.float32)


@inner
def best_click(
    tiles: Tiles, chances: Floats, around: Cells, cells: Cells, cover: Cover, weights: Weights
) -> int:
    """A safe cell to open or a digit to chord on, or 0. `cover` comes and goes with no depths."""
    count = describe(tiles, chances, around, cells, cover)
    pass_messages(cells, count, cover, weights)
    best, best_score = 0, -math.inf
    for place in range(count):
        cell = cells[place]
        if cover[cell]["depth"] <= DEEPEST and cover[cell]["is_move"]:
            value = score(tiles, cover, cell, weights)
            if value > best_score + _TIE:
                best, best_score = cell, value
        cover[cell]["depth"] = 0
    return best


@inner
def pass_messages(cells: Cells, count: int, cover: Cover, weights: Weights) -> None:
    """Each round adds to a cell's features, from themselves and the sum of its neighbours'."""
    while count and cover[cells[count - 1]]["depth"] > DEEPEST:
        count -= 1
    for done in range(ROUNDS):
        for place in range(count):
            own, total = cover[cells[place]], broadcast(0)
            for index in range(8):
                total = add(total, read(cover[own["links"][index]]["features"], 0))
            write(own["inputs"], 0, read(own["features"], 0))
            write(own["inputs"], 1, mul(total, broadcast(MESSAGE_SCALE)))
        for place in range(count):
            own, layer = cover[cells[place]], weights[done]
            if own["is_move"] or done + 1 < ROUNDS:
                signal = relu(affine(layer[2 * FEATURES], layer, own["inputs"], 2))
                write(own["features"], 0, add(read(own["features"], 0), signal))


@inner
def score(tiles: Tiles, cover: Cover, cell: int, weights: Weights) -> float:
    own, is_chord = cover[cell], 1 if tiles[cell] <= 8 else 0
    total = -REGRET_SCALE * own["regret"]
    for index in range(FEATURES):
        total += own["features"][index] * weights[ROUNDS, is_chord, index]
    return float(total)
