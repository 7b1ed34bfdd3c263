"""Telling a game from a picture of one, before the board has answered a click."""

from __future__ import annotations

import contextlib
import os
import re
from dataclasses import replace
from pathlib import Path

from minebot.core.folders import data_folder
from minebot.core.geometry import Grid
from minebot.desktop.ports import Window
from minebot.skins.model import Skin

_HOSTS = re.compile(
    "chrom|firefox|safari|edge|opera|brave|vivaldi|browser|epiphany|librewolf|electron|discord"
    "|slack|view|image|photo|paint|gimp|feh|eog|loupe|xiv|display|okular|evince|office|word"
    "|explorer|finder|mpv|vlc|term|konsole|ristretto|thumb|nomacs|eom|shotwell|krita|inkscape"
    "|zathura|acrobat|^zen|falkon|konqueror|telegram|signal|whatsapp|teams|zoom|mail|thunderbird"
    "|outlook|irfan|imv|picture|screenshot|snip"
)
"""Programs that show whatever they are given: browsers, viewers, editors and terminals."""
_LEAST_SHARE = 0.25
_WINDOWS_KEPT = 20


def is_host(window: Window) -> bool:
    return bool(_HOSTS.search(window.program))


def is_games_own(window: Window, grid: Grid, skin: Skin) -> bool:
    """Whether the window holds nothing but the game. If not, it may change under us."""
    if skin.programs and window.program:
        is_listed = any(name in window.program for name in skin.programs)
        return window.program in skin.programs or (is_listed and not is_host(window))
    return not is_host(window) and grid.box.area >= _LEAST_SHARE * window.box.area


def with_program(skin: Skin, window: Window) -> Skin:
    """`skin`, vouching for the program of this window as the game's own, unless it is a host."""
    is_new = window.program and not is_host(window) and window.program not in skin.programs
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
