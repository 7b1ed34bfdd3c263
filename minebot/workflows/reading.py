"""Reading the board in a picture, or on the screen."""

from __future__ import annotations

from collections.abc import Callable

from minebot.core.geometry import Frame
from minebot.desktop.opening import using_desktop
from minebot.eyes import Observation, SearchOptions, read_picture
from minebot.playing.tracker import BoardTracker


def read_frame(frame: Frame, search: SearchOptions, say: Callable[[str], None]) -> Observation:
    seen = read_picture(frame, search)
    if seen.skin.is_unnamed:
        say("No skin knows this game, so it was learnt from this picture alone.")
    if seen.are_rules_in_doubt:
        say(
            f"It is not clear whether this is the classic game or Flags. It is taken as"
            f" {seen.skin.rules}: if that is wrong, give --rules."
        )
    return seen


def read_screen(search: SearchOptions, say: Callable[[str], None]) -> Observation:
    """Wait for a board, and read it once it is at rest."""
    with using_desktop(say) as desktop:
        tracker = BoardTracker(desktop, search, say)
        tracker.takes_obscured = ("cut off",)
        tracker.wait_for_board(search.wait)
        return tracker.settle(lambda _: 0.05, limit=1)
