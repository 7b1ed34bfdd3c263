"""Where a winemine game's time goes, beside the floor: the same clicks sent blind.

python -m benchmarks.play_speed [--level expert] [--games 30] [--no-window-manager]
"""

import argparse
import os
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from minebot import loop as loop_module
from minebot.brain import warm_up
from minebot.desktop.opening import open_desktop
from minebot.eyes import BoardReader, SearchOptions
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.clicker import Clicker
from minebot.playing.events import GameEnded, GameStarted
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.recording.recorder import Recorder
from minebot.skins.store import pick_skins
from minebot.workflows.consent import ConsentOptions, controlling
from tests.support.display import Display
from tests.support.real_games import start_game

PARTS = ("capture", "reading", "thinking", "clicking", "recording", "waiting")
BLIND_CLICKS = 120
BLIND_PAUSES_MS = (0, 0.25, 0.5, 1, 2, 3, 5, 10)


class Stopwatch:
    """Shares each game's time out among the functions that it wraps."""

    def __init__(self):
        self.won = []
        self._spent = Counter()

    def timed(self, part, function):
        def wrapper(*arguments):
            began = time.perf_counter()
            try:
                return function(*arguments)
            finally:
                self._spent[part] += time.perf_counter() - began

        return wrapper

    def wrap(self, part, owner, name):
        setattr(owner, name, self.timed(part, getattr(owner, name)))

    def __call__(self, event):
        if isinstance(event, GameStarted):
            self._spent.clear()
        elif isinstance(event, GameEnded) and event.result.outcome == "won":
            total, spent = event.result.seconds, self._spent
            rest = {"total": total, "waiting": total - spent.total(), "clicks": event.result.clicks}
            self.won.append({**spent, **rest})

    def median(self, name):
        return statistics.median(game[name] for game in self.won)


def blind_pace(tracker, hands):
    """The pause, and the seconds a click, of the fastest pace that loses none in three rounds."""
    grid = tracker.reader.grid
    points = [grid.centre(divmod(index, grid.columns)) for index in range(BLIND_CLICKS)]
    for pause in BLIND_PAUSES_MS:
        rounds = [_blind_round(tracker, hands, points, pause / 1000) for _ in range(3)]
        if None not in rounds:
            return pause, statistics.median(rounds) / BLIND_CLICKS
    raise SystemExit("Clicks were lost at every pace.")


def _blind_round(tracker, hands, points, pause):
    """Seconds until every click shows as a flag, or None if any never does."""
    hands.gesture("f2")
    time.sleep(0.3)
    before, began = tracker.read().board.tiles, time.perf_counter()
    for point in points:
        hands.brake.expect_pointer(point)
        hands._mouse.click(point, "right")
        if pause:
            time.sleep(pause)
    while time.perf_counter() - began < 3:
        if np.count_nonzero(tracker.read().board.tiles != before) == len(points):
            return time.perf_counter() - began
        time.sleep(0.001)
    return None


def measure(games, folder):
    stopwatch = Stopwatch()
    desktop = open_desktop()
    with (
        controlling(desktop, ConsentOptions(True, "f8"), print) as hands,
        Recorder(folder, "play", print) as record,
    ):
        tracker = BoardTracker(desktop, SearchOptions(pick_skins("winemine", None)), print)
        tracker.wait_for_board(30)
        stopwatch.wrap("capture", desktop.screen, "grab")
        stopwatch.wrap("reading", BoardReader, "read")
        stopwatch.wrap("thinking", Autoplayer, "think")
        stopwatch.wrap("thinking", Clicker, "_plan")
        stopwatch.wrap("clicking", hands, "perform")
        player = Autoplayer(tracker, hands, RuleOptions())
        loop_module.Loop([stopwatch.timed("recording", record), stopwatch]).run(player, games)
        player.tidy_up()
        return stopwatch, *blind_pace(tracker, hands)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", default="expert")
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--no-window-manager", action="store_true")
    options = parser.parse_args()
    warm_up()
    with (
        tempfile.TemporaryDirectory() as folder,
        Display(folder, window_manager=not options.no_window_manager) as display,
    ):
        start_game(display, "winemine", options.level)
        os.environ["DISPLAY"] = display.name
        stopwatch, pause, per_click = measure(options.games, Path(folder))
    total, clicks = stopwatch.median("total"), stopwatch.median("clicks")
    print(f"{len(stopwatch.won)} of {options.games} won. Medians of the won games:")
    print(f"  {'game':<10}{1000 * total:6.0f} ms, {clicks:.0f} clicks")
    for part in PARTS:
        print(f"  {part:<10}{1000 * stopwatch.median(part):6.0f} ms")
    floor = clicks * per_click
    print(f"  {'floor':<10}{1000 * floor:6.0f} ms, at a pause of {pause} ms: {total / floor:.2f}x")


if __name__ == "__main__":
    main()
