"""The loop: sense, think, act. Advising and autoplay differ only in the role that it is given.

The role brings the screen, the windows and, to play, the mouse: a real desktop's or those of a game
in memory. The loop brings the brain, keeps the score, and tells its listeners of every step.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from minebot.board import Board, Cell, Tile
from minebot.brain import Analysis, Strategy
from minebot.core.controls import Action
from minebot.eyes import Observation
from minebot.playing.events import (
    Event,
    GameEnded,
    GameStarted,
    Listener,
    Notice,
    Outcome,
    Result,
    Step,
    Turn,
)
from minebot.rules import Classic, Player


class Role(Protocol):
    def sense(self) -> Turn:
        """Wait for the next position that has settled."""

    def think(self, seen: Observation, strategy: Strategy) -> Analysis | None:
        """None if no layout fits what was read, so that it must be looked at again."""

    def act(self, analysis: Analysis) -> Iterator[Action]:
        """Yield each input as it is sent. An adviser sends none."""


class Loop:
    """`results` holds every game so far, also after `run` has raised."""

    def __init__(self, listeners: Sequence[Listener], strategy: Strategy = "best") -> None:
        self.results: list[Result] = []
        self._listeners = listeners
        self.strategy = strategy
        self._began = time.monotonic()
        self._game: _Score | None = None

    def run(self, role: Role, games: int | None = None, once: bool = False) -> None:
        """Go on until `games` have ended, for ever if None, or for one position if `once`."""
        try:
            while games is None or len(self.results) < games:
                turn = role.sense()
                if turn.starts_game:
                    self._end_game("stopped", evidence="another board appeared in mid-game")
                    if len(self.results) == games:
                        return
                    self._start_game()
                if self._step(role, turn) and once:
                    return
                if turn.outcome:
                    self._end_game(turn.outcome, turn.evidence, turn.is_inferred, turn.player)
        finally:
            self._end_game("stopped", evidence="the run ended in mid-game")

    def emit(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)

    def say(self, text: str) -> None:
        self.emit(Notice(text))

    def _step(self, role: Role, turn: Turn) -> bool:
        seen, seen_at = turn.seen, time.monotonic()
        if self._game is None:
            if turn.outcome:
                return False
            self._start_game()  # the person took back a losing move
        assert self._game
        analysis = None
        if turn.needs_move and not turn.outcome:
            analysis = role.think(seen, self.strategy)
            if analysis is None:
                return False
        sent: list[Action] = []
        try:
            sent.extend(role.act(analysis) if analysis else ())
        finally:
            # What went out before a stop belongs in the recording too.
            self._game.add(seen_at, seen.board, analysis, sent)
            number, seconds = len(self.results) + 1, seen_at - self._began
            self.emit(Step(number, seconds, seen, analysis, tuple(sent)))
        return True

    def _start_game(self) -> None:
        self._game = _Score()
        self.emit(GameStarted(len(self.results) + 1))

    def _end_game(
        self, outcome: Outcome, evidence: str, inferred: bool = False, player: Player | None = None
    ) -> None:
        if self._game:
            result = self._game.result(outcome)
            self.results.append(
                replace(result, inferred=inferred, evidence=evidence, player=player)
            )
            self._game = None
            self.emit(GameEnded(len(self.results), self.results[-1]))


@dataclass
class _Score:
    """The running count of one game."""

    clicks: int = 0
    guesses: set[Cell] = field(default_factory=set)
    started: float = 0
    last_seen: float = 0
    took_no_risk: bool = False
    """Whether the latest clicks to be answered were all on cells that were called safe."""
    unanswered: tuple[Board, bool] | None = None
    """The board that was last clicked on, and the same of those clicks."""

    def add(
        self, seen_at: float, board: Board, analysis: Analysis | None, sent: Sequence[Action]
    ) -> None:
        if self.unanswered and (self.unanswered[0].rows != board.rows or analysis is None):
            self.took_no_risk, self.unanswered = self.unanswered[1], None
        if not self.started or (sent and not self.clicks):
            self.started = seen_at
        self.last_seen = seen_at
        self.clicks += len(sent)
        opened = [cell for kind, cell in sent if kind != "mark"]
        if analysis and opened:
            # An earlier guess that could not be read may have been the mine.
            is_in_doubt = any(board.tiles[cell] == Tile.UNREADABLE for cell in self.guesses)
            is_safe = isinstance(analysis.rules, Classic) and set(opened) <= set(analysis.safe)
            self.unanswered = board, is_safe and not is_in_doubt
            if not _is_free_click(analysis):
                self.guesses |= {cell for cell in opened if 0 < analysis.probabilities[cell] < 1}

    def result(self, outcome: Outcome) -> Result:
        lost = outcome == "lost"
        # A first click that loses was a guess, whatever the skin promised.
        guesses = max(len(self.guesses), int(lost and self.clicks > 0 and not self.took_no_risk))
        seconds = self.last_seen - self.started
        return Result(outcome, seconds, self.clicks, guesses, lost and self.took_no_risk)


def _is_free_click(analysis: Analysis) -> bool:
    rules = analysis.rules
    is_promised = isinstance(rules, Classic) and rules.first_click != "any"
    return is_promised and not analysis.board.opened.any()
