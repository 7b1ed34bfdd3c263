"""Positions as people leave them: fresh, in progress, ended, or from a match of Flags."""

from __future__ import annotations

import random

import cv2
import numpy as np

from minebot.board import Tile, count_around

_STAGES = {"fresh": 15, "playing": 57, "lost": 12, "won": 4, "bared": 5, "flags": 7}


def random_position(
    lot: random.Random, rows: int, columns: int, may_be_fresh: bool = True
) -> np.ndarray:
    draw = np.random.default_rng(lot.getrandbits(32))
    stages = list(_STAGES)[not may_be_fresh :]
    stage = lot.choices(stages, [_STAGES[each] for each in stages])[0]
    density = lot.uniform(0.25, 0.7) if lot.random() < 0.16 else lot.uniform(0.06, 0.24)
    mines = draw.random((rows, columns)) < density
    digits = count_around(mines)
    opened = ~mines
    if stage not in ("won", "bared"):
        opened = _opened(lot, mines, digits) & (stage != "fresh")
    if lot.random() < 0.08:  # the shapes must count, and not only the rules
        wrong = (digits > 0) & (draw.random(mines.shape) < lot.choice([0.03, 0.1, 1]))
        digits[wrong] = draw.integers(1, 9, wrong.sum())
    tiles = np.where(opened, digits, Tile.COVERED)
    shore, whim = ~opened & (count_around(opened) > 1), draw.random(mines.shape)
    if stage == "flags":
        found = mines & (whim < np.where(shore, 0.8, 0.1))
        tiles[found] = draw.choice([Tile.RED, Tile.BLUE], found.sum())
        return tiles
    keenness = lot.choice([0, 0.1, 0.4, 0.9, 1])
    slips = lot.choice([0, 0.15 if stage == "lost" else 0.03])
    tiles[shore & (whim < keenness * np.where(mines, 1, slips))] = Tile.FLAG
    if lot.random() < 0.08:
        tiles[~opened & (whim < 2 / whim.size)] = Tile.FLAG
    if lot.random() < 0.18:
        tiles[shore & (whim > 0.9)] = Tile.QUESTION
    if stage in ("lost", "bared"):
        shown = mines & ((tiles != Tile.FLAG) | (lot.random() < 0.4))
        if stage == "lost" and lot.random() < 0.15:  # only the mine that went off
            shown &= whim == np.where(shown, whim, 0).max()
        elif lot.random() < 0.8:
            tiles[~mines & (tiles == Tile.FLAG)] = Tile.WRONG_FLAG
        tiles[shown] = Tile.MINE
    return tiles


def _opened(lot: random.Random, mines: np.ndarray, digits: np.ndarray) -> np.ndarray:
    zeros = ~mines & (digits == 0)
    floods = cv2.connectedComponents(zeros.view(np.uint8))[1]
    has_floods, is_scattered = lot.random() < 0.95, lot.random() < 0.12
    opened = np.zeros_like(mines)
    goal = lot.choice([0.01, lot.random() ** 2, lot.random(), lot.random()]) * (~mines).sum()
    choices = zeros if lot.random() < 0.8 and not is_scattered else ~mines
    goal *= 0.3 if is_scattered else 1
    while opened.sum() < goal:
        left = choices & ~opened
        cells = np.flatnonzero(left if left.any() else ~mines & ~opened).tolist()
        opened.flat[lot.sample(cells, min(len(cells), 1 + int(opened.sum()) // 8))] = True
        if has_floods:
            opened |= count_around(np.isin(floods, floods[opened & zeros])) > 0
        is_near = not is_scattered and lot.random() < 0.85
        choices = ~mines & (count_around(opened) > (has_floods if is_near else -1))
    return opened
