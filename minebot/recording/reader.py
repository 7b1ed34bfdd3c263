"""Opening a recording, which may come from anyone and may have been cut off at any byte.

Nothing in a log is trusted: a bad field raises ValueError, which is reported with its line.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import reduce
from operator import or_
from pathlib import Path
from typing import BinaryIO

from minebot.board import Board, Cell
from minebot.core.geometry import Frame, Grid
from minebot.core.images import MAX_PIXELS
from minebot.display.picture import draw_board
from minebot.game.field import ClickLog
from minebot.playing.events import Result
from minebot.recording.frames import FrameCodec
from minebot.recording.model import (
    FORMAT,
    FRAMES_FILE,
    LOG_FILE,
    VERSION,
    Game,
    Moment,
    RecordingError,
    Scene,
    game_of_clicks,
)
from minebot.recording.schema import HEADER, OUTLINES, RECORDS, Record, checked
from minebot.rules import Classic, Flags, Rules, check_size

MAX_LOG_BYTES = 500_000_000
MAX_LINE_BYTES = 2_000_000
MAX_GAME_STEPS = 100_000
_MAX_GAME_CELLS = 400_000_000


@dataclass
class _Entry:
    """Where a game starts in the log, so that only the games that are asked for are loaded."""

    offset: int
    line: int
    started: str | None
    steps: int = 0
    is_flags: bool = False
    result: Result | None = None


class Recording:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent if path.name in (LOG_FILE, FRAMES_FILE) else path
        self.title = self.folder.resolve().name
        self.is_whole = False
        self.damaged_lines: list[int] = []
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
            self.is_sample = header.get("sample") is True
            self._index(log)
        if self.damaged_lines and not self.game_numbers:
            raise self._damaged(f"line {self.damaged_lines[0]} of {LOG_FILE}")
        if not self.game_numbers:
            raise RecordingError(f"{path} was cut short before its first step: record again.")

    @property
    def game_numbers(self) -> list[int]:
        return [number for number, entry in self._entries.items() if entry.steps]

    @property
    def results(self) -> list[Result]:
        """Without a person's matches of Flags in which their colour was not recorded."""
        is_own = self.command in ("play", "demo")
        return [
            entry.result
            for entry in self._entries.values()
            if entry.result and (is_own or entry.result.player or not entry.is_flags)
        ]

    def start_of(self, number: int) -> str | None:
        return self._entries[number].started

    def game(self, number: int) -> Game:
        entry = self._entries[number]
        moments: list[Moment] = []
        rules: tuple[Rules, str] = (Classic(), "best")
        scene, rows, cells = None, list[str](), 0
        with self._open(LOG_FILE) as log:
            log.seek(entry.offset)
            self._line = entry.line
            for record in (checked(line, RECORDS) for line in self._lines(log)):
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
        if (version := checked(line, {None: HEADER})["version"]) > VERSION:
            raise RecordingError(
                f"{self.folder} has format version {version}, and this minebot reads up to "
                f"{VERSION}: update minebot."
            )
        return header

    def _lines(self, log: BinaryIO) -> Iterator[bytes]:
        """Each whole line. A last line without its end was being written as the run was killed."""
        while line := log.readline(MAX_LINE_BYTES):
            self._line += 1
            if len(line) == MAX_LINE_BYTES:
                raise ValueError("the line is too long")
            if line.endswith(b"\n"):
                yield line

    def _index(self, log: BinaryIO) -> None:
        """A damaged line spoils only the game that it is in, and is named if that is opened."""
        frames_size = self.inside(FRAMES_FILE).stat().st_size
        entry = None
        for line in self._lines(log):
            try:
                record = checked(line, OUTLINES)
            except (ValueError, RecursionError):
                self.damaged_lines.append(self._line)
                record = {"type": "clicks"}
            if record["type"] == "game":
                if (number := record["number"]) in self._entries:
                    raise ValueError(f"game {number} starts twice")
                self._entries.pop(record["replaces"], None)
                entry = self._entries[number] = _Entry(log.tell(), self._line, record["started"])
            elif record["type"] == "rules" and entry:
                entry.is_flags |= record["name"] == "flags"
            elif record["type"] == "step" and sum(record["frame"]) > frames_size:
                return
            elif record["type"] in ("step", "clicks") and entry:
                entry.steps += 1
            elif record["type"] == "result" and entry:
                entry.result = Result(**{each.name: record[each.name] for each in fields(Result)})
                entry = None
            elif record["type"] == "end":
                self.is_whole = True


def _scene_of(record: Record) -> Scene:
    grid, parts = Grid(record["x_edges"], record["y_edges"]), record["parts"]
    check_size(grid.columns, grid.rows)
    whole, block = reduce(or_, parts), record["block"]
    padded = sum((part.width + block) * (part.height + block) for part in parts)
    if max(whole.area, padded) > MAX_PIXELS:
        raise ValueError(f"its frames have more than {MAX_PIXELS:,} pixels")
    if whole & grid.box != grid.box:
        raise ValueError("the board lies outside its frame")
    return Scene(record["skin"], record["skin_file"], grid, parts, block)


def _rules_of(record: Record) -> tuple[Rules, str]:
    kind = Classic if record["name"] == "classic" else Flags
    return kind(*(record.get(each.name, "") for each in fields(kind))), record["strategy"]


def _moment_of(
    record: Record, scene: Scene, rules: tuple[Rules, str], rows_before: Sequence[str]
) -> Moment:
    changes = zip(record["rows"], rows_before, strict=False)
    tiles = Board.from_rows([old if new is None else new for new, old in changes]).tiles
    if len(record["rows"]) != scene.grid.rows or tiles.shape != scene.grid.shape:
        raise ValueError("'rows' does not fit the grid")
    board = Board(tiles, record["mine_count"], record["assumed_mines"], record["open_sides"])
    actions, decision, remembered = record["actions"], record["decision"], record["remembered"]
    chosen = (*decision.safe, decision.move or (0, 0)) if decision else ()
    _check_on(board, (*chosen, *remembered, *(action.cell for action in actions)))
    told = {key: record[key] for key in ("seconds", "state", "total_source", "panel")}
    return Moment(
        board=board,
        actions=actions,
        decision=decision,
        rules=rules[0],
        strategy=rules[1],
        scene=scene,
        frame_span=record["frame"],
        remembered=remembered,
        **told,
    )


def _click_log_of(record: Record, rules: Rules) -> ClickLog:
    board, clicks = Board.from_rows(record["mines"]), record["clicks"]
    if len(clicks) * board.tiles.size > _MAX_GAME_CELLS:
        raise ValueError("a game has too many steps")
    _check_on(board, [action.cell for _, action in clicks])
    return ClickLog(board.shown_mines, rules, clicks, record["practice"], player=record["player"])


def _check_on(board: Board, cells: Sequence[Cell]) -> None:
    if any(row >= board.height or column >= board.width for row, column in cells):
        raise ValueError("a cell is off the board")
