"""The terminal: advice redrawn in place for a person or printed for a pipe, and single keys."""

from __future__ import annotations

import os
import re
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import IO

from rich.console import Console
from rich.live import Live
from rich.segment import Segment, SegmentLines, Segments

from minebot.core.text import printable
from minebot.display.advice import Advice
from minebot.display.textboard import Line, Room, render

_UNLIMITED = 10_000
ReadKey = Callable[[float | None], str | None]
"""Waits for so many seconds, or for ever, and gives a character, "left", "right" or None."""
_ARROWS = {"\x1b[D": "left", "\x1bOD": "left", "\x1b[C": "right", "\x1bOC": "right"}
_WINDOWS_ARROWS = {"K": "left", "M": "right"}


class Terminal:
    """As a context manager it redraws in place; outside one, each advice follows the last."""

    def __init__(self, file: IO[str] | None = None) -> None:
        self._console = Console(file=file, highlight=False)
        self._live: Live | None = None
        self._has_printed = False

    @property
    def is_interactive(self) -> bool:
        return self._console.is_terminal and not self._console.is_dumb_terminal

    @property
    def is_redrawing(self) -> bool:
        return self._live is not None

    def __enter__(self) -> Terminal:
        if self.is_interactive:
            self._live = Live(console=self._console, auto_refresh=False)
            self._live.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def show(self, advice: Advice, footer: str = "") -> None:
        room = self._room(reserved=len(footer.splitlines()))
        lines = render(advice, room)
        lines += [[Segment(line[: room.columns])] for line in printable(footer).splitlines()]
        if self._live:
            self._draw(lines)
            return
        lines = [[]] * self._has_printed + lines
        self._has_printed = True
        if self.is_interactive:
            self._console.print(SegmentLines(lines, new_lines=True), crop=False)
        else:
            plain = ("".join(part.text for part in line).rstrip() for line in lines)
            print(*plain, sep="\n", file=self._console.file, flush=True)

    def say(self, text: str) -> None:
        """A line that stays, above any advice that is being redrawn."""
        self._console.print(
            printable(text), markup=False, emoji=False, soft_wrap=not self.is_interactive
        )

    def clear(self, why: str) -> None:
        """Take down advice that no longer applies. What went into a pipe stays."""
        if self._live:
            self._draw([[Segment(printable(why))]])

    def _draw(self, lines: list[Line]) -> None:
        assert self._live
        segments = [part for line in lines for part in (*line, Segment.line())]
        self._live.update(Segments(segments[:-1]), refresh=True)

    def _room(self, reserved: int) -> Room:
        console = self._console
        coloured = console.color_system is not None and not console.no_color
        has_width = console.is_terminal or os.environ.get("COLUMNS", "").isdigit()
        columns = console.width if has_width else _UNLIMITED
        lines = console.height - reserved if self._live else _UNLIMITED
        return Room(columns, lines, coloured, console.color_system in ("standard", "windows"))


@contextmanager
def keyboard() -> Iterator[ReadKey]:
    """Standard input must be a terminal."""
    if sys.platform == "win32":
        yield _read_windows_key
    else:
        import termios
        import tty

        descriptor = sys.stdin.fileno()
        saved = termios.tcgetattr(descriptor)
        pending: list[str] = []

        def read_key(seconds: float | None) -> str | None:
            if not pending and select.select([descriptor], [], [], seconds)[0]:
                typed = os.read(descriptor, 256).decode(errors="ignore") or "q"
                pending.extend(re.findall(r"\x1b[\[O][0-9;]*.|.", typed, re.DOTALL))
            return _ARROWS.get(key := pending.pop(0), key) if pending else None

        try:
            tty.setcbreak(descriptor)
            yield read_key
        finally:
            termios.tcsetattr(descriptor, termios.TCSADRAIN, saved)


def _read_windows_key(seconds: float | None) -> str | None:
    if sys.platform == "win32":
        import msvcrt

        started = time.monotonic()
        while not msvcrt.kbhit():
            if seconds is not None and time.monotonic() - started >= seconds:
                return None
            time.sleep(0.01)
        key = msvcrt.getwch()
        return _WINDOWS_ARROWS.get(msvcrt.getwch()) if key in "\x00\xe0" else key
    return None
