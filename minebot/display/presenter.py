"""Shows each position wherever the person asked: terminal or JSON, picture, overlay."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from minebot.board import Board, Cell, cells_of
from minebot.brain import Analysis
from minebot.display.advice import (
    Advice,
    AdviceOptions,
    HelpLevel,
    advice_on,
    report,
    without_advice,
    wrong_flags_only,
)
from minebot.display.feedback import feedback, infer_move
from minebot.display.overlay import Overlay
from minebot.display.picture import annotate, save_picture
from minebot.display.terminal import Terminal
from minebot.eyes import Observation
from minebot.playing.events import BoardGone, Event, Notice, Step
from minebot.rules import Classic
from minebot.vision.cells import exploded_cell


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
    is_quiet: bool = False
    """Shows nothing but mistakes, and help that is asked for, which lasts for one move."""
    key: str | None = None
    """The key that asks for more help, where there is one."""
    _has_more: bool = field(default=False, init=False)
    has_written_picture: bool = field(default=False, init=False)
    _last: object = field(default=None, init=False)
    _warnings: tuple[str, ...] = field(default=(), init=False)
    _step: Step | None = field(default=None, init=False)
    _is_in_sight: bool = field(default=False, init=False)
    _last_move: Cell | None = field(default=None, init=False)
    _feedback: Advice | None = field(default=None, init=False)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Step):
            self._follow(event)
            self.show(event.seen.board, event.seen, event.analysis)
        elif isinstance(event, Notice):
            self.say(event.text)
        elif isinstance(event, BoardGone):
            self._is_in_sight = False
            if not (self._step and self._step.seen.is_over):  # a verdict stays to be read
                self.terminal.clear("The board is out of sight. Advice resumes when it is back.")
            if self.overlay:
                self.overlay.clear()

    def step_help(self) -> None:
        """More help: a hint, the answer, all the odds, each detail of the reason, and then none."""
        levels, options = get_args(HelpLevel), self.options
        if options.level == "odds" and self._has_more:
            self.options = replace(options, detail=(options.detail or 0) + 1)
        else:
            level = levels[(levels.index(options.level) + 1) % len(levels)]
            self.options = replace(options, level=level, detail=options.detail and 0)
        self._show_again()

    def set_level(self, level: Any) -> None:
        """A `HelpLevel`, or "mistakes"."""
        if level == "mistakes" and not self.is_quiet:
            self.say("Play on. minebot will speak up only if you make a mistake.")
        self.is_quiet = level == "mistakes"
        self.options = replace(self.options, level="nothing" if self.is_quiet else level)
        self._show_again()

    def _show_again(self) -> None:
        if self._step and self._step.analysis and self._is_in_sight:
            self._feedback = None
            self.show(self._step.seen.board, self._step.seen, self._step.analysis)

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
        advice = self._advice(board, seen, analysis)
        self._has_more, is_on_the_game = bool(advice.more), False
        if advice.more and advice.move:
            row, column = advice.move
            way = f"{self.key} shows" if self.key else f"--explain {row + 1},{column + 1} shows"
            advice = replace(advice, footnote=f"{way} {advice.more if self.key else 'more'}.")
        is_silent = not advice.headline and not advice.paragraphs
        frame, grid = (seen.frame, seen.grid) if seen else (None, None)
        if self.overlay and (is_silent or (analysis is None and not advice.paragraphs)):
            self.overlay.clear()
        elif self.overlay and seen:
            is_on_the_game = self.overlay.show(advice, seen.frame, seen.grid, seen.area)
        key = advice.board, advice.headline, advice.paragraphs, self.options.level
        is_new, self._last = repeat or key != self._last, key
        if is_silent:
            state = "Watching for mistakes." if self.is_quiet else "Help is off."
            self.terminal.clear(f"{state} {self.key} gives a hint.")
        elif is_on_the_game and self.terminal.is_redrawing:
            self.terminal.clear(f"The advice is on the game. {self.key} steps through the help.")
        elif self.print_json is None and (is_new or self.terminal.is_redrawing):
            self.terminal.show(advice)
        if self.picture and is_new:
            save_picture(annotate(advice, frame, grid), self.picture)
            self.has_written_picture = True
        if self.print_json and is_new:
            record = report(advice, analysis, self.options)
            if self._feedback:
                shown = without_advice(board, "playing" if analysis else "lost")
                record = report(shown, analysis, AdviceOptions(style=self.options.style)) | {
                    "feedback": advice.why.text
                }
            self.print_json(record)
            for warning in advice.warnings:
                if warning not in self._warnings:
                    self.tell(warning)
            self._warnings = advice.warnings

    def _advice(self, board: Board, seen: Observation | None, analysis: Analysis | None) -> Advice:
        if self._feedback:
            return self._feedback
        if analysis is None:
            return without_advice(board, seen.state if seen else "playing", self.options)
        advice = advice_on(analysis, self.options, self._last_move)
        if self.note_if_classic and not advice.mines_wanted:
            self.say(self.note_if_classic)
            self.note_if_classic = None
        if self.is_quiet and self.options.level == "nothing":
            return wrong_flags_only(analysis) or advice
        return advice

    def _follow(self, step: Step) -> None:
        """Work out the person's last move, and whether it calls for a word."""
        before, self._step, self._is_in_sight = self._step, step, True
        seen, now = step.seen, step.seen.board
        if before and before.game == step.game and before.seen.board == now:
            return
        self._feedback = None
        self.options = replace(self.options, detail=self.options.detail and 0)
        if not before or before.game != step.game or not before.analysis:
            self._last_move = None
            return
        was = before.seen.board
        if was.tiles.shape != now.tiles.shape:
            return
        if changed := cells_of(was.covered & (now.tiles != was.tiles)):
            self._last_move = changed[len(changed) // 2]
        if self.is_quiet:
            self.options = replace(self.options, level="nothing")
        is_lost = seen.state == "lost"
        if isinstance(before.analysis.rules, Classic) and (is_lost or self.is_quiet):
            fatal = exploded_cell(now, seen.frame, seen.grid) if is_lost else None
            move, position = infer_move(before.analysis, now, fatal)
            if is_lost:
                self._feedback = feedback(position, move if fatal else None, now, is_lost)
            elif move and move.is_mistake and step.analysis:
                self._feedback = feedback(position, move, now, is_lost)
