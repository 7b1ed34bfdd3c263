"""Finding the board of a game that no skin knows.

The locator gives a rough lattice. The tile network tells how far off its cells are cut, and the
board network which of them belong to a board.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.core.geometry import Box, Frame, Grid
from minebot.vision.classifier import (
    SIDE,
    Kind,
    Tiles,
    classify_kinds,
    classify_tiles,
    sample_cells,
    thumbnails,
    with_small_digits_magnified,
)
from minebot.vision.lattice import find_grids
from minebot.vision.locator import find_lattices
from minebot.vision.network import Floats
from minebot.vision.spacing import on_whole_pixels, resized
from minebot.vision.text import read_text

MOST_CELLS = 5000
_LEAST_SIDE = 5
_MARGIN = 2
"""Cells that the board network is shown around what is taken for the board."""
_ZOOMS, _CLOSE_ZOOM, _SMALL_PICTURE = (1, 0.5, 0.25), 1.6, 600_000
_MOST_SIGHTINGS, _MOST_PASSES = 10, 9
_SURE = 0.9
_WITH_DIGITS, _WITHOUT_DIGITS = 0.7, 0.65
"""How likely a board must be: to the board network if it has digits, else to the locator."""
_WAVERING = 0.3
_CAPTION, _CAPTION_CELLS = re.compile(r"sweeper|\b(mines|bombs|flags)\b"), 6
_LOCATORS_EVIDENCE = 1.3
_MOST_CHEQUER, _MOST_UNLIKE, _LEAST_CHANGE, _MANY_DIGITS = 32, 18, 10, 8
_OFF_CENTRE = 0.11
"""How far off, in cells, the networks have learnt to read a cell."""


class Proposal(NamedTuple):
    """What the networks make of the cells of `grid`."""

    grid: Grid
    tiles: Tiles
    kinds: Floats

    @property
    def likelihood(self) -> float:
        """That these cells are a board's."""
        return 1 - float(self.kinds[..., Kind.OUTSIDE].mean())

    @property
    def has_digits(self) -> bool:
        return bool(self.kinds[..., Kind.DIGIT].sum() >= 1)

    @property
    def merit(self) -> float:
        """Digits vouch for a lattice. Without them its multiples look as good: the finer wins."""
        digits = self.kinds[..., Kind.DIGIT] * self.tiles.glyphs[..., 1:9].max(axis=2)
        fineness = digits.size**0.5 / self.grid.box.area**0.5
        vouched = 1 + min(digits.sum() / 4, 2)
        return float(self.grid.box.area * fineness * self.likelihood**6 * vouched)


def locate_boards(frame: Frame, grids: list[Grid], is_lenient: bool = False) -> list[Proposal]:
    """The boards in a picture, best first. `grids` are those that its lines trace exactly."""
    sightings = [each for zoom in _ZOOMS for each in find_lattices(frame, zoom)]
    if not any(each.likelihood > _SURE for each in sightings):
        # Cells may be tiny, or far from square. Lines tell how to scale them for the locator.
        if frame.box.area < _SMALL_PICTURE:
            sightings += find_lattices(frame, _CLOSE_ZOOM)
        grids = grids + (oblong := find_grids(frame, square=False)[:2])
        for grid in oblong:
            part = frame.crop(grid.box.grown(round(4 * grid.cell_size)))
            sightings += find_lattices(part, (SIDE / grid.cell_width, SIDE / grid.cell_height))
    found: list[Proposal] = []
    for grid, likelihood in sorted(sightings, key=lambda each: -each.likelihood)[:_MOST_SIGHTINGS]:
        is_new = all(share_in(grid.box, each.grid.box) < 0.5 for each in found)
        if is_new and likelihood > _WAVERING and np.prod(grid.shape) <= MOST_CELLS:
            traced = (
                each for each in grids if each.shape == grid.shape and _same_place(each, grid)
            )
            found += _as_seen(frame, next(traced, grid), likelihood)
    if is_lenient and not found:
        lattices = [
            each.grid for each in sorted(sightings, key=lambda each: -each.likelihood)
        ] or grids
        return [_as_a_board(frame, grid) for grid in lattices[:1]]
    best: list[Proposal] = []
    for proposal in sorted(found, key=lambda each: -each.merit):
        if all(share_in(proposal.grid.box, other.grid.box) < 0.2 for other in best):
            best.append(proposal)
    return best


