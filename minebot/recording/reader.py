"""Opening a recording, which may come from anyone and may have been cut off at any byte.

Nothing in a log is trusted: a bad field raises ValueError, which is reported with its line.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from operator import or_
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, get_args

from minebot.board import SIDES, Board, Cell
from minebot.core.controls import Action
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.images import MAX_PIXELS
from minebot.core.status import Panel, State, TotalSource
from minebot.display.picture import draw_board
from minebot.game.field import ClickLog
from minebot.playing.events import Outcome, Result
from minebot.recording.frames import FrameCodec
from minebot.recording.model import (
    FORMAT,
    FRAMES_FILE,
    LOG_FILE,
    VERSION,
    Decision,
    Game,
    Moment,
    RecordingError,
    Scene,
    game_of_clicks,
)
from minebot.rules import MAX_SIDE, Classic, Flags, Player, Rules, check_size

MAX_LOG_BYTES = 500_000_000
MAX_LINE_BYTES = 2_000_000
MAX_GAME_STEPS = 100_000
_MAX_GAME_CELLS = 400_000_000
T = TypeVar("T")
Record = dict[str, Any]
_FARTHEST = 1_000_000
_MOST_PARTS = 32
_MOST_SECONDS = 1e9


@dataclass
class _Entry:
    """Where a game starts in the log, so that only the games that are asked for are loaded."""

    offset: int
    line: int
    steps: int = 0
    result: Result | None = None


class Recording:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent if path.name in (LOG_FILE, FRAMES_FILE) else path
        self.title = self.folder.resolve().name
        self.is_whole = False
        self._entries: dict[int, _Entry] = {}
        self._line = 1
        if not (self.folder / LOG_FILE).exists():
            raise RecordingError(
                f"{path} is no recording, as it has no {LOG_FILE}: `minebot replay` lists yours."
            )
        with self._open(LOG_FILE) as log:
            if log.seek(0, 2) > MAX_LOG_BYTES:
                raise RecordingError(
                    f"{path} is too large: a log may have {MAX_LOG_BYTES // 10**6} MB. "
                    "Record fewer games in one run."
                )
            log.seek(0)
            header = self._header(log)
            self.command, self.started = str(header.get("command")), str(header.get("started"))
            self._index(log)
        if not self.game_numbers:
            raise RecordingError(f"{path} was cut short before its first step: record again.")

    @property
    def game_numbers(self) -> list[int]:
        return [number for number, entry in self._entries.items() if entry.steps]

    @property
    def results(self) -> list[Result]:
        return [entry.result for entry in self._entries.values() if entry.result]

    def game(self, number: int) -> Game:
        entry = self._entries[number]
        moments: list[Moment] = []
        rules: tuple[Rules, str] = (Classic(), "best")
        scene, rows, cells = None, list[str](), 0
        with self._open(LOG_FILE) as log:
            log.seek(entry.offset)
            self._line = entry.line
            for record in self._records(log):
                if record["type"] == "scene":
                    scene = _scene_of(record)
                    rows = [""] * scene.grid.rows
                elif record["type"] == "rules":
                    rules = _rules_of(record)
                elif record["type"] == "clicks":
                    return game_of_clicks(number, _click_log_of(record, rules[0]))
                elif record["type"] == "step":
                    if scene is None:
                        raise ValueError("a step comes before its scene")
                    moments.append(_moment_of(record, scene, rules, rows))
                    rows, cells = moments[-1].board.rows, cells + moments[-1].board.tiles.size
                    if len(moments) > MAX_GAME_STEPS or cells > _MAX_GAME_CELLS:
                        raise ValueError("a game has too many steps")
                    if len(moments) == entry.steps:
                        break
        return Game(number, moments, entry.result, by_person=self.command == "advise")

    def frames(self, game: Game) -> Iterator[tuple[Frame, Grid]]:
        scene = None
        with self._open(FRAMES_FILE) as file:
            for index, moment in enumerate(game.moments, 1):
                if moment.scene is None:
                    yield draw_board(moment.board, moment.rules.name == "flags")
                    continue
                if moment.scene is not scene:
                    scene, codec = moment.scene, FrameCodec(moment.scene)
                offset, length = moment.frame_span
                file.seek(offset)
                try:
                    frame = codec.decode(file.read(min(length, 2 * codec.most_bytes + 1024)))
                except ValueError:
                    raise self._damaged(f"the frame of game {game.number}, step {index}") from None
                yield frame, moment.scene.grid

    def inside(self, name: str) -> Path:
        """A file of this recording. A name or a link that leads out of its folder is refused."""
        try:
            path = (self.folder / name).resolve()
            is_inside = path.is_relative_to(self.folder.resolve())
            is_file = is_inside and path.is_file()
        except (OSError, ValueError, RuntimeError):
            is_inside, is_file = True, False
        if not is_inside:
            raise RecordingError(
                f"{self.folder} points outside its own folder, at {name[:80]!r}: it is not opened."
            )
        if not is_file:
            raise RecordingError(f"{self.folder} lacks {name[:80]!r}: copy the whole folder.")
        return path

    @contextmanager
    def _open(self, name: str) -> Iterator[BinaryIO]:
        try:
            with self.inside(name).open("rb") as file:
                yield file
        except OSError as error:
            raise RecordingError(f"Cannot read {self.folder / name}: {error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            cause = "it is not JSON" if isinstance(error, json.JSONDecodeError) else error
            raise self._damaged(f"line {self._line} of {LOG_FILE} ({cause})") from None

    def _damaged(self, place: str) -> RecordingError:
        return RecordingError(f"{self.folder} is damaged at {place}: get a fresh copy.")

    def _header(self, log: BinaryIO) -> Record:
        line = log.readline(MAX_LINE_BYTES)
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        if header is None and not line.endswith(b"\n") and b'{"format"'.startswith(line[:9]):
            raise RecordingError(
                f"{self.folder} was cut short before its first step: record again."
            )
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise RecordingError(
                f"{self.folder} is not a minebot recording: `minebot replay` lists yours."
            )
        if (version := _field(header, "version", int)) > VERSION:
            raise RecordingError(
                f"{self.folder} has format version {version}, and this minebot reads up to "
                f"{VERSION}: update minebot."
            )
        return header

    def _records(self, log: BinaryIO) -> Iterator[Record]:
        """Each whole line. A last line without its end was being written as the run was killed."""
        while line := log.readline(MAX_LINE_BYTES):
            self._line += 1
            if len(line) == MAX_LINE_BYTES:
                raise ValueError("the line is too long")
            if not line.endswith(b"\n"):
                return
            record = json.loads(line)
            if not isinstance(record, dict) or "type" not in record:
                raise ValueError("the line is no record")
            yield record

    def _index(self, log: BinaryIO) -> None:
        frames_size = self.inside(FRAMES_FILE).stat().st_size
        entry = None
        for record in self._records(log):
            if record["type"] == "game":
                number = _field(record, "number", int)
                if number in self._entries:
                    raise ValueError(f"game {number} starts twice")
                entry = self._entries[number] = _Entry(log.tell(), self._line)
            elif record["type"] == "step" and entry:
                if sum(_frame_span_of(record)) > frames_size:
                    return
                entry.steps += 1
            elif record["type"] == "clicks" and entry:
                entry.steps += 1
            elif record["type"] == "result" and entry:
                entry.result = _result_of(record)
            elif record["type"] == "end":
                self.is_whole = True


def _field(record: Record, name: str, kind: type[T]) -> T:
    value = record.get(name)
    if type(value) is not kind:
        raise ValueError(f"{name!r} is missing or of the wrong kind")
    return value


def _scene_of(record: Record) -> Scene:
    grid = Grid(_edges(record, "x_edges"), _edges(record, "y_edges"))
    check_size(grid.columns, grid.rows)
    parts = tuple(Box(*_whole_numbers(part, 4)) for part in _field(record, "parts", list))
    if not 0 < len(parts) <= _MOST_PARTS or any(min(part[2:]) < 1 for part in parts):
        raise ValueError("'parts' is no list of boxes")
    whole, block = reduce(or_, parts), _number(record.get("block"), 8, 1024)
    padded = sum((part.width + block) * (part.height + block) for part in parts)
    if max(whole.area, padded) > MAX_PIXELS:
        raise ValueError(f"its frames have more than {MAX_PIXELS:,} pixels")
    if whole & grid.box != grid.box:
        raise ValueError("the board lies outside its frame")
    return Scene(
        _field(record, "skin", str), _field(record, "skin_file", str), grid, parts, int(block)
    )


def _rules_of(record: Record) -> tuple[Rules, str]:
    strategy = _choice(record, "strategy", ("best", "safest"))
    if _choice(record, "name", ("classic", "flags")) == "classic":
        return Classic(record.get("first_click", "")), strategy
    bombs = _field(record, "my_bomb", bool), _field(record, "their_bomb", bool)
    return Flags(record.get("me", ""), *bombs, record.get("bomb", "")), strategy


def _result_of(record: Record) -> Result:
    return Result(
        _choice(record, "outcome", get_args(Outcome)),
        _number(record.get("seconds"), 0, _MOST_SECONDS),
        int(_number(record.get("clicks"), 0, _FARTHEST)),
        int(_number(record.get("guesses"), 0, _FARTHEST)),
        _field(record, "lost_on_safe", bool),
        record.get("inferred") is True,
        _optional(record, "evidence", str) or "",
    )


def _frame_span_of(record: Record) -> tuple[int, int]:
    offset, length = _field(record, "frame", list)
    return int(_number(offset, 0, 2**50)), int(_number(length, 0, 2**31))


def _moment_of(
    record: Record, scene: Scene, rules: tuple[Rules, str], rows_before: Sequence[str]
) -> Moment:
    board = _board(record, scene.grid, rows_before)
    return Moment(
        _number(record.get("seconds"), 0, _MOST_SECONDS),
        board,
        _choice(record, "state", get_args(State)),
        tuple(_action(entry, board) for entry in _optional(record, "actions", list) or ()),
        _decision(_optional(record, "decision", dict), board),
        *rules,
        total_source=_choice(record, "total_source", get_args(TotalSource)),
        panel=_panel(_optional(record, "panel", dict) or {}),
        scene=scene,
        frame_span=_frame_span_of(record),
        remembered=tuple(
            _cell(each, board) for each in _optional(record, "remembered", list) or ()
        ),
    )


def _click_log_of(record: Record, rules: Rules) -> ClickLog:
    rows, entries = _field(record, "mines", list), _field(record, "clicks", list)
    if not all(type(row) is str for row in rows):
        raise ValueError("'mines' is no list of rows")
    board = Board.from_rows(rows)
    if len(entries) * board.tiles.size > _MAX_GAME_CELLS:
        raise ValueError("a game has too many steps")
    if not all(type(entry) is list and entry for entry in entries):
        raise ValueError("'clicks' is no list of clicks")
    clicks = [(_number(entry[0], 0, _MOST_SECONDS), _action(entry[1:], board)) for entry in entries]
    return ClickLog(board.shown_mines, rules, clicks, bool(_optional(record, "practice", bool)))


def _board(record: Record, grid: Grid, rows_before: Sequence[str]) -> Board:
    changes = _field(record, "rows", list)
    if len(changes) != grid.rows:
        raise ValueError("'rows' does not fit the grid")
    rows = [old if new is None else new for new, old in zip(changes, rows_before, strict=True)]
    if any(type(row) is not str or len(row) != grid.columns for row in rows):
        raise ValueError("'rows' does not fit the grid")
    board = Board.from_rows(rows, _optional(record, "mine_count", int))
    if sides := _optional(record, "open_sides", list):
        return replace(board, open_sides=tuple(side for side in SIDES if side in sides))
    if (assumed := _optional(record, "assumed_mines", int)) is None:
        return board
    return replace(board, assumed_mines=int(_number(assumed, 0, MAX_SIDE**2)))


def _decision(record: Record | None, board: Board) -> Decision | None:
    if record is None:
        return None
    return Decision(
        None if record.get("move") is None else _cell(record["move"], board),
        _number(record.get("risk"), 0, 1),
        _field(record, "reason", str),
        tuple(_cell(entry, board) for entry in _field(record, "safe", list)),
        bool(_optional(record, "bomb", bool)),
    )


def _action(entry: Any, board: Board) -> Action:
    if type(entry) is not list or not entry or entry[0] not in ("open", "mark", "chord", "bomb"):
        raise ValueError("an action is of no known kind")
    return Action(entry[0], _cell(entry[1:], board))


def _panel(record: Record) -> Panel:
    turn = _choice(record, "turn", (None, *get_args(Player)))
    return Panel(turn, _optional(record, "red_bomb", bool), _optional(record, "blue_bomb", bool))


def _cell(entry: Any, board: Board) -> Cell:
    row, column = _whole_numbers(entry, 2)
    if not (0 <= row < board.height and 0 <= column < board.width):
        raise ValueError("a cell is off the board")
    return row, column


def _edges(record: Record, name: str) -> tuple[float, ...]:
    edges = tuple(_number(edge, -_FARTHEST, _FARTHEST) for edge in _field(record, name, list))
    if any(after - before < 2 for before, after in pairwise(edges)):
        raise ValueError(f"{name!r} does not rise")
    return edges


def _whole_numbers(entry: Any, count: int) -> list[int]:
    if type(entry) is not list or len(entry) != count:
        raise ValueError(f"a list of {count} numbers is expected")
    return [int(_number(value, -_FARTHEST, _FARTHEST)) for value in entry]


def _number(value: Any, least: float, most: float) -> float:
    if type(value) not in (int, float) or not least <= value <= most:
        raise ValueError("a number is missing or out of range")
    return float(value)


def _optional(record: Record, name: str, kind: type[T]) -> T | None:
    return None if record.get(name) is None else _field(record, name, kind)


def _choice(record: Record, name: str, choices: tuple[Any, ...]) -> Any:
    if record.get(name) not in choices:
        raise ValueError(f"{name!r} has an unknown value")
    return record.get(name)
