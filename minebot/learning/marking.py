"""Finding out how a game plants a flag, and what its marks look like."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from minebot.board import Cell, Tile
from minebot.controls import Action, FlagMethod
from minebot.geometry import Frame
from minebot.hands import Hands
from minebot.learning.camera import Camera, redrawn, touched
from minebot.learning.evidence import Shot
from minebot.learning.notebook import Notebook

METHODS: tuple[FlagMethod, ...] = ("right-click", "ctrl-click", "long-press", "shift-click")
_MARKS = (Tile.FLAG, Tile.QUESTION)


class Marking(NamedTuple):
    """`without` and `with_flag` show the whole screen, for finding the counter."""

    method: FlagMethod
    without: Frame
    with_flag: Frame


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
    cycle = _cycle(hands, camera, method, safe)
    if cycle is None:
        return None
    cycles = [(safe, cycle), *((cell, _cycle(hands, camera, method, cell)) for cell in others)]
    for cell, shots in cycles:
        for shot, tile in zip(shots or (), _MARKS, strict=False):
            notebook.vouch(shot, {cell: tile})
    return Marking(method, without, cycle[0].frame)


def _cycle(hands: Hands, camera: Camera, method: FlagMethod, cell: Cell) -> list[Shot] | None:
    """Mark a cell until it is bare again: a shot of each mark. None if it does not come round."""
    start = last = camera.shoot()
    shots: list[Shot] = []
    for _ in range(len(_MARKS) + 2):
        hands.perform(Action("mark", cell), method)
        hands.park()
        shot = camera.settled(last)
        if hands.has_dialog() or hands.obstacle() or _menu_beside(start, shot, cell):
            hands.gesture("escape")
            camera.settled(shot)
            return None
        if not touched(last, shot)[cell]:
            return None
        if not redrawn(start, shot)[cell]:
            return shots or None
        shots.append(Shot(camera.screen.grab(), camera.grid))
        last = shot
    return None


def _menu_beside(start: Shot, shot: Shot, cell: Cell) -> bool:
    """A menu opens with its corner at the pointer, so it hides only a quarter of the cell."""
    number = cell[0] * shot.shape[1] + cell[1]
    change = abs(shot.patches[number] - start.patches[number]).max(axis=2) > 12
    quarters = sorted(change.reshape(2, len(change) // 2, 2, -1).mean(axis=(1, 3)).ravel())
    return bool(quarters[-1] > 0.6 and quarters[1] < 0.1 and redrawn(start, shot).sum() > 3)
