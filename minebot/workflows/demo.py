"""Staging the demo: the built-in game in a process of its own, or in memory if it cannot show."""

from __future__ import annotations

import contextlib
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from minebot.board import Board, Tile
from minebot.brain import Analysis, analyze
from minebot.desktop.brake import Brake
from minebot.desktop.opening import using_desktop
from minebot.desktop.ports import Desktop
from minebot.desktop.simulated import SimulatedDesktop
from minebot.desktop.system import NoDisplay, require_tk
from minebot.display.advice import AdviceOptions, advice_on, score_line, without_advice
from minebot.display.feedback import feedback, infer_move
from minebot.display.overlay import Overlay, overlay_here
from minebot.errors import BoardError
from minebot.eyes import BoardReader, Observation, SearchOptions
from minebot.game.baselines import opponent
from minebot.game.table import Table, fitted_cell_size
from minebot.hands import Hands
from minebot.playing.events import Event, GameEnded, Step
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.rules import FLAGS_LEVEL, LEVELS, Flags, Level
from minebot.skins.store import pick_skins
from minebot.solver.jit import on_cache_miss
from minebot.vision.cells import exploded_cell
from minebot.workflows.autoplay import Run, autoplay
from minebot.workflows.compiling import Compiler, compiling_ahead, get_ready
from minebot.workflows.consent import ConsentOptions, controlling
from minebot.workflows.game import check_no_guess
from minebot.workflows.own_game import own_game

_SKINS = {"classic": "minebot", "flags": "minebot-flags"}
_WATCHABLE_DELAY = {"classic": 0.04, "flags": 0.25}
_READING_SECONDS = {"classic": 1.8, "flags": 1.0}
_OPPONENT = "medium"
_REDRAW_SECONDS, _RESULT_SECONDS, _OPPONENT_SECONDS = 0.15, 60, 30
_LETTERS_IN_AN_EASY_REASON = 130


@dataclass(frozen=True)
class DemoOptions:
    level: Level
    seed: int | None
    delay: float
    """Between clicks, where there is somebody to watch."""
    shows_board: bool = True
    """Whether a game that is played in memory ends with its board as text."""
    no_guess: bool = False
    reading_seconds: float = 0
    """How long the advice on an easy position is shown. With 0, none is."""
    wait_at_end: bool = False
    """Whether the result stays until the person closes the game."""

    @classmethod
    def for_rules(
        cls,
        rules: RuleOptions,
        level: Level | None,
        seed: int | None,
        delay: float | None,
        *,
        no_guess: bool,
        is_watched: bool,
        wait_at_end: bool,
    ) -> DemoOptions:
        """The usual level and pace where none is given. Reading time goes with the pace."""
        name = rules.rules_name or "classic"
        level = level or (FLAGS_LEVEL if name == "flags" else LEVELS["intermediate"])
        pace = _WATCHABLE_DELAY[name] if delay is None else delay
        reading = _READING_SECONDS[name] * pace / _WATCHABLE_DELAY[name]
        if rules.style == "efficient":
            reading /= 2  # it has a turn for every click
        reading = min(reading, 10) * is_watched
        return cls(level, seed, pace, is_watched, no_guess, reading, wait_at_end)


def demonstrate(show: DemoOptions, run: Run) -> None:
    rules = run.rules
    with compiling_ahead(rules.rules_name, rules.strategy, run.say, rules.style) as compiler:
        _demonstrate(show, run, compiler)


def _demonstrate(show: DemoOptions, run: Run, compiler: Compiler) -> None:
    search = SearchOptions(
        pick_skins(_SKINS[run.rules.rules_name or "classic"], None), may_guess=False
    )
    if run.rules.rules_name == "flags":
        run.say(f"minebot plays red, and the computer ({_OPPONENT}) plays blue.")
        run = replace(run, listeners=[_ScoreTeller(run.say), *run.listeners])
    with contextlib.ExitStack() as stack:
        try:
            desktop = stack.enter_context(using_desktop(run.say, plays=True, remembers=False))
            require_tk()
        except NoDisplay as error:
            _play_in_memory(show, run, search, cause=str(error).partition(":")[0])
            return
        if not desktop.abilities.sees_screen:  # the advice's window might cover the game
            show = replace(show, reading_seconds=0)
        elif fitted_cell_size(show.level, desktop.screen.grab().box[2:]) is None:
            _play_in_memory(show, run, search, cause=f"{show.level} does not fit on this screen")
            return
        _play_on_screen(show, run, search, desktop, compiler)


def _play_on_screen(
    show: DemoOptions, run: Run, search: SearchOptions, desktop: Desktop, compiler: Compiler
) -> None:
    if show.no_guess:  # the game would compile its dealer in silence, and be given up for lost
        with on_cache_miss(lambda: False):
            check_no_guess(show.level, run.say)
    with contextlib.ExitStack() as stage, controlling(desktop, run.consent, run.say) as hands:
        compiler.sleep = hands.brake.idle
        if run.rules.rules_name == "flags":
            get_ready(Flags(), run.rules.strategy, run.say)  # or the game would compile it too
        game, tracker = stage.enter_context(
            own_game(_game_options(show, run), desktop, search, run.say, hands.brake.sleep)
        )
        if show.reading_seconds:
            overlay = stage.enter_context(overlay_here())
            commentary = _Commentary(overlay, desktop, run, show.reading_seconds, hands.brake.idle)
            run = replace(run, listeners=[*run.listeners, commentary])
        autoplay(replace(run, delay=show.delay), tracker, hands)
        if show.reading_seconds:
            commentary.show_result()
            stage.push(partial(_leave_result, game, overlay, show, run))


