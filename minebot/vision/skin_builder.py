"""Learning a skin's templates from pictures whose boards are known."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from minebot.board import Board, Tile, cells_of, name_cell
from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.core.text import counted
from minebot.errors import MinebotError
from minebot.rules import Level
from minebot.skins.model import Skin, Template
from minebot.vision.cells import Patch, cut, cut_cells
from minebot.vision.features import Features
from minebot.vision.locator import find_lattices
from minebot.vision.matching import Matcher
from minebot.vision.skin_fitting import align
from minebot.vision.spacing import on_whole_pixels, resized

_CLOSE_ENOUGH = 0.72
"""A cell that is read with less confidence than this is worth a template of its own."""
_LARGEST_TEMPLATE = 48
_LEAST_PITCH = 6
_MOST_NEW_TEMPLATES = 12
"""Of one tile from one picture."""


def add_templates(skin: Skin, frame: Frame, grid: Grid, board: Board) -> Skin:
    """`skin` with the fewest new templates that read `board` there. "!" cells are skipped."""
    labelled = [
        (patch, tile)
        for patch, tile in zip(cut_cells(frame, grid), board.tiles.ravel().tolist(), strict=True)
        if tile != Tile.UNREADABLE and patch.hidden is None
    ]
    patches = [patch for patch, _ in labelled]
    tiles = np.array([tile for _, tile in labelled])
    templates = [template for template in skin.templates if template.tile != Tile.UNREADABLE]
    unnamed = [template for template in skin.templates if template.tile == Tile.UNREADABLE]
    wanting = np.ones(len(tiles), np.bool_)
    taken = np.zeros(len(tiles), np.bool_)
    for _ in range(_MOST_NEW_TEMPLATES if labelled else 0):
        if templates:
            matches = Matcher(templates, grid.cell_size).match(patches)
            wanting = ~taken & ((matches.tiles != tiles) | (matches.confidence < _CLOSE_ENOUGH))
            # Lines and glyphs seldom scale evenly, so each size gets its own templates.
            wanting |= ~np.isin(
                tiles,
                [template.tile for template in templates if _is_sized(template, grid.cell_size)],
            )
        if not wanting.any():
            break
        for tile in np.unique(tiles[wanting]).tolist():
            cells = np.flatnonzero(wanting & (tiles == tile))
            typical = patches[cells[_most_typical([patches[cell].pixels for cell in cells])]]
            templates.append(Template(tile, _compact(typical.pixels)))
            taken[[cell for cell in cells if patches[cell].key == typical.key]] = True
    templates += [template for template in unnamed if not _is_among(template, templates)]
    return replace(skin, templates=tuple(templates))


def add_unknown_templates(skin: Skin, frame: Frame, grid: Grid, board: Board) -> Skin:
    """`skin` with the templates of the "!" cells, for the person to name on the tile sheet."""
    templates = list(skin.templates)
    for cell in cells_of(board.showing(Tile.UNREADABLE)):
        patch = cut(frame, grid.cell_box(cell))
        template = Template(Tile.UNREADABLE, _compact(patch.pixels))
        has_room = sum(old.tile == Tile.UNREADABLE for old in templates) < _MOST_NEW_TEMPLATES
        if has_room and patch.hidden is None and not _is_among(template, templates):
            templates.append(template)
    return replace(skin, templates=tuple(templates))


def _is_among(template: Template, others: list[Template]) -> bool:
    """Whether it is all but a copy of one of them."""
    return bool(
        others
        and Matcher(others, len(template.pixels)).match([Patch(template.pixels)]).misfit[0] < 0.4
    )


def calibrate_labelled(skin: Skin, frame: Frame, board: Board, region: Box | None = None) -> Skin:
    """`skin` with the templates of the picture that shows `board`. `region` narrows the search."""
    grid = _locate(skin, frame, board, region)
    learnt = add_templates(skin, frame, grid, board)
    matches = Matcher(learnt.templates, grid.cell_size).match(cut_cells(frame, grid))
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
    return align(frame, grid, skin) if skin.templates else grid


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


def has_templates_of_size(skin: Skin, pitch: float) -> bool:
    return any(_is_sized(template, pitch) for template in skin.templates)


def _is_sized(template: Template, pitch: float) -> bool:
    return 0.8 < len(template.pixels) / min(pitch, _LARGEST_TEMPLATE) < 1.25


def _compact(pixels: Pixels) -> Pixels:
    """A copy, without the detail that matching never looks at."""
    if len(pixels) <= _LARGEST_TEMPLATE:
        return pixels.copy()
    size = _LARGEST_TEMPLATE, _LARGEST_TEMPLATE
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def _most_typical(cells: list[Pixels]) -> int:
    small = Features(12).pictures(cells).reshape(len(cells), -1)
    return int(np.abs(small - np.median(small, axis=0)).sum(axis=1).argmin())
