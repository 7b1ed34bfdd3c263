"""What the loop senses, and how one reading relates to the one before."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from minebot.board import Board, Mask, Tile
from minebot.core.geometry import Box, Frame, Grid
from minebot.eyes import Observation
from minebot.playing.events import Outcome
from minebot.skins.model import SIDES
from minebot.vision.cells import beside


class Turn(NamedTuple):
    """An observation that has settled, and its place in the game."""

    seen: Observation
    starts_game: bool = False
    outcome: Outcome | None = None
    needs_move: bool = True

    @property
    def is_inferred(self) -> bool:
        """Whether the board alone does not show this outcome. A Flags board's state is red's."""
        seen = self.seen
        return not seen.is_over or (seen.skin.rules == "classic" and seen.state != self.outcome)


def is_new_game(now: Observation, before: Observation | None) -> bool:
    if before is None or now.board.tiles.shape != before.board.tiles.shape:
        return True
    if now.state == "fresh":
        return before.state != "fresh" and _revealed(before.board).any().item()
    return is_another_board(now.board, before.board)


def is_another_board(now: Board, before: Board) -> bool:
    """A few open cells that change are a misreading. Many are another board."""
    comparable = _revealed(before) & ~now.showing(Tile.UNREADABLE)
    changed = comparable & (now.tiles != before.tiles)
    return bool(changed.sum() > max(comparable.sum() / 4, 1))


def newly_unreadable(now: Board, before: Board | None) -> Mask:
    unreadable = now.showing(Tile.UNREADABLE)
    if before is None or before.tiles.shape != now.tiles.shape:
        return unreadable
    return unreadable & ~before.showing(Tile.UNREADABLE)


def is_displaced(now: Observation, before: Observation) -> bool:
    """Whether something else may lie under the grid now: clues or both margins have changed."""
    if now is before or now.grid != before.grid:
        return False
    board, was = now.board, before.board
    changed = _revealed(was) & (board.tiles != was.tiles)
    if changed.sum() > 1 or newly_unreadable(board, was).sum() >= min(board.tiles.shape):
        return True
    left, top, right, bottom = (
        share > 0.08 for share in margin_changes(now.frame, before.frame, now.grid)
    )
    return (left and right) or (top and bottom)


def has_moved(now: Observation, before: Observation) -> bool:
    """By more than two searches of one board may differ."""
    return bool(np.abs(np.subtract(now.grid.box, before.grid.box)).max() > 2)


def is_gone(seen: Observation) -> bool:
    return bool(seen.board.showing(Tile.UNREADABLE).mean() > 0.5)


def margin_changes(frame: Frame, other: Frame, grid: Grid) -> list[float]:
    """For each side of the board, the share that differs of a strip one cell deep."""
    return [
        _share_changed(frame, other, beside(grid.box, side, 0, grid.cell_size)) for side in SIDES
    ]


def is_in_place(now: Observation, before: Observation) -> bool:
    """Whether the same game is still there, if dimmed or partly under a banner: its edges are."""
    if now.shows_same(before):
        return True
    box = now.frame.box & before.frame.box
    if has_moved(now, before) or not box.area:
        return False
    was, edges = (
        cv2.Laplacian(seen.frame.crop(box).pixels[..., 1], cv2.CV_16S) for seen in (before, now)
    )
    strong = np.abs(was) > 12
    # In another picture, as many edges have the opposite sign as the same. A new ground turns most.
    return bool(strong.any() and abs((np.sign(was) * np.sign(edges))[strong].mean()) > 0.25)


def _share_changed(frame: Frame, other: Frame, box: Box) -> float:
    box &= frame.box & other.box
    if not box.area:
        return 0
    return float(np.mean(cv2.absdiff(frame.crop(box).pixels, other.crop(box).pixels) > 12))


def _revealed(board: Board) -> Mask:
    return np.asarray(board.opened | board.shown_mines)
