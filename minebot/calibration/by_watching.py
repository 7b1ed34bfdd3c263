"""Learning a game by watching a person play it: the usual adviser, listened to. Sends no input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from minebot.board import Tile
from minebot.calibration.counters import counter_from_game
from minebot.core.controls import FlagMethod
from minebot.desktop.listening import Input
from minebot.eyes import Observation
from minebot.playing.events import Event, GameEnded, GameStarted, Step
from minebot.playing.tracker import BoardTracker
from minebot.skins.model import Skin

_LONG_PRESS = 0.45
_BY_MODIFIER: dict[str, FlagMethod] = {
    "ctrl": "ctrl-click",
    "shift": "shift-click",
    "alt": "alt-click",
}


class Spectator:
    """A listener to the adviser's loop. `heard` grows with the person's input."""

    def __init__(self, tracker: BoardTracker, heard: Sequence[Input]) -> None:
        self.last: Observation | None = None
        self.has_seen_enough = False
        self._tracker, self._heard = tracker, heard
        self._clicks_seen = 0
        self._flag: FlagMethod | None = None
        self._by_flags: dict[int, Observation] = {}
        """The game's whole window at each number of flags, for finding the counter."""

    def __call__(self, event: Event) -> None:
        if isinstance(event, GameStarted):
            self._by_flags.clear()
        elif isinstance(event, Step):
            self._follow(event.seen)
        elif isinstance(event, GameEnded) and event.result.outcome != "stopped":
            self.has_seen_enough = self.skin.is_usable and 0 in self.skin.tiles
            if not self.has_seen_enough:
                self._tracker.say("That game was too short to learn from: play another.")

    @property
    def skin(self) -> Skin:
        return self._tracker.reader.skin

    def finished_skin(self) -> Skin:
        skin = self.skin
        counter = None if skin.has_proved_counter else counter_from_game([*self._by_flags.values()])
        controls = replace(skin.controls, flag=(self._flag,) if self._flag else skin.controls.flag)
        return replace(skin, controls=controls, counters=(counter,) if counter else skin.counters)

    def _follow(self, seen: Observation) -> None:
        clicks = [each for each in self._heard if each.point][self._clicks_seen :]
        self._clicks_seen += len(clicks)
        flags = seen.board.count(Tile.FLAG)
        if self.last and len(clicks) == 1 and flags == self.last.board.count(Tile.FLAG) + 1:
            self._flag = _flag_method(clicks[0]) or self._flag
        screen, windows = self._tracker.desktop
        window = windows.at(seen.grid.box.centre)
        if window and not (seen.is_over or seen.board.count(Tile.UNREADABLE)):
            self._by_flags[flags] = replace(seen, frame=screen.grab(window.box))
        self.last = seen


def _flag_method(click: Input) -> FlagMethod | None:
    if click.name == "right":
        return "right-click"
    if click.modifiers:
        return _BY_MODIFIER.get(click.modifiers[0])
    return "long-press" if click.held > _LONG_PRESS else None
