"""Keeping one board in sight: waiting for it, looking at it, and waiting until it is still."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from minebot.board import Board, Tile, count_around
from minebot.core.geometry import Box, Frame, Grid
from minebot.desktop.ports import Desktop
from minebot.errors import MinebotError, Resumed
from minebot.eyes import (
    BoardReader,
    NoBoard,
    Observation,
    SearchOptions,
    doubtful_cells,
    find_board,
)
from minebot.playing.changes import margin_changes
from minebot.skins.model import UNNAMED, Skin
from minebot.skins.store import is_shipped, keep
from minebot.vision.occlusion import Occlusion

_SEARCH_PAUSE = 0.25
_SAMPLE_STEP = 6
_NOTABLE_CHANGE = 40
"""Sampled pixels. A blinking cursor or a clock changes fewer, and a board changes more."""


class BoardTracker:
    """`mask` hides our own overlay in each capture. Boards in the windows `not_in` are ignored."""

    def __init__(
        self,
        desktop: Desktop,
        search: SearchOptions,
        say: Callable[[str], None],
        sleep: Callable[[float], None] = time.sleep,
        mask: Callable[[Frame], Frame] = lambda frame: frame,
        not_in: frozenset[int] = frozenset(),
    ) -> None:
        self.desktop = desktop
        self.search = search
        self.say = say
        self.sleep = sleep
        self._mask = mask
        self._not_in = not_in
        self._reader: BoardReader | None = None
        self._last: Observation | None = None
        self.window_id: int | None = None
        self._as_found: tuple[Frame, Grid] | None = None
        self._studied = b""
        self._is_committed = False

    @property
    def reader(self) -> BoardReader:
        assert self._reader, "no board has been found yet"
        return self._reader

    def look(self) -> Observation:
        """Capture and read the board. The same observation comes back while no pixel changes."""
        reader, last = self.reader, self._last
        frame = self._grab(reader.area | reader.grid.box.grown(round(reader.grid.cell_size)))
        if not (last and _same_picture(frame, last.frame)):
            last = self._last = reader.read(frame)
        return last

    def settle(
        self,
        quiet_for: Callable[[Observation], float],
        limit: float,
        meanwhile: Callable[[float], None] = lambda waited: None,
        poll: float = 0.0003,
    ) -> Observation:
        """The board, once it has stood for the seconds that `quiet_for` asks, or after `limit`."""
        began, waited, last = time.monotonic(), 0.0, None
        while True:
            seen = self.look()
            waited = max(waited, time.monotonic() - began)
            if last is None or not _is_still(seen, last):
                done_at = min(waited + quiet_for(seen), limit)
            if waited >= done_at:
                return seen
            meanwhile(waited)
            pause = min(poll + waited / 10, 0.02)
            self.sleep(pause)
            waited, last = waited + pause, seen

    def is_at_rest(self, box: Box | None, seconds: float) -> bool:
        """Whether a window, in which the board is yet to be found, has stopped redrawing."""
        before = self._grab(box)
        self.sleep(seconds)
        return not _differs_notably(self._grab(box), before)

    def wait_for_board(self, seconds: float, announce: bool = True) -> BoardReader:
        """Search until a board shows. When time runs out, the last search's error is raised."""
        started = overdue = time.monotonic()
        searched: Frame | None = None
        failure = MinebotError()
        while True:
            frame, cost = self._grab(self.search.region), 0.0
            beyond = 0 if time.monotonic() > overdue else _NOTABLE_CHANGE
            if searched is None or _differs_notably(frame, searched, beyond):
                began = time.monotonic()
                try:
                    if self._is_committed and self._is_as_found():
                        return self.reader
                    return self._find(frame, may_guess=not self._is_committed)
                except MinebotError as error:
                    failure, searched, cost = error, frame, time.monotonic() - began
                    overdue = began + max(2, 50 * cost)  # by then, the least change will do
            waited = time.monotonic() - started
            if waited >= seconds:
                raise failure
            if announce and waited > 1:
                self.say(_waiting_message(failure, seconds - waited))
                announce = False
            # Search eagerly at first, and on a twentieth of the time once nobody is waiting.
            with contextlib.suppress(Resumed):
                self.sleep(min(max(_SEARCH_PAUSE, cost * min(waited / 2, 20)), seconds - waited))

    def point_at(self, region: Box) -> BoardReader:
        """Take the grid in this region for a board, on the person's word."""
        search = replace(self.search, region=region.grown(4), choice=None, is_pointed_at=True)
        reader = self._adopt(find_board(self._grab(None), search))
        self._as_found = self.look().frame, reader.grid
        return reader

    def commit(self) -> None:
        """From now on only this game will do: the person has agreed to it, and to no other."""
        self._is_committed = True

    def find_again(self, within: Box | None = None) -> BoardReader:
        """One search, in case the board has moved or changed its size."""
        frame = self._grab(self.search.region)
        if self._reader and (self.follow_lines(frame) or self._is_as_found()):
            return self.reader
        return self._find(frame.crop(within) if within else frame, may_guess=False)

    def follow_lines(self, frame: Frame) -> bool:
        """Move the grid if its lines have moved, and the cells read no worse there."""
        bent = self.reader.with_moved_lines(frame)
        if bent is None:
            return False
        there, here = (
            each.read(frame).board.count(Tile.UNREADABLE) for each in (bent, self.reader)
        )
        return there <= here and bool(self._adopt(bent))

    def learn_tiles(self, seen: Observation, board: Board | None = None) -> Observation:
        """Teach the skin this board, or else what it can work out of the unreadable cells."""
        if board is None:
            # Learning is slow, so only new evidence is worth it: a change in or beside those cells.
            unreadable = seen.board.showing(Tile.UNREADABLE)
            evidence = seen.board.tiles[unreadable | (count_around(unreadable) > 0)].tobytes()
            is_worthwhile, self._studied = evidence not in (b"", self._studied), evidence
            board = self.reader.second_opinion(seen).board if is_worthwhile else seen.board
        better = self.reader.taught(seen, board)
        if better is None:
            return seen
        has_new_tile = bool(better.skin.tiles - seen.skin.tiles)
        self._adopt(better)
        if (path := self.keep_skin()) and has_new_tile:
            self.say(f"The skin {better.skin.name} has learnt a new tile, saved in {path}.")
        return better.read(seen.frame)

    def keep_skin(self) -> Path | None:
        try:
            return keep(self.reader.skin)
        except MinebotError as error:
            self.say(f"What was just learnt is for this run only. {error}")
            return None

    def use_skin(self, skin: Skin) -> None:
        self._adopt(self.reader.changed(skin))

    def window_of(self, grid: Grid) -> int | None:
        window = self.desktop.windows.at(grid.box.centre)
        return window.id if window else None

    def _find(self, frame: Frame, may_guess: bool) -> BoardReader:
        old = self._reader
        search = replace(
            self.search,
            may_guess=self.search.may_guess and may_guess,
            is_in_play=self._is_committed,
        )
        found = find_board(frame, search, self._is_eligible, self._nearness)
        if old and self._is_committed and found.grid.shape == old.grid.shape:
            found = old.changed(found.skin, found.grid)
        elif old and self._is_committed and _is_resized_in_mid_game(found, old.grid, frame):
            raise MinebotError(str(Occlusion()))
        self._as_found = frame.crop(found.grid.box.grown(round(found.grid.cell_size))), found.grid
        if old and found.skin is old.skin and _same_place(found.grid, old.grid):
            self._as_found = self._as_found[0], old.grid
            return old  # it keeps what it has learnt about these very pixels
        if found.skin.is_unnamed and self.search.skins and not (old and old.skin.is_unnamed):
            self.say("No skin knows this game, so it is learnt as it is seen.")
        return self._adopt(found)

    def _is_as_found(self) -> bool:
        """Whether the board reads well, and all around it is as it was: no search is needed."""
        if not (self._reader and self._as_found) or self._as_found[1] != self.reader.grid:
            return False
        seen = self.look()
        is_read = seen.board.showing(Tile.UNREADABLE).mean() < 0.02 and not doubtful_cells(
            seen, None
        )
        is_ours = self.window_of(seen.grid) == self.window_id
        return bool(is_read and is_ours and max(margin_changes(seen.frame, *self._as_found)) < 0.02)

    def _is_eligible(self, grid: Grid) -> bool:
        if not self._is_committed:
            return self.window_of(grid) not in self._not_in
        was_confirmed = not self.reader.skin.is_unnamed or grid.shape == self.reader.grid.shape
        return self.window_of(grid) == self.window_id and was_confirmed

    def _nearness(self, grid: Grid) -> float | None:
        if not self._reader or self.window_of(grid) != self.window_id:
            return None
        return -float(np.hypot(*np.subtract(grid.box.centre, self.reader.grid.box.centre)))

    def _adopt(self, reader: BoardReader) -> BoardReader:
        was_unnamed = self._reader is not None and self._reader.skin.is_unnamed
        replaced = {reader.skin.name, UNNAMED} if was_unnamed else {reader.skin.name}
        others = [skin for skin in self.search.skins if skin.name not in replaced]
        self.search = replace(self.search, skins=[reader.skin, *others])
        self.window_id = self.window_of(reader.grid)
        self._reader, self._last = reader, None
        return reader

    def _grab(self, box: Box | None) -> Frame:
        return self._mask(self.desktop.screen.grab(box))


