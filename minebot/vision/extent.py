"""How far a board goes, and whether all of it is in view.

The locator gives a lattice. The board network, which is also shown the cells around it, tells which
of them are the board's, and whether what lies beyond each side is a frame or more of the board.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from minebot.board import SIDES, Board, Mask, Side, Tile, count_around
from minebot.core.geometry import Box, Frame, Grid
from minebot.rules import MAX_SIDE, SHORTEST_SIDE_SEEN, Level
from minebot.vision.cells import beside
from minebot.vision.classifier import OUTSIDE, Proposal, classify
from minebot.vision.consistency import broken_clues, propagate
from minebot.vision.network import Floats
from minebot.vision.spacing import on_its_lines, on_whole_pixels, resized

_MARGIN = 2
"""Cells that the board network is shown around what is taken for the board."""
_MOST_PASSES = 5
_MOST_UNREADABLE = 0.3

# Evidence, in log odds.
_LOCATORS_WORD, _HIDDEN_CELL, _MOST_OF_A_CELL = 1.0, -0.3, 4.0
_USUAL_SIZE, _SQUARE, _ODD_SIZE, _PERSONS_WORD = -2.0, -1.0, 1.0, -4.5
_UNMET_DIGIT, _MET_DIGIT = 3.5, -0.15
"""A digit at a side needs a mine beyond it, or is met by just the covered cells in view."""
_CUT_ACROSS, _PLAINEST_END = 4.5, -5.5
"""One straight edge is a cover or a crop. Two opposite ones are the game's own window."""
_OPEN = -2.2
"""A side is open from a chance of one in ten."""
_FAINTEST_EDGE = 4

_Ending = Literal["framed", "covered", "cropped", "split"]
"""At the last two, the picture ends: on the board's last line, or within its last cells."""


class Extent(NamedTuple):
    proposal: Proposal
    goes_on: tuple[float, ...]
    """For each of the `SIDES`, the chance that the board goes on beyond it, by its looks."""


def propose(frame: Frame, grid: Grid) -> Proposal:
    """The networks' view of a board whose place is known."""
    return extent_at(frame, grid).proposal


def extent_at(frame: Frame, grid: Grid) -> Extent:
    return _extent(classify(frame, resized(grid, *4 * [_MARGIN])), *_inner(grid))


def find_extent(frame: Frame, lattice: Grid) -> Extent:
    """Move the sides of a lattice until the network sees no more of the board around it."""
    grid = lattice = on_its_lines(frame, lattice) or on_whole_pixels(frame, lattice) or lattice
    for _ in range(_MOST_PASSES):
        window = classify(frame, resized(grid, *4 * [_MARGIN]))
        rows, columns = _best_rectangle(_belonging(window, lattice.box))
        size = rows.stop - rows.start, columns.stop - columns.start
        if (
            (rows, columns) == _inner(grid)
            or min(size) < SHORTEST_SIDE_SEEN
            or max(size) > MAX_SIDE
        ):
            return _extent(window, *_inner(grid))
        grid = window.part(rows, columns).grid
    return extent_at(frame, grid)


def open_sides(
    frame: Frame, extent: Extent, levels: Iterable[Level], is_known: bool, is_confirmed: bool
) -> tuple[Side, ...]:
    """Those not seen to be the board's own. A game that `is_known` seldom leaves its `levels`."""
    chances, grid = extent.proposal.chances, extent.proposal.grid
    names = np.where(chances.max(axis=2) > 0.9, chances.argmax(axis=2), Tile.UNREADABLE)
    clues = Board(np.where(names <= 8, names, Tile.UNREADABLE))
    unmet, just_met = broken_clues(clues), count_around(~clues.opened) == clues.tiles
    endings = {side: _ending(frame, grid, side) for side in SIDES}
    is_tight = frame.box & grid.box.grown(round(grid.cell_size / 2)) == frame.box
    is_one_crop = [*endings.values()].count("cropped") == 1 and not is_tight
    unframed = tuple(side for side in SIDES if endings[side] != "framed")
    needs_more = _has_clash(clues) and not _has_clash(replace(clues, open_sides=unframed).widened)
    size = _SQUARE if grid.rows == grid.columns else _ODD_SIZE * (is_known and not is_tight)
    sizes, (short, long) = [sorted(level[:2]) for level in levels], sorted(grid.shape)
    if [short, long] in sizes:
        is_half_of_one = any(each[0] == short and each[1] > long for each in sizes)
        size = _USUAL_SIZE * (1 if is_half_of_one else 2)

    def evidence(side: Side, chance: float, unmet: Mask, just_met: Mask) -> float:
        odds, ending = max(float(log_odds(chance)), _PLAINEST_END), endings[side]
        is_in_a_window = ending == endings[SIDES[SIDES.index(side) - 2]] == "covered"
        if ending == "framed" or (is_in_a_window and chance < 0.5):
            odds = _PLAINEST_END
        elif ending in ("covered", "split") or (ending == "cropped" and is_one_crop):
            odds += _CUT_ACROSS
        else:
            odds = max(odds + max(_MET_DIGIT * just_met.sum(), -1), _PLAINEST_END)
        digits = max(min(int(unmet[1:-1].sum()), 2), needs_more and side in unframed)
        return odds + _UNMET_DIGIT * digits + size + _PERSONS_WORD * is_confirmed

    sides = zip(SIDES, extent.goes_on, edges_of(unmet), edges_of(just_met), strict=True)
    return tuple(each[0] for each in sides if evidence(*each) > _OPEN)


