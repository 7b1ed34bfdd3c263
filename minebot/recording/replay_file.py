"""The replay files that players exchange, as a source of one game."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np

from minebot.board import Board, Cell
from minebot.core.controls import Action
from minebot.core.geometry import Frame, Grid
from minebot.core.text import decode
from minebot.display.picture import draw_board
from minebot.game.classic import ClassicGame
from minebot.game.field import ClickLog, level_of
from minebot.recording.model import Game, RecordingError, game_of_clicks
from minebot.rules import Classic

Kind = Literal["open", "mark", "chord"]

READERS = {
    ".avf": "AvfVideo",
    ".rmv": "RmvVideo",
    ".mvf": "MvfVideo",
    ".evf": "EvfVideo",
    ".rawvf": None,
}
MAX_FILE_BYTES = 20_000_000
_MOST_SECONDS = 60
_MOST_CELLS = 400_000_000
_KINDS: dict[int, Kind] = {1: "mark", 3: "chord"}
"""By ms_toollib's `useful_level`. The others open a cell."""
_MOUSE_EVENT = re.compile(
    r"^ *(-?\d+\.?\d*) +([lrms][cr]) [-\d ]*\( *(-?\d{1,9}) +(-?\d{1,9}) *\)", re.MULTILINE
)


class ReplayFile:
    game_numbers = (1,)
    is_whole = True

    def __init__(self, path: Path, name: str | None = None) -> None:
        """`name` is what the person calls the file, where `path` is only a copy of it."""
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RecordingError(
                f"{path} is too large for a replay, at over 20 MB: check the file."
            )
        try:
            self._game, player = _read(path)
        except (ValueError, LookupError, ArithmeticError, subprocess.SubprocessError):
            raise RecordingError(
                f"{name or path} is no readable {path.suffix.lower()} replay: it is damaged, cut "
                "short, or from a version that is not known. Get a fresh copy."
            ) from None
        name = name or path.name
        self.title = f"{name}, played by {player}" if player else name

    def game(self, number: int) -> Game:
        return self._game

    def frames(self, game: Game) -> Iterator[tuple[Frame, Grid]]:
        return (draw_board(moment.board, flags_rules=False) for moment in game.moments)


def _parse(path: Path) -> Any:
    if find_spec("ms_toollib") is None:
        raise RecordingError(
            "Replay files need the package ms_toollib, which has no wheel for this computer: with"
            f" Rust installed, run `{sys.executable} -m pip install ms_toollib`."
        )
    # Started by its module's name, the child would import numba with this package, and be slow.
    worker = Path(__file__).with_name("replay_worker.py")
    reader = str(READERS[path.suffix.lower()])
    with tempfile.TemporaryDirectory() as folder:  # for the crash.log that ms_toollib may leave
        done = subprocess.run(
            [sys.executable, str(worker), reader, str(path.absolute())],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_MOST_SECONDS,
            check=True,
        )
    return json.loads(done.stdout)


def _read(path: Path) -> tuple[Game, str]:
    """The game and the player's name."""
    if path.suffix.lower() == ".rawvf":
        log, player = _read_rawvf(path.read_bytes())
        game = game_of_clicks(1, log)
    else:
        video = _parse(path)
        mines, player = np.array(video["layout"]) == -1, str(video["player"])
        clicks = []
        for seconds, level, row, column, was_open in video["clicks"]:
            kind = "chord" if was_open else _KINDS.get(level, "open")
            clicks.append((max(seconds, 0), Action(kind, (row, column))))
        game = game_of_clicks(1, ClickLog(mines, Classic(), clicks))
        # Only the clicks that changed something are listed, but the file counts them all.
        assert game.result
        result = replace(game.result, seconds=video["seconds"], clicks=video["click_count"])
        game = replace(game, result=result)
    if len(game.moments) < 2:
        raise ValueError("the replay holds no move")
    return game, player.strip()


def _read_rawvf(data: bytes) -> tuple[ClickLog, str]:
    """Headers, "Board:" with a row to a line, then "Events:". Gives the player's name too."""
    head, grid, events = re.split(
        r"(?im)^(?:board|events):[ \t]*$", "\n".join(decode(data).splitlines())
    )
    pairs = (line.partition(":") for line in head.splitlines())
    header = {key.strip().lower(): value.strip() for key, _, value in pairs}
    board = Board.from_rows(grid.split())
    if not set("".join(board.rows)) <= set("0*"):
        raise ValueError("the board holds more than mines and gaps")
    size = int(header.get("squaresize") or 16)
    is_on = {key: header.get(key, "").lower() == "on" for key in header}
    cycle = 3 if is_on.get("marks") or is_on.get("questionmarks") else 2
    game = ClassicGame(level_of(board.shown_mines), layout=board.shown_mines)
    clicks, started, was_idle = list[tuple[float, Action]](), None, False
    marks = Counter[Cell]()
    for seconds, kind, x, y, continues in _gestures(events):
        cell = y // size, x // size
        if not (0 <= cell[0] < board.height and 0 <= cell[1] < board.width):
            continue
        is_open = game.field.tiles[cell] <= 8
        marks[cell] += kind == "mark" and not is_open
        if kind == "mark" and not is_open and cycle == 3 and marks[cell] % 3 == 0:
            kind = (
                "chord"  # it takes off a question mark, which counts as a click that does nothing
            )
        elif kind == "open" and is_open and is_on.get("superclick"):
            kind = "chord"
        if continues and was_idle:
            clicks.pop()  # players do not count a right press that only began a chord
        was_idle = kind == "mark" and is_open
        game.play(action := Action(kind, cell))
        started = seconds if started is None and game.state != "fresh" else started
        clicks.append((0.0 if started is None else round(max(seconds - started, 0), 3), action))
        if len(clicks) * board.tiles.size > _MOST_CELLS:
            raise ValueError("the replay is too long")
    return ClickLog(board.shown_mines, Classic(), clicks), header.get("player", "")


def _gestures(events: str) -> Iterator[tuple[float, Kind, int, int, bool]]:
    """Presses and releases as clicks. With both buttons down, the first release is a chord.

    The last value is set for a chord that began with the right button's press.
    """
    held, is_chording, has_chorded, continues = set[str](), False, False, False
    for seconds, (button, motion), x, y in _MOUSE_EVENT.findall(events):
        kind: Kind | None = None
        if motion == "c":
            held.add("l" if button == "s" else button)
            is_chording = button in "sm" or held >= {"l", "r"}
            continues = is_chording and button == "l" and not has_chorded
            kind = "mark" if button == "r" and not is_chording else None
        else:
            held.discard(button)
            kind = "chord" if is_chording else "open" if button == "l" and not has_chorded else None
            has_chorded, is_chording = (has_chorded or is_chording) and bool(held), False
        if kind:
            yield float(seconds), kind, int(x), int(y), continues and kind == "chord"
