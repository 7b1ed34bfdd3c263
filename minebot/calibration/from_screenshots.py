"""Learning a skin from screenshots."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from minebot.board import Board, Tile
from minebot.calibration.counters import counter_from_shots
from minebot.core.geometry import Box, Frame, Grid
from minebot.errors import MinebotError
from minebot.skins.model import Skin
from minebot.vision.evidence import Shot
from minebot.vision.finding import MOST_CELLS, find_game, likely_grids
from minebot.vision.skin_fitting import fit_skins
from minebot.vision.study import Lesson, study
from minebot.vision.teaching import remembering, shot_through, taught

_LONGEST_BOARD_FILE = 1 << 20
_LEAST_NAMED = 0.7


class Picture(NamedTuple):
    name: str
    frame: Frame


def board_from(text: str) -> Board:
    """The board in a file of that name, or else in the text itself."""
    if not os.path.isfile(text):  # noqa: PTH113 - Path raises on a board too long for a name
        if text.endswith(".txt"):
            raise MinebotError(f"There is no file {text}: give --board a board's text or its file.")
        return Board.from_text(text.replace("\\n", "\n"))
    try:
        with Path(text).open("rb") as file:
            return Board.from_text(file.read(_LONGEST_BOARD_FILE + 1))
    except OSError as error:
        raise MinebotError(f"Cannot read {text}: {error.strerror}. Check --board.") from None


def learn_from_pictures(
    skin: Skin, pictures: Sequence[Picture], region: Box | None = None, mines: int | None = None
) -> Skin:
    """`skin` with all that the pictures surely show. They need no labels, order or common size."""
    shots = [
        shot_through(skin, Shot(frame, _grid_in(name, frame, skin, region)))
        for name, frame in pictures
    ]
    lesson = study(shots, skin.rules)
    if lesson is not None:
        # Knowing the tiles, the eyes see better where each board ends and its cells lie.
        draft = taught(skin, lesson)
        grids = [_fitted(shot, draft, region) for shot in shots]
        if any(_is_another(grid, shot.grid) for grid, shot in zip(grids, shots, strict=True)):
            shots = [
                shot_through(skin, Shot(shot.frame, grid))
                for shot, grid in zip(shots, grids, strict=True)
            ]
            lesson = study(shots, skin.rules)
            draft = taught(skin, lesson) if lesson else skin
    _check_understood(pictures, lesson)
    assert lesson
    if mines is not None:
        draft = _with_total(draft, shots, mines)
    if not draft.counters and (counter := counter_from_shots(draft, shots, lesson.boards)):
        draft = replace(draft, counters=(counter,))
    return draft


def _grid_in(name: str, frame: Frame, skin: Skin, region: Box | None) -> Grid:
    if region and not (region & frame.box).area:
        raise MinebotError(f"--region lies outside {name}: give the board's left,top,width,height.")
    if game := find_game(frame, skin.rules, region):
        return game.shots[0].grid
    # Too little is open to tell by itself, but the other pictures may explain it.
    if grids := likely_grids(frame, skin.rules, region):
        return grids[0]
    raise MinebotError(
        f"No board was found in {name}: give a screenshot that shows a whole board (of at most"
        f" {MOST_CELLS:,} cells), or say where it is with --region."
    )


def _fitted(shot: Shot, skin: Skin, region: Box | None) -> Grid:
    frame = shot.frame if region is None else shot.frame.crop(region.grown(2))
    fits = fit_skins(frame, shot.grid, [skin]) if skin.looks else []
    return fits[0].grid if fits and not fits[0].is_tiny else shot.grid


def _is_another(grid: Grid, other: Grid) -> bool:
    return (grid.columns, grid.rows) != (other.columns, other.rows)


def _check_understood(pictures: Sequence[Picture], lesson: Lesson | None) -> None:
    remedy = (
        "give sharp, unscaled screenshots of whole boards of one game, among them one in mid-game"
        " with an open area; or label one with --board."
    )
    if lesson is None:
        raise MinebotError(f"These cells are too unlike each other to be a game's: {remedy}")
    for picture, board in zip(pictures, lesson.boards, strict=True):
        if board.count(Tile.UNREADABLE) > (1 - _LEAST_NAMED) * board.tiles.size:
            raise MinebotError(
                f"The {board.width}x{board.height} grid in {picture.name} makes too little sense"
                f" as Minesweeper: {remedy}"
            )


def _with_total(skin: Skin, shots: Sequence[Shot], mines: int) -> Skin:
    if any(_is_another(shot.grid, shots[0].grid) for shot in shots):
        raise MinebotError("--mines is for boards of one size: leave it out, or the other sizes.")
    return remembering(skin, shots[0].grid, mines)
