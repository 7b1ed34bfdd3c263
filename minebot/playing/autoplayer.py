"""Playing: turning each analysis into clicks, and checking them against the next capture."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from minebot.board import Board, Cell, Tile, cells_of, name_cell
from minebot.controls import Action
from minebot.errors import ImpossibleBoard, Interrupted, MinebotError, OffTarget, Resumed
from minebot.events import Outcome
from minebot.eyes import doubtful_cells
from minebot.geometry import Grid
from minebot.hands import Hands
from minebot.playing.doubts import describe_doubt
from minebot.playing.endings import infer_ending, only_mines_are_left, was_uncovered_by_a_loss
from minebot.playing.lookout import Lookout
from minebot.playing.marker import Marker
from minebot.playing.position import Position, Sight, is_displaced, is_new_game, newly_unreadable
from minebot.playing.restart import Restarter
from minebot.playing.tactics import Thinking
from minebot.playing.trust import has_played_in, note_played_in
from minebot.playing.watch import CellTarget, Watch, unanswered
from minebot.rules import Flags, Rules

if TYPE_CHECKING:
    from minebot.brain import Analysis

_SECOND_LOOK_SECONDS = 0.3
_MOST_TRIES = 4
_MOST_MARKS = 8
_SLOWEST_PACE = 0.05
_OPPONENT_POLL = 0.02


class Autoplayer:
    def __init__(
        self,
        lookout: Lookout,
        hands: Hands,
        thinking: Thinking,
        flag_mines: bool = False,
        fast: bool = False,
    ) -> None:
        """With `fast`, clicks go out in bursts even where the window holds more than the game."""
        assert lookout.view
        self._lookout = lookout
        self._hands = hands
        self._thinking = thinking
        self._watch = Watch(lookout, hands)
        self._restarter = Restarter(self._watch)
        self._marker = Marker(lookout.view.skin.controls.flag, flag_mines)
        self._least_delay = hands.delay
        self._last: Position | None = None
        self._analysis: Analysis | None = None
        self._sent: list[Action] = []
        self._ignored: Counter[Cell] = Counter()
        self._marks: Counter[Cell] = Counter()
        self._interruption: Interrupted | None = None
        self._doubts = self._lost_in_a_row = 0
        self._setbacks = 0
        """Looks in a row that brought no progress."""
        self._fast = fast
        self._played_at: Grid | None = None
        lookout.commit()
        lookout.sleep = hands.brake.sleep
        hands.hold(lookout.view.grid, lookout.view.skin.controls)
        if self._watch.is_games_own or has_played_in(hands.window, lookout.view.grid):
            hands.trust(clicks=False)

    def sense(self) -> Position:
        while True:
            try:
                if self._interruption:
                    self._recover(self._interruption)
                last = self._last
                self._last = self._opening() if last is None or last.outcome else self._next(last)
                self._sent = []
                return self._last
            except Interrupted as interruption:
                self._interruption = interruption

    def rules(self, sight: Sight) -> Rules:
        return self._tactics.rules(sight)

    def act(self, sight: Sight, analysis: Analysis) -> Iterator[Action]:
        """Send what the analysis allows, and yield each action once it has gone out."""
        self._analysis = analysis
        self._doubts = 0
        is_careful = not (self._fast or self._watch.is_games_own)
        hold_seconds = self._watch.hold_seconds if is_careful else 0
        try:
            plan = self._plan(sight, analysis)
            for action in plan[:1] if is_careful or not self._hands.is_trusted else plan:
                target = CellTarget(self._lookout, sight, action.cell, hold_seconds)
                try:
                    self._perform(action, sight, analysis, target)
                except OffTarget:
                    if is_displaced(self._lookout.look(), sight):
                        return
                    continue  # an opening has cleared it
                self._sent.append(action)
                yield action
        except Interrupted as interruption:
            self._interruption = interruption

    def distrust(self, sight: Sight, error: ImpossibleBoard) -> None:
        """Look again a little later, holding no digit of this reading against the next."""
        self._doubts += 1
        if self._doubts > _MOST_TRIES:
            raise MinebotError(describe_doubt(sight, error.clues, str(error)))
        blank = Board(np.where(sight.board.opened, Tile.UNREADABLE, sight.board.tiles))
        self._last = Position(sight._replace(reading=replace(sight.reading, board=blank)))
        try:
            self._hands.brake.sleep(_SECOND_LOOK_SECONDS * self._doubts)
        except Interrupted as interruption:
            self._interruption = interruption

    def tidy_up(self) -> None:
        """Close the dialogs that the last game brought."""
        self._hands.brake.sleep(max(0.3, 3 * self._watch.settle_seconds))
        self._watch.dismiss_dialogs()

    def _opening(self) -> Position:
        """A game's first position: the one on the screen if it is unfinished, else a new one."""
        self._hands.park()
        sight = self._last.sight if self._last else self._watch.still()
        if self._last or self._thinking.tactics_for(sight, playing=True).outcome(sight):
            self._restarter.restart(sight)
            self._last = None
            sight = self._watch.new_board()
        return self._begin(sight)

    def _begin(self, sight: Sight) -> Position:
        self._tactics = self._thinking.tactics_for(sight, playing=True)
        self._ignored.clear()
        self._marks.clear()
        self._analysis, self._setbacks = None, 0
        return Position(sight, True, None, self._tactics.is_my_turn(sight, None, ()))

    def _next(self, last: Position) -> Position:
        before, sent, tactics = last.sight, self._sent, self._tactics
        if not last.needs_move:
            self._await_opponent(before)
        elif (
            not (sent or self._marker.method)
            and self._analysis
            and only_mines_are_left(self._analysis)
        ):
            return Position(before, outcome="won")  # the game took no flags, so it needs none
        at_least = self._watch.settle_seconds * tactics.must_settle
        while True:
            view = self._lookout.view
            if view and (view.grid.rows, view.grid.columns) != before.board.tiles.shape:
                return self._begin(self._watch.new_board())
            tries = max((self._ignored[action.cell] for action in sent), default=0)
            sight = self._watch.after(before, sent, at_least, tries)
            if is_displaced(sight, before) and self._watch.relocate():
                self._lookout.say("The board moved, and was found again.")
                continue
            self._note_answer(before, sight)
            if before.reading.state == "fresh":
                self._restarter.note_deal()
            if outcome := tactics.outcome(sight):
                has_blown_up = was_uncovered_by_a_loss(before.board, sent, sight.board)
                return Position(sight, outcome="lost" if has_blown_up else outcome)
            if is_new_game(sight.reading, before.reading):
                return self._begin(self._watch.new_board())
            if sight.board.count(Tile.UNREADABLE):
                sight, outcome = self._puzzle_over(before, sight)
                if outcome:
                    return Position(sight, outcome=outcome)
            doubtful = self._doubtful(before, sight)
            if not doubtful:
                break
            self._set_back(lambda: describe_doubt(sight, doubtful))  # noqa: B023 (called at once)
            self._hands.brake.sleep(_SECOND_LOOK_SECONDS * self._setbacks)
            # The board may have been zoomed or scrolled within its window, or the game paused.
            self._watch.find_again()
        self._review(before, sight)
        return Position(sight, needs_move=tactics.is_my_turn(sight, before, sent))

    def _note_answer(self, before: Sight, sight: Sight) -> None:
        grid = sight.view.grid
        if grid != self._played_at and len(unanswered(before, sight, self._sent)) < len(self._sent):
            # Zooming or hiding a picture changes the clicked cell too, but most others with it.
            is_game = newly_unreadable(sight.board, before.board).mean() < 0.9
            if is_game:
                self._hands.trust(clicks=True)
                self._played_at = grid
                note_played_in(self._hands.window, grid)

    def _puzzle_over(self, before: Sight, sight: Sight) -> tuple[Sight, Outcome | None]:
        """Unreadable cells may be a digit that is new to the skin, or an ending that is."""
        outcome = infer_ending(self._analysis, self._sent, sight.board) if self._analysis else None
        if not outcome and not sight.shows_same(before):
            sight = self._lookout.study(sight)
            outcome = self._tactics.outcome(sight)
        return sight, outcome

    def _doubtful(self, before: Sight, sight: Sight) -> list[Cell]:
        """Play goes on past a few unreadable cells, but not on a board that is largely so."""
        unreadable = newly_unreadable(sight.board, before.board)
        is_obscured = unreadable.sum() > max(len(self._sent) + 3, unreadable.size / 8)
        return doubtful_cells(sight.reading, before.reading) or cells_of(unreadable & is_obscured)

    def _review(self, before: Sight, sight: Sight) -> None:
        """Note the clicks that were lost, and slow down while any are."""
        hands = self._hands
        self._marker.review(before.board, sight.board, self._sent, hands)
        lost = unanswered(before, sight, self._sent)
        self._ignored.update(cell for kind, cell in lost if kind != "mark")
        pace = min(2 * hands.delay + 0.001, _SLOWEST_PACE) if lost else 0.8 * hands.delay
        hands.delay = max(pace, self._least_delay)
        if not sight.shows_same(before):
            self._setbacks = 0
        self._lost_in_a_row = (self._lost_in_a_row + len(lost)) * sight.shows_same(before)
        if lost and self._lost_in_a_row > _MOST_TRIES:
            self._set_back(lambda: _FROZEN)

    def _plan(self, sight: Sight, analysis: Analysis) -> list[Action]:
        given_up = {cell for cell, times in self._ignored.items() if times >= _MOST_TRIES}
        given_up |= {cell for cell, times in self._marks.items() if times >= _MOST_MARKS}
        plan = self._tactics.plan(analysis, given_up)
        if not isinstance(analysis.rules, Flags):
            plan = [
                step for step in self._marker.amend(plan, analysis) if step.cell not in given_up
            ]
        if not plan:
            self._set_back(lambda: _why_stuck(sight, analysis))
            self._hands.brake.sleep(0.2)
        return plan

    def _perform(
        self, action: Action, sight: Sight, analysis: Analysis, target: CellTarget
    ) -> None:
        if action.kind == "bomb" and isinstance(analysis.rules, Flags):
            button = sight.view.skin.controls.bomb_button(analysis.rules.me)
            assert button
            self._hands.gesture(button)
            self._hands.brake.sleep(self._watch.settle_seconds)
        self._hands.perform(action, self._marker.method or "right-click", target)
        self._marks[action.cell] += action.kind == "mark"

    def _await_opponent(self, before: Sight) -> None:
        while self._lookout.look().shows_same(before):
            self._watch.clear_the_way()
            self._hands.brake.sleep(_OPPONENT_POLL)

    def _recover(self, interruption: Interrupted) -> None:
        self._interruption = None
        is_over = self._last is not None and self._last.outcome is not None
        self._watch.regain(interruption, needs_board=not is_over)
        if not isinstance(interruption, Resumed):
            self._set_back(lambda: f"{interruption} Play has stopped: clear the way and retry.")

    def _set_back(self, explain: Callable[[], str]) -> None:
        self._setbacks += 1
        if self._setbacks > _MOST_TRIES:
            raise MinebotError(explain())


_FROZEN = "The game does not answer clicks: it is frozen or paused. Start again once it responds."


def _why_stuck(sight: Sight, analysis: Analysis) -> str:
    move = analysis.move
    if move is None:
        unreadable = cells_of(sight.board.showing(Tile.UNREADABLE))
        problem = "Nothing is left to open, yet the game is not won. Is the mine total right?"
        return describe_doubt(sight, unreadable, problem)
    if sight.board.tiles[move] != Tile.COVERED:
        return (
            f"The mark at {name_cell(move)} is in the way and cannot be lifted: lift it yourself,"
            f" or correct `flag` in the skin {sight.reading.skin}."
        )
    return (
        f"The game does not answer clicks at {name_cell(move)}: it is frozen or paused, or ignores"
        " that cell. Open the cell yourself and start again."
    )