def _has_clash(clues: Board) -> bool:
    return bool(propagate(clues.tiles, ~clues.opened)[2].any())


def _ending(frame: Frame, grid: Grid, side: Side) -> _Ending | None:
    """A board's own margin is plain, and turns a corner. A cover runs straight on past both.

    Where a board is cut between two cells, nothing else tells.
    """
    if not (_margin(grid, grid.box, side) & frame.box).area:
        rim = beside(grid.box, side, -max(0.1 * grid.cell_size, 2.5), 0)
        return "cropped" if (rim & frame.box).area else "split"
    unevenness, contrasts = _beyond(frame, grid, side, grid.cell_size)
    if len(contrasts) == 2 and min(contrasts) > _FAINTEST_EDGE + 8 * unevenness:
        return "covered"
    unevenness, contrasts = _beyond(frame, grid, side, 0)
    return "framed" if contrasts and max(unevenness, min(contrasts)) < _FAINTEST_EDGE else None


def _margin(grid: Grid, box: Box, side: Side, depth: float = 0) -> Box:
    pitch = grid.cell_size
    return beside(box, side, max(0.08 * pitch, 1), max(0.25 * pitch, 4, depth))


def _beyond(frame: Frame, grid: Grid, side: Side, overshoot: float) -> tuple[float, list[float]]:
    """How uneven the strip along a side is, and how it differs from the margin at each corner."""
    axis, pitch = SIDES.index(side) % 2, grid.cell_size
    ends = [_margin(grid, grid.box, end, overshoot) for end in SIDES[1 - axis :: 2]]
    span = ends[0] | ends[1] if overshoot else grid.box
    strips = _margin(grid, span, side), *(beside(end, side, -pitch, -pitch / 4) for end in ends)
    strip, *parts = (frame.crop(each).pixels for each in strips)
    if min(strip.shape[:2]) == 0 or strip.shape[axis] < 5:
        return 0, []
    along = np.median(strip, axis=1 - axis)
    colour = np.median(along, axis=0)
    others = (np.median(part, axis=(0, 1)) for part in parts if part.size)
    return np.abs(along[2:-2] - colour).max(), [np.abs(each - colour).max() for each in others]


def is_obscured(hidden: Mask) -> bool:
    """A solid block of unreadable cells is larger than a pointer, and unlike unlearnt digits."""
    unreadable = hidden.astype(np.uint8)
    blocks = (
        cv2.erode(unreadable, np.ones(shape, np.uint8), borderValue=(0,)).any()
        for shape in ((2, 4), (4, 2), (3, 3))
    )
    return bool(unreadable.mean() > _MOST_UNREADABLE) or any(blocks)


def hides_clues(lost: Mask, clues: Mask) -> bool:
    """Whether so many of them are `lost`, or so close together, that something lies over them."""
    count = np.count_nonzero(lost)
    return bool(count > 2 and (count > clues.sum() / 3 or is_obscured(lost)))


def edges_of(mask: Mask) -> tuple[Mask, ...]:
    return mask[:, 0], mask[0], mask[:, -1], mask[-1]


def log_odds(chance: ArrayLike) -> Floats:
    return np.asarray(np.log(np.add(chance, 1e-4) / np.subtract(1 + 1e-4, chance)), np.float32)


def _inner(grid: Grid) -> tuple[slice, slice]:
    return np.s_[_MARGIN : _MARGIN + grid.rows, _MARGIN : _MARGIN + grid.columns]


def _extent(window: Proposal, rows: slice, columns: slice) -> Extent:
    inside = 1 - window.chances[..., OUTSIDE]
    beyond = (
        inside[rows, columns.start - 1],
        inside[rows.start - 1, columns],
        inside[rows, columns.stop],
        inside[rows.stop, columns],
    )
    return Extent(window.part(rows, columns), tuple(float(each.mean()) for each in beyond))


def _belonging(window: Proposal, seen: Box) -> Floats:
    """Log odds that each cell is one of the board's in view. Where in doubt, the locator's hold."""
    xs, ys = (np.convolve(edges, [0.5, 0.5], "valid") for edges in window.grid.edges)
    is_seen = np.outer((ys > seen.top) & (ys < seen.bottom), (xs > seen.left) & (xs < seen.right))
    hidden, shown = window.hidden, window.chances[..., : Tile.UNREADABLE].sum(axis=2)
    evidence = log_odds(shown / (shown + window.chances[..., OUTSIDE] + 1e-9))
    evidence = evidence.clip(-_MOST_OF_A_CELL, _MOST_OF_A_CELL) + _LOCATORS_WORD * (2 * is_seen - 1)
    return np.where(hidden > 0.3, _HIDDEN_CELL, evidence).astype(np.float32)


def _best_rectangle(scores: Floats) -> tuple[slice, slice]:
    """The one with the greatest sum, by Kadane's algorithm over every band of rows."""
    table = np.pad(scores.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    bands = table[None] - table[:, None]
    sums = bands - np.minimum.accumulate(bands, axis=2)
    sums[np.tril_indices(len(table))] = 0
    top, bottom, right = map(int, np.unravel_index(sums.argmax(), sums.shape))
    return np.s_[top:bottom, int(bands[top, bottom, : right + 1].argmin()) : right]
