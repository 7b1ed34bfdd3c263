"""One autoplay to a mouse, and how another process asks it to stop. Imports nothing heavy."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import filelock

from minebot.desktop.system import ON_X11
from minebot.errors import MinebotError

_STOP_SECONDS = 15


class Turn(NamedTuple):
    last_run_was_killed: bool
    is_asked_to_stop: Callable[[], bool]


@contextlib.contextmanager
def sole_player() -> Iterator[Turn]:
    """Lock this display's mouse."""
    path = Path(tempfile.gettempdir()) / _lock_name(_display())
    lock = filelock.FileLock(path)
    playing, request = path.with_suffix(".playing"), path.with_suffix(".stop")
    with _reporting_failure():
        try:
            lock.acquire(timeout=0.2)  # `minebot stop` holds it for an instant
        except filelock.Timeout:
            raise MinebotError(
                "Another minebot is already using this mouse: end it with `minebot stop` first."
            ) from None
        was_killed = playing.exists()
        for stale in (playing, request):
            stale.unlink(missing_ok=True)
        playing.touch(exist_ok=False)
    try:
        yield Turn(was_killed, request.exists)
    finally:
        playing.unlink(missing_ok=True)
        lock.release()


def stop_players() -> int:
    """Stop this display's autoplay, or with no display all of the user's. Returns how many."""
    deadline = time.monotonic() + _STOP_SECONDS
    with _reporting_failure():
        locks = Path(tempfile.gettempdir()).glob(_lock_name(_display() or "*"))
        found = running = list(filter(_is_held, locks))
        while running:
            # Asked again and again, as a run that is just starting clears old requests.
            for path in running:
                path.with_suffix(".stop").touch()
            if time.monotonic() > deadline:
                raise MinebotError(
                    f"Autoplay has not stopped within {_STOP_SECONDS} s: if it is suspended, resume"
                    " it, and otherwise end its process."
                )
            time.sleep(0.02)
            running = list(filter(_is_held, running))
        for path in found:
            path.with_suffix(".stop").unlink(missing_ok=True)
    return len(found)


def _is_held(path: Path) -> bool:
    try:
        with filelock.FileLock(path, timeout=0):
            return False
    except filelock.Timeout:
        return True


def _display() -> str:
    name = os.environ.get("DISPLAY", "") if ON_X11 else ""
    return re.sub(r"\W", "_", re.sub(r"\.\d+$", "", name))


def _lock_name(display: str) -> str:
    return f"minebot-{os.getuid() if hasattr(os, 'getuid') else ''}-{display}.lock"


@contextlib.contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MinebotError(
            f"The lock that keeps two bots off one mouse cannot be used ({error}):"
            " set TMPDIR to a folder that you can write to."
        ) from error
