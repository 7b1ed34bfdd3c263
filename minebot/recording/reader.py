"""Opening a recording, which may come from anyone and may have been cut off at any byte."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from minebot.core.geometry import Frame, Grid
from minebot.playing.events import Result
from minebot.recording import records
from minebot.recording.frames import Film
from minebot.recording.model import (
    FORMAT,
    FRAMES_FILE,
    LOG_FILE,
    VERSION,
    Game,
    Moment,
    RecordingError,
)
from minebot.rules import Classic, Rules

MAX_LOG_BYTES = 500_000_000
MAX_LINE_BYTES = 2_000_000
MAX_GAME_STEPS = 100_000
_MAX_GAME_CELLS = 400_000_000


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
                    scene = records.scene_of(record)
                    rows = [""] * scene.grid.rows
                elif record["type"] == "rules":
                    rules = records.rules_of(record)
                elif record["type"] == "step":
                    if scene is None:
                        raise ValueError("a step comes before its scene")
                    moments.append(records.moment_of(record, scene, rules, rows))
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
                assert moment.scene
                if moment.scene is not scene:
                    scene, film = moment.scene, Film(moment.scene)
                offset, length = moment.frame_span
                file.seek(offset)
                try:
                    frame = film.decode(file.read(min(length, 2 * film.most_bytes + 1024)))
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

    def _header(self, log: BinaryIO) -> records.Record:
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
        if (version := records.field(header, "version", int)) > VERSION:
            raise RecordingError(
                f"{self.folder} has format version {version}, and this minebot reads up to "
                f"{VERSION}: update minebot."
            )
        return header

    def _records(self, log: BinaryIO) -> Iterator[records.Record]:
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
                number = records.field(record, "number", int)
                if number in self._entries:
                    raise ValueError(f"game {number} starts twice")
                entry = self._entries[number] = _Entry(log.tell(), self._line)
            elif record["type"] == "step" and entry:
                if sum(records.frame_span_of(record)) > frames_size:
                    return
                entry.steps += 1
            elif record["type"] == "result" and entry:
                entry.result = records.result_of(record)
            elif record["type"] == "end":
                self.is_whole = True
