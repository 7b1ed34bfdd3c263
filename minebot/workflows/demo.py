"""Staging the demo: the built-in game in a process of its own, or in memory if it cannot show."""

from __future__ import annotations

import contextlib
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from minebot.board import Board
from minebot.desktop.brake import Brake
from minebot.desktop.opening import using_desktop
from minebot.desktop.ports import Desktop
from minebot.desktop.simulated import SimulatedDesktop
from minebot.desktop.system import NoDisplay, require_tk
from minebot.display.advice import score_line
from minebot.display.overlay import Overlay, overlay_here
from minebot.eyes import SearchOptions
from minebot.game.baselines import opponent
from minebot.game.table import Table, fitted_cell_size, room_on
from minebot.hands import Hands
from minebot.playing.events import Event, GameEnded, Step
from minebot.playing.tracker import BoardTracker
from minebot.rules import Flags, Level
from minebot.skins.store import pick_skins
from minebot.solver.jit import on_cache_miss
from minebot.workflows.autoplay import Run, autoplay
from minebot.workflows.commentary import REDRAW_SECONDS, Commentary
from minebot.workflows.compiling import Compiler, compiling_ahead, get_ready
from minebot.workflows.consent import controlling, ways_to_stop
from minebot.workflows.game import check_no_guess
from minebot.workflows.own_game import own_game

_SKINS = {"classic": "minebot", "flags": "minebot-flags"}
_OPPONENT = "medium"
_RESULT_SECONDS = 60


@dataclass(frozen=True)
class DemoOptions:
    level: Level
    seed: int | None
    delay: float
    """Between clicks, where there is somebody to watch."""
    is_watched: bool = True
    """If so, the reasons are drawn, and a game in memory ends with its board as text."""
    no_guess: bool = False
    wait_at_end: bool = False
    """Whether the result stays until the person closes the game."""


def demonstrate(show: DemoOptions, run: Run) -> None:
    rules, run = run.rules, replace(run, consent=replace(run.consent, is_own_game=True))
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
            show = replace(show, is_watched=False)
        elif fitted_cell_size(show.level, room_on(desktop.screen.grab().box[2:])) is None:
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
        note = f"minebot is playing. {ways_to_stop(hands.brake)}"
        run.say(note)
        game, tracker = stage.enter_context(
            own_game(
                [*_game_options(show, run), "--watched", note],
                desktop,
                search,
                run.say,
                hands.brake.sleep,
            )
        )
        overlay = stage.enter_context(overlay_here()) if show.is_watched and show.delay else None
        commentary = Commentary(overlay, run.rules.style) if overlay else None
        autoplay(replace(run, delay=show.delay), tracker, hands, commentary)
        if overlay and commentary:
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
                time.sleep(REDRAW_SECONDS)


class _ScoreTeller:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._score = say, ""

    def __call__(self, event: Event) -> None:
        if isinstance(event, Step):
            self._score = score_line(event.seen.board)
        elif isinstance(event, GameEnded):
            self._say(f"{self._score}.")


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
        replace(run, consent=replace(run.consent, yes=True)),
        tracker,
        Hands(memory, memory, Brake()),
    )
    if show.is_watched:
        run.say("\n".join(tracker.read().board.rows))


def _game_options(show: DemoOptions, run: Run) -> list[str]:
    options = ["--level", str(show.level), *["--no-guess"] * show.no_guess]
    if show.seed is not None:
        options += ["--seed", str(show.seed)]
    if run.rules.rules_name == "flags":
        options += ["--rules", "flags", "--against", _OPPONENT, "--bomb", run.rules.bomb]
        options += ["--pace", str(min(round(2000 * show.delay), 2000))]
    return options
