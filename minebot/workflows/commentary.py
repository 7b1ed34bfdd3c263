"""The odds and the reason, drawn on a game that minebot plays, for whoever is watching."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from minebot.board import Cell
from minebot.brain import Analysis
from minebot.display.advice import AdviceOptions, advice_on, score_line, without_advice
from minebot.display.feedback import feedback, infer_move
from minebot.display.overlay import Overlay
from minebot.eyes import Observation
from minebot.playing.events import Event, Step
from minebot.vision.cells import exploded_cell

WATCHABLE_DELAY = {"classic": 0.04, "flags": 0.25}
"""Seconds between clicks."""
_READING_SECONDS = {"classic": 1.8, "flags": 1.0}
"""How long an easy reason is shown at that pace."""
REDRAW_SECONDS = 0.15
_LETTERS_IN_AN_EASY_REASON, _LONGEST = 130, 10


class Commentary:
    """Its marks are taken down before any click, so the eyes never see them."""

    def __init__(self, overlay: Overlay, style: str) -> None:
        self._overlay, self._options = overlay, AdviceOptions(style=style, detail=0)
        self._last: Step | None = None
        self._decided: Analysis | None = None
        self._last_move: Cell | None = None

    def __call__(self, event: Event) -> None:
        if isinstance(event, Step):
            self._last, self._decided = event, event.analysis or self._decided
            self._last_move = event.actions[-1].cell if event.actions else None

    def show_turn(
        self, seen: Observation, analysis: Analysis, delay: float, wait: Callable[[float], None]
    ) -> None:
        """The time for reading goes with the `delay` between clicks."""
        rules, last = analysis.rules, self._last
        is_mid_chord = last and last.actions and all(kind == "mark" for kind, _ in last.actions)
        if not delay or is_mid_chord:
            return
        advice = advice_on(analysis, self._options, self._last_move)
        if advice.mines_wanted:
            advice = replace(advice, headline=f"{score_line(seen.board)}: minebot's turn")
        length = min(max(sum(map(len, advice.paragraphs)) / _LETTERS_IN_AN_EASY_REASON, 1), 4)
        seconds = length * _READING_SECONDS[rules.name] * delay / WATCHABLE_DELAY[rules.name]
        seconds /= 1 + (self._options.style == "efficient")  # it has a turn for every click
        self._overlay.show(advice, seen.frame, seen.grid, seen.area)
        try:
            wait(min(seconds, _LONGEST))
        finally:
            self._overlay.clear()
        wait(REDRAW_SECONDS)

    def show_result(self) -> None:
        if self._last is None:
            return
        seen = self._last.seen
        advice = without_advice(seen.board, seen.state)
        if seen.state == "lost" and self._decided and not advice.mines_wanted:
            fatal = exploded_cell(seen.board, seen.frame, seen.grid)
            move, position = infer_move(self._decided, seen.board, fatal)
            advice = feedback(position, move if fatal else None, seen.board, is_lost=True)
        self._overlay.show(advice, seen.frame, seen.grid, seen.area)
