"""Learning a game unaided and then playing it, judged by the game's own verdict."""

import json
import re
import subprocess
import threading
import time
from dataclasses import dataclass, field

from tests.support.commands import wait_for
from tests.support.input_log import InputLog
from tests.support.lawn import start_lawn
from tests.support.real_games import LAUNCHERS, TITLES, downloads, start_game

WILD_GAMES = sorted(file.stem for file in (LAUNCHERS / "wild").glob("*.sh"))
NO_SHIPPED_SKINS = {"MINEBOT_NO_SHIPPED_SKINS": "1"}


@dataclass
class Row:
    game: str
    failure: str = ""
    learning_seconds: float = 0
    outcomes: list[str] = field(default_factory=list)
    verdicts: list[str] | None = None
    """The game's own, where it tells."""
    lost_on_safe: int = 0
    strays: int = 0
    """Clicks that reached no window of the game, and keys other than F2 and Escape."""
    said: str = ""

    def passes(self, games):
        is_true = self.verdicts in (None, self.outcomes) and "stopped" not in self.outcomes
        is_clean = not (self.failure or self.lost_on_safe or self.strays)
        return is_true and is_clean and len(self.outcomes) == games


def start(display, name):
    """The game's window, and a function that gives its verdicts so far, if it tells any.

    A name is a real game, a launcher in `wild` or `further`, "lawn@ZOOM", or "kmines@THEME".
    """
    game, _, variant = name.partition("@")
    if game == "lawn":
        verdicts = start_lawn(display, float(variant or 1)).copy
        return display.wait_for_window("^Lawn"), verdicts
    if game in TITLES:
        started = start_game(display, game, env={"THEME": variant})
        return started.window, started.verdicts
    launcher = next(LAUNCHERS.glob(f"*/{game}.sh"))
    display.start(["sh", launcher], {"GAME_HOME": str(downloads() / game)})
    title = re.search(r"title: (\S+)", launcher.read_text())
    window = wait_for(lambda: display.windows(title[1] if title else "^game: "), name, 240)[-1]

    def is_drawn():
        """The window is measured each time, as a game may size and place it after showing it."""
        return display.capture().crop(display.window_box(window).grown(-4)).pixels.std() > 8

    wait_for(is_drawn, f"{name} to draw itself", 120)
    time.sleep(2)  # some go on laying themselves out, and some have a clock that never stops
    tells = "game: playing" in launcher.read_text()
    return window, _verdicts_in_title(display, window) if tells else None


def _verdicts_in_title(display, window):
    states, is_over = ["playing"], threading.Event()

    def follow(window):
        spy = display.start(["xprop", "-spy", "-id", window, "WM_NAME"], stdout=subprocess.PIPE)
        for line in iter(lambda: "" if spy.stdout.closed else spy.stdout.readline(), ""):
            # A browser skips titles that do not last, so its pages list all their verdicts.
            if history := re.search(r"\[([wl]*)\]", line):
                states[:] = ["won" if letter == "w" else "lost" for letter in history[1]]
            elif (state := re.search(r"game: (\w+)", line)) and state[1] != states[-1]:
                states.append(state[1])

    def follow_each():
        """Some games open a new window for each screen."""
        follow(window)
        while not is_over.wait(0.1):
            for successor in display.windows("^game: ")[-1:]:
                follow(successor)

    follower = threading.Thread(target=follow_each, daemon=True)
    # These run last first, and so before the display ends.
    display.cleanups.callback(follower.join, 1)
    display.cleanups.callback(is_over.set)
    follower.start()
    return lambda: [state for state in states if state != "playing"]


def run_gauntlet(display, name, games, env=NO_SHIPPED_SKINS):
    window, verdicts = start(display, name)
    row, log, began = Row(name), InputLog(display), time.monotonic()
    first_box = display.window_box(window)
    learnt = display.minebot("calibrate", "learnt", "--auto", "--yes", "--wait", 10, env=env)
    row.learning_seconds, row.said = time.monotonic() - began, learnt.stderr
    if learnt.returncode:
        row.failure = learnt.stderr.splitlines()[-1]
        return row
    before = len(verdicts()) if verdicts else 0
    arguments = "play", "--games", games, "--yes", "--json", "--wait", 10
    played = display.minebot(*arguments, env=env, timeout=60 + 90 * games)
    summary = json.loads(played.stdout or '{"results": [], "lost_on_safe": 0}')
    row.said += played.stderr
    row.failure = played.stderr.splitlines()[-1] if played.returncode else ""
    row.outcomes = [result["outcome"] for result in summary["results"]]
    row.lost_on_safe = summary["lost_on_safe"]
    time.sleep(0.5)
    row.verdicts = verdicts and verdicts()[before:]
    box = first_box.grown(250)  # a dialog may jut out, and a game may open its window anew
    usual = {log.code_of(key) for key in ("F2", "Escape", "Control_L", "Shift_L")}
    row.strays = sum(not box.contains(each.point) for each in log.of_kind("button-down"))
    row.strays += sum(each.code not in usual for each in log.of_kind("key-down"))
    return row
