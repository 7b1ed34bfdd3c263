"""The hands: actions become mouse and key input, each one behind the safety checks.

Before every input: the person has not stopped us, and it will reach the game's own window, which
lies where it was when we looked. Before a click on a cell: the pixels still show that cell. After
it: nothing is held. A board that may be a mere picture gets two clicks at most, and no key.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Protocol

from minebot.board import Cell
from minebot.core.controls import Action, Controls, FlagMethod, Gesture
from minebot.core.geometry import Grid, Point, Spot
from minebot.core.settings import key_name
from minebot.desktop.brake import Brake
from minebot.desktop.game_window import GameWindow
from minebot.desktop.ports import Button, Mouse, Windows
from minebot.errors import Interrupted, MinebotError, OffTarget

MAY_BE_A_PICTURE = (
    "This may be only a picture of a finished game, so no input was sent: start a new game"
    " yourself, or leave out --yes and confirm the board."
)
LONG_PRESS_SECONDS = 0.8
_FOCUS_SECONDS = 1.0
_ASKING_SECONDS = 30
_DELIVERY_SECONDS = 2.0
_TRIAL_CLICKS = 2
_CONTROL_PRESS_MS = 50
"""An ending may poll the mouse, though the game itself does not."""
_IN_THE_BARS = 10
"""Pixels below the top of a window: on its title bar, or on the tabs of a browser."""
_BOTH_BUTTONS: tuple[Button, ...] = ("left", "right")


class Trust(IntEnum):
    """How much input a window may get. Trust is earned or given, and never assumed."""

    NONE = 0
    """It may show a picture: two clicks, and no key."""
    KEYS = 1
    """The skin lists its program, or a board has answered us at this very place before."""
    FULL = 2
    """The board has answered a click, or the person has confirmed it."""


class Target(Protocol):
    """The cell that a click is aimed at, as the screen shows it now."""

    @property
    def hold_seconds(self) -> float:
        """How long the window may take to show that its layout changed. 0 if it never does."""

    def is_there(self, pressed: bool = False) -> bool: ...

    def shows_press(self) -> bool:
        """Whether a cell has reacted, so that the picture is now newer than the press."""


class Hands:
    """Call `attach` with a board that was just seen, then act on it.

    A method raises `Stopped` if the person says so, and `Interrupted` if the game is out of reach.
    """

    def __init__(self, mouse: Mouse, windows: Windows, brake: Brake, delay: float = 0) -> None:
        self.brake = brake
        self.delay = delay
        """The least time between clicks, in seconds."""
        self.game = GameWindow(windows)
        self.trust = Trust.NONE
        self.has_right_clicked = False
        """Whether the last click was one that opens a menu in a browser."""
        self._in_flag_mode = False
        self._clicks = 0
        self._mouse = mouse
        self._windows = windows
        self._has_asked_for_focus = False
        self._last_click = 0.0

    def attach(self, grid: Grid, controls: Controls) -> None:
        """Take a board as the one to play."""
        is_first = not self.game.is_attached
        self.game.attach(grid)
        self._controls = controls
        if is_first:
            self.bring_forward()

    def bring_forward(self) -> None:
        """Give the game the focus: at the start it is with the terminal that we were run from."""
        self.game.had_focus = False
        self._windows.activate(self.game.window)
        deadline = time.monotonic() + _FOCUS_SECONDS
        while not self.game.has_focus() and time.monotonic() < deadline:
            self.brake.idle(0.005)

    def raise_trust(self, trust: Trust) -> None:
        self.trust = max(self.trust, trust)

    def note_flag_mode(self, is_on: bool) -> None:
        """What a click has shown of the game's flag switch."""
        self._in_flag_mode = is_on

    def perform(
        self, action: Action, flag_method: FlagMethod = "right-click", target: Target | None = None
    ) -> None:
        """Click a cell. For a bomb, arm it first with `gesture`."""
        point = self.game.grid.centre(action.cell)
        method = flag_method if action.kind == "mark" else None
        self._set_flag_mode(method == "mode-switch")
        self.keep_pace()
        if target and not target.is_there():
            raise OffTarget
        if method == "right-click":
            self._click(point, "right")
        elif method == "long-press":
            self._press(point, LONG_PRESS_SECONDS, target)
        elif method not in (None, "mode-switch"):
            self._click(point, modifier=flag_method.removesuffix("-click"))
        elif target and target.hold_seconds:
            self._press(point, self._controls.press_ms / 1000, target)
        else:
            self._click(point)

    def click_both_buttons(self, cell: Cell, target: Target) -> None:
        """The left goes down first and comes up last, as the right alone may open a menu."""
        point = self.game.grid.centre(cell)
        self.keep_pace()
        if not target.is_there():
            raise OffTarget
        self._get_ready(point)
        self.has_right_clicked = True
        with contextlib.ExitStack() as releases:
            for button in _BOTH_BUTTONS:
                self._mouse.button_down(point, button)
                releases.callback(self._mouse.button_up, point, button)
            time.sleep(self._controls.press_ms / 1000)
        self._await_delivery()

    def gesture(self, gesture: Gesture) -> None:
        """Press one of the skin's keys, or click one of its spots."""
        if isinstance(gesture, Spot):
            self.click_control(gesture.on(self.game.grid))
        else:
            self.check_keys([gesture])
            self.press_keys(gesture)

    def click_control(self, point: Point) -> None:
        """Click a button of the game, or of its dialog."""
        self._click(point, dialogs_too=True, least_ms=_CONTROL_PRESS_MS)

    def press_keys(self, chord: str) -> None:
        """Any keys, even the panic key, which `doctor` tries out."""
        if self.trust < Trust.KEYS:
            raise MinebotError(MAY_BE_A_PICTURE)
        self._check_person()
        if not self.game.has_focus():
            self._ask_for_focus()
            raise Interrupted(
                self.game.obstacle() or "The game does not have the keyboard's focus."
            )
        if (dialog := self.game.dialog()) and dialog != self._windows.focused():
            self._windows.activate(dialog)  # with no window manager, nobody else does
        with self._holding(chord.split("+")):
            pass

    def check_keys(self, gestures: Sequence[Gesture]) -> None:
        """Refuse the keys that would stop or pause minebot itself."""
        chords = [gesture for gesture in gestures if isinstance(gesture, str)]
        pressed = {key_name(key) for chord in chords for key in chord.split("+")}
        brake = self.brake
        for option, key in (("--panic-key", brake.panic_key), ("--pause-key", brake.pause_key)):
            if key in pressed:
                raise MinebotError(
                    f"minebot itself presses {key.upper()} in this game: choose another {option}."
                )

    def park(self) -> None:
        """Move just off the board, because many games light up the cell under the pointer."""
        point = self._beside_board(self.game.grid.box.centre[1])
        self._check_person()
        self.brake.expect_pointer(point)
        self._mouse.move(point)

    def scroll_down(self) -> None:
        point = self._beside_board(self.game.grid.box.centre[1])
        self._get_ready(point)
        self._mouse.scroll_down(point)

    def keep_pace(self) -> None:
        """Wait until the next click is due."""
        pace = max(self.delay, self._controls.click_ms / 1000)
        self.brake.sleep(self._last_click + pace - time.monotonic())

    def _click(
        self,
        point: Point,
        button: Button = "left",
        modifier: str | None = None,
        dialogs_too: bool = False,
        least_ms: int = 0,
    ) -> None:
        self._get_ready(point, dialogs_too)
        self.has_right_clicked = button == "right"
        with self._holding([modifier] if modifier else []):
            if press_ms := max(self._controls.press_ms, least_ms):
                self._mouse.button_down(point, button)
                try:
                    time.sleep(press_ms / 1000)
                finally:
                    self._mouse.button_up(point, button)
            else:
                self._mouse.click(point, button)
            self._await_delivery()

    def _press(self, point: Point, seconds: float, target: Target | None) -> None:
        """Hold the button down, and let go away from the board if the click must not count.

        A browser moves its layout before it paints. But it counts a click only if the press and
        the release meet the same thing, so a look between the two closes that gap.
        """
        self._get_ready(point)
        release_at = self._off_target(point)
        self._mouse.button_down(point, "left")
        began = time.monotonic()
        try:
            while self.brake.allows_input:
                time.sleep(0.001)
                held = time.monotonic() - began
                if held >= seconds and (
                    not target or held >= target.hold_seconds or target.shows_press()
                ):
                    release_at = (
                        point if not target or target.is_there(pressed=True) else release_at
                    )
                    break
        finally:
            self.brake.expect_pointer(release_at)
            self._mouse.button_up(release_at, "left")
        self._await_delivery()
        if release_at != point:
            raise OffTarget

    def _ask_for_focus(self) -> None:
        """Windows and macOS may refuse our request for the focus, and never the person's click."""
        if self.game.had_focus or self._has_asked_for_focus or self.game.obstacle():
            return
        self._has_asked_for_focus = True
        self.brake.release_mouse()
        self.brake.say(
            "The game does not have the keyboard's focus: click its title bar, and let go of the"
            f" mouse. You have {_ASKING_SECONDS} s."
        )
        deadline = time.monotonic() + _ASKING_SECONDS
        while time.monotonic() < deadline:
            self.brake.idle(0.05)
            if self.game.has_focus():
                self.brake.idle(1)  # for the hand to leave the mouse
                return

    def _off_target(self, press: Point) -> Point:
        """Where letting go makes no click. A banner may span the page, but not the bars above."""
        top = self.game.window.box.top + _IN_THE_BARS
        is_above = self.game.is_page and top < self.game.grid.box.top
        return (press[0], top) if is_above else self._beside_board(press[1])

    def _beside_board(self, y: int) -> Point:
        """In the window, on the first side that has room."""
        board, window = self.game.grid.box, self.game.window.content
        gap, x = min(round(self.game.grid.cell_size / 3), 20), board.centre[0]
        left = max(board.left - gap, self.game.window.box.left + 1), y
        others = (board.right + gap, y), (x, board.bottom + gap), (x, board.top - gap)
        places = (each for each in (left, *others) if window.contains(each))
        return next((each for each in places if not board.grown(2).contains(each)), left)

    def _set_flag_mode(self, wanted: bool) -> None:
        if self._in_flag_mode != wanted and self._controls.flag_switch:
            self._click(self._controls.flag_switch.on(self.game.grid))
            self._in_flag_mode = wanted
            self.brake.sleep(self._controls.settle_ms / 1000)

    def _get_ready(self, point: Point, dialogs_too: bool = False) -> None:
        """Keep the pace, then make the checks, so that the click follows them at once."""
        self.keep_pace()
        self._rest_on(point)
        target = self._windows.at(point)
        reaches_game = target == self.game.window or (dialogs_too and self.game.is_dialog(target))
        # A click would take the focus back from a window in which the person may be typing.
        lost_focus = not self.game.has_focus() and self.game.had_focus
        if lost_focus or not reaches_game:
            raise Interrupted(self.game.obstacle() or "The game's window was moved, or is covered.")
        self._check_person()
        if not dialogs_too or self.trust is Trust.NONE:  # a known game's menu is not its board
            self._clicks += 1
        self.has_right_clicked = False
        if self._clicks > _TRIAL_CLICKS and self.trust < Trust.FULL:
            raise MinebotError(
                f"The board did not answer {_TRIAL_CLICKS} clicks: it is a picture, or the game is"
                " frozen or paused. Bring a running game forward and start again."
            )
        self.brake.expect_pointer(point)

    def _rest_on(self, point: Point) -> None:
        """A game that polls the mouse must first see the pointer there, with the button up."""
        if self._controls.press_ms and self._windows.at(point) == self.game.window:
            self._check_person()
            self.brake.expect_pointer(point)
            self._mouse.move(point)
            self.brake.sleep(self._controls.press_ms / 2000)

    def _await_delivery(self) -> None:
        """Wait until the desktop shows the button as up again.

        A window manager freezes the pointer on each press, and replays the press once it has
        looked at it. Moving on before that loses the click, or lands it on the next cell.
        """
        deadline = time.monotonic() + _DELIVERY_SECONDS
        while (
            self._windows.pointer().held and self.brake.allows_input and time.monotonic() < deadline
        ):
            time.sleep(0.0001)
        self._last_click = time.monotonic()

    def _check_person(self) -> None:
        pointer = self._windows.pointer()
        self.brake.pointer_seen(pointer.point)
        self.brake.check()
        if pointer.held:
            raise Interrupted("A mouse button is held, or the desktop is frozen.")

    @contextlib.contextmanager
    def _holding(self, keys: Sequence[str]) -> Iterator[None]:
        with contextlib.ExitStack() as releases:
            for key in keys:
                self._mouse.key_down(key)
                releases.callback(self._mouse.key_up, key)
            yield
