"""minebot's window, worked with the mouse."""

import json
import time

import cv2
import numpy as np

from minebot.core.geometry import Box
from minebot.game.style import MAIN, STOP
from minebot.launcher.window import TITLE
from tests.support.commands import wait_for

_USES = (
    "Help with my game",
    "Play my game",
    "Teach it a game",
    "Watch the bot",
    "Practise",
    "My games",
)
_CHOICES = "Slow", "Steady", "Quick", "Full", "Mistakes", "Hint", "Answer", "Odds"
_PLACES = {
    **{name: (0.27 + 0.46 * (at % 2), 0.065 + 0.083 * (at // 2)) for at, name in enumerate(_USES)},
    **{
        name: (0.29 + 0.19 * (at % 4), 0.77 + 0.063 * (at // 4)) for at, name in enumerate(_CHOICES)
    },
    "Stop": (0.5, 0.93),
}
"""As shares of the window's size."""


class Home:
    def __init__(self, display, click=None, **options):
        self._display, self._click = display, click or display.click
        self.process = display.start_minebot(**options)
        self.window = display.wait_for_window(f"^{TITLE}")
        wait_for(lambda: self._shown().pixels.std() > 10, "the window to be drawn")

    @property
    def box(self):
        box = self._display.window_box(self.window)
        # Some desktops count the title bar in.
        return Box.between(box.left, box.bottom - round(1.48 * box.width), box.right, box.bottom)

    @property
    def is_busy(self):
        return bool(self._button(STOP, 0.88, 1))

    def press(self, label):
        box, (x, y) = self.box, _PLACES[label]
        self._click((round(box.left + x * box.width), round(box.top + y * box.height)))

    def start(self, label):
        self.press(label)
        wait_for(lambda: self.is_busy, "the Stop button to light up")

    def stop(self):
        self.press("Stop")
        wait_for(lambda: not self.is_busy, "the job to stop")

    def question(self):
        """Where the button is that agrees, if minebot is asking something."""
        return self._button(MAIN, 0.5, 0.73)

    def agree(self):
        self._click(wait_for(self.question, "a question"))
        wait_for(lambda: not self.question(), "the question to go")

    def agree_until(self, is_done, what):
        def attend():
            time.sleep(0.2)
            return is_done() or (self.question() and self.agree())

        return wait_for(attend, what, 200)

    def outcomes(self):
        """Those in the recordings that it has made."""
        logs = sorted(self._display.folder.glob("**/log.jsonl"))
        lines = (line for log in logs for line in log.read_text().split("\n")[:-1])
        return [each["outcome"] for each in map(json.loads, lines) if "outcome" in each]

    def _shown(self):
        return self._display.capture().crop(self.box)

    def _button(self, colours, top, bottom):
        shown = self._shown()
        first = round(top * shown.box.height)
        band = shown.pixels[first : round(bottom * shown.box.height), :, ::-1]
        is_lit = np.any([(band == list(bytes.fromhex(c[1:]))).all(2) for c in colours], axis=0)
        x, y = Box(*cv2.boundingRect(is_lit.view(np.uint8))).centre
        return (shown.left + x, shown.top + first + y) if is_lit.sum() > 500 else None
