"""Showing the person which cells could not be believed."""

from __future__ import annotations

import time
from collections.abc import Sequence

import cv2

from minebot.board import Cell, name_cell
from minebot.core.folders import data_folder
from minebot.core.images import encode_png
from minebot.core.text import counted
from minebot.eyes import Observation

_MAGENTA = (255, 0, 255)
_PICTURES_KEPT = 20


def describe_doubt(seen: Observation, cells: Sequence[Cell], problem: str | None = None) -> str:
    """One message. It names a picture of the board with the cells framed, saved here."""
    if problem is None:
        problem = (
            f"The reading of {counted(len(cells), 'cell')} cannot be trusted, the first at"
            f" {name_cell(cells[0])}."
        )
    lesson = f"{seen.skin.name} --add" if seen.skin.origin else "NAME"
    remedy = f"If it misreads, teach it with `minebot calibrate {lesson}`."
    try:
        return f"{problem} See {_save_picture(seen, cells)}. {remedy}"
    except OSError:
        return f"{problem} {remedy}"


def _save_picture(seen: Observation, cells: Sequence[Cell]) -> str:
    board = seen.frame.crop(seen.grid.box)
    grid, pixels = seen.grid.moved(-board.left, -board.top), board.pixels.copy()
    for cell in cells:
        cv2.rectangle(pixels, tuple(grid.cell_box(cell)), _MAGENTA, 2)
    stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() % 10**6:06}"
    path = data_folder() / "doubts" / f"{stamp}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_png(pixels))
    for old in sorted(path.parent.glob("*.png"))[:-_PICTURES_KEPT]:
        old.unlink()
    return str(path)
