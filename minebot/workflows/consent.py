"""Taking the mouse with the person's agreement: the panic key, the countdown and the outline."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from minebot.core.controls import Gesture
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.settings import (
    DEFAULT_PANIC_KEY,
    DEFAULT_PAUSE_KEY,
    MODIFIERS,
    remember_panic_key,
    remembered_panic_key,
)
from minebot.desktop.brake import Brake
from minebot.desktop.control import take_control
from minebot.desktop.listening import Input, overhear
from minebot.desktop.ports import Desktop
from minebot.desktop.system import on_wayland, scale_of
from minebot.display.overlay import Overlay, run_with_overlay
from minebot.errors import MinebotError
from minebot.eyes import NoBoard
from minebot.hands import Hands
from minebot.playing.tracker import BoardTracker
from minebot.skins.model import Area

_COUNTDOWN_SECONDS = 3
_ANSWER_SECONDS = 60
SHOWING_SECONDS = 30
_DRAG_KEYS = ("shift", "f7")
"""F7 is announced only on Wayland, because browsers act on it."""
_NO_GESTURES = ("right", "tab", *MODIFIERS)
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
    if on_wayland():  # the desktop binds both keys at the start
        _choose_pause_key(brake, options)
    with take_control(desktop, brake) as mouse:
        if not (known_key or options.yes or on_wayland()) and sys.stdin and sys.stdin.isatty():
            _try_panic_key(brake)
        _choose_pause_key(brake, options)
        yield Hands(mouse, desktop.windows, brake)


def _choose_pause_key(brake: Brake, options: ConsentOptions) -> None:
    spare = DEFAULT_PANIC_KEY if brake.panic_key == DEFAULT_PAUSE_KEY else DEFAULT_PAUSE_KEY
    brake.pause_key = options.pause_key or spare
    if brake.pause_key == brake.panic_key:
        raise MinebotError("One key cannot both stop and pause: choose another --pause-key.")


def _other_answer() -> str:
    """A terminal does not pass on a tap of Shift."""
    return "press F7" if on_wayland() else "tap Shift"


def count_down(brake: Brake) -> None:
    brakes = (
        f"To stop: press {brake.panic_key.upper()}, move the mouse, or press Ctrl+C."
        f" {brake.pause_key.upper()} pauses."
    )
    # On Wayland the brakes have been told already, and we cannot bring the game forward.
    advice = "Keep the game's whole window uncovered." if on_wayland() else brakes
    brake.say(f"Taking the mouse in {_COUNTDOWN_SECONDS} seconds. {advice}")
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


def find_or_drag(tracker: BoardTracker, brake: Brake, asks: bool) -> None:
    """Wait for a board. Where none is found, a person at the terminal may point it out."""
    try:
        tracker.wait_for_board(tracker.search.wait)
    except NoBoard as error:
        prompt = (
            f"No board was found. {'Press F7' if on_wayland() else 'Tap Shift'} to drag around it."
        )
        is_there = asks and tracker.search.may_guess and sys.stdin and sys.stdin.isatty()
        if not (
            is_there
            and brake.await_answer(_DRAG_KEYS, SHOWING_SECONDS, prompt)
            and _drag(tracker, brake)
        ):
            raise error


def agree_on_board(tracker: BoardTracker, hands: Hands, doubt: str) -> None:
    """Have the person confirm the board, or drag out another. Only then may it be played."""
    brake = hands.brake
    while True:
        seen = tracker.look()
        grid, agree = seen.grid, brake.pause_key.upper()
        prompt = (
            f"{doubt}: the {grid.columns}x{grid.rows} board at {grid.box.left},{grid.box.top}."
            f" Press {agree} to let minebot play it, {_other_answer()} to drag out another, or"
            f" press {brake.panic_key.upper()} to stop."
        )
        answer = ask_about(grid, seen.frame, brake, prompt, _DRAG_KEYS)
        if answer is None:
            where = " from a terminal" * (brake.hears == "nowhere")
            raise MinebotError(
                f"The outlined board was not confirmed, so no input was sent: start again{where},"
                f" and press {agree}."
            )
        if answer == brake.pause_key:
            hands.trust(clicks=True)
            return
        _drag(tracker, brake)


def _drag(tracker: BoardTracker, brake: Brake) -> bool:
    from minebot.display.dialogs import drag_region

    region = drag_region(tracker.desktop.screen.grab())
    brake.idle(0.3)
    try:
        return bool(region and tracker.point_at(region))
    except MinebotError as error:
        brake.say(str(error))
        return False


@dataclass
class Asking:
    """The person, as the search for a restart meets them. Unless it `asks`, all is agreed."""

    tracker: BoardTracker
    hands: Hands
    asks: bool = True

    def approves(self, box: Box, question: str) -> bool:
        if not self.asks:
            return True
        brake = self.hands.brake
        brake.release_mouse()
        agree = brake.pause_key.upper()
        prompt = f"Press {agree} {question}, or {_other_answer()} if that is not it."
        frame = self.tracker.desktop.screen.grab(box.grown(20))
        return (
            ask_about(Grid.even(box.grown(3), 1, 1), frame, brake, prompt, _DRAG_KEYS)
            == brake.pause_key
        )

    def shows(self, task: str, is_done: Callable[[], bool]) -> list[Gesture]:
        if not self.asks or on_wayland():  # where their clicks and keys cannot be heard
            return []
        brake = self.hands.brake
        brake.release_mouse()
        with overhear(scale_of(self.tracker.desktop)) as heard:
            brake.say(
                f"Show minebot how to {task}: do it once, then let go of the mouse."
                f" After {SHOWING_SECONDS} s it goes on without."
            )
            shown = gestures_until(is_done, heard, self.tracker, brake.idle)
        brake.idle(bool(shown))
        return shown


def gestures_until(
    is_done: Callable[[], bool],
    heard: Sequence[Input],
    tracker: BoardTracker,
    sleep: Callable[[float], None],
) -> list[Gesture]:
    """What the person does in the game from now until `is_done`. Empty if it never is."""
    grid, windows = tracker.reader.grid, tracker.desktop.windows
    game, gestures = windows.at(grid.box.centre), list[Gesture]()
    taken, deadline = len(heard), time.monotonic() + SHOWING_SECONDS
    while game and time.monotonic() < deadline:
        sleep(0.15)
        inputs, focus = heard[taken:], windows.focused()
        taken += len(inputs)
        # What is typed into another window must not end up in a skin.
        if focus is None or focus.owner == game.owner:
            gestures += [_gesture(each, grid) for each in inputs if each.name not in _NO_GESTURES]
        if gestures and is_done():
            return gestures
    return []


def _gesture(done: Input, grid: Grid) -> Gesture:
    if done.point is None:
        return "+".join((*done.modifiers, done.name))
    return Area.of(Box(*done.point, 0, 0), grid).top_left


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
