"""Where a finished game's mines were, and the figures that players compare."""

from __future__ import annotations

import cv2
import numpy as np

from minebot.board import Board, Mask, Tile, count_around
from minebot.brain import analyze
from minebot.core import flags_rules
from minebot.errors import BoardError
from minebot.game.mbf import encode_mbf
from minebot.recording.model import Game, Moment, RecordingError


def layout_of(game: Game) -> Mask | None:
    """The mines, if the source states them or the last positions leave no doubt."""
    if game.layout is not None:
        return game.layout
    # A banner may hide the last position, while the one before it already settles every cell.
    layouts = (_layout_at(moment) for moment in reversed(game.moments[-2:]))
    return next((layout for layout in layouts if layout is not None), None)


def _layout_at(last: Moment) -> Mask | None:
    board = last.board
    if last.state == "won" and not flags_rules.has_found_mines(board):
        return _if_it_fits(~board.opened, board)
    if last.state == "lost" and board.count(Tile.MINE) > 1:
        # A game that shows its mines after a loss leaves the right flags standing.
        shown = _if_it_fits(board.shown_mines | board.showing(Tile.FLAG), board)
        if shown is not None:
            return shown
    try:
        chances = analyze(board).probabilities
    except BoardError:
        return None
    if np.any((chances > 0) & (chances < 1)):
        return None
    return np.asarray(board.shown_mines | (chances == 1))


def layout_file(game: Game) -> bytes:
    layout = layout_of(game)
    if layout is None:
        raise RecordingError(
            f"Game {game.number} never showed all its mines: choose a finished one with --game N."
        )
    return encode_mbf(layout)


def _if_it_fits(mines: Mask, board: Board) -> Mask | None:
    digits_fit = np.array_equal(count_around(mines)[board.opened], board.tiles[board.opened])
    return mines if digits_fit and board.mine_count in (None, mines.sum()) else None


def three_bv(mines: Mask, opened: Mask | None = None) -> int:
    """The fewest clicks that clear a layout, or that clear the `opened` part of it.

    Each area of zeros takes one click, and so does each digit that borders on none.
    """
    zeros = ~mines & (count_around(mines) == 0)
    lone_digits = ~mines & ~zeros & (count_around(zeros) == 0)
    opened = ~mines if opened is None else opened
    areas = cv2.connectedComponents(zeros.astype(np.uint8), connectivity=8)[1]
    return len(np.unique(areas[zeros & opened])) + int((lone_digits & opened).sum())
