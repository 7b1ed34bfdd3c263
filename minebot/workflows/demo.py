"""Staging the demo: the built-in game in a process of its own, or in memory if it cannot show."""

from __future__ import annotations

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import minebot
from minebot.board import Board
from minebot.core.geometry import Grid
from minebot.desktop.brake import Brake
from minebot.desktop.simulated import SimulatedDesktop
from minebot.desktop.system import NoDisplay, open_desktop, require_tk
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, find_board
from minebot.game.baselines import opponent
from minebot.game.table import Table, fitted_cell_size
from minebot.hands import Hands
from minebot.playing.tracker import BoardTracker
from minebot.rules import Level
from minebot.skins.store import pick_skins
from minebot.workflows.autoplay import Run, autoplay
from minebot.workflows.consent import ConsentOptions, controlling

_SKINS = {"classic": "minebot", "flags": "minebot-flags"}
_OPPONENT = "medium"
_START_SECONDS = 90
"""The Flags game compiles its own player the first time that it runs."""


@dataclass(frozen=True)
class DemoOptions:
    level: Level
    seed: int | None
    delay: float
    """Between clicks, where there is somebody to watch."""
    shows_board: bool = True
    """Whether a game that is played in memory ends with its board as text."""


def demonstrate(show: DemoOptions, run: Run) -> None:
    search = SearchOptions(
        pick_skins(_SKINS[run.rules.rules_name or "classic"], None), may_guess=False
    )
    try:
        desktop = open_desktop()
        require_tk()
    except NoDisplay as error:
        _play_in_memory(show, run, search, cause=str(error).partition(":")[0])
        return
    screen = desktop.screen.grab()
    if fitted_cell_size(show.level, (screen.box.width, screen.box.height)) is None:
        _play_in_memory(show, run, search, cause=f"{show.level} does not fit on this screen")
        return
    # A built-in game that is open already is the person's own.
    theirs: set[int] = set()

    def note(grid: Grid) -> bool:
        if window := desktop.windows.at(grid.box.centre):
            theirs.add(window.id)
        return False

    with contextlib.suppress(MinebotError):
        find_board(screen, search, note)
    with controlling(desktop, run.consent, run.say) as hands, _game(show, run) as game:

        def sleep(seconds: float) -> None:
            hands.brake.sleep(seconds)
            if game.poll() is not None:
                raise MinebotError("The built-in game ended early: run `minebot game` to see why.")

        tracker = BoardTracker(desktop, search, run.say, sleep, not_in=frozenset(theirs))
        tracker.wait_for_board(_START_SECONDS, announce=False)
        autoplay(replace(run, delay=show.delay), tracker, hands)
        hands.brake.release_mouse()
        hands.brake.idle(min(50 * show.delay, 2))  # time to see how it ended


def _play_in_memory(show: DemoOptions, run: Run, search: SearchOptions, cause: str) -> None:
    run.say(f"{cause}, so the same eyes, brain and loop will play on frames drawn in memory.")
    rules = run.rules.rules_for(Board.fresh(*show.level))
    computer = opponent(_OPPONENT, show.seed) if rules.name == "flags" else None
    memory = SimulatedDesktop(Table(show.level, rules, show.seed, cell_size=16, computer=computer))
    tracker = BoardTracker(memory.desktop, search, run.say)
    tracker.find_again()
    autoplay(
        replace(run, consent=ConsentOptions(yes=True)), tracker, Hands(memory, memory, Brake())
    )
    if show.shows_board:
        run.say("\n".join(tracker.look().board.rows))


@contextlib.contextmanager
def _game(show: DemoOptions, run: Run) -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "minebot", "game", "--level", str(show.level)]
    if show.seed is not None:
        command += ["--seed", str(show.seed)]
    if run.rules.rules_name == "flags":
        command += ["--rules", "flags", "--against", _OPPONENT, "--bomb", run.rules.bomb]
        command += ["--pace", str(min(round(2000 * show.delay), 2000))]
    quiet = subprocess.DEVNULL
    # `python -m` imports from its folder first, and the person's may hold a random.py.
    home = Path(minebot.__file__).parents[1]
    with subprocess.Popen(command, cwd=home, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.terminate()
