"""Taking the mouse with the person's agreement: the panic key, the countdown and the outline."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from minebot.core.geometry import Box, Frame, Grid
from minebot.core.settings import (
    DEFAULT_PANIC_KEY,
    DEFAULT_PAUSE_KEY,
    remember_panic_key,
    remembered_panic_key,
)
from minebot.desktop.brake import Brake, Question
from minebot.desktop.control import take_control
from minebot.desktop.inputs import Input
from minebot.desktop.listening import overhear
from minebot.desktop.ports import Desktop
from minebot.display.overlay import Overlay, run_with_overlay
from minebot.errors import MinebotError
from minebot.hands import Hands, Trust
from minebot.playing.events import Outcome
from minebot.playing.tracker import BoardTracker
from minebot.workflows.remote import remote

_COUNTDOWN_SECONDS = 3
_ANSWER_SECONDS = 60
SHOWING_SECONDS = 30
_NO = "f7"
_DRAG_KEYS = ("shift", _NO)
"""F7 is announced only on Wayland, because browsers act on it."""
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
    is_own_game: bool = False
    """Then nothing of the person's is at stake: no key is tried, and taking the mouse pauses."""


@contextlib.contextmanager
def controlling(
    desktop: Desktop, options: ConsentOptions, say: Callable[[str], None]
) -> Iterator[Hands]:
    """Hands on the real desktop, with the panic key armed."""
    known_key = options.panic_key or remembered_panic_key()
    brake = Brake(known_key or DEFAULT_PANIC_KEY)
    brake.say = say
    _choose_pause_key(brake, options)
    with take_control(desktop, brake) as mouse:
        brake.pauses_on_move = options.is_own_game and not options.yes and brake.can_ask
        if window := remote():
            window.attach(brake)
        is_attended = not (options.yes or options.is_own_game) and sys.stdin and sys.stdin.isatty()
        if is_attended and not known_key and desktop.abilities.hears_input:
            _try_panic_key(brake)
            _choose_pause_key(brake, options)
        if not (brake.panic_name or options.yes):
            _agree_to_no_panic_key(brake)
        yield Hands(mouse, desktop.windows, brake)


def _agree_to_no_panic_key(brake: Brake) -> None:
    prompt = f"Press {brake.pause_key.upper()} to let minebot play without a panic key."
    ways = "This desktop has no key that stops minebot. Moving the mouse over the game pauses it."
    question = Question(ways, {brake.pause_key: "Play anyway"})
    if not brake.await_answer([brake.pause_key], _ANSWER_SECONDS, prompt, question=question):
        raise MinebotError(
            "There is no panic key, and you have not agreed to play without one: start again from"
            f" a terminal and press {brake.pause_key.upper()}, or add --yes."
        )


def _choose_pause_key(brake: Brake, options: ConsentOptions) -> None:
    spare = DEFAULT_PANIC_KEY if brake.panic_key == DEFAULT_PAUSE_KEY else DEFAULT_PAUSE_KEY
    brake.pause_key = options.pause_key or spare
    if brake.pause_key == brake.panic_key:
        raise MinebotError("One key cannot both stop and pause: choose another --pause-key.")


def ways_to_stop(brake: Brake) -> str:
    key = f"{brake.panic_name} stops it. " * bool(brake.panic_name)
    return f"{key}Moving the mouse {'pauses' if brake.pauses_on_move else 'stops'} it."


def count_down(brake: Brake) -> None:
    stop, pause = brake.panic_key.upper(), brake.pause_key.upper()
    brakes = f"To stop: press {stop}, move the mouse, or press Ctrl+C. {pause} pauses."
    if brake.pauses_on_move:
        brakes = ways_to_stop(brake)
    # A desktop that binds the keys has told of them, and will not bring the game forward.
    advice = brakes if brake.shortcut is None else "Keep the game's whole window uncovered."
    brake.say(f"Taking the mouse in {_COUNTDOWN_SECONDS} seconds. {advice}")
    brake.idle(_COUNTDOWN_SECONDS)


def ask_about(
    grid: Grid, frame: Frame, brake: Brake, prompt: str, question: Question
) -> str | None:
    """Outline a grid or a control, and wait for the pause key, which agrees, or for a no."""

    def ask(overlay: Overlay) -> str | None:
        overlay.outline(grid, frame)
        answers = {brake.pause_key, *_DRAG_KEYS} - {brake.panic_key}
        return brake.await_answer(answers, _ANSWER_SECONDS, prompt, question=question)

    answer = run_with_overlay(ask)
    brake.idle(0.3)  # for the game to paint over the outline
    return answer


