"""Learning in the middle of something else: a game with no skin, or a digit never seen before."""

from __future__ import annotations

from minebot.board import Board, Tile, cells_of
from minebot.eyes import View
from minebot.geometry import Frame
from minebot.learning.evidence import Shot
from minebot.learning.finding import find_game
from minebot.learning.study import study
from minebot.learning.teaching import blank_skin, taught, taught_board
from minebot.reading import Reading
from minebot.rules import RulesName
from minebot.vision.fitting import fit_skins
from minebot.vision.wholeness import trouble_with

UNNAMED = "unnamed"
"""The name of a skin that was learnt on the spot."""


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
    """A view that also reads those "!" cells whose meaning is now sure. None if there are none."""
    board = reading.board
    unread = board.showing(Tile.UNREADABLE)
    if not unread.any():
        return None
    known = {cell: int(board.tiles[cell]) for cell in cells_of(~unread)}
    for cell in cells_of(unread) if frame.hidden is not None else ():
        hidden = frame.crop(view.grid.cell_box(cell)).hidden
        if hidden is not None and hidden.any():
            known[cell] = Tile.UNREADABLE
    lesson = study([Shot(frame, view.grid, known)], view.skin.rules, quick=True)
    if lesson is None:
        return None
    tiles = lesson.boards[0].tiles.copy()
    tiles[~unread] = Tile.UNREADABLE
    if (tiles == Tile.UNREADABLE).all():
        return None
    return View(taught_board(view.skin, frame, view.grid, Board(tiles)), view.grid, view.mines)
