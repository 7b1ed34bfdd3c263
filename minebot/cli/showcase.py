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
from minebot.cli.autoplay import Run, autoplay
from minebot.cli.live import controlling
from minebot.cli.output import tell
from minebot.desktop.brake import Brake
from minebot.desktop.memory import MemoryDesktop
from minebot.desktop.system import NoDisplay, open_desktop, require_tk
from minebot.errors import MinebotError
from minebot.eyes import find_boards
from minebot.game.computer import opponent
from minebot.game.fitting import fitted_cell_size
from minebot.game.table import Table
from minebot.hands import Hands
from minebot.playing.lookout import Looking, Lookout
from minebot.rules import Level
from minebot.vision.skins import pick_skins

_SKINS = {"classic": "minebot", "flags": "minebot-flags"}
_OPPONENT = "medium"
_START_SECONDS = 90
"""The Flags game compiles its own player the first time that it runs."""


@dataclass(frozen=True)
class Show:
    level: Level
    seed: int | None
    delay: float
    """Between clicks, where there is somebody to watch."""


def demonstrate(show: Show, run: Run, panic_key: str | None, pause_key: str | None) -> None:
    looking = Looking(pick_skins(_SKINS[run.thinking.rules_name or "classic"], None))
    try:
        desktop = open_desktop()
        require_tk()
    except NoDisplay as error:
        _play_in_memory(show, run, looking, cause=str(error).partition(":")[0])
        return
    screen = desktop.screen.grab()
    if fitted_cell_size(show.level, (screen.box.width, screen.box.height)) is None:
        _play_in_memory(show, run, looking, cause=f"{show.level} does not fit on this screen")
        return
    # A built-in game that is open already is the person's own.
    open_boards = find_boards(screen, looking.skins)
    windows = (desktop.windows.at(view.grid.box.centre) for view in open_boards)
    looking = replace(looking, not_in=frozenset(window.id for window in windows if window))
    with (
        controlling(panic_key, run.yes, pause_key, desktop) as (_, hands),
        _game(show, run) as game,
    ):

        def sleep(seconds: float) -> None:
            hands.brake.idle(seconds)
            if game.poll() is not None:
                raise MinebotError("The built-in game ended early: run `minebot game` to see why.")

        lookout = Lookout(desktop, looking, tell, sleep)
        lookout.wait_for_board(_START_SECONDS, announce=False)
        autoplay(replace(run, delay=show.delay), lookout, hands)
        hands.brake.release_mouse()
        hands.brake.idle(min(50 * show.delay, 2))  # time to see how it ended


def _play_in_memory(show: Show, run: Run, looking: Looking, cause: str) -> None:
    tell(f"{cause}, so the same eyes, brain and loop will play on frames drawn in memory.")
    rules = run.thinking.rules_for(Board.fresh(*show.level))
    computer = opponent(_OPPONENT, show.seed) if rules.name == "flags" else None
    memory = MemoryDesktop(Table(show.level, rules, show.seed, cell_size=16, computer=computer))
    lookout = Lookout(memory.desktop, looking, tell)
    lookout.find_again()
    autoplay(replace(run, yes=True), lookout, Hands(memory, memory, Brake()))
    if not run.as_json:
        tell("\n".join(lookout.look().board.rows))


@contextlib.contextmanager
def _game(show: Show, run: Run) -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "minebot", "game", "--level", str(show.level)]
    if show.seed is not None:
        command += ["--seed", str(show.seed)]
    if run.thinking.rules_name == "flags":
        command += ["--rules", "flags", "--against", _OPPONENT, "--bomb", run.thinking.bomb]
        command += ["--pace", str(min(round(2000 * show.delay), 2000))]
    quiet = subprocess.DEVNULL
    # `python -m` imports from its folder first, and the person's may hold a random.py.
    home = Path(minebot.__file__).parents[1]
    with subprocess.Popen(command, cwd=home, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.terminate()
