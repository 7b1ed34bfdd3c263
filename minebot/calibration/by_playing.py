"""Learning a game by playing it: the usual autoplayer, with a flag and a loss on purpose."""

from __future__ import annotations

import time
from dataclasses import replace

from minebot.board import Tile
from minebot.brain import Analysis
from minebot.core.controls import Action, FlagMethod
from minebot.errors import CannotRestart, MinebotError
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.events import Event, GameEnded
from minebot.playing.person import Person
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.skins.model import Skin

FLAG_METHODS: tuple[FlagMethod, ...] = ("right-click", "ctrl-click", "long-press", "shift-click")
_SECONDS_FOR_A_WIN = 25
_MOST_GAMES = 10
_ENOUGH_OPEN = 20


class Trial:
    """The loss comes first, since a win often brings a dialog. It listens to its own loop."""

    def __init__(self, tracker: BoardTracker, hands: Hands, person: Person | None) -> None:
        self.player = Autoplayer(tracker, hands, RuleOptions("safest"), lambda: person)
        self.player.clicker.overrules = self._loss
        self._tracker, self._hands = tracker, hands
        self._has_lost = self._has_won = False

    def run(self) -> Skin:
        loop, self._deadline = Loop([self._note], "safest"), time.monotonic() + _SECONDS_FOR_A_WIN
        try:
            for games in range(1, _MOST_GAMES + 1):
                loop.run(self.player, games)
                if self._has_lost and self._knows_the_basics() and not self._wants_a_win():
                    break
            self.player.sense()  # leaves a new game, and learns the way there after a win
        except CannotRestart as error:
            if not self._tracker.reader.skin.is_usable:
                raise MinebotError(
                    "The game ended before it showed enough to learn from, and minebot found no way"
                    " to start another, so nothing was saved: start a new game and try again."
                ) from error
        skin, flagger = self.player.skin, self.player.clicker.flagger
        flag = (
            (flagger.method,) if flagger.method and flagger.has_worked else skin.controls.flag[:1]
        )
        experience = self.player.experience
        if level := experience.level:  # only assumed, as some games deal another number each time
            others = (old for old in skin.levels if old[:2] != level[:2])
            skin = replace(skin, levels=(level, *others))
        controls = replace(skin.controls, flag=flag, first_click=experience.likeliest_rule)
        return replace(skin, controls=controls)

    def _wants_a_win(self) -> bool:
        return not self._has_won and time.monotonic() < self._deadline

    def _knows_the_basics(self) -> bool:
        flagger = self.player.clicker.flagger
        knows_flags = flagger.has_worked or flagger.method is None
        return {0, 1, 2} <= self._tracker.reader.skin.tiles and knows_flags

    def _loss(self, analysis: Analysis) -> list[Action]:
        """A click on a mine, once that is what is left to learn."""
        board, flagger = analysis.board, self.player.clicker.flagger
        bare = [cell for cell in analysis.mines if board.tiles[cell] == Tile.COVERED]
        flagger.flags_mines = not flagger.has_worked
        is_far_enough = not self._has_lost and board.opened.sum() > _ENOUGH_OPEN
        if (
            bare
            and analysis.move
            and (is_far_enough or not self._wants_a_win())
            and self._knows_the_basics()
        ):
            self._has_lost = True
            return [Action("open", bare[0])]
        return []

    def _note(self, event: Event) -> None:
        if isinstance(event, GameEnded):
            self._tracker.say(f"Game {event.game} was {event.result.outcome}.")
            self._has_won |= event.result.outcome == "won"
            self._has_lost |= event.result.outcome == "lost" and self._knows_the_basics()