def _leave_result(
    game: subprocess.Popen[bytes], overlay: Overlay, show: DemoOptions, run: Run, *failure: object
) -> None:
    """This runs once the mouse and the keys are the person's again."""
    if not any(failure):
        if show.wait_at_end:
            run.say("The result stays on the screen for a minute, or until you close the game.")
        deadline = time.monotonic() + (_RESULT_SECONDS if show.wait_at_end else 4)
        with contextlib.suppress(KeyboardInterrupt):
            while game.poll() is None and time.monotonic() < deadline:
                overlay.refresh()
                time.sleep(_REDRAW_SECONDS)


class _ScoreTeller:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._score = say, ""

    def __call__(self, event: Event) -> None:
        if isinstance(event, Step):
            self._score = score_line(event.seen.board)
        elif isinstance(event, GameEnded):
            self._say(f"{self._score}.")


class _Commentary:
    """After each turn, shows the advice for the next one, and takes it down before any click.

    The brain is deterministic, so this is what the bot will then do. Its eyes never see the marks.
    """

    def __init__(
        self,
        overlay: Overlay,
        desktop: Desktop,
        run: Run,
        seconds: float,
        wait: Callable[[float], None],
    ) -> None:
        self._overlay, self._desktop, self._rules = overlay, desktop, run.rules
        self._seconds, self._wait = seconds, wait
        self._last: Step | None = None
        self._decided: Analysis | None = None

    def __call__(self, event: Event) -> None:
        if isinstance(event, Step):
            self._last, self._decided = event, event.analysis or self._decided
            # A step is also told as a stop unwinds, and then there is no time for reading.
            is_mid_chord = self._rules.style == "efficient" and _only_marks(event)
            if not (event.seen.is_over or is_mid_chord) and sys.exc_info()[0] is None:
                with contextlib.suppress(BoardError):
                    self._preview(self._next_position(event.seen), event)

    def show_result(self) -> None:
        if self._last is None:
            return
        seen = self._last.seen
        advice = without_advice(seen.board, seen.state)
        if seen.state == "lost" and self._decided and not advice.mines_wanted:
            fatal = exploded_cell(seen.board, seen.frame, seen.grid)
            move, position = infer_move(self._decided, seen.board, fatal)
            advice = feedback(position, move if fatal else None, seen.board, is_lost=True)
        self._overlay.show(advice, seen.frame, seen.grid, seen.area)

    def _next_position(self, before: Observation) -> Observation:
        reader = BoardReader(before.skin, before.grid, before.board.mine_count)
        for _ in range(round(_OPPONENT_SECONDS / _REDRAW_SECONDS)):
            self._wait(_REDRAW_SECONDS)
            seen = reader.read(self._desktop.screen.grab(before.area))
            if seen.is_over or seen.panel.turn != "blue":
                break
        return seen

    def _preview(self, seen: Observation, step: Step) -> None:
        if seen.is_over or seen.board.count(Tile.UNREADABLE):
            return
        rules = self._rules.rules_for(seen.board, seen.skin, seen.panel)
        analysis = analyze(seen.board, rules, self._rules.strategy)
        options = AdviceOptions(style=self._rules.style)
        advice = advice_on(analysis, options, step.actions[-1].cell if step.actions else None)
        if advice.mines_wanted:
            advice = replace(advice, headline=f"{score_line(seen.board)}: minebot is red")
        length = max(sum(map(len, advice.paragraphs)) / _LETTERS_IN_AN_EASY_REASON, 1)
        self._overlay.show(advice, seen.frame, seen.grid, seen.area)
        try:
            self._wait(self._seconds * min(length, 4))
        finally:
            self._overlay.clear()
        self._wait(_REDRAW_SECONDS)


def _only_marks(step: Step) -> bool:
    return all(kind == "mark" for kind, _ in step.actions)


def _play_in_memory(show: DemoOptions, run: Run, search: SearchOptions, cause: str) -> None:
    run.say(f"{cause}, so the same eyes, brain and loop will play on frames drawn in memory.")
    rules = run.rules.rules_for(Board.fresh(*show.level))
    computer = opponent(_OPPONENT, show.seed) if rules.name == "flags" else None
    memory = SimulatedDesktop(
        Table(show.level, rules, show.seed, cell_size=16, computer=computer, no_guess=show.no_guess)
    )
    tracker = BoardTracker(memory.desktop, search, run.say)
    tracker.find()
    autoplay(
        replace(run, consent=ConsentOptions(yes=True)), tracker, Hands(memory, memory, Brake())
    )
    if show.shows_board:
        run.say("\n".join(tracker.look().board.rows))


def _game_options(show: DemoOptions, run: Run) -> list[str]:
    options = ["--level", str(show.level), *["--no-guess"] * show.no_guess]
    if show.seed is not None:
        options += ["--seed", str(show.seed)]
    if run.rules.rules_name == "flags":
        options += ["--rules", "flags", "--against", _OPPONENT, "--bomb", run.rules.bomb]
        options += ["--pace", str(min(round(2000 * show.delay), 2000))]
    return options
