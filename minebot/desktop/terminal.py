"""Keeping the keys that are meant for minebot out of the shell that started it."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Callable, Collection, Iterator

_HELD_SECONDS = 1.5
_DELIVERY_SECONDS = 0.1


def is_in_terminal() -> bool:
    """Whether standard input is a terminal that we may read. A background job would be stopped."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            return os.tcgetpgrp(0) in (0, os.getpgrp())
    return True


@contextlib.contextmanager
def muted_terminal(keys_down: Collection[str]) -> Iterator[Callable[[], None]]:
    """What is typed within the block is neither shown nor left for the shell to read.

    `keys_down` is kept up to date by a listener. Yields a way to restore the terminal at once.
    """
    with _muted() as restore:
        try:
            yield restore or (lambda: None)
        finally:
            if restore:
                try:
                    # A held key goes on typing, and we hear a key before the terminal does.
                    deadline = time.monotonic() + _HELD_SECONDS
                    while keys_down and time.monotonic() < deadline:
                        time.sleep(0.01)
                    time.sleep(_DELIVERY_SECONDS)
                finally:
                    restore()


if sys.platform == "win32":
    import msvcrt

    @contextlib.contextmanager
    def _muted() -> Iterator[Callable[[], None] | None]:
        """A console shows keys only as they are read, so it is enough to discard them."""

        def restore() -> None:
            while msvcrt.kbhit():
                msvcrt.getwch()

        yield restore if os.isatty(0) else None

else:
    import termios

    _LOCAL_MODES = 3

    @contextlib.contextmanager
    def _muted() -> Iterator[Callable[[], None] | None]:
        """Yields what undoes it, or None if there is no terminal."""
        try:
            terminal = os.dup(0) if os.isatty(0) else os.open(os.ctermid(), os.O_RDWR)
        except OSError:
            terminal = None
        if terminal is None:
            yield None
            return

        def restore() -> None:
            _set_echo(terminal, had_echo, termios.TCSAFLUSH)

        try:
            had_echo = _set_echo(terminal, False, termios.TCSANOW)
            yield None if had_echo is None else restore
        finally:
            os.close(terminal)

    def _set_echo(terminal: int, is_on: bool | None, when: int) -> bool | None:
        """Whether it was on. None if the terminal is gone, or is another job's."""
        with contextlib.suppress(OSError):  # raised for a terminal with no job control
            if os.tcgetpgrp(terminal) not in (0, os.getpgrp()):
                return None
        with contextlib.suppress(termios.error):
            modes = termios.tcgetattr(terminal)
            before = modes[_LOCAL_MODES]
            modes[_LOCAL_MODES] = before | termios.ECHO if is_on else before & ~termios.ECHO
            termios.tcsetattr(terminal, when, modes)
            return bool(before & termios.ECHO)
        return None
