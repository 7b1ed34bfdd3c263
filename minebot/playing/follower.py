"""Following a game from its first click to the next game: the loop's role in every live use.

Each round looks at the screen, asks `machine.step` what to do, and does it. The adviser and the
autoplayer differ in who clicks.
"""

from __future__ import annotations

import gc
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from minebot.board import Board, Cell, Tile
from minebot.brain import Analysis, Strategy, analyze, starting_at
from minebot.core.geometry import Frame
from minebot.core.rulebook import may_be_cleared
from minebot.desktop.game_window import GameWindow
from minebot.errors import ImpossibleBoard
from minebot.eyes import Observation
from minebot.playing import machine
from minebot.playing.account import Account, Finding, Kind, Position
from minebot.playing.counters import CounterSearch
from minebot.playing.events import Turn
from minebot.playing.experience import Experience
from minebot.playing.findings import moved
from minebot.playing.learning import first_position, with_ending_learnt
from minebot.playing.machine import Do, Phase, State
from minebot.playing.memory import SkinMemory
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.playing.watch import Assessment, Watch
from minebot.rules import Flags
from minebot.vision.cells import marked_cell

_POINTER = 24
"""The pixels around the pointer that it may be drawn over."""
_COLLECT_EVERY = 10
_COUNTER_SECONDS = 0.15
"""A counter may be redrawn after the board."""


class Transition(NamedTuple):
    """One round, with all that is needed to work it out again."""

    state: State
    account: Account
    assessment: Assessment
    waited: float
    plays: bool
    do: Do
    window: Frame
    is_answer: bool
    """Whether the assessment came early or of a question, and so not from `examine`."""


