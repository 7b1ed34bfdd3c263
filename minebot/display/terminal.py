"""Advice in the terminal: redrawn in place for a person, once for each position in a pipe."""

from __future__ import annotations

import os
from types import TracebackType
from typing import IO

from rich.console import Console
from rich.live import Live
from rich.segment import Segment, SegmentLines, Segments

from minebot.core.text import printable
from minebot.display.advice import Advice
from minebot.display.textboard import Line, Room, render

_UNLIMITED = 10_000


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
        self._console.print(printable(text), markup=False, emoji=False, soft_wrap=True)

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
        return Room(columns, console.height - reserved if self._live else _UNLIMITED, coloured)
