"""Playing: turning each analysis into clicks, and checking them against the next capture."""

from __future__ import annotations

import contextlib
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from minebot.board import Board, Cell, Tile, cells_of, name_cell
from minebot.brain import Analysis
from minebot.core.controls import Action
from minebot.core.geometry import Frame, Grid
from minebot.errors import ImpossibleBoard, Interrupted, MinebotError, OffTarget, Resumed
from minebot.eyes import Observation, doubtful_cells
from minebot.hands import Hands
from minebot.playing.changes import (
    Turn,
    has_moved,
    is_displaced,
    is_new_game,
    margin_changes,
    newly_unreadable,
)
from minebot.playing.chording import Chorder
from minebot.playing.events import Outcome
from minebot.playing.flagging import Flagger
from minebot.playing.judge import Judge, Move
from minebot.playing.misread_report import describe_doubt
from minebot.playing.outcome import only_mines_are_left
from minebot.playing.restart import Person, Restarter
from minebot.playing.supervisor import Supervisor, unanswered
from minebot.playing.tactics import RuleOptions
from minebot.playing.target import CellTarget
from minebot.playing.tracker import BoardTracker
from minebot.playing.trust import has_played_in, note_played_in
from minebot.rules import Flags, Rules
from minebot.skins.store import is_shipped
from minebot.vision.occlusion import is_obscured

_SECOND_LOOK_SECONDS = 0.3
_MOST_TRIES = 4
_MOST_MARKS = 8
_SLOWEST_PACE = 0.05
_PRESS_MS = 60
"""Long enough for a game that polls the mouse at 30 frames a second."""
_OPPONENT_POLL = 0.02


