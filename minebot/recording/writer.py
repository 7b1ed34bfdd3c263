"""Events as the lines and the frames of a recording."""

from __future__ import annotations

import json
from contextlib import ExitStack, suppress
from dataclasses import asdict
from datetime import datetime
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING

from minebot import __version__
from minebot.core.status import Panel
from minebot.playing.events import Event, GameEnded, Notice, Step
from minebot.recording.frames import Film
from minebot.recording.model import FORMAT, FRAMES_FILE, LOG_FILE, VERSION, Scene
from minebot.recording.records import Record
from minebot.skins.store import save_skin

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
            started = datetime.now().astimezone().isoformat(timespec="seconds")
            about = {"minebot": __version__, "command": command, "started": started}
            self._append({"format": FORMAT, "version": VERSION, **about})
            self._files = files.pop_all()
        self._skin_files: dict[Skin, str] = {}
        self._game: int | None = None
        self._scene: Scene | None = None
        self._rules: Record | None = None
        self._rows: list[str] = []

    def write(self, event: Event) -> None:
        if isinstance(event, Step):
            self._write_step(event)
        elif isinstance(event, GameEnded) and event.game == self._game:
            result = asdict(event.result) | {"seconds": round(event.result.seconds, 3)}
            self._append({"type": "result", **result})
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
            self._append({"type": "game", "number": step.game})
        self._note_scene(step)
        if step.analysis:
            self._note_rules(step.analysis)
        packed = self._film.encode(step.seen.frame)
        span = [self._frames.tell(), len(packed)]
        _write_all(self._frames, packed)
        self._append({"type": "step", **self._seen(step), "frame": span, **_done(step)})
        self.steps += 1

    def _note_scene(self, step: Step) -> None:
        skin, grid = step.seen.skin, step.seen.grid
        parts = tuple(part for part in step.seen.parts if part.area)
        scene = Scene(skin.name, self._skin_file(skin), grid, parts, max(round(grid.cell_size), 8))
        if scene != self._scene:
            self._scene, self._film, self._rows = scene, Film(scene), [""] * grid.rows
            place = {"x_edges": grid.x_edges, "y_edges": grid.y_edges, "parts": parts}
            look = {"skin": scene.skin, "skin_file": scene.skin_file}
            self._append({"type": "scene", **look, **place, "block": scene.block})

    def _skin_file(self, skin: Skin) -> str:
        if skin not in self._skin_files:
            name = f"skin-{len(self._skin_files) + 1}/skins.yaml"
            (self.folder / name).parent.mkdir()
            save_skin(skin, self.folder / name)
            self._skin_files[skin] = name
        return self._skin_files[skin]

    def _note_rules(self, analysis: Analysis) -> None:
        rules = {"name": analysis.rules.name, **vars(analysis.rules), "strategy": analysis.strategy}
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
        if reading.panel != Panel():
            seen["panel"] = asdict(reading.panel)
        return seen

    def _append(self, record: Record) -> None:
        line = json.dumps(record, separators=(",", ":"), default=lambda number: number.item())
        _write_all(self._log, line.encode() + b"\n")


def _done(step: Step) -> Record:
    done: Record = {}
    if analysis := step.analysis:
        done["decision"] = {
            "move": analysis.move,
            "risk": analysis.risk,
            "reason": analysis.reason,
            "safe": analysis.safe,
            **({"bomb": True} if analysis.bomb else {}),
        }
    if step.actions:
        done["actions"] = [[kind, *cell] for kind, cell in step.actions]
    return done


def _write_all(file: FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
