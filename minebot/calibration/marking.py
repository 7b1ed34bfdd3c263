"""Finding out how a game plants a flag, and what its marks and its hovered cells look like."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from minebot.board import Cell, Mask, Tile, cells_of
from minebot.calibration.camera import Camera, redrawn, touched
from minebot.calibration.notebook import Notebook
from minebot.core.controls import Action, FlagMethod
from minebot.core.geometry import Frame
from minebot.hands import Hands
from minebot.vision.evidence import Shot

METHODS: tuple[FlagMethod, ...] = ("right-click", "ctrl-click", "long-press", "shift-click")
_MARKS = (Tile.FLAG, Tile.QUESTION)


class Marking(NamedTuple):
    """`without` and `with_flag` show the whole screen, for finding the counter."""

    method: FlagMethod
    without: Frame
    with_flag: Frame


class _Mark(NamedTuple):
    hovered: Shot
    left_alone: Shot


def try_marking(
    hands: Hands,
    camera: Camera,
    notebook: Notebook,
    method: FlagMethod,
    safe: Cell,
    others: Sequence[Cell],
) -> Marking | None:
    """Try `method` on a cell that is proved safe, because it may simply open it.

    If it marks, the marks are learnt on `others` too: tiles may be chequered or shaded.
    """
    without = camera.screen.grab()
    opened = notebook.recognise(camera.shoot()).opened
    first = _cycle(hands, camera, method, safe, opened)
    if not first:
        return None
    cycles = {safe: first} | {cell: _cycle(hands, camera, method, cell, opened) for cell in others}
    for cell, marks in cycles.items():
        tiles = (*_MARKS[: len(marks) - 1], Tile.COVERED)
        for mark, tile in zip(marks, tiles, strict=False):
            notebook.vouch(mark.left_alone, {cell: tile})
            notebook.vouch_if_distinct(mark.hovered, {cell: tile})
    return Marking(method, without, first[0].left_alone.frame)


def _cycle(
    hands: Hands, camera: Camera, method: FlagMethod, cell: Cell, opened: Mask
) -> list[_Mark]:
    """Mark a cell until it is bare again: how it looks after each step. Empty if it never is."""
    start = last = camera.shoot()
    marks: list[_Mark] = []
    for _ in range(len(_MARKS) + 1):
        hands.perform(Action("mark", cell), method)
        hovered = camera.settled(last)
        if hands.obstacle() or _menu_beside(start, hovered, cell):
            _close_menu(hands, start, hovered, opened)
            hands.park()
            camera.settled(hovered)
            return []
        hands.park()
        camera.settled(hovered, patience=0.2)
        shot = Shot(camera.screen.grab(), camera.grid)
        if not touched(last, shot)[cell]:
            return []
        marks.append(_Mark(hovered, shot))
        if not touched(start, shot)[cell]:
            return marks
        last = shot
    return []


def _close_menu(hands: Hands, start: Shot, shot: Shot, opened: Mask) -> None:
    """A click beside a menu closes it. On an open cell, it does no harm if it gets through."""
    clear = ~touched(start, shot)
    room = cv2.distanceTransform(clear.astype(np.uint8), cv2.DIST_C, 3)
    merit = np.minimum(room, 3) + 3 * (opened & (room > 1))
    if clear.any():
        hands.perform(Action("open", cells_of(merit == merit.max())[0]))


def _menu_beside(start: Shot, shot: Shot, cell: Cell) -> bool:
    """A menu opens with its corner at the pointer, so it hides only a quarter of the cell."""
    number = cell[0] * shot.shape[1] + cell[1]
    change = abs(shot.patches[number] - start.patches[number]).max(axis=2) > 12
    quarters = sorted(change.reshape(2, len(change) // 2, 2, -1).mean(axis=(1, 3)).ravel())
    return bool(quarters[-1] > 0.6 and quarters[1] < 0.1 and redrawn(start, shot).sum() > 3)
