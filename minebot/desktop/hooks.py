"""Hooking into every key and mouse event of the desktop, by pynput."""

from __future__ import annotations

import contextlib
import logging
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from minebot.desktop.system import ON_X11, quiet_xlib
from minebot.errors import MinebotError

Callbacks = dict[str, Callable[..., None]]
"""By pynput's names, such as `on_press`."""


@contextlib.contextmanager
def hooked(keys: Callbacks, mouse: Callbacks, failure: str) -> Iterator[Callable[[], bool]]:
    """Yields a test of whether the hooks still work.

    `failure` is the message if they cannot be set, with a place for the {cause}.
    """
    # pynput logs the death of a listener with a traceback, under the name of its class's package.
    logging.getLogger(__package__).addHandler(logging.NullHandler())
    listeners: list[Any] = []
    try:
        try:
            with quiet_xlib():
                import pynput

                listeners.append(_start(pynput.keyboard.Listener, keys))
                listeners.append(_start(pynput.mouse.Listener, mouse))
        except Exception as error:  # each of pynput's back ends fails in a way of its own
            cause = (str(error).splitlines() or [type(error).__name__])[0]
            raise MinebotError(failure.format(cause=cause)) from error
        if sys.platform == "darwin" and not listeners[0].IS_TRUSTED:
            raise MinebotError(
                "macOS hides the keys from minebot, the panic key among them: allow your terminal"
                " under System Settings > Privacy & Security > Accessibility."
            )
        yield lambda: all(listener.is_alive() for listener in listeners)
    finally:
        for listener in listeners:
            # Never joined: on X11 that blocks until the next key.
            with contextlib.suppress(Exception):
                listener.stop()


def _start(listener_class: Any, callbacks: Callbacks) -> Any:
    hearing = threading.Event()

    class Listener(listener_class):  # type: ignore[misc]
        def run(self) -> None:
            # The brake notices a dead listener and says so in one line.
            with contextlib.suppress(Exception):
                super().run()
            hearing.set()

        if ON_X11:
            # pynput's own `wait` returns before keys are heard. The X server's first reply,
            # which holds no event, is the sign that they are.
            def _handler(self, reply: Any) -> None:
                hearing.set()
                super()._handler(reply)

    listener = Listener(**callbacks)
    listener.start()
    answered = hearing.wait(10 if ON_X11 else 0.2)
    listener.join(0.01)
    if not listener.is_alive() or (ON_X11 and not answered):
        raise RuntimeError("the display does not report key presses")
    return listener
