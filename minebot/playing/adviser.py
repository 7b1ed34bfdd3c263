"""Following a person's game. There is no mouse here, so no input can be sent."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator

from minebot.brain import Analysis
from minebot.core.controls import Action
from minebot.desktop.game_window import GameWindow
from minebot.errors import ImpossibleBoard, MinebotError
from minebot.eyes import Observation, doubtful_cells
from minebot.playing.account import Capture, Finding, Kind
from minebot.playing.events import BoardGone, Event
from minebot.playing.findings import is_new_game
from minebot.playing.follower import Follower
from minebot.playing.learning import first_position
from minebot.playing.machine import Do, Phase, State
from minebot.playing.misread_report import describe_doubt
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.playing.watch import Assessment, Watch


class Adviser(Follower):
    plays = False

    def __init__(
        self,
        tracker: BoardTracker,
        rule_options: RuleOptions,
        emit: Callable[[Event], None],
        strict: bool,
    ) -> None:
        """A `strict` adviser fails on a position that makes no sense. Others wait for the next."""
        super().__init__(tracker, rule_options)
        self._emit, self._strict = emit, strict
        tracker.takes_obscured = ("fresh", "cut off")

    def act(self, analysis: Analysis) -> Iterator[Action]:
        return iter(())

    def capture(self) -> Capture:
        return self._watch.capture(self.account)

    def _open_account(self) -> None:
        self._take_window()
        super()._open_account()

    def _take_window(self) -> None:
        self.game = GameWindow(self._tracker.desktop.windows)
        self._watch = Watch(self._tracker, self.game)
        self._watch.on_move = lambda: self._emit(BoardGone())  # marks would lie on the wrong cells

    def _assess(self) -> Assessment:
        patience = 0 if self.state.phase is Phase.CONFIRMING else math.inf
        return self._watch.settled(self.account, patience)

    def _distrust(self, seen: Observation, error: ImpossibleBoard) -> None:
        self._withdraw(describe_doubt(seen, error.clues, str(error)))

    def _do(self, do: Do, assessment: Assessment) -> None:
        """The board is out of sight. Wait for it to come back, or for another."""
        tracker, account, found = self._tracker, self.account, assessment.found
        doubtful = doubtful_cells(found.shown, None) if found.kind is Kind.CHANGED else []
        self._withdraw(describe_doubt(found.shown, doubtful) if doubtful else None)
        deadline = time.monotonic() + (tracker.search.wait if self._strict else math.inf)
        while time.monotonic() < deadline:
            assessment = self._watch.settled(account, 0.2)
            if assessment.found.kind is Kind.UNCHANGED and not account.is_over:
                assessment = assessment._replace(
                    found=assessment.found._replace(kind=Kind.ANSWERED)
                )
            if assessment.verdict or assessment.found.kind not in (Kind.COVERED, Kind.CHANGED):
                self._answer = assessment
                return
            if tracker.poll() and self._has_taken_another():
                return
        raise tracker.failure

    def _has_taken_another(self) -> bool:
        """Go on with the board that a search has found, unless it is the finished one again."""
        tracker, account = self._tracker, self.account
        position = first_position(tracker.reader, tracker.capture(), plays=False)
        seen, was = position.seen, account.position.seen
        if (account.is_over and seen.is_over) or doubtful_cells(seen, None):
            tracker.use(account.position.reader)
            return False
        if account.is_over or seen.skin.name != was.skin.name or is_new_game(seen.board, was.board):
            self.state = State(Phase.CONFIRMING)
            self._open_account()
        else:
            self._take_window()
            self.game.attach(seen.grid)
            self._answer = Assessment(
                Capture(seen.frame), Finding(Kind.ANSWERED, position, seen), None
            )
        return True

    def _withdraw(self, complaint: str | None) -> None:
        if complaint and self._strict:
            raise MinebotError(complaint)
        self._emit(BoardGone())
        if complaint:
            self._tracker.say(complaint)
