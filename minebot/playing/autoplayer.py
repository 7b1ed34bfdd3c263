"""Following a game that minebot plays itself: it clicks, restarts, and asks at a dead end."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from minebot.board import Board, Tile, cells_of, name_cell
from minebot.brain import Analysis, before_a_guess
from minebot.core.controls import Action, RestartStep
from minebot.errors import CannotRestart, ImpossibleBoard, Interrupted, MinebotError, Resumed
from minebot.eyes import Observation, doubtful_cells
from minebot.hands import MAY_BE_A_PICTURE, Hands, Trust
from minebot.playing import watch
from minebot.playing.account import Account, Kind, Position
from minebot.playing.clicker import Clicker
from minebot.playing.events import Turn
from minebot.playing.findings import OBSCURED
from minebot.playing.follower import Follower
from minebot.playing.learning import read_at_sight
from minebot.playing.machine import PATIENCE, Do, Phase
from minebot.playing.misread_report import describe_doubt
from minebot.playing.outcome import Verdict
from minebot.playing.person import Person
from minebot.playing.restart import Restarter, with_steps
from minebot.playing.scene import Demonstration, Scene
from minebot.playing.tactics import FlagsTactics, RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.playing.watch import Assessment, Watch
from minebot.skins.model import Skin

_MOST_PATIENCE = 8
"""In units of `watch.ANSWER_SECONDS`. A board that is yet to prove itself gets it all."""
_MOST_DOUBTS = 4
_SLOW_ENDING, _LONGEST_ENDING = 2, 25
"""Seconds that an ending may stand still, and go on moving, before its button comes."""


class Autoplayer(Follower):
    plays = True

    def __init__(
        self,
        tracker: BoardTracker,
        hands: Hands,
        rule_options: RuleOptions,
        person: Callable[[], Person | None] = lambda: None,
        *,
        flag_mines: bool = False,
        fast: bool = False,
        delay: float = 0,
    ) -> None:
        """`person` gives whoever is there to be asked."""
        super().__init__(tracker, rule_options)
        self.clicker = Clicker(tracker.desktop.screen, hands, tracker.say, flag_mines, fast, delay)
        self.game, self._hands, self._person = hands.game, hands, person
        self._watch = Watch(tracker, hands.game, self.clicker)
        self._restarter = Restarter(hands)
        self.before_acting: Callable[[Observation, Analysis], None] = lambda *_: None
        self._shown: list[RestartStep] = []
        self._refusal: str | None = None
        """Why the hands would not send the last input."""
        self._doubts, self._ended_at, self._effect_seconds = 0, 0.0, 0.0
        self._is_parked = True
        tracker.takes_obscured = ("fresh", "finished")

    @property
    def skin(self) -> Skin:
        """With all that play has taught."""
        skin = self._tracker.reader.skin
        controls = replace(skin.controls, **self.clicker.learnt)
        return replace(skin, controls=with_steps(controls, self._restarter.proved))

    def act(self, analysis: Analysis) -> Iterator[Action]:
        try:
            if not self.account.sent and self.clicker.has_reacted(self.account):
                self.account = replace(self.account, has_reacted=True)
                return
            self.before_acting(self.account.position.seen, analysis)
            is_due = analysis.mines and analysis.safe and self.account.is_trusted
            is_due = is_due and not self.account.sent
            if is_due and self._counters.wants_a_flag(self.account.position.seen):
                self.clicker.trial_flag = analysis.mines[0]
            for action in self.clicker.act(self.account, analysis, self._tactics):
                sent = (*self.account.sent, *self.clicker.as_clicks(action, analysis.board))
                self.account, self._refusal = replace(self.account, sent=sent), None
                self._doubts = 0
                yield action
        except Interrupted as interruption:
            self._note(interruption)

    def set_delay(self, seconds: float) -> None:
        self.clicker.delay = self._hands.delay = seconds

    def tidy_up(self) -> None:
        """Close the dialogs that the last game brought."""
        for _ in range(3):
            self._hands.brake.sleep(max(0.3, 3 * self._settle_seconds))
            if not self.clicker.close_dialog(self.account, self._watch.capture(self.account)):
                return

    @property
    def _settle_seconds(self) -> float:
        return self.clicker.controls.settle_ms / 1000

    @property
    def _moved_at(self) -> float:
        """When the ending last moved. One that never stops is given up."""
        return min(self._watch.changed_at, self._ended_at + _LONGEST_ENDING)

    def _round(self) -> Turn | None:
        try:
            return super()._round()
        except Interrupted as interruption:
            self._note(interruption)
            return None

    def _note(self, interruption: Interrupted) -> None:
        if isinstance(interruption, Resumed):  # the person may have changed anything
            self.account = replace(self.account, is_shared=True)
            self.state = self.state._replace(tries=0)
            self._hands.bring_forward()
        else:
            self._refusal = str(interruption)

    def _assess(self) -> Assessment:
        account, settled = self.account, self._watch.settled
        if self.state.phase is Phase.CONFIRMING:
            assessment = settled(account, 0)
            if self._tracker.is_under_message and not assessment.verdict:
                return assessment._replace(
                    verdict=Verdict("stopped", "its message hides the board")
                )
            return assessment
        if account.is_over:
            if not self._is_parked:  # a tooltip or a lit cell would pass for a button
                self._is_parked = True
                self._hands.park()
            # Behind an alert, a game that was lost on its first click still looks fresh.
            is_blank = not account.position.seen.board.opened.any() and account.is_page
            at_least = watch.REDRAW_SECONDS * is_blank
            assessment = settled(account, self._effect_seconds + 2 * at_least, at_least)
            self._progress_at = max(self._progress_at, self._moved_at + _SLOW_ENDING)
            return assessment
        at_least = self._settle_seconds * self._tactics.must_settle
        if not self._is_my_turn:
            return self._await_opponent(at_least)
        patience = max(watch.ANSWER_SECONDS, 3 * self._settle_seconds)
        if account.sent:
            patience *= (
                min(2**account.unanswered, _MOST_PATIENCE) if account.is_trusted else _MOST_PATIENCE
            )
        assessment = settled(account, patience / (1 if account.sent else 3), at_least)
        self.clicker.review(account, assessment.found)
        return assessment

    def _await_opponent(self, at_least: float) -> Assessment:
        """Clients differ in who begins. If nobody does and no panel tells, the person is asked."""
        account, tactics, person = self.account, self._tactics, self._person()
        seen = account.position.seen
        if person and seen.board.covered.all() and not (account.is_own or seen.panel.turn):
            assessment = self._watch.settled(account, PATIENCE, at_least)
            if assessment.found.kind is not Kind.UNCHANGED:
                return assessment
            if person.approves(None, f"if {account.me} moves first in this game", False):
                assert isinstance(tactics, FlagsTactics)
                tactics.my_turn = True
                return self._watch.settled(account, 0)
        return self._watch.settled(account, math.inf, at_least)

    def _refined(self, analysis: Analysis) -> Analysis:
        is_kept = not self.account.sent and self.clicker.keeps_last(self.account, analysis)
        return before_a_guess(analysis) if is_kept else analysis

    def _accept(self, account: Account) -> None:
        super()._accept(self.clicker.attach(account))

    def _begin(self, position: Position) -> Turn:
        second, grid = self.game.second_window(), position.seen.grid
        if second and self.account.is_over and second.box.contains(grid.box.centre):
            self.game.attach(grid, second)
        if self.account.is_over:
            steps, self._shown = self._restarter.finish(self._shown), []
            known = position.seen.skin.controls
            self._memory.keep(
                position.seen.skin, (), with_steps(known, steps).steps[len(known.steps) :]
            )
        self.clicker.begin()
        return super()._begin(position)

    def _follow(self, assessment: Assessment) -> Turn | None:
        old, new = self.account.position.seen.grid, assessment.found.position.seen.grid
        if new.shape != old.shape:
            self._tracker.say(f"Its open cells show that the board is {new.columns}x{new.rows}.")
            self.clicker.begin()
        elif abs(new.cell_width / new.cell_height - old.cell_width / old.cell_height) > 0.02:
            self.clicker.learnt["cells_move"] = not self.account.is_own
        elif not self.account.is_over:
            self._tracker.say("The board moved, and was found again.")
        return super()._follow(assessment)

    def _end(self, position: Position, is_won: bool) -> None:
        self.clicker.end(self.account, is_won)
        self._is_parked = self.account.is_own
        super()._end(position, is_won)
        self._ended_at = self._watch.changed_at = time.monotonic()
        # A dialog may still be on its way, and would swallow the key.
        self._effect_seconds = (
            2 * self._settle_seconds if self.account.is_own else watch.REDRAW_SECONDS
        )

    def _do(self, do: Do, assessment: Assessment) -> None:
        if do is Do.CLEAR:
            self.clicker.clear_the_way(self.account, assessment.capture)
            self._hands.brake.sleep(0.1)
        elif do is Do.RESTART:
            self._restart(assessment)
        else:
            self._answer = self._ask(do, assessment)

    def _restart(self, assessment: Assessment) -> None:
        if self._hands.trust is Trust.NONE:  # a finished board cannot answer a click
            person, board = self._person(), self.account.position.seen.grid.box
            question = "if the outlined board is a real game, and not only a picture of one"
            if not (person and person.approves(board, question, False)):
                raise MinebotError(MAY_BE_A_PICTURE)
            self._hands.raise_trust(Trust.FULL)
            self._progress_at = time.monotonic()
            self._accept(self.account)  # which is now trusted
            return
        if not self.account.is_over:
            self._end(self.account.position, is_won=False)
        self.clicker.await_new_deal(self.account)
        now, self._effect_seconds = time.monotonic(), 0.2
        if assessment.capture.window and not assessment.capture.obstacle:
            dialog = self.game.dialog() or self.game.second_window()
            scene = Scene(self.account, assessment.capture, dialog.title_bar if dialog else 0)
            seconds = self._restarter.advance(
                scene, self.clicker.controls, now - self._moved_at, self._person()
            )
            self._progress_at += time.monotonic() - now  # reading its words is no waiting
            if seconds is not None:
                self._effect_seconds, self._progress_at = seconds, time.monotonic() + seconds

    def _distrust(self, seen: Observation, error: ImpossibleBoard) -> None:
        """No layout fits. Drop what is least sure, and look again."""
        self._doubts += 1
        if self._doubts > _MOST_DOUBTS:
            raise MinebotError(describe_doubt(seen, error.clues, str(error)))
        account, reader, skin = self.account, self.account.position.reader, seen.skin
        if seen.total_source == "remembered":
            self._tracker.say(
                "The game contradicts the mine total in its skin, so that is dropped."
            )
            reader = reader.changed(skin.with_total(seen.grid, None))
        elif seen.total_source == "counter" and not account.is_own:
            reader = reader.changed(replace(skin, counters=()))
        elif self._doubts == 2 and not account.is_own:
            reader = read_at_sight(reader, seen.frame, seen.board.opened)
        # No digit of this reading is held against the next.
        blank = replace(
            seen, board=Board(np.where(seen.board.opened, Tile.UNREADABLE, seen.board.tiles))
        )
        self._accept(account.at(replace(account.position, reader=reader, seen=blank)))
        self._hands.brake.idle(watch.UNCLEAR_SECONDS / 2 * self._doubts)

    def _ask_for_board(self, seconds: float) -> None:
        tracker, person = self._tracker, self._person()
        while person and seconds > 1 and not tracker.has_board:
            region = person.points_out(tracker.waiting_message(), seconds, tracker.poll)
            if region is None:
                seconds = 0
                break
            try:
                tracker.point_at(region)
            except MinebotError as error:
                tracker.say(str(error))
        if not tracker.has_board:
            tracker.wait_for_board(seconds)

    def _ask(self, do: Do, assessment: Assessment) -> Assessment:
        """What the screen shows once the person has helped. With no help, play stops."""
        person, latest = self._person(), assessment
        account, watching = replace(self.account, is_shared=True), Watch(self._tracker, self.game)

        def is_past() -> bool:
            nonlocal latest
            latest = watching.settled(account, 0.1)
            if self.game.obstacle():
                return False
            is_back = (
                latest.found.kind is Kind.UNCHANGED and assessment.found.kind is not Kind.UNCHANGED
            )
            is_known = latest.verdict and latest.verdict.outcome != "stopped"
            has_gone_on = latest.found.kind in (Kind.ANSWERED, Kind.FRESH, Kind.MOVED)
            return bool(has_gone_on or is_known or (is_back and not account.is_over))

        if do is Do.ASK_OUTCOME:
            told = person and person.tells_outcome(is_past)
            return assessment._replace(verdict=Verdict(told, "you said so")) if told else latest
        cause, request = self._dead_end(do, assessment)
        if person is None or self.game.is_closed():
            is_helped = False
        elif do is Do.ASK_TO_RESTART and not assessment.capture.obstacle:
            with person.overheard() as heard:
                shown = Demonstration(heard, lambda: Scene(account, watching.capture(account)))
                request_to_show = (
                    "Show minebot how to start a new game: do it once, then let go of the mouse."
                )
                is_helped = person.helps(request_to_show, lambda: shown.note_until(is_past))
                self._shown = shown.steps()
        else:
            is_helped = person.helps(f"{cause} To go on, {request}.", is_past)
        if not is_helped:
            self._hands.brake.idle(
                0.2
            )  # the panic key may be one that quits the game, and is the cause
            error = CannotRestart if do is Do.ASK_TO_RESTART else MinebotError
            raise error(f"{cause} Play has stopped: {request}, and start again.")
        self._hands.bring_forward()
        self.account = account
        return latest

    def _dead_end(self, do: Do, assessment: Assessment) -> tuple[str, str]:
        """Why play cannot go on, and what the person can do about it."""
        found, account = assessment.found, self.account
        seen, move = account.position.seen, account.analysis.move if account.analysis else None
        if cause := assessment.capture.obstacle or self._refusal:
            return cause, "bring the game back"
        if do is Do.ASK_TO_RESTART:
            cause = "This game is over, and minebot does not know how to start another."
            return cause, "start one yourself, or teach it with `minebot calibrate NAME`"
        if found.kind is Kind.MOVED:
            return "The page around the board keeps changing.", "stop what moves there"
        if found.kind is Kind.CHANGED and (doubtful := doubtful_cells(found.shown, seen)):
            return describe_doubt(found.shown, doubtful), "bring the board into plain view"
        if do is Do.ASK_TO_CLEAR or (found.position.hidden.any() and not account.sent):
            return found.cause or OBSCURED, "bring the whole board back into view"
        cell = account.sent[0].cell if account.sent else move
        if cell is None:
            problem = "Nothing is left to open, yet the game is not won. Is the mine total right?"
            return describe_doubt(
                seen, cells_of(seen.board.showing(Tile.UNREADABLE)), problem
            ), "finish the game"
        if seen.board.tiles[cell] != Tile.COVERED:
            return f"The mark at {name_cell(cell)} cannot be lifted.", "lift it yourself"
        cause = f"The game does not answer clicks at {name_cell(cell)}"
        return f"{cause}: it is frozen or paused, or ignores that cell.", "open the cell yourself"