class Follower(ABC):
    plays: bool
    game: GameWindow
    account: Account
    _watch: Watch

    def __init__(self, tracker: BoardTracker, rule_options: RuleOptions) -> None:
        self.state = State()
        self.trace: Callable[[Transition], None] | None = None
        self._tracker, self._rule_options = tracker, rule_options
        self._memory = SkinMemory(tracker.search.skins, tracker.say)
        self.experience, self._counters = Experience(tracker.say), CounterSearch()
        self._answer: Assessment | None = None
        self._games = 0
        self._progress_at = time.monotonic()

    def start(self, confirm: Callable[[], None] = lambda: None) -> None:
        """Find a board, and have the person `confirm` it."""
        tracker = self._tracker
        deadline = time.monotonic() + tracker.search.wait
        while self.state.phase is not Phase.CONFIRMING:
            found = Kind.FRESH if tracker.has_board or tracker.poll() else Kind.NO_BOARD
            self.state, do = machine.step(self.state, found, None, 0, self.plays)
            if do is Do.ASK_FOR_BOARD:
                self._ask_for_board(deadline - time.monotonic())
        confirm()
        if tracker.has_moved():  # there was time for that, and we click only what we have seen
            tracker.wait_for_board(tracker.search.wait)
        self._open_account()

    def sense(self) -> Turn:
        if self.state.phase is Phase.FINDING:
            self.start()
        while not (turn := self._round()):
            pass
        return turn

    def think(self, seen: Observation, strategy: Strategy) -> Analysis | None:
        try:
            analysis = self._refined(analyze(seen.board, self._tactics.rules(seen), strategy))
        except ImpossibleBoard as error:
            self._distrust(seen, error)
            return None
        if self.account.start and seen.board.covered.all():
            analysis = starting_at(analysis, self.account.start)
        self.account = replace(self.account, analysis=analysis)
        return analysis

    @abstractmethod
    def _assess(self) -> Assessment: ...

    @abstractmethod
    def _do(self, do: Do, assessment: Assessment) -> None:
        """Clear the way, restart, or ask. The answer to a question goes into `_answer`."""

    @abstractmethod
    def _distrust(self, seen: Observation, error: ImpossibleBoard) -> None: ...

    def _ask_for_board(self, seconds: float) -> None:
        self._tracker.wait_for_board(seconds)

    def _refined(self, analysis: Analysis) -> Analysis:
        return analysis

    def _round(self) -> Turn | None:
        answer, self._answer = self._answer, None
        assessment, state = answer or self._assess(), self.state
        # Patience is for the game. A slow computer must not use it up.
        self._progress_at += self._watch.busy_seconds
        self._watch.busy_seconds = 0
        waited = time.monotonic() - self._progress_at
        outcome = assessment.verdict and assessment.verdict.outcome
        self.state, do = machine.step(state, assessment.found.kind, outcome, waited, self.plays)
        if self.trace and (self.state != state or do not in (Do.MOVE, Do.WAIT)):
            window = assessment.capture.window or self._tracker.desktop.screen.grab(
                self.game.window.content
            )
            is_answer = bool(answer or assessment.found.waiting)
            self.trace(
                Transition(
                    state, self.account, assessment, waited, self.plays, do, window, is_answer
                )
            )
        if self.state.tries <= 1:
            self._progress_at = time.monotonic()
        match do:
            case Do.BEGIN:
                return self._begin(assessment.found.position)
            case Do.MOVE:
                return self._move(assessment.found)
            case Do.REPORT:
                return self._report(assessment, starts_game=state.phase is Phase.CONFIRMING)
            case Do.FOLLOW:
                return self._follow(assessment)
            case Do.WAIT:
                self._accept(replace(self.account, position=assessment.found.position))
            case _:
                self._do(do, assessment)
        return None

    def _open_account(self) -> None:
        position = first_position(self._tracker.reader, self._tracker.capture(), self.plays)
        self._accept(Account(position))
        self._take_stock(position)

    def _take_stock(self, position: Position) -> None:
        """A new account, of a game that stands at this position."""
        position = self.experience.applied(position, self.game.window)
        position = replace(position, has_hints=self.account.position.has_hints)
        seen = position.seen
        if start := self._marked_start(seen):
            position.hidden[start] = False
        self._tactics = self._rule_options.tactics_for(seen, self.plays)
        self._is_my_turn = self._tactics.is_my_turn(seen, None, ()) or not self.plays
        is_a_match = isinstance(self._tactics.rules(seen), Flags)
        me = self._rule_options.me or "red" if is_a_match else None
        self._has_laid_out = True
        fresh = position if seen.board.covered.all() else self.account.fresh
        fresh = fresh if fresh and fresh.seen.grid == seen.grid else None
        earlier = self._tracker.desktop.screen.grab(self.game.window.content)
        is_shared = is_a_match or not self.plays
        self._accept(Account(position, None, (), fresh, earlier, me, is_shared, start=start))
        self._counters.note_window(earlier, seen)

    def _marked_start(self, seen: Observation) -> Cell | None:
        """The cell on which a no-guess game asks to be started."""
        if seen.skin.rules != "classic" or not seen.board.showing(Tile.COVERED).all():
            return None
        cell, pointer = marked_cell(seen.frame, seen.grid), self.game.windows.pointer().point
        is_pointed_at = cell and seen.grid.cell_box(cell).grown(_POINTER).contains(pointer)
        return None if is_pointed_at else cell

    def _with_proved_counter(self, position: Position) -> Position:
        def window() -> Frame:
            self._tracker.sleep(_COUNTER_SECONDS)
            return self._tracker.desktop.screen.grab(self.game.window.content)

        counter = self._counters.counter_in(position.seen, window)
        if counter is None:
            return position
        skin = replace(position.seen.skin, counters=(counter,))
        reader = position.reader.changed(skin)
        return replace(position, reader=reader, seen=replace(position.seen, skin=skin))

    def _accept(self, account: Account) -> None:
        self._tracker.use(account.position.reader)
        self.game.attach(account.position.seen.grid)
        self.account = replace(account, is_page=self.game.is_page)

    def _begin(self, position: Position) -> Turn:
        self._games += 1
        if self._games % _COLLECT_EVERY == 0:  # the collector counts objects, and pictures are few
            gc.collect()
        self._take_stock(self._memory.without_misleading_templates(position))
        return Turn(self.account.position.seen, True, self._is_my_turn)

    def _move(self, found: Finding) -> Turn:
        account, seen = self.account, found.position.seen
        self._note_first_click((found.shown if found.waiting else seen).board)
        is_my_turn = self._tactics.is_my_turn(seen, account.position.seen, account.sent)
        self._is_my_turn = is_my_turn or not self.plays
        if self._has_laid_out and found.kind is Kind.ANSWERED and not may_be_cleared(seen.board):
            # The first click or a move may have changed the window, and that is no ending.
            earlier = self._tracker.desktop.screen.grab(self.game.window.content)
            account, self._has_laid_out = replace(account, earlier=earlier), False
            self._counters.note_window(earlier, seen)
        is_ignored = found.kind is Kind.UNCHANGED and bool(account.sent)
        self._accept(
            replace(
                account.at(
                    found.position if found.waiting else self._with_proved_counter(found.position)
                ),
                sent=found.waiting,
                is_shared=bool(account.me) or not self.plays,
                unanswered=(account.unanswered + 1) * is_ignored,
            )
        )
        return Turn(seen, needs_move=self._is_my_turn)

    def _note_first_click(self, board: Board) -> None:
        account = self.account
        if account.position.seen.board.covered.all() and not (account.me or account.start):
            self.experience.note_first_click(board, account.clicked)

    def _follow(self, assessment: Assessment) -> Turn | None:
        account, position = self.account, assessment.found.position
        if position.seen.grid.shape != account.position.seen.grid.shape:
            self._take_stock(position)
            return Turn(self.account.position.seen, needs_move=self._is_my_turn)
        old, new = account.position.seen.grid.box, position.seen.grid.box
        self._has_laid_out = True
        earlier, was = assessment.capture.window, account.earlier
        if was and old[2:] == new[2:]:
            earlier = Frame(was.pixels, was.left + new.left - old.left, was.top + new.top - old.top)
        assert assessment.capture.window
        fresh = account.fresh and moved(account.fresh, position.reader, assessment.capture.window)
        self._accept(replace(account, position=position, earlier=earlier, fresh=fresh))
        return None if self.plays or account.is_over else Turn(position.seen)

    def _report(self, assessment: Assessment, starts_game: bool) -> Turn:
        account, found = self.account, assessment.found
        assert assessment.verdict
        outcome, evidence = assessment.verdict
        position = found.position
        if found.kind is Kind.FRESH:  # the game has started anew by itself
            self._answer, position = assessment._replace(verdict=None), account.position
            seen, is_inferred = position.seen, True
        else:
            reader = with_ending_learnt(account, found, outcome == "lost")
            read = reader.read(found.shown.frame)
            known = np.where(found.mines, found.shown.board.tiles, position.seen.board.tiles)
            is_read = ~read.board.showing(Tile.UNREADABLE) & ~position.seen.board.opened
            seen = reader.filled(read, np.where(is_read, read.board.tiles, known))
            is_inferred = not read.is_over or (not account.me and read.state != outcome)
            position = replace(position, reader=reader)
        if not account.me and (outcome == "won" or outcome == "lost"):
            seen = replace(seen, state=outcome)
        if not account.me and found.kind is not Kind.FRESH and outcome != "stopped":
            self._note_first_click(seen.board)
            self.experience.note_ending(seen, outcome)
        self._memory.note_ending(account, seen, outcome)
        self._end(replace(position, seen=seen), outcome == "won")
        player = account.me if self.plays or self._rule_options.me else None
        return Turn(seen, starts_game, False, outcome, evidence, is_inferred, player)

    def _end(self, position: Position, is_won: bool) -> None:
        self._accept(replace(self.account, position=position, is_over=True))
