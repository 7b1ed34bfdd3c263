"""From a finished game to a new one: by the skin's controls, or by finding the game's own."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from minebot.board import Tile
from minebot.core.controls import Gesture
from minebot.core.geometry import Box, Frame, Spot
from minebot.desktop.ports import Window
from minebot.errors import Interrupted, MinebotError
from minebot.eyes import Observation
from minebot.playing.changes import is_displaced, is_gone, is_in_place, is_new_game
from minebot.playing.supervisor import Supervisor
from minebot.playing.trust import is_host
from minebot.skins.model import Area
from minebot.skins.store import is_shipped
from minebot.vision.buttons import (
    LABEL_GAP,
    Button,
    announced_outcome,
    find_buttons,
    find_icons,
    has_a_plate,
)
from minebot.vision.text import join_lines, read_text

_RELOADS = ("f5", "ctrl+r", "cmd+r")
_TRY_SECONDS = (1.5, 4.0, 8.0)
"""How long each round of tries waits. A game may ignore input while it shows its ending."""
_RELOAD_SECONDS = 30.0
_SEARCH_SECONDS = 0.6
_BUTTON_SECONDS = 9.0
"""How long a game may take to bring up its button, or its next screen."""
_WEAK_SECONDS, _MESSAGE_SECONDS = 1.5, 6.0
"""How long a screen must have stood before the weaker kinds of control are tried."""
_MOST_STEPS = 8
_NOTCH = 120
"""The most pixels that a notch of the wheel scrolls a page."""
_MESSAGE = "message"
"""Stands for the label of a screen that only waits for a click."""
_CLOSE_BOX = "close box"
"""And this for the last resort in a dialog with no button of its own."""
ANY_DIALOG = "dialog"
"""Among a skin's buttons, this vouches for whatever closes a dialog of the game's own program."""


class Person(Protocol):
    def approves(self, box: Box, question: str) -> bool:
        """Whether minebot may use the control that is outlined there."""

    def shows(self, task: str, is_done: Callable[[], bool]) -> Sequence[Gesture]:
        """What they did for the task: nothing, if they did not do it."""


class CannotRestart(MinebotError):
    pass


class Restarter:
    """With no `person` to ask it uses only the skin's controls, or F2 in an unfamiliar game."""

    def __init__(self, supervisor: Supervisor, person: Person | None = None) -> None:
        self._supervisor = supervisor
        self._hands, self._tracker = supervisor.hands, supervisor.tracker
        self._person = person
        self._worked: Gesture | None = None
        self._failed: set[Gesture] = set()
        self._has_tried_keys = False
        self._dealt_by = 0.0

    def note_deal(self) -> None:
        """A game's first click has shown its effect, so its mines are laid by now."""
        self._dealt_by = time.time()

    def restart(self, finished: Observation) -> None:
        skin = self._tracker.reader.skin
        # An end-of-game dialog may still be on its way, and would swallow the key.
        self._hands.brake.sleep(2 * self._supervisor.settle_seconds)
        if skin.controls.deals_by_clock or not (self._supervisor.is_familiar and is_shipped(skin)):
            # Or we would lose the same game in the same way, again and again.
            self._hands.brake.sleep(min(math.ceil(self._dealt_by) - time.time(), 1))
        is_plain = self._supervisor.is_familiar and not skin.controls.buttons
        for seconds in _TRY_SECONDS if is_plain else ():
            if self._use_skin(finished, seconds):
                return
            if self._hands.has_dialog():
                break
            # A dialog drawn inside the game's own window shows only by being in the way.
            for gesture in skin.controls.dismiss if self._supervisor.is_games_own else ():
                self._hands.gesture(gesture)
        if not (self._explore(finished) or self._ask(finished)):
            raise CannotRestart(
                f"This game is over, and the skin {skin.name} does not know how to start another:"
                " start one yourself, or teach it with `minebot calibrate NAME --auto`."
            )

    def _use_skin(self, finished: Observation, seconds: float) -> bool:
        ways = self._tracker.reader.skin.controls.restart
        for gesture in sorted(ways, key=lambda gesture: gesture != self._worked):
            if self._try(gesture, finished, seconds):
                self._worked = gesture
                return True
            self._failed.add(gesture)
        return False

    def _explore(self, finished: Observation) -> bool:
        """Step through the game's dialogs and menus. The path is kept if it leads to a new game."""
        tried: list[Button] = []
        path: list[Button] = []
        has_used_skin, may_scroll, waiting_since = False, True, time.monotonic()
        while len(tried) < _MOST_STEPS and time.monotonic() < waiting_since + _BUTTON_SECONDS:
            self._supervisor.follow_window()
            self._supervisor.take_back_focus()
            is_clear = not self._hands.has_dialog() and self._shows_board(finished)
            waited = time.monotonic() - waiting_since
            if is_clear and not has_used_skin:
                has_used_skin, is_done = True, self._use_keys_and_spots(finished)
            elif offered := [b for b in self._buttons(finished, waited) if not _is_among(b, tried)]:
                tried.append(offered[0])
                is_done = self._use_button(tried, path, finished)
                waiting_since, has_used_skin = time.monotonic(), has_used_skin and is_clear
            elif is_clear and may_scroll and waited > _WEAK_SECONDS:
                may_scroll, is_done, finished = False, False, self._scrolled(finished)
            else:
                # A search is slow, so a game is given time to bring up its buttons first.
                searches = waited > _MESSAGE_SECONDS or bool(tried)
                is_done = self._await_new_game(finished, 0.3, searches)
            if is_done:
                self._remember(path)
                return True
        return False

    def _scrolled(self, finished: Observation) -> Observation:
        """A page's message may have pushed its button out of the window, just below the board."""
        window, board = self._hands.window, finished.grid.box
        is_low = window.content.bottom - board.bottom < _NOTCH
        has_room = board.top - window.content.top > 3 * _NOTCH
        if not (is_host(window) and self._hands.is_trusted and is_low and has_room):
            return finished
        self._hands.scroll_down()
        self._hands.brake.sleep(_SEARCH_SECONDS)
        return self._tracker.look() if self._supervisor.relocate() else finished

    def _use_button(self, tried: list[Button], path: list[Button], finished: Observation) -> bool:
        """Click the last that is `tried`, and add it to the `path` if it had any effect."""
        button = tried[-1]
        if not self._is_approved(button):
            return False
        before = self._supervisor.surroundings()
        try:
            self._hands.gesture(self._spot_at(button))
        except Interrupted:
            tried[-1] = button._replace(box=Box(0, 0, 0, 0))  # it uses a step, but may come again
            return False
        is_done = self._await_new_game(
            finished, 1.5 if button.purpose in ("restart", "level") else 0.4
        )
        has_effect = not np.array_equal(before.pixels, self._supervisor.surroundings().pixels)
        if is_done or (button.label and has_effect):
            path.append(button)
        return is_done

    def _shows_board(self, finished: Observation) -> bool:
        """It may be dimmed, or partly under a banner. But a game may also end with no board."""
        board = self._supervisor.last_in_play if is_gone(finished) else finished
        return is_in_place(self._tracker.look(), board or finished)

    def _use_keys_and_spots(self, finished: Observation) -> bool:
        """The skin's own, or else F2, which is the usual key and harmless."""
        controls = self._tracker.reader.skin.controls
        may_try = self._person is not None or not self._supervisor.is_familiar
        is_proved = bool(self._worked) or self._supervisor.is_familiar
        if controls.restart and (is_proved or not self._has_tried_keys):
            is_done = self._use_skin(finished, _TRY_SECONDS[is_proved])
        elif may_try and not (self._has_tried_keys or controls.buttons):
            is_done = self._try("f2", finished, 0.8)
            self._worked = "f2" if is_done else None
            self._supervisor.adapt(restart=("f2",) * is_done)
        else:
            return False
        self._has_tried_keys = True
        return is_done

    def _buttons(self, finished: Observation, waited: float) -> list[Button]:
        """What may be tried on this screen, best first. The weaker kinds only once it has stood."""
        hands, grid = self._hands, self._tracker.reader.grid
        frame, dialog = self._supervisor.surroundings(), hands.dialog()
        is_there = not dialog and self._shows_board(finished)
        if dialog:
            frame = self._tracker.desktop.screen.grab(dialog.content)
        words = read_text(frame, frame.box)
        lines = join_lines(words, LABEL_GAP)
        buttons = find_buttons(lines, grid)
        if not (dialog or is_host(hands.window)):
            # Buttons that touch each other read as one line.
            singles = (each for each in find_buttons(words, grid) if each.label == "restart")
            buttons += [each for each in singles if not _is_among(each, buttons)]
        if is_host(hands.window) and not dialog:
            buttons = [each for each in buttons if has_a_plate(frame, each.box)]
        vouched = self._tracker.reader.skin.controls.buttons
        usual = [
            each for each in buttons if each.purpose == "restart" or dialog or each.label in vouched
        ]
        if is_there:
            # Beside a board, a level's name only chooses a level.
            usual = [each for each in usual if each.purpose != "level"]
            usual += find_icons(frame, self._supervisor.earlier, grid, lines)
            rest = [each for each in buttons if each.purpose in ("dismiss", "menu")]
        else:
            rest = buttons
            # A message may go by itself, and our click would land on whatever comes next.
            has_stood = waited > _MESSAGE_SECONDS or _MESSAGE in vouched
            is_message = announced_outcome(lines, ()) and not (dialog or buttons)
            if has_stood and is_message and self._supervisor.is_games_own:
                rest = [Button(max(lines, key=lambda line: line.box.area).box, _MESSAGE, "dismiss")]
        if dialog and dialog.title_bar and not buttons:
            rest.append(Button(_close_box(dialog), _CLOSE_BOX, "dismiss"))
        usual += [each for each in rest if each.label in vouched or waited > _WEAK_SECONDS]
        return sorted(
            usual, key=lambda each: (each.label not in vouched, each.purpose != "restart")
        )

    def _is_approved(self, button: Button) -> bool:
        vouched = self._tracker.reader.skin.controls.buttons
        closes_dialog = button.purpose == "dismiss" and self._hands.has_dialog()
        if button.label in vouched or (
            closes_dialog and ANY_DIALOG in vouched and self._supervisor.is_games_own
        ):
            return True
        thing = f'"{button.wording}"' if button.label else "icon"
        question = f"to let minebot click the outlined {thing} for a new game"
        return self._person is not None and self._person.approves(button.box, question)

    def _remember(self, path: Sequence[Button]) -> None:
        labels = [button.label for button in path if button.label]
        known = self._tracker.reader.skin.controls
        if path and not path[-1].label:
            self._worked = self._spot_at(path[-1])
        restart = known.restart if self._supervisor.is_familiar else ()
        if self._worked and self._worked not in restart:
            restart = (self._worked, *restart)
        buttons = tuple(dict.fromkeys((*known.buttons, *labels)))
        if (restart, buttons) != (known.restart, known.buttons):
            self._supervisor.adapt(restart=restart, buttons=buttons)
            self._tracker.keep_skin()

    def _spot_at(self, button: Button) -> Spot:
        return Area.of(Box(*button.box.centre, 0, 0), self._tracker.reader.grid).top_left

    def _ask(self, finished: Observation) -> bool:
        if self._person is None:
            return False
        first = "close the game's dialog and " * self._hands.has_dialog()
        shown = self._person.shows(
            f"{first}start a new game", lambda: self._is_unplayed(self._tracker.look(), finished)
        )
        if shown:
            self._worked = shown[-1]
            dismiss = (
                tuple(shown[-2:-1] if first else ()) or self._tracker.reader.skin.controls.dismiss
            )
            is_useless = shown[-1] in self._failed and not first
            self._supervisor.adapt(restart=() if is_useless else (shown[-1],), dismiss=dismiss)
            self._hands.bring_forward()
        return bool(shown)

    def _try(self, gesture: Gesture, finished: Observation, seconds: float) -> bool:
        supervisor = self._supervisor
        reloads = gesture in _RELOADS and is_host(self._hands.window)
        while True:
            try:
                supervisor.dismiss_dialogs()
                if self._hands.has_dialog():
                    return False
                # In a shared window, another tab or page may have taken the game's place by now.
                if not (supervisor.is_games_own or is_in_place(self._tracker.look(), finished)):
                    raise Interrupted("The game is no longer in its window.")
                self._hands.gesture("cmd+r" if reloads and sys.platform == "darwin" else gesture)
                break
            except Interrupted as interruption:
                supervisor.regain(interruption, needs_board=not supervisor.is_games_own)
        if self._await_new_game(finished, _RELOAD_SECONDS if reloads else seconds):
            return True
        if reloads:
            raise MinebotError("The page was reloaded, but no new game came: start one yourself.")
        return False

    def _await_new_game(self, finished: Observation, seconds: float, searches: bool = True) -> bool:
        was_gone = is_gone(finished)
        deadline, searched = time.monotonic() + seconds, time.monotonic() - _SEARCH_SECONDS / 2
        looked_at: Frame | None = None
        while time.monotonic() < deadline:
            self._hands.brake.idle(0.01)
            if was_gone:
                self._supervisor.follow_window()
            seen = self._tracker.look()
            if self._is_unplayed(seen, finished):
                return True
            is_unclear = seen.grid != finished.grid and seen.board.count(Tile.UNREADABLE)
            has_moved = searches and (was_gone or is_unclear or is_displaced(seen, finished))
            if (
                has_moved
                and seen.frame is not looked_at
                and time.monotonic() > searched + _SEARCH_SECONDS
                and not self._hands.has_dialog()
            ):
                if self._supervisor.relocate() and self._is_unplayed(
                    self._tracker.look(), finished
                ):
                    return True
                searched, looked_at = time.monotonic(), seen.frame
        return False

    def _is_unplayed(self, seen: Observation, finished: Observation) -> bool:
        """A few games open some cells themselves. A blank page is unreadable, and no game."""
        board = seen.board
        if board.showing(Tile.COVERED).mean() > 0.95 and not board.opened.any():
            return not seen.shows_same(finished)
        is_dealt = (
            seen.state == "playing"
            and board.showing(Tile.COVERED).mean() > 0.1
            and board.showing(Tile.UNREADABLE).mean() < 0.1
        )
        return is_dealt and is_new_game(seen, finished)


def _is_among(button: Button, others: Sequence[Button]) -> bool:
    return any(button.label == each.label and (button.box & each.box).area for each in others)


def _close_box(window: Window) -> Box:
    box, side = window.box, window.title_bar
    return Box(box.left if sys.platform == "darwin" else box.right - side, box.top, side, side)
