"""Shows each position wherever the person asked: terminal or JSON, picture, overlay."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from minebot.board import Board
from minebot.brain import Analysis
from minebot.display.advice import AdviceOptions, advice_on, report, without_advice
from minebot.display.overlay import Overlay
from minebot.display.picture import annotate, save_picture
from minebot.display.terminal import Terminal
from minebot.eyes import Observation
from minebot.playing.events import BoardGone, Event, Notice, Step


@dataclass
class Presenter:
    """A listener for the live loop. With `print_json`, the terminal shows no board."""

    options: AdviceOptions
    terminal: Terminal
    tell: Callable[[str], None]
    print_json: Callable[[Mapping[str, object]], None] | None = None
    picture: Path | None = None
    overlay: Overlay | None = None
    note_if_classic: str | None = None
    """Said once, if the game turns out not to be Flags."""
    has_written_picture: bool = field(default=False, init=False)
    _last: object = field(default=None, init=False)
    _warnings: tuple[str, ...] = field(default=(), init=False)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Step):
            self.show(event.seen.board, event.seen, event.analysis)
        elif isinstance(event, Notice):
            self.say(event.text)
        elif isinstance(event, BoardGone):
            self.terminal.clear("The board is out of sight. Advice resumes when it is back.")
            if self.overlay:
                self.overlay.clear()

    def redrawing(self, wanted: bool) -> AbstractContextManager[object]:
        """Within it, each position replaces the last in the terminal."""
        return self.terminal if wanted and self.print_json is None else nullcontext()

    def say(self, text: str) -> None:
        if self.terminal.is_redrawing:
            self.terminal.say(text)
        else:
            self.tell(text)

    def show(
        self,
        board: Board,
        seen: Observation | None,
        analysis: Analysis | None,
        repeat: bool = False,
    ) -> None:
        """A pipe gets a position once, however often its window moves, unless `repeat` is set."""
        if analysis is None:
            advice = without_advice(board, seen.state if seen else "playing", self.options)
        else:
            advice = advice_on(analysis, self.options)
            if self.note_if_classic and not advice.mines_wanted:
                self.say(self.note_if_classic)
                self.note_if_classic = None
        frame, grid = (seen.frame, seen.grid) if seen else (None, None)
        if self.overlay and analysis is None:
            self.overlay.clear()
        elif self.overlay and seen:
            self.overlay.show(advice, seen.frame, seen.grid, seen.area)
        key = advice.board, advice.headline, advice.paragraphs
        is_new, self._last = repeat or key != self._last, key
        if self.print_json is None and (is_new or self.terminal.is_redrawing):
            self.terminal.show(advice)
        if self.picture and is_new:
            save_picture(annotate(advice, frame, grid), self.picture)
            self.has_written_picture = True
        if self.print_json and is_new:
            self.print_json(report(advice, analysis, self.options))
            for warning in advice.warnings:
                if warning not in self._warnings:
                    self.tell(warning)
            self._warnings = advice.warnings
