"""The test game whose manner is drawn from a seed, in an ordinary browser window."""

import json
from pathlib import Path

from minebot.core.geometry import Box
from tests.support.browser import open_page
from tests.support.commands import wait_for

PAGE = Path(__file__).parent / "games" / "seeded.html"
PLAIN = {
    **dict.fromkeys(("animation", "pointer", "message", "shift"), "none"),
    **dict.fromkeys(("needsFlags", "tutorial", "hints", "marksStart", "writesZero"), False),
    "backdrop": "still",
    "floods": True,
    "look": "flat",
    "size": 24,
    "level": [16, 16, 40],
    "language": "en",
    "counter": "label",
    "firstClick": "opening",
    "actsOn": "click",
    "win": "flags",
    "loss": "mines",
    "delay": 0,
    "restart": "button",
    "margin": [120, 40],
}
"""A manner with nothing special in it."""


class SeededGame:
    def __init__(self, display, seed, **manner):
        script = f"<script>const SEED = {seed}, MANNER = {json.dumps(manner)};"
        page = PAGE.read_text("utf-8").replace("<script>", script, 1)
        _, self._posts = open_page(display, {"index.html": page}, has_bars=True)
        self.window = display.wait_for_window("^Seeded mines")
        wait_for(lambda: self._told("places"), "the seeded game")
        wait_for(lambda: display.capture().crop(self.board).pixels.std() > 2, "its board")

    @property
    def manner(self):
        return self._told("manner")[0][0]

    @property
    def board(self):
        return Box(*self._told("places")[-1][0])

    def controls(self):
        """Where the things are that lead to a new game."""
        return [Box(*place) for place in self._told("places")[-1][1]]

    def verdicts(self):
        return [kind for kind, *_ in self._in_order() if kind in ("won", "lost")]

    def deals(self):
        """For each game: the first cell, the mines and the marked cell, by their flat indices."""
        return self._told("deal")

    def strays(self):
        return [what for (what,) in self._told("stray")]

    def _told(self, wanted):
        return [rest for kind, *rest in self._in_order() if kind == wanted]

    def _in_order(self):
        return [
            post[2:] for post in sorted(map(json.loads, self._posts), key=lambda post: post[:2])
        ]
