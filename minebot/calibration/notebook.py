"""A skin that grows while a game goes on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from minebot.board import Board, Cell, Tile
from minebot.calibration.camera import redrawn, touched
from minebot.playing.changes import is_another_board
from minebot.skins.model import Skin
from minebot.vision.evidence import Shot
from minebot.vision.study import study
from minebot.vision.teaching import read_cells, shot_through, taught_board

_ENOUGH_DIGITS = 6
"""With fewer in sight a name rests on shape alone, so it is used but not yet kept."""


class Notebook:
    def __init__(self, skin: Skin) -> None:
        self.skin = skin
        self._fresh: Shot | None = None

    def recognise(self, shot: Shot) -> Board:
        """What the skin reads as it is."""
        return read_cells(self.skin, shot.frame, shot.grid)[0]

    def read(self, shot: Shot, ignore: Iterable[Cell] = ()) -> Board:
        """The board, with whatever the rules can add to what the skin reads."""
        known = dict(shot_through(self.skin, shot, aligned=True).known)
        known |= dict.fromkeys(ignore, Tile.UNREADABLE)
        if len(known) < len(shot.patches):
            lesson = study([Shot(shot.frame, shot.grid, known)], self.skin.rules, quick=True)
            if lesson:
                tiles = lesson.boards[0].tiles.copy()
                if self._fresh is not None:
                    # A faint digit may pass for a tile's texture, but covered cells do not change.
                    tiles[(tiles == Tile.COVERED) & redrawn(self._fresh, shot)] = Tile.UNREADABLE
                return Board(np.minimum(tiles, _labelled(shot, known).tiles))
        return _labelled(shot, known)

    def keep(self, shot: Shot, board: Board) -> None:
        """Learn from a board that `read` gave, unless it is too bare to be sure of."""
        digits = np.count_nonzero(board.opened & (board.tiles > 0))
        is_fresh = board.count(Tile.COVERED) == board.tiles.size
        self._fresh = shot if is_fresh else self._fresh
        if digits >= _ENOUGH_DIGITS or is_fresh:
            self.skin = taught_board(self.skin, shot.frame, shot.grid, board)

    def vouch(self, shot: Shot, tiles: Mapping[Cell, int]) -> None:
        if tiles:
            self.skin = taught_board(self.skin, shot.frame, shot.grid, _labelled(shot, tiles))

    def vouch_if_distinct(self, shot: Shot, tiles: Mapping[Cell, int]) -> None:
        """Like `vouch`, unless that look cannot be told from another in the shot."""
        skin, unreadable = self.skin, self.recognise(shot).count(Tile.UNREADABLE)
        self.vouch(shot, tiles)
        if self.recognise(shot).count(Tile.UNREADABLE) > unreadable:
            self.skin = skin

    def knows(self, tile: Tile) -> bool:
        return tile in self.skin.tiles

    def set_controls(self, **changes: Any) -> None:
        self.skin = replace(self.skin, controls=replace(self.skin.controls, **changes))

    def new_game(self, shot: Shot, before: Shot, last: Board) -> Board | None:
        """The board in `shot`, if a game has just begun there since `before` showed `last`."""
        board = self.recognise(shot)
        is_clean = (board.opened | board.showing(Tile.COVERED)).mean() > 0.99
        # A few games open some cells themselves.
        is_another = not board.opened.any() or is_another_board(board, last)
        has_changed = touched(before, shot).any() or not last.opened.any()
        return board if is_clean and is_another and has_changed else None


def _labelled(shot: Shot, known: Mapping[Cell, int]) -> Board:
    tiles = np.full(shot.shape, Tile.UNREADABLE, np.int8)
    for cell, tile in known.items():
        tiles[cell] = tile
    return Board(tiles)
