"""The mouse on Wayland, with the brakes that this desktop allows, told to the person."""

from __future__ import annotations

import contextlib
import shlex
import sys
from collections.abc import Callable, Iterator

from minebot.desktop.brake import Brake
from minebot.desktop.ports import Desktop
from minebot.desktop.wayland.keys import shortcuts, terminal_keys
from minebot.desktop.wayland.mouse import PortalMouse
from minebot.desktop.wayland.share import Share


@contextlib.contextmanager
def controlling(desktop: Desktop, brake: Brake) -> Iterator[tuple[PortalMouse, Callable[[], None]]]:
    """Yields the mouse, and a way to restore the terminal at once."""
    share = desktop.screen
    assert isinstance(share, Share)
    share.portal.sleep = brake.idle
    wishes = {"stop": brake.panic_key, "pause": brake.pause_key}
    with (
        shortcuts(wishes, brake.key_tapped, brake.say, brake.idle) as bound,
        terminal_keys(brake.key_tapped) as restore_terminal,
        contextlib.closing(PortalMouse(share, brake)) as mouse,
    ):
        brake.shortcut = bound.get("stop", "")
        if restore_terminal or "pause" not in bound:
            brake.hears = "terminal" if restore_terminal else "nowhere"
        brake.say(_brakes(bound))
        yield mouse, restore_terminal or (lambda: None)


def _brakes(bound: dict[str, str]) -> str:
    ways = "move the mouse, stop the sharing, press Ctrl+C in this terminal, or run `minebot stop`."
    pause = f" {bound['pause']} pauses." if "pause" in bound else ""
    if "stop" in bound:
        return f"To stop: press {bound['stop']}, {ways}{pause}"
    command = shlex.join([sys.executable, "-m", "minebot", "stop"])
    return (
        f"To stop: {ways}{pause} There is no panic key: for one, add a custom shortcut in the"
        f" desktop's keyboard settings that runs {command}"
    )
