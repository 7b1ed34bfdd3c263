"""The key that asks for more help during live advice. It only listens."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Iterator

from minebot.desktop.listening import Ears, Input, listening
from minebot.desktop.system import on_wayland, prepare
from minebot.desktop.terminal import is_in_terminal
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
        read_key = stack.enter_context(keyboard()) if is_in_terminal() else lambda _: None
        try:
            failure = _FAILURE.format(key=key.upper())
            if not on_wayland():
                stack.enter_context(listening(ears, failure))
                name = key.upper()
            elif not (name := stack.enter_context(_shortcut(key, ears, say)).get("help", "")):
                raise MinebotError(failure.format(cause="the desktop has bound no shortcut"))
        except MinebotError as error:
            say(str(error))
            key = ""
        else:
            say(f"{name} steps through the help: none, a hint, the answer, all the odds.")

        def was_pressed() -> bool:
            typed = read_key(0) == "h" and key != "h"
            return typed or bool(presses and presses.popleft())

        yield was_pressed


def _shortcut(
    key: str, ears: Ears, say: Callable[[str], None]
) -> contextlib.AbstractContextManager[dict[str, str]]:
    from minebot.desktop.wayland.keys import shortcuts

    return shortcuts({"help": key}, lambda name: ears.on_input(Input(name)), say)
