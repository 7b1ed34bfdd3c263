"""Telling a game from a picture of one, before the board has answered a click."""

from __future__ import annotations

import contextlib
import os
import re
from dataclasses import replace
from pathlib import Path

from minebot.core.folders import data_folder
from minebot.core.geometry import Grid
from minebot.desktop.game_window import is_browser
from minebot.desktop.ports import Window
from minebot.skins.model import Skin

_A_GAMES_NAME = re.compile("mine|sweep|bomb|d[eé]min|campo|saper")
_WINDOWS_KEPT = 20


def is_listed(window: Window, skin: Skin) -> bool:
    """Whether the skin says that this window's program is the game, and shows nothing else."""
    is_part = any(name in window.program for name in skin.programs)
    return window.program in skin.programs or (is_part and not is_browser(window))


def with_program(skin: Skin, window: Window) -> Skin:
    """`skin`, listing this window's program if its very name says that it is Minesweeper."""
    is_new = _A_GAMES_NAME.search(window.program) and window.program not in skin.programs
    return replace(skin, programs=(*skin.programs, window.program)) if is_new else skin


def has_played_in(window: Window, grid: Grid) -> bool:
    """Whether a board answered us at this very place. Another tab's picture would lie elsewhere."""
    return _entry(window, grid) in _entries()


def note_played_in(window: Window, grid: Grid) -> None:
    entry = _entry(window, grid)
    kept = [old for old in _entries() if old != entry][-_WINDOWS_KEPT:]
    with contextlib.suppress(OSError):  # forgetting only means asking again
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_text("\n".join([*kept, entry]), "utf-8")


def _entry(window: Window, grid: Grid) -> str:
    place = grid.moved(-window.box.left, -window.box.top).box
    return ascii((os.environ.get("DISPLAY"), window.id, window.program, *place))


def _entries() -> list[str]:
    try:
        return _file().read_text("utf-8", "replace").splitlines()
    except OSError:
        return []


def _file() -> Path:
    return data_folder() / "played-in.txt"
