"""Between the clicks of autoplay: waiting for the game to answer, and getting it back if lost."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Sequence

import numpy as np

from minebot.board import Cell, Tile, count_around
from minebot.controls import Action
from minebot.desktop.system import DisplayLost
from minebot.errors import Interrupted, MinebotError, Resumed
from minebot.eyes import doubtful_cells
from minebot.hands import Hands
from minebot.playing.lookout import Lookout
from minebot.playing.position import Sight, is_displaced, newly_unreadable
from minebot.playing.trust import is_games_own, is_host

REGAIN_SECONDS = 5.0
_LEAST_PATIENCE = 0.25
_SLOWEST_ANSWER = 0.3
_UNCLEAR_PATIENCE = 0.7
_LONGEST_ANIMATION = 5.0
_REDRAW_SECONDS = 0.4
_MOST_DIALOGS = 4
_HOLD_SECONDS = (0.05, 0.3)
"""The longest is still too short for a long press, which plants a flag in many games."""


class CellTarget:
    """A cell of the board as it was `seen`, checked against the screen around its click."""

    def __init__(self, lookout: Lookout, seen: Sight, cell: Cell, hold_seconds: float) -> None:
        self.hold_seconds = hold_seconds
        self._lookout, self._seen, self._cell = lookout, seen, cell
        self._unpressed = self._now = seen

    def is_there(self, pressed: bool = False) -> bool:
        now = self._now = self._lookout.look()
        if not pressed:
            self._unpressed = now
        is_same = pressed or now.board.tiles[self._cell] == self._seen.board.tiles[self._cell]
        return is_same and not is_displaced(now, self._seen)

    def shows_press(self) -> bool:
        box = self._seen.view.grid.cell_box(self._cell)
        before, now = (sight.frame.crop(box).pixels for sight in (self._unpressed, self._now))
        return not np.array_equal(before, now)


class Watch:
    def __init__(self, lookout: Lookout, hands: Hands) -> None:
        self.lookout = lookout
        self.hands = hands
        self._answer_seconds = 0.0
        """How long the game has lately taken to answer. A slow game has not lost our clicks."""
        self._paint_seconds = _HOLD_SECONDS[1]
        """The same until the first pixel changes."""

    @property
    def is_games_own(self) -> bool:
        view = self.lookout.view
        assert view
        return is_games_own(self.hands.window, view.grid, view.skin)

    @property
    def hold_seconds(self) -> float:
        return min(max(1.5 * self._paint_seconds, _HOLD_SECONDS[0]), _HOLD_SECONDS[1])

    @property
    def settle_seconds(self) -> float:
        assert self.lookout.view
        return self.lookout.view.skin.controls.settle_ms / 1000

    def settle(
        self,
        is_complete: Callable[[Sight], bool],
        is_unclear: Callable[[Sight], bool],
        at_least: float = 0,
        patience_factor: float = 1,
    ) -> Sight:
        """The board, once it is complete and has stood for `at_least`, or else stops changing."""
        usual = max(self.settle_seconds, min(self._answer_seconds, _SLOWEST_ANSWER))
        patience = max(_LEAST_PATIENCE, 3 * usual) * patience_factor
        began = changed = time.monotonic()
        last: Sight | None = None
        parked = False
        while True:
            sight, now = self.lookout.look(), time.monotonic()
            if last is None or not _same_cells(sight, last):
                changed, complete, unclear = now, is_complete(sight), is_unclear(sight)
            quiet, last = now - changed, sight
            # One frame that looks like a loss is not reason enough to abandon a game.
            wanted = max(at_least, self.settle_seconds * (sight.reading.state == "lost"))
            is_overdue = now - began > _LONGEST_ANIMATION + patience
            if complete and (quiet >= wanted or is_overdue):
                self._answer_seconds = max(changed - began, 0.9 * self._answer_seconds)
                return sight
            if not complete and now - began > self.settle_seconds:
                has_stopped = quiet > max(patience, _UNCLEAR_PATIENCE * unclear)
                if self.clear_the_way():
                    began = changed = time.monotonic()
                elif unclear and not parked:
                    self.hands.park()
                    parked = True
                elif has_stopped or is_overdue:
                    return sight
            self.hands.brake.sleep(min(0.0003 + (now - began) / 10, 0.02))

    def after(self, before: Sight, sent: Sequence[Action], at_least: float, tries: int) -> Sight:
        """The board, once the game has answered the input that was sent."""

        def is_unclear(sight: Sight) -> bool:
            return bool(
                newly_unreadable(sight.board, before.board).any()
                or doubtful_cells(sight.reading, before.reading)
            )

        began, has_painted = time.monotonic(), False

        def is_complete(sight: Sight) -> bool:
            nonlocal has_painted
            if sent and not has_painted and not sight.shows_same(before):
                has_painted = True
                self._paint_seconds = max(time.monotonic() - began, 0.8 * self._paint_seconds)
            if sight.reading.state in ("won", "lost"):
                return True
            answered = not unanswered(before, sight, sent)
            return answered and not _is_flooding(before, sight) and not is_unclear(sight)

        return self.settle(is_complete, is_unclear, at_least, 2**tries)

    def still(self) -> Sight:
        """The board, once it is at rest."""

        def is_unclear(sight: Sight) -> bool:
            return bool(sight.board.count(Tile.UNREADABLE))

        return self.settle(lambda sight: not is_unclear(sight), is_unclear, self.settle_seconds)

    def clear_the_way(self) -> bool:
        """Dismiss the game's dialogs, and say if there were any. Other obstacles interrupt."""
        dismissed = self.dismiss_dialogs()
        if not dismissed and (obstacle := self.hands.obstacle()):
            raise Interrupted(obstacle)
        return dismissed

    def dismiss_dialogs(self) -> bool:
        assert self.lookout.view
        gestures = self.lookout.view.skin.controls.dismiss
        if self.hands.has_right_clicked and is_host(self.hands.window):
            gestures = ("escape",)  # the browser's own menu, which our click opened
        for dismissed in range(_MOST_DIALOGS):
            if not gestures or not self.hands.has_dialog():
                return dismissed > 0
            for gesture in gestures:
                self.hands.gesture(gesture)
            self.hands.brake.sleep(0.15 * (dismissed + 1))
        raise Interrupted("One of the game's dialogs will not close.")

    def regain(self, interruption: Interrupted, needs_board: bool = True) -> None:
        """Send nothing until the game is back in reach. If it stays away, stop with the cause."""
        deadline = time.monotonic() + REGAIN_SECONDS
        is_resuming = isinstance(interruption, Resumed)
        while not self.hands.is_game_closed():
            try:
                if is_resuming:
                    self.hands.bring_forward()
                    deadline, is_resuming = time.monotonic() + REGAIN_SECONDS, False
                self.hands.brake.sleep(0.05)
                self.dismiss_dialogs()
                if self.hands.is_in_front():
                    self._take_hold(needs_board)
                    self.clear_the_way()
                    return
            except Interrupted as again:
                interruption, is_resuming = again, isinstance(again, Resumed)
            if time.monotonic() > deadline and not is_resuming:
                cause = self.hands.obstacle() or interruption
                raise MinebotError(f"{cause} Play has stopped: bring it back and start again.")
        raise MinebotError("The game's window was closed, so play has stopped.")

    def new_board(self) -> Sight:
        """A board that has just appeared. It may be of another size, in a window of the same."""
        self.hands.park()
        self.still()
        self.find_again()
        return self.still()

    def relocate(self) -> bool:
        """Whether the board turns up at another place in its window, as after a scroll."""
        view = self.lookout.view
        with contextlib.suppress(Interrupted):
            self.find_again()
        return self.lookout.view is not view

    def find_again(self) -> None:
        window = self.hands.window_box()
        try:
            view = self.lookout.find_again(window.grown(8) if window else None)
        except DisplayLost:
            raise
        except MinebotError as error:
            raise Interrupted(str(error)) from error
        self.hands.hold(view.grid, view.skin.controls)

    def _take_hold(self, needs_board: bool) -> None:
        # A finished board may lie partly under a banner, and will do if it is plainly still there.
        is_gone = self.lookout.look().board.showing(Tile.UNREADABLE).mean() > 0.5
        if needs_board or is_gone or self.hands.obstacle():
            # A resized window shows its old board for a moment, and clicks on that would go astray.
            if not self.lookout.is_at_rest(self.hands.window_box(), _REDRAW_SECONDS):
                raise Interrupted("The game's window keeps changing.")
            self.find_again()


def unanswered(before: Sight, now: Sight, sent: Sequence[Action]) -> list[Action]:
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


def _is_flooding(before: Sight, now: Sight) -> bool:
    """Whether a new 0 touches a covered cell: an opening is half drawn, or a cell is held down."""
    new_zeros = (now.board.tiles == 0) & (before.board.tiles != 0)
    return bool(new_zeros.any() and (new_zeros & (count_around(now.board.covered) > 0)).any())


def _same_cells(sight: Sight, other: Sight) -> bool:
    """Whether the board stands still. Unreadable cells may be in motion, so pixels count there."""
    if sight is other:
        return True
    if not sight.shows_same(other):
        return False
    box = sight.view.grid.box
    is_read = not sight.board.count(Tile.UNREADABLE)
    return is_read or bool((sight.frame.crop(box).pixels == other.frame.crop(box).pixels).all())
