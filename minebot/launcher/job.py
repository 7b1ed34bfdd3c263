"""A command that the window has started. `workflows/remote.py` is the other end of its pipes."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import minebot
from minebot.core.settings import ROOM

VARIABLE = "MINEBOT_FROM_WINDOW"
Message = dict[str, Any]


class Job:
    def __init__(self, *arguments: str, room: tuple[int, int]) -> None:
        """The built-in game opens between the two ends of `room`, clear of the window."""
        pipe = subprocess.PIPE
        # Not `-m minebot`, which would import the person's own files from the current folder.
        home = str(Path(minebot.__file__).parents[1])
        program = f"import sys; sys.path[0] = {home!r}; from minebot.cli import main; main()"
        self._process = subprocess.Popen(
            [sys.executable, "-c", program, *arguments],
            env=os.environ | {VARIABLE: "1", ROOM: json.dumps(room), "PYTHONIOENCODING": "utf-8"},
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            encoding="utf-8",
        )
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._readers = [
            threading.Thread(target=self._read, args=[stream], daemon=True)
            for stream in (self._process.stdout, self._process.stderr)
        ]
        for reader in self._readers:
            reader.start()

    @property
    def status(self) -> int | None:
        """Its exit status, once it has ended and all that it said has been taken."""
        is_heard = self._inbox.empty() and not any(each.is_alive() for each in self._readers)
        return self._process.poll() if is_heard else None

    def messages(self) -> Iterator[Message]:
        while not self._inbox.empty():
            yield self._inbox.get()

    def send(self, **order: object) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):  # it has just ended
            print(json.dumps(order), file=self._process.stdin, flush=True)

    def _read(self, stream: IO[str]) -> None:
        for line in stream:
            if stream is self._process.stderr:
                self._inbox.put({"said": line.strip().removeprefix("minebot: ")})
            elif line.startswith('{"window"'):
                self._inbox.put(json.loads(line)["window"])
