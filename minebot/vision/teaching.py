"""Between lessons and skins: what a skin already knows, and what a lesson adds to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from minebot.board import SYMBOLS, Board, Cell, Tile, cells_of
from minebot.core.controls import Controls, Gesture
from minebot.core.geometry import Box, Frame, Grid
from minebot.errors import MinebotError
from minebot.rules import FLAGS_LEVEL, LEVELS, Level, RulesName
from minebot.skins.model import Look, Skin
from minebot.vision.cells import cut, cut_cells
from minebot.vision.evidence import Shot
from minebot.vision.matching import Matcher, matcher_for
from minebot.vision.shapes import Floats
from minebot.vision.skin_builder import add_looks
from minebot.vision.skin_fitting import align
from minebot.vision.study import Lesson

_USUAL_LEVELS = (*LEVELS.values(), Level(8, 8, 10))
_MOST_UNKNOWN_LOOKS = 16
_TRUSTED = 0.8
_TRUE_COPY = 1.0


def blank_skin(name: str, rules: RulesName = "classic") -> Skin:
    levels = (FLAGS_LEVEL,) if rules == "flags" else _USUAL_LEVELS
    return Skin(name, (), rules, Controls(), levels)


def shot_through(skin: Skin, shot: Shot, aligned: bool = False) -> Shot:
    """The shot, with the skin vouching for the cells that it reads beyond doubt."""
    if not skin.looks:
        return shot
    grid = shot.grid if aligned else align(shot.frame, shot.grid, skin)
    seen = Shot(shot.frame, grid)
    return replace(seen, known=vouched(skin, seen, *read_cells(skin, shot.frame, grid)))


def read_cells(skin: Skin, frame: Frame, grid: Grid) -> tuple[Board, Floats]:
    """The board as the skin's looks have it, and the confidence in each cell."""
    shape = grid.rows, grid.columns
    if not skin.looks:
        return Board(np.full(shape, Tile.UNREADABLE, np.int8)), np.zeros(shape, np.float32)
    matches = matcher_for(skin.looks, grid.cell_size).match(cut_cells(frame, grid))
    return Board(matches.tiles.reshape(shape).astype(np.int8)), matches.confidence.reshape(shape)


def vouched(skin: Skin, shot: Shot, board: Board, confidence: Floats) -> dict[Cell, int]:
    """The cells of `board`, as the skin read it in `shot`, that are beyond doubt."""
    trusted = confidence >= _TRUSTED
    covered = board.showing(Tile.COVERED)
    if 0 not in skin.tiles and not covered.all():
        # In many games a zero is nearly a covered tile, so only a true copy of one will do.
        matcher = matcher_for(skin.looks, shot.grid.cell_size)
        distances = matcher.distances(cut_cells(shot.frame, shot.grid))
        trusted &= ~covered | (distances.reshape(shot.shape) < _TRUE_COPY)
    return {cell: int(board.tiles[cell]) for cell in cells_of(trusted)}


def taught(skin: Skin, lesson: Lesson) -> Skin:
    """`skin` with the lesson's looks. Unknown ones go in too, so that none is misread."""
    boards, grids = lesson.boards, [shot.grid for shot in lesson.shots]
    # The lines of a fresh board are the plainest, so the others are cut to match it.
    for at in sorted(range(len(boards)), key=lambda at: boards[at].opened.mean()):
        frame = lesson.shots[at].frame
        grids[at] = _cut_to_match(skin, frame, grids[at], boards[at]) if skin.looks else grids[at]
        skin = taught_board(skin, frame, grids[at], boards[at])
    for number, (group, tile) in enumerate(zip(lesson.sorting.groups, lesson.tiles, strict=True)):
        if tile == Tile.UNREADABLE and not group.ignored:
            shot_number, cell = _first_cell(lesson, number)
            skin = _warned(skin, lesson.shots[shot_number].frame, grids[shot_number], cell)
    return skin


def taught_board(skin: Skin, frame: Frame, grid: Grid, board: Board) -> Skin:
    """`skin` with the looks of a labelled board, which settle any that were of unknown meaning."""
    named = tuple(look for look in skin.looks if look.tile != Tile.UNREADABLE)
    unknown = [look for look in skin.looks if look.tile == Tile.UNREADABLE]
    if unknown:
        here = add_looks(replace(skin, looks=()), frame, grid, board).looks
        unknown = [look for look in unknown if not _is_among(look, here)]
    return add_looks(replace(skin, looks=(*named, *unknown)), frame, grid, board)


