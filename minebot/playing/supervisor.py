"""Between the clicks of autoplay: waiting for the game to answer, and getting it back if lost."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from minebot.board import Tile, count_around
from minebot.core.controls import Action
from minebot.core.geometry import Box, Frame
from minebot.desktop.system import DisplayLost, lag_of
from minebot.errors import Interrupted, MinebotError, Resumed
from minebot.eyes import Observation, doubtful_cells
from minebot.hands import Hands
from minebot.playing.changes import Turn, is_gone, newly_unreadable
from minebot.playing.target import ClickPolicy
from minebot.playing.tracker import BoardTracker
from minebot.playing.trust import is_games_own, is_host

REGAIN_SECONDS = 5.0
_LEAST_PATIENCE = 0.25
_FIRST_PATIENCE = 8
_SLOWEST_ANSWER = 0.3
_UNCLEAR_PATIENCE = 0.7
_LONGEST_ANIMATION = 5.0
_REDRAW_SECONDS = 0.4
_MOST_DIALOGS = 4
_NEAR_CELLS, _NEAR_PIXELS, _BROWSER_BARS = 5, 240, 130
_HOLD_SECONDS = (0.05, 0.3)
"""The longest is still too short for a long press, which plants a flag in many games."""


class Supervisor:
    def __init__(self, tracker: BoardTracker, hands: Hands, explores: bool = False) -> None:
        """If it `explores`, nothing that the skin says of the game's controls is taken on trust."""
        self.earlier: Frame | None = None
        """The game's surroundings as the game began."""
        self.last_in_play: Observation | None = None
        self._explores = explores
        self.tracker = tracker
        self.hands = hands
        self._answer_seconds = 0.0
        """How long the game has lately taken to answer. A slow game has not lost our clicks."""
        self._paint_seconds = _HOLD_SECONDS[1]
        """The same until the first pixel changes."""

    @property
    def is_games_own(self) -> bool:
        return is_games_own(self.hands.window, self.tracker.reader.grid, self.tracker.reader.skin)

    @cached_property
    def is_familiar(self) -> bool:
        """Whether the skin was made for this very game, and not for one that only looks like it."""
        skin = self.tracker.reader.skin
        is_its_program = self.is_games_own or not skin.programs
        return is_its_program and skin.origin is not None and not self._explores

    def adapt(self, **controls: Any) -> None:
        """Note in the skin what play has shown of how the game is worked."""
        skin = self.tracker.reader.skin
        self.tracker.use_skin(replace(skin, controls=replace(skin.controls, **controls)))
        self.hands.use_controls(self.tracker.reader.skin.controls)

    def surroundings(self) -> Frame:
        """What belongs to the game: its window or, in a browser, what lies near the board."""
        window, grid = self.hands.window, self.tracker.reader.grid
        box = window.content
        if is_host(window):
            page = Box.between(
                box.left,
                min(box.top + _BROWSER_BARS, grid.box.top - 4 * grid.cell_size),
                box.right,
                box.bottom,
            )
            box &= page & grid.box.grown(round(max(_NEAR_CELLS * grid.cell_size, _NEAR_PIXELS)))
        return self.tracker.desktop.screen.grab(box)

    def take_back_focus(self) -> None:
        """From a window of the game's own program that is no dialog, such as its high scores."""
        if self.has_second_window():
            self.hands.bring_forward()

    def follow_window(self) -> None:
        if not is_host(self.hands.window):
            self.hands.follow_window()
            self.tracker.window_id = self.hands.window.id

    def has_second_window(self) -> bool:
        focus, game = self.tracker.desktop.windows.focused(), self.hands.window
        is_other = focus is not None and focus.owner != game.id and focus.program == game.program
        return is_other and bool(game.program) and not is_host(game)

    def click_policy(self, fast: bool) -> ClickPolicy:
        is_steady = self.is_familiar and self.is_games_own
        in_bursts = (fast or is_steady) and not self.tracker.reader.skin.controls.cells_move
        hold = min(max(1.5 * self._paint_seconds, _HOLD_SECONDS[0]), _HOLD_SECONDS[1])
        may_shift = not (in_bursts or self.is_games_own)
        return ClickPolicy(in_bursts and self.hands.is_trusted, hold if may_shift else 0, is_steady)

    @property
    def settle_seconds(self) -> float:
        return self.tracker.reader.skin.controls.settle_ms / 1000

    def settle(
        self,
        is_complete: Callable[[Observation], bool],
        is_unclear: Callable[[Observation], bool],
        at_least: float = 0,
        patience_factor: float = 1,
    ) -> Observation:
        """The board, once it is complete and has stood for `at_least`, or else stops changing."""
        usual = max(self.settle_seconds, min(self._answer_seconds, _SLOWEST_ANSWER))
        least = _LEAST_PATIENCE + lag_of(self.tracker.desktop)
        patience = max(least, 3 * usual) * patience_factor
        began = time.monotonic()
        complete = unclear = parked = False

        def quiet_for(seen: Observation) -> float:
            nonlocal complete, unclear
            complete, unclear = is_complete(seen), is_unclear(seen)
            if not complete:
                return max(patience, _UNCLEAR_PATIENCE * unclear)
            self._answer_seconds = max(time.monotonic() - began, 0.9 * self._answer_seconds)
            # One frame that looks like a loss is not reason enough to abandon a game.
            return max(at_least, self.settle_seconds * (seen.state == "lost"))

        def meanwhile(waited: float) -> None:
            nonlocal parked
            is_late = not complete and waited > self.settle_seconds
            if is_late and not self.clear_the_way() and unclear and not parked:
                self.hands.park()
                parked = True

        return self.tracker.settle(quiet_for, _LONGEST_ANIMATION + patience, meanwhile)

    def after(
        self, before: Observation, sent: Sequence[Action], at_least: float, tries: int
    ) -> Observation:
        """The board, once the game has answered the input that was sent."""

        def is_unclear(seen: Observation) -> bool:
            return bool(
                newly_unreadable(seen.board, before.board).any() or doubtful_cells(seen, before)
            )

        began, has_painted = time.monotonic(), False
        self.last_in_play = before

        def is_complete(seen: Observation) -> bool:
            nonlocal has_painted
            if sent and not has_painted and not seen.shows_same(before):
                has_painted = True
                self._paint_seconds = max(time.monotonic() - began, 0.8 * self._paint_seconds)
            if seen.is_over:
                # Mines that no click of ours has met may be those of a win that is half drawn.
                opens = [cell for kind, cell in sent if kind == "open"]
                is_unhurt = opens and all(seen.board.opened[cell] for cell in opens)
                return not (is_unhurt and seen.state == "lost" and seen.board.count(Tile.MINE))
            answered = not unanswered(before, seen, sent)
            return answered and not _is_flooding(before, seen) and not is_unclear(seen)

        # A board gets only two clicks to prove itself a game, so a slow one is given time.
        patience = _FIRST_PATIENCE if sent and not self.hands.is_trusted else 2**tries
        return self.settle(is_complete, is_unclear, at_least, patience)

    def still(self) -> Observation:
        """The board, once it is at rest."""

        def is_unclear(seen: Observation) -> bool:
            return bool(seen.board.count(Tile.UNREADABLE))

        return self.settle(lambda seen: not is_unclear(seen), is_unclear, self.settle_seconds)

    def clear_the_way(self) -> bool:
        """Dismiss the game's dialogs, and say if there were any. Other obstacles interrupt."""
        dismissed = self.dismiss_dialogs()
        if not dismissed and (obstacle := self.hands.obstacle()):
            raise Interrupted(obstacle)
        return dismissed

    def dismiss_dialogs(self) -> bool:
        gestures = self.tracker.reader.skin.controls.dismiss
        if self.hands.has_right_clicked and is_host(self.hands.window):
            gestures = ("escape",)  # the browser's own menu, which our click opened
        for dismissed in range(_MOST_DIALOGS):
            if not gestures or not self.hands.has_dialog():
                return dismissed > 0
            for gesture in gestures:
                self.hands.gesture(gesture)
            self.hands.brake.sleep(0.15 * (dismissed + 1))
        raise Interrupted("One of the game's dialogs will not close.")

    def regain(
        self,
        interruption: Interrupted,
        needs_board: bool,
        find_ending: Callable[[], Turn | None] | None = None,
    ) -> Turn | None:
        """Send nothing until the game is back in reach. If it stays away, stop with the cause.

        A dialog that stays may be the game's end: that is returned, if `find_ending` finds it so.
        """
        deadline = time.monotonic() + REGAIN_SECONDS
        is_resuming = isinstance(interruption, Resumed)
        while not self.hands.is_game_closed():
            try:
                if is_resuming:
                    self.hands.bring_forward()
                    deadline, is_resuming = time.monotonic() + REGAIN_SECONDS, False
                self.hands.brake.sleep(0.05)
                self.dismiss_dialogs()
                if find_ending and self.hands.has_dialog():
                    if ending := find_ending():
                        return ending
                    find_ending = None
                self.take_back_focus()
                if self.hands.is_in_front():
                    self._take_hold(needs_board)
                    self.clear_the_way()
                    return None
            except Interrupted as again:
                interruption, is_resuming = again, isinstance(again, Resumed)
            if time.monotonic() > deadline and not is_resuming:
                cause = self.hands.obstacle() or interruption
                raise MinebotError(f"{cause} Play has stopped: bring it back and start again.")
        self.hands.brake.idle(0.2)  # the panic key may be one that quits the game, and is the cause
        raise MinebotError("The game's window was closed, so play has stopped.")

    def new_board(self) -> Observation:
        """A board that has just appeared. It may be of another size, in a window of the same."""
        self.hands.park()
        self.still()
        self.find_again()
        return self.still()

    def relocate(self) -> bool:
        """Whether the board turns up at another place in its window, as after a scroll."""
        grid = self.tracker.reader.grid
        with contextlib.suppress(Interrupted):
            self.find_again()
        return self.tracker.reader.grid != grid

    def follow_lines(self, seen: Observation) -> Observation:
        """The board anew, if its unreadable cells come of rows or columns that changed size."""
        if self.tracker.follow_lines(self.surroundings()):
            self.hands.attach(self.tracker.reader.grid, self.tracker.reader.skin.controls)
            return self.tracker.look()
        return seen

    def find_again(self) -> None:
        window = self.hands.window_box()
        try:
            reader = self.tracker.find_again(window.grown(8) if window else None)
        except DisplayLost:
            raise
        except MinebotError as error:
            raise Interrupted(str(error)) from error
        self.hands.attach(reader.grid, reader.skin.controls)

    def _take_hold(self, needs_board: bool) -> None:
        # A finished board may lie partly under a banner, and will do if it is plainly still there.
        if needs_board or is_gone(self.tracker.look()) or self.hands.obstacle():
            # A resized window shows its old board for a moment, and clicks on that would go astray.
            redraw = 0.1 if self.tracker.reader.skin.controls.cells_move else _REDRAW_SECONDS
            if not self.tracker.is_at_rest(self.hands.window_box(), redraw):
                raise Interrupted("The game's window keeps changing.")
            self.find_again()


def unanswered(before: Observation, now: Observation, sent: Sequence[Action]) -> list[Action]:
    """The actions that have left no trace."""
    was, tiles = before.board.tiles, now.board.tiles
    return [
        action
        for action in sent
        if (
            now.board == before.board
            if action.kind == "bomb"
            else tiles[action.cell] == was[action.cell]
        )
    ]


def _is_flooding(before: Observation, now: Observation) -> bool:
    """Whether a new 0 touches a covered cell: an opening is half drawn, or a cell is held down."""
    if now.skin.controls.partial_floods:
        return False
    new_zeros = (now.board.tiles == 0) & (before.board.tiles != 0)
    return bool(new_zeros.any() and (new_zeros & (count_around(now.board.covered) > 0)).any())
