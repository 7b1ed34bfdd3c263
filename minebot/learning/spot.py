"""Learning in the middle of something else: a game with no skin, or a digit never seen before."""

from __future__ import annotations

import numpy as np

from minebot.board import Board, Mask, Tile, cells_of, count_around
from minebot.eyes import View
from minebot.geometry import Frame
from minebot.learning.evidence import Shot
from minebot.learning.finding import find_game
from minebot.learning.study import study
from minebot.learning.teaching import blank_skin, taught, taught_board, vouched
from minebot.reading import Reading
from minebot.rules import RulesName
from minebot.vision.fitting import fit_skins
from minebot.vision.wholeness import trouble_with

UNNAMED = "unnamed"
"""The name of a skin that was learnt on the spot."""
_MOST_UNREAD = 0.3
"""With more than this share unreadable, a known game is dimmed or covered up."""


def on_the_spot(
    frame: Frame, mines: int | None = None, rules: RulesName = "classic"
) -> View | None:
    """A game that no skin knows, learnt from this one look. Nothing is saved.

    A fresh board teaches only its covered tile: `learn_digits` adds the rest as they appear.
    """
    lesson = find_game(frame, rules)
    if lesson is None:
        return None
    skin = taught(blank_skin(UNNAMED, rules), lesson)
    fits = fit_skins(frame, lesson.shots[0].grid, [skin])
    if not fits:
        return None
    view = View(skin, fits[0].grid, mines)
    view.trouble = trouble_with(frame, fits[0])
    return view


def learn_digits(view: View, frame: Frame, reading: Reading) -> View | None:
    """A view that also reads those "!" cells whose meaning is now sure. None if there are none.

    A saved skin takes a digit only once logic fixes its value, and no lone blank tiles: those are
    hovered or pressed cells.
    """
    skin, board = view.skin, reading.board
    unread = board.showing(Tile.UNREADABLE)
    if not unread.any():
        return None
    is_new = skin.name == UNNAMED or 0 not in skin.tiles
    if not is_new and unread.mean() > _MOST_UNREAD:
        return None
    known = vouched(skin, board, reading.confidence if is_new else (~unread).astype(np.float32))
    for cell in cells_of(unread) if frame.hidden is not None else ():
        hidden = frame.crop(view.grid.cell_box(cell)).hidden
        if hidden is not None and hidden.any():
            known[cell] = Tile.UNREADABLE
    lesson = study([Shot(frame, view.grid, known)], skin.rules, True, digits_by_logic=not is_new)
    if lesson is None:
        return None
    tiles = lesson.boards[0].tiles.copy()
    if not is_new:
        tiles[~_worth_keeping(lesson.boards[0], unread)] = Tile.UNREADABLE
    if (tiles[unread] == Tile.UNREADABLE).all():
        return None
    return View(taught_board(skin, frame, view.grid, Board(tiles)), view.grid, view.mines)


def _worth_keeping(board: Board, unread: Mask) -> Mask:
    """New tiles are scattered, but for zeros in a new shade. Other solid blocks are a banner."""
    zeros = board.tiles == 0
    flooded = zeros & (count_around(zeros) > 0)
    others = unread & ~flooded
    if (others & (count_around(others) == 8)).sum() > 1:
        return np.zeros_like(unread)
    return np.asarray(unread & (flooded | ~(zeros | board.showing(Tile.COVERED))))
