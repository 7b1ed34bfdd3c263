"""The signals that ask a program to end."""

from __future__ import annotations

import contextlib
import signal
import socket
import threading
from collections.abc import Callable, Iterator

CTRL_C = "you pressed Ctrl+C."
_REASONS = {
    "SIGINT": CTRL_C,
    "SIGBREAK": "you pressed Ctrl+Break.",
    "SIGTERM": "minebot was asked to end (SIGTERM).",
    "SIGHUP": "the terminal was closed.",
}


@contextlib.contextmanager
def on_request_to_end(react: Callable[[str], None]) -> Iterator[None]:
    """Within the block, call `react` with the reason. Only the main thread can hear signals."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def hear(number: int, _: object) -> None:
        react(_REASONS[signal.Signals(number).name])

    numbers = [getattr(signal, name) for name in _REASONS if hasattr(signal, name)]
    before = [signal.signal(number, hear) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


@contextlib.contextmanager
def requests_to_end() -> Iterator[Callable[[], str | None]]:
    """Yields a poll by which any thread hears the signals that `on_request_to_end` handles.

    A handler runs only when the main thread is back in Python, and it may never be.
    """
    if threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return

    def poll() -> str | None:
        with contextlib.suppress(BlockingIOError, ValueError):
            return _REASONS.get(signal.Signals(reader.recv(1)[0]).name)
        return None

    reader, writer = socket.socketpair()
    with reader, writer:
        reader.setblocking(False)
        writer.setblocking(False)
        before = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
        try:
            yield poll
        finally:
            signal.set_wakeup_fd(before)


def interrupt(reason: str) -> None:
    """A reaction that unwinds the program as Ctrl+C does, so that its files are closed whole."""
    raise KeyboardInterrupt(reason)
