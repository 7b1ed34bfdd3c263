"""Learning a game by playing it: the usual autoplayer, with a flag and a loss on purpose."""

from __future__ import annotations

import time
from dataclasses import replace

import numpy as np

from minebot.board import Board, Tile
from minebot.brain import Analysis
from minebot.calibration.counters import counter_from_flag
from minebot.core.controls import Action, FlagMethod
from minebot.core.rulebook import is_cleared
from minebot.errors import CannotRestart, MinebotError
from minebot.eyes import Observation
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.events import Event, GameEnded, Step
from minebot.playing.person import Person
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.rules import FirstClick, Level
from minebot.skins.model import Counter, Skin

FLAG_METHODS: tuple[FlagMethod, ...] = ("right-click", "ctrl-click", "long-press", "shift-click")
_SECONDS_FOR_A_WIN = 25
_MOST_GAMES = 10
_ENOUGH_OPEN = 20
_USUAL_DENSITY = 0.15


class Trial:
    """The loss comes first, since a win often brings a dialog. It listens to its own loop."""

    def __init__(self, tracker: BoardTracker, hands: Hands, person: Person | None) -> None:
        self.player = Autoplayer(tracker, hands, RuleOptions("safest"), lambda: person)
        self.player.clicker.overrules = self._loss
        self._tracker, self._hands = tracker, hands
        self._has_lost = self._has_won = False
        self._first_clicks: list[tuple[int, int]] = []
        """The tile that each game's first click showed, and how many neighbours it had."""
        self._step: Step | None = None
        self._counter: Counter | None = None
        self._level: Level | None = None
        self._has_sought_counter = False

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
        if level := self._level:  # it is only assumed, as some games deal another number each time
            skin = replace(
                skin, levels=(level, *(old for old in skin.levels if old[:2] != level[:2]))
            )
        controls = replace(skin.controls, flag=flag, first_click=self._first_click())
        return replace(
            skin, controls=controls, counters=(self._counter,) if self._counter else skin.counters
        )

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
            if event.result.outcome == "won" and self._step:
                board = self._step.seen.board
                if is_cleared(
                    closed := Board(np.minimum(board.tiles, Tile.COVERED))
                ) or board.count(Tile.FLAG):
                    self._level = Level(board.width, board.height, closed.count(Tile.COVERED))
        elif isinstance(event, Step):
            last, self._step = self._step, event
            if last and last.game == event.game and last.actions:
                self._note_answer_to(last, event.seen)
            elif not (last and last.game == event.game) and last and event.seen.board.opened.any():
                self._first_clicks.append((Tile.MINE, 0))  # the game opens cells itself

    def _note_answer_to(self, last: Step, seen: Observation) -> None:
        kind, cell = last.actions[0]
        board = seen.board
        if kind == "open" and last.seen.state == "fresh" and seen.state != "fresh":
            tile = int(board.tiles[cell]) if board.opened[cell] else Tile.MINE
            self._first_clicks.append((tile, len(list(board.neighbours(cell)))))
        account, flags = self.player.account, board.count(Tile.FLAG)
        is_proved = seen.total_source == "counter" and seen.skin.has_proved_counter
        if (
            flags
            and account.earlier
            and not (self._has_sought_counter or is_proved or seen.is_over)
        ):
            self._has_sought_counter = True
            self._hands.brake.idle(0.2)  # a counter may be redrawn after the board
            now = self._tracker.desktop.screen.grab(account.earlier.box)
            planted = self._tracker.look().board.count(Tile.FLAG)
            self._counter = counter_from_flag(account.earlier, now, seen.grid, planted)

    def _first_click(self) -> FirstClick:
        tiles = {tile for tile, _ in self._first_clicks}
        if Tile.MINE in tiles:
            return "any"
        by_luck = (1 - _USUAL_DENSITY) ** sum(around for _, around in self._first_clicks)
        return "opening" if tiles == {0} and by_luck < 0.2 else "safe"
