"""Taking control of the real mouse: one bot at a time, the brake armed, nothing left held."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import filelock

from minebot.desktop.arming import armed
from minebot.desktop.brake import Brake
from minebot.desktop.mouse import RealMouse
from minebot.desktop.ports import Desktop, Mouse
from minebot.desktop.system import scale_of
from minebot.errors import MinebotError

_MODIFIERS = ("ctrl", "shift", "alt")


@contextlib.contextmanager
def take_control(desktop: Desktop, brake: Brake) -> Iterator[Mouse]:
    """The only way to get the real mouse."""
    with _sole_player() as last_run_was_killed, armed(brake, scale_of(desktop)):
        mouse = RealMouse(scale_of(desktop))
        if last_run_was_killed:
            _release_everything(desktop, mouse)
        yield mouse


@contextlib.contextmanager
def _sole_player() -> Iterator[bool]:
    """Lock this display's mouse. Yields whether the last holder died without cleaning up."""
    user = os.getuid() if hasattr(os, "getuid") else ""
    display = re.sub(r"\W", "_", re.sub(r"\.\d+$", "", os.environ.get("DISPLAY", "")))
    stem = Path(tempfile.gettempdir()) / f"minebot-{user}-{display}"
    lock, playing = filelock.FileLock(f"{stem}.lock"), Path(f"{stem}.playing")
    try:
        lock.acquire(timeout=0)
        was_killed = playing.exists()
        playing.unlink(missing_ok=True)
        playing.touch(exist_ok=False)
    except filelock.Timeout:
        raise MinebotError(
            "Another minebot is already using this mouse: stop it with its panic key first."
        ) from None
    except OSError as error:
        raise MinebotError(
            f"The lock that keeps two bots off one mouse cannot be made ({error}):"
            " set TMPDIR to a folder that you can write to."
        ) from error
    try:
        yield was_killed
    finally:
        playing.unlink(missing_ok=True)
        lock.release()


def _release_everything(desktop: Desktop, mouse: Mouse) -> None:
    pointer = desktop.windows.pointer()
    # Only those that are held: on Windows a stray release of the right button opens a menu.
    for button in pointer.held:
        mouse.button_up(pointer.point, button)
    for key in _MODIFIERS:
        mouse.key_up(key)
