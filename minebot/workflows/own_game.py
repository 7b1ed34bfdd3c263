"""Opening the built-in game in a window, and finding it on the screen: for `demo` and `doctor`."""

from __future__ import annotations

import contextlib
import subprocess
from collections.abc import Callable, Iterator, Sequence

from minebot.core.geometry import Grid
from minebot.desktop.ports import Desktop
from minebot.desktop.system import on_wayland
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, find_board
from minebot.playing.tracker import BoardTracker
from minebot.workflows.children import python_child

_START_SECONDS = 90
"""A game that deals no-guess boards compiles its dealer the first time that it runs."""


@contextlib.contextmanager
def own_game(
    options: Sequence[str],
    desktop: Desktop,
    search: SearchOptions,
    say: Callable[[str], None],
    sleep: Callable[[float], None],
) -> Iterator[tuple[subprocess.Popen[bytes], BoardTracker]]:
    """`options` are those of `minebot game`. One that is open already is the person's own."""
    theirs: set[int] = set()

    def note(grid: Grid) -> bool:
        if window := desktop.windows.at(grid.box.centre):
            theirs.add(window.id)
        return False

    def sleep_while_it_runs(seconds: float) -> None:
        sleep(seconds)
        if game.poll() is not None:
            raise MinebotError("The built-in game ended early: run `minebot game` to see why.")

    if not on_wayland():  # where the person shows us which window it is
        with contextlib.suppress(MinebotError):
            find_board(desktop.screen.grab(), search, note)
    say("Opening the built-in game. Keep its window in view.")
    with python_child("-m", "minebot", "game", "--no-record", *options) as game:
        tracker = BoardTracker(desktop, search, say, sleep_while_it_runs, not_in=frozenset(theirs))
        tracker.wait_for_board(_START_SECONDS, announce=False)
        yield game, tracker