def _as_seen(frame: Frame, grid: Grid, likelihood: float) -> list[Proposal]:
    """The board that the locator saw there, if its cells bear that out.

    With no digit to go by, the locator knows best where a board ends: it sees the whole window.
    """
    proposal = _grow(frame, grid)
    if proposal and (coarser := _without_spacers(proposal)):
        proposal = _grow(frame, coarser)
    if proposal and proposal.has_digits:
        return [proposal] * (proposal.likelihood > _WITH_DIGITS and _is_like_a_game(proposal))
    is_borne_out = proposal and proposal.likelihood > _SURE
    if proposal is None or not (is_borne_out and proposal.grid.shape == grid.shape):
        proposal = _as_a_board(frame, on_whole_pixels(frame, grid) or grid)
    is_likely = is_borne_out or likelihood > _WITHOUT_DIGITS or _is_captioned(frame, grid)
    is_whole = min(proposal.grid.shape) >= _LEAST_SIDE and not proposal.has_digits
    return [proposal] * bool(is_likely and is_whole and _is_like_a_game(proposal))


def _without_spacers(proposal: Proposal) -> Grid | None:
    """The grid of twice the pitch, if digits stand only in every other column or row."""
    digits = proposal.kinds[..., Kind.DIGIT] * proposal.tiles.glyphs[..., 1:9].max(axis=2) > 0.5
    edges = [np.array(each) for each in proposal.grid.edges]
    for axis, lines in enumerate(edges):
        used = np.flatnonzero(digits.sum(axis) > 1)
        if len(used) >= _LEAST_SIDE and not (np.diff(used) % 2).any():
            centres = np.convolve(lines, [0.5, 0.5], "valid")[used[0] % 2 :: 2]
            step = np.diff(lines).mean()
            edges[axis] = np.append(centres - step, centres[-1] + step)
            return Grid(*(tuple(each.tolist()) for each in edges))
    return None


def _is_like_a_game(proposal: Proposal) -> bool:
    """No game has a chessboard's contrast, unlike covers, or figures on a sheet of paper."""
    kinds = proposal.kinds.argmax(axis=2)
    covered, digits = kinds == Kind.COVERED, kinds == Kind.DIGIT
    small = thumbnails(proposal.tiles.pixels, 8)
    if not proposal.has_digits:
        steps = np.abs(np.diff(small.mean(axis=(2, 3)), axis=1)).max(axis=2)
        middles = small[:, :, 1:-1, 2:-2]  # lines fall unevenly on pixels
        patterns = middles - middles.mean(axis=(2, 3), keepdims=True)
        unlikeness = 0.0
        for lines in patterns, patterns.swapaxes(0, 1):
            gaps = np.abs(lines[2:] - lines[:-2]).mean(axis=4).max(axis=(2, 3))
            unlikeness = max(unlikeness, float(np.median(gaps)))
        return bool(np.median(steps) < _MOST_CHEQUER and unlikeness < _MOST_UNLIKE)
    if digits.sum() < _MANY_DIGITS or not covered.any() or (kinds == Kind.ZERO).any():
        return True
    # Opening a cell changes more than its middle, unless there was a sign on it.
    cover, opened = (np.median(small[each], axis=0) for each in (covered, digits))
    change = np.abs(cover - opened)
    change[1:-1, 2:-2] = 0
    return bool(
        change.max() > _LEAST_CHANGE or np.ptp(cover[2:-2, 2:-2], axis=(0, 1)).max() > _LEAST_CHANGE
    )


def _is_captioned(frame: Frame, grid: Grid) -> bool:
    near = frame.crop(grid.box.grown(round(_CAPTION_CELLS * grid.cell_size)))
    return any(_CAPTION.search(word.text) for word in read_text(near, near.box))


