"""The key that asks for more help during live advice. It only listens."""

from __future__ import annotations

import contextlib
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator

from minebot.desktop.listening import Ears, Input, listening
from minebot.desktop.system import prepare
from minebot.display.terminal import keyboard
from minebot.errors import MinebotError

_FAILURE = "{key} cannot be heard ({{cause}}): press H in this terminal for help instead."


@contextlib.contextmanager
def help_key(key: str, say: Callable[[str], None]) -> Iterator[Callable[[], bool]]:
    """Yields a poll for a press of `key` in any window, or of H in the terminal."""
    presses: deque[Input] = deque()
    ears = Ears(1, lambda heard: presses.append(heard) if heard == Input(key) else None)
    ears.own_keys = lambda: [key]
    prepare()
    with contextlib.ExitStack() as stack:
        is_ours = sys.stdin and sys.stdin.isatty() and _is_in_foreground()
        read_key = stack.enter_context(keyboard()) if is_ours else lambda _: None
        try:
            stack.enter_context(listening(ears, _FAILURE.format(key=key.upper())))
        except MinebotError as error:
            say(str(error))
            key = ""
        else:
            say(f"{key.upper()} steps through the help: none, a hint, the answer, all the odds.")

        def was_pressed() -> bool:
            typed = read_key(0) == "h" and key != "h"
            return typed or bool(presses and presses.popleft())

        yield was_pressed


def _is_in_foreground() -> bool:
    """A background job that touches its terminal is stopped."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            return os.tcgetpgrp(0) in (0, os.getpgrp())
    return True
