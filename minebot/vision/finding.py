"""Which of the grids in a picture is a game of Minesweeper, with no skin to go by."""

from __future__ import annotations

import numpy as np

from minebot.board import Tile
from minebot.core.geometry import Box, Frame, Grid
from minebot.rules import FLAGS_LEVEL, RulesName
from minebot.vision.evidence import Shot
from minebot.vision.glyphs import SIDE
from minebot.vision.groups import Group, colour_gap
from minebot.vision.lattice import find_grids
from minebot.vision.repeats import find_repeats
from minebot.vision.study import Lesson, study

MOST_CELLS = 5000
_LEAST_SIDE = 5
_MOST_GRIDS = 4


def likely_grids(frame: Frame, rules: RulesName, region: Box | None = None) -> list[Grid]:
    """The few grids that are worth a closer look, best first."""
    grids = find_grids(frame if region is None else frame.crop(region.grown(2)))
    if rules == "flags":
        # Rippled water hides the lines between cells, but the game has one usual size.
        size = FLAGS_LEVEL.width, FLAGS_LEVEL.height
        boxes = [region & frame.box] if region else [grid.box for grid in grids[:1]]
        usual = [grid for grid in grids if (grid.columns, grid.rows) == size]
        grids = usual or [Grid.even(box, *size) for box in boxes] + grids[:1]
    return [grid for grid in grids if _could_be_a_board(grid)][:_MOST_GRIDS]


def find_game(
    frame: Frame, rules: RulesName = "classic", region: Box | None = None
) -> Lesson | None:
    """What the best grid teaches by itself, if it passes for a game. Played boards come first."""
    games: list[Lesson] = []
    for grid in likely_grids(frame, rules, region):
        if any(
            (grid.box & game.shots[0].grid.box).area and game.share_named > 0.97 for game in games
        ):
            continue
        lesson = study([Shot(frame, grid)], rules, quick=True)
        if lesson and (is_played(lesson) or is_fresh(lesson)):
            games.append(lesson)
    return max(games, key=_merit, default=None)


def find_lineless_game(frame: Frame, rules: RulesName, region: Box | None = None) -> Lesson | None:
    """A fresh board of patterned tiles and no lines. Wallpaper runs on to the screen's edge."""
    for grid in find_repeats(frame if region is None else frame.crop(region.grown(8))):
        surround = grid.box.grown(round(grid.cell_size / 2))
        if _could_be_a_board(grid) and surround & frame.box == surround:
            lesson = study([Shot(frame, grid)], rules, quick=True)
            if lesson and is_fresh(lesson):
                return lesson
    return None


def is_played(lesson: Lesson) -> bool:
    """Whether the digits are a game's: a sudoku or a sheet of figures also obeys the rules."""
    groups, tiles = lesson.sorting.groups, np.array(lesson.tiles)
    sizes = np.array([group.size for group in groups])
    drawn = np.array([not group.plain and not group.ignored for group in groups])
    digits = (tiles >= 1) & (tiles <= 8)
    if not digits.any() or lesson.share_named < 0.8:
        return False
    if sizes[drawn & (tiles == Tile.UNREADABLE)].sum() > 0.3 * sizes[drawn].sum():
        return False
    if sizes[digits & (tiles <= 3)].sum() < 0.6 * sizes[digits].sum():
        return False
    covers = [group for group, tile in zip(groups, tiles, strict=True) if tile == Tile.COVERED]
    zeros = [group for group, tile in zip(groups, tiles, strict=True) if tile == 0]
    if not covers:
        return bool(zeros)
    if zeros:
        return (
            _is_a_button(covers[0])
            or colour_gap(covers[0].glyph.ground, zeros[0].glyph.ground) > 10
        )
    # With no open area, the digits must at least stand on another tile than the covered one.
    numbers = [groups[number] for number in np.flatnonzero(digits)]
    return _is_a_button(covers[0]) and all(_differs(group, covers[0]) for group in numbers)


def is_fresh(lesson: Lesson) -> bool:
    """Whether all cells are much the same button, unlike squared paper or a chessboard."""
    groups = lesson.sorting.groups
    covers = [
        group for group, tile in zip(groups, lesson.tiles, strict=True) if tile == Tile.COVERED
    ]
    cells = sum(group.size for group in groups)
    if sum(cover.size for cover in covers) < cells - max(2, 0.01 * cells):
        return False
    if len(covers) > 4 and np.median([cover.glyph.contrast for cover in covers]) > 70:
        return False  # each cell has something else drawn on it
    common = [cover for cover in covers if cover.size > 0.3 * cells]
    chequers = colour_gap(common[0].glyph.ground, common[-1].glyph.ground) if common else 0
    return chequers < 30 and _is_a_button(covers[0])


def _could_be_a_board(grid: Grid) -> bool:
    squareness = grid.cell_size * grid.rows / max(grid.box.height, 1)
    return (
        min(grid.columns, grid.rows) >= _LEAST_SIDE
        and grid.columns * grid.rows <= MOST_CELLS
        and grid.cell_size >= 10
        and 0.8 < squareness < 1.25
    )


def _merit(lesson: Lesson) -> float:
    area = lesson.shots[0].grid.box.area
    return area * lesson.share_named**8 * (4 if is_played(lesson) else 1)


def _differs(digit: Group, cover: Group) -> bool:
    rim = np.ones((SIDE, SIDE), bool)
    rim[4:-4, 4:-4] = False
    return float(np.abs(digit.patch - cover.patch)[rim].mean()) > 6


def _is_a_button(cover: Group) -> bool:
    """Paper is white or near black, and flat right up to its thin lines."""
    ground = cover.glyph.ground
    is_paper = np.ptp(ground) < 25 and not 45 < ground.mean() < 238
    ring = np.zeros((SIDE, SIDE), bool)
    ring[2:-2, 2:-2], ring[4:-4, 4:-4] = True, False
    return not is_paper or float(np.abs(cover.patch[ring] - ground).mean()) > 14