def propose(frame: Frame, grid: Grid) -> Proposal:
    """The networks' view of a board whose place is known."""
    window, inner = _window(frame, grid, _MARGIN)
    tiles = with_small_digits_magnified(frame, window, classify_tiles(*sample_cells(frame, window)))
    return _part(window, tiles, classify_kinds(tiles), inner)


def _as_a_board(frame: Frame, grid: Grid) -> Proposal:
    """On the person's word that it is one. What the networks took for no cell is then covered."""
    proposal = propose(frame, grid)
    proposal.kinds[..., Kind.COVERED] += proposal.kinds[..., Kind.OUTSIDE]
    proposal.kinds[..., Kind.OUTSIDE] = 0
    return proposal


def share_in(box: Box, other: Box) -> float:
    return (box & other).area / max(box.area, 1)


def _same_place(grid: Grid, other: Grid) -> bool:
    return min(share_in(grid.box, other.box), share_in(other.box, grid.box)) > 0.85


def _grow(frame: Frame, grid: Grid) -> Proposal | None:
    """Centre the cells and move the edges of `grid`, until the networks see a whole board in it."""
    skew, margin, corrections = np.zeros((3, 2)), _MARGIN, 0
    proposal, seen = None, grid.box
    for _ in range(_MOST_PASSES):
        window, inner = _window(frame, grid, margin)
        if np.prod(window.shape) > 1.3 * MOST_CELLS or min(grid.shape) < 3:
            return None
        terms = _skew_terms(window, frame.box)
        tiles = classify_tiles(*sample_cells(frame, window, (terms @ skew).astype(np.float32)))
        offsets = _smooth_offsets(tiles.offsets[inner] * tiles.visible[inner][..., None])
        if corrections < 4 and np.abs(offsets).max() > (1 if corrections else 2) * _OFF_CENTRE:
            grid, more = _recentred(grid, offsets, terms[inner])
            skew, corrections = skew + more, corrections + 1
            continue
        tiles = tiles if skew.any() else with_small_digits_magnified(frame, window, tiles)
        kinds = classify_kinds(tiles)
        scores = np.clip(_logit(1 - kinds[..., Kind.OUTSIDE]), -4, 4)
        rows, columns = _best_rectangle(scores + _prior(window, seen))
        if min(rows.stop - rows.start, columns.stop - columns.start) < _LEAST_SIDE:
            return proposal
        proposal = _part(window, tiles, kinds, (rows, columns))
        room = _window(frame, proposal.grid, 1)[0]
        if room.box.grown(-2) & window.box == room.box.grown(-2):
            break
        grid, margin, corrections = proposal.grid, 2 * _MARGIN, min(corrections, 3)
    if proposal is None:
        return None
    exact = on_whole_pixels(frame, proposal.grid)
    return propose(frame, exact) if exact and exact != proposal.grid else proposal


def _prior(window: Grid, seen: Box) -> Floats:
    """Log odds for each cell: where the board network wavers, the locator's word holds."""
    xs, ys = (np.convolve(edges, [0.5, 0.5], "valid") for edges in (window.x_edges, window.y_edges))
    inside = np.outer((ys > seen.top) & (ys < seen.bottom), (xs > seen.left) & (xs < seen.right))
    return np.where(inside, _LOCATORS_EVIDENCE, -_LOCATORS_EVIDENCE).astype(np.float32)


def _window(frame: Frame, grid: Grid, margin: int) -> tuple[Grid, tuple[slice, slice]]:
    """`grid` with up to `margin` more cells a side, as far as the picture and one cell beyond."""
    box, whole = grid.box, frame.box
    room = (
        box.left - whole.left,
        box.top - whole.top,
        whole.right - box.right,
        whole.bottom - box.bottom,
    )
    cells = np.divide(room, 2 * [grid.cell_width, grid.cell_height])
    left, top, right, bottom = np.clip(np.ceil(cells + 0.5), 0, margin).astype(int).tolist()
    inner = np.s_[top : top + grid.rows, left : left + grid.columns]
    return resized(grid, left, top, right, bottom), inner


