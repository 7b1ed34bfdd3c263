"""Single key presses from the terminal, with a time limit on the wait."""

from __future__ import annotations

import os
import re
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ReadKey = Callable[[float | None], str | None]
"""Waits for so many seconds, or for ever, and gives a character, "left", "right" or None."""

_ARROWS = {"\x1b[D": "left", "\x1bOD": "left", "\x1b[C": "right", "\x1bOC": "right"}
_WINDOWS_ARROWS = {"K": "left", "M": "right"}


@contextmanager
def keyboard() -> Iterator[ReadKey]:
    """Standard input must be a terminal."""
    if sys.platform == "win32":
        yield _read_windows_key
    else:
        import termios
        import tty

        descriptor = sys.stdin.fileno()
        saved = termios.tcgetattr(descriptor)
        pending: list[str] = []

        def read_key(seconds: float | None) -> str | None:
            if not pending and select.select([descriptor], [], [], seconds)[0]:
                typed = os.read(descriptor, 256).decode(errors="ignore") or "q"
                pending.extend(re.findall(r"\x1b[\[O][0-9;]*.|.", typed, re.DOTALL))
            return _ARROWS.get(key := pending.pop(0), key) if pending else None

        try:
            tty.setcbreak(descriptor)
            yield read_key
        finally:
            termios.tcsetattr(descriptor, termios.TCSADRAIN, saved)


def _read_windows_key(seconds: float | None) -> str | None:
    if sys.platform == "win32":
        import msvcrt

        started = time.monotonic()
        while not msvcrt.kbhit():
            if seconds is not None and time.monotonic() - started >= seconds:
                return None
            time.sleep(0.01)
        key = msvcrt.getwch()
        return _WINDOWS_ARROWS.get(msvcrt.getwch()) if key in "\x00\xe0" else key
    return None
