"""Learning a game by watching a person play it: the usual adviser, listened to. Sends no input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from minebot.board import Tile
from minebot.core.controls import FlagMethod, RestartStep
from minebot.desktop.inputs import Input
from minebot.display.tile_sheet import meaning
from minebot.eyes import Observation
from minebot.playing.adviser import Adviser
from minebot.playing.events import Event, GameEnded, GameStarted, Result, Step
from minebot.playing.scene import Demonstration, Scene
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

    def __init__(self, tracker: BoardTracker, adviser: Adviser, heard: Sequence[Input]) -> None:
        self.last: Observation | None = None
        self.has_seen_a_game = self.has_seen_a_restart = False
        self._tracker, self._adviser, self._heard = tracker, adviser, heard
        self._clicks_seen = 0
        self._flag: FlagMethod | None = None
        self._shown: Demonstration | None = None
        self._steps: list[RestartStep] = []
        self._told: set[int] = {Tile.COVERED}

    def __call__(self, event: Event) -> None:
        if isinstance(event, GameStarted):
            self._note_restart()
        elif isinstance(event, Step):
            self._follow(event.seen)
            self._tell_of_tiles()
        elif isinstance(event, GameEnded) and self._adviser.account.is_over:
            self._note_ending(event.result)

    def between_looks(self) -> None:
        if self._shown:
            shown, self._shown = self._shown, None  # its look may wait, and so call this again
            shown.note()
            self._shown = shown

    @property
    def skin(self) -> Skin:
        return self._tracker.reader.skin

    def finished_skin(self) -> Skin:
        skin = self.skin
        controls = replace(skin.controls, flag=(self._flag,) if self._flag else skin.controls.flag)
        controls = replace(controls, steps=tuple(dict.fromkeys((*controls.steps, *self._steps))))
        return replace(skin, controls=controls)

    def _note_ending(self, result: Result) -> None:
        adviser = self._adviser
        self._shown = Demonstration(self._heard, lambda: Scene(adviser.account, adviser.capture()))
        self.has_seen_a_game = self.skin.is_usable and 0 in self.skin.tiles
        ended = "is over" if result.outcome == "stopped" else f"was {result.outcome}"
        self._tracker.say(
            f"That game {ended}. Now start a new game as you usually do, for minebot to learn."
            if self.has_seen_a_game
            else f"That game {ended}, but was too short to learn from: play another."
        )

    def _note_restart(self) -> None:
        shown, self._shown = self._shown, None
        if shown and (steps := shown.steps()):
            self._steps += steps
            self._tracker.say("Learnt how to start a new game.")
        self.has_seen_a_restart = self.has_seen_a_game

    def _tell_of_tiles(self) -> None:
        if new := sorted(self.skin.tiles - self._told):
            self._told |= self.skin.tiles
            waits = "the end of the game" if self._flag else "a flag, and the end of the game"
            more = "" if self._adviser.account.is_over else f" Waiting for {waits}."
            self._tracker.say(f"Learnt: {', '.join(map(meaning, new))}.{more}")

    def _follow(self, seen: Observation) -> None:
        clicks = [each for each in self._heard if each.point][self._clicks_seen :]
        self._clicks_seen += len(clicks)
        flags = seen.board.count(Tile.FLAG)
        if self.last and len(clicks) == 1 and flags == self.last.board.count(Tile.FLAG) + 1:
            self._flag = _flag_method(clicks[0]) or self._flag
        self.last = seen


def _flag_method(click: Input) -> FlagMethod | None:
    if click.name == "right":
        return "right-click"
    if click.modifiers:
        return _BY_MODIFIER.get(click.modifiers[0])
    return "long-press" if click.held > _LONG_PRESS else None
