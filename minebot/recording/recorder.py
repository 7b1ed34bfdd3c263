"""The listener that writes a run to disk as it happens."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from minebot.core.folders import recordings_folder
from minebot.playing.events import Event, Step
from minebot.recording.model import FRAMES_FILE, LOG_FILE
from minebot.recording.writer import Writer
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

    def __call__(self, event: Event) -> None:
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

    def _write(self, event: Event) -> None:
        if self._has_failed:
            return
        try:
            if self._writer is None and isinstance(event, Step):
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