def in_order(skin: Skin) -> Skin:
    """The skin with its looks as the sheet numbers them."""
    return replace(skin, looks=tuple(sorted(skin.looks, key=lambda look: look.tile)))


def corrected(skin: Skin, meanings: Mapping[int, str]) -> Skin:
    """Give looks new meanings, by their number on the sheet and their symbol in board text."""
    looks = list(skin.looks)
    for number, symbol in meanings.items():
        if not 1 <= number <= len(looks):
            raise MinebotError(f"The sheet has no tile {number}: choose from 1 to {len(looks)}.")
        if SYMBOLS.index(symbol) not in (*tiles_of(skin.rules), Tile.UNREADABLE):
            raise MinebotError(f"No tile means {symbol} under {skin.rules} rules: check --rules.")
        looks[number - 1] = Look(SYMBOLS.index(symbol), looks[number - 1].pixels)
    return replace(skin, looks=tuple(looks))


def tiles_of(rules: RulesName) -> tuple[int, ...]:
    marks = (Tile.FLAG, Tile.QUESTION, Tile.MINE, Tile.WRONG_FLAG)
    return (Tile.COVERED, *range(9), *((Tile.RED, Tile.BLUE) if rules == "flags" else marks))


def is_usable(skin: Skin) -> bool:
    """Whether play could begin: the other digits can be learnt along the way."""
    return Tile.COVERED in skin.tiles and len(skin.tiles & set(range(9))) >= 2


def with_restart(skin: Skin, shown: Sequence[Gesture]) -> Skin:
    """The last thing that a person did started the game, and the one before it closed a dialog."""
    controls = replace(skin.controls, restart=tuple(shown[-1:]) or skin.controls.restart)
    if len(shown) > 1:
        controls = replace(controls, dismiss=(shown[-2],))
    return replace(skin, controls=controls)


def knows_total(skin: Skin, grid: Grid) -> bool:
    sizes = [level[:2] for level in skin.totals]
    return bool(skin.counters) or skin.rules == "flags" or (grid.columns, grid.rows) in sizes


def remembering(skin: Skin, grid: Grid, mines: int) -> Skin:
    level = Level.parse(f"{grid.columns}x{grid.rows}x{mines}")
    return replace(skin, totals=(*(old for old in skin.totals if old[:2] != level[:2]), level))


def _cut_to_match(skin: Skin, frame: Frame, grid: Grid, board: Board) -> Grid:
    """The grid near `grid` on which the tiles that the skin has are most like its looks."""
    choices = [grid, align(frame, grid, skin)]
    box, pitch = grid.box, round(grid.cell_size)
    whole = Box(box.left, box.top, pitch * grid.columns, pitch * grid.rows)
    if max(abs(whole.width - box.width), abs(whole.height - box.height)) <= 1:
        even = Grid.even(whole, grid.columns, grid.rows)
        choices += [even.moved(dx, dy) for dx in (0, -1, 1) for dy in (0, -1, 1)]
    familiar = cells_of(np.isin(board.tiles, list(skin.tiles - {Tile.UNREADABLE})))
    cells, matcher = familiar[:: len(familiar) // 40 + 1], matcher_for(skin.looks, grid.cell_size)

    def misfit(choice: Grid) -> float:
        patches = [cut(frame, choice.cell_box(cell)) for cell in cells]
        return float(np.sqrt(np.maximum(matcher.distances(patches), 0)).mean())

    return min(choices, key=misfit) if cells else grid


def _first_cell(lesson: Lesson, group: int) -> tuple[int, Cell]:
    maps = enumerate(lesson.sorting.maps)
    return next((shot, cell) for shot, labels in maps for cell in cells_of(labels == group))


def _warned(skin: Skin, frame: Frame, grid: Grid, cell: Cell) -> Skin:
    patch = cut(frame, grid.cell_box(cell))
    look = Look(Tile.UNREADABLE, patch.pixels.copy())
    unknown = sum(old.tile == Tile.UNREADABLE for old in skin.looks)
    if patch.hidden is not None or unknown >= _MOST_UNKNOWN_LOOKS or _is_among(look, skin.looks):
        return skin
    return replace(skin, looks=(*skin.looks, look))


def _is_among(look: Look, others: Iterable[Look]) -> bool:
    """Whether it is all but a copy of one of them."""
    looks = list(others)
    if not looks:
        return False
    whole = Frame(look.pixels)
    matches = Matcher(looks, whole.box.width).match([cut(whole, whole.box)])
    return bool(np.all(matches.misfit < 0.4))
