"""The replay files that players exchange, as a source of one game."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, count_around
from minebot.core.controls import Action
from minebot.core.geometry import Frame, Grid
from minebot.core.status import State
from minebot.display.picture import draw_board
from minebot.playing.events import Outcome, Result
from minebot.recording.model import Game, Moment, RecordingError

READERS = {".avf": "AvfVideo", ".rmv": "RmvVideo", ".mvf": "MvfVideo", ".evf": "EvfVideo"}
MAX_FILE_BYTES = 20_000_000
_MOST_SECONDS = 60
_FLAGGING = 1
_THEIR_FLAG = 11


class ReplayFile:
    game_numbers = (1,)
    is_whole = True

    def __init__(self, path: Path) -> None:
        try:
            video = _parse(path)
            self._game = _game_of(video)
        except (ValueError, LookupError, subprocess.SubprocessError):
            raise RecordingError(
                f"{path} is no readable {path.suffix.lower()} replay: it is damaged, cut short, or "
                "from a version that ms_toollib does not know. Get a fresh copy."
            ) from None
        player = str(video["player"]).strip()
        self.title = f"{path.name}, played by {player}" if player else path.name

    def game(self, number: int) -> Game:
        return self._game

    def frames(self, game: Game) -> Iterator[tuple[Frame, Grid]]:
        return (draw_board(moment.board, flags_rules=False) for moment in game.moments)


def _parse(path: Path) -> Any:
    if find_spec("ms_toollib") is None:
        raise RecordingError(
            "Replay files need the optional package ms_toollib: `pip install ms_toollib`, "
            "or install minebot with its extra `replays`."
        )
    if path.stat().st_size > MAX_FILE_BYTES:
        raise RecordingError(f"{path} is too large for a replay, at over 20 MB: check the file.")
    # Started by its module's name, the child would import numba with this package, and be slow.
    worker = Path(__file__).with_name("replay_worker.py")
    done = subprocess.run(
        [sys.executable, str(worker), READERS[path.suffix.lower()], str(path)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=_MOST_SECONDS,
        check=True,
    )
    return json.loads(done.stdout)


def _game_of(video: Any) -> Game:
    mines = np.array(video["layout"]) == -1
    moments: list[Moment] = []
    after, outcome = Board.fresh(mines.shape[1], mines.shape[0]), None
    for click in video["clicks"]:
        board, after = _board(click["before"], mines), _board(click["after"], mines)
        actions = _actions(board, (click["cell"][0], click["cell"][1]), click["kind"])
        state: State = "playing" if board.opened.any() else "fresh"
        moments.append(Moment(max(click["seconds"], 0), board, state, actions))
        if any(kind == "open" and mines[cell] for kind, cell in actions):
            outcome = "lost"
            break
    if not moments:
        raise ValueError("the replay holds no move")
    ending: Outcome = "lost" if outcome else "won" if (after.opened | mines).all() else "stopped"
    if ending == "lost":
        after = _with_mines_shown(after, mines)
    moments.append(Moment(video["seconds"], after, "playing" if ending == "stopped" else ending))
    result = Result(ending, video["seconds"], video["click_count"], guesses=0)
    return Game(1, moments, result, by_person=True, layout=mines)


def _board(cells: list[list[int]], mines: Mask) -> Board:
    theirs = np.array(cells)
    marks = np.where(theirs == _THEIR_FLAG, Tile.FLAG, Tile.COVERED)
    is_open = (theirs >= 0) & (theirs <= 8) & ~mines
    return Board(np.where(is_open, count_around(mines), marks), int(mines.sum()))


def _with_mines_shown(board: Board, mines: Mask) -> Board:
    tiles, flags = board.tiles.copy(), board.showing(Tile.FLAG)
    tiles[mines & ~flags], tiles[flags & ~mines] = Tile.MINE, Tile.WRONG_FLAG
    return Board(tiles, board.mine_count)


def _actions(board: Board, cell: Cell, kind: int) -> tuple[Action, ...]:
    if kind == _FLAGGING:
        return (Action("mark", cell),)
    is_chord = board.opened[cell]
    cells = board.neighbours(cell) if is_chord else [cell]
    return tuple(Action("open", cell) for cell in cells if board.tiles[cell] == Tile.COVERED)
