"""Learning a game by playing it: the usual autoplayer, with a flag and a loss on purpose."""

from __future__ import annotations

import contextlib
import time
from dataclasses import replace

from minebot.board import Tile
from minebot.brain import Analysis
from minebot.calibration.counters import counter_from_flag
from minebot.core.controls import Action, FlagMethod
from minebot.errors import Interrupted, MinebotError
from minebot.eyes import Observation
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.events import Event, GameEnded, Step
from minebot.playing.restart import CannotRestart, Person
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.rules import FirstClick, Level
from minebot.skins.model import Skin

FLAG_METHODS: tuple[FlagMethod, ...] = ("right-click", "ctrl-click", "long-press", "shift-click")
_SECONDS_FOR_A_WIN = 25
_MOST_GAMES = 10
_ENOUGH_OPEN = 20
_USUAL_DENSITY = 0.15


class Trial(Autoplayer):
    """The loss comes first, since a win often brings a dialog. It also listens to its own loop."""

    def __init__(self, tracker: BoardTracker, hands: Hands, person: Person | None) -> None:
        super().__init__(tracker, hands, RuleOptions("safest"), person=person, explores=True)
        self._deadline = time.monotonic() + _SECONDS_FOR_A_WIN
        self._has_lost = self._has_won = False
        self._first_clicks: list[tuple[int, int]] = []
        """The tile that each game's first click showed, and how many neighbours it had."""
        self._step: Step | None = None
        self._has_sought_counter = False

    def run(self) -> Skin:
        loop = Loop([self._note], "safest")
        try:
            for games in range(1, _MOST_GAMES + 1):
                loop.run(self, games)
                if self._has_lost and self._knows_the_basics() and not self._wants_a_win():
                    break
            with contextlib.suppress(Interrupted):
                self._opening()  # leaves a new game, and learns the way there after a win
        except CannotRestart as error:
            if not self._tracker.reader.skin.is_usable:
                raise MinebotError(
                    "The game ended before it showed enough to learn from, and minebot found no way"
                    " to start another, so nothing was saved: start a new game and try again."
                ) from error
        skin = self._tracker.reader.skin
        flag = (
            (self._flagger.method,)
            if self._flagger.method and self._flagger.has_worked
            else skin.controls.flag[:1]
        )
        return replace(
            skin, controls=replace(skin.controls, flag=flag, first_click=self._first_click())
        )

    def _wants_a_win(self) -> bool:
        return not self._has_won and time.monotonic() < self._deadline

    def _knows_the_basics(self) -> bool:
        knows_flags = self._flagger.has_worked or self._flagger.method is None
        return {0, 1, 2} <= self._tracker.reader.skin.tiles and knows_flags

    def _plan(self, seen: Observation, analysis: Analysis) -> list[Action]:
        board = seen.board
        bare = [cell for cell in analysis.mines if board.tiles[cell] == Tile.COVERED]
        self._flagger.flags_mines = not self._flagger.has_worked
        wants_a_loss = not self._wants_a_win() or (
            not self._has_lost and board.opened.sum() > _ENOUGH_OPEN
        )
        if bare and analysis.move and wants_a_loss and self._knows_the_basics():
            self._has_lost = True
            return [Action("open", bare[0])]
        return super()._plan(seen, analysis)

    def _note(self, event: Event) -> None:
        if isinstance(event, GameEnded):
            self._tracker.say(f"Game {event.game} was {event.result.outcome}.")
            self._has_won |= event.result.outcome == "won"
            self._has_lost |= event.result.outcome == "lost" and self._knows_the_basics()
            if event.result.outcome == "won" and self._step:
                self._note_total(self._step.seen)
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
        earlier, flags = self._supervisor.earlier, board.count(Tile.FLAG)
        is_proved = seen.total_source == "counter" and seen.skin.has_proved_counter
        if flags and earlier and not (self._has_sought_counter or is_proved or seen.is_over):
            self._has_sought_counter = True
            self._hands.brake.idle(0.2)  # a counter may be redrawn after the board
            if counter := counter_from_flag(
                earlier, self._supervisor.surroundings(), seen.grid, flags
            ):
                self._tracker.use_skin(replace(self._tracker.reader.skin, counters=(counter,)))

    def _note_total(self, won: Observation) -> None:
        """It is only assumed from now on, as some games deal another number each time."""
        board, skin = won.board, self._tracker.reader.skin
        if board.showing(Tile.UNREADABLE).mean() < 0.05:
            level = Level(board.width, board.height, int((~board.opened).sum()))
            others = (old for old in skin.levels if old[:2] != level[:2])
            self._tracker.use_skin(replace(skin, levels=(level, *others)))

    def _first_click(self) -> FirstClick:
        tiles = {tile for tile, _ in self._first_clicks}
        if Tile.MINE in tiles:
            return "any"
        by_luck = (1 - _USUAL_DENSITY) ** sum(around for _, around in self._first_clicks)
        return "opening" if tiles == {0} and by_luck < 0.2 else "safe"
