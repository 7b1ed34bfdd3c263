"""Learning a skin's looks from pictures whose boards are known."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from minebot.board import Board, Tile, cells_of, name_cell
from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.core.text import counted
from minebot.errors import MinebotError
from minebot.rules import Level
from minebot.skins.model import Look, Skin
from minebot.vision.cells import Patch, cut, cut_cells
from minebot.vision.features import Features
from minebot.vision.locator import find_lattices
from minebot.vision.matching import Matcher
from minebot.vision.skin_fitting import align
from minebot.vision.spacing import on_whole_pixels, resized

_CLOSE_ENOUGH = 0.72
"""A cell that is read with less confidence than this is worth a look of its own."""
_LARGEST_LOOK = 48
_LEAST_PITCH = 6
_MOST_NEW_LOOKS = 12
"""Of one tile from one picture."""


def add_looks(skin: Skin, frame: Frame, grid: Grid, board: Board) -> Skin:
    """`skin` with as few more looks as it needs to read `board` there. "!" cells are skipped."""
    labelled = [
        (patch, tile)
        for patch, tile in zip(cut_cells(frame, grid), board.tiles.ravel().tolist(), strict=True)
        if tile != Tile.UNREADABLE and patch.hidden is None
    ]
    patches = [patch for patch, _ in labelled]
    tiles = np.array([tile for _, tile in labelled])
    looks = [look for look in skin.looks if look.tile != Tile.UNREADABLE]
    unnamed = [look for look in skin.looks if look.tile == Tile.UNREADABLE]
    wanting = np.ones(len(tiles), np.bool_)
    taken = np.zeros(len(tiles), np.bool_)
    for _ in range(_MOST_NEW_LOOKS if labelled else 0):
        if looks:
            matches = Matcher(looks, grid.cell_size).match(patches)
            wanting = ~taken & ((matches.tiles != tiles) | (matches.confidence < _CLOSE_ENOUGH))
            # Lines and glyphs seldom scale evenly, so each size that is shown gets its own looks.
            wanting |= ~np.isin(
                tiles, [look.tile for look in looks if _is_sized(look, grid.cell_size)]
            )
        if not wanting.any():
            break
        for tile in np.unique(tiles[wanting]).tolist():
            cells = np.flatnonzero(wanting & (tiles == tile))
            typical = patches[cells[_most_typical([patches[cell].pixels for cell in cells])]]
            looks.append(Look(tile, _compact(typical.pixels)))
            taken[[cell for cell in cells if patches[cell].key == typical.key]] = True
    looks += [look for look in unnamed if not _is_among(look, looks)]
    return replace(skin, looks=tuple(looks))


def add_unknown_looks(skin: Skin, frame: Frame, grid: Grid, board: Board) -> Skin:
    """`skin` with the looks of the "!" cells, unnamed, for the person to name on the tile sheet."""
    looks = list(skin.looks)
    for cell in cells_of(board.showing(Tile.UNREADABLE)):
        patch = cut(frame, grid.cell_box(cell))
        look = Look(Tile.UNREADABLE, _compact(patch.pixels))
        has_room = sum(old.tile == Tile.UNREADABLE for old in looks) < _MOST_NEW_LOOKS
        if has_room and patch.hidden is None and not _is_among(look, looks):
            looks.append(look)
    return replace(skin, looks=tuple(looks))


def _is_among(look: Look, others: list[Look]) -> bool:
    """Whether it is all but a copy of one of them."""
    return bool(
        others and Matcher(others, len(look.pixels)).match([Patch(look.pixels)]).misfit[0] < 0.4
    )


def calibrate_labelled(skin: Skin, frame: Frame, board: Board, region: Box | None = None) -> Skin:
    """`skin` with the looks of the picture that shows `board`. `region` narrows the search."""
    grid = _locate(skin, frame, board, region)
    learnt = add_looks(skin, frame, grid, board)
    matches = Matcher(learnt.looks, grid.cell_size).match(cut_cells(frame, grid))
    read = matches.tiles.reshape(board.tiles.shape)
    clashing = cells_of((read != board.tiles) & ~board.showing(Tile.UNREADABLE))
    if clashing:
        raise MinebotError(
            f"The board text does not fit the picture at {counted(len(clashing), 'cell')}, such as "
            f"{name_cell(clashing[0])}: cells that look alike have different symbols. Correct it."
        )
    if board.mine_count is None:
        return learnt
    level = Level(board.width, board.height, board.mine_count)
    if any(known[:2] == level[:2] for known in learnt.levels):
        return learnt
    return replace(learnt, levels=(*learnt.levels, level))


def _locate(skin: Skin, frame: Frame, board: Board, region: Box | None) -> Grid:
    if region is not None and not (region & frame.box).area:
        raise MinebotError("--region lies outside the picture: give left,top,width,height in it.")
    searched = frame if region is None else frame.crop(region.grown(4))
    grids = (each.grid for lattices in find_lattices(searched) for each in lattices)
    exact = (on_whole_pixels(frame, grid) or grid for grid in grids)
    candidates = [place for grid in exact for place in _placings(grid, board)]
    candidates = [grid for grid in candidates if (grid.box & frame.box.grown(2)) == grid.box]
    if region is not None:
        candidates.append(Grid.even(region, board.width, board.height))
    candidates = [grid for grid in candidates if grid.cell_size >= _LEAST_PITCH]
    if not candidates:
        raise MinebotError(
            f"The picture shows no grid of {board.width}x{board.height} cells: check the board "
            "text, or give the board's place with --region."
        )
    grid = min(candidates, key=lambda grid: _disagreement(frame, grid, board))
    return align(frame, grid, skin) if skin.looks else grid


def _placings(grid: Grid, board: Board) -> list[Grid]:
    """The ways to lay the board on a grid that may have been found a row or two wrong."""
    columns, rows = board.width - grid.columns, board.height - grid.rows
    if max(abs(columns), abs(rows)) > 2:
        return []
    return [
        resized(grid, left, top, columns - left, rows - top)
        for left in range(min(columns, 0), max(columns, 0) + 1)
        for top in range(min(rows, 0), max(rows, 0) + 1)
    ]


def _disagreement(frame: Frame, grid: Grid, board: Board) -> float:
    """How unlike each other the cells with one symbol are."""
    pictures = Features(8).pictures([patch.pixels for patch in cut_cells(frame, grid)])
    groups = [pictures[board.tiles.ravel() == tile] for tile in np.unique(board.tiles)]
    within = sum(float(((group - group.mean(axis=0)) ** 2).sum()) for group in groups)
    return within / (float(pictures.var(axis=(2, 3)).sum()) + 1)


def has_looks_of_size(skin: Skin, pitch: float) -> bool:
    return any(_is_sized(look, pitch) for look in skin.looks)


def _is_sized(look: Look, pitch: float) -> bool:
    return 0.8 < len(look.pixels) / min(pitch, _LARGEST_LOOK) < 1.25


def _compact(pixels: Pixels) -> Pixels:
    """A copy, without the detail that matching never looks at."""
    if len(pixels) <= _LARGEST_LOOK:
        return pixels.copy()
    size = _LARGEST_LOOK, _LARGEST_LOOK
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def _most_typical(cells: list[Pixels]) -> int:
    small = Features(12).pictures(cells).reshape(len(cells), -1)
    return int(np.abs(small - np.median(small, axis=0)).sum(axis=1).argmin())
