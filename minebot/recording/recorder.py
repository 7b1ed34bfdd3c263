"""The listener that writes a run to disk as it happens."""

from __future__ import annotations

import itertools
import json
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import asdict
from datetime import datetime, timedelta
from io import FileIO
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from minebot import __version__
from minebot.brain import built_in
from minebot.core.folders import recordings_folder
from minebot.core.status import Panel
from minebot.game.field import ClickLog
from minebot.playing.events import Event, GameEnded, Notice, Step
from minebot.recording.frames import FrameCodec
from minebot.recording.model import (
    FORMAT,
    FRAMES_FILE,
    LOG_FILE,
    ROUTINE_REASON,
    VERSION,
    Scene,
    game_of_clicks,
)
from minebot.recording.schema import Record
from minebot.skins.store import save_skin
from minebot.skins.yaml_fields import SkinError

LARGE_FOLDER_BYTES = 500_000_000
_MOST_PENDING = 16


class Recorder:
    """Makes a folder in `parent` at the first step. Use it as a context manager.

    Reasons, frames and the disk are dealt with on a thread of its own, in the pauses of play.
    It never raises on a full or read-only disk: it calls `warn` once and records no more.
    """

    def __init__(self, parent: Path | None, command: str, warn: Callable[[str], None]) -> None:
        self._parent = parent or recordings_folder()
        self._command = command
        self._warn = warn
        self._writer: Writer | None = None
        self._has_failed = self._is_closed = False
        self._worker = ThreadPoolExecutor(1, "recorder")
        self._pending: deque[Future[None]] = deque()

    @property
    def path(self) -> Path | None:
        """The run's folder, once a whole step is in it."""
        self._catch_up()
        return self._writer.folder if self._writer and self._writer.steps else None

    def __enter__(self) -> Recorder:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()

    def __call__(self, event: Event | ClickLog) -> None:
        if not self._is_closed:
            self._pending.append(self._worker.submit(self._write, event))
            self._catch_up(_MOST_PENDING)

    def close(self) -> None:
        self._is_closed = True
        self._worker.shutdown()
        if self._writer:
            self._writer.close(is_whole=not self._has_failed)
            if not self._has_failed and (size := folder_bytes(self._parent)) > LARGE_FOLDER_BYTES:
                self._warn(
                    f"The recordings in {self._parent} take {size / 1e6:,.0f} MB. "
                    "Delete those that you do not need, or use --no-record."
                )
        self._catch_up()

    def _catch_up(self, allowed_behind: int = 0) -> None:
        while len(self._pending) > allowed_behind:
            self._pending.popleft().result()

    def _write(self, event: Event | ClickLog) -> None:
        if self._has_failed:
            return
        try:
            if self._writer is None and isinstance(event, Step | ClickLog):
                self._writer = Writer(_new_folder(self._parent, self._command), self._command)
            if self._writer:
                self._writer.write(event)
        except (OSError, SkinError) as error:
            self._has_failed = True
            cause = getattr(error, "strerror", None) or "the skin cannot be saved there"
            self._warn(
                f"Cannot record in {self._parent} ({cause}), so the rest goes unrecorded. "
                "Choose another folder with --record DIR."
            )


