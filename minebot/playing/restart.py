"""Getting from a finished game to a new one, with the skin's own controls."""

from __future__ import annotations

import math
import time

from minebot.core.controls import Gesture
from minebot.errors import Interrupted, MinebotError
from minebot.eyes import Observation
from minebot.playing.changes import is_in_place, is_new_game
from minebot.playing.supervisor import Supervisor

RELOADS = ("f5", "ctrl+r")
_TRY_SECONDS = (1.5, 4.0, 8.0)
"""How long each round of tries waits. A game may ignore input while it shows its ending."""
_RELOAD_SECONDS = 30.0
_SEARCH_SECONDS = 1.0


class Restarter:
    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._worked: Gesture | None = None
        self._dealt_by = 0.0

    def note_deal(self) -> None:
        """A game's first click has shown its effect, so its mines are laid by now."""
        self._dealt_by = time.time()

    def restart(self, finished: Observation) -> None:
        skin, supervisor = finished.skin, self._supervisor
        ways = sorted(skin.controls.restart, key=lambda gesture: gesture != self._worked)
        if not ways:
            raise MinebotError(
                f"This game is over, and the skin {skin.name} does not know how to start another:"
                " start one yourself, or teach it with `minebot calibrate --auto --add`."
            )
        # An end-of-game dialog may still be on its way, and would swallow the key.
        supervisor.hands.brake.sleep(2 * supervisor.settle_seconds)
        if skin.controls.deals_by_clock:
            # Or we would lose the same game in the same way, again and again.
            supervisor.hands.brake.sleep(min(math.ceil(self._dealt_by) - time.time(), 1))
        for seconds in _TRY_SECONDS:
            for gesture in ways:
                reloads = gesture in RELOADS and not supervisor.is_games_own
                if self._try(gesture, finished, _RELOAD_SECONDS if reloads else seconds):
                    self._worked = gesture
                    return
                if reloads:
                    raise MinebotError(
                        "The page was reloaded, but no new game came: start one yourself."
                    )
            # A dialog drawn inside the game's own window shows only by being in the way.
            for gesture in skin.controls.dismiss if supervisor.is_games_own else ():
                supervisor.hands.gesture(gesture)
        raise MinebotError(
            f"The game did not start again. Check `restart` in the skin {skin.name}, or start"
            " each game yourself."
        )

    def _try(self, gesture: Gesture, finished: Observation, seconds: float) -> bool:
        supervisor = self._supervisor
        began = searched = time.monotonic()
        must_send = True
        while time.monotonic() < began + seconds:
            try:
                if (supervisor.dismiss_dialogs() and supervisor.is_games_own) or must_send:
                    self._send(gesture, finished)
                    must_send = False
                supervisor.hands.brake.sleep(0.01)
                seen = supervisor.tracker.look()
                if _is_unplayed(seen, finished):
                    return True
                if time.monotonic() > searched + _SEARCH_SECONDS:
                    searched = time.monotonic()
                    if not is_in_place(seen, finished):
                        supervisor.relocate()
            except Interrupted as interruption:
                supervisor.regain(
                    interruption, needs_board=must_send and not supervisor.is_games_own
                )
        return False

    def _send(self, gesture: Gesture, finished: Observation) -> None:
        """In a shared window, another tab or page may have taken the game's place by now."""
        supervisor = self._supervisor
        if not supervisor.is_games_own and not is_in_place(supervisor.tracker.look(), finished):
            raise Interrupted("The game is no longer in its window.")
        supervisor.hands.gesture(gesture)


def _is_unplayed(seen: Observation, finished: Observation) -> bool:
    """A few games open some cells themselves. A blank page is unreadable, and no game."""
    reading = seen
    is_dealt = reading.state == "playing" and reading.board.covered.mean() > 0.3
    return reading.state == "fresh" or (is_dealt and is_new_game(reading, finished))
