"""Keeping one board in sight: waiting for it, finding it again, and looking at it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from minebot.board import Tile, count_around
from minebot.desktop.ports import Desktop
from minebot.errors import MinebotError
from minebot.eyes import NoBoard, View, choose_board, find_boards, refuse_if_hidden
from minebot.geometry import Box, Frame, Grid
from minebot.playing.position import Sight
from minebot.reading import Reading
from minebot.vision.skin import Skin

_SEARCH_PAUSE = 0.25
_SAMPLE_STEP = 6
_NOTABLE_CHANGE = 40
"""Sampled pixels. A blinking cursor or a clock changes fewer, and a board changes more."""


@dataclass(frozen=True)
class Looking:
    """What to look for. `choice` picks among several boards, and `wait` is in seconds."""

    skins: Sequence[Skin]
    mines: int | None = None
    region: Box | None = None
    choice: int | None = None
    wait: float = 30
    may_guess: bool = True
    """False if a skin was asked for by name, so that no other game is wanted."""
    not_in: frozenset[int | None] = frozenset()
    """Windows whose boards are to be left alone."""
    improvise: Callable[[Frame], View | None] | None = None
    """Learns a game that no skin knows."""
    stretch: Callable[[Frame], View | None] | None = None
    """Learns a skin's game at a size at which the skin does not know it."""
    study: Callable[[View, Frame, Reading], View | None] | None = None
    """Learns the meaning of unreadable cells."""


