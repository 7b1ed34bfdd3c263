"""Looking at the game's window until what it shows has settled."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from minebot.board import Cell, cells_of
from minebot.core.geometry import Box, Frame
from minebot.desktop.game_window import GameWindow
from minebot.playing.account import Account, Capture, Finding, Kind
from minebot.playing.early_answers import Glimpse, answered_so_far
from minebot.playing.findings import examine
from minebot.playing.outcome import Verdict, outcome_of
from minebot.playing.tracker import BoardTracker
from minebot.vision.changes import changed_pixels, has_other_margins

ANSWER_SECONDS = 0.25
"""How long a click may go without a trace, at the first try."""
UNCLEAR_SECONDS = 0.7
"""How long a picture that makes no sense must stand, before it is taken as it is."""
LONGEST_ANIMATION = 5.0
REDRAW_SECONDS = 0.4
_STUDY_SECONDS, _RESTLESS_SECONDS = 0.08, 2.0
_LEAST_MOTION = 0.02
"""A share of one cell. Less is the ticking of small print."""
_CONFIRM_SECONDS = 0.015
_ALERT_POLL, _IDLE_POLL, _ALERT_SECONDS = 0.015, 0.06, 1.5


class Assessment(NamedTuple):
    capture: Capture
    found: Finding
    verdict: Verdict | None


class Player(Protocol):
    """What only autoplay can do, or needs to know, while it waits."""

    def park(self) -> None: ...

    def note_paint(self, seconds: float) -> None: ...

    def may_go_ahead(self, account: Account) -> bool: ...


class Watch:
    def __init__(
        self, tracker: BoardTracker, game: GameWindow, player: Player | None = None
    ) -> None:
        self.changed_at = self._pointer_moved_at = time.monotonic()
        """When the board last changed visibly."""
        self.busy_seconds = 0.0
        """Spent on studying pictures."""
        self._tracker, self._game, self._player = tracker, game, player
        self._pointer = tracker.desktop.windows.pointer()
        self._frame: Frame | None = None
        self._at_change: Frame | None = None
        self._restless: list[Box] = []
        """The cells that something has lain on since the board was fresh, such as a clock."""
        self.on_move: Callable[[], None] = lambda: None
        self._glimpsed: tuple[Account | None, set[Cell]] = None, set()
        self._studied: tuple[Account, Assessment] | None = None

    def settled(self, account: Account, patience: float, at_least: float = 0) -> Assessment:
        """The answer as soon as it is whole, and has stood for `at_least`. Else whatever stays.

        A picture in which nothing has happened is given up after `patience`.
        """
        began, player, seen = time.monotonic(), self._player, account.position.seen
        since_fresh = account.fresh.seen.remembered if account.fresh else ()
        self._restless = [seen.grid.cell_box(c) for c in since_fresh if c in seen.remembered]
        settle = seen.skin.controls.settle_ms / 1000
        lag = self._tracker.desktop.abilities.lag
        if player and player.may_go_ahead(account) and (early := self._early(account, patience)):
            return early
        assessment, studied_at = _assessed(account, Capture(self._grab())), -1.0
        has_painted, is_parked = not account.sent or self.changed_at > began, account.is_over
        while True:
            found, waited = assessment.found, time.monotonic() - began
            self._note_digits(account, found)
            changed_at = max(self.changed_at, began)
            still = time.monotonic() - changed_at
            has_changed = found.kind is not Kind.UNCHANGED or changed_at > began
            if player and has_changed and not has_painted:
                player.note_paint(waited)
                has_painted = True
            # One frame that looks like a loss is not reason enough to abandon a game.
            least = max(at_least, settle * found.mines.any(), _CONFIRM_SECONDS * account.is_shared)
            is_at_rest = still >= max(settle, _STUDY_SECONDS) + lag
            # The next game may bring a tutorial that never stands still.
            is_due = (
                account.is_over and time.monotonic() > max(studied_at, began) + _RESTLESS_SECONDS
            )
            is_unstudied = has_changed and not found.is_complete and studied_at < changed_at
            is_puzzling = is_unstudied and (is_at_rest or is_due)
            if account.is_over and player:
                is_up = waited >= patience
            elif found.kind is Kind.UNCHANGED and found.is_complete:
                is_up = still >= patience + lag
            else:
                is_unclear = found.kind is not Kind.UNCHANGED and not account.is_over
                is_up = still >= (UNCLEAR_SECONDS if is_unclear else patience) + lag
                is_up |= waited > min(patience, 2) + LONGEST_ANIMATION
            if self._is_held():
                pass
            elif _is_conclusive(assessment) and still >= least:
                return assessment
            elif player and not is_parked and (is_puzzling or (is_up and not found.is_complete)):
                player.park()  # many games light up the cell under the pointer
                is_parked = True
                self._tracker.sleep(_STUDY_SECONDS)
            elif is_up or (is_at_rest and self._is_in_the_way(account)):
                return self.study(account)
            elif is_puzzling:
                assessment, studied_at = self.study(account), time.monotonic()
                continue
            self._tracker.sleep(self._pause(waited))
            frame = self._grab()
            if frame is not assessment.capture.frame and studied_at < self.changed_at:
                assessment = _assessed(account, Capture(frame))

    def _note_digits(self, account: Account, found: Finding) -> None:
        shown, (noted_for, cells) = found.shown.board, self._glimpsed
        if account.sent and shown.tiles.shape == account.clicked.shape:
            new = cells_of(account.guessed & shown.opened & (shown.tiles > 0))
            self._glimpsed = account, {*new, *(cells if noted_for is account else ())}

    def _early(self, account: Account, patience: float) -> Assessment | None:
        """The answer, or the first part of it, unless the picture comes to rest before that."""
        assert self._player
        began, last, has_painted = time.monotonic(), None, False
        while True:
            frame, waited = self._grab(), time.monotonic() - began
            if frame is not last:
                glimpse = Glimpse.of(account, frame)
                if last and not has_painted and glimpse.redrawn[account.sent[-1].cell]:
                    self._player.note_paint(waited)
                    has_painted = True
                if glimpse.is_clear and glimpse.redrawn[account.clicked].all():
                    assessment = _assessed(account, Capture(frame))
                    if assessment.found.kind is Kind.ANSWERED and _is_conclusive(assessment):
                        return None if assessment.found.mines.any() else assessment
                if found := answered_so_far(account, glimpse):
                    return Assessment(Capture(frame), found, None)
            still = time.monotonic() - max(self.changed_at, began)
            if still > min(_STUDY_SECONDS, patience) or waited > _RESTLESS_SECONDS:
                return None
            last = frame
            self._tracker.sleep(self._pause(min(waited, 0.04)))

    def study(self, account: Account) -> Assessment:
        """With the search and the networks. It is remembered for as long as no pixel changes."""
        capture = self.capture(account)
        if (
            self._studied
            and self._studied[0] is account
            and _is_same(capture, self._studied[1].capture)
        ):
            return self._studied[1]
        began = time.monotonic()
        self._studied = account, _assessed(account, capture)
        self.busy_seconds += time.monotonic() - began
        return self._studied[1]

    def capture(self, account: Account) -> Capture:
        """The whole window, its dialog, and what the desktop says of it."""
        game, screen = self._game, self._tracker.desktop.screen
        while game.follow(account.is_over):
            self.on_move()
            # A resized window shows its old board for a moment, and clicks on that would go astray.
            self._tracker.sleep(REDRAW_SECONDS)
        obstacle = game.obstacle(needs_focus=bool(self._player))
        dialog = game.dialog() or game.second_window()
        window, frame = screen.grab(game.window.content), self._grab()
        return Capture(
            frame,
            window,
            dialog and screen.grab(dialog.box),
            obstacle,
            game.has_focus() or bool(dialog),
            tuple(self._glimpsed[1]) if self._glimpsed[0] is account else (),
        )

    def _grab(self) -> Frame:
        """The same frame while no pixel changes. A backdrop that drifts slowly is no motion."""
        frame, last = self._tracker.capture(), self._frame
        if last and _is_same_picture(frame, last):
            return last
        grid = self._tracker.reader.grid
        board, was = grid.box, self._at_change or frame
        moving = Frame(changed_pixels(frame, was, board)[..., None].view(np.uint8), *board[:2])
        for box in self._restless:
            moving.crop(box).pixels[:] = 0
        is_moving = moving.pixels.sum() > _LEAST_MOTION * grid.cell_size**2
        # A clock beside the board may never stand still, but it changes little of a margin.
        if was is frame or was.box != frame.box or is_moving or has_other_margins(frame, was, grid):
            self.changed_at, self._at_change = time.monotonic(), frame
        self._frame = frame
        return frame

    def _is_in_the_way(self, account: Account) -> bool:
        game = self._game
        has_moved = game.windows.at(game.grid.box.centre) != game.window
        if self._player:
            return not account.is_over and (has_moved or bool(game.dialog() or game.obstacle()))
        return has_moved and not game.dialog()

    def _is_held(self) -> bool:
        """A cell that the person holds down looks like a 0 in most games."""
        if self._player:
            return False
        pointer = self._tracker.desktop.windows.pointer()
        if pointer != self._pointer:
            self._pointer, self._pointer_moved_at = pointer, time.monotonic()
        return bool(pointer.held)

    def _pause(self, waited: float) -> float:
        """Look often after our own click, or while the person's mouse is in use."""
        if self._player:
            return min(0.0003 + waited / 10, 0.02)
        is_alert = time.monotonic() < max(self._pointer_moved_at, self.changed_at) + _ALERT_SECONDS
        return _ALERT_POLL if is_alert else _IDLE_POLL


def _assessed(account: Account, capture: Capture) -> Assessment:
    found = examine(account, capture)
    return Assessment(capture, found, outcome_of(account, capture, found))


def _is_conclusive(assessment: Assessment) -> bool:
    """A game that seems lost with no mine in sight may only be slow to draw its answer."""
    found, verdict = assessment.found, assessment.verdict
    if found.kind is Kind.COVERED and assessment.capture.window is None:
        return False  # the board may only have moved
    if verdict:
        return verdict.outcome in ("won", "drawn") or bool(found.mines.any()) or found.is_complete
    return found.is_complete and found.kind in (Kind.ANSWERED, Kind.FRESH, Kind.MOVED)


def _is_same(capture: Capture, other: Capture) -> bool:
    pairs = (capture.window, other.window), (capture.dialog, other.dialog)
    return capture.obstacle == other.obstacle and all(_is_same_picture(*pair) for pair in pairs)


def _is_same_picture(frame: Frame | None, other: Frame | None) -> bool:
    if frame is None or other is None:
        return frame is other
    return frame.box == other.box and np.array_equal(frame.pixels, other.pixels)
