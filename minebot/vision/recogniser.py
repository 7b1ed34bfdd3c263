"""A small convolutional network that reads one line of text. `training.text` makes it."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from minebot.core.geometry import Pixels
from minebot.vision.network import Floats, Network

FLAG, MINE, CLOCK, FACE, RESTART = ICONS = tuple("⚑✹⏱☺↻")
UNKNOWN = "?"
"""Any other icon or character."""
ALPHABET = "_ 0123456789/:-.()%abcdefghijklmnopqrstuvwxyz" + "".join(ICONS) + UNKNOWN
"""The first is CTC's blank. Capitals are read as small letters, and any bracket as a round one."""

HEIGHT = 24
RECOGNISER = Network("recogniser")


class Character(NamedTuple):
    text: str
    x: float
    """Its middle, in the line's pixels."""
    confidence: float
    as_zero: float
    """The chance of "0" and of "o" together, which only the rest of a word tells apart."""


def recognise(line: Pixels) -> list[Character]:
    """By greedy CTC decoding. The text should fill half of the picture's height, or more."""
    width = 4 * max(round(line.shape[1] * HEIGHT / len(line) / 4), 2)
    chances = RECOGNISER(normalised(line, width)[None]).reshape(-1, len(ALPHABET))
    best, sureness = chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist()
    round_ones = chances[:, ALPHABET.index("0")] + chances[:, ALPHABET.index("o")]
    characters = []
    for index, run in groupby(range(len(best)), best.__getitem__):
        if index:
            step = max(run, key=sureness.__getitem__)
            x = (step + 0.5) * line.shape[1] / len(best)
            characters.append(
                Character(ALPHABET[index], x, sureness[step], float(round_ones[step]))
            )
    return characters


def normalised(line: Pixels, width: int) -> Floats:
    """Each pixel's difference from the background, in three colours and in all, at one contrast."""
    method = cv2.INTER_AREA if len(line) > HEIGHT else cv2.INTER_LINEAR
    small = cv2.resize(line, (width, HEIGHT), interpolation=method).astype(np.float32)
    sample = np.sort(small[::2, ::2].reshape(-1, 3), axis=0)
    small -= sample[len(sample) // 2]
    ink = np.sqrt(np.einsum("yxc,yxc->yx", small, small) / 3)
    return np.asarray(np.dstack([small, ink]) / (ink[4:-4].max() + 8), np.float32)