class Lookout:
    def __init__(
        self,
        desktop: Desktop,
        looking: Looking,
        say: Callable[[str], None],
        sleep: Callable[[float], None] = time.sleep,
        mask: Callable[[Frame], Frame] = lambda frame: frame,
    ) -> None:
        self.desktop = desktop
        self.looking = looking
        self.say = say
        self.sleep = sleep
        self.view: View | None = None
        self.is_improvised = False
        self.looked_at = 0.0
        self._mask = mask
        self._skins = {skin.name: skin for skin in looking.skins}
        self._last: Sight | None = None
        self._window_id: int | None = None
        self._studied = b""
        self._is_committed = False

    def look(self) -> Sight:
        """Capture and read the board. The same `Sight` comes back while no pixel changes."""
        view, last = self.view, self._last
        assert view
        self.looked_at = time.monotonic()
        frame = self._grab(view.area | view.grid.box.grown(round(view.grid.pitch)))
        if not (last and last.view is view and _same_picture(frame, last.frame)):
            last = self._last = Sight(view, frame, view.read(frame))
        return last

    def wait_for_board(self, seconds: float, announce: bool = True) -> View:
        """Search until a board shows. When time runs out, the last search's error is raised."""
        started = overdue = time.monotonic()
        searched: Frame | None = None
        failure = MinebotError()
        while True:
            frame, cost = self._grab_region(), 0.0
            beyond = 0 if time.monotonic() > overdue else _NOTABLE_CHANGE
            if searched is None or _differs_notably(frame, searched, beyond):
                began = time.monotonic()
                try:
                    return self._search(frame)
                except MinebotError as error:
                    failure, searched, cost = error, frame, time.monotonic() - began
                    overdue = began + max(2, 50 * cost)  # by then, the least change will do
            waited = time.monotonic() - started
            if waited >= seconds:
                raise failure
            if announce and waited > 1:
                self.say(_waiting_message(failure))
                announce = False
            # Search eagerly at first, and on a twentieth of the time once nobody is waiting.
            self.sleep(min(max(_SEARCH_PAUSE, cost * min(waited / 2, 20)), seconds - waited))

    def commit(self) -> None:
        """From now on only this game will do: the person has agreed to it, and to no other."""
        self._is_committed = True

    def find_again(self, within: Box | None = None) -> View:
        """One search, in case the board has moved or changed its size."""
        frame = self._grab_region()
        return self._search(frame.crop(within) if within else frame, may_improvise=False)

    def is_at_rest(self, box: Box | None, seconds: float) -> bool:
        before = self._grab(box)
        self.sleep(seconds)
        return not _differs_notably(self._grab(box), before)

    def study(self, sight: Sight) -> Sight:
        """Let the skin learn what it can about the unreadable cells, and read again."""
        # Studying is slow, so only new evidence is worth it: a change in or beside those cells.
        unreadable = sight.board.showing(Tile.UNREADABLE)
        evidence = sight.board.tiles[unreadable | (count_around(unreadable) > 0)].tobytes()
        is_worthwhile, self._studied = evidence not in (b"", self._studied), evidence
        better = self.looking.study(*sight) if self.looking.study and is_worthwhile else None
        if better is None:
            return sight
        self._adopt(better)
        return Sight(better, sight.frame, better.read(sight.frame))

    def _search(self, frame: Frame, may_improvise: bool = True) -> View:
        looking = self.looking
        found_all = find_boards(frame, self._skins.values(), looking.mines)
        views = [view for view in found_all if self._is_eligible(view)]
        if looking.stretch and all(view.trouble for view in views):
            stretched = looking.stretch(frame)
            views = [stretched] if stretched and self._is_eligible(stretched) else views
        if self.is_improvised and may_improvise and not self._is_committed:
            views = [view for view in views if not view.trouble]
        guessed = None
        if not views and may_improvise and looking.improvise and not self._is_committed:
            guessed = looking.improvise(frame)
        if guessed:
            guessed = choose_board([guessed])
            self.is_improvised = True
            self.say(
                "No skin knows this game, so it was learnt from this look alone."
                " `minebot calibrate NAME --auto` learns it for good."
            )
            return self._adopt(guessed)
        if not views:
            refuse_if_hidden(frame, self._skins.values())
        ours = [view for view in views if self.view and self.window_of(view) == self._window_id]
        if self.view and ours:
            centre = self.view.grid.box.centre
            nearest = min(
                ours, key=lambda view: np.hypot(*np.subtract(view.grid.box.centre, centre))
            )
            found = choose_board([nearest])
            unmoved = found.skin is self.view.skin and _same_place(found.grid, self.view.grid)
            # The old view keeps what it has learnt about these very pixels.
            return self.view if unmoved else self._adopt(found)
        return self._adopt(choose_board(views, looking.choice))

    def _is_eligible(self, view: View) -> bool:
        window = self.window_of(view)
        if not (self._is_committed and self.view):
            return window not in self.looking.not_in
        was_confirmed = not self.is_improvised or _same_size(view.grid, self.view.grid)
        return window == self._window_id and was_confirmed

    def _adopt(self, view: View) -> View:
        self._skins[view.skin.name] = view.skin
        self._window_id = self.window_of(view)
        self.view = view
        return view

    def window_of(self, view: View) -> int | None:
        window = self.desktop.windows.at(view.grid.box.centre)
        return window.id if window else None

    def _grab_region(self) -> Frame:
        frame = self._grab(self.looking.region)
        if not frame.box.area:
            raise MinebotError("--region lies outside every monitor: correct it, or leave it out.")
        return frame

    def _grab(self, box: Box | None) -> Frame:
        return self._mask(self.desktop.screen.grab(box))


def _waiting_message(failure: MinebotError) -> str:
    if isinstance(failure, NoBoard):
        return "Waiting for a board: bring the game forward."
    return f"Waiting. {failure}"


def _same_picture(frame: Frame, other: Frame) -> bool:
    return frame.box == other.box and np.array_equal(frame.pixels, other.pixels)


def _differs_notably(frame: Frame, other: Frame, beyond: int = _NOTABLE_CHANGE) -> bool:
    if frame.box != other.box:
        return True
    sample = np.s_[::_SAMPLE_STEP, ::_SAMPLE_STEP, 1]
    return int(np.count_nonzero(frame.pixels[sample] != other.pixels[sample])) > beyond


def _same_size(grid: Grid, other: Grid) -> bool:
    return (grid.rows, grid.columns) == (other.rows, other.columns)


def _same_place(grid: Grid, other: Grid) -> bool:
    return _same_size(grid, other) and np.abs(np.subtract(grid.box, other.box)).max().item() <= 1
