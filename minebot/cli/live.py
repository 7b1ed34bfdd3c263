"""Setting up the commands that work on the live screen, and what they say to the person."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from minebot.cli.output import tell
from minebot.desktop.brake import Brake
from minebot.desktop.control import take_control
from minebot.desktop.ports import Desktop
from minebot.desktop.system import open_desktop
from minebot.errors import MinebotError, Stopped
from minebot.events import Listener
from minebot.eyes import View
from minebot.geometry import Box, Frame
from minebot.hands import Hands
from minebot.playing.lookout import Looking, Lookout
from minebot.playing.position import Sight
from minebot.playing.tactics import Thinking
from minebot.reading import Reading
from minebot.rules import RulesName
from minebot.settings import (
    DEFAULT_PANIC_KEY,
    DEFAULT_PAUSE_KEY,
    remember_panic_key,
    remembered_panic_key,
)
from minebot.vision.skin import Skin
from minebot.vision.skins import learnt_among

_KEY_TEST_SECONDS = 60
_FIT_KEYS = ("f8", "f9", "pause", "insert", "scroll_lock", *(f"f{n}" for n in range(13, 21)))
_UNFIT_KEYS = {
    "f2": "games restart on it",
    **dict.fromkeys(("home", "end"), "browsers scroll the page on it"),
    **{f"f{n}": "browsers act on it" for n in (1, 3, 4, 5, 6, 7, 10, 11, 12)},
}


def look(
    skins: Sequence[Skin],
    mines: int | None = None,
    region: Box | None = None,
    choice: int | None = None,
    wait: float = 30,
    may_guess: bool = True,
) -> Sight:
    """Wait for a board, and read it once it is at rest."""
    looking = Looking(skins, mines, region, choice, wait, may_guess)
    lookout = Lookout(open_desktop(), learning(looking), tell)
    lookout.wait_for_board(wait)
    sight = lookout.look()
    for _ in range(20):
        time.sleep(0.05)
        sight, before = lookout.look(), sight
        if sight.shows_same(before):
            break
    return sight


def advise_live(
    looking: Looking,
    thinking: Thinking,
    listeners: Sequence[Listener],
    once: bool = False,
    mask: Callable[[Frame], Frame] = lambda frame: frame,
    stop: threading.Event | None = None,
) -> None:
    """Follow the game on the screen until `stop` is set, or for one position if `once`."""
    desktop, stopping = open_desktop(), stop or threading.Event()
    from minebot.loop import Loop
    from minebot.playing.adviser import Adviser

    def sleep(seconds: float) -> None:
        if stopping.wait(seconds):
            raise Stopped("you closed the advice.")

    loop = Loop(listeners, thinking.strategy)
    lookout = Lookout(desktop, learning(looking, thinking.rules_name), loop.say, sleep, mask)
    lookout.wait_for_board(looking.wait)
    warm_up_for(lookout.look(), thinking, loop.say)
    loop.run(Adviser(lookout, thinking, loop.emit, strict=once), once=once)


def warm_up_for(sight: Sight, thinking: Thinking, say: Callable[[str], None]) -> None:
    from minebot.brain import warm_up

    warm_up(thinking.rules_for(sight.board, sight.view.skin), thinking.strategy, say)


def learning(looking: Looking, rules: RulesName | None = None) -> Looking:
    """`looking`, able to learn on the spot. The learning code is loaded only if it is needed."""

    def improvise(frame: Frame) -> View | None:
        from minebot.learning import on_the_spot

        return on_the_spot(frame, looking.mines, rules or "classic")

    learnt = learnt_among(looking.skins)

    def stretch(frame: Frame) -> View | None:
        from minebot.learning import at_another_size

        return at_another_size(frame, learnt, looking.mines)

    def study(view: View, frame: Frame, reading: Reading) -> View | None:
        from minebot.learning import keep, learn_digits

        better = learn_digits(view, frame, reading)
        try:
            if better and (path := keep(better.skin)):
                tell(f"The skin {better.skin.name} has learnt a new tile, saved in {path}.")
        except MinebotError as error:
            tell(f"A new tile was learnt for this run only. {error}")
        return better

    return replace(
        looking,
        improvise=improvise if looking.may_guess else None,
        stretch=stretch if learnt else None,
        study=study,
    )


@contextlib.contextmanager
def controlling(
    panic_key: str | None,
    yes: bool,
    pause_key: str | None = None,
    desktop: Desktop | None = None,
) -> Iterator[tuple[Desktop, Hands]]:
    """The real desktop, and hands with the panic key armed."""
    desktop = desktop or open_desktop()
    known_key = panic_key or remembered_panic_key()
    brake = Brake(known_key or DEFAULT_PANIC_KEY)
    brake.say = tell
    with take_control(desktop, brake) as mouse:
        if not known_key and not yes and sys.stdin and sys.stdin.isatty():
            _try_panic_key(brake)
        spare = DEFAULT_PANIC_KEY if brake.panic_key == DEFAULT_PAUSE_KEY else DEFAULT_PAUSE_KEY
        brake.pause_key = pause_key or spare
        if brake.pause_key == brake.panic_key:
            raise MinebotError("One key cannot both stop and pause: choose another --pause-key.")
        yield desktop, Hands(mouse, desktop.windows, brake)


def _try_panic_key(brake: Brake) -> None:
    """On a laptop F8 may need Fn, and mid-game is too late to find that out."""
    others = "Pause, Insert, Scroll Lock or F9"
    prompt = (
        f"Press the panic key, {brake.panic_key.upper()}, once to show that it works (a laptop may"
        f" need Fn). Or press another to use instead: {others}."
    )
    unfit = dict(_UNFIT_KEYS)
    while (key := brake.await_answer([*_FIT_KEYS, *unfit], _KEY_TEST_SECONDS, prompt)) in unfit:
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
    tell(f"The panic key is {key.upper()}. That is remembered in {remember_panic_key(key)}.")
