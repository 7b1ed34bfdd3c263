"""Finding and listing recordings."""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from minebot.core.folders import data_folder, recordings_folder
from minebot.recording.model import FRAMES_FILE, LOG_FILE, RecordingError, Source
from minebot.recording.reader import Recording
from minebot.recording.replay_file import READERS, ReplayFile


def usual_folders() -> list[Path]:
    return list(dict.fromkeys([data_folder() / "recordings", recordings_folder()]))


def runs_in(parents: list[Path]) -> list[Path]:
    """The recordings' folders, the latest last."""
    logs = [log for parent in parents for log in parent.glob(f"*/{LOG_FILE}") if log.is_file()]
    return [log.parent for log in sorted(logs, key=_age)]


def _age(log: Path) -> tuple[float, int]:
    """When a run began. A file's own time only breaks ties, since copying resets it."""
    try:
        with log.open("rb") as file:
            started = json.loads(file.readline(1000))["started"]
        return datetime.fromisoformat(started).timestamp(), log.stat().st_mtime_ns
    except (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return 0, 0


def none_in(parents: list[Path]) -> str:
    return (
        f"There are no recordings in {' or '.join(map(str, parents))} yet: `minebot demo` makes"
        " one, and --record DIR looks elsewhere."
    )


def is_parent(path: Path) -> bool:
    """Whether a folder holds recordings, as opposed to being one."""
    return path.is_dir() and not (path / LOG_FILE).exists() and bool(runs_in([path]))


def listing(parents: list[Path]) -> Iterator[dict[str, Any]]:
    for folder in runs_in(parents):
        try:
            run = Recording(folder)
        except RecordingError as error:
            yield {"path": str(folder), "error": str(error)}
            continue
        outcomes = [result.outcome for result in run.results]
        yield {
            "path": str(folder),
            "command": run.command,
            "started": run.started,
            "games": len(run.game_numbers),
            "won": outcomes.count("won"),
            "lost": outcomes.count("lost"),
            "bytes": sum((folder / name).stat().st_size for name in (LOG_FILE, FRAMES_FILE)),
        }


def open_source(name: str, parents: list[Path]) -> Source:
    """A path, the name of a run in one of the `parents`, or "last"."""
    path = Path(name)
    try:
        if not path.exists():
            runs = runs_in(parents)
            if name == "last" and not runs:
                raise RecordingError(none_in(parents))
            named = runs if name == "last" else [run for run in runs if run.name == name]
            if not named:
                raise RecordingError(f"There is nothing at {name}: `minebot replay` lists yours.")
            path = named[-1]
        if is_parent(path):
            latest = runs_in([path])[-1]
            raise RecordingError(f"{path} is a folder of recordings: give one, such as {latest}.")
        if path.is_file() and path.name not in (LOG_FILE, FRAMES_FILE):
            if path.suffix.lower() not in READERS:
                raise RecordingError(
                    f"{path} is neither a recording nor a replay: give a recording's folder, "
                    f"or a file that ends in {', '.join(READERS)}."
                )
            return ReplayFile(path)
    except OSError as error:
        raise RecordingError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    return Recording(path)


def choose_games(source: Source, number: int | None) -> list[int]:
    numbers = list(source.game_numbers)
    if number is not None and number not in numbers:
        held = f"games {numbers[0]} to {numbers[-1]}" if numbers[1:] else f"only game {numbers[0]}"
        raise RecordingError(f"There is no game {number}: this holds {held}.")
    return numbers if number is None else [number]
