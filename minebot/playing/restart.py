"""Getting from a finished game to a new one, with the skin's own controls."""

from __future__ import annotations

import math
import time

from minebot.controls import Gesture
from minebot.errors import Interrupted, MinebotError
from minebot.playing.position import Sight, is_new_game
from minebot.playing.watch import Watch

_TRY_SECONDS = (1.5, 4.0, 8.0)
"""How long each round of tries waits. A game may ignore input while it shows its ending."""


class Restarter:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._worked: Gesture | None = None
        self._dealt_by = 0.0

    def note_deal(self) -> None:
        """A game's first click has shown its effect, so its mines are laid by now."""
        self._dealt_by = time.time()

    def restart(self, finished: Sight) -> None:
        skin = finished.view.skin
        ways = sorted(skin.controls.restart, key=lambda gesture: gesture != self._worked)
        if not ways:
            raise MinebotError(
                f"This game is over, and the skin {skin.name} does not know how to start another:"
                " start one yourself, or teach it with `minebot calibrate --auto --add`."
            )
        # An end-of-game dialog may still be on its way, and would swallow the key.
        self._watch.hands.brake.sleep(2 * self._watch.settle_seconds)
        if skin.controls.deals_by_clock:
            # Or we would lose the same game in the same way, again and again.
            self._watch.hands.brake.sleep(min(math.ceil(self._dealt_by) - time.time(), 1))
        for seconds in _TRY_SECONDS:
            for gesture in ways:
                if self._try(gesture, finished, seconds):
                    self._worked = gesture
                    return
            # A dialog drawn inside the game's own window shows only by being in the way.
            for gesture in skin.controls.dismiss:
                self._watch.hands.gesture(gesture)
        raise MinebotError(
            f"The game did not start again. Check `restart` in the skin {skin.name}, or start"
            " each game yourself."
        )

    def _try(self, gesture: Gesture, finished: Sight, seconds: float) -> bool:
        watch = self._watch
        deadline = time.monotonic() + seconds
        must_send = True
        while time.monotonic() < deadline:
            try:
                if watch.dismiss_dialogs() or must_send:
                    watch.hands.gesture(gesture)
                    must_send = False
                watch.hands.brake.sleep(0.01)
                reading = watch.lookout.look().reading
                is_unplayed = reading.state == "playing" and is_new_game(reading, finished.reading)
                if reading.state == "fresh" or is_unplayed:
                    return True
            except Interrupted as interruption:
                watch.regain(interruption, needs_board=False)
        return False
