"""The hands: actions become mouse and key input, each one behind the safety checks.

Before every input: the person has not stopped us, and it will reach the game's own window, which
lies where it was when we looked. Before a click on a cell: the pixels still show that cell. After
it: nothing is held. A board that may be a mere picture gets two clicks at most, and no key.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Protocol

from minebot.board import Cell
from minebot.core.controls import Action, Controls, FlagMethod, Gesture
from minebot.core.geometry import Box, Grid, Point, Spot
from minebot.core.settings import key_name
from minebot.desktop.brake import Brake
from minebot.desktop.ports import Button, Mouse, Window, Windows
from minebot.errors import Interrupted, MinebotError, OffTarget

LONG_PRESS_SECONDS = 0.8
_FOCUS_SECONDS = 1.0
_ASKING_SECONDS = 30
_DELIVERY_SECONDS = 2.0
_TRIAL_CLICKS = 2
_BOTH_BUTTONS: tuple[Button, ...] = ("left", "right")


class Target(Protocol):
    """The cell that a click is aimed at, as the screen shows it now."""

    @property
    def hold_seconds(self) -> float:
        """How long the window may take to show that its layout changed. 0 if it never does."""

    def is_there(self, pressed: bool = False) -> bool: ...

    def shows_press(self) -> bool:
        """Whether the last `is_there` saw the cell react, and so a picture newer than the press."""


class Hands:
    """Call `attach` with a board that was just seen, then act on it.

    A method raises `Stopped` if the person says so, and `Interrupted` if the game is out of reach.
    """

    def __init__(self, mouse: Mouse, windows: Windows, brake: Brake, delay: float = 0) -> None:
        self.brake = brake
        self.delay = delay
        """The least time between clicks, in seconds."""
        self.in_flag_mode = False
        self.is_trusted = False
        """Whether the board has answered a click, or the person has confirmed it."""
        self.has_right_clicked = False
        """Whether the last click was one that opens a menu in a browser."""
        self._may_send_keys = False
        self._clicks = 0
        self._mouse = mouse
        self._windows = windows
        self._game: Window | None = None
        self._had_focus = self._has_asked_for_focus = False
        self._last_click = 0.0

    def attach(self, grid: Grid, controls: Controls) -> None:
        """Take a board as the one to play. The first call decides which window is the game."""
        window = self._windows.at(grid.box.centre)
        if window is None or (self._game and window.id != self._game.id):
            raise Interrupted(self.obstacle() or "The board is in no window that can be clicked.")
        is_first = self._game is None
        self._game, self._grid, self._controls = window, grid, controls
        if is_first:
            self.bring_forward()

    def follow_window(self) -> None:
        """Between games, a program may resize its window, or close it and open another there."""
        old, new = self.window, self._windows.focused()
        if new is None or new == old:
            return
        is_alike = old.program and new.program == old.program and (new.box & old.box).area
        if new.id == old.id or (is_alike and new.owner == new.id and self.is_game_closed()):
            self._game = new

    def use_controls(self, controls: Controls) -> None:
        self._controls = controls

    def bring_forward(self) -> None:
        """Give the game the focus: at the start it is with the terminal that we were run from."""
        assert self._game
        self._had_focus = False
        self._windows.activate(self._game)
        deadline = time.monotonic() + _FOCUS_SECONDS
        while not self._game_has_focus() and time.monotonic() < deadline:
            self.brake.idle(0.005)

    @property
    def window(self) -> Window:
        assert self._game
        return self._game

    @property
    def is_attached(self) -> bool:
        return self._game is not None

    def trust(self, clicks: bool) -> None:
        """There is evidence that this is a game: enough for keys, and maybe for any clicks."""
        self._may_send_keys = True
        self.is_trusted |= clicks

    def perform(
        self, action: Action, flag_method: FlagMethod = "right-click", target: Target | None = None
    ) -> None:
        """Click a cell. For a bomb, arm it first with `gesture`."""
        point = self._grid.centre(action.cell)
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
        point = self._grid.centre(cell)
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
            self._click(gesture.on(self._grid), dialogs_too=True)
        else:
            self.check_keys([gesture])
            self.press_keys(gesture)

    def press_keys(self, chord: str) -> None:
        """Any keys, even the panic key, which `doctor` tries out."""
        if not self._may_send_keys:
            raise MinebotError(
                "This may be only a picture of a finished game, so no key was pressed: start a new"
                " game yourself, or leave out --yes and confirm the board."
            )
        self._check_person()
        if not self._game_has_focus():
            self._ask_for_focus()
            raise Interrupted(self.obstacle() or "The game does not have the keyboard's focus.")
        if (dialog := self.dialog()) and dialog != self._windows.focused():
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
        point = self._beside_board(self._grid.box.centre[1])
        self._check_person()
        self.brake.expect_pointer(point)
        self._mouse.move(point)

    def scroll_down(self) -> None:
        point = self._beside_board(self._grid.box.centre[1])
        self._get_ready(point)
        self._mouse.scroll_down(point)

    def has_dialog(self) -> bool:
        return self.dialog() is not None

    def obstacle(self) -> str | None:
        """What keeps us from the board, if anything does."""
        if self._game is None:
            return None
        state = self._windows.state_of(self._game)
        if state != "shown":
            return f"The game's window was {'closed' if state == 'closed' else 'minimised'}."
        if self.has_dialog():
            return "One of the game's dialogs is open."
        over = self._over_board()
        if any(window and window.id == self._game.id and window != self._game for window in over):
            return "The game's window was moved or resized."
        if over != {self._game}:
            return "The game is covered by another window, or was moved."
        if self._had_focus and not self._game_has_focus():
            return "Another window took the focus."
        return None

    def is_in_front(self) -> bool:
        """Whether the game is on the screen, and has the focus if it ever had."""
        is_shown = self._game is not None and self._windows.state_of(self._game) == "shown"
        return is_shown and (self._game_has_focus() or not self._had_focus)

    def window_box(self) -> Box | None:
        """Where the game's window is now, if it has the focus to tell it by."""
        focus = self._windows.focused()
        return focus.box if focus and self._game and focus.id == self._game.id else None

    def keep_pace(self) -> None:
        """Wait until the next click is due."""
        pace = max(self.delay, self._controls.click_ms / 1000)
        self.brake.sleep(self._last_click + pace - time.monotonic())

    def is_game_closed(self) -> bool:
        return self._game is not None and self._windows.state_of(self._game) == "closed"

    def _click(
        self,
        point: Point,
        button: Button = "left",
        modifier: str | None = None,
        dialogs_too: bool = False,
    ) -> None:
        self._get_ready(point, dialogs_too)
        self.has_right_clicked = button == "right"
        with self._holding([modifier] if modifier else []):
            if self._controls.press_ms:
                self._mouse.button_down(point, button)
                try:
                    time.sleep(self._controls.press_ms / 1000)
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
        release_at = self._beside_board(point[1])
        self._mouse.button_down(point, "left")
        began = time.monotonic()
        try:
            while self.brake.allows_input:
                time.sleep(0.004)
                held = time.monotonic() - began
                if target and not target.is_there(pressed=True):
                    break
                is_checked = not target or held >= target.hold_seconds or target.shows_press()
                if held >= seconds and is_checked:
                    release_at = point
                    break
        finally:
            self.brake.expect_pointer(release_at)
            self._mouse.button_up(release_at, "left")
        self._await_delivery()
        if release_at != point:
            raise OffTarget

    def _ask_for_focus(self) -> None:
        """Windows and macOS may refuse our request for the focus, and never the person's click."""
        if self._had_focus or self._has_asked_for_focus or self.obstacle():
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
            if self._game_has_focus():
                self.brake.idle(1)  # for the hand to leave the mouse
                return

    def _beside_board(self, y: int) -> Point:
        left = self._grid.box.left
        return max(left - round(self._grid.cell_size / 3), self.window.box.left + 1, left - 20), y

    def _set_flag_mode(self, wanted: bool) -> None:
        if self.in_flag_mode != wanted and self._controls.flag_switch:
            self._click(self._controls.flag_switch.on(self._grid))
            self.in_flag_mode = wanted
            self.brake.sleep(self._controls.settle_ms / 1000)

    def _get_ready(self, point: Point, dialogs_too: bool = False) -> None:
        """Keep the pace, then make the checks, so that the click follows them at once."""
        assert self._game
        self.keep_pace()
        self._rest_on(point)
        target = self._windows.at(point)
        reaches_game = target == self._game or (dialogs_too and self._is_dialog(target))
        # A click would take the focus back from a window in which the person may be typing.
        lost_focus = not self._game_has_focus() and self._had_focus
        if lost_focus or not reaches_game:
            raise Interrupted(self.obstacle() or "Another window covers part of the game.")
        self._check_person()
        self._clicks += 1
        self.has_right_clicked = False
        if self._clicks > _TRIAL_CLICKS and not self.is_trusted:
            raise MinebotError(
                f"The board did not answer {_TRIAL_CLICKS} clicks: it is a picture, or the game is"
                " frozen or paused. Bring a running game forward and start again."
            )
        self.brake.expect_pointer(point)

    def _rest_on(self, point: Point) -> None:
        """A game that polls the mouse must first see the pointer there, with the button up."""
        if self._controls.press_ms and self._windows.at(point) == self._game:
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

    def _over_board(self) -> set[Window | None]:
        grid = self._grid
        rows, columns = (0, grid.rows // 2, grid.rows - 1), (0, grid.columns // 2, grid.columns - 1)
        return {self._windows.at(grid.centre((row, column))) for row in rows for column in columns}

    def dialog(self) -> Window | None:
        """The game's dialog or menu: with the focus, over the board, or at the pointer."""
        x, y = self._windows.pointer().point
        near = [self._windows.at((x + dx, y + dy)) for dx in (-8, 8) for dy in (-8, 8)]
        candidates = [self._windows.focused(), *self._over_board(), *near]
        return next(filter(self._is_dialog, candidates), None)

    def _is_dialog(self, window: Window | None) -> bool:
        """The game may itself have an owner, a hidden one, which then owns its dialogs too."""
        game = self._game
        if game is None or window is None or window.id in (game.id, window.owner):
            return False
        return window.owner == game.owner

    def _game_has_focus(self) -> bool:
        focus = self._windows.focused()
        has_focus = bool(self._game and focus and focus.id == self._game.id) or self._is_dialog(
            focus
        )
        self._had_focus |= has_focus
        return has_focus

    @contextlib.contextmanager
    def _holding(self, keys: Sequence[str]) -> Iterator[None]:
        with contextlib.ExitStack() as releases:
            for key in keys:
                self._mouse.key_down(key)
                releases.callback(self._mouse.key_up, key)
            yield
