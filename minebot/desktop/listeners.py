"""Arming the brake: pynput hears the keys and the mouse, and signals stop us between inputs."""

from __future__ import annotations

import contextlib
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any

from minebot.desktop.brake import Brake
from minebot.desktop.system import ON_X11, quiet_xlib
from minebot.errors import MinebotError

_SIGNAL_REASONS = {
    "SIGINT": "you pressed Ctrl+C.",
    "SIGBREAK": "you pressed Ctrl+Break.",
    "SIGTERM": "minebot was asked to end (SIGTERM).",
    "SIGHUP": "the terminal was closed.",
}


@contextlib.contextmanager
def armed(brake: Brake, scale: float = 1) -> Iterator[None]:
    """Keep the brake listening. If it cannot be, this raises, and autoplay does not start."""
    listeners = _start_listeners(brake, scale)
    brake.is_listening = lambda: all(listener.is_alive() for listener in listeners)
    try:
        with _signals_pull(brake):
            yield
    finally:
        for listener in listeners:
            # Never joined: on X11 that blocks until the next key.
            with contextlib.suppress(Exception):
                listener.stop()


def _start_listeners(brake: Brake, scale: float) -> list[Any]:
    # pynput logs the death of a listener with a traceback, under the name of its class's package.
    logging.getLogger(__package__).addHandler(logging.NullHandler())
    try:
        with quiet_xlib():
            from pynput import keyboard, mouse

            keys = _start(
                keyboard.Listener,
                on_press=lambda key: brake.key_pressed(_name_of(key)),
                on_release=lambda key: brake.key_released(_name_of(key)),
            )
            moves = _start(
                mouse.Listener,
                on_move=lambda x, y: brake.pointer_seen((round(x * scale), round(y * scale))),
            )
    except Exception as error:  # each of pynput's back ends fails in a way of its own
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        raise MinebotError(
            f"The panic key cannot be armed ({cause}), so autoplay will not start:"
            " `minebot advise` still works, and `minebot doctor` checks this computer."
        ) from error
    if sys.platform == "darwin" and not keys.IS_TRUSTED:
        raise MinebotError(
            "macOS hides the panic key from minebot, so autoplay will not start: allow your"
            " terminal under System Settings > Privacy & Security > Accessibility."
        )
    return [keys, moves]


def _start(listener_class: Any, **callbacks: Any) -> Any:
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


def _name_of(key: Any) -> str:
    return str(getattr(key, "name", None) or getattr(key, "char", None) or "unknown").lower()


@contextlib.contextmanager
def _signals_pull(brake: Brake) -> Iterator[None]:
    """An exception in mid-click could leave a button held, so a signal only pulls the brake."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def pull(number: int, _: object) -> None:
        if brake.is_pulled and number == signal.SIGINT:
            raise KeyboardInterrupt
        brake.stop(_SIGNAL_REASONS[signal.Signals(number).name])

    numbers = [getattr(signal, name) for name in _SIGNAL_REASONS if hasattr(signal, name)]
    before = [signal.signal(number, pull) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