def _waiting_message(failure: MinebotError, seconds: float) -> str:
    limit = f" up to {seconds:.0f} s" if np.isfinite(seconds) else ""
    if isinstance(failure, NoBoard):
        return f"Waiting{limit} for a board: bring the game forward."
    return f"Waiting{limit}. {failure}"


def _is_resized_in_mid_game(found: BoardReader, old: Grid, frame: Frame) -> bool:
    """A banner may hide rows, or pass for one more. A true change of size comes with a new game."""
    opened, grid = found.read(frame).board.opened, found.grid
    is_inside = grid.box & old.box.grown(2) == grid.box and abs(grid.cell_size - old.cell_size) < 1
    is_a_part = is_inside and np.equal(grid.shape, old.shape).any()
    return bool(opened.any() if is_a_part else not is_shipped(found.skin) and opened.mean() > 0.3)


def _same_picture(frame: Frame, other: Frame) -> bool:
    return frame.box == other.box and np.array_equal(frame.pixels, other.pixels)


def _is_still(seen: Observation, last: Observation) -> bool:
    """Unreadable cells may be in motion, so pixels count there."""
    if seen is last or not seen.shows_same(last):
        return seen is last
    box = seen.grid.box
    is_read = not seen.board.count(Tile.UNREADABLE)
    return is_read or _same_picture(seen.frame.crop(box), last.frame.crop(box))


def _differs_notably(frame: Frame, other: Frame, beyond: int = _NOTABLE_CHANGE) -> bool:
    if frame.box != other.box:
        return True
    sample = np.s_[::_SAMPLE_STEP, ::_SAMPLE_STEP, 1]
    return int(np.count_nonzero(frame.pixels[sample] != other.pixels[sample])) > beyond


def _same_place(grid: Grid, other: Grid) -> bool:
    return grid.shape == other.shape and np.abs(np.subtract(grid.box, other.box)).max().item() <= 1
