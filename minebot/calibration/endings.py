"""The looks of a loss and of a win, from how the board changes at the end.

A dialog or an animation may lie over any part of it, so only cells in the clear are labelled.
"""

from __future__ import annotations

import time

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, cells_of, count_around
from minebot.calibration.camera import Camera, redrawn, touched
from minebot.calibration.notebook import Notebook
from minebot.vision.evidence import Shot
from minebot.vision.groups import Group, Numbers, sort_cells
from minebot.vision.marks import plain_deductions

_BEAT = 0.25
_QUIET_BEATS = 3
_LONGEST = 10
_JUMBLE = 4


def watch_ending(camera: Camera, before: Shot, board: Board) -> tuple[Shot, Mask]:
    """The shot that shows most of the ending, and its cells that are still and not covered up.

    `before` shows `board`, the last position of the game.
    """
    deadline = time.monotonic() + _LONGEST
    shot, quiet = camera.shoot(), 0
    best = shot, np.zeros(shot.shape, bool), -1
    while quiet < _QUIET_BEATS and time.monotonic() < deadline:
        camera.sleep(_BEAT)
        last, shot = shot, camera.shoot()
        moving = touched(last, shot)
        quiet = 0 if moving.any() else quiet + 1
        clear = ~moving & ~_covered_up(before, board, shot)
        shown = int((clear & redrawn(before, shot)).sum())
        if shown >= best[2]:
            best = shot, clear, shown
    return best[:2]


def is_covered_up(before: Shot, board: Board, shot: Shot) -> bool:
    """Whether something now lies over the open cells. A few may just have changed colour."""
    lost_from_sight = board.opened & redrawn(before, shot)
    return bool((lost_from_sight & (count_around(lost_from_sight) >= 3)).any())


def learn_loss(notebook: Notebook, before: Shot, board: Board, end: Shot, clear: Mask) -> None:
    sorting = sort_cells([end], most=end.patches.shape[0])
    assert sorting
    mines, safe = plain_deductions(board.tiles.astype(np.int64))
    now = notebook.recognise(end)
    new = clear & redrawn(before, end) & now.showing(Tile.UNREADABLE)
    jumbled = _jumbled(sorting.maps[0], redrawn(before, end) & now.showing(Tile.UNREADABLE))
    flagged = board.showing(Tile.FLAG)
    unmarked = board.showing(Tile.COVERED)
    labels: dict[Cell, int] = {}
    for number, group in enumerate(sorting.groups):
        here = (sorting.maps[0] == number) & new
        if jumbled[here].all():
            continue
        if group.plain:
            # Some games darken what is still covered.
            if (here & unmarked).sum() > max(0.4 * unmarked.sum(), 5) and not (
                here & board.opened
            ).any():
                labels |= dict.fromkeys(cells_of(here & unmarked), Tile.COVERED)
        elif (here & unmarked).any():
            if not (here & safe).any() and ((here & mines).any() or _is_round(group)):
                labels |= dict.fromkeys(cells_of(here & unmarked), Tile.MINE)
        elif (here & flagged & mines).any() and not (here & safe).any():
            labels |= dict.fromkeys(cells_of(here & flagged), Tile.FLAG)
        elif (here & flagged & safe).any() and not (here & mines).any():
            labels |= dict.fromkeys(cells_of(here & flagged), Tile.WRONG_FLAG)
    notebook.vouch(end, labels)


def learn_win(notebook: Notebook, end: Shot, clear: Mask, mines: Mask) -> None:
    """Whatever a win puts on the mines says what a flag does."""
    sorting = sort_cells([end], most=end.patches.shape[0])
    assert sorting
    new = clear & notebook.recognise(end).showing(Tile.UNREADABLE)
    for number, group in enumerate(sorting.groups):
        here = sorting.maps[0] == number
        if not group.plain and not _is_round(group) and group.size > 2 and mines[here].all():
            notebook.vouch(end, dict.fromkeys(cells_of(here & new), Tile.FLAG))


def _jumbled(labels: Numbers, strange: Mask) -> Mask:
    """The cells amid many strange looks, as under a banner. Mines are all much alike."""
    looks = (strange & (labels == label) for label in np.unique(labels[strange]))
    kinds = sum((here | (count_around(here) > 0) for here in looks), np.zeros(labels.shape, int))
    return np.asarray(kinds >= _JUMBLE)


def _is_round(group: Group) -> bool:
    return group.glyph.roundness > 0.68 and group.glyph.resembles["mine"] > 0.75


def _covered_up(before: Shot, board: Board, shot: Shot) -> Mask:
    """The rectangle around the open cells that something lies over, and the cells beside it."""
    covered_up = np.zeros(shot.shape, bool)
    if is_covered_up(before, board, shot):
        rows, columns = np.nonzero(board.opened & redrawn(before, shot))
        if len(rows) > 0.8 * board.opened.sum():
            return ~covered_up  # dimmed all over
        covered_up[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] = True
    return covered_up | (count_around(covered_up) > 0)
