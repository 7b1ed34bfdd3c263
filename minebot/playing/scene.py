"""A finished game's window: which restart steps it calls for, and which controls it offers."""

from __future__ import annotations

import io
import re
import sys
import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from minebot.core.controls import Gesture, RestartStep
from minebot.core.geometry import Box, Frame, Grid, Pixels, Point, Spot
from minebot.core.images import decode_picture, encode_png
from minebot.core.settings import MODIFIERS
from minebot.desktop.inputs import Input
from minebot.playing.account import Account, Capture
from minebot.skins.model import Area
from minebot.vision import buttons
from minebot.vision.buttons import FACE_LABEL, LABEL_GAP, Button, Message
from minebot.vision.changes import has_other_margins, likeness, share_changed
from minebot.vision.recogniser import FLAG
from minebot.vision.text import Word, join_lines, read_text

CLOSE_BOX, MESSAGE, BOARD, ANY_DIALOG = "closebox", "message", "board", "dialog"
"""Labels that stand for a dialog's close box, a verdict or a finished board that waits for a click,
and whatever cancels or closes a dialog of the game's own program."""
ESCAPE = RestartStep("dialog", "escape")
RELOAD = RestartStep("board", "f5")
_NEAR_PIXELS = 300
_HEARING_LAG = 0.2
"""The game may show its answer before we have heard of the input."""
_BUSY_SECONDS = 2.0
_NAMED_KEY = "press(?:the)?(r|n|space|enter)(?:bar|key)?(?:to|for)?a?(?:res|new|play|try|start)"
_HARMFUL = r"\b(scores|delete|erase|quit|exit|submit|save|send|share)\b"
_NO_STEPS = ("right", "tab", *MODIFIERS)


def surroundings(window: Frame, grid: Grid, is_page: bool) -> Frame:
    """What belongs to the game: its window or, of a page, what lies near the board."""
    if not is_page:
        return window
    top = buttons.page_top(window, grid.box)
    near = grid.box.grown(round(max(*grid.box[2:], _NEAR_PIXELS)))
    return window.crop(near & Box.between(window.left, top, *_far_corner(window.box)))


