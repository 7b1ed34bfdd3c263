"""A page in the manner of Google's Minesweeper, and a person who shows how to start it again."""

from pathlib import Path

import numpy as np

from tests.support.browser import open_page, seeded_random
from tests.support.commands import wait_for

PAGE = Path(__file__).parent / "games" / "lawn.html"
_GRASS = (84, 214, 171)
_BUTTON = (48, 118, 76)


def start_lawn(display, zoom=1.0):
    """Open the page. Returns the list that gains its verdict on each game."""
    page = PAGE.read_text()
    if seed := display.env.get("SEED"):
        page = page.replace("<script>", seeded_random(seed) + "<script>", 1)
    _, verdicts = open_page(display, {"index.html": page}, zoom)
    wait_for(lambda: _pixels_of(display, _GRASS).sum() > 50_000, "the lawn", 90)
    display.wait_until_still()
    return verdicts


def click_try_again(display):
    wait_for(lambda: not _pixels_of(display, _GRASS).any(), "the card over the board")
    ys, xs = np.nonzero(_pixels_of(display, _BUTTON))
    display.click((int(np.median(xs)), int(np.median(ys))))


def _pixels_of(display, colour):
    return (display.capture().pixels == colour).all(axis=2)
