"""Which game a board belongs to, when no skin's templates read all of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from minebot.board import Board, Tile
from minebot.core.geometry import Frame, Grid, Pixels
from minebot.rules import Level
from minebot.skins.model import Skin, Template
from minebot.skins.store import is_shipped
from minebot.skins.well_known import well_known_skins
from minebot.vision.cells import cut_cells
from minebot.vision.classifier import SIDE, Proposal, thumbnails
from minebot.vision.counter import find_total
from minebot.vision.labelling import Labels
from minebot.vision.matching import matcher_for
from minebot.vision.network import Floats
from minebot.vision.panel import read_panel

_LEAST_READ = 0.3
_THUMBNAIL = 8
_SAME_ARTWORK = 0.1
"""The share of the tiles' variance that a change of colours may leave unexplained."""
_REDRAWN_ARTWORK = 0.16
"""The same where the glyphs are drawn anew for this size."""


def identify(
    frame: Frame, proposal: Proposal, labels: Labels, skins: Sequence[Skin], may_recolour: bool
) -> Skin | None:
    """A learnt skin that reads part of it, a game known by name, or any skin in other colours."""
    tiles, grid = labels.board.tiles, proposal.grid
    learnt = [skin for skin in skins if skin.templates and not is_shipped(skin)]
    shares = [_share_read(skin, frame, grid, labels.board) for skin in learnt]
    if max(shares, default=0) >= _LEAST_READ:
        return learnt[int(np.argmax(shares))]
    if not may_recolour:
        return None
    pictures = thumbnails(proposal.pixels, _THUMBNAIL)
    common = [tile for tile in range(Tile.FLAG + 1) if np.count_nonzero(tiles == tile) > 1]
    typical = {tile: np.median(pictures[tiles == tile], axis=0) for tile in common}
    middles = {tile: picture[2:-2, 2:-2].mean(axis=(0, 1)) for tile, picture in typical.items()}
    for known in well_known_skins(middles, grid):
        if known.counters and list(typical) == [Tile.COVERED] and _is_flat(typical[Tile.COVERED]):
            continue  # many a fresh board is plain grey, but the classic games have bevels
        # Until a mine is found, only its panel tells a match of Flags.
        if known.rules == labels.rules or read_panel(frame, grid, known.indicators).turn:
            return known
    fits = [(*_colour_fit(skin, typical), skin) for skin in skins if skin.rules == labels.rules]
    fits.sort(key=lambda fit: fit[0])
    for misfit, matrix, skin in fits[:1]:
        # One blank tile is much like another, so without digits only a close copy will do.
        is_copy = misfit < _SAME_ARTWORK * min(len(typical) / 4, 1)
        stands_out = len(typical) > 4 and all(misfit < 0.7 * other[0] for other in fits[1:])
        if matrix is not None and (is_copy or (stands_out and misfit < _REDRAWN_ARTWORK)):
            return _recoloured(skin, matrix)
    return None


def with_found_counter(skin: Skin, frame: Frame, grid: Grid, board: Board) -> Skin:
    """`skin`, with the counter beside this board, or else the total that it hints at."""
    total = find_total(frame, grid, board, skin.levels)
    if total is None:
        return skin
    # Play has yet to prove that it is the counter, so it reads only the total at a game's start.
    counter = total.counter
    if not total.is_certain and counter.shows != "total-at-start":
        others = (level for level in skin.levels if level[1::-1] != grid.shape)
        return replace(skin, levels=(Level(grid.columns, grid.rows, total.mines), *others))
    return replace(skin, counters=(counter, *skin.counters))


def _is_flat(tile: Floats) -> bool:
    return bool(abs(tile[:2].mean() - tile[-2:].mean()) < 2)


def _share_read(skin: Skin, frame: Frame, grid: Grid, board: Board) -> float:
    read = matcher_for(skin.templates, grid.cell_size).match(cut_cells(frame, grid)).tiles
    return float(np.mean((read == board.tiles.ravel()) & (read != Tile.UNREADABLE)))


def _colour_fit(skin: Skin, typical: dict[int, Floats]) -> tuple[float, Floats | None]:
    """The affine map of colours that best turns the templates into these tiles, and its misfit.

    That is what a wide gamut, a night light or a grey capture does to a game.
    """
    if not typical or not typical.keys() <= skin.tiles:
        return 1, None
    goals = np.array(list(typical.values())).reshape(len(typical), -1, 3)
    choices = [
        np.array(
            [_shifted(template.pixels) for template in skin.templates if template.tile == tile]
        ).reshape(-1, _THUMBNAIL**2, 3)
        for tile in typical
    ]
    matrix = np.eye(4, 3, dtype=np.float32)
    for _ in range(3):
        nearest = [
            each[(_centred(each @ matrix[:3]) - _centred(goal[None])).var(axis=(1, 2)).argmin()]
            for each, goal in zip(choices, goals, strict=True)
        ]
        sources = np.concatenate(nearest)
        terms = np.column_stack([sources, np.full(len(sources), 128, np.float32)])
        # Colours that these tiles do not show are left as they are.
        ridge = 4 * len(terms) * np.eye(4)
        matrix = np.linalg.solve(
            terms.T @ terms + ridge, terms.T @ goals.reshape(-1, 3) + ridge[:, :3]
        )
    gain = matrix[:3].sum() / 3
    if not 0.6 < gain < 1.4:
        return 1, None
    left = ((terms @ matrix).reshape(goals.shape) - goals).var(axis=(0, 1)).sum()
    return float(left / (_centred(goals).var(axis=(0, 1)).sum() + 10)), matrix.astype(np.float32)


def _shifted(pixels: Pixels) -> Floats:
    """Thumbnails of a template, cut a little off in each direction as a cell may be."""
    even = cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    rolled = [np.roll(even, (dy, dx), (0, 1)) for dy, dx in product(range(-2, 3), repeat=2)]
    return thumbnails(np.array(rolled, np.uint8), _THUMBNAIL)


def _centred(pictures: Floats) -> Floats:
    return np.asarray(pictures - pictures.mean(axis=1, keepdims=True))


def _recoloured(skin: Skin, matrix: Floats) -> Skin:
    """It has no origin, so that it is never saved over the skin that it came from."""

    def mapped(pixels: Pixels) -> Pixels:
        return np.asarray((pixels @ matrix[:3] + 128 * matrix[3]).round().clip(0, 255), np.uint8)

    templates = tuple(
        Template(template.tile, mapped(template.pixels), template.hovered)
        for template in skin.templates
    )
    return replace(skin, templates=templates, origin=None)