class Autoplayer:
    def __init__(
        self,
        tracker: BoardTracker,
        hands: Hands,
        rule_options: RuleOptions,
        flag_mines: bool = False,
        fast: bool = False,
        delay: float = 0,
        person: Person | None = None,
        explores: bool = False,
    ) -> None:
        """With `fast`, clicks go out in bursts even where the window holds more than the game.

        The `person` is asked before a control that the skin does not vouch for is used.
        """
        self._tracker = tracker
        self._hands = hands
        self._rule_options = rule_options
        self._supervisor = Supervisor(tracker, hands, explores)
        self._restarter = Restarter(self._supervisor, person)
        self._flagger = Flagger(tracker.reader.skin.controls.flag, flag_mines)
        self._chorder = Chorder(tracker.reader.skin.controls.chord, self._flagger, tracker.say)
        self._least_delay = hands.delay = delay
        self._last: Turn | None = None
        self._analysis: Analysis | None = None
        self._sent: list[Action] = []
        self._ignored: Counter[Cell] = Counter()
        self._marks: Counter[Cell] = Counter()
        self._interruption: Interrupted | None = None
        self._doubts = self._lost_in_a_row = self._lost_marks = 0
        self._setbacks = 0
        """Looks in a row that brought no progress."""
        self._fast, self._is_armed = fast, False
        self._played_at: Grid | None = None
        self._sound_looks = tracker.reader.skin.looks
        """Those that the last game to be won began with."""
        self._is_misled = False
        tracker.commit()
        hands.attach(tracker.reader.grid, tracker.reader.skin.controls)
        if self._supervisor.is_games_own or has_played_in(hands.window, tracker.reader.grid):
            hands.trust(clicks=False)
        if not self._supervisor.is_familiar and tracker.reader.skin.rules == "classic":
            # Until a cleared board refuses a flag, the game may be waiting for them.
            self._supervisor.adapt(win_needs_flags=True)

    def sense(self) -> Turn:
        while True:
            try:
                ending = self._recover(self._interruption) if self._interruption else None
                last = self._last
                self._last = ending or (
                    self._opening() if last is None or last.outcome else self._next(last)
                )
            except Interrupted as interruption:
                self._interruption = interruption
                if not (ending := self._ending_behind_dialog()):
                    continue
                self._last, self._interruption = ending, None
            self._sent = []
            return self._last

    def rules(self, seen: Observation) -> Rules:
        return self._tactics.rules(seen)

    def act(self, seen: Observation, analysis: Analysis) -> Iterator[Action]:
        """Send what the analysis allows, and yield each action once it has gone out."""
        self._analysis = analysis
        self._doubts = 0
        policy = self._supervisor.click_policy(self._fast)
        try:
            plan = self._plan(seen, analysis)
            for action in plan if policy.in_bursts else plan[:1]:
                target = CellTarget(self._tracker, seen, action.cell, policy)
                try:
                    self._perform(action, seen, analysis, target)
                except OffTarget:
                    if is_displaced(self._tracker.look(), seen):
                        self._set_back(lambda: _RESTLESS)
                        return
                    continue  # an opening has cleared it
                self._sent += self._chorder.as_clicks(action, seen.board)
                yield action
        except Interrupted as interruption:
            self._interruption = interruption

    def distrust(self, seen: Observation, error: ImpossibleBoard) -> None:
        """Look again a little later, holding no digit of this reading against the next."""
        self._doubts += 1
        if seen.total_source == "remembered":
            self._tracker.say(
                "The game contradicts the mine total in its skin, so that is dropped."
            )
            self._tracker.use_skin(self._tracker.reader.skin.with_total(seen.grid, None))
        elif seen.total_source == "counter" and not self._supervisor.is_familiar:
            self._tracker.use_skin(replace(self._tracker.reader.skin, counters=()))
        if self._doubts > _MOST_TRIES:
            raise MinebotError(describe_doubt(seen, error.clues, str(error)))
        blank = Board(np.where(seen.board.opened, Tile.UNREADABLE, seen.board.tiles))
        self._last = Turn(replace(seen, board=blank))
        try:
            self._hands.brake.sleep(_SECOND_LOOK_SECONDS * self._doubts)
        except Interrupted as interruption:
            self._interruption = interruption

    def tidy_up(self) -> None:
        """Close the dialogs that the last game brought."""
        self._hands.brake.sleep(max(0.3, 3 * self._supervisor.settle_seconds))
        self._supervisor.dismiss_dialogs()

    def _opening(self) -> Turn:
        """A game's first turn: the one on the screen if it is unfinished, else a new one."""
        self._hands.park()
        seen = self._last.seen if self._last else self._supervisor.still()
        if self._last or self._rule_options.tactics_for(seen, playing=True).outcome(seen):
            self._restarter.restart(seen)
            self._last = None
            self._forget_misleading_looks()
            seen = self._supervisor.new_board()
        return self._begin(seen)

    def _forget_misleading_looks(self) -> None:
        skin = self._tracker.reader.skin
        if self._is_misled and len(skin.looks) > len(self._sound_looks) and not is_shipped(skin):
            self._tracker.say("A safe cell lost, so the tiles that were lately learnt are dropped.")
            self._tracker.use_skin(replace(skin, looks=self._sound_looks))
            self._tracker.keep_skin()
        self._is_misled = False

    def _begin(self, seen: Observation) -> Turn:
        self._opening_looks = seen.skin.looks
        self._tactics = self._rule_options.tactics_for(seen, playing=True)
        self._judge = Judge(self._supervisor, self._tactics)
        self._ignored.clear()
        self._marks.clear()
        self._analysis, self._setbacks, self._lost_marks = None, 0, 0
        if seen.board.count(Tile.UNREADABLE):
            seen = self._tracker.learn_tiles(self._supervisor.follow_lines(seen))
        self._supervisor.earlier = self._supervisor.surroundings()
        return Turn(seen, True, None, self._tactics.is_my_turn(seen, None, ()))

    def _next(self, last: Turn) -> Turn:
        before, sent, tactics = last.seen, self._sent, self._tactics
        if not last.needs_move:
            self._await_opponent(before)
        elif self._analysis and only_mines_are_left(self._analysis) and self._refuses_flags():
            if not self._supervisor.is_familiar:
                self._supervisor.adapt(win_needs_flags=False)
            return Turn(before, outcome="won")  # the game takes no more flags, so it needs none
        at_least = self._supervisor.settle_seconds * tactics.must_settle
        while True:
            if self._tracker.reader.grid.shape != before.board.tiles.shape:
                return self._begin(self._supervisor.new_board())
            tries = max((self._ignored[action.cell] for action in sent), default=0)
            seen = self._supervisor.after(before, sent, at_least, tries)
            if self._closed_a_menu(before, seen):
                self._sent = sent = []
                continue
            around = None
            if is_displaced(seen, before) and not self._has_just_opened(before, seen):
                around = self._supervisor.surroundings()
                if self._supervisor.relocate():
                    continue
            elif newly_unreadable(seen.board, before.board).any():
                seen = self._supervisor.follow_lines(seen)
            seen, outcome = self._judged(before, seen, around)
            if outcome:
                return self._ending(before, seen, outcome)
            if is_new_game(seen, before):
                return self._begin(self._supervisor.new_board())
            doubtful = self._doubtful(before, seen)
            if not doubtful:
                break
            self._set_back(lambda: describe_doubt(seen, doubtful))  # noqa: B023 (called at once)
            self._hands.brake.sleep(_SECOND_LOOK_SECONDS * self._setbacks)
            # The board may have been zoomed or scrolled within its window, or the game paused.
            self._supervisor.find_again()
        self._review(before, seen)
        return Turn(seen, needs_move=tactics.is_my_turn(seen, before, sent))

    def _judged(
        self, before: Observation, seen: Observation, around: Frame | None
    ) -> tuple[Observation, Outcome | None]:
        self._note_move(before, seen)
        self._note_answer(before, seen)
        if before.state == "fresh":
            self._restarter.note_deal()
        seen, outcome = self._judge.judge(self._move_from(before), seen, around)
        self._note_answer(before, seen)  # the answer may be a tile that was only now learnt
        return seen, outcome

    def _closed_a_menu(self, before: Observation, seen: Observation) -> bool:
        """A right click may open a menu and plant no flag. A click on a 0 closes it."""
        if self._flagger.has_worked or not self._hands.has_right_clicked:
            return False
        zeros = cells_of((seen.board.tiles == 0) & (before.board.tiles == 0))
        hidden = newly_unreadable(seen.board, before.board)
        if not (zeros and is_obscured(hidden)):
            return False
        middle = np.argwhere(hidden).mean(axis=0)
        self._hands.perform(Action("open", max(zeros, key=lambda cell: math.dist(cell, middle))))
        self._flagger.give_up_method()
        self._supervisor.still()
        return True

    def _note_answer(self, before: Observation, seen: Observation) -> None:
        # A slow game may answer a click that was given up for lost.
        grid, sent = seen.grid, [*self._sent, *(Action("open", cell) for cell in self._ignored)]
        if grid != self._played_at and len(unanswered(before, seen, sent)) < len(sent):
            # Zooming or hiding a picture changes the clicked cell too, but its margins with it.
            is_game = (
                seen.grid != before.grid
                or sorted(margin_changes(seen.frame, before.frame, grid))[1] < 0.5
            )
            if is_game:
                self._hands.trust(clicks=True)
                self._played_at = grid
                note_played_in(self._hands.window, grid)

    def _refuses_flags(self) -> bool:
        """Only mines are left, and no way to flag them has an effect."""
        tries = 1 if self._flagger.has_worked and self._tracker.reader.skin.controls.press_ms else 2
        return not self._sent and (self._flagger.method is None or self._lost_marks >= tries)

    def _has_just_opened(self, before: Observation, seen: Observation) -> bool:
        """Whether only covered cells changed: then they show tiles that are new to the skin."""
        changed = seen.board.tiles != before.board.tiles
        is_in_place = max(margin_changes(seen.frame, before.frame, seen.grid)) < 0.08
        return is_in_place and not (changed & before.board.opened).any()

    def _note_move(self, before: Observation, seen: Observation) -> None:
        if has_moved(seen, before) and not seen.skin.controls.cells_move:
            is_stretched = (
                abs(
                    seen.grid.cell_width / seen.grid.cell_height
                    - before.grid.cell_width / before.grid.cell_height
                )
                > 0.02
            )
            if is_stretched and not is_shipped(seen.skin):
                self._supervisor.adapt(cells_move=True)
            self._tracker.say("The board moved, and was found again.")

    def _move_from(self, before: Observation) -> Move:
        return Move(before, self._analysis, self._sent, self._flagger.method == "right-click")

    def _ending_behind_dialog(self) -> Turn | None:
        """A window of the game's own that comes up straight after our click may be its end."""
        last = self._last
        has_window = self._hands.has_dialog() or self._supervisor.has_second_window()
        if not (last and not last.outcome and has_window):
            return None
        move = self._move_from(last.seen)
        with contextlib.suppress(Interrupted):
            for _ in range(_MOST_TRIES if self._hands.has_dialog() else 1):  # it may paint late
                self._hands.brake.sleep(_SECOND_LOOK_SECONDS)
                seen, outcome = self._tracker.look(), None
                if self._sent:
                    seen, outcome = self._judge.judge(move, seen)
                if outcome := outcome or self._judge.hidden_ending(move):
                    return self._ending(last.seen, seen, outcome)
        return None

    def _ending(self, before: Observation, seen: Observation, outcome: Outcome) -> Turn:
        if outcome == "won":
            self._sound_looks = self._opening_looks
        elif outcome == "lost" and seen.skin.rules == "classic" and self._analysis:
            clicked = {cell for kind, cell in self._sent if kind == "open"}
            self._is_misled = bool(clicked) and clicked <= set(self._analysis.safe)
        left_bare = (before.board.showing(Tile.COVERED) & ~seen.board.opened).sum()
        if outcome == "won" and left_bare > len(self._sent) and not self._supervisor.is_familiar:
            self._supervisor.adapt(win_needs_flags=False)
        return Turn(seen, outcome=outcome)

    def _doubtful(self, before: Observation, seen: Observation) -> list[Cell]:
        """Play goes on past a few unreadable cells, but not on a board that is largely so."""
        unreadable = newly_unreadable(seen.board, before.board)
        if 0 in seen.board.tiles[self._judge.opened & ~before.board.opened]:
            unreadable &= ~self._judge.opened  # an opening, whose digits are yet to be learnt
        is_obscured = unreadable.sum() > max(len(self._sent) + 3, unreadable.size / 8)
        return doubtful_cells(seen, before) or cells_of(unreadable & is_obscured)

    def _review(self, before: Observation, seen: Observation) -> None:
        """Note the clicks that were lost, and slow down while any are."""
        hands = self._hands
        self._flagger.review(before.board, seen.board, self._sent, hands)
        lost = self._chorder.review(unanswered(before, seen, self._sent))
        self._ignored.update(cell for kind, cell in lost if kind != "mark")
        self._lost_marks = (
            self._lost_marks + sum(kind == "mark" for kind, _ in lost)
        ) * seen.shows_same(before)
        is_over = self._analysis is not None and only_mines_are_left(self._analysis)
        # It may be only a look-alike of the skin's game, until it has answered a short click.
        is_known = self._supervisor.is_familiar and self._played_at is not None
        if lost and not (is_over or is_known or seen.skin.controls.press_ms):
            self._supervisor.adapt(press_ms=_PRESS_MS)
        pace = min(2 * hands.delay + 0.001, _SLOWEST_PACE) if lost else 0.8 * hands.delay
        hands.delay = max(pace, self._least_delay)
        if not seen.shows_same(before):
            self._setbacks = 0
        self._lost_in_a_row = (self._lost_in_a_row + len(lost)) * seen.shows_same(before)
        if lost and self._lost_in_a_row > _MOST_TRIES:
            self._set_back(lambda: _FROZEN)

    def _plan(self, seen: Observation, analysis: Analysis) -> list[Action]:
        given_up = {cell for cell, times in self._ignored.items() if times >= _MOST_TRIES}
        given_up |= {cell for cell, times in self._marks.items() if times >= _MOST_MARKS}
        may_chord = self._rule_options.style == "efficient" and self._hands.is_trusted
        plan = self._chorder.plan(analysis, given_up) if may_chord else []
        plan = plan or self._tactics.plan(analysis, given_up)
        if not isinstance(analysis.rules, Flags):
            plan = [
                step for step in self._flagger.amend(plan, analysis) if step.cell not in given_up
            ]
        if only_mines_are_left(analysis) and self._lost_marks and self._refuses_flags():
            return []
        if not plan and not (only_mines_are_left(analysis) and self._refuses_flags()):
            self._set_back(lambda: _why_stuck(seen, analysis))
            self._hands.brake.sleep(0.2)
        return plan

    def _perform(
        self, action: Action, seen: Observation, analysis: Analysis, target: CellTarget
    ) -> None:
        if action.kind == "bomb" and isinstance(analysis.rules, Flags) and not self._is_armed:
            button = seen.skin.controls.bomb_button(analysis.rules.me)
            assert button
            self._hands.gesture(button)
            self._is_armed = True  # a second click on it would disarm it
            self._hands.brake.sleep(self._supervisor.settle_seconds)
        if action.kind == "chord" and self._chorder.method == "both-buttons":
            self._hands.click_both_buttons(action.cell, target)
        else:
            self._hands.perform(action, self._flagger.method or "right-click", target)
        self._is_armed = False
        self._marks[action.cell] += action.kind == "mark"

    def _await_opponent(self, before: Observation) -> None:
        while self._tracker.look().shows_same(before):
            self._supervisor.clear_the_way()
            self._hands.brake.sleep(_OPPONENT_POLL)

    def _recover(self, interruption: Interrupted) -> Turn | None:
        """Get the game back, unless it turns out to have ended."""
        self._interruption = None
        is_over = self._last is not None and self._last.outcome is not None
        ending = self._supervisor.regain(interruption, not is_over, self._ending_behind_dialog)
        if not (ending or isinstance(interruption, Resumed)):
            self._set_back(lambda: f"{interruption} Play has stopped: clear the way and retry.")
        return ending

    def _set_back(self, explain: Callable[[], str]) -> None:
        self._setbacks += 1
        if self._setbacks > _MOST_TRIES:
            raise MinebotError(explain())


_RESTLESS = "The page around the board keeps changing, so no click is safe: stop what moves there."
_FROZEN = "The game does not answer clicks: it is frozen or paused. Start again once it responds."


def _why_stuck(seen: Observation, analysis: Analysis) -> str:
    move = analysis.move
    if move is None:
        unreadable = cells_of(seen.board.showing(Tile.UNREADABLE))
        problem = "Nothing is left to open, yet the game is not won. Is the mine total right?"
        return describe_doubt(seen, unreadable, problem)
    if seen.board.tiles[move] != Tile.COVERED:
        return (
            f"The mark at {name_cell(move)} is in the way and cannot be lifted: lift it yourself,"
            f" or correct `flag` in the skin {seen.skin.name}."
        )
    return (
        f"The game does not answer clicks at {name_cell(move)}: it is frozen or paused, or ignores"
        " that cell. Open the cell yourself and start again."
    )