def agree_on_board(tracker: BoardTracker, hands: Hands, doubt: str) -> None:
    """Have the person confirm the board, or drag out another. Only then may it be played."""
    brake = hands.brake
    while True:
        seen = tracker.read()
        grid, agree = seen.grid, brake.pause_key.upper()
        prompt = (
            f"{doubt}: the {grid.columns}x{grid.rows} board at {grid.box.left},{grid.box.top}."
            f" Press {agree} to let minebot play it, {brake.other_answer} to drag out another, or"
            f" press {brake.panic_key.upper()} to stop."
        )
        text = f"{doubt}. Is the outlined {grid.columns}x{grid.rows} board yours?"
        question = Question(text, {brake.pause_key: "Yes, play it", _NO: "No, I'll show it"})
        if window := remote():
            window.show(seen)
        answer = ask_about(grid, seen.frame, brake, prompt, question)
        if answer is None:
            where = " from a terminal" * (not brake.can_ask)
            raise MinebotError(
                f"The outlined board was not confirmed, so no input was sent: start again{where},"
                f" and press {agree}."
            )
        if answer == brake.pause_key:
            hands.raise_trust(Trust.FULL)
            return
        try:
            if region := _drag(tracker, brake):
                tracker.point_at(region)
        except MinebotError as error:
            brake.say(str(error))


def _drag(tracker: BoardTracker, brake: Brake) -> Box | None:
    from minebot.display.dialogs import drag_region

    region = drag_region(tracker.desktop.screen.grab())
    brake.idle(0.3)
    return region


@dataclass
class Asking:
    """The person at the keyboard. Unless it `asks`, they only agree to what is likely."""

    tracker: BoardTracker
    brake: Brake
    asks: bool = True

    def points_out(self, cause: str, seconds: float, is_found: Callable[[], bool]) -> Box | None:
        brake = self.brake
        brake.await_answer((), 1, "", is_found)  # a game that is just opening needs no word
        prompt = (
            f"{cause} If it is in view, open one cell, or {brake.other_answer} to drag round it."
        )
        keys = _DRAG_KEYS if brake.can_ask else ()
        text = f"{cause} If it is in view, open one cell."
        if self.tracker.has_board or not brake.await_answer(
            keys, round(seconds - 1), prompt, is_found, Question(text, {_NO: "Drag round it"})
        ):
            return None
        return _drag(self.tracker, brake)

    def approves(self, box: Box | None, question: str, is_likely: bool) -> bool:
        if not self.asks:
            return is_likely
        brake = self.brake
        brake.release_mouse()
        agree = brake.pause_key.upper()
        prompt = f"Press {agree} {question}, or {brake.other_answer} if that is not it."
        asked = Question(f"Choose Yes {question}.", {brake.pause_key: "Yes", _NO: "No"})
        if box is None:
            keys = brake.pause_key, *_DRAG_KEYS
            return brake.await_answer(keys, _ANSWER_SECONDS, prompt, question=asked) == keys[0]
        frame = self.tracker.desktop.screen.grab(box.grown(20))
        outline = Grid.even(box.grown(3), 1, 1)
        return ask_about(outline, frame, brake, prompt, asked) == brake.pause_key

    def helps(self, request: str, is_done: Callable[[], bool]) -> bool:
        has_helped = False

        def note() -> bool:
            nonlocal has_helped
            has_helped = is_done()
            return has_helped

        if self.asks:
            self.brake.release_mouse()
            self.brake.await_answer((), SHOWING_SECONDS, request, note)
            self.brake.idle(has_helped)  # for the hand to leave the mouse
        return has_helped

    def tells_outcome(self, is_moot: Callable[[], bool]) -> Outcome | None:
        if not self.asks:
            return None
        self.brake.release_mouse()
        prompt = "minebot cannot tell how this game ended. Press W if it was won, or L if lost."
        outcomes: dict[str | None, Outcome] = {"w": "won", "l": "lost"}
        question = Question("How did this game end?", {"w": "It was won", "l": "It was lost"})
        answer = self.brake.await_answer(("w", "l"), SHOWING_SECONDS, prompt, is_moot, question)
        return outcomes.get(answer)

    def overheard(self) -> contextlib.AbstractContextManager[Sequence[Input]]:
        abilities = self.tracker.desktop.abilities
        if not (abilities.hears_input and self.asks):
            return contextlib.nullcontext(())
        return overhear(abilities)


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
