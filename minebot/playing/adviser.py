"""Following a person's game. There is no mouse here, so no input can be sent."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator

import numpy as np

from minebot.board import Mask, Tile
from minebot.brain import Analysis
from minebot.core.controls import Action
from minebot.errors import ImpossibleBoard, MinebotError
from minebot.eyes import Observation, doubtful_cells
from minebot.playing.changes import Turn, is_new_game, newly_unreadable
from minebot.playing.events import BoardGone, Event
from minebot.playing.misread_report import describe_doubt
from minebot.playing.outcome import was_uncovered_by_a_loss
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.rules import Rules

_CONFIRM_SECONDS = 0.015
_UNCLEAR_SECONDS = 0.4
"""How long a picture with new unreadable cells must stand before it counts as settled."""
_ALERT_POLL, _IDLE_POLL = 0.015, 0.06
_ALERT_SECONDS = 1.5


class Adviser:
    def __init__(
        self,
        tracker: BoardTracker,
        rule_options: RuleOptions,
        emit: Callable[[Event], None],
        strict: bool,
    ) -> None:
        """A `strict` adviser fails on a position that makes no sense. Others wait for the next."""
        self._tracker = tracker
        self._rule_options = rule_options
        self._emit = emit
        self._strict = strict
        self._shown: Observation | None = None
        self._must_repeat = False
        self._window = tracker.desktop.windows.at(tracker.reader.grid.box.centre)
        self._pointer = tracker.desktop.windows.pointer()
        self._alert_until = 0.0
        self._around: bytes | None = None

    def sense(self) -> Turn:
        seen, before = self._next_seen(), self._shown
        starts_game = is_new_game(seen, before)
        if starts_game:
            self._tactics = self._rule_options.tactics_for(seen, playing=False)
        self._shown, self._must_repeat = seen, False
        outcome = self._tactics.outcome(seen)
        if outcome and before and was_uncovered_by_a_loss(before.board, (), seen.board):
            outcome = "lost"
        return Turn(seen, starts_game, outcome)

    def rules(self, seen: Observation) -> Rules:
        return self._tactics.rules(seen)

    def act(self, seen: Observation, analysis: Analysis) -> Iterator[Action]:
        return iter(())

    def distrust(self, seen: Observation, error: ImpossibleBoard) -> None:
        self._report(describe_doubt(seen, error.clues, str(error)))

    def _next_seen(self) -> Observation:
        tracker = self._tracker
        judged: Observation | None = None
        while True:
            seen = tracker.look()
            if self._may_have_moved(seen):
                self._find_again()
            elif seen is not judged and self._is_news(seen) and not self._is_button_held():
                judged = self._settled()
                is_news = self._is_news(judged) and not self._is_button_held()
                if is_news and (accepted := self._accept(judged)):
                    return accepted
            else:
                tracker.sleep(self._poll_seconds())

    def _poll_seconds(self) -> float:
        """Look often while the mouse is in use, since a click is then likely, and else seldom."""
        pointer, now = self._tracker.desktop.windows.pointer(), time.monotonic()
        if pointer != self._pointer:
            self._pointer, self._alert_until = pointer, now + _ALERT_SECONDS
        return _ALERT_POLL if now < self._alert_until else _IDLE_POLL

    def _is_news(self, seen: Observation) -> bool:
        """Whether anything changed but for the cell under the pointer lighting up."""
        shown = self._shown
        if shown is None or self._must_repeat or (seen.skin, seen.grid) != (shown.skin, shown.grid):
            return True
        if seen.shows_same(shown):
            return False
        changed = seen.board.tiles != shown.board.tiles
        return not changed.any() or bool((changed & ~self._hovered(seen)).any())

    def _settled(self) -> Observation:
        def quiet_for(seen: Observation) -> float:
            return _UNCLEAR_SECONDS if self._is_unclear(seen) else _CONFIRM_SECONDS

        return self._tracker.settle(quiet_for, 5 * _UNCLEAR_SECONDS, poll=_CONFIRM_SECONDS)

    def _accept(self, seen: Observation) -> Observation | None:
        before = self._shown
        if self._tracker.reader.skin.is_unnamed and self._is_unclear(seen):
            # A skin that has seen only covered cells would not find its own board again.
            seen = self._tracker.learn_tiles(seen)
        is_new = is_new_game(seen, before)
        if self._is_unclear(seen) or (before and is_new):
            self._find_again()
            later = self._tracker.look()
            if later.grid != seen.grid or not later.shows_same(seen):
                return None
            seen = self._tracker.learn_tiles(seen)
        if doubtful := doubtful_cells(seen, None):
            self._shown = seen if self._shown else None
            self._report(describe_doubt(seen, doubtful))
            return None
        return seen

    def _is_unclear(self, seen: Observation) -> bool:
        before = self._shown.board if self._shown else None
        unreadable = newly_unreadable(seen.board, before) & ~self._hovered(seen)
        return bool(unreadable.any() or doubtful_cells(seen, None))

    def _hovered(self, seen: Observation) -> Mask:
        """The cell under the pointer, if it is unreadable."""
        grid, (x, y) = seen.grid, self._tracker.desktop.windows.pointer().point
        under = np.zeros(seen.board.tiles.shape, np.bool_)
        row, column = (
            np.searchsorted(*pair, "right") - 1 for pair in ((grid.y_edges, y), (grid.x_edges, x))
        )
        if 0 <= row < grid.rows and 0 <= column < grid.columns:
            under[row, column] = seen.board.tiles[row, column] == Tile.UNREADABLE
        return under

    def _is_button_held(self) -> bool:
        # A held cell looks like a 0 in most games.
        return bool(self._tracker.desktop.windows.pointer().held)

    def _may_have_moved(self, seen: Observation) -> bool:
        """A larger level can leave the old grid looking like a whole, fresh board."""
        window = self._tracker.desktop.windows.at(seen.grid.box.centre)
        surroundings = _surroundings(seen) if seen.state == "fresh" else None
        has_grown = None not in (surroundings, self._around) and surroundings != self._around
        has_moved = window != self._window
        if has_moved:
            self._withdraw()  # marks left over the old place would hinder the search
        self._window, self._around = window, surroundings
        return has_grown or has_moved

    def _find_again(self) -> None:
        try:
            self._tracker.find_again()
        except MinebotError:
            self._withdraw()
            self._tracker.wait_for_board(self._tracker.search.wait if self._strict else math.inf)

    def _withdraw(self) -> None:
        if not self._must_repeat:
            self._emit(BoardGone())
        self._must_repeat = True

    def _report(self, message: str) -> None:
        if self._strict:
            raise MinebotError(message)
        self._emit(BoardGone())
        self._tracker.say(message)


def _surroundings(seen: Observation) -> bytes:
    """A line of pixels half a cell outside each side of the board."""
    grid = seen.grid
    pixels = seen.frame.crop(grid.box.grown(round(grid.cell_size / 2))).pixels
    return b"".join(
        line.tobytes() for line in (pixels[:1], pixels[-1:], pixels[:, :1], pixels[:, -1:])
    )