class Scene:
    """Words are read only when a step needs them, since that takes a tenth of a second."""

    def __init__(self, account: Account, capture: Capture, title_bar: int = 0) -> None:
        """`title_bar` is the height of the dialog's."""
        assert capture.window and account.earlier
        self.account, self.dialog, self._title_bar = account, capture.dialog, title_bar
        self.window, self._earlier = capture.window, account.earlier
        self.grid, self.is_in_front = account.position.seen.grid, capture.has_focus

    @cached_property
    def frame(self) -> Frame:
        return self.dialog or surroundings(self.window, self.grid, self.account.is_page)

    @cached_property
    def is_unveiled(self) -> bool:
        return not (self.dialog or has_other_margins(self.window, self._earlier, self.grid))

    @cached_property
    def has_board(self) -> bool:
        """Whether the finished game is still there, if dimmed: no other tab has taken its place."""
        if self.dialog or self.has_alert:
            return False
        box = self.grid.box.grown(round(self.grid.cell_size))
        frames = self._earlier, self.account.position.seen.frame
        return (
            self.is_unveiled
            or self.account.is_own
            or any(likeness(self.window, frame, box) > 0.25 for frame in frames)
        )

    @cached_property
    def has_alert(self) -> bool:
        """A browser draws a page's `alert()` and `prompt()` within its own window."""
        if not self.account.is_page or self.is_unveiled:
            return False
        return self._message.is_alert and not self._message.offers_a_game

    @property
    def is_a_choice(self) -> bool:
        """Whether a dialog asks something like "Play again?", in any language."""
        if not self.dialog or self.asks_a_name:
            return False
        return self._message.offers_a_game or len(self._plates) > 1

    @property
    def asks_a_name(self) -> bool:
        return buttons.asks_a_name(self._lines)

    @property
    def named_key(self) -> str | None:
        """The key that it tells us to press, unless that might submit a name."""
        text = "".join(buttons.letters(line.text) for line in join_lines(self._words, 2))
        named = re.search(_NAMED_KEY, text)
        return named[1] if named and not self.asks_a_name else None

    def would_submit(self, step: RestartStep) -> bool:
        """Enter may have restarted one game, and send a name after the next."""
        is_learnt = step.gesture not in self.account.position.seen.skin.controls.dismiss
        return step.gesture == "enter" and is_learnt and self.asks_a_name

    def place_of(self, step: RestartStep) -> Gesture | Box | None:
        """What to press or where to click, if the step is recognised."""
        if self.would_submit(step):
            return None
        if step.when == "dialog":
            return step.gesture if self.dialog or self.has_alert else None
        if isinstance(step.gesture, Spot) and not self.account.is_own:
            return (
                step.gesture
                if self.has_board and self._was_there(step.gesture.on(self.grid))
                else None
            )
        if step.when:
            return step.gesture if self.has_board else None
        if self.has_alert:
            return None
        if step.picture:
            return buttons.find_picture(self.frame, _pixels(step.picture))
        return next((each.box for each in self._labelled(step.button or "")), None)

    def offers(self, is_late: bool) -> list[Button]:
        """The controls that may lead to a new game, best first. The unlikely ones only late."""
        if self.has_alert:
            return []
        is_beside_board = self.has_board and not self._message.is_over
        new = [Button(box) for box in self._plates if self._is_new(box)]
        likely = [each for each in self._buttons if each.purpose == "restart"]
        rest = [each for each in self._buttons if each not in likely]
        icons = []
        if self.has_board:
            # Beside a board, a level's name only chooses a level.
            rest = [each for each in rest if each.purpose != "level"]
            icons = [each for each in self._icons if each.purpose == "restart"]
        if is_beside_board or self.is_unveiled:
            likely, icons = likely + icons, []
        if self.dialog or not is_beside_board:
            likely, rest = likely + [each for each in rest if self._is_new(each.box)], rest
        rest += self._last_resorts
        rest += [Button(box) for box in self._plates if not self._is_new(box)][:2]
        # Many an icon is no button, but few of those stand on a plate.
        unknown = (each for each in self._icons * self.has_board if each.purpose != "restart")
        rest += [e for e in unknown if self._plate_under(e.box)][:1]
        known = [each.box for each in self._buttons]
        if not self.asks_a_name:
            likely += [each for each in new if not any((each.box & box).area for box in known)][:2]
        offers = likely + icons + rest * is_late
        return [each for each in offers if not (each.purpose == "cancel" and self.is_a_choice)]

    def step_for(self, button: Button) -> RestartStep:
        """How to know this control again: by its label, else by its place, else by its picture."""
        if button.label not in ("", FACE_LABEL):
            return RestartStep(button=button.label)
        if self.has_board and self._was_there(button.box.centre):
            return RestartStep("board", Area.of(Box(*button.box.centre, 0, 0), self.grid).top_left)
        inner = button.box.grown(-min(button.box.height // 6, 4))
        return RestartStep(picture=encode_png(self.frame.crop(inner).pixels))

    def step_shown(self, done: Input) -> RestartStep | None:
        """The step that does again what the person did here. No name is ever submitted."""
        if self.has_alert or (self.dialog and self.asks_a_name):
            return ESCAPE
        if done.point is None:
            key = "+".join((*done.modifiers, done.name))
            return RestartStep("dialog" if self.dialog else "board", key)
        if self.account.is_page and done.point[1] < buttons.page_top(self.window, self.grid.box):
            return RELOAD
        if not self.frame.box.contains(done.point):
            return None
        x, y = done.point
        near = [each for each in self._buttons if each.box.grown(12).contains(done.point)]
        near += [Button(box) for box in self._plates if box.contains(done.point)]
        return self.step_for(near[0] if near else Button(Box(x - 32, y - 16, 64, 32)))

    @cached_property
    def _message(self) -> Message:
        return buttons.new_message(self._earlier, self.window, self.dialog, self.grid)

    @cached_property
    def _words(self) -> list[Word]:
        return read_text(self.frame, self.frame.box)

    @cached_property
    def _lines(self) -> list[Word]:
        """The labels of buttons that touch each other are not one line."""
        groups = defaultdict(list)
        for word in self._words:
            groups[self._plate_under(word.box)].append(word)
        gaps = {plate: LABEL_GAP * (1.5 if plate else 1) for plate in groups}
        return [line for plate in groups for line in join_lines(groups[plate], gaps[plate])]

    @cached_property
    def _all_plates(self) -> list[Box]:
        return buttons.find_plates(self.frame)

    @cached_property
    def _plates(self) -> list[Box]:
        """By their words, their colour and their nearness. Cells and other levels are none."""
        board, cell = self.grid.box, 1.3 * max(self.grid.cell_width, self.grid.cell_height)
        plates = [
            box
            for box in self._all_plates
            if self.dialog
            or not (board & box).area
            or (box.width > cell and not self._is_cells(box))
        ]
        plates = [box for box in plates if self._may_be_a_button(box)]
        own, others = buttons.level_words(self.grid)
        texts = {box: " ".join(self._texts_on(box)) for box in plates}
        if self.is_unveiled:  # beside a board, a level's name only chooses a level
            others = f"^({own})[^a-z]*v?$|{others}"
        return sorted(
            (b for b in plates if not (self._is_a_display(b) or re.search(others, texts[b]))),
            key=lambda box: (
                not re.search(own, texts[box]),
                not (texts[box] or self._is_coloured(box)),
                not self._is_coloured(box),
                (box | board).area,
            ),
        )

    def _may_be_a_button(self, box: Box) -> bool:
        """No title bar or letter, and nothing that would submit, erase or quit."""
        is_a_title = self.dialog and box.centre[1] < self.dialog.top + self._title_bar
        is_a_letter = any(
            word.box.grown(2) & box == box for word in self._words if len(word.text) > 3
        )
        is_harmful = re.search(_HARMFUL, " ".join(self._texts_on(box)))
        return not (
            is_a_title or is_a_letter or is_harmful or buttons.submits_a_field(self.frame, box)
        )

    def _plate_under(self, box: Box) -> Box | None:
        return next((plate for plate in self._all_plates if plate.contains(box.centre)), None)

    def _is_coloured(self, box: Box) -> bool:
        """As a page's main button is."""
        return bool(np.ptp(np.median(self.frame.crop(box).pixels, axis=(0, 1))) > 60)

    def _texts_on(self, box: Box) -> list[str]:
        return [
            each.text for each in self._words if (each.box & box).area and each.confidence > 0.8
        ]

    def _is_cells(self, box: Box) -> bool:
        """Whether this is as it was at the end, on a board that was then in plain view."""
        position, seen = self.account.position, self.account.position.seen
        is_in_view = seen.board.tiles.size > 2 * len(seen.remembered) and not position.hidden.any()
        return is_in_view and share_changed(self.window, seen.frame, box) == 0

    def _is_a_display(self, box: Box) -> bool:
        """One that shows a number, a flag, or several lines beside the board.

        A letter of another script may read as a digit, so a new plate's words count as one.
        """
        texts = ["".join(self._texts_on(box))] if self._is_new(box) else self._texts_on(box)
        lines = [each.box for each in self._lines if box.contains(each.box.centre)]
        is_a_notice = self.is_unveiled and any(a.bottom <= b.top for a in lines for b in lines)
        return (
            is_a_notice
            or texts == [FLAG]
            or any(sum(map(str.isdigit, text)) > len(text) / 2 for text in texts)
        )

    @cached_property
    def _buttons(self) -> list[Button]:
        found = buttons.find_buttons(self._lines, self.grid)
        # Buttons that touch each other read as one line.
        singles = buttons.find_buttons(self._words, self.grid)
        found += [each for each in singles if each.label == "restart" and not self.account.is_page]
        if self.account.is_page and self.has_board:  # a link stands on the page itself
            on_plate = [each for each in found if self._plate_under(each.box)]
            return [
                e for e in found if e in on_plate or (e.purpose == "restart" and len(e.label) > 4)
            ]
        return found

    @cached_property
    def _icons(self) -> list[Button]:
        earlier = self._earlier if self.is_unveiled else None  # a veil changes every icon
        return buttons.find_icons(self.frame, earlier, self.grid, self._lines)

    @cached_property
    def _last_resorts(self) -> list[Button]:
        if self.dialog and self._title_bar:
            box, side = self.dialog.box, self._title_bar
            left = box.left if sys.platform == "darwin" else box.right - side
            return [Button(Box(left, box.top, side, side), "close box", "cancel")]
        is_a_screen = not (self.dialog or self.account.is_page or self._buttons or self.is_unveiled)
        if is_a_screen and self._lines and (self._message.verdict or self._message.says_game_over):
            return [Button(max(self._lines, key=lambda line: line.box.area).box, MESSAGE, "accept")]
        return []

    def _labelled(self, label: str) -> list[Button]:
        if label == FACE_LABEL:
            return [each for each in self._icons if each.label == label] if self.is_unveiled else []
        if label == BOARD:
            return [Button(self.grid.box)] * self.has_board
        if label == ANY_DIALOG:
            closers = [
                each for each in (*self._buttons, *self._last_resorts) if each.purpose == "cancel"
            ]
            return closers if self.dialog and not self.account.is_page else []
        if label in (CLOSE_BOX, MESSAGE):
            return [each for each in self._last_resorts if each.label == label]
        if buttons.is_known_label(label):
            found = (each for each in self._buttons if each.label == label)
            return sorted(found, key=lambda each: not self._is_new(each.box))  # not behind a veil
        return [Button(line.box) for line in self._lines if buttons.says(line, label)]

    def _is_new(self, box: Box) -> bool:
        return bool(self.dialog) or likeness(self._earlier, self.window, box.grown(3)) < 0.5

    def _was_there(self, point: Point) -> bool:
        """Whether the same control stood here during the game, with nothing over it now."""
        around = Box(*point, 0, 0).grown(round(max(self.grid.cell_size, 20)))
        return not self.grid.box.contains(point) and (
            share_changed(self.window, self._earlier, around) < 0.5
            and likeness(self._earlier, self.window, around) > 0.3
        )


def _far_corner(box: Box) -> Point:
    return box.right, box.bottom


def _pixels(png: bytes) -> Pixels:
    return decode_picture(io.BytesIO(png), "a step's picture").pixels


class Demonstration:
    """What the person does to start a new game, each input with the screen as it was before."""

    def __init__(self, heard: Sequence[Input], capture: Callable[[], Scene]) -> None:
        self._heard, self._capture, self._taken = heard, capture, len(heard)
        self._recent = deque([(0.0, capture())], maxlen=30)
        self._shown: list[tuple[Scene, Input]] = []
        self._busy_until = time.monotonic() + _BUSY_SECONDS

    def note(self) -> None:
        """Call this often."""
        now, inputs = time.monotonic(), self._heard[self._taken :]
        self._taken += len(inputs)
        for done in inputs:
            self._busy_until = now + _BUSY_SECONDS * bool(done.point)  # a key needs no picture
            earlier = (scene for at, scene in reversed(self._recent) if at < now - done.held - 0.1)
            self._shown.append((next(earlier, self._recent[0][1]), done))
        if now > self._recent[-1][0] + 0.05:
            self._recent.append((now, self._capture()))

    def note_until(self, is_done: Callable[[], bool]) -> bool:
        """`is_done` may be slow, so it waits while the person is busy: no menu may go unseen."""
        self.note()
        return time.monotonic() >= self._busy_until and is_done()

    def steps(self) -> list[RestartStep]:
        """What is typed into another window does not count."""
        time.sleep(_HEARING_LAG)
        self.note()
        shown = [
            each for each in self._shown if each[1].name not in _NO_STEPS and each[0].is_in_front
        ]
        return [step for scene, done in shown if (step := scene.step_shown(done))]
