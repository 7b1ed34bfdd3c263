"""Taking the mouse with the person's agreement: the panic key, the countdown and the outline."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from minebot.core.geometry import Frame, Grid
from minebot.core.settings import (
    DEFAULT_PANIC_KEY,
    DEFAULT_PAUSE_KEY,
    remember_panic_key,
    remembered_panic_key,
)
from minebot.desktop.brake import Brake
from minebot.desktop.control import take_control
from minebot.desktop.ports import Desktop
from minebot.display.overlay import Overlay, run_with_overlay
from minebot.errors import MinebotError
from minebot.hands import Hands

_COUNTDOWN_SECONDS = 3
_ANSWER_SECONDS = 60
_FIT_KEYS = ("f8", "f9", "pause", "insert", "scroll_lock", *(f"f{n}" for n in range(13, 21)))
_UNFIT_KEYS = {
    "f2": "games restart on it",
    **dict.fromkeys(("home", "end"), "browsers scroll the page on it"),
    **{f"f{n}": "browsers act on it" for n in (1, 3, 4, 5, 6, 7, 10, 11, 12)},
}


@dataclass(frozen=True)
class ConsentOptions:
    """With `yes`, nothing is asked that can be done without."""

    yes: bool = False
    panic_key: str | None = None
    pause_key: str | None = None


@contextlib.contextmanager
def controlling(
    desktop: Desktop, options: ConsentOptions, say: Callable[[str], None]
) -> Iterator[Hands]:
    """Hands on the real desktop, with the panic key armed."""
    known_key = options.panic_key or remembered_panic_key()
    brake = Brake(known_key or DEFAULT_PANIC_KEY)
    brake.say = say
    with take_control(desktop, brake) as mouse:
        if not known_key and not options.yes and sys.stdin and sys.stdin.isatty():
            _try_panic_key(brake)
        spare = DEFAULT_PANIC_KEY if brake.panic_key == DEFAULT_PAUSE_KEY else DEFAULT_PAUSE_KEY
        brake.pause_key = options.pause_key or spare
        if brake.pause_key == brake.panic_key:
            raise MinebotError("One key cannot both stop and pause: choose another --pause-key.")
        yield Hands(mouse, desktop.windows, brake)


def count_down(brake: Brake) -> None:
    brake.say(
        f"Taking the mouse in {_COUNTDOWN_SECONDS} seconds. To stop: press"
        f" {brake.panic_key.upper()}, move the mouse, or press Ctrl+C."
        f" {brake.pause_key.upper()} pauses."
    )
    brake.idle(_COUNTDOWN_SECONDS)


def ask_about(
    grid: Grid, frame: Frame, brake: Brake, prompt: str, keys: Collection[str] = ()
) -> str | None:
    """Outline a grid or a control, and wait for the pause key, which agrees, or one of `keys`."""

    def ask(overlay: Overlay) -> str | None:
        overlay.outline(grid, frame)
        answers = {brake.pause_key, *keys} - {brake.panic_key}
        return brake.await_answer(answers, _ANSWER_SECONDS, prompt)

    answer = run_with_overlay(ask)
    brake.idle(0.3)  # for the game to paint over the outline
    return answer


def _try_panic_key(brake: Brake) -> None:
    """On a laptop F8 may need Fn, and mid-game is too late to find that out."""
    others = "Pause, Insert, Scroll Lock or F9"
    prompt = (
        f"Press the panic key, {brake.panic_key.upper()}, once to show that it works (a laptop may"
        f" need Fn). Or press another to use instead: {others}."
    )
    unfit = dict(_UNFIT_KEYS)
    while (key := brake.await_answer([*_FIT_KEYS, *unfit], _ANSWER_SECONDS, prompt)) in unfit:
        prompt = (
            f"{key.upper()} would reach the game too, and {unfit.pop(key)}: press"
            f" {brake.panic_key.upper()}, {others}."
        )
    if key is None:
        raise MinebotError(
            "The panic key was not heard, so autoplay will not start: try --panic-key."
        )
    # Let the key come up before it counts.
    while brake.await_answer([key], 0.6, ""):
        pass
    brake.panic_key = key
    brake.say(f"The panic key is {key.upper()}. That is remembered in {remember_panic_key(key)}.")
