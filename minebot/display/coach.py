"""Shows each position wherever the person asked: terminal or JSON, picture, overlay."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from minebot.brain import Analysis
from minebot.display.advice import Coaching, advice_on, without_advice
from minebot.display.overlay import Overlay
from minebot.display.picture import annotate, save_picture
from minebot.display.positions import Position
from minebot.display.report import report
from minebot.display.terminal import Terminal
from minebot.events import BoardGone, Event, Notice, Step


@dataclass
class Coach:
    """A listener for the live loop. With `print_json`, the terminal shows no board."""

    coaching: Coaching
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
            self.show(Position.seen(event.view, event.frame, event.reading), event.analysis)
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

    def show(self, position: Position, analysis: Analysis | None, repeat: bool = False) -> None:
        """A pipe gets a position once, however often its window moves, unless `repeat` is set."""
        if analysis is None:
            advice = without_advice(position.board, position.state, self.coaching)
        else:
            advice = advice_on(analysis, self.coaching)
            if self.note_if_classic and not advice.mines_wanted:
                self.say(self.note_if_classic)
                self.note_if_classic = None
        view, frame = position.view, position.frame
        if self.overlay and analysis is None:
            self.overlay.clear()
        elif self.overlay and view and frame:
            self.overlay.show(advice, frame, view.grid, view.area)
        key = advice.board, advice.headline, advice.reason
        is_new, self._last = repeat or key != self._last, key
        if self.print_json is None and (is_new or self.terminal.is_redrawing):
            self.terminal.show(advice)
        if self.picture and is_new:
            save_picture(annotate(advice, frame, position.grid), self.picture)
            self.has_written_picture = True
        if self.print_json and is_new:
            self.print_json(report(advice, analysis, self.coaching))
            for warning in advice.warnings:
                if warning not in self._warnings:
                    self.tell(warning)
            self._warnings = advice.warnings
