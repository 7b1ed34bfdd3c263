"""Opening the built-in game in a window, and finding it on the screen: for `demo` and `doctor`."""

from __future__ import annotations

import contextlib
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence

from minebot.core.geometry import Grid
from minebot.desktop.ports import Desktop
from minebot.desktop.system import prepare
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, find_board
from minebot.playing.tracker import BoardTracker
from minebot.workflows.children import python_child

_START_SECONDS = 90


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

    if not desktop.abilities.sees_screen:  # the person will show us which window it is
        has_opened = _watch_for_a_window()
    else:
        with contextlib.suppress(MinebotError):
            find_board(desktop.screen.grab(), search, note)
    say("Opening the built-in game. Keep its window in view.")
    with python_child("-m", "minebot", "game", "--no-record", *options) as game:
        # The dialog lists only the windows that are open by then.
        deadline = time.monotonic() + _START_SECONDS
        while not (desktop.abilities.sees_screen or has_opened() or time.monotonic() > deadline):
            sleep_while_it_runs(0.1)
        tracker = BoardTracker(desktop, search, say, sleep_while_it_runs, not_in=frozenset(theirs))
        tracker.wait_for_board(_START_SECONDS, announce=False)
        yield game, tracker


def _watch_for_a_window() -> Callable[[], bool]:
    """Tk's windows are Xwayland's, so X11 tells when one has opened."""
    from minebot.desktop.windows_x11 import X11Windows

    prepare()
    windows = X11Windows()
    before = windows.listed()
    return lambda: bool(windows.listed() - before)
