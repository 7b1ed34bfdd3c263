"""Every way in which the person stops or pauses the bot, gathered in one place."""

from __future__ import annotations

import contextlib
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Literal, NamedTuple

from minebot.core.geometry import Point
from minebot.desktop.signals import CTRL_C
from minebot.errors import MinebotError, Resumed, Stopped

NUDGE = 4
"""Pixels that the pointer may stray, as when the desk is bumped, before it counts as taken."""

_TICK = 0.02
_REPORT_LAG = 2.0
_HAND_SECONDS = 0.8
"""For the hand that has pressed a button to leave the mouse."""


class Question(NamedTuple):
    text: str
    answers: Mapping[str, str]
    """A button's label for each key."""


class Brake:
    """Listener threads and signal handlers report here; the playing thread calls `check`."""

    def __init__(self, panic_key: str = "f8", pause_key: str = "f9") -> None:
        self.panic_key = panic_key
        self.pause_key = pause_key
        self.is_listening: Callable[[], bool] = lambda: True
        self.say: Callable[[str], None] = lambda _: None
        self.hears: Literal["anywhere", "terminal", "nowhere"] = "anywhere"
        """Where the person can press a key to answer a question."""
        self.shortcut: str | None = None
        """Where the desktop binds the panic key: its name for it, which is empty if it did not."""
        self.pauses_on_move = False
        """Whether taking the mouse only pauses play."""
        self.show_question: Callable[[str, Mapping[str, str]], None] | None = None
        """Shows a question in minebot's window, with a button's label for each key."""
        self._reason: str | None = None
        self._paused = False
        self._question: tuple[Collection[str], queue.SimpleQueue[str]] | None = None
        self._pause_key_is_down = False
        self._our_points: deque[tuple[Point, float]] = deque()
        self._last_seen: Point | None = None
        self._points_lock = threading.Lock()

    @property
    def is_pulled(self) -> bool:
        return self._reason is not None

    @property
    def reason(self) -> str | None:
        return self._reason

    @property
    def can_ask(self) -> bool:
        return self.hears != "nowhere" or self.show_question is not None

    @property
    def panic_name(self) -> str:
        """The key that stops play from any window. Empty if there is none."""
        return self.panic_key.upper() if self.shortcut is None else self.shortcut

    @property
    def other_answer(self) -> str:
        """How to say no. A terminal does not pass on a tap of Shift."""
        return "tap Shift" if self.shortcut is None else "press F7"

    @property
    def was_panic_key(self) -> bool:
        return self._reason == self._panic_reason

    @property
    def _panic_reason(self) -> str:
        return f"you pressed {self.shortcut or self.panic_key.upper()}."

    @property
    def allows_input(self) -> bool:
        """Whether input may go on. Unlike `check` this never waits, so a button may be down."""
        return not (self.is_pulled or self._paused)

    def stop(self, reason: str) -> None:
        self._reason = self._reason or reason

    def check(self) -> None:
        """Return if input may go on. A pause is waited out, and outdates what was seen."""
        self._check_stop()
        if self._paused:
            prompt = f"Paused. {self.pause_key.upper()} resumes; the mouse is yours until then."
            question = Question("Paused. The mouse is yours.", {self.pause_key: "Resume"})
            with self._asking(prompt, question):
                while self._paused:
                    time.sleep(_TICK)
                    self._check_stop()
                self.release_mouse()
            raise Resumed("The game was not there after the pause.")

    def sleep(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self.check()
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, _TICK))
            self.check()

    def idle(self, seconds: float) -> None:
        """`sleep`, for when there is nothing that a pause could outdate."""
        with contextlib.suppress(Resumed):
            self.sleep(seconds)

    def await_answer(
        self,
        keys: Collection[str],
        seconds: float,
        prompt: str,
        is_moot: Callable[[], bool] = lambda: False,
        question: Question | None = None,
    ) -> str | None:
        """The first of these keys to be pressed in time. Any other keeps its usual meaning.

        The `prompt` is said with the time limit, once we listen, so that no answer comes too soon.
        minebot's window shows the `question` in its place.
        """
        if not self.can_ask and keys:
            return None
        answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._question = keys, answers
        deadline = time.monotonic() + seconds
        where = " Answer in this terminal." * (self.hears == "terminal" and bool(keys))
        try:
            with self._asking(
                prompt and f"{prompt}{where} You have {seconds:g} s.",
                question or Question(prompt, {}),
            ):
                while answers.empty() and time.monotonic() < deadline and not is_moot():
                    time.sleep(_TICK)
                    self._check_stop()
            return None if answers.empty() else answers.get()
        finally:
            self._question = None

    def expect_pointer(self, point: Point) -> None:
        """We are about to move there. From the first call on, any other move is the person's."""
        with self._points_lock:
            if not self._our_points and self._last_seen:
                self._our_points.append((self._last_seen, time.monotonic()))
            self._our_points.append((point, time.monotonic()))

    def release_mouse(self) -> None:
        """Let the person use the mouse, until we next move it."""
        with self._points_lock:
            self._our_points.clear()

    def pointer_seen(self, point: Point) -> None:
        """A report of the pointer. Those of our own moves may come late, twice or out of order."""
        self._last_seen = point
        with self._points_lock:
            points = self._our_points
            if self._paused or not points:
                return
            while len(points) > 1 and points[1][1] < time.monotonic() - _REPORT_LAG:
                points.popleft()
            if any(math.dist(point, ours) <= NUDGE for ours, _ in reversed(points)):
                return
        if self.pauses_on_move:
            self._paused = True
        else:
            self.stop("you moved the mouse.")

    def key_pressed(self, key: str) -> None:
        # A held key repeats, and must not flip the pause to and fro.
        repeated = key == self.pause_key and self._pause_key_is_down
        self._pause_key_is_down |= key == self.pause_key
        wanted, answers = self._question or ((), None)
        if answers and key in wanted:
            answers.put(key)
        elif key == self.panic_key:
            self.stop(self._panic_reason)
        elif key == self.pause_key and not repeated:
            self._paused = not self._paused

    def key_tapped(self, key: str) -> None:
        self.key_pressed(key)
        self.key_released(key)

    def ctrl_c_pressed(self) -> None:
        """In any window. During a pause the keyboard is the person's, and there it means copy."""
        if not self._paused:
            self.stop(CTRL_C)

    def key_released(self, key: str) -> None:
        self._pause_key_is_down &= key != self.pause_key

    @contextlib.contextmanager
    def _asking(self, prompt: str, question: Question) -> Iterator[None]:
        if not (prompt and self.show_question):
            if prompt:
                self.say(prompt)
            yield
            return
        self.release_mouse()
        self.show_question(*question)
        try:
            yield
        finally:
            self.show_question("", {})
        time.sleep(_HAND_SECONDS * bool(question.answers))

    def _check_stop(self) -> None:
        if self._reason:
            raise Stopped(self._reason)
        if not self.is_listening():
            raise MinebotError(
                "The panic key's listener died, or the display went away, so play has stopped:"
                " start again, and run `minebot doctor` if it recurs."
            )
