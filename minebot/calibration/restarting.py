"""Finding out how a game is started again. F2 is tried; all else the person has to show."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from minebot.calibration.notebook import Notebook
from minebot.core.controls import Gesture
from minebot.hands import Hands
from minebot.vision.teaching import is_usable, with_restart

_MOST_DIALOGS = 3


class Request(NamedTuple):
    """What the person is to show, how to tell that they have, and whether all depends on it."""

    task: str
    is_done: Callable[[], bool]
    is_needed: bool


Ask = Callable[[Request], Sequence[Gesture]]
"""Tells what the person did, which is nothing if they did not do it."""


class Restarts:
    """Starts the games of one trial, and writes what works into the notebook's skin."""

    def __init__(
        self, notebook: Notebook, hands: Hands, say: Callable[[str], None], ask: Ask | None
    ) -> None:
        self._notebook, self._hands = notebook, hands
        self._say, self._ask = say, ask
        self._was_shown = False
        controls = notebook.skin.controls
        # Until a skin can restart, its way to close a dialog is only the usual one: a guess.
        self._dismiss = controls.dismiss[:1] if controls.restart else ()

    def restart(self, is_new: Callable[[], bool]) -> bool:
        """Whether a new game could be had."""
        notebook = self._notebook
        known = notebook.skin.controls.restart
        self.close_dialogs()
        if known and self._hands.has_dialog() and not self._has_dialog_shown():
            return False
        for gesture in known or ("f2",):
            if self._works(gesture, is_new, seconds=6 if known else 1.5):
                notebook.set_controls(restart=(gesture,))
                return True
        if self._was_shown:
            notebook.set_controls(restart=())
            self._say("What you showed did not start a new game when minebot did it.")
        return not known and self._has_restart_shown(is_new)

    def close_dialogs(self) -> None:
        """In the way that is known, if one is."""
        for gesture in self._dismiss * _MOST_DIALOGS:
            if self._hands.has_dialog():
                self._hands.gesture(gesture)
                self._hands.brake.sleep(0.4)

    def _works(self, gesture: Gesture, is_new: Callable[[], bool], seconds: float) -> bool:
        if self._hands.obstacle():
            return False
        self._hands.gesture(gesture)
        self._hands.park()
        # A page that reloads is blank for a while first.
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self._hands.brake.sleep(0.2)
            if is_new():
                return True
        return is_new()

    def _has_dialog_shown(self) -> bool:
        def is_closed() -> bool:
            if self._hands.has_dialog():
                return False
            time.sleep(0.5)  # one dialog may lead to another
            return not self._hands.has_dialog()

        shown = self._shown("close the game's dialog", is_closed)
        if shown:
            self._dismiss = tuple(shown[-1:])
            self._notebook.set_controls(dismiss=self._dismiss)
        return bool(shown)

    def _has_restart_shown(self, is_new: Callable[[], bool]) -> bool:
        first = "close the game's dialog and " * self._hands.has_dialog()
        shown = self._shown(f"{first}start a new game", is_new)
        if shown:
            self._was_shown = True
            self._dismiss = tuple(shown[-2:-1])
            self._notebook.skin = with_restart(self._notebook.skin, shown)
        return bool(shown)

    def _shown(self, task: str, is_done: Callable[[], bool]) -> Sequence[Gesture]:
        is_needed = not is_usable(self._notebook.skin)
        shown = self._ask(Request(task, is_done, is_needed)) if self._ask else ()
        if shown:
            self._hands.bring_forward()
        elif self._hands.has_dialog():
            self._say("The game has a dialog open: close it yourself.")
        return shown