def _part(window: Grid, tiles: Tiles, kinds: Floats, part: tuple[slice, slice]) -> Proposal:
    rows, columns = part
    grid = Grid(
        window.x_edges[columns.start : columns.stop + 1], window.y_edges[rows.start : rows.stop + 1]
    )
    return Proposal(grid, Tiles._make(each[part] for each in tiles), kinds[part])


def _logit(chance: Floats) -> Floats:
    return np.asarray(np.log(chance + 1e-4) - np.log(1 - chance + 1e-4), np.float32)


def _best_rectangle(scores: Floats) -> tuple[slice, slice]:
    """The one with the greatest sum, by Kadane's algorithm over every band of rows."""
    table = np.pad(scores.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    bands = table[None] - table[:, None]
    sums = bands - np.minimum.accumulate(bands, axis=2)
    sums[np.tril_indices(len(table))] = 0
    top, bottom, right = map(int, np.unravel_index(sums.argmax(), sums.shape))
    return np.s_[top:bottom, int(bands[top, bottom, : right + 1].argmin()) : right]


def _smooth_offsets(phases: NDArray[np.complexfloating]) -> NDArray[np.float64]:
    """How far each cell should move in x and y, in cells: a smooth fit to the phases."""
    shape = phases.shape[:2]
    down, across = np.indices(shape) - (np.array(shape)[:, None, None] - 1) / 2
    terms = np.stack([down**0, across, down, across * down], axis=2).reshape(-1, 4)
    offsets = []
    for axis, phase in enumerate(phases.transpose(2, 0, 1)):
        # Phases wrap round, so the slope that a wrong cell size causes is sought first.
        slopes = np.linspace(-0.06, 0.06, 49)[:, None] * terms[:, 1 + axis]
        sums = np.exp(-2j * np.pi * slopes) @ phase.ravel()
        best = int((np.abs(sums) - 0.02 * np.abs(np.arange(49) - 24)).argmax())
        plain = slopes[best] + np.angle(sums[best]) / (2 * np.pi)
        rest = phase.ravel() * np.exp(-2j * np.pi * plain)
        weights = np.abs(rest) * np.maximum(rest.real, 0)
        ridge = 0.5 * np.diag((terms**2).mean(axis=0))
        moments = terms.T @ (weights * np.angle(rest) / (2 * np.pi))
        fitted = plain + terms @ np.linalg.solve(terms.T * weights @ terms + ridge, moments)
        offsets.append(fitted.reshape(shape) * (abs(sums[best]) > 1))
    return np.stack(offsets, axis=2)


def _skew_terms(grid: Grid, picture: Box) -> NDArray[np.float64]:
    """Each cell's x, y and their product: what a slight turn or perspective depends on."""
    xs, ys = (np.convolve(edges, [0.5, 0.5], "valid") for edges in (grid.x_edges, grid.y_edges))
    across, down = np.meshgrid((xs - picture.centre[0]) / 500, (ys - picture.centre[1]) / 500)
    return np.stack([across, down, across * down], axis=2)


def _recentred(
    grid: Grid, offsets: NDArray[np.float64], terms: NDArray[np.float64]
) -> tuple[Grid, NDArray[np.float64]]:
    """The lines moved by these offsets, and the skew that straight lines cannot follow."""
    moves = offsets * (grid.cell_width, grid.cell_height)
    skew, lines = np.zeros((3, 2)), []
    for axis, edges in enumerate((grid.x_edges, grid.y_edges)):
        move = moves[..., axis]
        across = np.ptp(offsets[..., axis], axis=axis).max()
        if across > _OFF_CENTRE:
            basis = np.column_stack([terms.reshape(-1, 3), np.ones(move.size)])
            skew[:, axis] = np.linalg.lstsq(basis, move.ravel(), rcond=None)[0][:3]
            skew[axis, axis] = 0
            move = move - terms @ skew[:, axis]
        along = move.mean(axis=axis)
        line = np.polyfit(np.arange(len(along)) + 0.5, along, 1)
        lines.append(tuple((edges + np.polyval(line, np.arange(len(edges)))).tolist()))
    return Grid(*lines), skew
