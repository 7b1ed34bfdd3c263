"""Taking control of the real mouse: one bot at a time, the brake armed, nothing left held."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator

from minebot.desktop.brake import Brake
from minebot.desktop.hooks import is_key_down
from minebot.desktop.inputs import Ears, Input
from minebot.desktop.listening import listening
from minebot.desktop.lock import sole_player
from minebot.desktop.mouse import RealMouse, open_mouse
from minebot.desktop.ports import Desktop, Mouse
from minebot.desktop.signals import on_request_to_end, requests_to_end
from minebot.desktop.system import ON_X11, require_control
from minebot.desktop.terminal import muted_terminal

EXIT_STOPPED = 130
_GRACE_SECONDS = 4
_RESCUE_SECONDS = 2
_DEAF = (
    "The panic key cannot be armed ({cause}), so autoplay will not start:"
    " `minebot advise` still works, and `minebot doctor` checks this computer."
)


@contextlib.contextmanager
def take_control(desktop: Desktop, brake: Brake) -> Iterator[Mouse]:
    """The only way to get the real mouse."""
    require_control()
    with (
        sole_player() as turn,
        # Signals only pull the brake: an exception in mid-click could leave a button held.
        on_request_to_end(brake.stop),
        _watchdog(brake, turn.is_asked_to_stop) as rescues,
        _arm_and_open(desktop, brake) as (mouse, restore_terminal),
    ):
        rescues += [mouse.release_all, restore_terminal]
        if turn.last_run_was_killed:
            mouse.release_all()
        yield mouse


@contextlib.contextmanager
def _arm_and_open(desktop: Desktop, brake: Brake) -> Iterator[tuple[RealMouse, Callable[[], None]]]:
    """Yields the mouse, and a way to restore the terminal at once."""
    if not desktop.abilities.hears_input:
        from minebot.desktop.wayland.control import controlling

        with controlling(desktop, brake) as control:
            yield control
        return
    with (
        armed(brake, desktop.abilities.scale) as ears,
        muted_terminal(ears.keys_down) as restore_terminal,
        contextlib.closing(open_mouse(desktop)) as mouse,
    ):
        yield mouse, restore_terminal


@contextlib.contextmanager
def armed(brake: Brake, scale: float = 1) -> Iterator[Ears]:
    """Keep the brake listening. If it cannot be, this raises, and autoplay does not start."""

    def hear(heard: Input) -> None:
        if heard == Input("c", ("ctrl",)):
            brake.ctrl_c_pressed()
        elif heard.point is None:
            brake.key_pressed(heard.name)

    ears = Ears(scale, hear, brake.key_released, brake.pointer_seen)
    ears.own_keys = lambda: (brake.panic_key, brake.pause_key)
    polling = contextlib.nullcontext() if ON_X11 else _polling_panic_key(brake, ears)
    with listening(ears, _DEAF) as is_listening, polling:
        brake.is_listening = is_listening
        yield ears


@contextlib.contextmanager
def _polling_panic_key(brake: Brake, ears: Ears) -> Iterator[None]:
    """A second way to hear it: on Windows and macOS a listener can go deaf, and yet live."""
    has_left = threading.Event()

    def poll() -> None:
        was_down = True  # a key that is held from before is no press
        while not has_left.wait(0.02):
            key = brake.panic_key
            is_down = is_key_down(key)
            if is_down and not was_down and key not in ears.keys_down:
                brake.key_pressed(key)
            was_down = is_down

    threading.Thread(target=poll, name="panic key", daemon=True).start()
    try:
        yield
    finally:
        has_left.set()


@contextlib.contextmanager
def _watchdog(
    brake: Brake, is_asked_to_stop: Callable[[], bool]
) -> Iterator[list[Callable[[], None]]]:
    """Ends the process if the block goes on after the brake is pulled. Yields what to do first."""
    rescues: list[Callable[[], None]] = []
    has_left = threading.Event()

    def watch() -> None:
        while not (brake.is_pulled or has_left.wait(0.02)):
            if reason := next_request():
                brake.stop(reason)
            elif is_asked_to_stop():
                brake.stop("you ran `minebot stop`.")
        if not has_left.wait(_GRACE_SECONDS):
            message = (
                f"Stopped: {brake.reason} minebot was busy or stuck for {_GRACE_SECONDS} s more,"
                " so it quit by force."
            )
            _attempt([*rescues, lambda: brake.say(message)])
            os._exit(EXIT_STOPPED)

    with requests_to_end() as next_request:
        thread = threading.Thread(target=watch, name="watchdog", daemon=True)
        thread.start()
        try:
            yield rescues
        finally:
            has_left.set()
            thread.join()


def _attempt(steps: list[Callable[[], None]]) -> None:
    """Each on a thread of its own, since any may fail or hang as the main thread did."""

    def quietly(step: Callable[[], None]) -> None:
        with contextlib.suppress(Exception):
            step()

    threads = [threading.Thread(target=quietly, args=[step], daemon=True) for step in steps]
    deadline = time.monotonic() + _RESCUE_SECONDS
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(deadline - time.monotonic())