def _new_folder(parent: Path, command: str) -> Path:
    parent.mkdir(parents=True, exist_ok=True)
    name = f"{datetime.now():%Y-%m-%d_%H-%M-%S}_{command}"
    for attempt in itertools.count(1):
        folder = parent / (name if attempt == 1 else f"{name}-{attempt}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def folder_bytes(parent: Path) -> int:
    """What the recordings in a folder take, which is nearly all in their logs and frames."""
    total = 0
    with suppress(OSError):
        for run, name in itertools.product(parent.iterdir(), (LOG_FILE, FRAMES_FILE)):
            with suppress(OSError):
                total += (run / name).stat().st_size
    return total


if TYPE_CHECKING:
    from minebot.brain import Analysis
    from minebot.skins.model import Skin


class Writer:
    """Frames go to disk before the line that points at them, so every whole line can be trusted."""

    def __init__(self, folder: Path, command: str) -> None:
        self.folder = folder
        self.steps = 0
        with ExitStack() as files:
            self._frames = files.enter_context(FileIO(folder / FRAMES_FILE, "x"))
            self._log = files.enter_context(FileIO(folder / LOG_FILE, "x"))
            about = {"minebot": __version__, "command": command, "started": _time()}
            self._append({"format": FORMAT, "version": VERSION, **about})
            self._files = files.pop_all()
        self._skin_files: dict[Skin, str] = {}
        self._game: int | None = None
        self._scene: Scene | None = None
        self._rules: Record | None = None
        self._rows: list[str] = []

    def write(self, event: Event | ClickLog) -> None:
        if isinstance(event, Step):
            self._write_step(event)
        elif isinstance(event, GameEnded) and event.game == self._game:
            result = asdict(event.result) | {"seconds": round(event.result.seconds, 3)}
            self._append({"type": "result", **result})
        elif isinstance(event, ClickLog):
            self._write_clicks(event)
        elif isinstance(event, Notice):
            self._append({"type": "notice", "text": event.text})

    def close(self, is_whole: bool) -> None:
        with suppress(OSError), self._files:
            if is_whole:
                self._append({"type": "end"})

    def _write_step(self, step: Step) -> None:
        if step.game != self._game:
            # Each game restates everything, so that it can be read without those before it.
            self._game, self._scene, self._rules = step.game, None, None
            self._append({"type": "game", "number": step.game, "started": _time()})
        self._note_scene(step)
        if step.analysis:
            self._note_rules(step.analysis)
        packed = self._codec.encode(step.seen.frame)
        span = [self._frames.tell(), len(packed)]
        _write_all(self._frames, packed)
        self._append({"type": "step", **self._seen(step), "frame": span, **_done(step)})
        self.steps += 1

    def _write_clicks(self, log: ClickLog) -> None:
        replaced = {"replaces": self._game} if log.is_resumed else {}
        self._game = (self._game or 0) + 1
        started = _time(ago=log.clicks[-1][0] if log.clicks else 0)
        self._append({"type": "game", "number": self._game, "started": started} | replaced)
        self._append(
            {"type": "rules", "name": log.rules.name, **vars(log.rules), "strategy": "best"}
        )
        mines = ["".join(".*"[mine] for mine in row) for row in log.mines.tolist()]
        clicks = [[seconds, kind, *cell] for seconds, (kind, cell) in log.clicks]
        about = {"practice": log.is_practice, "player": log.player}
        self._append({"type": "clicks", "mines": mines, "clicks": clicks, **about})
        result = game_of_clicks(self._game, log).result
        assert result
        self._append({"type": "result", **asdict(result)})
        self.steps += 1

    def _note_scene(self, step: Step) -> None:
        skin, grid = step.seen.skin, step.seen.grid
        parts = tuple(part for part in step.seen.parts if part.area)
        scene = Scene(skin.name, self._skin_file(skin), grid, parts, max(round(grid.cell_size), 8))
        if scene != self._scene:
            self._scene, self._codec, self._rows = scene, FrameCodec(scene), [""] * grid.rows
            place = {"x_edges": grid.x_edges, "y_edges": grid.y_edges, "parts": parts}
            stored = {"skin": scene.skin, "skin_file": scene.skin_file}
            self._append({"type": "scene", **stored, **place, "block": scene.block})

    def _skin_file(self, skin: Skin) -> str:
        if skin not in self._skin_files:
            name = f"skin-{len(self._skin_files) + 1}/skins.yaml"
            (self.folder / name).parent.mkdir()
            save_skin(skin, self.folder / name)
            self._skin_files[skin] = name
        return self._skin_files[skin]

    def _note_rules(self, analysis: Analysis) -> None:
        strategy = built_in(analysis.strategy)
        rules = {"name": analysis.rules.name, **vars(analysis.rules), "strategy": strategy}
        if rules != self._rules:
            self._rules = rules
            self._append({"type": "rules", **rules})

    def _seen(self, step: Step) -> Record:
        reading, board = step.seen, step.seen.board
        before, self._rows = self._rows, board.rows
        seen: Record = {
            "seconds": round(step.seconds, 3),
            "state": reading.state,
            "rows": [
                None if new == old else new for new, old in zip(self._rows, before, strict=True)
            ],
            "mine_count": board.mine_count,
            "total_source": reading.total_source,
        }
        if board.assumed_mines is not None:
            seen["assumed_mines"] = board.assumed_mines
        if board.open_sides:
            seen["open_sides"] = board.open_sides
        if reading.remembered:
            seen["remembered"] = reading.remembered
        if reading.panel != Panel():
            seen["panel"] = asdict(reading.panel)
        return seen

    def _append(self, record: Record) -> None:
        line = json.dumps(record, separators=(",", ":"), default=lambda number: number.item())
        _write_all(self._log, line.encode() + b"\n")


def _time(ago: float = 0) -> str:
    return (datetime.now() - timedelta(seconds=ago)).astimezone().isoformat(timespec="seconds")


def _done(step: Step) -> Record:
    done: Record = {}
    if analysis := step.analysis:
        # Finding the easiest proof takes milliseconds, which autoplay cannot spare.
        is_routine = step.actions and analysis.safe and analysis.rules.name == "classic"
        done["decision"] = {
            "move": analysis.safe[0] if is_routine else analysis.move,
            "risk": 0.0 if is_routine else analysis.risk,
            "reason": ROUTINE_REASON if is_routine else analysis.reason,
            "safe": analysis.safe,
            **({"bomb": True} if analysis.bomb else {}),
        }
    if step.actions:
        done["actions"] = [[kind, *cell] for kind, cell in step.actions]
    return done


def _write_all(file: FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
