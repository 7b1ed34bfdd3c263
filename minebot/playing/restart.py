"""From a finished game to a new one, a step at a time: by the skin's steps, or by finding them."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from minebot.core.controls import Controls, Gesture, RestartStep
from minebot.core.geometry import Box
from minebot.desktop.game_window import is_browser
from minebot.errors import MinebotError
from minebot.hands import Hands, Trust
from minebot.playing.person import Person
from minebot.playing.scene import BOARD, ESCAPE, RELOAD, Scene
from minebot.vision.buttons import FACE_LABEL, Button
from minebot.vision.changes import changed_pixels

RELOADS = ("f5", "ctrl+r", "cmd+r")
_USUAL_KEY = RestartStep("board", "f2")
_OTHER_KEYS = tuple(RestartStep("board", key) for key in ("r", "n", "space"))
"""Not Enter, which might confirm anything."""
_ANY_CLICK = RestartStep(button=BOARD)
"""What games without a button use most."""
_STEP_SECONDS, _DIALOG_SECONDS, _RELOAD_SECONDS = 1.0, 0.3, 30.0
"""How long a step may take to show its effect."""
_PAGE_SECONDS = 3.0
"""After this, a page that was reloaded and shows no board may be waiting at its menu."""
_LIKELY_AFTER, _UNLIKELY_AFTER, _RELOAD_AFTER = 0.6, 2.0, 3.5
"""How long the picture must have stood before each kind of new control is tried."""
_MOST_REPEATS, _MOST_QUESTIONS = 4, 5
_NOTCH = 120
"""The most pixels that a notch of the wheel scrolls a page."""


def steps_of(controls: Controls) -> list[RestartStep]:
    """All that a skin allows, as steps."""
    return [
        *(RestartStep("dialog", gesture) for gesture in controls.dismiss),
        *controls.steps,
        *(RestartStep("board", gesture) for gesture in controls.restart),
        *(RestartStep(button=label) for label in controls.buttons),
    ]


class Restarter:
    """With no person to ask, it uses only the skin's steps and F2, the usual key."""

    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self.proved: list[RestartStep] = []
        """The steps that have led to a new game in this run."""
        self._approved: list[RestartStep] = []
        self._begin()

    def advance(
        self, scene: Scene, controls: Controls, still: float, person: Person | None
    ) -> float | None:
        """Take one step, if any is due, and say how long its effect may take."""
        if self._reloaded_at and not scene.has_alert:
            return self._after_reload(scene, controls, person)
        self._drop_if_idle(scene)
        for step in self._known_steps(
            scene, controls, still, bool(person) or not scene.account.is_own
        ):
            if (place := scene.place_of(step)) and self._is_untried(step, place, scene):
                return self._take(step, place, scene)
        if self._hands.game.second_window() and not self._tried["focus"]:
            self._tried["focus"] += 1
            self._hands.bring_forward()
            return _DIALOG_SECONDS
        # A game whose button is known is given time to bring it up.
        ways = {step.when for step in self.proved or steps_of(controls)}
        wait = _UNLIKELY_AFTER * (None in ways and "board" not in ways)
        if person and still > _LIKELY_AFTER + wait:
            if (key := scene.named_key) and not self._tried[key]:
                self._tried[key] += 1
                if person.approves(
                    None, f"to let minebot press {key.upper()} for a new game", True
                ):
                    self._approved.append(RestartStep("dialog" if scene.dialog else "board", key))
                return 0
            offers = scene.offers(still > _UNLIKELY_AFTER + wait)
            if button := next(filter(self._is_unasked, offers), None):
                self._ask(button, scene, person)
                return 0  # the screen may have changed while they thought
        if still > _UNLIKELY_AFTER and self._may_scroll(scene):
            self._tried["scroll"] += 1
            self._hands.scroll_down()
            return _STEP_SECONDS
        return self._last_resort(scene, controls, person) if still > _RELOAD_AFTER + wait else None

    def finish(self, shown: Sequence[RestartStep] = ()) -> list[RestartStep]:
        """A new game has come. Gives the steps that led to it, or those that the person showed."""
        before = self._path if self._reloaded_at or not shown else []
        path = list(dict.fromkeys([*before, *shown]))
        self.proved = list(dict.fromkeys([*path, *self.proved] if shown else [*self.proved, *path]))
        self._begin()
        return path

    def _begin(self) -> None:
        self._path: list[RestartStep] = []
        self._tried: Counter[object] = Counter()
        self._asked: list[Button] = []
        self._clicked: list[Box] = []
        self._before: Scene | None = None
        self._reloaded_at = 0.0

    def _after_reload(
        self, scene: Scene, controls: Controls, person: Person | None
    ) -> float | None:
        """Nothing is where it was, so only a control that is recognised may be used."""
        waited = time.monotonic() - self._reloaded_at
        for step in (*self.proved, *self._approved, *steps_of(controls)):
            if not (step.when or self._tried[step, "reloaded"]) and (place := scene.place_of(step)):
                self._tried[step, "reloaded"] += 1
                return self._take(step, place, scene)
        if person and waited > _PAGE_SECONDS:
            if button := next(filter(self._is_unasked, scene.offers(is_late=True)), None):
                self._ask(button, scene, person)
                return 0
            return None
        if waited > _RELOAD_SECONDS:
            raise MinebotError("The page was reloaded, but no new game came: start one yourself.")
        return _DIALOG_SECONDS

    def _known_steps(
        self, scene: Scene, controls: Controls, still: float, may_try: bool
    ) -> Iterator[RestartStep]:
        """A reload waits its turn unless it has worked before, since it may destroy the game."""
        # To a choice, Escape says no, and the game may then quit.
        escape = [] if scene.is_a_choice else [ESCAPE]
        proved = [step for step in self.proved if step != ESCAPE or escape]
        steps = [ESCAPE] * scene.account.is_page + proved + self._approved
        if not (self.proved and still < _LIKELY_AFTER):
            steps += [step for step in steps_of(controls) if not self._is_reload(step)]
            if may_try and not (self.proved or controls.can_restart):
                steps += [_USUAL_KEY, *escape]
        for step in steps:
            is_due = step.when != "board" or still >= 2 * controls.settle_ms / 1000
            if self._tried[step] < _MOST_REPEATS and is_due:
                yield step

    def _is_untried(self, step: RestartStep, place: Gesture | Box, scene: Scene) -> bool:
        """One dialog may follow another, and a card may bring a second button of the same name."""
        if step.when == "dialog" or (scene.dialog and not step.when) or not self._tried[step]:
            return True
        return isinstance(place, Box) and not any((place & box).area for box in self._clicked)

    def _last_resort(self, scene: Scene, controls: Controls, person: Person | None) -> float | None:
        steps = steps_of(controls)
        if not scene.has_board:
            return None
        # A game may ignore input while it shows its ending, or draw a dialog in its own window.
        # On Wayland, which names no program, its dialogs are not even in the picture.
        is_alone = scene.account.is_own or not self._hands.game.window.program
        for step in dict.fromkeys([*steps * is_alone, *self.proved]):
            is_blind = is_alone and not scene.would_submit(step)
            place = step.gesture if is_blind else scene.place_of(step)
            if place and self._tried[step] < min(self._tried["rounds"] + 2, _MOST_REPEATS):
                return self._take(step, place, scene)
        if is_browser(self._hands.game.window) and not self._tried[RELOAD]:
            self._tried[RELOAD] += 1
            reload = next(filter(self._is_reload, steps), None)
            if reload or (person and person.approves(None, "to let minebot reload the page", True)):
                return self._take(reload or RELOAD, (reload or RELOAD).gesture or "", scene)
        elif person and not (scene.account.is_page or self.proved or self._tried[_OTHER_KEYS]):
            self._tried[_OTHER_KEYS] += 1
            tries = "the keys R, N and Space, and a click on the board"
            if person.approves(None, f"to let minebot try {tries}, for a new game", False):
                self._approved += [*_OTHER_KEYS, _ANY_CLICK]
                return 0
        self._tried["rounds"] += 1
        return None

    def _take(self, step: RestartStep, place: Gesture | Box, scene: Scene) -> float:
        is_reload = self._is_reload(step)
        if isinstance(place, Box):
            self._hands.click_control(place.centre)
            self._clicked.append(place)
        else:
            self._hands.gesture("cmd+r" if is_reload and sys.platform == "darwin" else place)
        if not isinstance(place, str) and not scene.dialog:
            self._hands.park()  # or the pointer would light up the new board or its margin
        self._tried[step] += 1
        self._path.append(step)
        self._before = scene
        if is_reload:
            self._reloaded_at, self._asked = time.monotonic(), []
        return _DIALOG_SECONDS if step.when == "dialog" else _STEP_SECONDS

    def _drop_if_idle(self, scene: Scene) -> None:
        """A step that changed nothing is no part of the way."""
        before, self._before = self._before, None
        if before and self._path and bool(before.dialog) == bool(scene.dialog):
            has_effect = changed_pixels(scene.frame, before.frame, before.frame.box).mean() > 0.01
            if not has_effect or self._path[-1] in (_USUAL_KEY, *_OTHER_KEYS):
                self._tried["idle escapes"] += self._path.pop() == ESCAPE
        if self._tried["idle escapes"]:
            scene.has_alert = False  # a dialog of the page's own, with an OK of its own

    def _is_unasked(self, button: Button) -> bool:
        is_old = any(
            (each.box & button.box).area and button.wording in ("", each.wording)
            for each in self._asked
        )
        return not is_old and len(self._asked) < _MOST_QUESTIONS

    def _ask(self, button: Button, scene: Scene, person: Person) -> None:
        self._asked.append(button)
        thing = {"": "control", FACE_LABEL: "face"}.get(button.label, f'"{button.wording}"')
        question = f"to let minebot click the outlined {thing} for a new game"
        if person.approves(button.box, question, button.purpose != "unknown"):
            self._approved.append(scene.step_for(button))

    def _may_scroll(self, scene: Scene) -> bool:
        """A page's message may have pushed its button out of the window, just below the board."""
        window, board = scene.window.box, scene.grid.box
        has_room = window.bottom - board.bottom < _NOTCH < (board.top - window.top) / 3
        is_allowed = self._hands.trust is Trust.FULL and not self._tried["scroll"]
        return scene.account.is_page and scene.has_board and has_room and is_allowed

    def _is_reload(self, step: RestartStep) -> bool:
        return step.gesture in RELOADS and is_browser(self._hands.game.window)


def with_steps(controls: Controls, steps: Sequence[RestartStep]) -> Controls:
    """With those of these steps that the skin does not have yet."""
    known = [ESCAPE, *steps_of(controls)]
    return replace(
        controls, steps=(*controls.steps, *(each for each in steps if each not in known))
    )
