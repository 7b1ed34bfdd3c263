"""Hearing every key and mouse event of the desktop. Sends no input."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from minebot.desktop.inputs import Ears, Input
from minebot.desktop.ports import Abilities
from minebot.desktop.system import ON_X11, on_wayland
from minebot.desktop.terminal import muted_terminal
from minebot.errors import MinebotError


@contextlib.contextmanager
def listening(ears: Ears, failure: str) -> Iterator[Callable[[], bool]]:
    """Yields a test of whether events still come.

    `failure` is the message if they cannot be heard, with a place for the {cause}.
    """
    with contextlib.ExitStack() as stack:
        try:
            if ON_X11:
                from minebot.desktop.input_x11 import recording

                is_alive = stack.enter_context(recording(ears))
            else:
                from minebot.desktop.hooks import hooked

                is_alive = stack.enter_context(hooked(ears))
        except Exception as error:  # each back end fails in a way of its own
            cause = (str(error).splitlines() or [type(error).__name__])[0]
            raise MinebotError(failure.format(cause=cause)) from error
        yield is_alive


@contextlib.contextmanager
def hotkey(
    key: str, purpose: str, on_press: Callable[[], None], say: Callable[[str], None], failure: str
) -> Iterator[str]:
    """Hear one key in any window. Yields its name, as the desktop may let the person choose."""
    if on_wayland():
        from minebot.desktop.wayland.keys import shortcuts

        with shortcuts({purpose: key}, lambda _: on_press(), say) as bound:
            if purpose not in bound:
                raise MinebotError(failure.format(cause="the desktop has bound no shortcut"))
            yield bound[purpose]
        return
    ears = Ears(1, lambda heard: on_press() if heard == Input(key) else None, needs_mouse=False)
    ears.own_keys = lambda: [key]
    with listening(ears, failure):
        yield key.upper()


@contextlib.contextmanager
def overhear(abilities: Abilities) -> Iterator[list[Input]]:
    """A list that grows with each key and click, so that the person can show how a game works."""
    heard: list[Input] = []
    if not abilities.hears_input:
        from minebot.desktop.wayland.keys import terminal_keys

        with terminal_keys(lambda key: heard.append(Input(key))):
            yield heard
        return
    ears = Ears(abilities.scale, heard.append)
    failure = (
        "The keys and the mouse cannot be heard ({cause}): run `minebot doctor`, or calibrate from"
        " screenshots with --image."
    )
    with listening(ears, failure), muted_terminal(ears.keys_down):
        yield heard
