"""Setting each cell beside the board's others. A game draws a tile in the same way everywhere.

The networks judge by what games are like, and so hedge over rare digits and overlook small
differences. The pixels of the cells that they are sure of settle much of that.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from minebot.board import Mask, Tile
from minebot.vision.classifier import Glyph, Proposal, thumbnails
from minebot.vision.network import Floats

_SURE, _PLAIN = 0.97, 0.985
_SAME, _NOISE = 8.0, 3.0
"""Differences between thumbnails, in grey levels."""
_MOST_EXAMPLES, _MANY_COVERS = 48, 12
_RIM = np.pad(np.zeros((4, 4), np.bool_), 2, constant_values=True)


def compared(proposal: Proposal) -> Floats:
    """The proposal's chances, weighed by how each cell compares with the others."""
    chances = proposal.chances.reshape(-1, proposal.chances.shape[2]).copy()
    glyphs = proposal.glyphs.reshape(len(chances), -1)
    pictures = thumbnails(proposal.pixels, 16).reshape(len(chances), 16, 16, 3)
    rims = thumbnails(proposal.pixels, 8).reshape(len(chances), 8, 8, 3)[:, _RIM]
    middles = pictures[:, 2:-2, 2:-2].reshape(len(chances), -1)
    _trust_plain_glyphs(chances, glyphs)
    _weigh_grounds(chances, glyphs, rims)
    _follow_copies(chances, middles)
    _doubt_odd_marks(chances, middles, rims)
    _doubt_odd_covers(chances, rims, proposal.grid.columns)
    return chances.reshape(proposal.chances.shape)


def _trust_plain_glyphs(chances: Floats, glyphs: Floats) -> None:
    """A clue is the digit that is plainly written. A question mark that others lack is a mark."""
    is_plain = glyphs[:, 1:9].max(axis=1) > _PLAIN
    chances[is_plain, 1:9] = chances[is_plain, 1:9].sum(axis=1)[:, None] * glyphs[is_plain, 1:9]
    is_covered, asks = chances[:, Tile.COVERED] > 0.5, glyphs[:, Glyph.QUESTION]
    if np.count_nonzero(is_covered & (asks < 0.02)) > 3:
        chances[asks > 0.3, Tile.QUESTION] += chances[asks > 0.3, Tile.COVERED]
        chances[asks > 0.3, Tile.COVERED] = 0
    if not (chances[:, Tile.COVERED] > 0.8).any():  # a mere colour is a mark only beside covers
        is_blank = glyphs[:, Glyph.BLANK] > _PLAIN
        for mark in Tile.FLAG, Tile.QUESTION:
            chances[is_blank, Tile.COVERED] += chances[is_blank, mark]
            chances[is_blank, mark] = 0


def _weigh_grounds(chances: Floats, glyphs: Floats, rims: Floats) -> None:
    """A clue stands on the ground of the other clues. A digit that somebody drew does not."""
    written = glyphs[:, 1:9].sum(axis=1) > 0.9
    clues, covered = chances[:, 1:9].sum(axis=1) > _SURE, chances[:, Tile.COVERED] > _SURE
    if clues.sum() < 6 or not (covered.any() and written.any()):
        return
    to_clues, to_covered = (
        np.quantile(_ground_gaps(rims[written], rims[_some(like)]), share, axis=1)
        for like, share in ((clues, 0.3), (covered, 0.1))
    )
    odds = (((to_covered + _NOISE) / (to_clues + _NOISE)) ** 3).clip(0.002, 30)
    weighed = chances[written]
    weighed[:, Tile.UNREADABLE] += 0.002
    weighed[:, 1:9] *= odds[:, None]
    chances[written] = weighed / weighed.sum(axis=1, keepdims=True)


def _follow_copies(chances: Floats, pictures: Floats) -> None:
    """A cell's likeliest name is sure if it copies a sure cell of that name, and of no other."""
    names, best = chances.argmax(axis=1), chances.max(axis=1)
    is_sure = (best > _SURE) & (names < Tile.UNREADABLE)
    cells = np.flatnonzero((best > 0.6) & ~is_sure & (names < Tile.UNREADABLE))
    kinds = np.unique(names[is_sure])
    examples = [pictures[_some(is_sure & (names == kind))] for kind in kinds]
    for cell in cells[: 300 * bool(examples)]:
        nearest = np.array(
            [np.sqrt(((each - pictures[cell]) ** 2).mean(1).min()) for each in examples]
        )
        is_own = kinds == names[cell]
        own, other = nearest[is_own].min(initial=255), nearest[~is_own].min(initial=255)
        if own < min(_SAME, other / 3):
            chances[cell] *= 0.02
            chances[cell, names[cell]] += 0.98


def _doubt_odd_marks(chances: Floats, pictures: Floats, rims: Floats) -> None:
    """Where most flags or mines are copies, another shape on the same ground is something else."""
    names = chances.argmax(axis=1)
    for mark in Tile.FLAG, Tile.MINE:
        cells = np.flatnonzero(names == mark)
        if len(cells) < 4:
            continue
        apart = (pictures[cells] - np.median(pictures[cells], axis=0)).reshape(
            len(cells), 3, 4, 3, 4, 3
        )
        patches = apart.mean(axis=(2, 4))  # which a shift by a pixel hardly changes
        hues = patches - patches.mean(axis=3, keepdims=True)
        gaps = np.abs([patches, 2 * hues]).max(axis=(2, 3, 4))
        grounds = _ground_gaps(rims[cells], np.median(rims[cells], axis=0)[None])[:, 0]
        usual = 2.5 * np.quantile(gaps, 0.6, axis=1)[:, None] + 2 * grounds
        odd = cells[(gaps > usual + 2 * _NOISE).any(axis=0)]
        chances[odd] = (chances[odd] + np.eye(chances.shape[1])[Tile.UNREADABLE]) / 2


def _doubt_odd_covers(chances: Floats, rims: Floats, columns: int) -> None:
    """Where most covered cells are copies, one on a wholly other ground may be anything."""
    is_covered = chances[:, Tile.COVERED] > 0.5
    is_dark_square = np.add(*np.divmod(np.arange(len(chances)), columns)) % 2 == 1
    for cells in map(np.flatnonzero, (is_covered & is_dark_square, is_covered & ~is_dark_square)):
        if len(cells) >= _MANY_COVERS:
            gaps = _ground_gaps(rims[cells], np.median(rims[cells], axis=0)[None])[:, 0]
            odd = cells[(gaps > 3 * _SAME) & (np.quantile(gaps, 0.6) < _NOISE)]
            if len(odd) > 2:  # the pointer lights up fewer
                chances[odd] = (chances[odd] + np.eye(chances.shape[1])[Tile.UNREADABLE]) / 2


def _some(cells: Mask) -> NDArray[np.intp]:
    """Indices spread over these cells. A large board has more than are worth comparing."""
    places = np.flatnonzero(cells)
    return places[:: len(places) // _MOST_EXAMPLES + 1]


def _ground_gaps(rims: Floats, examples: Floats) -> Floats:
    """For each pair, by the median, since a glyph may reach into the rim."""
    return np.array([np.median(np.abs(rims - each).max(axis=2), axis=1) for each in examples]).T
