"""Following a person's game. There is no mouse here, so no input can be sent."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from minebot.board import Mask, Tile
from minebot.controls import Action
from minebot.errors import ImpossibleBoard, MinebotError
from minebot.events import BoardGone, Event
from minebot.eyes import doubtful_cells
from minebot.playing.doubts import describe_doubt
from minebot.playing.endings import was_uncovered_by_a_loss
from minebot.playing.lookout import Lookout
from minebot.playing.position import Position, Sight, is_new_game, newly_unreadable
from minebot.playing.tactics import Thinking
from minebot.rules import Rules

if TYPE_CHECKING:
    from minebot.brain import Analysis

_CONFIRM_SECONDS = 0.015
_UNCLEAR_SECONDS = 0.4
"""How long a picture with new unreadable cells must stand before it counts as settled."""
_ALERT_POLL, _IDLE_POLL = 0.015, 0.06
_ALERT_SECONDS = 1.5


class Adviser:
    def __init__(
        self, lookout: Lookout, thinking: Thinking, emit: Callable[[Event], None], strict: bool
    ) -> None:
        """A `strict` adviser fails on a position that makes no sense. Others wait for the next."""
        self._lookout = lookout
        self._thinking = thinking
        self._emit = emit
        self._strict = strict
        self._shown: Sight | None = None
        self._must_repeat = False
        assert lookout.view
        self._window = lookout.desktop.windows.at(lookout.view.grid.box.centre)
        self._pointer = lookout.desktop.windows.pointer()
        self._alert_until = 0.0
        self._around: bytes | None = None

    def sense(self) -> Position:
        sight, before = self._next_sight(), self._shown
        starts_game = is_new_game(sight.reading, before.reading if before else None)
        if starts_game:
            self._tactics = self._thinking.tactics_for(sight, playing=False)
        self._shown, self._must_repeat = sight, False
        outcome = self._tactics.outcome(sight)
        if outcome and before and was_uncovered_by_a_loss(before.board, (), sight.board):
            outcome = "lost"
        return Position(sight, starts_game, outcome)

    def rules(self, sight: Sight) -> Rules:
        return self._tactics.rules(sight)

    def act(self, sight: Sight, analysis: Analysis) -> Iterator[Action]:
        return iter(())

    def distrust(self, sight: Sight, error: ImpossibleBoard) -> None:
        self._report(describe_doubt(sight, error.clues, str(error)))

    def _next_sight(self) -> Sight:
        lookout = self._lookout
        judged: Sight | None = None
        while True:
            sight = lookout.look()
            if self._may_have_moved(sight):
                self._find_again()
            elif sight is not judged and self._is_news(sight) and not self._is_button_held():
                judged = self._settled(sight)
                if judged and (accepted := self._accept(judged)):
                    return accepted
            else:
                lookout.sleep(self._poll_seconds())

    def _poll_seconds(self) -> float:
        """Look often while the mouse is in use, since a click is then likely, and else seldom."""
        pointer, now = self._lookout.desktop.windows.pointer(), time.monotonic()
        if pointer != self._pointer:
            self._pointer, self._alert_until = pointer, now + _ALERT_SECONDS
        return _ALERT_POLL if now < self._alert_until else _IDLE_POLL

    def _is_news(self, sight: Sight) -> bool:
        """Whether anything changed but for the cell under the pointer lighting up."""
        shown = self._shown
        if shown is None or self._must_repeat or sight.view is not shown.view:
            return True
        if sight.shows_same(shown):
            return False
        changed = sight.board.tiles != shown.board.tiles
        return not changed.any() or bool((changed & ~self._hovered(sight)).any())

    def _settled(self, sight: Sight) -> Sight | None:
        """A later look, if it still shows the same."""
        patience = _UNCLEAR_SECONDS if self._is_unclear(sight) else _CONFIRM_SECONDS
        for _ in range(math.ceil(patience / _CONFIRM_SECONDS)):
            self._lookout.sleep(_CONFIRM_SECONDS)
            later = self._lookout.look()
            if not later.shows_same(sight):
                return None
        return later

    def _accept(self, sight: Sight) -> Sight | None:
        before = self._shown.reading if self._shown else None
        if self._lookout.is_improvised and self._is_unclear(sight):
            # A skin that has seen only covered cells would not find its own board again.
            sight = self._lookout.study(sight)
        is_new = is_new_game(sight.reading, before)
        if self._is_unclear(sight) or (before and is_new):
            self._find_again()
            later = self._lookout.look()
            if later.view is not sight.view or not later.shows_same(sight):
                return None
            sight = self._lookout.study(sight)
        if doubtful := doubtful_cells(sight.reading, None):
            self._shown = sight if self._shown else None
            self._report(describe_doubt(sight, doubtful))
            return None
        return sight

    def _is_unclear(self, sight: Sight) -> bool:
        before = self._shown.board if self._shown else None
        unreadable = newly_unreadable(sight.board, before) & ~self._hovered(sight)
        return bool(unreadable.any() or doubtful_cells(sight.reading, None))

    def _hovered(self, sight: Sight) -> Mask:
        """The cell under the pointer, if it is unreadable."""
        grid, (x, y) = sight.view.grid, self._lookout.desktop.windows.pointer().point
        under = np.zeros(sight.board.tiles.shape, np.bool_)
        row, column = (
            np.searchsorted(*pair, "right") - 1 for pair in ((grid.y_edges, y), (grid.x_edges, x))
        )
        if 0 <= row < grid.rows and 0 <= column < grid.columns:
            under[row, column] = sight.board.tiles[row, column] == Tile.UNREADABLE
        return under

    def _is_button_held(self) -> bool:
        # A held cell looks like a 0 in most games.
        return bool(self._lookout.desktop.windows.pointer().held)

    def _may_have_moved(self, sight: Sight) -> bool:
        """A larger level can leave the old grid looking like a whole, fresh board."""
        window = self._lookout.desktop.windows.at(sight.view.grid.box.centre)
        surroundings = _surroundings(sight) if sight.reading.state == "fresh" else None
        has_grown = None not in (surroundings, self._around) and surroundings != self._around
        has_moved = window != self._window
        if has_moved:
            self._withdraw()  # marks left over the old place would hinder the search
        self._window, self._around = window, surroundings
        return has_grown or has_moved

    def _find_again(self) -> None:
        try:
            self._lookout.find_again()
        except MinebotError:
            self._withdraw()
            self._lookout.wait_for_board(self._lookout.looking.wait if self._strict else math.inf)

    def _withdraw(self) -> None:
        if not self._must_repeat:
            self._emit(BoardGone())
        self._must_repeat = True

    def _report(self, message: str) -> None:
        if self._strict:
            raise MinebotError(message)
        self._emit(BoardGone())
        self._lookout.say(message)


def _surroundings(sight: Sight) -> bytes:
    """A line of pixels half a cell outside each side of the board."""
    grid = sight.view.grid
    pixels = sight.frame.crop(grid.box.grown(round(grid.pitch / 2))).pixels
    return b"".join(
        line.tobytes() for line in (pixels[:1], pixels[-1:], pixels[:, :1], pixels[:, -1:])
    )
