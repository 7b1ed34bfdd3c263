"""The key that asks for more help during live advice. It only listens."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Iterator

from minebot.desktop.listening import hotkey
from minebot.desktop.system import prepare
from minebot.desktop.terminal import is_in_terminal
from minebot.display.terminal import keyboard
from minebot.errors import MinebotError

_FAILURE = "{key} cannot be heard ({{cause}}): press H in this terminal for help instead."


@contextlib.contextmanager
def help_key(key: str, say: Callable[[str], None]) -> Iterator[Callable[[], bool]]:
    """Yields a poll for a press of `key` in any window, or of H in the terminal."""
    presses: deque[bool] = deque()
    prepare()
    with contextlib.ExitStack() as stack:
        read_key = stack.enter_context(keyboard()) if is_in_terminal() else lambda _: None
        try:
            failure = _FAILURE.format(key=key.upper())
            name = stack.enter_context(
                hotkey(key, "help", lambda: presses.append(True), say, failure)
            )
        except MinebotError as error:
            say(str(error))
            key = ""
        else:
            say(f"{name} steps through the help: none, a hint, the answer, all the odds.")

        def was_pressed() -> bool:
            typed = read_key(0) == "h" and key != "h"
            return typed or bool(presses and presses.popleft())

        yield was_pressed
