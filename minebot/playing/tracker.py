"""Finding a board on the live screen, and keeping the reader for it."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from minebot.board import Side, Tile
from minebot.core.geometry import Box, Frame, Grid
from minebot.desktop.ports import Desktop
from minebot.errors import MinebotError, Resumed
from minebot.eyes import BoardReader, NoBoard, Obscured, Observation, SearchOptions, find_board
from minebot.playing.trust import is_listed
from minebot.skins.model import UNNAMED, Skin
from minebot.skins.store import is_shipped
from minebot.vision.buttons import message_in, read_labels
from minebot.vision.changes import has_other_margins
from minebot.vision.extent import is_obscured

_SEARCH_PAUSE = 0.25
_SAMPLE_STEP = 6
_NO_GAME = (
    "No board was found. Open a game, such as `minebot game`. If yours is paused or obscured, bring"
    " its board into view; or say where it is with --region, and check any --skin that you gave."
)
_NOTABLE_CHANGE = 40
"""Sampled pixels. A blinking cursor or a clock changes fewer, and a board changes more."""


class BoardTracker:
    """Boards in the windows `not_in` are ignored."""

    def __init__(
        self,
        desktop: Desktop,
        search: SearchOptions,
        say: Callable[[str], None],
        sleep: Callable[[float], None] = time.sleep,
        not_in: frozenset[int] = frozenset(),
    ) -> None:
        self.desktop, self.search, self.say, self.sleep = desktop, search, say, sleep
        self.failure: MinebotError = NoBoard()
        """Why the last search found nothing."""
        self.takes_obscured: tuple[Literal["fresh", "finished", "cut off"], ...] = ()
        """What will do: a fresh board under a tutorial, a finished one under its message, or one
        that may go on beyond a side."""
        self.is_under_message = False
        self.may_ask = False
        """Whether the person will be asked to confirm a board that has a `doubted_side`."""
        self.doubted_side: Side | None = None
        self._not_in = not_in
        self._only_in: int | None = None
        self._reader: BoardReader | None = None
        self._searched: Frame | None = None
        self._since = self._due = self._overdue = 0.0

    @property
    def has_board(self) -> bool:
        return self._reader is not None

    @property
    def reader(self) -> BoardReader:
        assert self._reader, "no board has been found yet"
        return self._reader

    def capture(self) -> Frame:
        """The board, its margins and its counter."""
        reader = self.reader
        return self.desktop.screen.grab(
            reader.area | reader.grid.box.grown(round(reader.grid.cell_size))
        )

    def read(self) -> Observation:
        return self.reader.read(self.capture())

    def settle(self, quiet_for: Callable[[Observation], float], limit: float) -> Observation:
        """The board, once it has stood for the seconds that `quiet_for` asks, or after `limit`."""
        began = changed = time.monotonic()
        seen = self.read()
        while time.monotonic() < min(changed + quiet_for(seen), began + limit):
            self.sleep(0.02)
            seen, last = self.read(), seen
            changed = changed if seen.shows_same(last) else time.monotonic()
        return seen

    def poll(self) -> bool:
        """Search the screen if it has changed: eagerly at first, and ever more seldom."""
        began = time.monotonic()
        if self._searched is None:
            self._since = began
        elif began < self._due:
            return False
        frame = self.desktop.screen.grab(self.search.region)
        beyond = 0 if began > self._overdue else _NOTABLE_CHANGE
        cost = 0.0
        if self._searched is None or _differs_notably(frame, self._searched, beyond):
            try:
                self.find(frame)
            except MinebotError as error:
                self.failure, self._searched, cost = error, frame, time.monotonic() - began
                self._overdue = began + max(2, 50 * cost)  # by then, the least change will do
            else:
                self._searched = None
                return True
        self._due = time.monotonic() + max(_SEARCH_PAUSE, cost * min((began - self._since) / 2, 20))
        return False

    def wait_for_board(self, seconds: float, announce: bool = True) -> BoardReader:
        """Search until a board shows. When time runs out, the last search's error is raised."""
        began = time.monotonic()
        while not self.poll():
            waited = time.monotonic() - began
            if waited >= seconds:
                raise NoBoard(_NO_GAME) if isinstance(self.failure, NoBoard) else self.failure
            if announce and waited > 1:
                self.say(self.waiting_message(seconds - waited))
                announce = False
            with contextlib.suppress(Resumed):
                self.sleep(0.05)
        return self.reader

    def waiting_message(self, seconds: float = np.inf) -> str:
        limit = f" up to {seconds:.0f} s" if np.isfinite(seconds) and seconds >= 1 else ""
        if isinstance(self.failure, NoBoard):
            return f"Waiting{limit} for a board: bring the game forward."
        return f"Waiting{limit}. {self.failure}"

    def find(self, frame: Frame | None = None, search: SearchOptions | None = None) -> BoardReader:
        """One search."""
        frame, old = frame or self.desktop.screen.grab(self.search.region), self._reader
        self.is_under_message, self.doubted_side, search = False, None, search or self.search
        try:
            found = find_board(frame, search, self._is_eligible, self._nearness)
        except Obscured as error:
            if (part := error.reader) and part.open_sides and self.may_ask:
                outlined = replace(search, region=part.grid.box.grown(4), choice=None)
                found, self.doubted_side = find_board(frame, outlined), part.open_sides[0]
            elif part and self._will_do(part, frame):
                found = part
            else:
                raise
        if search.may_guess and self._is_for_another_program(found, frame, search):
            others = [each for each in search.skins if each.name != found.skin.name]
            return self.find(frame, replace(search, skins=others))
        if found.skin.is_unnamed and self.search.skins and not (old and old.skin.is_unnamed):
            self.say("This game is new to minebot, so it is learnt as it is seen.")
        self._found_in = frame.crop(found.grid.box.grown(round(found.grid.cell_size)))
        return self.use(found)

    def has_moved(self) -> bool:
        """Whether the board has left the place at which it was found."""
        grid = self.reader.grid
        is_covered = self._window_of(grid) != self._window
        return is_covered or has_other_margins(self.capture(), self._found_in, grid)

    def point_at(self, region: Box) -> BoardReader:
        """Take the grid in this region for a board, on the person's word."""
        search = replace(self.search, region=region.grown(4), choice=None, is_pointed_at=True)
        return self.find(self.desktop.screen.grab(), search)

    def commit(self) -> None:
        """From now on only this window will do: the person has agreed to it, and to no other."""
        self._only_in, self.may_ask = self._window_of(self.reader.grid), False

    def use(self, reader: BoardReader) -> BoardReader:
        if reader is not self._reader:
            others = [
                each for each in self.search.skins if each.name not in (reader.skin.name, UNNAMED)
            ]
            self.search = replace(self.search, skins=[reader.skin, *others])
            self._reader, self._window = reader, self._window_of(reader.grid)
        return reader

    def use_skin(self, skin: Skin) -> None:
        self.use(self.reader.changed(skin))

    def _is_for_another_program(
        self, reader: BoardReader, frame: Frame, search: SearchOptions
    ) -> bool:
        """Whether only a blank board says that this is the skin of another program."""
        skin, window = reader.skin, self.desktop.windows.at(reader.grid.box.centre)
        is_ours = is_shipped(skin) or not (skin.origin or skin.is_unnamed)  # in other colours too
        if not (is_ours and window and window.program) or is_listed(window, skin):
            return False
        seen = reader.read(frame)
        is_unasked_flags = skin.rules == "flags" and search.rules != "flags" and not seen.panel.turn
        is_one_programs = bool(skin.programs) and "f5" not in skin.controls.restart
        return bool(seen.board.covered.all()) and (is_unasked_flags or is_one_programs)

    def _will_do(self, reader: BoardReader, frame: Frame) -> bool:
        seen = reader.read(frame)
        if reader.open_sides:
            is_clear = not is_obscured(seen.board.showing(Tile.UNREADABLE))
            return is_clear and "cut off" in self.takes_obscured
        message = message_in(read_labels(frame.crop(seen.grid.box)), seen.grid)
        if seen.is_over or message.verdict or message.offers_a_game or message.says_game_over:
            self.is_under_message = "finished" in self.takes_obscured
            return self.is_under_message
        is_fresh = not seen.board.opened.any() and seen.board.showing(Tile.COVERED).mean() > 0.6
        return is_fresh and "fresh" in self.takes_obscured

    def _window_of(self, grid: Grid) -> int | None:
        window = self.desktop.windows.at(grid.box.centre)
        return window.id if window else None

    def _is_eligible(self, grid: Grid) -> bool:
        window = self._window_of(grid)
        return window not in self._not_in and self._only_in in (None, window)

    def _nearness(self, grid: Grid) -> float | None:
        if not self._reader or self._window_of(grid) != self._window:
            return None
        return -float(np.hypot(*np.subtract(grid.box.centre, self.reader.grid.box.centre)))


def _differs_notably(frame: Frame, other: Frame, beyond: int) -> bool:
    if frame.box != other.box:
        return True
    sample = np.s_[::_SAMPLE_STEP, ::_SAMPLE_STEP, 1]
    return int(np.count_nonzero(frame.pixels[sample] != other.pixels[sample])) > beyond
